"""Finds all the tests that an entry, annotation or token passes, by what is known of its features' values."""

from __future__ import annotations

from sys import intern
from typing import Final, final

import msgspec
from librt.vecs import extend, vec
from mypy_extensions import i64

from ruledsl.engine.entries import LOOSE_FEATURES, Found
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.spans import ReadyTest, SpanTester, entry_span
from ruledsl.engine.operations import Operation, is_plain, operation_of
from ruledsl.engine.sets import EMPTY, SetTable
from ruledsl.engine.values import Span, scalar_of
from ruledsl.program.expressions import (
    Attribute,
    Call,
    Comparison,
    Constant,
    Expression,
    InList,
    Located,
    Metadata,
    Variable,
    walk,
)
from ruledsl.program.phases import SpanTest
from ruledsl.program.program import Program
from ruledsl.text.folding import collapse, fold, number_value
from ruledsl.text.pair_map import ABSENT, PairMap

_UNKNOWN: Final = -1
_MOST_VALUES: Final = 5_000
_LONGEST_VALUE: Final = 40


@final
class _Feature:
    """The conditions that depend on this feature's value and on nothing else, each with its number."""

    def __init__(self, name: str) -> None:
        self.name: str = intern(name)
        self._is_plain = is_plain(name)
        self._by_text: dict[str | None, list[int]] = {}
        self._by_list: dict[int, list[int]] = {}
        self._negative: list[int] = []  # those of the above that hold for any other value
        self._others: list[tuple[int, Operation]] = []
        self._by_value: dict[object, int] = {}
        self._if_absent: i64 = _UNKNOWN
        self._if_usual: i64 = _UNKNOWN  # for a value that no condition names

    def add(self, number: int, condition: Expression) -> None:
        if isinstance(condition, Comparison) and (text := _compared_text(condition)) is not None:
            self._by_text.setdefault(text, []).append(number)
            self._negative += [number] if condition.operator == "!=" else []
        elif isinstance(condition, InList) and _is_feature(condition.target):
            self._by_list.setdefault(condition.list_id, []).append(number)
            self._negative += [number] if condition.negated else []
        else:
            self._others.append((number, operation_of(condition)))

    def holding(self, span: Span, tester: SpanTester, sets: SetTable) -> i64:
        """The set of those that hold."""
        value = span.features.get(self.name) if self._is_plain else tester.evaluator.attribute(span, self.name)
        if value is None:
            if self._if_absent == _UNKNOWN:
                self._if_absent = self._try(None, span, tester, sets)
            return self._if_absent
        # A number would be taken for a bool, and what a span stands for can change.
        if not (len(value) <= _LONGEST_VALUE if isinstance(value, str) else isinstance(value, bool)):
            tester.may_change = tester.may_change or type(value) is Span
            return self._try(value, span, tester, sets)
        held = self._by_value.get(value)
        if held is None:
            if len(self._by_value) >= _MOST_VALUES:
                self._by_value = {}
            held = self._by_value[value] = self._try(value, span, tester, sets)
        return held

    def _try(self, value: object, span: Span, tester: SpanTester, sets: SetTable) -> i64:
        held = i64(EMPTY) if value is None else self._look_up(scalar_of(value), tester.evaluator, sets)
        for number, condition in self._others:
            if tester.holds(span, condition):
                held = sets.with_member(held, number)
        return held

    def _look_up(self, value: object, evaluator: Evaluator, sets: SetTable) -> i64:
        named = self._by_text.get(evaluator.comparable_text(value)) if self._by_text else None
        if self._by_list:
            for list_id in evaluator.lists_holding(value):
                if list_id in self._by_list:
                    named = (named or []) + self._by_list[list_id]
        if named is not None:
            return sets.intern(list(set(named).symmetric_difference(self._negative)))
        if self._if_usual == _UNKNOWN:
            self._if_usual = sets.intern(self._negative)
        return self._if_usual


