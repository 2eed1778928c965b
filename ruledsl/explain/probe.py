"""Finds how far a pattern gets, with the engine's own matcher.

The pattern is compiled again with a capture round each part that its author wrote. The automaton then gets a copy in
which a match may stop as it enters any part. One walk of that copy over a scope leaves a record of every part that
was reached at every position, in linear time; and the original says whether the rest would match after a fault.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ruledsl.compiler import terms
from ruledsl.compiler.atoms import ANY_TOKEN
from ruledsl.compiler.automata import build_automata
from ruledsl.compiler.context import Context
from ruledsl.compiler.driver import deep_stack
from ruledsl.compiler.needs import needs_of
from ruledsl.compiler.patterns import PatternCompiler, PatternScope
from ruledsl.compiler.symbols import SHAPES
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.engine.match.readings import NO_TRAIL
from ruledsl.explain.replay import Record, Replay
from ruledsl.explain.written import extent_of
from ruledsl.program.phases import ACCEPT, CLOSE, OPEN, SPLIT, TOKEN, Automaton, Phase
from ruledsl.syntax import tree
from ruledsl.text.folding import collapse

_LONGEST_REPAIR = 8  # tokens
_LONGEST_CONTEXT = 200
_LONG_STRETCH = 50
_TELLING = 3  # the weight of a literal, list or type


class Part(NamedTuple):
    node: tree.Pattern
    term: terms.Term
    is_define: bool

    @property
    def spelling(self) -> str:
        return collapse(extent_of(self.node).text)

    @property
    def weight(self) -> int:
        """How much it says that this part matched. Many words fit a shape."""
        if self.is_define or self.term.may_be_empty or isinstance(self.node, tree.Negation):
            return 0
        name = self.node.name.text if isinstance(self.node, tree.Record) and not self.node.fields else ""
        return 0 if name in ("Token", "Word") else 1 if name in SHAPES else _TELLING


class Stop(NamedTuple):
    """A part that does not match where the pattern has got to."""

    position: int
    part: int
    named_as: int  # the outermost `define` that begins with it there, or itself
    node: int


class Repair(NamedTuple):
    """The rest of the pattern matches from `first` to `last`: with the part that failed, or after it."""

    first: int
    last: int
    has_part: bool
    weight: int
    node: int


class Attempt(NamedTuple):
    scope: tuple[int, int]
    first: int
    weight: int
    stops: list[Stop]
    repair: Repair | None

    @property
    def nearness(self) -> int:
        return self.weight + (self.repair.weight if self.repair else 0)


class _Marker(PatternCompiler):
    def __init__(self, context: Context, rule: tree.Rule) -> None:
        super().__init__(context, rule.at)
        self.parts: list[Part] = []
        self._is_in_part = False

    def _resolve(self, node: tree.Pattern, scope: PatternScope) -> terms.Term:
        if isinstance(node, tree.Capture):
            return self._resolve(node.item, scope)
        is_argument = isinstance(node, tree.Record) and node.name.text in scope.arguments and not node.fields
        is_compound = isinstance(node, tree.Sequence | tree.Alternatives | tree.Group | tree.Repeat | tree.Gap)
        if self._is_in_part or is_argument or is_compound:
            return super()._resolve(node, scope)
        is_define = isinstance(node, tree.Application) or (
            isinstance(node, tree.Record)
            and not node.fields
            and isinstance(self._context.symbols.find(node.name), tree.Define)
        )
        self._is_in_part = not is_define
        term = super()._resolve(node, scope)
        self._is_in_part = False
        self.parts.append(Part(node, term, is_define))
        return terms.capturing(len(self.parts) - 1, term)

    def _shared(self, define: tree.Define, name: tree.Name, scope: PatternScope) -> terms.Term:
        return self._nested(define.pattern, scope)


class Probe:
    def __init__(self, rule: tree.Rule, phase: Phase, context: Context, evaluator: Evaluator) -> None:
        marker = _Marker(context, rule)
        with deep_stack():
            term = marker.compile(rule.pattern)
            looks = {n: look for n, part in enumerate(marker.parts) if (look := _look_in(part))}
            tests, automata = build_automata([term, ANY_TOKEN, *[look.item for look in looks.values()]])
        self.parts = marker.parts
        self._automaton = automaton = automata[-1]
        self._start, any_token, *starts = automaton.starts
        self._looks = {n: (look, start) for (n, look), start in zip(looks.items(), starts, strict=True)}
        self._stretches: dict[int, tuple[int, int, int]] = {}  # by node: the latest walk from it
        self._size = len(automaton.kinds)
        self._scan = _add_stopping_copy(automaton, self._start, automaton.arguments[any_token])
        document = evaluator.document
        probing = replace(phase, rules=[], tests=tests, automata=automata, needs=needs_of([], tests))
        self.replay = Replay(PhaseRunner(probing, document.program, 0, document.budget.limits), evaluator)

    def attempts(self, scope: tuple[int, int]) -> Iterator[Attempt]:
        """The furthest that the pattern gets from each position at which it does not match."""
        self.replay.enter(scope)
        self._stretches.clear()
        for first, (weight, stops) in self._furthest_stops(self._scan, scope[0]).items():
            if first < scope[1] and not self.replay.is_live(self._start, first):
                repairs = [(stop, repair) for stop in stops if (repair := self._repair(stop, stop.position > first))]
                stop, repair = max(repairs, key=lambda pair: pair[1].weight, default=(stops[0], None))
                yield Attempt(scope, first, weight, [stop, *[each for each in stops if each is not stop]], repair)

    def forbidden_at(self, stop: Stop) -> tuple[int, int] | None:
        """The tokens that a negative context found. Its scope must have been entered."""
        if stop.part not in self._looks:
            return None
        (look, start), replay, position = self._looks[stop.part], self.replay, stop.position
        if look.direction == "ahead":
            return next(((position, end) for end, _ in replay.ends(start, position) if end > position), None)
        firsts = range(position - 1, max(replay.first, position - _LONGEST_CONTEXT) - 1, -1)
        return next(((n, position) for n in firsts if any(end == position for end, _ in replay.ends(start, n))), None)

    def next_fault(self, attempt: Attempt) -> tuple[int, list[Stop]] | None:
        """Where the pattern could best go on after the part that failed, and where it would stop again."""
        position = attempt.stops[0].position
        onward = [
            (weight, -first, stops)
            for node in {self._closing(stop.node) for stop in attempt.stops}
            for start in range(position, min(self.replay.last, position + _LONGEST_REPAIR))
            for first, (weight, stops) in self._furthest_stops(
                self._automaton.successors[_copy_of(node, self._size)], start
            ).items()
            if weight >= _TELLING
        ]
        best = max(onward, default=None)
        return best and (-best[1], best[2])

    def _furthest_stops(self, node: int, position: int) -> dict[int, tuple[int, list[Stop]]]:
        replay, automaton = self.replay, self._automaton
        for _ in replay.ends(node, position):
            pass
        progress: dict[int, tuple[int, int, int]] = {}  # by record: the start, the parts passed as bits, their weight
        furthest: dict[int, tuple[int, list[Stop]]] = {}
        for index, record in replay.all_records():
            first, passed, weight = progress.get(record.earlier) or (record.position, 0, 0)
            kind, part = automaton.kinds[record.node], automaton.arguments[record.node]
            if kind == CLOSE and not passed >> part & 1:
                passed, weight = passed | 1 << part, weight + self.parts[part].weight
            progress[index] = first, passed, weight
            if kind == OPEN and self._fails(record):
                stop = Stop(record.position, part, self._outermost(record), (record.node - self._size) // 2)
                best, stops = furthest.get(first, (-1, [stop]))
                if (stop.position, weight) > (stops[0].position, best):
                    furthest[first] = weight, [stop]
                elif stop.position == stops[0].position:
                    stops.append(stop)
        return furthest

    def _fails(self, record: Record) -> bool:
        automaton = self._automaton
        inner = automaton.arguments[automaton.successors[record.node]]
        is_define = self.parts[automaton.arguments[record.node]].is_define
        return not is_define and not self.replay.is_live(inner, record.position)

    def _outermost(self, record: Record) -> int:
        while record.earlier != NO_TRAIL:
            outer = self.replay.record(record.earlier)
            if self._automaton.kinds[outer.node] != OPEN or outer.position != record.position:
                break
            record = outer
        return self._automaton.arguments[record.node]

    def _repair(self, stop: Stop, has_begun: bool) -> Repair | None:
        is_context = self.parts[stop.part].term.may_be_empty
        after = self._closing(stop.node)
        furthest = min(self.replay.last, stop.position + (_LONGEST_REPAIR if has_begun else 1))
        for position in [stop.position] if is_context else range(stop.position + 1, furthest + 1):
            for node in [stop.node, after] if has_begun and not is_context else [after]:
                end, weight = self._rest(node, position)
                if weight:
                    return Repair(position, end, node == stop.node, weight, node)
        return None

    def _rest(self, node: int, position: int) -> tuple[int, int]:
        """The end and weight of what follows the node. Well inside a long stretch they are taken to be the
        stretch's own, since walking it from every position would be quadratic."""
        if not self.replay.is_live(node, position):
            return position, 0
        first, end, weight = self._stretches.get(node, (0, 0, 0))
        if not first <= position < end - _LONG_STRETCH:
            end, trail = next(self.replay.ends(node, position))
            opened = {each.node for each in self.replay.path(trail) if self._automaton.kinds[each.node] == OPEN}
            weight = sum(self.parts[part].weight for part in {self._automaton.arguments[each] for each in opened})
            self._stretches[node] = position, end, weight
        return end, weight

    def _closing(self, node: int) -> int:
        """No part lies inside one that can fail, so every path from its start closes it first."""
        while self._automaton.kinds[node] != CLOSE:
            node = self._automaton.successors[node]
        return node


