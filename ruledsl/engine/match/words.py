"""Gives each token its class: the set of a phase's token tests that it passes.

A word is classified once, through an index, however many tests and phases there are. Only the tests that
may be costly, such as regexes, stay with their phase, which may never meet the word.
"""

from __future__ import annotations

from typing import Final, final

import msgspec
from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.match.features import SourceTests
from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.engine.match.spans import SpanTester
from ruledsl.engine.sets import EMPTY, SetTable
from ruledsl.program.expressions import Attribute, Call, InList, Located, Metadata, walk
from ruledsl.program.phases import LiteralTest, RegexTest, ShapeTest, SpanTest
from ruledsl.program.program import Program
from ruledsl.text.folding import caseless
from ruledsl.text.lexicon import SHAPE_COUNT, Lexicon
from ruledsl.text.pair_map import ABSENT, PairMap
from ruledsl.text.tokenizer import Tokens

_UNKNOWN: Final = -1
# What a token test depends on, besides the token's shape.
_WORD: Final = 1
_LABEL: Final = 2
_PLACE: Final = 4
_CALL: Final = 8
_DEPENDENCIES: Final = {
    "text": _WORD,
    "value": _WORD,
    "length": _WORD,
    "pos": _LABEL,
    "tag": _LABEL,
    "lemma": _WORD | _LABEL,
}


@final
class _Conditions:
    """Token tests that have features to test."""

    def __init__(self, classes: SetTable, program: Program) -> None:
        self.shapes: list[int] = []
        self._tests: list[SourceTests] = []  # of each shape
        self._classes = classes
        self._program = program

    def add(self, test_id: int, test: ShapeTest) -> None:
        if test.shape not in self.shapes:
            self.shapes.append(test.shape)
            self._tests.append(SourceTests(self._classes, self._program))
        self._tests[self.shapes.index(test.shape)].add(test_id, SpanTest(False, 0, test.conditions))

    def with_passed(self, known: i64, token: i64, tester: SpanTester) -> i64:
        document = tester.evaluator.document
        shape = document.tokens.lexicon.shapes[document.tokens.words[token]]
        for index, wanted in enumerate(self.shapes):
            if shape & i64(wanted):
                known = self._classes.union(known, self._tests[index].classify(document.span(token, token + 1), tester))
        return known