@final
class SourceTests:
    """Some tests of one list, type or shape."""

    def __init__(self, classes: SetTable, program: Program) -> None:
        self.plain_class: i64 = EMPTY
        self.has_conditions = False
        self._classes = classes  # which also holds the sets of conditions
        self._program = program
        self._features: list[_Feature] = []
        self._numbers: dict[bytes, int] = {}  # of conditions, since `=` on their classes takes 1 for true
        self._tests: dict[int, list[tuple[list[int], ReadyTest]]] = {}  # by the first of their numbers, or _UNKNOWN
        # By the set of conditions that hold: the class that is sure, and the tests that have more to try.
        self._sure = vec[i64]()
        self._unsure: dict[int, list[ReadyTest]] = {}
        self._by_listed = PairMap()  # by the number of a compiled entry's features, if the tests read nothing else
        self._reads_only_listed = True

    def add(self, test_id: int, test: SpanTest) -> None:
        if not test.conditions and not test.contents:
            self.plain_class = self._classes.with_member(self.plain_class, test_id)
            return
        self.has_conditions = True
        numbers: list[int] = []
        others: list[Expression] = []
        for condition in test.conditions:
            name = _only_feature(condition, self._program)
            if name is None:
                others.append(condition)
            else:
                numbers.append(self._number(name, condition))
        names = features_read(test, self._program)
        if not names or not all(is_plain(each) and each not in LOOSE_FEATURES for each in names):
            self._reads_only_listed = False
        rest = ReadyTest(SpanTest(test.is_list, test.source, tuple(others), test.contents), test_id)
        self._tests.setdefault(numbers[0] if numbers else _UNKNOWN, []).append((numbers, rest))

    def classify(self, span: Span, tester: SpanTester) -> i64:
        classes = self._classes
        held: i64 = EMPTY
        for feature in self._features:
            held = classes.union(held, feature.holding(span, tester, classes))
        if held >= len(self._sure) or self._sure[held] == _UNKNOWN:
            self._learn(held)
        passed = self._sure[held]
        if self._unsure and held in self._unsure:
            for test in self._unsure[held]:
                if tester.passes(span, test):
                    passed = classes.with_member(passed, test.id)
        return passed

    def classify_entry(self, found: Found, hit: i64, tester: SpanTester) -> i64:
        document = tester.evaluator.document
        if not self._reads_only_listed or found is not document.lists.found[0]:
            return self.classify(entry_span(document, found, hit), tester)
        number = found.trie.features_of(found.hits.entries[hit])
        passed = self._by_listed.get(number, 0)
        if passed == ABSENT:
            passed = self.classify(entry_span(document, found, hit), tester)
            self._by_listed.put(number, 0, passed)
        return passed

    def _number(self, name: str, condition: Expression) -> int:
        key = msgspec.msgpack.encode(condition)
        if key not in self._numbers:
            names = [feature.name for feature in self._features]
            if name not in names:
                self._features.append(_Feature(name))
            self._numbers[key] = len(self._numbers)
            self._features[names.index(name) if name in names else -1].add(self._numbers[key], condition)
        return self._numbers[key]

    def _learn(self, held: i64) -> None:
        classes = self._classes
        numbers: list[int] = [classes.member(n) for n in range(classes.offsets[held], classes.offsets[held + 1])]
        sure = self.plain_class
        for number in [_UNKNOWN, *numbers]:
            for needed, test in self._tests.get(number, []):
                if not all(classes.holds(held, each) for each in needed):
                    continue
                if test.conditions or test.contents:
                    self._unsure.setdefault(held, []).append(test)
                else:
                    sure = classes.with_member(sure, test.id)
        if held >= len(self._sure):
            self._sure = extend(self._sure, vec[i64]([_UNKNOWN] * (held + 1 - len(self._sure))))
        self._sure[held] = sure


def features_read(test: SpanTest, program: Program) -> list[str]:
    """Empty if the test depends on anything else."""
    names = [name for condition in test.conditions if (name := _only_feature(condition, program)) is not None]
    return names if len(names) == len(test.conditions) and not test.contents else []


def _is_feature(expression: Expression) -> bool:
    return isinstance(expression, Attribute) and isinstance(expression.target, Variable)


def _only_feature(condition: Expression, program: Program) -> str | None:
    """The name of the tested span's feature, if the condition depends on one and on nothing else."""
    parts = list(walk(condition))
    names: list[str] = [part.name for part in parts if isinstance(part, Attribute) and _is_feature(part)]
    for part in parts:
        if isinstance(part, (Metadata, Located)) or (isinstance(part, Call) and part.is_host):
            return None
        if isinstance(part, InList) and not program.gazetteers[part.list_id].is_fixed:
            return None
    is_all = len(names) == len([part for part in parts if isinstance(part, Variable)])
    return names[0] if is_all and len(set(names)) == 1 else None


def _compared_text(condition: Comparison) -> str | None:
    if condition.operator in ("=", "!=") and _is_feature(condition.left):
        text = condition.right.value if isinstance(condition.right, Constant) else None
        if isinstance(text, str) and number_value(text) is None:
            return collapse(fold(text))
    return None
