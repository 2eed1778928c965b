"""Collects the ways in which some goals hold, instead of concluding anything from them."""

from __future__ import annotations

from typing import final

from ruledsl.engine.infer.joins import Bindings, Scan, Step


@final
class Answers(Step):
    def __init__(self, most: int) -> None:
        self.scans: dict[int, Scan] = {}  # by goal, for the planner to fill
        self.found: list[Bindings] = []
        self.rows: list[dict[int, int]] = []  # for each answer, the row that each goal matched
        self._most = most

    def run(self, bindings: Bindings) -> bool:
        answer = Bindings(bindings.evaluator, 0)
        answer.values, answer.keys = bindings.values.copy(), bindings.keys.copy()
        self.found.append(answer)
        self.rows.append({goal: int(scan.row) for goal, scan in self.scans.items()})
        return len(self.found) >= self._most
