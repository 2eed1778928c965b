"""Tests list entries and annotations: by their features, and by what they contain."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.entries import Found
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.operations import Operation, operation_of
from ruledsl.engine.positions import Positions
from ruledsl.engine.sets import lower_bound
from ruledsl.engine.values import ENTRY_ORIGIN, Span
from ruledsl.program.phases import SpanTest


@final
class ReadyTest:
    def __init__(self, test: SpanTest, test_id: int = 0) -> None:
        self.id = test_id
        self.is_list: bool = test.is_list
        self.source: i64 = test.source
        self.conditions = [operation_of(condition) for condition in test.conditions]
        self.contents = [(ReadyTest(inner), is_wanted) for inner, is_wanted in test.contents]


@final
class SpanTester:
    """Good for one phase of one document."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.may_change = False  # set when a test reads a feature that holds a span, which may yet be linked
        self._contents: dict[ReadyTest, _Contents] = {}
        self._positions: dict[ReadyTest, Positions] = {}
        self._bindings: list[object] = [None]

    def holds(self, span: Span, condition: Operation) -> bool:
        self._bindings[0] = span
        return self.evaluator.is_true(condition, self._bindings)

    def passes(self, span: Span, test: ReadyTest) -> bool:
        for condition in test.conditions:
            if not self.holds(span, condition):
                return False
        for inner, is_wanted in test.contents:
            contents = self._contents.get(inner)
            if contents is None:
                contents = self._contents[inner] = _Contents(self.all_passing(inner))
            if contents.has_one_within(span) != is_wanted:
                return False
        return True

    def positions_of(self, test: ReadyTest) -> Positions:
        """Of all that pass it."""
        if not (test.is_list or test.conditions or test.contents):
            return self.evaluator.document.positions_of(test.source)
        positions = self._positions.get(test)
        if positions is None:
            positions = self._positions[test] = Positions(self.all_passing(test))
        return positions

    def all_passing(self, test: ReadyTest) -> list[Span]:
        """By first token."""
        document = self.evaluator.document
        source = test.source
        if not test.is_list:
            return [span for span in document.positions_of(source).spans if self.passes(span, test)]
        spans: list[Span] = []
        for found in document.lists.found:
            for hit in range(i64(len(found.hits.entries))):
                if found.list_of(hit) == source:
                    spans.append(entry_span(document, found, hit))
        return sorted([span for span in spans if self.passes(span, test)], key=lambda span: span.first)


@final
class _Contents:
    def __init__(self, spans: list[Span]) -> None:
        self._spans = spans
        self._firsts = vec[i64]([span.first for span in spans])
        self._least_lasts = vec[i64]([2**62] * (len(spans) + 1))  # among the spans from each one on
        for index in range(len(spans) - 1, -1, -1):
            self._least_lasts[index] = min(spans[index].last, self._least_lasts[index + 1])

    def has_one_within(self, outer: Span) -> bool:
        index = lower_bound(self._firsts, 0, len(self._firsts), outer.first)
        # Those that start with it are looked at singly, since it may be one of them.
        while index < len(self._firsts) and self._firsts[index] == outer.first:
            if self._spans[index] is not outer and self._spans[index].last <= outer.last:
                return True
            index += 1
        return self._least_lasts[index] <= outer.last


def entry_span(document: Document, found: Found, hit: i64) -> Span:
    span = document.span(found.hits.firsts[hit], found.hits.lasts[hit])
    span.features = found.features_of(hit)
    if document.has_own_tags[found.list_of(hit)]:
        span.origin = ENTRY_ORIGIN
    return span
