"""Builds a phase's automata from its rules' terms, by Thompson's construction.

Each term is built in front of what must follow it, and equal nodes are made once, so rules that end
alike share their nodes. A context that reads the automaton's own way is a part of it. One that reads
the other way goes into the next automaton down, which runs earlier and marks where it holds.
"""

from __future__ import annotations

from itertools import groupby

from msgspec.structs import replace

from ruledsl.compiler import terms
from ruledsl.compiler.terms import Term
from ruledsl.program import phases
from ruledsl.program.phases import AnyTest, Automaton, ContextTest, Phase, SpanTest, Test, TextTest


class Tests:
    def __init__(self) -> None:
        self.tests: list[Test] = []
        self._ids: dict[object, int] = {}

    def id_of(self, test: Test, key: object = None) -> int:
        test_id = self._ids.setdefault(key or test, len(self.tests))
        if test_id == len(self.tests):
            self.tests.append(test)
        return test_id


def build_automata(patterns: list[Term]) -> tuple[list[Test], list[Automaton]]:
    """The tests, and the automata in the order in which they run."""
    tests = Tests()
    main = _Builder(tests, False)
    for rule, pattern in enumerate(patterns):
        main.add(pattern, rule, True)
    automata: list[Automaton] = []
    builder: _Builder | None = main
    while builder:
        automata.insert(0, builder.automaton)
        builder = builder.opposite
    return tests.tests, automata


def with_choices_apart(phase: Phase) -> Phase:
    """With a node for each test of an `AnyTest` in the rules' automaton, for reading rather than running."""
    main = phase.automata[-1]
    builder = _Builder(Tests(), False)
    builder.automaton = apart = replace(
        main, kinds=[*main.kinds], arguments=[*main.arguments], successors=[*main.successors], depths=[*main.depths]
    )
    for node, (kind, argument, then) in enumerate(zip(main.kinds, main.arguments, main.successors, strict=True)):
        if kind == phases.TOKEN and isinstance(test := phase.tests[argument], AnyTest):
            start = builder.choice([builder.node(phases.TOKEN, each, then) for each in test.tests])
            for column in (apart.kinds, apart.arguments, apart.successors):
                column[node] = column[start]
    return replace(phase, automata=[*phase.automata[:-1], apart])


class _Builder:
    def __init__(self, tests: Tests, is_reversed: bool) -> None:
        self.automaton = Automaton(is_reversed, [phases.ACCEPT], [0], [0], [0], [], [])
        self.opposite: _Builder | None = None
        self._tests = tests
        self._nodes: dict[tuple[int, int, int], int] = {}
        self._loops: dict[tuple[Term, int, bool], tuple[int, int]] = {}
        self._looks: dict[Term, int] = {}
        self._contexts: dict[Term, int] = {}

    def add(self, term: Term, output: int, captures: bool) -> None:
        self.automaton.starts.append(self._build(term, phases.ACCEPT, captures))
        self.automaton.outputs.append(output)

    def _build(self, term: Term, then: int, captures: bool) -> int:
        match term:
            case terms.Step():
                kind = phases.EDGE if isinstance(term.test, SpanTest | TextTest) else phases.TOKEN
                return self.node(kind, self._tests.id_of(term.test), then)
            case terms.Chain():
                for item in term.items if self.automaton.is_reversed else reversed(term.items):
                    then = self._build(item, then, captures)
                return then
            case terms.Either():
                return self.choice([self._build(item, then, captures) for item in self._choices(term)])
            case terms.Loop():
                return self._loop(term, then, captures)
            case terms.Capturing() if captures:
                closing = self.node(phases.CLOSE, term.capture, then)
                return self.node(phases.OPEN, term.capture, self._build(term.item, closing, captures))
            case terms.Capturing():
                return self._build(term.item, then, captures)
            case terms.Position():
                return self._assertion(self._tests.id_of(term.test), term.is_negated, then)
            case terms.Look():
                return self._look(term, then)

    def choice(self, starts: list[int]) -> int:
        *others, start = starts
        for other in reversed(others):
            start = self.node(phases.SPLIT, other, start)
        return start

    def _choices(self, term: terms.Either) -> list[Term]:
        """Neighbours that are each one token lead to the same place, so they can be one node."""
        choices: list[Term] = []
        for are_tokens, group in groupby(terms.alternatives(term), _is_one_token):
            items = list(group)
            if are_tokens and len(items) > 1:
                tests = [self._tests.id_of(item.test) for item in items if isinstance(item, terms.Step)]
                items = [terms.step(AnyTest(tuple(tests)))]
            choices += items
        return choices

    def _loop(self, term: terms.Loop, then: int, captures: bool) -> int:
        start, required = then, term.least
        if term.most is None:
            split, body = self._endless(term.item, then, captures)
            start, required = (body, required - 1) if required else (split, 0)
        else:
            for _ in range(term.most - term.least):
                start = self.node(phases.SPLIT, self._build(term.item, start, captures), then)
        for _ in range(required):
            start = self._build(term.item, start, captures)
        return start

    def _endless(self, item: Term, then: int, captures: bool) -> tuple[int, int]:
        """The nodes that begin `item*` and `item+`."""
        key = (item, then, captures)
        if key not in self._loops:
            split = self._new_node(phases.SPLIT, 0, then)
            self.automaton.arguments[split] = body = self._build(item, split, captures)
            self._loops[key] = split, body
        return self._loops[key]

    def _look(self, term: terms.Look, then: int) -> int:
        if (term.direction == "behind") != self.automaton.is_reversed:
            if term.item not in self._contexts:
                self.opposite = self.opposite or _Builder(self._tests, not self.automaton.is_reversed)
                self._contexts[term.item] = self._tests.id_of(ContextTest(), (self, term.item))
                self.opposite.add(term.item, self._contexts[term.item], False)
            return self._assertion(self._contexts[term.item], term.is_negated, then)
        if term.item not in self._looks:
            self._looks[term.item] = self._build(term.item, phases.ACCEPT, False)
        node = self.node(phases.LOOK_NOT if term.is_negated else phases.LOOK, self._looks[term.item], then)
        self.automaton.depths[node] = _look_depth(term)
        return node

    def _assertion(self, test: int, is_negated: bool, then: int) -> int:
        return self.node(phases.ASSERT_NOT if is_negated else phases.ASSERT, test, then)

    def node(self, kind: int, argument: int, then: int) -> int:
        key = (kind, argument, then)
        if key not in self._nodes:
            self._nodes[key] = self._new_node(kind, argument, then)
        return self._nodes[key]

    def _new_node(self, kind: int, argument: int, then: int) -> int:
        automaton = self.automaton
        automaton.kinds.append(kind)
        automaton.arguments.append(argument)
        automaton.successors.append(then)
        automaton.depths.append(0)
        return len(automaton.kinds) - 1


def _is_one_token(term: Term) -> bool:
    return isinstance(term, terms.Step) and isinstance(term.test, phases.SIMPLE_TOKEN_TESTS)


def _look_depth(term: Term) -> int:
    if isinstance(term, terms.Step | terms.Position):
        return 0
    if isinstance(term, terms.Chain | terms.Either):
        return max(map(_look_depth, term.items))
    return _look_depth(term.item) + isinstance(term, terms.Look)
