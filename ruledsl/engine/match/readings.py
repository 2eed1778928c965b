"""Walks forward from a match's start through live nodes, and gives its readings in Perl's order.

Every live node leads to some end, and a node is entered once at each position, so a walk costs time
in proportion to the longest match. The first path to reach an end is the first reading of that
span. Under `where`, two paths count as the same only if they captured the same for it to test.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from ruledsl.engine.match.lattice import NO_EDGE, Lattice
from ruledsl.engine.match.liveness import Liveness
from ruledsl.engine.sets import Buffer, SetTable
from ruledsl.program.phases import ACCEPT, CLOSE, EDGE, OPEN, SPLIT, TOKEN
from ruledsl.text.pair_map import PairMap

NO_END: Final = -1
NO_TRAIL: Final = -1
NOTHING_WATCHED: Final = vec[i64]()
_BITS_A_WORD: Final = 32


@final
class Records:
    """A stack of records of four numbers, each known by the index of its first."""

    def __init__(self) -> None:
        self.cells = vec[i64]([0] * 64)
        self.top: i64 = 0

    def push(self, first: i64, second: i64, third: i64, fourth: i64) -> i64:
        record = self.top
        if record == len(self.cells):
            self.cells = extend(self.cells, vec[i64]([0] * record))
        self.cells[record] = first
        self.cells[record + 1] = second
        self.cells[record + 2] = third
        self.cells[record + 3] = fourth
        self.top = record + 4
        return record


@final
class Walker:
    def __init__(self, liveness: Liveness, classes: SetTable, lattice: Lattice, live: vec[i64]) -> None:
        self.lattice = lattice
        self.graph = liveness.graph
        self.scope_last: i64 = 0
        self.steps: i64 = 0
        # The captures opened and closed and the edges taken, as (earlier record, node, position, edge).
        self.trails = Records()
        self.trail: i64 = NO_TRAIL  # the last record of the latest reading
        self._liveness = liveness
        self._classes = classes
        self._live = live
        self._pending = Records()  # (node, position, trail, context)
        self._watched = NOTHING_WATCHED
        self._wants_every_end = True
        # One bit for each live node, at each position from the walk's first to the furthest that it has reached.
        self._visits = Buffer()
        self._visit_starts = Buffer()
        self._first: i64 = 0
        # A context numbers what a path has captured for `where` so far. 0 is nothing.
        self._contexts = PairMap()

    def reset(self) -> None:
        """Drop all trails: the next walk is from another position."""
        self.trails.top = 0
        self.forget_visits()

    def forget_visits(self) -> None:
        """Let the next walk go where earlier ones went."""
        self._visits.size = 0
        self._visit_starts.size = 0
        if self._contexts.size:
            self._contexts = PairMap(64)

    def begin(self, node: i64, position: i64, watched: vec[i64], wants_every_end: bool = True) -> None:
        """`watched` is empty, or has 1 for each capture that `where` reads and 0 for the others."""
        self._first = position
        self._wants_every_end = wants_every_end
        self._watched = watched
        self._pending.top = 0
        self._pending.push(node, position, NO_TRAIL, 0)

    def next_end(self) -> i64:
        """Where the next reading ends, or NO_END. `trail` then describes it."""
        graph, pending = self.graph, self._pending
        while pending.top:
            pending.top -= 4
            node, position = pending.cells[pending.top], pending.cells[pending.top + 1]
            trail, context = pending.cells[pending.top + 2], pending.cells[pending.top + 3]
            while True:
                self.steps += 1
                kind = graph.kinds[node]
                if kind == TOKEN:
                    position += 1
                elif kind == OPEN or kind == CLOSE:
                    trail = self.trails.push(trail, node, position, NO_EDGE)
                    if self._is_watched(node):
                        context = self._extended(context, node, position)
                elif kind == ACCEPT or kind == SPLIT or kind == EDGE:
                    # With no other path waiting, none of this walk can come here again.
                    if (pending.top or self._visits.size) and not self._is_first_visit(node, position, context):
                        break
                    if kind == ACCEPT:
                        self.trail = trail
                        return position
                    if kind == EDGE:
                        self._push_edges(node, position, trail, context)
                        break
                    if self._is_live(graph.arguments[node], position):
                        other = graph.successors[node]
                        if self._wants_every_end if other == ACCEPT else self._is_live(other, position):
                            pending.push(other, position, trail, context)
                        node = graph.arguments[node]
                        continue
                node = graph.successors[node]
        return NO_END

    def _is_live(self, node: i64, position: i64) -> bool:
        return node == ACCEPT or self._liveness.states.holds(self._live[position], node)

    def _is_watched(self, node: i64) -> bool:
        return len(self._watched) > 0 and self._watched[self.graph.arguments[node]] != 0

    def _extended(self, context: i64, node: i64, detail: i64) -> i64:
        return 1 + self._contexts.number(1 + self._contexts.number(context, node), detail)

    def _is_first_visit(self, node: i64, position: i64, context: i64) -> bool:
        if context:
            known = self._contexts.size
            # The node is shifted so that a visit is never mistaken for a context.
            return self._extended(context, len(self.graph.kinds) + node, position) > known
        states, visits, starts = self._liveness.states, self._visits, self._visit_starts
        while starts.size <= position - self._first:
            state = self._live[self._first + starts.size]
            starts.push(visits.size)
            for _ in range(states.offsets[state], states.offsets[state + 1], _BITS_A_WORD):
                visits.push(0)
        rank = states.rank(self._live[position], node)
        word, bit = starts.items[position - self._first] + rank // _BITS_A_WORD, i64(1) << (rank % _BITS_A_WORD)
        is_first = visits.items[word] & bit == 0
        visits.items[word] |= bit
        return is_first

    def _push_edges(self, node: i64, position: i64, trail: i64, context: i64) -> None:
        lattice, pending = self.lattice, self._pending
        test, successor = self.graph.arguments[node], self.graph.successors[node]
        bottom = pending.top
        # A capture of one edge has that edge's features, so `where` can tell edges of one extent apart.
        is_tested = context != 0 and self._opens_watched(trail, position)
        edge = lattice.edge_from[position]
        while edge != NO_EDGE:
            last = lattice.lasts[edge]
            if (
                last <= self.scope_last
                and self._classes.holds(lattice.edge_classes[edge], test)
                and self._is_live(successor, last)
            ):
                taken = self.trails.push(trail, node, position, edge)
                pending.push(successor, last, taken, self._extended(context, node, edge) if is_tested else context)
                self._sink_below_longer(bottom)
            edge = lattice.next_from[edge]

    def _opens_watched(self, trail: i64, position: i64) -> bool:
        cells = self.trails.cells
        while trail != NO_TRAIL and cells[trail + 2] == position:
            if self.graph.kinds[cells[trail + 1]] == OPEN and self._is_watched(cells[trail + 1]):
                return True
            trail = cells[trail]
        return False

    def _sink_below_longer(self, bottom: i64) -> None:
        """Keep the longest edge on top. Only the hits of different tries arrive out of that order."""
        cells = self._pending.cells
        record = self._pending.top - 4
        while record > bottom and cells[record + 1] < cells[record - 3]:
            for cell in range(record, record + 4):
                cells[cell], cells[cell - 4] = cells[cell - 4], cells[cell]
            record -= 4
