"""Finds the annotations of one type by where they lie, for `as`, `within` and `around`."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.sets import lower_bound
from ruledsl.engine.values import Span


@final
class Positions:
    def __init__(self, spans: list[Span]) -> None:
        """`spans` are by start, the longer first."""
        self._spans = spans
        self._firsts = vec[i64]([span.first for span in spans])
        self._reaches = vec[i64]([span.last for span in spans])  # the furthest end among the spans up to each
        for index in range(i64(1), len(spans)):
            self._reaches[index] = max(self._reaches[index], self._reaches[index - 1])

    def ending_with(self, span: Span, budget: Budget, culprit: str) -> Span | None:
        """The one of the same extent if there is one, else the longest."""
        longest: Span | None = None
        for each in self._holding(span.last - 1, span.last, budget, culprit):
            if each.last == span.last and (longest is None or longest.first != span.first or each.first == span.first):
                longest = each
        return longest

    def around(self, span: Span, budget: Budget, culprit: str) -> Span | None:
        innermost: Span | None = None
        for each in self._holding(span.first, span.last, budget, culprit):
            if each is not span and (innermost is None or each.last - each.first <= innermost.last - innermost.first):
                innermost = each
        return innermost

    def within(self, span: Span, budget: Budget, culprit: str) -> Span | None:
        index = lower_bound(self._firsts, 0, len(self._firsts), span.first)
        while index < len(self._firsts) and self._firsts[index] < span.last:
            if self._spans[index].last <= span.last and self._spans[index] is not span:
                return self._spans[index]
            budget.spend(1, culprit)
            index += 1
        return None

    def _holding(self, first: i64, last: i64, budget: Budget, culprit: str) -> list[Span]:
        """Those that cover these tokens, the latest first."""
        found: list[Span] = []
        index = lower_bound(self._firsts, 0, len(self._firsts), first + 1) - 1
        while index >= 0 and self._reaches[index] >= last:
            if self._spans[index].last >= last:
                found.append(self._spans[index])
            budget.spend(1, culprit)
            index -= 1
        return found
