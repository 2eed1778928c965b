"""Finds, at each position, the automaton's nodes from which a match can still be completed.

The pass runs against the reading direction, from the far end of the scope. Each set of live nodes
is a state of a deterministic automaton that is built as the text needs it, as in RE2, so a token
usually costs one table lookup however many rules there are. Where edges meet, their sets are
united. A pattern matches at a position exactly if its start is live there, which also answers
lookaheads, and a forward walk that keeps to live nodes meets no dead end.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.budget import exceeded
from ruledsl.engine.interpreted import allow_interrupt
from ruledsl.engine.match.lattice import NO_EDGE, Lattice
from ruledsl.engine.sets import EMPTY, Buffer, SetTable, lower_bound
from ruledsl.program.phases import ACCEPT, ASSERT, ASSERT_NOT, EDGE, LOOK, LOOK_NOT, SPLIT, TOKEN, Automaton
from ruledsl.text.pair_map import ABSENT, PairMap

MOST_STATE_WORDS: Final = 3_000_000  # machine words, for all the automata of a ruleset
_ARROWS_A_SEARCH: Final = 12  # so many arrows can be read in the time of one binary search
_STATES_BETWEEN_INTERRUPTS: Final = 64


@final
class _Inverse:
    """For each node, the nodes that lead to it: those at `offsets[node]` onwards, by label."""

    def __init__(self, node_count: i64, arrows: list[tuple[int, int, int]]) -> None:
        arrows.sort()
        self.labels = vec[i64]([label for _, label, _ in arrows])
        self.sources = vec[i64]([source for _, _, source in arrows])
        self.offsets = vec[i64]([0] * (node_count + 1))
        for target, _, _ in arrows:
            self.offsets[target + 1] += 1
        for node in range(node_count):
            self.offsets[node + 1] += self.offsets[node]


@final
class Graph:
    """An automaton's nodes as vectors, with its arrows turned round."""

    def __init__(self, automaton: Automaton) -> None:
        self.is_reversed: bool = automaton.is_reversed
        self.kinds = vec[i64](automaton.kinds)
        self.arguments = vec[i64](automaton.arguments)
        self.successors = vec[i64](automaton.successors)
        self.depths = vec[i64](automaton.depths)
        self.test_count: i64 = 0
        consuming: list[tuple[int, int, int]] = []
        free: list[tuple[int, int, int]] = []
        for node in range(i64(1), len(self.kinds)):
            kind = self.kinds[node]
            if kind == TOKEN or kind == EDGE:
                self.test_count = max(self.test_count, self.arguments[node] + 1)
                consuming.append((self.successors[node], self.arguments[node], node))
            else:
                free.append((self.successors[node], 0, node))
            if kind == SPLIT:
                free.append((self.arguments[node], 0, node))
        self.consuming = _Inverse(len(self.kinds), consuming)
        self.free = _Inverse(len(self.kinds), free)
        patterns = [(start, 0, automaton.outputs[index]) for index, start in enumerate(automaton.starts)]
        self.outputs = _Inverse(len(self.kinds), patterns)


