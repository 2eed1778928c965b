"""Collects the ways in which some goals hold, instead of concluding anything from them."""

from __future__ import annotations

from typing import final

from ruledsl.engine.infer.joins import Bindings, Step


@final
class Answers(Step):
    def __init__(self, most: int) -> None:
        self.found: list[Bindings] = []
        self._most = most

    def run(self, bindings: Bindings) -> bool:
        answer = Bindings(bindings.evaluator, 0)
        answer.values, answer.keys = bindings.values.copy(), bindings.keys.copy()
        self.found.append(answer)
        return len(self.found) >= self._most
