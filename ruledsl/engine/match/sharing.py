"""Tests that all the phases of a ruleset share, so that a word or an annotation is classified once."""

from __future__ import annotations

from typing import Final, final

import msgspec
from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from ruledsl.engine.match.features import SourceTests, features_read
from ruledsl.engine.match.spans import SpanTester
from ruledsl.engine.match.words import WordClassifier
from ruledsl.engine.sets import SetTable
from ruledsl.engine.values import UNCLASSIFIED, Span
from ruledsl.program.phases import LiteralTest, Phase, ShapeTest, SpanTest
from ruledsl.program.program import Program

_UNKNOWN: Final = -1
_LEAST_READERS: Final = 3  # phases. A feature that fewer read is best left until one of them needs it


@final
class SharedTests:
    """They must all be added before any is used."""

    def __init__(self, program: Program, marks_spans: bool) -> None:
        """A span has room for one class, so only one of those that serve a document may use it."""
        self.classes = SetTable()
        self.words = WordClassifier(self.classes, program)
        self._popular = _popular_features(program) if marks_spans else set()
        self._program = program
        self._by_type: dict[int, SourceTests] = {}
        self._ids: dict[bytes, int] = {}  # `=` on the tests themselves takes 1 for true

    def takes(self, test: SpanTest) -> bool:
        features = features_read(test, self._program)
        return not test.is_list and bool(features) and all((test.source, name) in self._popular for name in features)

    def id_of(self, test: LiteralTest | ShapeTest | SpanTest) -> int:
        key = msgspec.msgpack.encode(test)
        if key not in self._ids:
            number = self._ids[key] = len(self._ids)
            if not isinstance(test, SpanTest):
                self.words.add(number, test)
                return number
            if test.source not in self._by_type:
                self._by_type[test.source] = SourceTests(self.classes, self._program)
            self._by_type[test.source].add(number, test)
        return self._ids[key]

    def classify(self, span: Span, tester: SpanTester) -> i64:
        tester.may_change = False
        shared = self._by_type[span.type_id].classify(span, tester)
        span.shared_class = UNCLASSIFIED if tester.may_change else shared
        return shared


@final
class Share:
    """One phase's share of the tests. It has its own numbers for them, and its own classes."""

    def __init__(self, shared: SharedTests, classes: SetTable) -> None:
        self.shared = shared
        self._classes = classes
        self._own_ids: dict[int, int] = {}
        self._own_classes = vec[i32]()

    def add(self, test_id: int, test: LiteralTest | ShapeTest | SpanTest) -> None:
        self._own_ids[self.shared.id_of(test)] = test_id

    def class_of_span(self, span: Span, tester: SpanTester) -> i64:
        known = span.shared_class
        return self.own_class(self.shared.classify(span, tester) if known == UNCLASSIFIED else known)

    def own_class(self, shared_class: i64) -> i64:
        if shared_class < len(self._own_classes) and self._own_classes[shared_class] != _UNKNOWN:
            return i64(self._own_classes[shared_class])
        return self._learn(shared_class)

    def _learn(self, shared_class: i64) -> i64:
        table, own_ids = self.shared.classes, self._own_ids
        if shared_class >= len(self._own_classes):
            self._own_classes = extend(self._own_classes, vec[i32]([_UNKNOWN] * len(table.offsets)))
        tests: list[int] = []
        for index in range(table.offsets[shared_class], table.offsets[shared_class + 1]):
            test = own_ids.get(table.member(index))
            if test is not None:
                tests.append(test)
        own = self._classes.intern(tests)
        self._own_classes[shared_class] = i32(own)
        return own


def _popular_features(program: Program) -> set[tuple[int, str]]:
    """Each with its type."""
    readers: dict[tuple[int, str], set[int]] = {}
    for number, stage in enumerate(program.stages):
        for test in stage.tests if isinstance(stage, Phase) else []:
            if isinstance(test, SpanTest) and not test.is_list:
                for name in features_read(test, program):
                    readers.setdefault((test.source, name), set()).add(number)
    return {feature for feature, phases in readers.items() if len(phases) >= _LEAST_READERS}
