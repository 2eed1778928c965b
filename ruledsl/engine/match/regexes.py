"""Runs an author's regex within the time limit."""

from __future__ import annotations

import re
from time import perf_counter, thread_time
from typing import Any, Final, final

from mypy_extensions import i64

from ruledsl.engine.budget import Budget, exceeded

# Anchors, lookarounds and the like, with which a partial match cannot be trusted.
_LOOKS_ABOUT: Final = re.compile(r"\(\?(?!:|i[):])|\(\*|\\[^dDwWsSp\W]|[$]|[*+?}]\+|\{(?![\d,]+\}|[A-Z]\w*\})")
_ROUGH_SECONDS: Final = 0.02


@final
class TimedRegex:
    def __init__(self, pattern: str, culprit: str, seconds: float) -> None:
        import regex  # rulesets without a regex never pay for this import

        self._compiled: Any = regex.compile(pattern)
        self._culprit = f"the regex /{pattern}/ in {culprit}"
        self._seconds = seconds
        self._is_plain = _LOOKS_ABOUT.search(pattern) is None

    def fits(self, text: str, budget: Budget | None = None) -> bool:
        return self._run(self._compiled.fullmatch, text, 0, budget) is not None

    def may_fit_from(self, character: str) -> bool:
        """False only if it fits no text that begins so."""
        try:
            return (
                not self._is_plain
                or self._compiled.fullmatch(character, partial=True, timeout=_ROUGH_SECONDS) is not None
            )
        except (TimeoutError, MemoryError):
            return True

    def search(self, text: str, offset: i64, budget: Budget | None = None) -> tuple[i64, i64]:
        """The extent of the first match from `offset` on, or (-1, -1)."""
        found = self._run(self._compiled.search, text, offset, budget)
        return (-1, -1) if found is None else (found.start(), found.end())

    def _run(self, method: Any, text: str, offset: i64, budget: Budget | None) -> Any:
        """With a budget, the limit is on all the uses in its document together."""
        allowed = self._seconds if budget is None else budget.most_regex_seconds()
        spent = 0.0 if budget is None else budget.regex_seconds.get(self, 0.0)
        if spent < allowed:
            # The thread's own clock costs more than most matches, so it is read only once time has begun to add up.
            is_rough = spent < _ROUGH_SECONDS
            started = perf_counter() if is_rough else thread_time()
            # Other threads wait, or their time would count against this one's.
            try:
                found = method(text, offset, concurrent=False, timeout=allowed - spent)
            except (TimeoutError, MemoryError):
                pass
            else:
                if budget is not None:
                    taken = min(perf_counter() - started, _ROUGH_SECONDS) if is_rough else thread_time() - started
                    budget.regex_seconds[self] = spent + taken
                return found
        raise exceeded(self._culprit, "regex_seconds", f"takes more than {allowed:.3g} seconds")
