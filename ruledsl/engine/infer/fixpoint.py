"""Evaluates strata in order, each semi-naively.

After the first round, every join includes a row that the previous round added, because joins among
older rows have been tried. What is negated or aggregated lies in an earlier stratum and cannot change.
"""

from __future__ import annotations

from time import perf_counter
from typing import final

from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.heads import Conclude, Conclusions, Derivation
from ruledsl.engine.infer.joins import Bindings, Planner, Step
from ruledsl.engine.infer.rows import Rows
from ruledsl.engine.infer.tables import Tables
from ruledsl.engine.stage import StageRunner
from ruledsl.program.clauses import Clause, Infer, Lookup, all_goals
from ruledsl.program.program import Program


@final
class ReadyClause:
    def __init__(self, clause: Clause, rank: i64, tables: Tables, planner: Planner) -> None:
        self.lookups = [(n, tables.open(goal.table)) for n, goal in enumerate(clause.goals) if isinstance(goal, Lookup)]
        for goal in all_goals(clause.goals):
            if isinstance(goal, Lookup):
                tables.open(goal.table)
        self.origin = Derivation(clause, rank)
        self._variable_count = len(clause.variables)
        self._tables = tables
        self.planner = planner
        self.plans: dict[int | None, tuple[Step, Conclude]] = {}
        self._plan(None)

    def run(self, delta: int | None, evaluator: Evaluator, conclusions: Conclusions) -> None:
        first, last = self._plan(delta)
        evaluator.culprit = self.origin.name
        last.conclusions = conclusions
        observer = evaluator.document.observer
        started = 0.0 if observer is None else perf_counter()
        first.run(Bindings(evaluator, self._variable_count))
        if observer is not None:
            observer.searched(self.origin.name, perf_counter() - started)
        last.conclusions = None

    def _plan(self, delta: int | None) -> tuple[Step, Conclude]:
        if delta not in self.plans:
            last = Conclude(self.origin, self._tables)
            goals = list(self.origin.clause.goals)
            self.plans[delta] = self.planner.chain(goals, set(), delta, last, last.scans), last
        return self.plans[delta]


@final
class InferRunner(StageRunner):
    def __init__(self, stage: Infer, program: Program, rank: i64) -> None:
        self._name = f"the clauses at {stage.place}"
        self._tables = tables = Tables(program)
        self.planner = planner = Planner(tables)
        self.strata = [[ReadyClause(clause, rank, tables, planner) for clause in stratum] for stratum in stage.strata]
        self._readers = [_readers_by_table(stratum) for stratum in self.strata]

    def run(self, evaluator: Evaluator) -> None:
        templates = evaluator.document.live_templates()
        conclusions = Conclusions(evaluator, templates)
        evaluator.culprit = self._name
        evaluator.in_clause = True
        try:
            self._tables.load(evaluator, templates)
            self._tables.start_round()
            for level in range(len(self.strata)):
                self._saturate(level, evaluator, conclusions)
        finally:
            evaluator.in_clause = False
            self._tables.unload()
            self.planner.totals.clear()
        conclusions.apply()

    def _saturate(self, level: int, evaluator: Evaluator, conclusions: Conclusions) -> None:
        for clause in self.strata[level]:
            if all(rows.new > 0 for _, rows in clause.lookups):
                clause.run(None, evaluator, conclusions)
        readers = self._readers[level]
        while grown := self._tables.start_round():
            for table in grown:
                for reader, goal in readers.get(table, []):
                    reader.run(goal, evaluator, conclusions)


def _readers_by_table(stratum: list[ReadyClause]) -> dict[Rows, list[tuple[ReadyClause, int]]]:
    readers: dict[Rows, list[tuple[ReadyClause, int]]] = {}
    for clause in stratum:
        for goal, rows in clause.lookups:
            readers.setdefault(rows, []).append((clause, goal))
    return readers