@final
class _Classifier:
    """For tests that depend on no more than a word and its label. Serves one document after another."""

    def __init__(self, classes: SetTable, program: Program) -> None:
        self.classes = classes
        self._literals: dict[str, list[tuple[int, str, int]]] = {}
        self._shapes: list[tuple[int, int]] = []
        self._regexes: list[tuple[int, TimedRegex]] = []
        self._regexes_by_initial: dict[str, list[tuple[int, TimedRegex]]] = {}
        self._by_word = _Conditions(classes, program)
        self._by_label = _Conditions(classes, program)
        self._by_reading = _Conditions(classes, program)  # a word with a label
        self._shape_classes = vec[i64]([_UNKNOWN] * SHAPE_COUNT)
        self._label_classes = PairMap()  # by label and shape
        self._reading_classes = PairMap()
        self._word_classes = vec[i32]()
        self._lexicon: Lexicon | None = None  # whose words those are
        self._tagged = vec[i32]()
        self._tokens: Tokens | None = None  # whose classes those are

    def add(self, test_id: int, test: LiteralTest | ShapeTest, dependencies: int) -> None:
        if isinstance(test, LiteralTest):
            self._literals.setdefault(caseless(test.spelling), []).append((test_id, test.spelling, test.case))
        elif not test.conditions:
            self._shapes.append((test_id, test.shape))
        elif dependencies & _LABEL:
            (self._by_reading if dependencies & _WORD else self._by_label).add(test_id, test)
        else:
            self._by_word.add(test_id, test)

    def add_regex(self, test_id: int, pattern: TimedRegex) -> None:
        self._regexes.append((test_id, pattern))

    def has_tagged(self, tokens: Tokens, token: i64) -> bool:
        return tokens is self._tokens and self._tagged[token] != _UNKNOWN

    def classify(
        self, tester: SpanTester, first: i64, last: i64, with_labels: bool, classes: vec[i64], at: i64
    ) -> None:
        """Write the classes of these tokens from the index `at` on."""
        tokens = tester.evaluator.document.tokens
        if tokens.lexicon is not self._lexicon:
            self._lexicon, self._word_classes, self._reading_classes = tokens.lexicon, vec[i32](), PairMap()
        missing = len(tokens.lexicon.texts) - len(self._word_classes)
        if missing:
            self._word_classes = extend(self._word_classes, vec[i32]([_UNKNOWN] * missing))
        if not with_labels:
            word_classes, words = self._word_classes, tokens.words
            for token in range(first, last):
                known = i64(word_classes[words[token]])
                classes[at + token - first] = self._word_class(token, tester) if known == _UNKNOWN else known
            return
        if tokens is not self._tokens:
            self._tokens, self._tagged = tokens, vec[i32]([_UNKNOWN] * tokens.count)
        tagged = self._tagged
        for token in range(first, last):
            if tagged[token] == _UNKNOWN:
                self._add_tagged(tester, token, last)
            classes[at + token - first] = i64(tagged[token])

    def _add_tagged(self, tester: SpanTester, first: i64, last: i64) -> None:
        document = tester.evaluator.document
        assert document.tags is not None
        tokens = document.tokens
        labels = document.tags.labels_of(tokens, document.sentences, first, last)
        words, shapes = tokens.words, tokens.lexicon.shapes
        is_by_reading = bool(self._by_reading.shapes)
        for token in range(first, last):
            word, label = words[token], labels[token]
            tagged = self._reading_classes.get(word, label) if is_by_reading else ABSENT
            if tagged == ABSENT:
                tagged = self._label_classes.get(label, shapes[word])
                if tagged == ABSENT:
                    tagged = self._by_label.with_passed(EMPTY, token, tester)
                    self._label_classes.put(label, shapes[word], tagged)
                tagged = self.classes.union(self._word_class(token, tester), tagged)
                if is_by_reading:
                    tagged = self._by_reading.with_passed(tagged, token, tester)
                    self._reading_classes.put(word, label, tagged)
            self._tagged[token] = i32(tagged)

    def _word_class(self, token: i64, tester: SpanTester) -> i64:
        document = tester.evaluator.document
        word = document.tokens.words[token]
        if self._word_classes[word] == _UNKNOWN:
            spelled = self._classify_spelling(document.tokens.lexicon, word, document.budget)
            self._word_classes[word] = i32(self._by_word.with_passed(spelled, token, tester))
        return i64(self._word_classes[word])

    def _classify_spelling(self, lexicon: Lexicon, word: i64, budget: Budget) -> i64:
        shape = lexicon.shapes[word]
        if self._shape_classes[shape] == _UNKNOWN:
            self._shape_classes[shape] = self.classes.intern([test for test, mask in self._shapes if mask & shape])
        passed = self._shape_classes[shape]
        literals = self._literals.get(lexicon.keys[word]) if self._literals else None
        if literals is not None:
            for test_id, written, case in literals:
                if lexicon.fits_case(word, written, case):
                    passed = self.classes.with_member(passed, test_id)
        if self._regexes:
            text, spelling = lexicon.texts[word], lexicon.spellings[word]
            for test_id, pattern in self._regexes_from(text):
                if pattern.fits(spelling, budget) or (text != spelling and pattern.fits(text, budget)):
                    passed = self.classes.with_member(passed, test_id)
        return passed

    def _regexes_from(self, text: str) -> list[tuple[int, TimedRegex]]:
        if not text.isascii():
            return self._regexes
        regexes = self._regexes_by_initial.get(text[0])
        if regexes is None:
            regexes = [each for each in self._regexes if each[1].may_fit_from(text[0])]
            self._regexes_by_initial[text[0]] = regexes
        return regexes


