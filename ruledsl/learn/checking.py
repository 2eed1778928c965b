"""Tells the user what is wrong with the labels, before any time is spent on them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from ruledsl.diagnostics import listing
from ruledsl.errors import UsageError
from ruledsl.evaluate.pairing import label_of
from ruledsl.learn.conditions import Extent
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.escaping import in_brackets
from ruledsl.learn.locating import slot_field
from ruledsl.wording import counted

FEWEST_LABELS = 3
_SAME_CONTEXT = 3  # tokens on each side

Warn = Callable[[str], object]


def check_labels(corpus: Corpus, warn: Warn) -> set[str]:
    """Returns the fields that cannot be learned, and raises `UsageError` if that is all of them."""
    _check_boundaries(corpus, warn)
    unwritten = _check_values(corpus, warn)
    for message in (*_overlaps(corpus), *_contradictions(corpus)):
        warn(message)
    fields = {field: extents for field, extents in corpus.fields.items() if field not in unwritten}
    if not fields:
        cause = "the values of the gold's templates are not in its text" if unwritten else "the gold requires no span"
        raise UsageError(f"there is nothing to learn from: {cause}")
    rare = {field: len(extents) for field, extents in fields.items() if len(extents) < FEWEST_LABELS}
    counts = _some([f"`{field}` has {count}" for field, count in rare.items()])
    if len(rare) == len(fields):
        raise UsageError(f"too few labels: {counts}, and learning needs at least {FEWEST_LABELS} of a type")
    if rare:
        warn(f"a type with fewer than {FEWEST_LABELS} labels is left out: {counts}")
    return {*rare, *unwritten}


def _some(items: list[str]) -> str:
    return ", ".join(items[:5]) + ", ..." * (len(items) > 5)


def _check_boundaries(corpus: Corpus, warn: Warn) -> None:
    cutting: list[str] = []
    total = 0
    for passage in corpus.passages:
        gold = passage.example.gold
        for span in gold.spans or ():
            total += 1
            first, last = passage.extent_of(span.start, span.end)
            if first >= last or passage.starts[first] < span.start or passage.ends[last - 1] > span.end:
                cutting.append(f"`{span.type}` in {label_of(gold)}: {in_brackets(passage.text, span.start, span.end)}")
    if cutting:
        found = f"{len(cutting):,} of {counted(total, 'label')} do not fall on token boundaries, such as {cutting[0]}"
        if 2 * len(cutting) > total:
            raise UsageError(f"{found}\nRules match whole tokens. Check that offsets count characters from 0")
        warn(f"{found}; they are taken to cover the tokens that they touch")


def _check_values(corpus: Corpus, warn: Warn) -> set[str]:
    """Returns the slots that mostly hold set fills or rewritten values, whose matches in the text are chance."""
    totals: Counter[str] = Counter()
    missing: defaultdict[str, list[str]] = defaultdict(list)
    for passage in corpus.passages:
        for record in passage.records:
            for fill in record.fills:
                totals[field := slot_field(record.type, fill.slot)] += 1
                if not fill.places:
                    missing[field].append(f'"{fill.value}" in {label_of(passage.example.gold)}')
    unwritten = {field for field, values in missing.items() if 2 * len(values) > totals[field]}
    for field, values in missing.items():
        share = f"{len(values):,} of {counted(totals[field], 'value')}"
        outcome = "so the slot is left out" if field in unwritten else "and teach nothing"
        warn(f"`{field}`: {share} cannot be found in the text, {outcome}; the first is {values[0]}")
    return unwritten


def _overlaps(corpus: Corpus) -> Iterator[str]:
    for field, extents in corpus.fields.items():
        reach, overlapping = 0, []
        for extent in extents:
            overlapping += [extent] * (extent[0] < reach)
            reach = max(reach, extent[1])
        if overlapping:
            yield (
                f"`{field}` has {counted(len(overlapping), 'label')} overlapping another, such as "
                f"{_shown(corpus, overlapping[0])}; learned rules may find only one of each pair"
            )


def _contradictions(corpus: Corpus) -> Iterator[str]:
    """The same words, in the same context, with and without a label."""
    words, reach = corpus.words.values.tolist(), _SAME_CONTEXT
    padded = [-1] * reach + words + [-1] * reach
    places: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    openings = {tuple(padded[first : first + reach + 1]) for each in corpus.fields.values() for first, _ in each}
    for first in range(len(words)):
        if (opening := tuple(padded[first : first + reach + 1])) in openings:
            places[opening].append(first)
    types: defaultdict[Extent, list[str]] = defaultdict(list)
    for passage, offset in zip(corpus.passages, corpus.offsets.tolist(), strict=False):
        for field, extents in passage.fields.items():
            for first, last in set(extents):
                types[first + offset, last + offset].append(field)
    for field in sorted({field for each in types.values() for field in each} & set(corpus.fields)):
        labelled = {*corpus.fields[field], *corpus.optional.get(field, ())}
        by_context = {tuple(padded[first : last + 2 * reach]): (first, last) for first, last in corpus.fields[field]}
        kinds = {(context[: reach + 1], len(context)) for context in by_context}
        pairs = [
            (by_context[context], extent)
            for opening, size in sorted(kinds)
            for first in places[opening]
            if (context := tuple(padded[first : first + size])) in by_context
            and (extent := (first, first + size - 2 * reach)) not in labelled
        ]
        if pairs:
            one, other = pairs[0]
            instead = f"is {listing(types[other])}" if types.get(other) else "has no such label"
            yield (
                f"`{field}` is labelled inconsistently in {counted(len(pairs), 'place')}: the same words are marked "
                f"{_shown(corpus, one)}, but {_shown(corpus, other)} {instead}"
            )
    if twice := [extent for extent, fields in types.items() if len(fields) > 1]:
        yield (
            f"{counted(len(twice), 'span')} labelled with more than one type, such as {listing(types[twice[0]])} "
            f"{_shown(corpus, twice[0])}; each type is learned by itself"
        )


def _shown(corpus: Corpus, extent: Extent) -> str:
    return f'in {label_of(corpus.characters_of(extent)[0].example.gold)}, "{corpus.example(extent)}"'
