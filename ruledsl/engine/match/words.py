"""Finds the token tests that a word passes. It is classified once, through an index, however many there are."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.match.features import SourceTests
from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.engine.match.spans import SpanTester
from ruledsl.engine.sets import EMPTY, SetTable
from ruledsl.program.expressions import Attribute, Call, InList, Located, Metadata, walk
from ruledsl.program.phases import LiteralTest, ShapeTest, SpanTest
from ruledsl.program.program import Program
from ruledsl.text.folding import caseless
from ruledsl.text.lexicon import SHAPE_COUNT, Lexicon
from ruledsl.text.pair_map import ABSENT, PairMap
from ruledsl.text.tokenizer import Tokens

_UNKNOWN: Final = -1
# What a token test depends on, besides the token's shape.
ON_WORD: Final = 1
ON_LABEL: Final = 2
ON_PLACE: Final = 4
ON_CALL: Final = 8
_DEPENDENCIES: Final = {
    "text": ON_WORD,
    "value": ON_WORD,
    "length": ON_WORD,
    "pos": ON_LABEL,
    "tag": ON_LABEL,
    "lemma": ON_WORD | ON_LABEL,
}


@final
class TokenConditions:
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
class WordClassifier:
    """For tests that depend on no more than a word and its label. Serves one document after another."""

    def __init__(self, classes: SetTable, program: Program) -> None:
        self.classes = classes
        self._program = program
        self._literals: dict[str, list[tuple[int, str, int]]] = {}
        self._shapes: list[tuple[int, int]] = []
        self._regexes: list[tuple[int, TimedRegex]] = []
        self._regexes_by_initial: dict[str, list[tuple[int, TimedRegex]]] = {}
        self._by_word = TokenConditions(classes, program)
        self._by_label = TokenConditions(classes, program)
        self._by_reading = TokenConditions(classes, program)  # a word with a label
        self._shape_classes = vec[i64]([_UNKNOWN] * SHAPE_COUNT)
        self._label_classes = PairMap()  # by label and shape
        self._reading_classes = PairMap()
        self._word_classes = vec[i32]()
        self._lexicon: Lexicon | None = None  # whose words those are
        self._tagged = vec[i32]()
        self._tokens: Tokens | None = None  # whose classes those are

    def add(self, test_id: int, test: LiteralTest | ShapeTest) -> None:
        if isinstance(test, LiteralTest):
            self._literals.setdefault(caseless(test.spelling), []).append((test_id, test.spelling, test.case))
        elif not test.conditions:
            self._shapes.append((test_id, test.shape))
        elif (dependencies := dependencies_of(test, self._program)) & ON_LABEL:
            (self._by_reading if dependencies & ON_WORD else self._by_label).add(test_id, test)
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


def dependencies_of(test: LiteralTest | ShapeTest, program: Program) -> int:
    found = 0
    conditions = test.conditions if isinstance(test, ShapeTest) else ()
    for part in [part for condition in conditions for part in walk(condition)]:
        if isinstance(part, Attribute):
            found |= _DEPENDENCIES.get(part.name, ON_PLACE)
        elif isinstance(part, Call):
            found |= ON_CALL
        elif isinstance(part, (Metadata, Located)) or (
            isinstance(part, InList) and program.gazetteers[part.list_id].may_grow
        ):
            found |= ON_PLACE
    return ON_PLACE if found & ON_LABEL and program.takes_tokens else found