@final
class SharedWords:
    """The cheap token tests of several phases. They must all be added before any is used."""

    def __init__(self, program: Program) -> None:
        self.classifier = _Classifier(SetTable(), program)
        self._ids: dict[bytes, int] = {}

    def id_of(self, test: LiteralTest | ShapeTest, dependencies: int) -> int:
        key = msgspec.msgpack.encode(test)
        if key not in self._ids:
            self._ids[key] = len(self._ids)
            self.classifier.add(self._ids[key], test, dependencies)
        return self._ids[key]

    def weight(self) -> i64:
        return self.classifier.classes.weight()


@final
class PhaseWords:
    def __init__(self, shared: SharedWords, classes: SetTable, program: Program) -> None:
        self.slow_tests: list[int] = []  # those that depend on more than the word
        self._shared = shared
        self._classes = classes
        self._program = program
        self._own_ids: dict[int, int] = {}  # by shared test
        self._own_classes = vec[i32]()  # by shared class
        self._costly: _Classifier | None = None
        self._by_place = _Conditions(classes, program)
        self._shares_labels = False
        self._has_costly_labels = False

    def add(self, test_id: int, test: LiteralTest | ShapeTest | RegexTest, culprit: str, seconds: float) -> None:
        if isinstance(test, RegexTest):
            self._costly_classifier().add_regex(test_id, TimedRegex(test.pattern, culprit, seconds))
            return
        dependencies = _dependencies(test, self._program) if isinstance(test, ShapeTest) else _WORD
        if dependencies & (_LABEL | _PLACE):
            self.slow_tests.append(test_id)
        if dependencies & _PLACE and isinstance(test, ShapeTest):
            self._by_place.add(test_id, test)
        elif dependencies & _CALL:
            self._costly_classifier().add(test_id, test, dependencies)
            self._has_costly_labels = self._has_costly_labels or dependencies & _LABEL != 0
        else:
            self._own_ids[self._shared.id_of(test, dependencies)] = test_id
            self._shares_labels = self._shares_labels or dependencies & _LABEL != 0

    def classify(self, tester: SpanTester, classes: vec[i64], at: i64, first: i64, last: i64, is_full: bool) -> bool:
        """Write the classes from the index `at` on. Unless `is_full`, it may leave out the slow tests, and says so."""
        shared, end = self._shared.classifier, at + last - first
        is_tagged = self._shares_labels and (is_full or shared.has_tagged(tester.evaluator.document.tokens, first))
        shared.classify(tester, first, last, is_tagged, classes, at)
        missing = len(shared.classes.offsets) - len(self._own_classes)
        if missing:
            self._own_classes = extend(self._own_classes, vec[i32]([_UNKNOWN] * missing))
        own_classes = self._own_classes
        for index in range(at, end):
            own = i64(own_classes[classes[index]])
            classes[index] = self._own_class(classes[index]) if own == _UNKNOWN else own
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

    def _own_class(self, shared_class: i64) -> i64:
        table, own_ids = self._shared.classifier.classes, self._own_ids
        tests: list[int] = []
        for index in range(table.offsets[shared_class], table.offsets[shared_class + 1]):
            test = own_ids.get(table.member(index))
            if test is not None:
                tests.append(test)
        own = self._classes.intern(tests)
        self._own_classes[shared_class] = i32(own)
        return own

    def _costly_classifier(self) -> _Classifier:
        if self._costly is None:
            self._costly = _Classifier(self._classes, self._program)
        return self._costly


def _dependencies(test: ShapeTest, program: Program) -> int:
    found = 0
    for part in [part for condition in test.conditions for part in walk(condition)]:
        if isinstance(part, Attribute):
            found |= _DEPENDENCIES.get(part.name, _PLACE)
        elif isinstance(part, Call):
            found |= _CALL
        elif isinstance(part, (Metadata, Located)) or (
            isinstance(part, InList) and program.gazetteers[part.list_id].may_grow
        ):
            found |= _PLACE
    return _PLACE if found & _LABEL and program.takes_tokens else found
