"""Runs one phase: scans each scope, and picks the winners that its mode asks for."""

from __future__ import annotations

from time import perf_counter
from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.actions import Effects, Match, ReadyRule
from ruledsl.engine.match.captures import Captures
from ruledsl.engine.match.circuit import Circuit
from ruledsl.engine.match.filling import LatticeFiller
from ruledsl.engine.match.liveness import Liveness
from ruledsl.engine.match.needs import RuleFilter
from ruledsl.engine.match.readings import NO_END, NO_TRAIL, NOTHING_WATCHED, Walker
from ruledsl.engine.match.scopes import Scopes
from ruledsl.engine.match.sharing import SharedTests
from ruledsl.engine.match.spans import SpanTester
from ruledsl.engine.sets import RECORD, Buffer
from ruledsl.engine.stage import StageRunner
from ruledsl.limits import Limits
from ruledsl.program.phases import Needs, Phase
from ruledsl.program.program import Program

_MOST_KEPT_PLACES: Final = 2_000
_STEPS_A_READING: Final = 20


@final
class PhaseRunner(StageRunner):
    def __init__(
        self, phase: Phase, program: Program, rank: i64, limits: Limits, shared: SharedTests | None = None
    ) -> None:
        self.phase = phase
        self.name = f"phase {phase.name}"
        self.filler = LatticeFiller(phase, program, shared or SharedTests(program, False), limits)
        starts = phase.automata[-1].starts
        self.rules = [ReadyRule(rule, phase.name, rank + n, starts[n], program) for n, rule in enumerate(phase.rules)]
        self.scopes = Scopes(phase)
        self.mode: str = phase.mode
        self._circuit: Circuit | None = None
        self._walker: Walker | None = None  # its memory serves one document after another

    def run(self, evaluator: Evaluator) -> None:
        self.match(evaluator).commit()

    def weight(self) -> i64:
        return self.filler.classes.weight()

    def new_walker(self, tries_every_rule: bool) -> Walker:
        phase, lattice = self.phase, self.filler.new_lattice()
        if self._circuit is None:
            self._circuit = Circuit(phase)
        needs = Needs([], [[] for _ in phase.automata[-1].starts]) if tries_every_rule else phase.needs
        liveness = Liveness(phase, self._circuit, lattice, RuleFilter(needs, len(phase.tests)))
        return Walker(phase.automata[-1], liveness, lattice)

    def match(self, evaluator: Evaluator) -> Effects:
        effects = Effects(evaluator)
        scanner: Scanner | None = None
        for first, last in self.scopes.of(evaluator.document):
            promise = self.filler.promise(evaluator.document, first, last)
            if promise >= 0:
                if scanner is None:
                    scanner = Scanner(self, self._walker or self.new_walker(False), evaluator, effects)
                    self._walker = None  # an error may leave it half used
                scanner.add_scope(first, last, promise)
        if scanner is not None:
            scanner.scan()
            scanner.walker.lattice.release()
            self._walker = scanner.walker if len(scanner.walker.lattice.edge_from) <= _MOST_KEPT_PLACES else None
        return effects


