"""A document's annotations, kept by type, so that a stage touches only those that it reads or makes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.positions import Positions
from ruledsl.engine.values import UNCLASSIFIED, UNTYPED, Span, scalar_of

NO_POSITIONS: Final = Positions([])
_WEIGHT_STEPS: Final = 1e9  # a sum is rounded to these, so that 0.1 and 0.2 make 0.3


@final
class Annotations:
    """Their order is by start, the longer first, then by rank, and then as they were made."""

    def __init__(self, is_summed: vec[bool]) -> None:
        self.count: i64 = 0
        self._is_summed = is_summed  # by type
        self._by_type: dict[int, list[Span]] = {}
        self._positions: list[Positions | None] = []  # of those, once they are asked for
        self._made: list[Span] = []
        self._gone: set[Span] = set()  # from `_by_type`, but not yet from `_made`
        self._is_in_order = True

    def of_type(self, type_id: i64) -> Positions:
        if not self._positions:
            self._positions = [None] * len(self._is_summed)
        positions = self._positions[type_id]
        if positions is None:
            spans = self._by_type.get(type_id)
            positions = self._positions[type_id] = NO_POSITIONS if spans is None else Positions(spans)
        return positions

    def in_order(self) -> list[Span]:
        if not self._is_in_order:
            self._made, self._is_in_order = self.of_types(vec[bool]([True] * len(self._is_summed))), True
            self._gone = set()
        return self._made

    def of_types(self, is_wanted: vec[bool]) -> list[Span]:
        gone = self._gone
        return _sorted([span for span in self._made if is_wanted[span.type_id] and not (gone and span in gone)])

    def change(self, added: list[Span], removed: set[Span], written: Callable[[object], object]) -> None:
        """An annotation is left out if an earlier one has its type, extent and `written` features."""
        if self._is_in_order:
            self._made = self._made.copy()  # a caller may still be reading it
        self._made.extend(added)
        self._is_in_order = False
        changes: dict[int, list[Span]] = {}
        for span in removed:
            self._gone.add(span)
            changes[span.type_id] = []
        latest: i64 = UNTYPED
        new: list[Span] = []
        for span in added:
            if span.type_id != latest:
                latest = span.type_id
                new = changes.setdefault(latest, [])
            new.append(span)
        for type_id, new in changes.items():
            old = self._by_type.get(type_id, NO_POSITIONS.spans)
            kept = [span for span in old if span not in removed] if removed else old
            spans = self._without_repeats(_sorted(kept + new if kept else new), written)
            self._by_type[type_id] = spans
            if self._positions:
                self._positions[type_id] = None
            self.count += len(spans) - len(old)

    def _without_repeats(self, spans: list[Span], written: Callable[[object], object]) -> list[Span]:
        start: i64 = 0  # of the run of spans with one extent
        gone_count = len(self._gone)
        for index in range(i64(1), len(spans) + 1):
            if index == len(spans) or spans[index].start != spans[start].start or spans[index].end != spans[start].end:
                if index - start > 1 and self._is_summed[spans[start].type_id]:
                    self._sum(spans, start, index)
                elif index - start > 1:
                    self._find_repeats(spans[start:index], written)
                start = index
        return spans if len(self._gone) == gone_count else [span for span in spans if span not in self._gone]

    def _sum(self, spans: list[Span], start: i64, end: i64) -> None:
        """The first of this run stands for it: it gains the others' weights, and the features that it lacks."""
        features = spans[start].features.copy()
        total = _weight(features)
        for index in range(start + 1, end):
            self._gone.add(spans[index])
            total += _weight(spans[index].features)
            for name, value in spans[index].features.items():
                features.setdefault(name, value)
        features["weight"] = int(total) if total.is_integer() else (total * _WEIGHT_STEPS + 0.5) // 1 / _WEIGHT_STEPS
        spans[start].features, spans[start].shared_class = features, UNCLASSIFIED

    def _find_repeats(self, spans: list[Span], written: Callable[[object], object]) -> None:
        seen: set[object] = set()
        for span in spans:
            key = frozenset([(name, written(value)) for name, value in span.features.items()])
            if key in seen:
                self._gone.add(span)
            seen.add(key)


def _weight(features: dict[str, object]) -> float:
    weight = scalar_of(features.get("weight"))
    return float(weight) if isinstance(weight, (int, float)) and not isinstance(weight, bool) else 0.0


def _precedes(left: Span, right: Span) -> bool:
    if left.start != right.start:
        return left.start < right.start
    return left.end > right.end if left.end != right.end else left.origin.rank < right.origin.rank


def _sorted(spans: list[Span]) -> list[Span]:
    """Merges the runs that are in order. A key for `sorted` would cost several objects a span."""
    if len(spans) < 2:
        return spans
    runs: list[list[Span]] = []
    start: i64 = 0
    for index in range(i64(1), len(spans)):
        if _precedes(spans[index], spans[index - 1]):
            runs.append(spans[start:index])
            start = index
    runs.append(spans[start:] if start else spans)
    while len(runs) > 1:
        runs = [_merged(runs[n], runs[n + 1]) if n + 1 < len(runs) else runs[n] for n in range(0, len(runs), 2)]
    return runs[0]


def _merged(earlier: list[Span], later: list[Span]) -> list[Span]:
    merged = earlier + later
    taken: i64 = 0
    for index, span in enumerate(earlier):
        while taken < len(later) and _precedes(later[taken], span):
            merged[index + taken] = later[taken]
            taken += 1
        merged[index + taken] = span
    return merged
