"""Tests list entries and annotations: by their features, and by what they contain."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.entries import Found
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.sets import EMPTY, SetTable, lower_bound
from ruledsl.engine.values import ENTRY_ORIGIN, Span
from ruledsl.program.expressions import Attribute, Comparison, Constant, Variable
from ruledsl.program.phases import SpanTest
from ruledsl.text.folding import collapse, fold, number_value


@final
class SourceTests:
    """A phase's tests of one list or type. Those that ask for `feature = "text"` are found by that text."""

    def __init__(self) -> None:
        self.plain_class: i64 = EMPTY
        self.has_conditions = False
        self._indexed: dict[str, dict[str, list[tuple[int, SpanTest]]]] = {}
        self._others: list[tuple[int, SpanTest]] = []

    def add(self, test_id: int, test: SpanTest, classes: SetTable) -> None:
        if not test.conditions and not test.contents:
            self.plain_class = classes.union(self.plain_class, classes.intern([test_id]))
            return
        self.has_conditions = True
        required = _required_text(test)
        if required is None:
            self._others.append((test_id, test))
        else:
            self._indexed.setdefault(required[0], {}).setdefault(required[1], []).append((test_id, test))

    def classify(self, span: Span, tester: SpanTester, classes: SetTable) -> i64:
        passed = [test_id for test_id, test in self._others if tester.passes(span, test)]
        for feature, by_text in self._indexed.items():
            text = tester.evaluator.comparable_text(tester.evaluator.attribute(span, feature))
            if text is not None and text in by_text:
                passed.extend([test_id for test_id, test in by_text[text] if tester.passes(span, test)])
        return classes.union(self.plain_class, classes.intern(passed)) if passed else self.plain_class


def _required_text(test: SpanTest) -> tuple[str, str] | None:
    for condition in test.conditions:
        if isinstance(condition, Comparison) and condition.operator == "=":
            left, right = condition.left, condition.right
            if isinstance(left, Attribute) and isinstance(left.target, Variable) and isinstance(right, Constant):
                text = right.value
                if isinstance(text, str) and number_value(text) is None:
                    return left.name, collapse(fold(text))
    return None


@final
class SpanTester:
    """Good for one phase of one document."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._contents: dict[SpanTest, _Contents] = {}

    def passes(self, span: Span, test: SpanTest) -> bool:
        bindings: list[object] = [span]
        for condition in test.conditions:
            if not self.evaluator.holds(condition, bindings):
                return False
        for inner, is_wanted in test.contents:
            contents = self._contents.get(inner)
            if contents is None:
                contents = self._contents[inner] = _Contents(self.all_passing(inner))
            if contents.has_one_within(span) != is_wanted:
                return False
        return True

    def all_passing(self, test: SpanTest) -> list[Span]:
        """By first token."""
        document = self.evaluator.document
        source: i64 = test.source
        if not test.is_list:
            return [span for span in document.annotations if span.type_id == source and self.passes(span, test)]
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