def _look_in(part: Part) -> terms.Look | None:
    term = (
        part.term.items[0] if isinstance(part.node, tree.Negation) and isinstance(part.term, terms.Chain) else part.term
    )
    return term if isinstance(term, terms.Look) and term.is_negated else None


def _copy_of(node: int, size: int) -> int:
    """Each copy comes after a node at which a match may stop, since arrows must lead to lower numbers."""
    return node if node == ACCEPT else size + 2 * node + 1


def _add_stopping_copy(automaton: Automaton, start: int, any_token: int) -> int:
    """Gives the node that tries the copy at every position, from the left."""
    size = len(automaton.kinds)

    def add(kind: int, argument: int, successor: int, depth: int = 0) -> int:
        automaton.kinds.append(kind)
        automaton.arguments.append(argument)
        automaton.successors.append(successor)
        automaton.depths.append(depth)
        return len(automaton.kinds) - 1

    for _ in range(2):  # in the place of the accepting node, of which there is only one
        add(SPLIT, ACCEPT, ACCEPT)
    for node in range(1, size):
        kind, argument = automaton.kinds[node], automaton.arguments[node]
        successor = _copy_of(automaton.successors[node], size)
        stop = add(SPLIT, successor if kind == OPEN else ACCEPT, ACCEPT)
        argument = _copy_of(argument, size) if kind == SPLIT else argument
        add(kind, argument, stop if kind == OPEN else successor, automaton.depths[node])
    scan = add(SPLIT, _copy_of(start, size), len(automaton.kinds) + 1)
    add(TOKEN, any_token, scan)
    automaton.starts.append(scan)
    automaton.outputs.append(len(automaton.outputs))
    return scan
