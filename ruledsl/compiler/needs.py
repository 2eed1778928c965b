"""Works out what a scope must hold for a rule to match in it, so that the engine can pass over most scopes and rules.

A need is a set of tests, at least one of which some token, entry or annotation must pass.
"""

from __future__ import annotations

from itertools import zip_longest
from typing import TypeAlias

from ruledsl.compiler import terms
from ruledsl.compiler.terms import Term
from ruledsl.program.phases import LiteralTest, Needs, RegexTest, ShapeTest, SpanTest, Test
from ruledsl.text.lexicon import CAPITAL_LETTER, NUMBER, UPPER_WORD

# How often its tests are likely to pass, and the tests.
_Need: TypeAlias = tuple[int, frozenset[Test]]

_MOST_A_RULE = 7
_SHORT_WORD = 3
_RARE, _COMMON = 1, 30


def needs_of(patterns: list[Term], tests: list[Test]) -> Needs:
    finder, ids = _Finder(), {test: index for index, test in enumerate(tests)}
    numbers: dict[frozenset[Test], int] = {}
    by_rule = [[numbers.setdefault(need, len(numbers)) for _, need in finder.find(pattern)] for pattern in patterns]
    return Needs([sorted(ids[test] for test in need) for need in numbers], by_rule)


class _Finder:
    def __init__(self) -> None:
        self._known: dict[int, list[_Need]] = {}  # a `define` is one term wherever it is used

    def find(self, term: Term) -> list[_Need]:
        """The rarest first."""
        if id(term) not in self._known:
            distinct = dict.fromkeys(self._all(term))
            self._known[id(term)] = sorted(distinct, key=lambda need: need[0])[:_MOST_A_RULE]
        return self._known[id(term)]

    def _all(self, term: Term) -> list[_Need]:
        match term:
            case terms.Step() if frequency := _frequency(term.test):
                return [(frequency, frozenset([term.test]))]
            case terms.Chain():
                return [need for item in term.items for need in self.find(item)]
            case terms.Either() if all(choices := [self.find(item) for item in term.items]):
                # Any need of each choice will do: take the rarest of each, then the next, and so on.
                rows = [[need or choices[n][0] for n, need in enumerate(row)] for row in zip_longest(*choices)]
                return [(sum(cost for cost, _ in set(row)), frozenset().union(*[t for _, t in row])) for row in rows]
            case terms.Loop(least=least) if least:
                return self.find(term.item)
            case terms.Capturing() | terms.Look(is_negated=False):
                return self.find(term.item)
        return []


def _frequency(test: Test) -> int | None:
    """None for what nearly every scope has, or for what is found only once a scope is scanned."""
    match test:
        case LiteralTest():
            return _COMMON if len(test.spelling) <= _SHORT_WORD else _RARE
        case SpanTest():
            return _RARE if test.is_list or test.conditions else _COMMON // 2
        case RegexTest():
            return _RARE
        case ShapeTest() if test.conditions or test.shape in (NUMBER, UPPER_WORD, CAPITAL_LETTER):
            return _COMMON
    return None
