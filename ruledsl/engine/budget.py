"""Holds one document to its limits."""

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.interpreted import allow_interrupt
from ruledsl.errors import LimitError
from ruledsl.limits import SCALE, Limits, how_to_raise

_STEPS_BETWEEN_INTERRUPTS: Final = 500_000


@final
class Budget:
    def __init__(self, limits: Limits, token_count: i64) -> None:
        self.limits = limits
        self.most_annotations = _scaled(limits.annotations, token_count)
        self.most_facts = _scaled(limits.facts, token_count)
        self._token_count = int(token_count)
        self.regex_seconds: dict[object, float] = {}  # spent so far, by regex
        self._most_steps = _scaled(limits.steps, token_count)
        self._most_live_states = _scaled(limits.live_states, token_count)
        self._steps: i64 = 0
        self._next_check: i64 = 0
        self._facts: i64 = 0

    def spend(self, steps: i64, culprit: str) -> None:
        self._steps += steps
        if self._steps > self._next_check:
            if self._steps > self._most_steps:
                raise exceeded(culprit, "steps", f"takes more than {self._most_steps:,} steps")
            self._next_check = min(self._steps + _STEPS_BETWEEN_INTERRUPTS, self._most_steps)
            allow_interrupt()

    def most_regex_seconds(self) -> float:
        return self.limits.regex_seconds * (1 + self._token_count / SCALE)

    def count_annotations(self, count: i64, culprit: str) -> None:
        if count > self.most_annotations:
            raise exceeded(culprit, "annotations", f"makes more than {self.most_annotations:,} annotations")

    def count_live_states(self, count: i64, culprit: str) -> None:
        if count > self._most_live_states:
            raise exceeded(culprit, "live_states", f"keeps more than {self._most_live_states:,} states in one scope")

    def count_fact(self, culprit: str) -> None:
        self._facts += 1
        if self._facts > self.most_facts:
            raise exceeded(culprit, "facts", f"makes more than {self.most_facts:,} facts and templates")


def exceeded(culprit: str, limit: str, excess: str) -> LimitError:
    return LimitError(f"{culprit} {excess}, the limit `{limit}`; {how_to_raise(limit)}")


def _scaled(limit: int, token_count: int) -> i64:
    return limit + limit * token_count // SCALE
