"""Fills a lattice from a document, a scope at a time, by a phase's tests."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.match.features import SourceTests
from ruledsl.engine.match.lattice import CLASS, Lattice
from ruledsl.engine.match.needs import NeedChecker
from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.engine.match.sharing import Share, SharedTests
from ruledsl.engine.match.spans import ReadyTest, SpanTester
from ruledsl.engine.match.tokens import TokenTests
from ruledsl.engine.positions import Positions
from ruledsl.engine.sets import EMPTY, RECORD, SetTable, lower_bound
from ruledsl.limits import Limits
from ruledsl.program.phases import (
    AnchorTest,
    InsideTest,
    LiteralTest,
    Phase,
    RegexTest,
    ShapeTest,
    SpanTest,
    TextTest,
)
from ruledsl.program.program import Program
from ruledsl.text.tokenizer import LINE_GAP, NO_GAP

_ANCHORS: Final = ["^", "$", "~", "LineStart", "LineEnd"]
_START: Final = 0
_END: Final = 1
_GLUE: Final = 2


@final
class LatticeFiller:
    """Holds a phase's tests, sorted by what they apply to."""

    def __init__(self, phase: Phase, program: Program, shared: SharedTests, limits: Limits) -> None:
        self.classes = classes = SetTable()
        self._is_parallel = [each.is_parallel for each in program.types]
        self._share = Share(shared, classes)
        self._tokens = TokenTests(self._share, classes, program)
        self._texts: list[tuple[int, TimedRegex]] = []
        by_list: dict[int, SourceTests] = {}
        by_type: dict[int, SourceTests] = {}
        sharing_types: set[int] = set()
        insides: dict[int, ReadyTest] = {}
        anchors: dict[int, int] = {}
        culprit = f"phase {phase.name}"
        for test_id, test in enumerate(phase.tests):
            if isinstance(test, (LiteralTest, ShapeTest, RegexTest)):
                self._tokens.add(test_id, test, culprit, limits.regex_seconds)
            elif isinstance(test, TextTest):
                self._texts.append((classes.intern([test_id]), TimedRegex(test.pattern, culprit, limits.regex_seconds)))
            elif isinstance(test, SpanTest):
                by_source = by_list if test.is_list else by_type
                if test.source not in by_source:
                    by_source[test.source] = SourceTests(classes, program)
                if shared.takes(test):
                    self._share.add(test_id, test)
                    sharing_types.add(test.source)
                else:
                    by_source[test.source].add(test_id, test)
            elif isinstance(test, InsideTest):
                insides[test_id] = ReadyTest(test.container)
            elif isinstance(test, AnchorTest):
                anchors[test_id] = _ANCHORS.index(test.anchor)
        self._by_list = [by_list.get(list_id) for list_id in range(len(program.gazetteers))] if by_list else []
        self._is_tested = vec[bool]([tests is not None for tests in self._by_list])
        self._types = vec[i64](by_type)
        self._by_type = list(by_type.values())
        self._is_sharing = vec[bool]([type_id in sharing_types for type_id in by_type])
        self._insides = list(insides.values())
        self._anchors = vec[i64](anchors.values())
        self._position_tests = [*insides, *anchors]
        self._needs = NeedChecker(phase, self._tokens.slow_tests, program, classes)

    def new_lattice(self) -> Lattice:
        return Lattice(self.classes, self._position_tests, self._is_parallel)

    def promise(self, document: Document, first: i64, last: i64) -> i64:
        """The needs that a scope's spans may meet, or -1 if no rule can match there whatever its words."""
        needs = self._needs
        spans = needs.offered_by_spans(document, first, last) if needs.may_fail else i64(0)
        return spans if not needs.may_fail or needs.are_met(spans | needs.any_token) else i64(-1)

    def add_scope(self, lattice: Lattice, tester: SpanTester, first: i64, last: i64, promise: i64) -> None:
        """With a promise, it is left out as soon as it is plain that no rule can match."""
        needs, document, edge_count = self._needs, tester.evaluator.document, lattice.edges.top
        may_fail = needs.may_fail and promise >= 0
        lattice.open_scope(first, last)
        classes, low, high = lattice.token_classes, first - lattice.origin, last - lattice.origin
        is_rough = self._tokens.classify(tester, classes, low, first, last, not may_fail)
        tokens: i64 = needs.offered_by_classes(classes, low, high, 1) if may_fail else i64(0)
        if may_fail and not needs.are_met(promise | tokens | (needs.slow if is_rough else i64(0))):
            return
        if is_rough:
            self._tokens.classify(tester, classes, low, first, last, True)
            tokens = needs.offered_by_classes(classes, low, high, 1)
        if self._by_list:
            self._add_entries(lattice, tester, first, last)
        self._add_annotations(lattice, tester, first, last)
        edges = lattice.edges
        if may_fail and not needs.are_met(
            tokens | needs.offered_by_classes(edges.cells, edge_count + CLASS, edges.top, RECORD)
        ):
            lattice.drop_edges(edge_count)
            return
        for edge_class, pattern in self._texts:
            _add_text_edges(lattice, document, first, last, edge_class, pattern)
        lattice.keep_scope(first, last)
        for index, container in enumerate(self._insides):
            _mark_inside(lattice, index, tester.positions_of(container), first, last)
        for index, anchor in enumerate(self._anchors):
            _mark_anchor(lattice, len(self._insides) + index, anchor, document.tokens.gaps, first, last)

    def _add_entries(self, lattice: Lattice, tester: SpanTester, first: i64, last: i64) -> None:
        document, is_tested = tester.evaluator.document, self._is_tested
        for found in document.lists.found:
            hits, lists = found.hits, found.hits.lists
            low = lower_bound(hits.firsts, 0, len(hits.firsts), first)
            for hit in range(lower_bound(hits.firsts, low, len(hits.firsts), last) - 1, low - 1, -1):
                if not is_tested[lists[hit]] or hits.lasts[hit] > last:
                    continue
                tests = self._by_list[lists[hit]]
                assert tests is not None
                edge_class = tests.classify_entry(found, hit, tester) if tests.has_conditions else tests.plain_class
                if edge_class != EMPTY:
                    lattice.add_edge(hits.firsts[hit], hits.lasts[hit], edge_class, found, hit)

    def _add_annotations(self, lattice: Lattice, tester: SpanTester, first: i64, last: i64) -> None:
        for number, tests in enumerate(self._by_type):
            positions = tester.evaluator.document.positions_of(self._types[number])
            firsts, is_sharing = positions.firsts, self._is_sharing[number]
            index = lower_bound(firsts, 0, len(firsts), first)
            while index < len(firsts) and firsts[index] < last:
                span = positions.spans[index]
                if span.last <= last:
                    edge_class = tests.classify(span, tester) if tests.has_conditions else tests.plain_class
                    if is_sharing:
                        edge_class = self.classes.union(edge_class, self._share.class_of_span(span, tester))
                    if edge_class != EMPTY:
                        lattice.add_edge(span.first, span.last, edge_class, span, 0)
                index += 1