@final
class Scanner:
    """Picks the matches of one phase in one document."""

    def __init__(self, runner: PhaseRunner, walker: Walker, evaluator: Evaluator, effects: Effects) -> None:
        self.walker = walker
        self._effects = effects
        self._runner = runner
        self._evaluator = evaluator
        self._tester = SpanTester(evaluator)
        self._budget = evaluator.document.budget
        self._observer = evaluator.document.observer
        self._is_exclusive = runner.mode == "longest" or runner.mode == "first"
        self._takes_first = runner.mode == "first"
        self._takes_all = runner.mode == "all"
        self._resumes: dict[ReadyRule, int] = {}  # under `each`: where each rule scans on
        self._trail: i64 = NO_TRAIL  # of the end that `_longest` last gave
        self._scope_last: i64 = 0

    def add_scope(self, first: i64, last: i64, promise: i64) -> None:
        if not self.walker.lattice.has_room(last - first):
            self.scan()
        self._evaluator.culprit = self._runner.name
        self._runner.filler.add_scope(self.walker.lattice, self._tester, first, last, promise)

    def scan(self) -> None:
        """The scopes that are waiting in the lattice."""
        lattice, cells = self.walker.lattice, self.walker.lattice.scopes.cells
        if lattice.size:
            self.walker.liveness.find(self._budget)
            for scope in range(i64(0), lattice.scopes.top, RECORD):
                lattice.origin = cells[scope + 2]
                self._scan_scope(cells[scope], cells[scope + 1])
            lattice.clear()

    def _scan_scope(self, first: i64, last: i64) -> None:
        liveness, rules = self.walker.liveness, self.walker.liveness.rules
        self._scope_last = last
        if self._resumes:
            self._resumes.clear()
        position = liveness.next_start(first, last)
        while position < last:
            if self._is_exclusive:
                position = self._fire_winner(rules, position)
            else:
                for index in range(rules.size):
                    rule = self._runner.rules[rules.items[index]]
                    if self._takes_all:
                        self._fire_all(rule, position)
                    else:
                        self._fire_alone(rule, position)
                position += 1
            position = liveness.next_start(position, last)

    def _fire_winner(self, rules: Buffer, position: i64) -> i64:
        """Gives the position at which scanning resumes."""
        self.walker.reset()
        winner: ReadyRule | None = None
        end, trail = position, self._trail
        # Rules share their visits: where a later one joins an earlier one's path, it can at best tie.
        for index in range(rules.size):
            rule = self._runner.rules[rules.items[index]]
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
            self.walker.reset()
            end = self._longest(rule, position, position)
            if end > position:
                self._resumes[rule] = end
                self._fire(rule, position, end, self._trail)

    def _fire_all(self, rule: ReadyRule, position: i64) -> None:
        self.walker.reset()
        started = 0.0 if self._observer is None else perf_counter()
        readings = self._one_an_end(rule, position)
        if self._observer is not None:
            self._observer.searched(rule.name, perf_counter() - started)
        for last, trail in readings:
            self._fire(rule, position, last, trail)

    def _one_an_end(self, rule: ReadyRule, position: i64) -> list[tuple[int, int]]:
        # Without `where`, the walk comes to each end once.
        unfired = set(self._ends(rule, position)) if rule.conditions else None
        readings: list[tuple[int, int]] = []
        self.walker.begin(rule.start, position, rule.watched if rule.conditions else NOTHING_WATCHED)
        while (unfired is None or unfired) and (end := self._next_end(rule)) != NO_END:
            if unfired is not None:
                if end not in unfired or not self._passes(rule, end - position):
                    continue
                unfired.remove(end)
            self._budget.spend(end - position, rule.name)
            readings.append((end, self.walker.trail))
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
        walker = self.walker
        if not rule.conditions:
            walker.begin(rule.start, position, NOTHING_WATCHED, False)
            while to_beat < self._scope_last and (end := walker.next_end()) != NO_END:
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
        self.walker.forget_visits()
        self.walker.begin(rule.start, position, NOTHING_WATCHED)
        ends: list[int] = []
        while (end := self._next_end(rule)) != NO_END:
            ends.append(end)
        self.walker.forget_visits()
        return ends

    def _next_end(self, rule: ReadyRule) -> i64:
        """As the walker's, for searches that are not linear and so must count their steps."""
        self.walker.steps = 0
        end = self.walker.next_end()
        self._budget.spend(self.walker.steps, rule.name)
        return end

    def _passes(self, rule: ReadyRule, length: i64) -> bool:
        if not rule.conditions:
            return True
        return self._accepts(rule, self._captures(rule, self.walker.trail), length)

    def _accepts(self, rule: ReadyRule, captures: Captures, length: i64) -> bool:
        # A test may read all the text that was captured.
        self._budget.spend(_STEPS_A_READING + 4 * captures.size() + length * len(rule.conditions), rule.name)
        self._evaluator.culprit = rule.name
        self._evaluator.capture_counts = captures.counts
        for condition, names in rule.conditions:
            for row in captures.rows(names, self._budget, rule.name):
                if not self._evaluator.is_true(condition, row):
                    return False
        return True

    def _captures(self, rule: ReadyRule, trail: i64) -> Captures:
        captures = rule.captures if self._observer is None else Captures(rule.members)
        if rule.members:
            captures.read(self.walker, trail, self._evaluator.document)
        return captures

    def _fire(self, rule: ReadyRule, first: i64, last: i64, trail: i64) -> None:
        started = 0.0 if self._observer is None else perf_counter()
        captures = self._captures(rule, trail)
        is_anonymous = rule.only_marks and self._observer is None
        self._perform(rule.match.at(first, last) if is_anonymous else Match(rule, first, last, captures), started)
        if captures.has_twins():
            for other in captures.with_twins(self._budget, rule.name):
                started = 0.0 if self._observer is None else perf_counter()
                if self._accepts(rule, other, last - first):
                    self._perform(Match(rule, first, last, other), started)

    def _perform(self, match: Match, started: float) -> None:
        self._effects.perform(match)
        if self._observer is not None:
            self._observer.matched(match, perf_counter() - started)
