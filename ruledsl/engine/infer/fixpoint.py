"""Evaluates strata in order, each semi-naively.

After the first round, every join includes a row that the previous round added, because joins among
older rows have been tried. What is negated or aggregated lies in an earlier stratum and cannot change.
"""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.heads import Conclude, Conclusions, Derivation
from ruledsl.engine.infer.joins import Bindings, Planner, Step
from ruledsl.engine.infer.tables import Tables
from ruledsl.engine.stage import StageRunner
from ruledsl.program.clauses import Clause, Infer, Lookup, all_goals
from ruledsl.program.program import Program


@final
class _ReadyClause:
    def __init__(self, clause: Clause, rank: i64, tables: Tables, planner: Planner) -> None:
        self.lookups = [(n, tables.open(goal.table)) for n, goal in enumerate(clause.goals) if isinstance(goal, Lookup)]
        for goal in all_goals(clause.goals):
            if isinstance(goal, Lookup):
                tables.open(goal.table)
        self._origin = Derivation(clause, rank)
        self._tables = tables
        self._planner = planner
        self._plans: dict[int | None, tuple[Step, Conclude]] = {}
        self._plan(None)

    def run(self, delta: int | None, evaluator: Evaluator, conclusions: Conclusions) -> None:
        first, last = self._plan(delta)
        evaluator.culprit = self._origin.name
        last.conclusions = conclusions
        first.run(Bindings(evaluator, len(self._origin.clause.variables)))
        last.conclusions = None

    def _plan(self, delta: int | None) -> tuple[Step, Conclude]:
        if delta not in self._plans:
            last = Conclude(self._origin, self._tables)
            goals = list(self._origin.clause.goals)
            self._plans[delta] = self._planner.chain(goals, set(), delta, last, last.scans), last
        return self._plans[delta]


@final
class InferRunner(StageRunner):
    def __init__(self, stage: Infer, program: Program, rank: i64) -> None:
        self._name = f"the clauses at {stage.place}"
        self._tables = tables = Tables(program)
        self._planner = planner = Planner(tables)
        self._strata = [[_ReadyClause(clause, rank, tables, planner) for clause in stratum] for stratum in stage.strata]

    def run(self, evaluator: Evaluator) -> None:
        templates = evaluator.document.live_templates()
        conclusions = Conclusions(evaluator, templates)
        evaluator.culprit = self._name
        evaluator.in_clause = True
        try:
            self._tables.load(evaluator, templates)
            self._start_round()
            for stratum in self._strata:
                self._saturate(stratum, evaluator, conclusions)
        finally:
            evaluator.in_clause = False
            self._tables.unload()
            self._planner.totals.clear()
        conclusions.apply()

    def _saturate(self, stratum: list[_ReadyClause], evaluator: Evaluator, conclusions: Conclusions) -> None:
        for clause in stratum:
            if all(rows.new > 0 for _, rows in clause.lookups):
                clause.run(None, evaluator, conclusions)
        while self._start_round():
            for clause in stratum:
                for goal, rows in clause.lookups:
                    if rows.old < rows.new:
                        clause.run(goal, evaluator, conclusions)

    def _start_round(self) -> bool:
        has_grown = False
        for rows in self._tables.rows.values():
            has_grown = rows.start_round() or has_grown
        return has_grown
