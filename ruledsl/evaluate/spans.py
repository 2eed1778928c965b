"""Scores one document's annotations.

A sweep finds the gold and found extents that fit, and augmenting paths then pair as many as can be paired. An item
that is paired stays paired, so taking required gold first means that optional gold never displaces it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ruledsl.evaluate.labels import LabelledSpan
from ruledsl.evaluate.scores import Kind, Match, Mistake, Tally
from ruledsl.text.folding import collapse, join_key

Extent = tuple[int, int, int]  # start, end, and the number of its item


class _Item:
    """What can be right or wrong once: a span, or all the spans of one name."""

    __slots__ = ("extents", "is_optional", "span", "strings", "type")

    def __init__(self, kind: str, span: LabelledSpan) -> None:
        self.type = kind
        self.span = span
        self.is_optional = span.is_optional
        self.extents: list[tuple[int, int]] = []
        self.strings: dict[str, None] = {}


class SpanScorer:
    def __init__(self, match: Match, once: bool, tally: Tally) -> None:
        self._match = match
        self._once = once
        self._tally = tally

    def compare(
        self,
        document: str | int,
        text: str | None,
        gold: Iterable[tuple[str, LabelledSpan]],
        found: Iterable[tuple[str, LabelledSpan]],
        unscored: Iterable[LabelledSpan],
        rejected: Iterable[tuple[str, LabelledSpan]] | None = None,
    ) -> None:
        """Each span comes with its row. One of an `unscored` type may be to blame for a miss of the same extent.

        If `rejected` is given, no other span is a false hit.
        """
        golds, founds = self._items(gold, text), self._items(found, text)
        owners = _maximum_matching(self._fits(golds, founds), [item.is_optional for item in golds])
        tally, paired = self._tally, set(owners.values())
        misses = [item for number, item in enumerate(golds) if number not in paired and not item.is_optional]
        false_hits = [item for number, item in enumerate(founds) if number not in owners]
        if rejected is not None:
            wrong = {(row, trimmed(text, span.start, span.end)) for row, span in rejected}
            false_hits = [item for item in false_hits if any((item.type, each) in wrong for each in item.extents)]
        for number in owners:
            tally.annotations[founds[number].type].correct += 1
            tally.correct_by_rule[founds[number].span.rule] += 1
        for item in misses:
            tally.annotations[item.type].missed += 1
        for item in false_hits:
            tally.annotations[item.type].false_hits += 1
        if tally.lists_mistakes:
            missed = {extent for item in misses for extent in item.extents}
            mistyped = self._items([(it.type, it) for it in unscored if (it.start, it.end) in missed], text)
            mistakes = _mistakes("miss", misses, false_hits + mistyped, document, text)
            mistakes += _mistakes("false_hit", false_hits, golds, document, text)
            tally.mistakes += sorted(mistakes, key=lambda each: each.start or 0)

    def _items(self, spans: Iterable[tuple[str, LabelledSpan]], text: str | None) -> list[_Item]:
        items: dict[object, _Item] = {}
        for kind, span in spans:
            extents = [trimmed(text, *each) for each in ((span.start, span.end), *span.alternatives)]
            strings = []
            if self._once:
                strings = [join_key(text[start:end] if text else span.text or "") for start, end in extents]
            key = kind, strings[0] if strings else extents[0]
            if (item := items.get(key)) is None:
                item = items[key] = _Item(kind, span)
            item.is_optional &= span.is_optional
            item.extents += extents
            item.strings.update(dict.fromkeys(strings))
        return list(items.values())

    def _fits(self, golds: list[_Item], founds: list[_Item]) -> list[dict[int, None]]:
        """For each gold item, the found ones that would be right, the equal ones first."""
        equal: defaultdict[object, list[int]] = defaultdict(list)
        for number, item in enumerate(founds):
            for key in item.strings or item.extents:
                equal[item.type, key].append(number)
        fits = [{n: None for key in it.strings or it.extents for n in equal.get((it.type, key), ())} for it in golds]
        if self._match != "exact":
            for gold, found in overlapping(_extents(golds), _extents(founds)):
                is_near = self._match == "overlap" or (found[0] <= gold[0] and gold[1] <= found[1])
                if is_near and golds[gold[2]].type == founds[found[2]].type:
                    fits[gold[2]][found[2]] = None
        return fits


def overlapping(ours: list[Extent], theirs: list[Extent]) -> Iterator[tuple[Extent, Extent]]:
    """In time proportional to the pairs that it gives, after sorting."""
    opened: list[list[Extent]] = [[], []]
    for extent, side in sorted([(each, side) for side, extents in enumerate((ours, theirs)) for each in extents]):
        others = opened[1 - side] = [other for other in opened[1 - side] if other[1] > extent[0]]
        for other in others:
            yield (other, extent) if side else (extent, other)
        opened[side].append(extent)


def _maximum_matching(fits: list[dict[int, None]], is_optional: Sequence[bool]) -> dict[int, int]:
    """The gold item that each paired found one goes with."""
    owners: dict[int, int] = {}
    partners: dict[int, int] = {}
    dead_ends: set[int] = set()  # no path leaves what a failed search reached, then or later
    for first in sorted(range(len(fits)), key=is_optional.__getitem__):
        reached_from: dict[int, int] = {}
        free = _search(first, fits, owners, reached_from, dead_ends)
        if free is None:
            dead_ends.update(reached_from)
        while free is not None:
            gold = owners[free] = reached_from[free]
            partners[gold], free = free, partners.get(gold)
    return owners


def _search(
    first: int,
    fits: list[dict[int, None]],
    owners: dict[int, int],
    reached_from: dict[int, int],
    dead_ends: set[int],
) -> int | None:
    queue = [first]
    for gold in queue:
        for found in fits[gold]:
            if found not in reached_from and found not in dead_ends:
                reached_from[found] = gold
                if found not in owners:
                    return found
                queue.append(owners[found])
    return None


def _mistakes(
    kind: Kind, items: list[_Item], others: list[_Item], document: str | int, text: str | None
) -> list[Mistake]:
    """Each is set beside the one of `others` that overlaps it most."""
    nearest: dict[int, tuple[int, Extent]] = {}
    for ours, theirs in overlapping([(*item.extents[0], n) for n, item in enumerate(items)], _extents(others)):
        distance = abs(ours[0] - theirs[0]) + abs(ours[1] - theirs[1])
        nearest[ours[2]] = min(nearest.get(ours[2], (distance, theirs)), (distance, theirs))
    mistakes = []
    for number, item in enumerate(items):
        start, end = item.extents[0]
        mistake = Mistake(kind, document, item.type, None, _string(text, start, end, item), start, end)
        mistake.rule = item.span.rule if kind == "false_hit" else ""
        if number in nearest:
            start, end, index = nearest[number][1]
            mistake.instead = f'{others[index].type} "{_string(text, start, end, others[index])}"'
            mistake.rule = others[index].span.rule if kind == "miss" else mistake.rule
        mistakes.append(mistake)
    return mistakes


def _string(text: str | None, start: int, end: int, item: _Item) -> str:
    return collapse(text[start:end] if text else item.span.text or f"{start}-{end}")


def _extents(items: list[_Item]) -> list[Extent]:
    return [(start, end, number) for number, item in enumerate(items) for start, end in item.extents]


def trimmed(text: str | None, start: int, end: int) -> tuple[int, int]:
    """No rule can take the white space that a label may have at its ends."""
    if text and (text[start : start + 1].isspace() or text[end - 1 : end].isspace()) and text[start:end].strip():
        return end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
    return start, end