def _mark_inside(lattice: Lattice, test: i64, containers: Positions, first: i64, last: i64) -> None:
    firsts, reaches = containers.firsts, containers.reaches
    index = max(lower_bound(firsts, 0, len(firsts), first + 1) - 1, i64(0))
    while index < len(firsts) and firsts[index] <= last:
        low, high = max(first, firsts[index]), min(reaches[index] - 1, last)
        if low <= high:
            lattice.mark(test, low, high)
            first = high + 1
        index += 1


def _mark_anchor(lattice: Lattice, test: i64, anchor: i64, gaps: vec[i64], first: i64, last: i64) -> None:
    if anchor == _START or anchor == _END:
        position = first if anchor == _START else last
        lattice.mark(test, position, position)
        return
    for position in range(first, last + 1):
        if gaps[position] == NO_GAP if anchor == _GLUE else gaps[position] >= LINE_GAP:
            lattice.mark(test, position, position)


def _add_text_edges(
    lattice: Lattice, document: Document, first: i64, last: i64, edge_class: i64, pattern: TimedRegex
) -> None:
    starts, ends = document.tokens.starts, document.tokens.ends
    base = starts[first]
    text = document.text[base : ends[last - 1]]
    token = first
    while token < last:
        # Searching skips all the tokens at which no match begins.
        start, end = pattern.search(text, starts[token] - base, document.budget)
        if start < 0:
            return
        token = lower_bound(starts, token, last, base + start)
        if token < last and starts[token] == base + start:
            final_token = lower_bound(ends, token, last, base + end)
            if ends[final_token] == base + end:
                lattice.add_edge(token, final_token + 1, edge_class, None, 0)
            token += 1
