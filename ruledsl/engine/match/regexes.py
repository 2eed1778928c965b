"""Runs an author's regex within the time limit."""

from __future__ import annotations

from time import thread_time
from typing import Any, final

from mypy_extensions import i64

from ruledsl.engine.budget import Budget, exceeded


@final
class TimedRegex:
    def __init__(self, pattern: str, culprit: str, seconds: float) -> None:
        import regex  # rulesets without a regex never pay for this import

        self._compiled: Any = regex.compile(pattern)
        self._culprit = f"the regex /{pattern}/ in {culprit}"
        self._seconds = seconds

    def fits(self, text: str, budget: Budget | None = None) -> bool:
        return self._run(self._compiled.fullmatch, text, 0, budget) is not None

    def search(self, text: str, offset: i64, budget: Budget | None = None) -> tuple[i64, i64]:
        """The extent of the first match from `offset` on, or (-1, -1)."""
        found = self._run(self._compiled.search, text, offset, budget)
        return (-1, -1) if found is None else (found.start(), found.end())

    def _run(self, method: Any, text: str, offset: i64, budget: Budget | None) -> Any:
        """With a budget, the limit is on all the uses in its document together."""
        allowed = self._seconds if budget is None else budget.most_regex_seconds()
        spent = 0.0 if budget is None else budget.regex_seconds.get(self, 0.0)
        if spent < allowed:
            started = thread_time()
            # Other threads wait, or their time would count against this one's.
            try:
                found = method(text, offset, concurrent=False, timeout=allowed - spent)
            except (TimeoutError, MemoryError):
                pass
            else:
                if budget is not None:
                    budget.regex_seconds[self] = spent + thread_time() - started
                return found
        raise exceeded(self._culprit, "regex_seconds", f"takes more than {allowed:.3g} seconds")
