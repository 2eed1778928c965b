"""Watches `infer` stages, and keeps for each conclusion the rows that first satisfied its clause.

The engine says when a body holds. Whatever is new by the time that it next speaks was concluded from that
body, so a fact always rests on older ones, even in a recursive clause.
"""

from __future__ import annotations

from typing import NamedTuple

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.fixpoint import InferRunner
from ruledsl.engine.infer.heads import Conclusions, Derivation
from ruledsl.engine.infer.joins import Bindings, Scan, Step
from ruledsl.engine.trace.answers import Answers
from ruledsl.engine.values import Fact, Origin, Template
from ruledsl.program.clauses import Aggregate, Clause, Lookup
from ruledsl.program.expressions import Variable

MOST_ITEMS = 10  # of an aggregate


class Row(NamedTuple):
    keys: tuple[object, ...]
    values: list[object]
    is_background: bool


class Solution:
    def __init__(self, stage: int, clause: Clause, rows: dict[int, Row]) -> None:
        self.stage = stage
        self.clause = clause
        self.rows = rows  # by goal
        self.values: list[object] = []  # by variable
        self.items: dict[int, list[dict[int, Row]]] = {}  # by aggregate: the rows of its first few answers


def slots_of(template: Template) -> list[list[object]]:
    return [values.copy() for values in template.slots]


class Solutions:
    def __init__(self, evaluator: Evaluator, first_slots: dict[Template, list[list[object]]]) -> None:
        self.made: dict[Fact | Template, Solution] = {}
        self.fills: dict[Template, list[tuple[Template, Solution]]] = {}  # each with a stand-in that has the values
        self.drops: dict[Template, Solution] = {}
        self._evaluator = evaluator
        self._first_slots = first_slots
        self._latest: tuple[Solution, Conclusions, tuple[int, int, int, int]] | None = None
        self._plans: dict[Clause, Step] = {}

    def run(self, runner: InferRunner, stage: int) -> None:
        self._runner, self._stage = runner, stage
        self._clauses = {ready.origin: ready for stratum in runner.strata for ready in stratum}
        self._plans = {}
        self._evaluator.document.observer = self
        runner.run(self._evaluator)
        self._evaluator.document.observer = None

    def matched(self, match: Origin, seconds: float) -> None:
        self._settle()
        assert isinstance(match, Derivation)
        last = next(last for _, last in self._clauses[match].plans.values() if last.conclusions is not None)
        document, conclusions = self._evaluator.document, last.conclusions
        assert conclusions is not None
        sizes = len(document.facts), len(document.templates), len(conclusions.fills), len(conclusions.drops)
        rows = {goal: _row(scan, scan.row) for goal, scan in last.scans.items()}
        self._latest = Solution(self._stage, match.clause, rows), conclusions, sizes

    def searched(self, rule: str, seconds: float) -> None:
        self._settle()

    def _settle(self) -> None:
        if self._latest is None:
            return
        (solution, conclusions, (facts, templates, fills, drops)), self._latest = self._latest, None
        document = self._evaluator.document
        made: list[Fact | Template] = [*document.facts[facts:], *document.templates[templates:]]
        self.made.update(dict.fromkeys(made, solution))
        self._first_slots.update({template: slots_of(template) for template in document.templates[templates:]})
        for target, stand_in in conclusions.fills[fills:]:
            self.fills.setdefault(target, []).append((stand_in, solution))
        for target in conclusions.drops[drops:]:
            self.drops.setdefault(target, solution)
        if made or conclusions.fills[fills:] or conclusions.drops[drops:]:
            bindings = self._bindings(solution)
            solution.values = bindings.values.copy()
            goals = enumerate(solution.clause.goals)
            solution.items = {n: self._items(goal, bindings) for n, goal in goals if isinstance(goal, Aggregate)}

    def _bindings(self, solution: Solution) -> Bindings:
        """The rows bind most variables. The other goals are run again for those that they compute."""
        clause, bound = solution.clause, set[int]()
        bindings = Bindings(self._evaluator, len(clause.variables))
        for index, goal in enumerate(clause.goals):
            for column, term in enumerate(goal.terms if isinstance(goal, Lookup) else ()):
                if isinstance(term, Variable) and term.index not in bound:
                    bound.add(term.index)
                    bindings.keys[term.index] = solution.rows[index].keys[column]
                    bindings.values[term.index] = solution.rows[index].values[column]
        if clause not in self._plans:
            others = [goal for goal in clause.goals if not isinstance(goal, Lookup)]
            self._plans[clause] = self._runner.planner.chain([*others], bound, None, Step(), {})
        self._plans[clause].run(bindings)
        return bindings

    def _items(self, goal: Aggregate, bindings: Bindings) -> list[dict[int, Row]]:
        answers = Answers(MOST_ITEMS + 1)
        self._runner.planner.chain(list(goal.goals), set(goal.needs), None, answers, answers.scans).run(bindings)
        return [{index: _row(answers.scans[index], row) for index, row in rows.items()} for rows in answers.rows]


def _row(scan: Scan, row: int) -> Row:
    return Row(scan.rows.keys_of(row), scan.rows.values[row], row < scan.rows.background)
