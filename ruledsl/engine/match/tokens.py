"""Gives each token its class: the set of a phase's token tests that it passes.

Most tests are shared with other phases. Those that may be costly, such as regexes, stay with their phase, which may
never meet the word.
"""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.engine.match.sharing import Share
from ruledsl.engine.match.spans import SpanTester
from ruledsl.engine.match.words import ON_CALL, ON_LABEL, ON_PLACE, TokenConditions, WordClassifier, dependencies_of
from ruledsl.engine.sets import SetTable
from ruledsl.program.phases import LiteralTest, RegexTest, ShapeTest
from ruledsl.program.program import Program


@final
class TokenTests:
    def __init__(self, share: Share, classes: SetTable, program: Program) -> None:
        self.slow_tests: list[int] = []  # those that depend on more than the word
        self._share = share
        self._classes = classes
        self._program = program
        self._costly: WordClassifier | None = None
        self._by_place = TokenConditions(classes, program)
        self._shares_labels = False
        self._has_costly_labels = False

    def add(self, test_id: int, test: LiteralTest | ShapeTest | RegexTest, culprit: str, seconds: float) -> None:
        if isinstance(test, RegexTest):
            self._costly_classifier().add_regex(test_id, TimedRegex(test.pattern, culprit, seconds))
            return
        dependencies = dependencies_of(test, self._program)
        if dependencies & (ON_LABEL | ON_PLACE):
            self.slow_tests.append(test_id)
        if dependencies & ON_PLACE and isinstance(test, ShapeTest):
            self._by_place.add(test_id, test)
        elif dependencies & ON_CALL:
            self._costly_classifier().add(test_id, test)
            self._has_costly_labels = self._has_costly_labels or dependencies & ON_LABEL != 0
        else:
            self._share.add(test_id, test)
            self._shares_labels = self._shares_labels or dependencies & ON_LABEL != 0

    def classify(self, tester: SpanTester, classes: vec[i64], at: i64, first: i64, last: i64, is_full: bool) -> bool:
        """Write the classes from the index `at` on. Unless `is_full`, it may leave out the slow tests, and says so."""
        share, shared, end = self._share, self._share.shared.words, at + last - first
        is_tagged = self._shares_labels and (is_full or shared.has_tagged(tester.evaluator.document.tokens, first))
        shared.classify(tester, first, last, is_tagged, classes, at)
        for index in range(at, end):
            classes[index] = share.own_class(classes[index])
        if self._costly is not None:
            more = classes[at:end]
            self._costly.classify(tester, first, last, is_full and self._has_costly_labels, more, 0)
            for index in range(at, end):
                classes[index] = self._classes.union(classes[index], more[index - at])
        if not is_full:
            return is_tagged != self._shares_labels or self._has_costly_labels or bool(self._by_place.shapes)
        for token in range(first, last if self._by_place.shapes else first):
            classes[at + token - first] = self._by_place.with_passed(classes[at + token - first], token, tester)
        return False

    def _costly_classifier(self) -> WordClassifier:
        if self._costly is None:
            self._costly = WordClassifier(self._classes, self._program)
        return self._costly
