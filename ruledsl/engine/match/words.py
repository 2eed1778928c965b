"""Gives each token its class: the set of a phase's token tests that it passes.

A word is classified once, through an index, however many tests the phase has.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.engine.sets import SetTable
from ruledsl.program.expressions import Attribute, InList, Metadata, walk
from ruledsl.program.phases import LiteralTest, RegexTest, ShapeTest
from ruledsl.text.folding import caseless
from ruledsl.text.lexicon import SHAPE_COUNT, Lexicon

_UNKNOWN: Final = -1
_ATTRIBUTES_OF_A_WORD: Final = ("text", "value", "length")


@final
class WordClassifier:
    def __init__(self, classes: SetTable) -> None:
        self._classes = classes
        self._literals: dict[str, list[tuple[int, str, int]]] = {}
        self._shapes: list[tuple[int, int]] = []
        self._regexes: list[tuple[int, TimedRegex]] = []
        self._by_word: list[tuple[int, ShapeTest]] = []
        self._by_token: list[tuple[int, ShapeTest]] = []
        self._shape_classes = vec[i64]([_UNKNOWN] * SHAPE_COUNT)
        self._word_classes = vec[i64]()
        self._lexicon: Lexicon | None = None  # whose words those are

    def add_literal(self, test_id: int, test: LiteralTest) -> None:
        self._literals.setdefault(caseless(test.spelling), []).append((test_id, test.spelling, test.case))

    def add_regex(self, test_id: int, test: RegexTest, culprit: str, seconds: float) -> None:
        self._regexes.append((test_id, TimedRegex(test.pattern, culprit, seconds)))

    def add_shape(self, test_id: int, test: ShapeTest) -> None:
        if not test.conditions:
            self._shapes.append((test_id, test.shape))
        else:
            (self._by_word if _depends_on_the_word_alone(test) else self._by_token).append((test_id, test))

    def classify(self, evaluator: Evaluator, classes: vec[i64], first: i64, last: i64) -> None:
        tokens = evaluator.document.tokens
        if tokens.lexicon is not self._lexicon:
            self._lexicon, self._word_classes = tokens.lexicon, vec[i64]()
        missing = len(tokens.lexicon.texts) - len(self._word_classes)
        if missing:
            self._word_classes = extend(self._word_classes, vec[i64]([_UNKNOWN] * missing))
        word_classes, words = self._word_classes, tokens.words
        for token in range(first, last):
            word = words[token]
            if word_classes[word] == _UNKNOWN:
                word_class = self._classify_word(tokens.lexicon, word, evaluator.document.budget)
                word_classes[word] = self._with_passed(word_class, self._by_word, token, evaluator)
            classes[token] = word_classes[word]
        if self._by_token:
            for token in range(first, last):
                classes[token] = self._with_passed(classes[token], self._by_token, token, evaluator)

    def _classify_word(self, lexicon: Lexicon, word: i64, budget: Budget) -> i64:
        shape = lexicon.shapes[word]
        if self._shape_classes[shape] == _UNKNOWN:
            self._shape_classes[shape] = self._classes.intern([test for test, mask in self._shapes if mask & shape])
        literals = self._literals.get(lexicon.keys[word])
        if literals is None and not self._regexes:
            return self._shape_classes[shape]
        passed = self._classes.items(self._shape_classes[shape])
        for test_id, written, case in literals or []:
            if lexicon.fits_case(word, written, case):
                passed.append(test_id)
        text, spelling = lexicon.texts[word], lexicon.spellings[word]
        for test_id, pattern in self._regexes:
            if pattern.fits(spelling, budget) or (text != spelling and pattern.fits(text, budget)):
                passed.append(test_id)
        return self._classes.intern(passed)

    def _with_passed(self, known: i64, tests: list[tuple[int, ShapeTest]], token: i64, evaluator: Evaluator) -> i64:
        if not tests:
            return known
        bindings: list[object] = [evaluator.document.span(token, token + 1)]
        passed = [
            test_id
            for test_id, test in tests
            if evaluator.document.tokens.has_shape(token, test.shape)
            and all(evaluator.holds(condition, bindings) for condition in test.conditions)
        ]
        return self._classes.union(known, self._classes.intern(passed))


def _depends_on_the_word_alone(test: ShapeTest) -> bool:
    # A list is not among them, since `add` can change it for one document.
    return not any(
        isinstance(part, (Metadata, InList)) or (isinstance(part, Attribute) and part.name not in _ATTRIBUTES_OF_A_WORD)
        for condition in test.conditions
        for part in walk(condition)
    )
