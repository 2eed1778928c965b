"""Splits what a test accepts into cases, and says which of a phase's tests each case is sure to pass."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ruledsl.compiler.lint.token_regexes import token_matches
from ruledsl.program.expressions import Comparison, Constant, Expression
from ruledsl.program.phases import LiteralTest, RegexTest, ShapeTest, SpanTest, Test
from ruledsl.text import lexicon
from ruledsl.text.folding import caseless
from ruledsl.text.lexicon import ANY_CASE, AS_WRITTEN_OR_CAPITALS, TOKEN, WORD, Lexicon

# A token of each combination of shapes that there is.
_ONE_OF_EACH_SHAPE = ("word", "Word", "WORD", "X", "7", "%", "'s", "eBay", "\u6771", "\u05d0X")
_MOST_COMPARED = 40  # regexes that a word is tried on, and feature tests that one is compared with
_REGEX_SECONDS = 0.05


class Case(NamedTuple):
    """What is known of a token."""

    sample: str | None
    shape: int
    key: str | None = None
    spelling: str | None = None
    is_capitals: bool = False

    def fits(self, written: str, case: int) -> bool:
        """Whether it is sure to match a written token that has the same key."""
        return case == ANY_CASE or self.spelling == written or (case == AS_WRITTEN_OR_CAPITALS and self.is_capitals)


ANY_TOKEN = Case(None, TOKEN)


class Cases:
    def __init__(self, tests: list[Test], words: Lexicon) -> None:
        self._tests = tests
        self._words = words
        self._literals: defaultdict[str, list[tuple[int, LiteralTest]]] = defaultdict(list)
        self._shapes: list[tuple[int, int]] = []
        self._regexes: list[tuple[int, str]] = []
        self._by_demand: defaultdict[object, list[int]] = defaultdict(list)
        self.passed_by = cache(self._passed_by)
        self.of_token_test = cache(self._of_token_test)
        self.implied_by = cache(self._implied_by)
        for test_id, test in enumerate(tests):
            if isinstance(test, LiteralTest):
                self._literals[caseless(test.spelling)].append((test_id, test))
            elif isinstance(test, RegexTest):
                self._regexes.append((test_id, test.pattern))
            elif isinstance(test, ShapeTest) and not test.conditions:
                self._shapes.append((test_id, test.shape))
            elif isinstance(test, ShapeTest | SpanTest):
                self._by_demand[_demands(test)[-1]].append(test_id)

    def exactly(self, text: str) -> Case:
        word = self._words.word_at(text, 0, len(text))
        shape = self._words.shapes[word]
        is_capitals = bool(shape & (lexicon.UPPER_WORD | lexicon.CAPITAL_LETTER))
        return Case(text, shape, self._words.keys[word], self._words.spellings[word], is_capitals)

    def of_literal(self, written: str, case: int) -> list[Case]:
        exact = self.exactly(written)
        if case == lexicon.EXACT_CASE or written.upper() == written.lower():
            return [exact]
        if case == ANY_CASE:
            return [Case(written, exact.shape & (TOKEN | WORD), exact.key)]
        capitals, key = self.exactly(written.upper()), exact.key or ""
        if capitals.key != key or key == "ss" or not capitals.is_capitals:
            return [exact, Case(None, exact.shape & (TOKEN | WORD), key, None, True)]
        # `i` and `ss` have a second capital form, as other letters outside ASCII may.
        has_one_form = key.isascii() and "i" not in key and "ss" not in key
        return [exact, capitals if has_one_form else capitals._replace(spelling=None)]

    def _of_token_test(self, test_id: int) -> list[Case]:
        test = self._tests[test_id]
        if isinstance(test, LiteralTest):
            return self.of_literal(test.spelling, test.case)
        if isinstance(test, ShapeTest):
            shapes = [(text, self.exactly(text).shape) for text in _ONE_OF_EACH_SHAPE]
            return [Case(None if test.conditions else text, shape) for text, shape in shapes if shape & test.shape]
        assert isinstance(test, RegexTest)
        matches = token_matches(test.pattern)
        if matches is None:
            return [ANY_TOKEN]
        return [Case(next((text for text in matches.samples if _fits(test.pattern, text)), None), matches.shape)]

    def _passed_by(self, case: Case) -> list[int]:
        passed = [test_id for test_id, shape in self._shapes if shape & case.shape]
        passed += [n for n, test in self._literals.get(case.key or "", ()) if case.fits(test.spelling, test.case)]
        if case.spelling is not None:
            passed += [n for n, pattern in self._regexes[:_MOST_COMPARED] if _fits(pattern, case.spelling)]
        return passed

    def _implied_by(self, test_id: int) -> list[int]:
        """The test, and those of the same list, type or shape that ask less of its features."""
        test = self._tests[test_id]
        if not isinstance(test, ShapeTest | SpanTest):
            return [test_id]
        others = {n for demand in _demands(test) for n in self._by_demand.get(demand, [])[:_MOST_COMPARED]}
        return [test_id, *[n for n in sorted(others - {test_id}) if _asks_no_more(self._tests[n], test)]]


def _demands(test: ShapeTest | SpanTest) -> list[object]:
    """Keys by which to find weaker tests: each is filed under its last."""
    source = (test.is_list, test.source) if isinstance(test, SpanTest) else None
    contents = test.contents if isinstance(test, SpanTest) else ()
    subjects = [bound[0] if (bound := _bound(each)) else each for each in test.conditions]
    return [source, *[(source, each) for each in (*contents, *subjects)]]


def _asks_no_more(weaker: Test, test: ShapeTest | SpanTest) -> bool:
    if isinstance(weaker, SpanTest) and isinstance(test, SpanTest):
        is_wider = set(weaker.contents) <= set(test.contents)
    elif isinstance(weaker, ShapeTest) and isinstance(test, ShapeTest):
        is_wider = weaker.shape in (TOKEN, test.shape)
    else:
        return False
    return is_wider and all(any(_implies(known, wanted) for known in test.conditions) for wanted in weaker.conditions)


def _implies(known: Expression, wanted: Expression) -> bool:
    ours, theirs = _bound(known), _bound(wanted)
    if ours is None or theirs is None:
        return known == wanted
    return ours[0] == theirs[0] and theirs[1] <= ours[1] and ours[2] <= theirs[2]


def _bound(condition: Expression) -> tuple[Expression, tuple[float, int], tuple[float, int]] | None:
    """What a comparison with a number tests, and its least and greatest values. An open end is nudged inwards."""
    if not isinstance(condition, Comparison) or not isinstance(condition.right, Constant):
        return None
    operator, number = condition.operator, condition.right.value
    if isinstance(number, bool | str) or operator == "!=":
        return None
    least = (float("-inf"), 0) if "<" in operator else (number, int(operator == ">"))
    greatest = (float("inf"), 0) if ">" in operator else (number, -int(operator == "<"))
    return condition.left, least, greatest


def _fits(pattern: str, text: str) -> bool:
    with suppress(TimeoutError, MemoryError):
        return _compiled(pattern).fullmatch(text, timeout=_REGEX_SECONDS) is not None
    return False


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    import regex

    return regex.compile(pattern)
