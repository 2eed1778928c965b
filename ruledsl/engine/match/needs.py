"""Tells the scopes in which no rule of a phase can match, and the rules that cannot match in a window."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.sets import Buffer, Rows, SetTable, lower_bound
from ruledsl.program.phases import Needs, Phase, SpanTest
from ruledsl.program.program import Program

_NEED_BITS: Final = 62  # sharing a bit only lets more scopes through
_MOST_A_RULE: Final = 4
_MOST_RULES: Final = 200  # with more, nearly every scope has what some rule needs


@final
class NeedChecker:
    """What a scope offers is a set of bits, one for each need that something in it meets."""

    def __init__(self, phase: Phase, slow: list[int], program: Program, classes: SetTable) -> None:
        self._by_test = vec[i64]([0] * len(phase.tests))
        numbers: dict[int, int] = {}
        rules = [
            [numbers.setdefault(need, len(numbers)) for need in each[:_MOST_A_RULE]] for each in phase.needs.by_rule
        ]
        for need, number in numbers.items():
            for test_id in phase.needs.tests[need]:
                self._by_test[test_id] |= _bits([number])
        self._by_rule = vec[i64](sorted({_bits(needs) for needs in rules}))
        self.may_fail: bool = len(phase.rules) <= _MOST_RULES and 0 not in self._by_rule
        self._classes = classes
        self.any_token: i64 = 0  # all that tokens could offer
        self._by_class = vec[i64]()
        self._by_list = vec[i64]([0] * len(program.gazetteers))
        self._by_type = vec[i64]([0] * len(program.types))
        for test_id, test in enumerate(phase.tests):
            if isinstance(test, SpanTest):
                by_source = self._by_list if test.is_list else self._by_type
                by_source[test.source] |= self._by_test[test_id]
            else:
                self.any_token |= self._by_test[test_id]
        self.slow: i64 = 0  # what they could offer by the tests that depend on more than the word
        for test_id in slow:
            self.slow |= self._by_test[test_id]
        self._needs_lists = any(self._by_list)
        self._types = vec[i64]([type_id for type_id, bits in enumerate(self._by_type) if bits])

    def are_met(self, offered: i64) -> bool:
        for needed in self._by_rule:
            if needed & offered == needed:
                return True
        return False

    def offered_by_classes(self, classes: vec[i64], first: i64, last: i64, stride: i64) -> i64:
        table = self._classes
        for new in range(i64(len(self._by_class)), i64(len(table.offsets)) - 1):
            bits: i64 = 0
            for index in range(table.offsets[new], table.offsets[new + 1]):
                member = table.member(index)
                bits |= (
                    self._by_test[member] if member < len(self._by_test) else i64(0)
                )  # it also holds sets of conditions
            self._by_class = append(self._by_class, bits)
        by_class = self._by_class
        offered: i64 = 0
        while first < last:
            offered |= by_class[classes[first]]
            first += stride
        return offered

    def offered_by_spans(self, document: Document, first: i64, last: i64) -> i64:
        """As if they all passed their feature tests."""
        offered: i64 = 0
        for type_id in self._types:
            if document.positions_of(type_id).any_begins(first, last):
                offered |= self._by_type[type_id]
        if self._needs_lists:
            by_list = self._by_list
            for found in document.lists.found:
                firsts, lists = found.hits.firsts, found.hits.lists
                hit = lower_bound(firsts, 0, len(firsts), first)
                while hit < len(firsts) and firsts[hit] < last:
                    offered |= by_list[lists[hit]]
                    hit += 1
        return offered


@final
class RuleFilter:
    """Finds the likely rules from the tests that were passed, so that the others cost nothing."""

    def __init__(self, needs: Needs, test_count: i64) -> None:
        self.rules = Buffer()  # as `choose` last gave them
        self._by_rule = Rows(needs.by_rule)
        self._by_test = _inverse(needs.tests, test_count)
        self._by_rarest = _inverse([each[:1] for each in needs.by_rule], len(needs.tests))
        self._unconditional = vec[i64]([rule for rule, each in enumerate(needs.by_rule) if not each])
        self._met = Buffer()
        self._is_met = vec[bool]([False] * len(needs.tests))

    def offer(self, tests: Buffer) -> None:
        offsets, needs, is_met = self._by_test.offsets, self._by_test.cells, self._is_met
        for index in range(tests.size):
            test = tests.items[index]
            for cell in range(offsets[test], offsets[test + 1]):
                if not is_met[needs[cell]]:
                    is_met[needs[cell]] = True
                    self._met.push(needs[cell])

    def choose(self) -> Buffer:
        """The rules whose needs are met by what has been offered since the last time, in any order."""
        offsets, rules, met = self._by_rarest.offsets, self._by_rarest.cells, self._met
        self.rules.size = 0
        for rule in self._unconditional:
            self.rules.push(rule)
        for index in range(met.size):
            for cell in range(offsets[met.items[index]], offsets[met.items[index] + 1]):
                if self._is_likely(rules[cell]):
                    self.rules.push(rules[cell])
        while met.size:
            self._is_met[met.pop()] = False
        return self.rules

    def _is_likely(self, rule: i64) -> bool:
        offsets, needs = self._by_rule.offsets, self._by_rule.cells
        cell = offsets[rule] + 1
        while cell < offsets[rule + 1] and self._is_met[needs[cell]]:
            cell += 1
        return cell == offsets[rule + 1]


def _bits(needs: list[int]) -> i64:
    bits: i64 = 0
    for need in needs:
        bits |= i64(1) << (need % _NEED_BITS)
    return bits


def _inverse(rows: list[list[int]], count: i64) -> Rows:
    inverse: list[list[int]] = [[] for _ in range(count)]
    for index, row in enumerate(rows):
        for cell in row:
            inverse[cell].append(index)
    return Rows(inverse)
