"""Finds the annotations of one type by where they lie: for matching, and for `as`, `within` and `around`."""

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
        self.spans = spans
        self.firsts = vec[i64]([0] * len(spans))
        self.reaches = vec[i64]([0] * len(spans))  # the furthest end among the spans up to each
        self._extents: list[tuple[int, int]] | None = None
        reach: i64 = 0
        for index, span in enumerate(spans):
            reach = max(reach, span.last)
            self.firsts[index], self.reaches[index] = span.first, reach

    def extents(self) -> list[tuple[int, int]]:
        """In tokens, without repeats."""
        if self._extents is None:
            self._extents = list({(span.first, span.last): None for span in self.spans})
        return self._extents

    def any_begins(self, first: i64, last: i64) -> bool:
        index = lower_bound(self.firsts, 0, len(self.firsts), first)
        return index < len(self.firsts) and self.firsts[index] < last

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
        index = lower_bound(self.firsts, 0, len(self.firsts), span.first)
        while index < len(self.firsts) and self.firsts[index] < span.last:
            if self.spans[index].last <= span.last and self.spans[index] is not span:
                return self.spans[index]
            budget.spend(1, culprit)
            index += 1
        return None

    def _holding(self, first: i64, last: i64, budget: Budget, culprit: str) -> list[Span]:
        """Those that cover these tokens, the latest first."""
        found: list[Span] = []
        index = lower_bound(self.firsts, 0, len(self.firsts), first + 1) - 1
        while index >= 0 and self.reaches[index] >= last:
            if self.spans[index].last >= last:
                found.append(self.spans[index])
            budget.spend(1, culprit)
            index -= 1
        return found
