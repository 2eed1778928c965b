"""A document as one phase sees it: classes of tokens, of edges that span tokens, and of positions."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.entries import Found
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.needs import NeedChecker
from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.engine.match.spans import ReadyTest, SourceTests, SpanTester, entry_span
from ruledsl.engine.match.words import WordClassifier
from ruledsl.engine.sets import EMPTY, SetTable, lower_bound
from ruledsl.engine.values import Span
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

NO_EDGE: Final = -1
_USUAL_EDGES: Final = 56  # as many as Python's quick allocator has room for


@final
class Lattice:
    """Filled a scope at a time. The edges from a position, and to it, are linked lists, the least preferred first."""

    def __init__(self, evaluator: Evaluator, has_edges: bool, classes: SetTable, is_parallel: list[bool]) -> None:
        count = evaluator.document.tokens.count
        self.document = evaluator.document
        self.tester = SpanTester(evaluator)
        self.token_classes = vec[i64]([EMPTY] * count)
        self.position_classes = vec[i64]([EMPTY] * (count + 1))
        self.edge_from = vec[i64]([NO_EDGE] * (count + 1))
        self.edge_to = self.edge_from[:] if has_edges else self.edge_from
        room = _USUAL_EDGES if has_edges else 0
        self.next_from = vec[i64](capacity=room)
        self.next_to = vec[i64](capacity=room)
        self.firsts = vec[i64](capacity=room)
        self.lasts = vec[i64](capacity=room)
        self.edge_classes = vec[i64](capacity=room)
        self.inside_classes = vec[i64]()  # by position, if the phase has such tests
        self._sources: list[Span | Found | None] = []
        self._hits = vec[i64](capacity=room)
        self._classes = classes
        self._is_parallel = is_parallel  # by type

    def add_edge(self, first: i64, last: i64, edge_class: i64, source: Span | Found | None, hit: i64) -> None:
        self.next_from = append(self.next_from, self.edge_from[first])
        self.next_to = append(self.next_to, self.edge_to[last])
        self.edge_from[first] = len(self.firsts)
        self.edge_to[last] = len(self.firsts)
        self.firsts = append(self.firsts, first)
        self.lasts = append(self.lasts, last)
        self.edge_classes = append(self.edge_classes, edge_class)
        self._hits = append(self._hits, hit)
        self._sources.append(source)

    def twins_of(self, edge: i64, test: i64) -> list[Span] | None:
        """If it is a parallel annotation, the others of its extent that pass the test, which is for one type."""
        span = self._sources[edge]
        if not isinstance(span, Span) or not self._is_parallel[span.type_id]:
            return None
        twins: list[Span] = []
        other = self.edge_from[span.first]
        while other != NO_EDGE:
            if other != edge and self.lasts[other] == span.last and self._classes.holds(self.edge_classes[other], test):
                twins.append(self.span_of(other))
            other = self.next_from[other]
        return twins[::-1]

    def span_of(self, edge: i64) -> Span:
        source = self._sources[edge]
        if source is None:
            return self.document.span(self.firsts[edge], self.lasts[edge])
        return source if isinstance(source, Span) else entry_span(self.document, source, self._hits[edge])


@final
class LatticeBuilder:
    """Holds a phase's tests, sorted by what they apply to."""

    def __init__(self, phase: Phase, program: Program, classes: SetTable, limits: Limits) -> None:
        self._classes = classes
        self._words = WordClassifier(classes, program)
        self._by_list = [SourceTests() for _ in program.gazetteers]
        self._by_type = [SourceTests() for _ in program.types]
        self._is_parallel = [each.is_parallel for each in program.types]
        self._has_lists = False
        self._has_types = False
        self._texts: list[tuple[int, TimedRegex]] = []
        self._insides: list[tuple[int, ReadyTest]] = []
        self._anchors: dict[str, int] = {}
        self._has_positions = len(phase.automata) > 1
        culprit = f"phase {phase.name}"
        for test_id, test in enumerate(phase.tests):
            if isinstance(test, LiteralTest):
                self._words.add_literal(test_id, test)
            elif isinstance(test, ShapeTest):
                self._words.add_shape(test_id, test)
            elif isinstance(test, RegexTest):
                self._words.add_regex(test_id, test, culprit, limits.regex_seconds)
            elif isinstance(test, TextTest):
                self._texts.append((classes.intern([test_id]), TimedRegex(test.pattern, culprit, limits.regex_seconds)))
            elif isinstance(test, SpanTest):
                tests = (self._by_list if test.is_list else self._by_type)[test.source]
                tests.add(test_id, test, classes, program.gazetteers)
                self._has_lists = self._has_lists or test.is_list
                self._has_types = self._has_types or not test.is_list
            elif isinstance(test, InsideTest):
                self._insides.append((classes.intern([test_id]), ReadyTest(test.container)))
                self._has_positions = True
            elif isinstance(test, AnchorTest):
                self._anchors[test.anchor] = classes.intern([test_id])
                self._has_positions = True
        self._is_tested = vec[bool]([each.has_conditions or each.plain_class != EMPTY for each in self._by_list])
        self._needs: NeedChecker | None = None
        if phase.needs is not None:
            self._needs = NeedChecker(phase.needs, phase.tests, self._words.slow_tests(), program, classes)

    def build(self, evaluator: Evaluator) -> Lattice:
        return Lattice(
            evaluator, self._has_lists or self._has_types or bool(self._texts), self._classes, self._is_parallel
        )

    def enter_scope(self, lattice: Lattice, first: i64, last: i64, may_give_up: bool) -> bool:
        """Fill the lattice there. With `may_give_up`, stop with False as soon as it is plain that no rule can match."""
        needs, edge_count = self._needs if may_give_up else None, len(lattice.firsts)
        spans: i64 = 0 if needs is None else needs.offered_by_spans(lattice.document, first, last)
        if needs is not None and not needs.are_met(spans | needs.any_token):
            return False
        self._words.classify(lattice.tester.evaluator, lattice.token_classes, first, last)
        if needs is not None and not needs.are_met(
            spans | needs.slow | needs.offered_by_classes(lattice.token_classes, first, last)
        ):
            return False
        self._words.refine(lattice.tester.evaluator, lattice.token_classes, first, last)
        if self._has_lists:
            self._add_entries(lattice, first, last)
        if self._has_types:
            self._add_annotations(lattice, first, last)
        if needs is not None and not needs.are_met(
            needs.offered_by_classes(lattice.token_classes, first, last)
            | needs.offered_by_classes(lattice.edge_classes, edge_count, len(lattice.firsts))
        ):
            return False
        for edge_class, pattern in self._texts:
            _add_text_edges(lattice, first, last, edge_class, pattern)
        if self._has_positions:
            self._classify_positions(lattice, first, last)
        return True

    def _classify_positions(self, lattice: Lattice, first: i64, last: i64) -> None:
        if self._insides and not len(lattice.inside_classes):
            lattice.inside_classes = self._classify_insides(lattice.document, lattice.tester)
        classes, positions, gaps = self._classes, lattice.position_classes, lattice.document.tokens.gaps
        glued = self._anchor("~")
        new_line = classes.union(self._anchor("LineStart"), self._anchor("LineEnd"))
        for position in range(first, last + 1):
            gap = gaps[position]
            positions[position] = glued if gap == NO_GAP else new_line if gap >= LINE_GAP else EMPTY
            if len(lattice.inside_classes):
                positions[position] = classes.union(positions[position], lattice.inside_classes[position])
        positions[first] = classes.union(positions[first], self._anchor("^"))
        positions[last] = classes.union(positions[last], self._anchor("$"))

    def leave_scope(self, lattice: Lattice, edge_count: i64) -> None:
        """Unlink the edges past `edge_count`, so that an overlapping scope does not have them twice."""
        for edge in range(len(lattice.firsts) - 1, edge_count - 1, -1):
            lattice.edge_from[lattice.firsts[edge]] = lattice.next_from[edge]
            lattice.edge_to[lattice.lasts[edge]] = lattice.next_to[edge]

    def _anchor(self, name: str) -> i64:
        return self._anchors.get(name, EMPTY)

    def _add_entries(self, lattice: Lattice, first: i64, last: i64) -> None:
        for found in lattice.document.lists.found:
            hits = found.hits
            low = lower_bound(hits.firsts, 0, len(hits.firsts), first)
            for hit in range(lower_bound(hits.firsts, low, len(hits.firsts), last) - 1, low - 1, -1):
                if not self._is_tested[hits.lists[hit]]:
                    continue
                tests = self._by_list[hits.lists[hit]]
                edge_class = tests.plain_class
                if tests.has_conditions:
                    edge_class = tests.classify(entry_span(lattice.document, found, hit), lattice.tester, self._classes)
                if edge_class != EMPTY:
                    lattice.add_edge(hits.firsts[hit], hits.lasts[hit], edge_class, found, hit)

    def _add_annotations(self, lattice: Lattice, first: i64, last: i64) -> None:
        document, tester = lattice.document, lattice.tester
        for index in range(document.annotations_before(first), document.annotations_before(last)):
            span = document.annotations[index]
            tests = self._by_type[span.type_id]
            edge_class = tests.classify(span, tester, self._classes) if tests.has_conditions else tests.plain_class
            if edge_class != EMPTY:
                lattice.add_edge(span.first, span.last, edge_class, span, 0)

    def _classify_insides(self, document: Document, tester: SpanTester) -> vec[i64]:
        classes = vec[i64]([EMPTY] * (document.tokens.count + 1))
        for inside, container in self._insides:
            reach: i64 = 0
            for span in tester.all_passing(container):
                for token in range(max(reach, span.first), span.last):
                    classes[token] = self._classes.union(classes[token], inside)
                reach = max(reach, span.last)
        return classes


def _add_text_edges(lattice: Lattice, first: i64, last: i64, edge_class: i64, pattern: TimedRegex) -> None:
    starts, ends = lattice.document.tokens.starts, lattice.document.tokens.ends
    base = starts[first]
    text = lattice.document.text[base : ends[last - 1]]
    token = first
    while token < last:
        # Searching skips all the tokens at which no match begins.
        start, end = pattern.search(text, starts[token] - base, lattice.document.budget)
        if start < 0:
            return
        token = lower_bound(starts, token, last, base + start)
        if token < last and starts[token] == base + start:
            final_token = lower_bound(ends, token, last, base + end)
            if ends[final_token] == base + end:
                lattice.add_edge(token, final_token + 1, edge_class, None, 0)
            token += 1
