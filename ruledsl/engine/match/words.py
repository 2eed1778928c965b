"""Gives each token its class: the set of a phase's token tests that it passes.

A word is classified once, through an index, however many tests the phase has.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.engine.operations import Operation, operation_of
from ruledsl.engine.sets import EMPTY, SetTable
from ruledsl.program.expressions import Attribute, InList, Located, Metadata, walk
from ruledsl.program.phases import LiteralTest, RegexTest, ShapeTest
from ruledsl.program.program import Program
from ruledsl.text.folding import caseless
from ruledsl.text.lexicon import SHAPE_COUNT, Lexicon
from ruledsl.text.pair_map import ABSENT, PairMap

_UNKNOWN: Final = -1
# What a token test depends on, besides the token's shape.
_WORD: Final = 1
_LABEL: Final = 2
_PLACE: Final = 4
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

    def __init__(self) -> None:
        self.shapes: i64 = 0  # that any of them asks for
        self.tests: list[tuple[i64, i64, list[Operation]]] = []  # each one's id, shape and conditions

    def add(self, test_id: int, test: ShapeTest) -> None:
        self.shapes |= test.shape
        self.tests.append((test_id, test.shape, [operation_of(condition) for condition in test.conditions]))


@final
class WordClassifier:
    def __init__(self, classes: SetTable, program: Program) -> None:
        self._classes = classes
        self._program = program
        self._literals: dict[str, list[tuple[int, str, int]]] = {}
        self._shapes: list[tuple[int, int]] = []
        self._regexes: list[tuple[int, TimedRegex]] = []
        self._regexes_by_initial: dict[str, list[tuple[int, TimedRegex]]] = {}
        self._by_word = _Conditions()
        self._by_label = _Conditions()
        self._by_reading = _Conditions()  # a word with a label
        self._label_classes = PairMap()  # by label and shape
        self._reading_classes = PairMap()
        self._by_token = _Conditions()
        self._shape_classes = vec[i64]([_UNKNOWN] * SHAPE_COUNT)
        self._word_classes = vec[i32]()
        self._lexicon: Lexicon | None = None  # whose words those are

    def add_literal(self, test_id: int, test: LiteralTest) -> None:
        self._literals.setdefault(caseless(test.spelling), []).append((test_id, test.spelling, test.case))

    def add_regex(self, test_id: int, test: RegexTest, culprit: str, seconds: float) -> None:
        self._regexes.append((test_id, TimedRegex(test.pattern, culprit, seconds)))

    def add_shape(self, test_id: int, test: ShapeTest) -> None:
        if not test.conditions:
            self._shapes.append((test_id, test.shape))
            return
        groups = {0: self._by_word, _WORD: self._by_word, _LABEL: self._by_label, _WORD | _LABEL: self._by_reading}
        groups.get(_dependencies(test, self._program), self._by_token).add(test_id, test)

    def classify(self, evaluator: Evaluator, classes: vec[i64], first: i64, last: i64) -> None:
        tokens = evaluator.document.tokens
        if tokens.lexicon is not self._lexicon:
            self._lexicon, self._word_classes, self._reading_classes = tokens.lexicon, vec[i32](), PairMap()
        missing = len(tokens.lexicon.texts) - len(self._word_classes)
        if missing:
            self._word_classes = extend(self._word_classes, vec[i32]([_UNKNOWN] * missing))
        word_classes, words = self._word_classes, tokens.words
        for token in range(first, last):
            word = words[token]
            if word_classes[word] == _UNKNOWN:
                word_class = self._classify_word(tokens.lexicon, word, evaluator.document.budget)
                word_classes[word] = i32(self._with_passed(word_class, self._by_word, token, evaluator))
            classes[token] = i64(word_classes[word])

    def slow_tests(self) -> list[int]:
        """Those that `classify` leaves to `refine`."""
        return [test[0] for group in (self._by_label, self._by_reading, self._by_token) for test in group.tests]

    def refine(self, evaluator: Evaluator, classes: vec[i64], first: i64, last: i64) -> None:
        """Add the tests that depend on more than the word."""
        if self._by_label.tests or self._by_reading.tests:
            self._add_tagged(evaluator, classes, first, last)
        if self._by_token.tests:
            for token in range(first, last):
                classes[token] = self._with_passed(classes[token], self._by_token, token, evaluator)

    def _add_tagged(self, evaluator: Evaluator, classes: vec[i64], first: i64, last: i64) -> None:
        document = evaluator.document
        assert document.tags is not None
        tokens = document.tokens
        labels = document.tags.labels_of(tokens, document.sentences, first, last)
        words, shapes = tokens.words, tokens.lexicon.shapes
        is_by_reading = bool(self._by_reading.tests)
        for token in range(first, last):
            word, label = words[token], labels[token]
            tagged = self._reading_classes.get(word, label) if is_by_reading else ABSENT
            if tagged == ABSENT:
                tagged = self._label_classes.get(label, shapes[word])
                if tagged == ABSENT:
                    tagged = self._with_passed(EMPTY, self._by_label, token, evaluator)
                    self._label_classes.put(label, shapes[word], tagged)
                tagged = self._classes.union(classes[token], tagged)
                if is_by_reading:
                    tagged = self._with_passed(tagged, self._by_reading, token, evaluator)
                    self._reading_classes.put(word, label, tagged)
            classes[token] = tagged

    def _classify_word(self, lexicon: Lexicon, word: i64, budget: Budget) -> i64:
        shape = lexicon.shapes[word]
        if self._shape_classes[shape] == _UNKNOWN:
            self._shape_classes[shape] = self._classes.intern([test for test, mask in self._shapes if mask & shape])
        literals = self._literals.get(lexicon.keys[word])
        text, spelling = lexicon.texts[word], lexicon.spellings[word]
        regexes = self._regexes_from(text) if self._regexes else self._regexes
        if literals is None and not regexes:
            return self._shape_classes[shape]
        passed = self._shape_classes[shape]
        for test_id, written, case in literals or []:
            if lexicon.fits_case(word, written, case):
                passed = self._classes.with_member(passed, test_id)
        for test_id, pattern in regexes:
            if pattern.fits(spelling, budget) or (text != spelling and pattern.fits(text, budget)):
                passed = self._classes.with_member(passed, test_id)
        return passed

    def _regexes_from(self, text: str) -> list[tuple[int, TimedRegex]]:
        if not text.isascii():
            return self._regexes
        regexes = self._regexes_by_initial.get(text[0])
        if regexes is None:
            regexes = [each for each in self._regexes if each[1].may_fit_from(text[0])]
            self._regexes_by_initial[text[0]] = regexes
        return regexes

    def _with_passed(self, known: i64, group: _Conditions, token: i64, evaluator: Evaluator) -> i64:
        tokens = evaluator.document.tokens
        shape = tokens.lexicon.shapes[tokens.words[token]]
        if shape & group.shapes:
            bindings: list[object] = [evaluator.document.span(token, token + 1)]
            for test_id, wanted, conditions in group.tests:
                if shape & wanted and all(evaluator.is_true(condition, bindings) for condition in conditions):
                    known = self._classes.with_member(known, test_id)
        return known


def _dependencies(test: ShapeTest, program: Program) -> int:
    found = 0
    for part in [part for condition in test.conditions for part in walk(condition)]:
        if isinstance(part, Attribute):
            found |= _DEPENDENCIES.get(part.name, _PLACE)
        elif isinstance(part, (Metadata, Located)) or (
            isinstance(part, InList) and program.gazetteers[part.list_id].may_grow
        ):
            found |= _PLACE
    return _PLACE if found & _LABEL and program.takes_tokens else found