@final
class Liveness:
    def __init__(self, graph: Graph, classes: SetTable, culprit: str, most_live: i64) -> None:
        self.graph = graph
        self.states = SetTable()
        self.outputs = vec[i64]()  # by state: the set, in `classes`, of the outputs whose start it holds
        self._classes = classes
        self._culprit = culprit
        self._most_live = most_live
        self._transitions = PairMap()  # a step and a closure in one, for plain positions
        self._steps = PairMap()
        self._closures = PairMap()
        self._marks = vec[i64]([0] * len(graph.kinds))
        self._test_marks = vec[i64]([0] * graph.test_count)
        self._mark: i64 = 0
        self._nodes = Buffer()
        self._looks = Buffer()

    def scan(self, lattice: Lattice, first: i64, last: i64, live: vec[i64]) -> None:
        """Set `live[position]` to the state there, from `first` to `last` inclusive."""
        if self.weight() > MOST_STATE_WORDS or 2 * len(self.states.members) > self._most_live:
            self.forget()
        is_reversed = self.graph.is_reversed
        heads = lattice.edge_to if is_reversed else lattice.edge_from
        token_classes, position_classes = lattice.token_classes, lattice.position_classes
        transitions = self._transitions
        stride: i64 = 1 if is_reversed else -1
        position = first if is_reversed else last
        stop = last if is_reversed else first
        state = self._close(EMPTY, position_classes[position])
        live[position] = state
        while position != stop:
            token_class = token_classes[position if is_reversed else position - 1]
            position += stride
            if heads[position] == NO_EDGE and position_classes[position] == EMPTY:
                following = transitions.get(state, token_class)
                if following == ABSENT:
                    self._find_seeds(state, token_class)
                    following = self._close_seeds(EMPTY)
                    transitions.put(state, token_class, following)
                state = following
            else:
                seeds = self._step(state, token_class)
                edge = heads[position]
                while edge != NO_EDGE:
                    far = lattice.firsts[edge] if is_reversed else lattice.lasts[edge]
                    if first <= far <= last:
                        seeds = self.states.union(seeds, self._step(live[far], lattice.edge_classes[edge]))
                    edge = lattice.next_to[edge] if is_reversed else lattice.next_from[edge]
                state = self._close(seeds, position_classes[position])
            live[position] = state

    def weight(self) -> i64:
        return self.states.weight() + 4 * (self._transitions.size + self._steps.size + self._closures.size)

    def forget(self) -> None:
        self.states = SetTable()
        self.outputs = vec[i64]()
        self._transitions = PairMap()
        self._steps = PairMap()
        self._closures = PairMap()

    def _step(self, state: i64, passed: i64) -> i64:
        seeds = self._steps.get(state, passed)
        if seeds == ABSENT:
            self._find_seeds(state, passed)
            seeds = self.states.intern_buffer(self._nodes)
            self._steps.put(state, passed, seeds)
        return seeds

    def _close(self, seeds: i64, position_class: i64) -> i64:
        state = self._closures.get(seeds, position_class)
        if state == ABSENT:
            self.states.copy_into(self._nodes, seeds)
            state = self._close_seeds(position_class)
            self._closures.put(seeds, position_class, state)
        return state

    def _find_seeds(self, state: i64, passed: i64) -> None:
        """Set `_nodes` to the consuming nodes whose test is among `passed` and whose successor is in `state`."""
        inverse, classes, states, seeds = self.graph.consuming, self._classes, self.states, self._nodes
        offsets, labels, marks = inverse.offsets, inverse.labels, self._test_marks
        first_test, last_test = classes.offsets[passed], classes.offsets[passed + 1]
        self._mark += 1
        for member in range(first_test, last_test):
            if classes.member(member) < len(marks):
                marks[classes.member(member)] = self._mark
        seeds.size = 0
        for index in range(states.offsets[state], states.offsets[state + 1]):
            node = states.member(index)
            low, high = offsets[node], offsets[node + 1]
            if high - low <= _ARROWS_A_SEARCH * (last_test - first_test):
                for arrow in range(low, high):
                    if marks[labels[arrow]] == self._mark:
                        seeds.push(inverse.sources[arrow])
                continue
            for member in range(first_test, last_test):
                test = classes.member(member)
                low = lower_bound(labels, low, high, test)
                while low < high and labels[low] == test:
                    seeds.push(inverse.sources[low])
                    low += 1

    def _close_seeds(self, position_class: i64) -> i64:
        """The state of `_nodes`, the accepting node, and all that lead to one of them without consuming."""
        graph, marks, free, nodes = self.graph, self._marks, self.graph.free, self._nodes
        self._mark += 1
        mark = self._mark
        nodes.push(ACCEPT)
        for index in range(nodes.size):
            marks[nodes.items[index]] = mark
        looks = self._looks
        looks.size = 0
        done: i64 = 0
        while True:
            while done < nodes.size:
                node = nodes.items[done]
                done += 1
                for arrow in range(free.offsets[node], free.offsets[node + 1]):
                    source = free.sources[arrow]
                    kind = graph.kinds[source]
                    if kind == LOOK or kind == LOOK_NOT:
                        looks.push(source)
                    elif marks[source] != mark and (
                        (kind != ASSERT and kind != ASSERT_NOT)
                        or self._classes.holds(position_class, graph.arguments[source]) == (kind == ASSERT)
                    ):
                        marks[source] = mark
                        nodes.push(source)
            if not looks.size:
                return self._intern_state()
            self._settle_shallowest(mark)

    def _settle_shallowest(self, mark: i64) -> None:
        """What those looks look for is settled, since it can depend only on shallower ones."""
        graph, marks, looks = self.graph, self._marks, self._looks
        count, least = looks.size, graph.depths[looks.items[0]]
        for index in range(count):
            least = min(least, graph.depths[looks.items[index]])
        looks.size = 0
        for index in range(count):
            look = looks.items[index]
            if graph.depths[look] != least:
                looks.push(look)
            elif (marks[graph.arguments[look]] == mark) == (graph.kinds[look] == LOOK):
                marks[look] = mark
                self._nodes.push(look)

    def _intern_state(self) -> i64:
        states, starts, outputs = self.states, self.graph.outputs, self._nodes
        state = states.intern_buffer(self._nodes)
        while len(self.outputs) <= state:
            self.outputs = append(self.outputs, ABSENT)
        if self.outputs[state] == ABSENT:
            outputs.size = 0
            for index in range(states.offsets[state], states.offsets[state + 1]):
                node = states.member(index)
                for arrow in range(starts.offsets[node], starts.offsets[node + 1]):
                    outputs.push(starts.sources[arrow])
            self.outputs[state] = self._classes.intern_buffer(outputs)
            if len(states.members) > self._most_live:
                raise exceeded(self._culprit, "live_states", f"keeps more than {self._most_live:,} states in one scope")
            if state % _STATES_BETWEEN_INTERRUPTS == 0:
                allow_interrupt()
        return state
