"""Walks forward from a match's start through live nodes, and gives its readings in Perl's order.

Every live node leads to some end, and a node is entered once at each position, so a walk costs time
in proportion to the longest match. The first path to reach an end is the first reading of that
span. Under `where`, two paths count as the same only if they captured the same for it to test.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.match.lattice import CLASS, LAST, NEXT, NO_EDGE, Lattice
from ruledsl.engine.match.liveness import Liveness
from ruledsl.engine.sets import Buffer, Records
from ruledsl.program.phases import ACCEPT, CLOSE, EDGE, OPEN, SPLIT, TOKEN, Automaton
from ruledsl.text.pair_map import ABSENT, PairMap

NO_END: Final = -1
NO_TRAIL: Final = -1
NOTHING_WATCHED: Final = vec[i64]()
_NEAR: Final = 62  # positions, from the walk's first
_BITS_A_CELL: Final = 31


@final
class Walker:
    def __init__(self, automaton: Automaton, liveness: Liveness, lattice: Lattice) -> None:
        self.lattice = lattice
        self.liveness = liveness
        self.kinds = vec[i64](automaton.kinds)
        self.arguments = vec[i64](automaton.arguments)
        self._successors = vec[i64](automaton.successors)
        self.steps: i64 = 0
        # The captures opened and closed and the edges taken, as (earlier record, node, position, edge).
        self.trails = Records()
        self.trail: i64 = NO_TRAIL  # the last record of the latest reading
        self.spare = Buffer()  # for those who read a trail
        self._pending = Records()  # (node, position, trail, context)
        self._watched = NOTHING_WATCHED
        self._wants_every_end = True
        # A bit for each position at which a node has been: by node for the near ones, and in a table for the others.
        self._near_visits = vec[i64]([0] * len(self.kinds))
        self._visited = Buffer()
        self._far_visits = PairMap()
        self._first: i64 = 0
        # A context numbers what a path has captured for `where` so far. 0 is nothing.
        self._contexts = PairMap()

    def reset(self) -> None:
        """Drop all trails: the next walk is from another position."""
        self.trails.top = 0
        self.forget_visits()

    def forget_visits(self) -> None:
        """Let the next walk go where earlier ones went."""
        while self._visited.size:
            self._near_visits[self._visited.pop()] = 0
        if self._far_visits.size:
            self._far_visits = PairMap()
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
        kinds, arguments, successors = self.kinds, self.arguments, self._successors
        liveness, pending = self.liveness, self._pending
        while pending.top:
            pending.top -= 4
            node, position = pending.cells[pending.top], pending.cells[pending.top + 1]
            trail, context = pending.cells[pending.top + 2], pending.cells[pending.top + 3]
            while True:
                self.steps += 1
                kind = kinds[node]
                if kind == TOKEN:
                    position += 1
                elif kind == OPEN or kind == CLOSE:
                    trail = self.trails.push(trail, node, position, NO_EDGE)
                    if self._is_watched(node):
                        context = self._extended(context, node, position)
                elif kind == ACCEPT or kind == SPLIT or kind == EDGE:
                    # With no other path waiting, none of this walk can come here again.
                    if (pending.top or self._visited.size or self._far_visits.size) and not self._is_first_visit(
                        node, position, context
                    ):
                        break
                    if kind == ACCEPT:
                        self.trail = trail
                        return position
                    if kind == EDGE:
                        self._push_edges(node, position, trail, context)
                        break
                    if liveness.is_live(arguments[node], position):
                        other = successors[node]
                        if self._wants_every_end if other == ACCEPT else liveness.is_live(other, position):
                            pending.push(other, position, trail, context)
                        node = arguments[node]
                        continue
                node = successors[node]
        return NO_END

    def _is_watched(self, node: i64) -> bool:
        return len(self._watched) > 0 and self._watched[self.arguments[node]] != 0

    def _extended(self, context: i64, node: i64, detail: i64) -> i64:
        return 1 + self._contexts.number(1 + self._contexts.number(context, node), detail)

    def _is_first_visit(self, node: i64, position: i64, context: i64) -> bool:
        if context:
            known = self._contexts.size
            # The node is shifted so that a visit is never mistaken for a context.
            return self._extended(context, len(self.kinds) + node, position) > known
        offset = position - self._first
        if offset < _NEAR:
            visits, bit = self._near_visits[node], i64(1) << offset
            if visits == 0:
                self._visited.push(node)
            self._near_visits[node] = visits | bit
        else:
            visits, bit = self._far_visits.get(node, offset // _BITS_A_CELL), i64(1) << (offset % _BITS_A_CELL)
            visits = 0 if visits == ABSENT else visits
            self._far_visits.put(node, offset // _BITS_A_CELL, visits | bit)
        return visits & bit == 0

    def _push_edges(self, node: i64, position: i64, trail: i64, context: i64) -> None:
        lattice, pending = self.lattice, self._pending
        test, successor = self.arguments[node], self._successors[node]
        bottom = pending.top
        # A capture of one edge has that edge's features, so `where` can tell edges of one extent apart.
        is_tested = context != 0 and self._opens_watched(trail, position)
        cells, edge = lattice.edges.cells, lattice.edge_from[position - lattice.origin]
        while edge != NO_EDGE:
            last = cells[edge + LAST] + lattice.origin
            if self.liveness.is_live(successor, last) and lattice.classes.holds(cells[edge + CLASS], test):
                taken = self.trails.push(trail, node, position, edge)
                pending.push(successor, last, taken, self._extended(context, node, edge) if is_tested else context)
                self._sink_below_longer(bottom)
            edge = cells[edge + NEXT]

    def _opens_watched(self, trail: i64, position: i64) -> bool:
        cells = self.trails.cells
        while trail != NO_TRAIL and cells[trail + 2] == position:
            if self.kinds[cells[trail + 1]] == OPEN and self._is_watched(cells[trail + 1]):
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
