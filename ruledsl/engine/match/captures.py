"""What one reading captured, and how its lists combine into rows of one span a name."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.document import Document
from ruledsl.engine.match.lattice import NO_EDGE
from ruledsl.engine.match.readings import NO_TRAIL, Walker
from ruledsl.engine.values import Span
from ruledsl.program.phases import CLOSE, OPEN

_STEPS_A_ROW: Final = 25


@final
class _Turn:
    """What one turn of a repeat captured, or the match outside all repeats."""

    def __init__(self) -> None:
        self.spans: dict[int, list[Span]] = {}
        self.repeats: dict[int, list[_Turn]] = {}


@final
class Captures:
    def __init__(self, members: list[list[int]]) -> None:
        """`members` has, for each capture that is a turn of a repeat, the named captures inside it."""
        self.bindings: list[object] = [None] * len(members)  # the first span of each
        self.counts = vec[i64]([0] * len(members))
        self.is_flat = True  # no lists, so `bindings` is the only row
        self._members = members
        self._is_turn = vec[bool]([bool(each) for each in members])
        # What was captured, in order. None opens a turn.
        self._size: i64 = 0  # these two lists may hold more, from earlier matches
        self._names = vec[i64]()
        self._spans: list[Span | None] = []
        self._twins: list[tuple[int, list[Span]]] | None = None  # by index in those

    def read(self, walker: Walker, trail: i64, document: Document) -> None:
        """Take the place of what it held."""
        self._clear()
        cells, lattice, stack = walker.trails.cells, walker.lattice, walker.spare
        while trail != NO_TRAIL:
            stack.push(trail)
            trail = cells[trail]
        count = stack.size  # the starts of the open captures lie above the records
        edge: i64 = NO_EDGE
        test: i64 = 0
        for index in range(count - 1, i64(-1), -1):
            record = stack.items[index]
            node, position = cells[record + 1], cells[record + 2]
            kind, capture = walker.kinds[node], walker.arguments[node]
            if kind == OPEN:
                stack.push(position)
                if self._is_turn[capture]:
                    self._add(capture, None)
            elif kind != CLOSE:
                edge, test = cells[record + 3], capture
            else:
                first = stack.pop()
                if first == position:
                    continue
                is_edge = edge != NO_EDGE and lattice.has_extent(edge, first, position)
                self._add(capture, lattice.span_of(edge, document) if is_edge else document.span(first, position))
                twins = lattice.twins_of(edge, test, document) if is_edge and not self._is_turn[capture] else None
                if twins:
                    self._twins = self._twins or []
                    self._twins.append((self._size - 1, twins))
        stack.size = 0

    def size(self) -> i64:
        return self._size

    def has_twins(self) -> bool:
        return self._twins is not None

    def with_twins(self, budget: Budget, culprit: str) -> list[Captures]:
        """The other ways to choose among the parallel annotations that were captured."""
        choices = [self._spans[: self._size]]
        for index, twins in self._twins or []:
            budget.spend(_STEPS_A_ROW * len(choices) * len(twins) * self._size, culprit)
            spans = [self._spans[index], *twins]
            choices = [[*each[:index], twin, *each[index + 1 :]] for each in choices for twin in spans]
        others = [Captures(self._members) for _ in choices[1:]]
        for other, chosen in zip(others, choices[1:], strict=True):
            for index, span in enumerate(chosen):
                other._add(self._names[index], span)
        return others

    def rows(self, names: list[int], budget: Budget, culprit: str) -> list[list[object]]:
        """One span for each name: lists from one repeat pair up, and others give their product."""
        if self.is_flat or not names:
            return [self.bindings]
        rows = _Pairing(self._members, names, budget, culprit).rows_of(self._tree())
        found = [row for row in rows if any(row[name] is not None for name in names)]
        found.sort(key=lambda row: [_start_of(row[name]) for name in names])
        return found or rows[:1]

    def _clear(self) -> None:
        for index in range(self._size):
            capture = self._names[index]
            self.bindings[capture], self.counts[capture] = None, 0
        self._size, self.is_flat, self._twins = 0, True, None

    def _add(self, capture: i64, span: Span | None) -> None:
        if self._size == len(self._names):
            self._names = append(self._names, capture)
            self._spans.append(span)
        self._names[self._size], self._spans[self._size] = capture, span
        self._size += 1
        if span is None:
            self.is_flat = False
            return
        self.counts[capture] += 1
        if self.counts[capture] == 1:
            self.bindings[capture] = span
        else:
            self.is_flat = False

    def _tree(self) -> _Turn:
        turns = [_Turn()]
        for index in range(self._size):
            capture, span = self._names[index], self._spans[index]
            if span is None:
                turn = _Turn()
                turns[-1].repeats.setdefault(capture, []).append(turn)
                turns.append(turn)
            elif self._members[capture]:
                turns.pop()
            else:
                turns[-1].spans.setdefault(capture, []).append(span)
        return turns[0]


@final
class _Pairing:
    def __init__(self, members: list[list[int]], names: list[int], budget: Budget, culprit: str) -> None:
        self._members = members
        self._names = names
        self._budget = budget
        self._culprit = culprit

    def rows_of(self, turn: _Turn) -> list[list[object]]:
        blank: list[object] = [None] * len(self._members)
        rows = [blank]
        for name in self._names:
            if name in turn.spans:
                rows = [self._with(row, [name], _only(blank, name, span)) for row in rows for span in turn.spans[name]]
        for repeat, turns in turn.repeats.items():
            names = [name for name in self._members[repeat] if name in self._names]
            inner = [row for each in turns for row in self.rows_of(each) if any(row[n] is not None for n in names)]
            if not inner:
                continue
            # In `d:Drug n:Dose ("," d:Drug n:Dose)*` the repeat carries on lists that began outside it.
            begun = [row for row in rows if any(row[name] is not None for name in names)]
            others = {tuple(self._with(row, names, blank)): None for row in rows}
            rows = begun + [self._with(list(other), names, row) for other in others for row in inner]
        return rows

    def _with(self, row: list[object], names: list[int], source: list[object]) -> list[object]:
        self._budget.spend(_STEPS_A_ROW, self._culprit)
        changed = row.copy()
        for name in names:
            changed[name] = source[name]
        return changed


def _only(blank: list[object], name: int, span: Span) -> list[object]:
    row = blank.copy()
    row[name] = span
    return row


def _start_of(value: object) -> int:
    return int(value.start) if isinstance(value, Span) else -1
