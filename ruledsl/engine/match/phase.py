"""Runs one phase: scans each scope, and picks the winners that its mode asks for."""

from __future__ import annotations

from time import perf_counter
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.actions import Effects, Match, ReadyRule
from ruledsl.engine.match.captures import Captures
from ruledsl.engine.match.lattice import Lattice, LatticeBuilder
from ruledsl.engine.match.liveness import Graph, Liveness
from ruledsl.engine.match.readings import NO_END, NO_TRAIL, NOTHING_WATCHED, Walker
from ruledsl.engine.match.scopes import scopes_of
from ruledsl.engine.sets import EMPTY, SetTable
from ruledsl.engine.stage import StageRunner
from ruledsl.limits import Limits
from ruledsl.program.phases import Phase
from ruledsl.program.program import Program

_STEPS_A_READING: Final = 20


@final
class PhaseRunner(StageRunner):
    def __init__(self, phase: Phase, program: Program, rank: i64, limits: Limits) -> None:
        self.phase = phase
        self.name = f"phase {phase.name}"
        self.classes = SetTable()
        self.builder = LatticeBuilder(phase, program, self.classes, limits)
        self.passes = [Liveness(Graph(each), self.classes, self.name, limits.live_states) for each in phase.automata]
        starts = phase.automata[-1].starts
        self.rules = [ReadyRule(rule, phase.name, rank + n, starts[n], program) for n, rule in enumerate(phase.rules)]

    def run(self, evaluator: Evaluator) -> None:
        self.match(evaluator).commit()

    def weight(self) -> i64:
        return self.classes.weight()

    def match(self, evaluator: Evaluator) -> Effects:
        evaluator.culprit = self.name
        lattice = self.builder.build(evaluator)
        effects = Effects(evaluator)
        scanner: Scanner | None = None
        for first, last in scopes_of(self.phase, evaluator.document):
            edge_count = len(lattice.firsts)
            if self.builder.enter_scope(lattice, first, last, True):
                if scanner is None:
                    scanner = Scanner(self, evaluator, lattice, effects)
                self.find_live(lattice, first, last, scanner.live)
                scanner.scan(first, last)
            self.builder.leave_scope(lattice, edge_count)
        return effects

    def find_live(self, lattice: Lattice, first: i64, last: i64, live: vec[i64]) -> None:
        for liveness in self.passes:
            liveness.scan(lattice, first, last, live)
            if liveness is not self.passes[-1]:
                positions = lattice.position_classes
                for position in range(first, last + 1):
                    positions[position] = self.classes.union(positions[position], liveness.outputs[live[position]])


