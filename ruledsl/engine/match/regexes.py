"""Runs an author's regex within the time limit."""

from __future__ import annotations

from typing import Any, final

from mypy_extensions import i64

from ruledsl.engine.budget import exceeded


@final
class TimedRegex:
    def __init__(self, pattern: str, culprit: str, seconds: float) -> None:
        import regex  # rulesets without a regex never pay for this import

        self._compiled: Any = regex.compile(pattern)
        self._culprit = f"the regex /{pattern}/ in {culprit}"
        self._seconds = seconds

    def fits(self, text: str) -> bool:
        return self._run(self._compiled.fullmatch, text, 0) is not None

    def search(self, text: str, offset: i64) -> tuple[i64, i64]:
        """The extent of the first match from `offset` on, or (-1, -1)."""
        found = self._run(self._compiled.search, text, offset)
        return (-1, -1) if found is None else (found.start(), found.end())

    def _run(self, method: Any, text: str, offset: i64) -> Any:
        # An honest search of a long text takes long too.
        seconds = self._seconds * (1 + len(text) // 1_000_000)
        try:
            return method(text, offset, timeout=seconds)
        except (TimeoutError, MemoryError):
            raise exceeded(self._culprit, "regex_seconds", f"takes more than {seconds:g} seconds") from None
