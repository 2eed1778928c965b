"""Finds, at each position, the automaton's nodes from which a match can still be completed.

A pattern matches at a position exactly if its start is live there, which also answers contexts, and a forward
walk that keeps to live nodes meets no dead end. Several short scopes share one window. A long one is taken an
automaton at a time and a window at a time, against the reading direction.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.interpreted import allow_interrupt
from ruledsl.engine.match.circuit import Circuit
from ruledsl.engine.match.lattice import FIRST, LAST, Lattice
from ruledsl.engine.match.needs import RuleFilter
from ruledsl.engine.match.window import Window
from ruledsl.engine.sets import RECORD, Buffer
from ruledsl.program.phases import Phase

_WINDOWS_BETWEEN_INTERRUPTS: Final = 256


@final
class Liveness:
    def __init__(self, phase: Phase, circuit: Circuit, lattice: Lattice, rules: RuleFilter) -> None:
        self.rules = Buffer()  # those that match at the position that `next_start` last gave, in order
        self._culprit = f"phase {phase.name}"
        self._circuit = circuit
        self._lattice = lattice
        self._window = Window(phase, lattice, circuit.slot_count)
        self._filter = rules
        self._is_long = False
        self._segments = Buffer()  # those that the likely rules depend on
        self._is_chosen = vec[bool]([False] * len(circuit.levels))
        # The rules that match somewhere in one window, where each does, and where any does.
        self._started = Buffer()
        self._starts = Buffer()
        self._any_start: i64 = 0
        self._started_in: i64 = 0

    def find(self, budget: Budget) -> None:
        """For all the scopes in the lattice."""
        lattice, window = self._lattice, self._window
        self._is_long = lattice.size > lattice.width + 1
        if self._is_long:
            self._find_by_windows(budget)
        else:
            window.load(0)
            for edge in range(i64(0), lattice.edges.top, RECORD):
                window.add_edge(edge)
            self._filter.offer(window.passed)
            self._choose_segments()
            if self._segments.size:
                window.add_mirrors()
            for index in range(self._segments.size):
                self._circuit.run(self._segments.items[index], window, False)
        self._find_starts(0)

    def is_live(self, node: i64, position: i64) -> bool:
        """In the lattice's current scope, for a node of a likely rule."""
        window, slot, place = self._window, self._circuit.slots[node], position - self._lattice.origin
        if self._is_long:
            return window.archive.holds(slot, place, False)
        return (window.masks[slot] >> (window.top - place)) & 1 != 0

    def next_start(self, position: i64, last: i64) -> i64:
        """The first position from this one on at which a rule matches, or else `last`. Sets `rules`."""
        top, origin = self._window.top, self._lattice.origin
        while position < last:
            number = (position - origin) // top if self._is_long else i64(0)
            if number != self._started_in:
                self._find_starts(number)
            end = origin + (number + 1) * top
            bit = i64(1) << (end - position)
            if self._any_start & (2 * bit - 2) == 0:
                position = end
                continue
            while self._any_start & bit == 0:
                position, bit = position + 1, bit >> 1
            self.rules.size = 0
            for index in range(self._started.size):
                if self._starts.items[index] & bit:
                    self.rules.push(self._started.items[index])
            break
        return min(position, last)

    def _choose_segments(self) -> None:
        rules, segments, is_chosen = self._filter.choose(), self._circuit.segments, self._is_chosen
        while self._segments.size:
            is_chosen[self._segments.pop()] = False
        for index in range(rules.size):
            for cell in range(segments.offsets[rules.items[index]], segments.offsets[rules.items[index] + 1]):
                if not is_chosen[segments.cells[cell]]:
                    is_chosen[segments.cells[cell]] = True
                    self._segments.push(segments.cells[cell])

    def _find_starts(self, number: i64) -> None:
        rules, starts, started = self._filter.rules, self._circuit.starts, self._started
        self._started_in, self._any_start, self._starts.size, started.size = number, 0, 0, 0
        for index in range(rules.size):
            if self._mask(number, starts[rules.items[index]]):
                started.push(rules.items[index])
        started.sort()
        for index in range(started.size):
            self._starts.push(self._mask(number, starts[started.items[index]]))
            self._any_start |= self._starts.items[index]

    def _mask(self, number: i64, slot: i64) -> i64:
        return self._window.archive.mask(number, slot) if self._is_long else self._window.masks[slot]

    def _find_by_windows(self, budget: Budget) -> None:
        circuit, window, edges = self._circuit, self._window, self._edges_by_window()
        count: i64 = len(edges)
        for number in range(count):
            self._load(number, edges[number])
            self._filter.offer(window.passed)
        self._choose_segments()
        contexts = circuit.contexts
        for level, is_reversed in enumerate(circuit.is_reversed):
            segments, slots = self._chosen_at(level)
            budget.count_live_states(count * len(slots), self._culprit)
            earlier = window.archive
            window.open_archive(slots, count)
            for turn in range(count if len(segments) else i64(0)):
                number = turn if is_reversed else count - 1 - turn
                self._load(number, edges[number])
                if is_reversed:
                    window.add_mirrors()
                for cell in range(contexts.offsets[level], contexts.offsets[level + 1]):
                    window.masks[contexts.cells[cell]] = earlier.mask(number, contexts.cells[cell])
                for segment in segments:
                    circuit.run(segment, window, turn > 0)
                window.archive.keep(number, window.masks)
                if (turn + 1) % _WINDOWS_BETWEEN_INTERRUPTS == 0:
                    allow_interrupt()

    def _chosen_at(self, level: i64) -> tuple[vec[i64], vec[i64]]:
        """One automaton's segments, and their slots."""
        circuit, bounds = self._circuit, self._circuit.bounds
        segments = vec[i64](capacity=self._segments.size)
        count: i64 = 0
        for segment in self._segments.items[: self._segments.size]:
            if circuit.levels[segment] == level:
                segments = append(segments, segment)
                count += bounds[segment + 1] - bounds[segment]
        slots = vec[i64]([0] * count)
        for segment in segments:
            for slot in range(bounds[segment], bounds[segment + 1]):
                count -= 1
                slots[count] = slot
        return segments, slots

    def _load(self, number: i64, edges: list[int]) -> None:
        self._window.load(number)
        for edge in edges:
            self._window.add_edge(edge)

    def _edges_by_window(self) -> list[list[int]]:
        """An edge is in the windows of its first token and its last."""
        lattice, cells = self._lattice, self._lattice.edges.cells
        edges: list[list[int]] = [[] for _ in range(i64(0), lattice.size - 1, lattice.width)]
        for edge in range(i64(0), lattice.edges.top, RECORD):
            first, last = cells[edge + FIRST] // lattice.width, (cells[edge + LAST] - 1) // lattice.width
            edges[first].append(edge)
            if last != first:
                edges[last].append(edge)
        return edges
