"""Tests list entries and annotations: by their features, and by what they contain."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.entries import Found
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.operations import operation_of
from ruledsl.engine.sets import EMPTY, SetTable, lower_bound
from ruledsl.engine.values import ENTRY_ORIGIN, Span
from ruledsl.program.expressions import Attribute, Comparison, Constant, InList, Variable
from ruledsl.program.phases import SpanTest
from ruledsl.program.program import Gazetteer
from ruledsl.text.folding import collapse, fold, number_value


@final
class ReadyTest:
    def __init__(self, test: SpanTest, test_id: int = 0) -> None:
        self.id = test_id
        self.is_list: bool = test.is_list
        self.source: i64 = test.source
        self.conditions = [operation_of(condition) for condition in test.conditions]
        self.contents = [(ReadyTest(inner), is_wanted) for inner, is_wanted in test.contents]


@final
class _FeatureIndex:
    """The tests that need one feature to be some text, or in some list."""

    def __init__(self, feature: str) -> None:
        self.feature = feature
        self.by_text: dict[str, list[ReadyTest]] = {}
        self.by_list: dict[int, list[ReadyTest]] = {}


@final
class SourceTests:
    """A phase's tests of one list or type."""

    def __init__(self) -> None:
        self.plain_class: i64 = EMPTY
        self.has_conditions = False
        self._indexes: list[_FeatureIndex] = []
        self._others: list[ReadyTest] = []

    def add(self, test_id: int, test: SpanTest, classes: SetTable, gazetteers: list[Gazetteer]) -> None:
        if not test.conditions and not test.contents:
            self.plain_class = classes.union(self.plain_class, classes.intern([test_id]))
            return
        self.has_conditions = True
        ready, listed, spelled = ReadyTest(test, test_id), _required_list(test, gazetteers), _required_text(test)
        if listed is not None:
            self._index_of(listed[0]).by_list.setdefault(listed[1], []).append(ready)
        elif spelled is not None:
            self._index_of(spelled[0]).by_text.setdefault(spelled[1], []).append(ready)
        else:
            self._others.append(ready)

    def classify(self, span: Span, tester: SpanTester, classes: SetTable) -> i64:
        passed = _with_passed(self.plain_class, self._others, span, tester, classes)
        evaluator = tester.evaluator
        for index in self._indexes:
            value = evaluator.attribute(span, index.feature)
            if value is not None and index.by_text:
                tests = index.by_text.get(evaluator.comparable_text(value) or "")
                passed = _with_passed(passed, tests, span, tester, classes)
            if value is not None and index.by_list:
                for list_id in evaluator.lists_holding(value):
                    passed = _with_passed(passed, index.by_list.get(list_id), span, tester, classes)
        return passed

    def _index_of(self, feature: str) -> _FeatureIndex:
        for index in self._indexes:
            if index.feature == feature:
                return index
        self._indexes.append(_FeatureIndex(feature))
        return self._indexes[-1]


def _with_passed(known: i64, tests: list[ReadyTest] | None, span: Span, tester: SpanTester, classes: SetTable) -> i64:
    if tests is not None:
        for test in tests:
            if tester.passes(span, test):
                known = classes.with_member(known, test.id)
    return known


def _required_list(test: SpanTest, gazetteers: list[Gazetteer]) -> tuple[str, int] | None:
    for condition in test.conditions:
        if isinstance(condition, InList) and not condition.negated and gazetteers[condition.list_id].is_fixed:
            target = condition.target
            if isinstance(target, Attribute) and isinstance(target.target, Variable):
                return target.name, condition.list_id
    return None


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
        self._contents: dict[ReadyTest, _Contents] = {}
        self._bindings: list[object] = [None]

    def passes(self, span: Span, test: ReadyTest) -> bool:
        self._bindings[0] = span
        for condition in test.conditions:
            if not self.evaluator.is_true(condition, self._bindings):
                return False
        for inner, is_wanted in test.contents:
            contents = self._contents.get(inner)
            if contents is None:
                contents = self._contents[inner] = _Contents(self.all_passing(inner))
            if contents.has_one_within(span) != is_wanted:
                return False
        return True

    def all_passing(self, test: ReadyTest) -> list[Span]:
        """By first token."""
        document = self.evaluator.document
        source = test.source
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
