"""Tells the scopes in which no rule of a phase can match, from what they lack."""

from __future__ import annotations

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.sets import SetTable, lower_bound
from ruledsl.program.phases import Needs, SpanTest, Test
from ruledsl.program.program import Program


@final
class NeedChecker:
    """What a scope offers is a set of bits, one for each need that something in it meets."""

    def __init__(self, needs: Needs, tests: list[Test], slow: list[int], program: Program, classes: SetTable) -> None:
        self._by_test = vec[i64](needs.by_test)
        self._by_rule = vec[i64](needs.by_rule)
        self._classes = classes
        self.any_token: i64 = 0  # all that tokens could offer
        self._by_class = vec[i64]()
        self._by_list = vec[i64]([0] * len(program.gazetteers))
        self._by_type = vec[i64]([0] * len(program.types))
        for test_id, test in enumerate(tests):
            if isinstance(test, SpanTest):
                by_source = self._by_list if test.is_list else self._by_type
                by_source[test.source] |= self._by_test[test_id]
            else:
                self.any_token |= self._by_test[test_id]
        self.slow: i64 = 0  # what they could offer by the tests that depend on more than the word
        for test_id in slow:
            self.slow |= self._by_test[test_id]
        self._needs_lists = any(self._by_list)
        self._needs_types = any(self._by_type)

    def are_met(self, offered: i64) -> bool:
        for needed in self._by_rule:
            if needed & offered == needed:
                return True
        return False

    def offered_by_classes(self, classes: vec[i64], first: i64, last: i64) -> i64:
        table = self._classes
        for new in range(i64(len(self._by_class)), i64(len(table.offsets)) - 1):
            bits: i64 = 0
            for index in range(table.offsets[new], table.offsets[new + 1]):
                member = table.member(index)
                bits |= self._by_test[member] if member < len(self._by_test) else 0  # it also holds sets of rules
            self._by_class = append(self._by_class, bits)
        by_class = self._by_class
        offered: i64 = 0
        for index in range(first, last):
            offered |= by_class[classes[index]]
        return offered

    def offered_by_spans(self, document: Document, first: i64, last: i64) -> i64:
        """As if they all passed their feature tests."""
        offered: i64 = 0
        if self._needs_lists:
            for found in document.lists.found:
                firsts, lists = found.hits.firsts, found.hits.lists
                hit = lower_bound(firsts, 0, len(firsts), first)
                while hit < len(firsts) and firsts[hit] < last:
                    offered |= self._by_list[lists[hit]]
                    hit += 1
        if self._needs_types:
            for index in range(document.annotations_before(first), document.annotations_before(last)):
                offered |= self._by_type[document.annotations[index].type_id]
        return offered
