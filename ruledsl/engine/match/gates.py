"""Turns automata into gates: operations on masks, in which each bit stands for one position of a window.

A node's mask has the positions from which a match can still be completed from that node. It follows from
the masks of the nodes that it leads to, which have lower numbers, so one gate a node works all of them
out. Only a repeat goes round again. Bits rise against the reading direction, so that a shift steps over
a token, and an addition carries a bit over an edge or a run of tokens.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.match.window import ALWAYS, MIRRORED, NEVER, slot_of_test
from ruledsl.program.phases import (
    ASSERT,
    ASSERT_NOT,
    CLOSE,
    EDGE,
    LOOK,
    LOOK_NOT,
    OPEN,
    SPLIT,
    TOKEN,
    AnyTest,
    Automaton,
    Test,
)

# The kinds of gate. The operands are slots, each of which holds a test's or a gate's mask.
EITHER: Final = 0
BOTH: Final = 1
UNLESS: Final = 2
STEP: Final = 3  # from the left operand, over a token that passes the right one
HOP: Final = 4  # the same over an edge
REPEAT: Final = 5  # either, and from there over any run of the tokens in the third operand
AGAIN: Final = 6  # gathers a repeat's body (left); if the repeat (right) lacks any of it, goes back to the third
CLEAR: Final = 7  # empties the left operand, an AGAIN
MIRROR: Final = 8  # a context, from the automaton that reads the other way

_GATES: Final = {SPLIT: EITHER, TOKEN: STEP, EDGE: HOP, ASSERT: BOTH, ASSERT_NOT: UNLESS, LOOK: BOTH, LOOK_NOT: UNLESS}
_NO_REPEAT: Final = 0

KIND_BITS: Final = 4
SLOT_BITS: Final = 29


def packed(kind: i64, left: i64, right: i64) -> i64:
    return (((right << SLOT_BITS) | left) << KIND_BITS) | kind


@final
class Gates:
    """Gate `g` fills the slot `first_slot + g`. A unit is one gate, or all of an outermost repeat's."""

    def __init__(self, automata: list[Automaton], tests: list[Test]) -> None:
        self.first_slot = slot_of_test(len(tests))
        self.kinds = vec[i64]()
        self.lefts = vec[i64]()
        self.rights = vec[i64]()
        self.thirds = vec[i64]()
        self.units = vec[i64]()  # by gate: the first gate of its unit
        self.levels = vec[i64]()  # by gate: its automaton
        self.slots = vec[i64]()  # by node of the last automaton
        self.contexts: list[list[int]] = []  # by automaton: the slots of the one before that it reads
        self._choices: dict[int, list[int]] = {n: [*t.tests] for n, t in enumerate(tests) if isinstance(t, AnyTest)}
        self._derived: dict[int, int] = {}  # the slots of the tests that gates work out
        self._known: dict[object, int] = {}  # gates and units, so that equal ones are made once
        sources: dict[int, int] = {}
        for automaton in automata:
            self.contexts.append(list(sources.values()))
            self._known = {}
            self._derived = {test: self.add(MIRROR, slot) for test, slot in sources.items()}
            self._add_choices(automaton)
            self.slots = _Translation(automaton, self).slots
            sources = {automaton.outputs[index]: self.slots[start] for index, start in enumerate(automaton.starts)}

    def add(self, kind: i64, left: i64, right: i64 = NEVER, third: i64 = NEVER) -> i64:
        self.units = append(self.units, len(self.kinds))
        self.levels = append(self.levels, len(self.contexts) - 1)
        self.kinds = append(self.kinds, kind)
        self.lefts = append(self.lefts, left)
        self.rights = append(self.rights, right)
        self.thirds = append(self.thirds, third)
        return self.first_slot + len(self.kinds) - 1

    def share(self, kind: i64, left: i64, right: i64) -> i64:
        """Patterns that differ only in their captures have the same gates."""
        key = packed(kind, left, right)
        if key not in self._known:
            self._known[key] = self.add(kind, left, right)
        return self._known[key]

    def share_from(self, first: i64) -> i64:
        """Make these last gates a unit. Gives how much earlier an equal unit is, which then stands for it, or 0."""
        own = self.first_slot + first
        operands = [*self.lefts[first:], *self.rights[first:], *self.thirds[first:]]
        key = (*self.kinds[first:], *[own - 1 - slot if slot >= own else slot for slot in operands])
        for gate in range(first, len(self.kinds)):
            self.units[gate] = first
        return first - self._known.setdefault(key, first)

    def test_slot(self, test: i64, is_reversed: bool) -> i64:
        return self._derived.get(test, slot_of_test(test) + (MIRRORED if is_reversed else 0))

    def _add_choices(self, automaton: Automaton) -> None:
        for kind, test in zip(automaton.kinds, automaton.arguments, strict=True):
            if kind == TOKEN and test in self._choices and test not in self._derived:
                slot, *others = [self.test_slot(each, automaton.is_reversed) for each in self._choices[test]]
                for other in others:
                    slot = self.add(EITHER, slot, other)
                self._derived[test] = slot


