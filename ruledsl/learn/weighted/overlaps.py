"""Of weighted spans that overlap, keeps the heavier. A phase cannot sort, so each takes one band of weights."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping

from ruledsl.learn.conditions import Extent
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.names import Names

Weighed = list[tuple[Extent, float]]

_BANDS = (0.001, 0.751, 1.501, 2.251, 3.001, 4.001, 5.001, 6.501, 8.001)  # the lower bound of each but the lightest
_SHARED = 0.03  # of a field's tokens, that may lie in another before the two stop competing


def rival_fields(corpus: Corpus, fields: Iterable[str]) -> list[list[str]]:
    """Groups of fields that the gold keeps apart."""
    groups: list[tuple[list[str], set[int]]] = []
    for field in fields:
        own = {token for extent in corpus.fields[field] for token in range(*extent)}
        for members, tokens in groups:
            if len(own & tokens) <= _SHARED * min(len(own), len(tokens)):
                members.append(field)
                tokens |= own
                break
        else:
            groups.append(([field], own))
    return [members for members, _ in groups]


def winners(entrants: Mapping[str, Weighed]) -> dict[str, list[Extent]]:
    """What the phases of `contest` keep of these spans, by field."""
    ranked = sorted(
        (-bisect_right(_BANDS, weight), first, -end, number, field)
        for number, (field, spans) in enumerate(entrants.items())
        for (first, end), weight in spans
    )
    taken: set[int] = set()
    kept: dict[str, list[Extent]] = {field: [] for field in entrants}
    for _, first, end, _, field in ranked:
        if taken.isdisjoint(tokens := range(first, -end)):
            taken.update(tokens)
            kept[field].append((first, -end))
    return kept


def contest(names: Names, likely: str, chosen: str) -> list[Part]:
    """Makes a `chosen` of each `likely` that wins, with its `field` and `weight`."""
    free, stem = names.fresh(f"ClearOf{chosen}"), chosen.lower()
    parts: list[Part] = [
        "# Where likely spans overlap, the heavier is chosen.\n"
        f"define {free}<span> = (not inside {chosen}) span (not preceded by (inside {chosen}) Token)"
    ]
    for number, bound in enumerate([*reversed(_BANDS), None], 1):
        tests = ", ".join([*([f"weight > {bound}"] if bound else []), *[f"not contains {chosen}"] * (number > 1)])
        span = f"it:{likely}{{{tests}}}"
        rule = LearnedRule(
            f"{free}<{span}>" if number > 1 else span, f"{chosen}{{field = it.field, weight = it.weight}}", name="band"
        )
        parts.append(LearnedPhase(names.fresh(f"{stem}_{number}"), [rule]))
    return parts
