"""Drives the engine's matcher over one phase, a scope at a time, without carrying out any action."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.actions import ReadyRule
from ruledsl.engine.match.captures import Captures
from ruledsl.engine.match.lattice import NO_EDGE
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.engine.match.readings import NO_END, NO_TRAIL, NOTHING_WATCHED
from ruledsl.engine.match.spans import SpanTester
from ruledsl.engine.values import Span


class Record(NamedTuple):
    """A capture that a walk opened or closed, or an edge that it took."""

    earlier: int
    node: int
    position: int
    edge: int


class Reading(NamedTuple):
    end: int
    trail: int
    failure: tuple[int, list[object]] | None  # the first `where` test that fails, and the spans that it fails for


class Replay:
    def __init__(self, runner: PhaseRunner, evaluator: Evaluator) -> None:
        self.runner = runner
        self.scopes = runner.scopes.of(evaluator.document)
        self.first = self.last = 0
        self._evaluator = evaluator
        self._tester = SpanTester(evaluator)
        self._walker = runner.new_walker(True)

    def enter(self, scope: tuple[int, int]) -> None:
        self.first, self.last = scope
        self._walker.lattice.clear()
        self.runner.filler.add_scope(self._walker.lattice, self._tester, self.first, self.last, -1)
        self._walker.liveness.find(self._evaluator.document.budget)

    def is_live(self, node: int, position: int) -> bool:
        """Whether what follows the node matches from here."""
        return self._walker.liveness.is_live(node, position)

    def span_of(self, edge: int) -> Span:
        return self._walker.lattice.span_of(edge, self._evaluator.document)

    def ends(self, node: int, position: int) -> Iterator[tuple[int, int]]:
        """Each end that can be reached, with its trail."""
        return self._walk(node, position, NOTHING_WATCHED)

    def readings(self, rule: ReadyRule, position: int) -> Iterator[Reading]:
        for end, trail in self._walk(rule.start, position, rule.watched if rule.conditions else NOTHING_WATCHED):
            yield Reading(end, trail, self._failure(rule, trail))

    def record(self, index: int) -> Record:
        return Record(*self._walker.trails.cells[index : index + 4])

    def all_records(self) -> Iterator[tuple[int, Record]]:
        """Those of every path of the latest walk, each after the one that it follows."""
        return ((index, self.record(index)) for index in range(0, self._walker.trails.top, 4))

    def path(self, trail: int) -> Iterator[Record]:
        """From the last to the first."""
        while trail != NO_TRAIL:
            record = self.record(trail)
            yield record
            trail = record.earlier

    def edges(self, trail: int) -> list[Record]:
        return [record for record in self.path(trail) if record.edge != NO_EDGE][::-1]

    def _walk(self, node: int, position: int, watched: vec[i64]) -> Iterator[tuple[int, int]]:
        walker = self._walker
        walker.reset()
        if self.is_live(node, position):
            walker.begin(node, position, watched)
            while (end := walker.next_end()) != NO_END:
                yield end, walker.trail

    def _failure(self, rule: ReadyRule, trail: int) -> tuple[int, list[object]] | None:
        if not rule.conditions:
            return None
        evaluator, captures = self._evaluator, Captures(rule.members)
        captures.read(self._walker, trail, evaluator.document)
        evaluator.culprit, evaluator.capture_counts = rule.name, captures.counts
        for index, (condition, names) in enumerate(rule.conditions):
            for row in captures.rows(names, evaluator.document.budget, rule.name):
                if not evaluator.is_true(condition, row):
                    return index, row
        return None