@final
class _Translation:
    """Adds the gates of one automaton."""

    def __init__(self, automaton: Automaton, gates: Gates) -> None:
        self._gates = gates
        self._is_reversed: bool = automaton.is_reversed
        self._kinds = vec[i64](automaton.kinds)
        self._arguments = vec[i64](automaton.arguments)
        self._successors = vec[i64](automaton.successors)
        self.slots = vec[i64]([NEVER] * len(self._kinds))
        self.slots[0] = ALWAYS
        is_in_repeat = vec[bool]([False] * len(self._kinds))
        repeats: dict[int, list[int]] = {}  # by last node, since the contexts among its nodes must come first
        for node in range(i64(1), len(self._kinds)):
            if self._is_repeat(node) and not is_in_repeat[node]:
                members = self._members(node, is_in_repeat)
                repeats[members[-1]] = members
            if not is_in_repeat[node]:
                self.slots[node] = self._translate(node, self.slots[self._successors[node]], True)
            elif node in repeats:
                self._add_repeat(repeats[node])

    def _is_repeat(self, node: i64) -> bool:
        return self._kinds[node] == SPLIT and self._body(node) > node

    def _body(self, repeat: i64) -> i64:
        return max(self._arguments[repeat], self._successors[repeat])

    def _members(self, repeat: i64, is_taken: vec[bool]) -> list[int]:
        members: list[int] = []
        pending: list[int] = [repeat]
        while pending:
            node: i64 = pending.pop()
            while node >= repeat and not is_taken[node]:
                is_taken[node] = True
                members.append(node)
                if self._kinds[node] == SPLIT:
                    pending.append(self._arguments[node])
                node = self._successors[node]
        return sorted(members)

    def _translate(self, node: i64, then: i64, may_share: bool) -> i64:
        gates, kind, argument = self._gates, self._kinds[node], self._arguments[node]
        if kind == OPEN or kind == CLOSE:
            return then
        is_node = kind == SPLIT or kind == LOOK or kind == LOOK_NOT
        other = self.slots[argument] if is_node else gates.test_slot(argument, self._is_reversed)
        return gates.share(_GATES[kind], then, other) if may_share else gates.add(_GATES[kind], then, other)

    def _add_repeat(self, members: list[int]) -> None:
        """With the repeats within it, which go round together with it."""
        gates, slots, runs = self._gates, self.slots, self._runs(members)
        repeats = [node for node in members if self._is_repeat(node)]
        first = len(gates.kinds)
        clears = [gates.add(CLEAR, NEVER) for _ in repeats]
        for node in members:
            if node in runs:
                way_out = min(self._arguments[node], self._successors[node])
                slots[node] = gates.add(REPEAT, slots[way_out], NEVER, runs[node])
            else:
                slots[node] = self._translate(node, slots[self._successors[node]], False)
        for clear, node in zip(clears, repeats, strict=True):
            again = gates.add(AGAIN, slots[self._body(node)], slots[node], slots[members[0]])
            gates.lefts[clear - gates.first_slot] = again
            gates.rights[slots[node] - gates.first_slot] = again
        shift = gates.share_from(first)
        for node in members:
            slots[node] -= shift if slots[node] >= gates.first_slot + first else 0

    def _runs(self, members: list[int]) -> dict[int, int]:
        """For each repeat, a slot with tokens that make a whole turn alone. A run of them needs no going round."""
        gates = self._gates
        arrivals: dict[int, int] = {}  # by node: the repeat that it is, but for captures
        turns: dict[int, tuple[int, int]] = {}  # by node: a repeat, and where one token leads from the node to it
        for node in members:
            kind, argument, then = self._kinds[node], self._arguments[node], self._successors[node]
            if self._is_repeat(node):
                arrivals[node] = node
            elif kind == TOKEN and then in arrivals:
                turns[node] = arrivals[then], gates.test_slot(argument, self._is_reversed)
            elif kind == SPLIT and (ways := sorted([turns[way] for way in (argument, then) if way in turns])):
                repeat, slot = ways[0]
                is_joined = len(ways) == 2 and ways[1][0] == repeat
                turns[node] = repeat, gates.share(EITHER, slot, ways[1][1]) if is_joined else slot
            elif (kind == OPEN or kind == CLOSE) and then in arrivals:
                arrivals[node] = arrivals[then]
            elif kind != TOKEN and kind != EDGE and then in turns:
                turns[node] = turns[then][0], self._translate(node, turns[then][1], True)
        runs: dict[int, int] = {}
        for node in [each for each in members if self._is_repeat(each)]:
            repeat, slot = turns.get(self._body(node), (_NO_REPEAT, NEVER))
            runs[node] = slot if repeat == node else NEVER
        return runs