@final
class Scanner:
    """Picks the matches of one phase in one document."""

    def __init__(self, runner: PhaseRunner, evaluator: Evaluator, lattice: Lattice, effects: Effects) -> None:
        self.live = vec[i64]([EMPTY] * len(lattice.position_classes))
        self._effects = effects
        self._runner = runner
        self._evaluator = evaluator
        self._budget = evaluator.document.budget
        self._observer = evaluator.document.observer
        self._walker = Walker(runner.passes[-1], runner.classes, lattice, self.live)
        mode = runner.phase.mode
        self._is_exclusive = mode == "longest" or mode == "first"
        self._takes_first = mode == "first"
        self._takes_all = mode == "all"
        self._resumes: dict[ReadyRule, int] = {}  # under `each`: where each rule scans on
        self._trail: i64 = NO_TRAIL  # of the end that `_longest` last gave

    def scan(self, first: i64, last: i64) -> None:
        outputs, live, classes = self._runner.passes[-1].outputs, self.live, self._runner.classes
        self._walker.scope_last = last
        self._resumes.clear()
        position = first
        while position < last:
            rules = outputs[live[position]]
            if rules == EMPTY:
                position += 1
            elif self._is_exclusive:
                position = self._fire_winner(rules, position)
            else:
                for index in range(classes.offsets[rules], classes.offsets[rules + 1]):
                    rule = self._runner.rules[classes.member(index)]
                    if self._takes_all:
                        self._fire_all(rule, position)
                    else:
                        self._fire_alone(rule, position)
                position += 1

    def _fire_winner(self, rules: i64, position: i64) -> i64:
        """Gives the position at which scanning resumes."""
        classes = self._runner.classes
        self._walker.reset()
        winner: ReadyRule | None = None
        end, trail = position, self._trail
        # Rules share their visits: where a later one joins an earlier one's path, it can at best tie.
        for index in range(classes.offsets[rules], classes.offsets[rules + 1]):
            rule = self._runner.rules[classes.member(index)]
            longer = self._longest(rule, position, end)
            if longer > end:
                winner, end, trail = rule, longer, self._trail
                if self._takes_first:
                    break
        if winner is None:
            return position + 1
        self._fire(winner, position, end, trail)
        return end

    def _fire_alone(self, rule: ReadyRule, position: i64) -> None:
        if self._resumes.get(rule, 0) <= position:
            self._walker.reset()
            end = self._longest(rule, position, position)
            if end > position:
                self._resumes[rule] = end
                self._fire(rule, position, end, self._trail)

    def _fire_all(self, rule: ReadyRule, position: i64) -> None:
        self._walker.reset()
        started = 0.0 if self._observer is None else perf_counter()
        readings = self._one_an_end(rule, position)
        if self._observer is not None:
            self._observer.searched(rule.name, perf_counter() - started)
        for last, trail in readings:
            self._fire(rule, position, last, trail)

    def _one_an_end(self, rule: ReadyRule, position: i64) -> list[tuple[int, int]]:
        unfired = set(self._ends(rule, position))
        readings: list[tuple[int, int]] = []
        self._walker.begin(rule.start, position, rule.watched)
        while unfired and (end := self._next_end(rule)) != NO_END:
            if end in unfired and self._passes(rule, end - position):
                unfired.remove(end)
                self._budget.spend(end - position, rule.name)
                readings.append((end, self._walker.trail))
        return readings

    def _longest(self, rule: ReadyRule, position: i64, to_beat: i64) -> i64:
        """The rule's furthest end if that is past `to_beat`, else `to_beat`."""
        if self._observer is None:
            return self._search(rule, position, to_beat)
        started = perf_counter()
        end = self._search(rule, position, to_beat)
        self._observer.searched(rule.name, perf_counter() - started)
        return end

    def _search(self, rule: ReadyRule, position: i64, to_beat: i64) -> i64:
        walker = self._walker
        if not rule.conditions:
            walker.begin(rule.start, position, NOTHING_WATCHED, False)
            while to_beat < walker.scope_last and (end := walker.next_end()) != NO_END:
                if end > to_beat:
                    to_beat, self._trail = end, walker.trail
            return to_beat
        furthest: i64 = max(self._ends(rule, position))
        walker.begin(rule.start, position, rule.watched)
        while to_beat < furthest and (end := self._next_end(rule)) != NO_END:
            if end > to_beat and self._passes(rule, end - position):
                to_beat, self._trail = end, walker.trail
        walker.forget_visits()
        return to_beat

    def _ends(self, rule: ReadyRule, position: i64) -> list[int]:
        """Where the pattern can end, `where` apart. Knowing this lets the search for readings stop early."""
        self._walker.forget_visits()
        self._walker.begin(rule.start, position, NOTHING_WATCHED)
        ends: list[int] = []
        while (end := self._next_end(rule)) != NO_END:
            ends.append(end)
        self._walker.forget_visits()
        return ends

    def _next_end(self, rule: ReadyRule) -> i64:
        """As the walker's, for searches that are not linear and so must count their steps."""
        self._walker.steps = 0
        end = self._walker.next_end()
        self._budget.spend(self._walker.steps, rule.name)
        return end

    def _passes(self, rule: ReadyRule, length: i64) -> bool:
        if not rule.conditions:
            return True
        return self._accepts(rule, self._captures(rule, self._walker.trail), length)

    def _accepts(self, rule: ReadyRule, captures: Captures, length: i64) -> bool:
        # A test may read all the text that was captured.
        self._budget.spend(_STEPS_A_READING + 4 * captures.size() + length * len(rule.conditions), rule.name)
        self._evaluator.culprit = rule.name
        self._evaluator.capture_counts = captures.counts
        for condition, names in rule.conditions:
            for row in captures.rows(names, self._budget, rule.name):
                if not self._evaluator.holds(condition, row):
                    return False
        return True

    def _captures(self, rule: ReadyRule, trail: i64) -> Captures:
        if not rule.members:
            return rule.no_captures
        captures = Captures(rule.members)
        captures.read(self._walker, trail)
        return captures

    def _fire(self, rule: ReadyRule, first: i64, last: i64, trail: i64) -> None:
        started = 0.0 if self._observer is None else perf_counter()
        captures = self._captures(rule, trail)
        self._perform(Match(rule, first, last, captures), started)
        if captures.has_twins():
            for other in captures.with_twins(self._budget, rule.name):
                started = 0.0 if self._observer is None else perf_counter()
                if self._accepts(rule, other, last - first):
                    self._perform(Match(rule, first, last, other), started)

    def _perform(self, match: Match, started: float) -> None:
        self._effects.perform(match)
        if self._observer is not None:
            self._observer.matched(match, perf_counter() - started)
