"""Takes a document through the stages, and notes what each did that the finished document no longer shows."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from ruledsl.engine.budget import Budget
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.resolver import CorefRunner
from ruledsl.engine.entities import Mention
from ruledsl.engine.entries import Found
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.fixpoint import InferRunner
from ruledsl.engine.match.actions import Match, entry_of
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.engine.runner import Runner
from ruledsl.engine.templates.merge import MergeRunner
from ruledsl.engine.values import Fact, Origin, Span, Template
from ruledsl.explain.merge_odds import MergeOdds, run_with_odds
from ruledsl.explain.replay import Replay
from ruledsl.explain.solutions import Solutions, slots_of
from ruledsl.program.phases import AddEntry, Link, Remove, SpanTest
from ruledsl.text.folding import caseless


class Hit(NamedTuple):
    """An entry of a list, where a match took it."""

    span: Span
    list_id: int
    entry: int
    added_by: Match | None


class MatchLog:
    def __init__(self) -> None:
        self.matches: list[Match] = []

    def matched(self, match: Origin, seconds: float) -> None:
        if isinstance(match, Match):
            self.matches.append(match)

    def searched(self, rule: str, seconds: float) -> None:
        pass


def run_with_details(stage: CorefRunner, evaluator: Evaluator) -> None:
    """The sieves say how they chose only while they are watched."""
    evaluator.document.observer = MatchLog()
    stage.run(evaluator)
    evaluator.document.observer = None


class History:
    def __init__(self, runner: Runner, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.document = evaluator.document
        self.parts: dict[Match, list[Span | Hit]] = {}  # the annotations and entries that each match took
        self.removed: dict[Span, Match] = {}
        self.votes: dict[Span, list[tuple[Origin, object]]] = {}  # the weights that a summed annotation got
        self.linkers: dict[tuple[Mention | None, Mention | None, str], Match] = {}  # by the link
        self.sieve_facts: dict[Fact, int] = {}  # those that built-in sieves assert, with their stages
        self.link_stages: list[int] = []  # parallel to the document's links
        self.link_details: dict[int, str] = {}  # how a sieve chose, by the link's index
        self.first_slots: dict[Template, list[list[object]]] = {}  # of every template, as it was made
        self.merged: dict[Template, list[tuple[Template, int]]] = {}  # what was folded into each, by which stage
        self.merge_facts: dict[tuple[Template, int], list[Fact]] = {}  # of `where`, by what was folded and the stage
        self.merge_odds: dict[int, MergeOdds] = {}  # by stage
        self.solutions = Solutions(evaluator, self.first_slots)
        self._runner = runner
        self._linking: list[tuple[Span, Span, Match]] = []  # of the phase that is running
        self._adders: dict[tuple[object, ...], Match] = {}
        self._hits: dict[Found, dict[tuple[int, int, int], list[int]]] = {}

    def run(self) -> None:
        document = self.document
        for index, stage in enumerate(self._runner.stages):
            standing = [each for each in self.first_slots if each.merged_into is None]
            if isinstance(stage, PhaseRunner):
                self._run_phase(stage)
            elif isinstance(stage, InferRunner):
                self.solutions.run(stage, index)
            elif isinstance(stage, CorefRunner):
                self._run_coref(stage, index)
            elif isinstance(stage, MergeRunner):
                self._run_merge(stage, index)
            else:
                stage.run(self.evaluator)
            self.link_stages += [index] * (len(document.entities.links) - len(self.link_stages))
            for template in document.templates:
                self.first_slots.setdefault(template, slots_of(template))
            for template in standing:
                if template.merged_into is not None:
                    self.merged.setdefault(template.merged_into, []).append((template, index))

    def _run_merge(self, runner: MergeRunner, index: int) -> None:
        facts = [
            (fact, [each.survivor() for each in fact.values if isinstance(each, Template)])
            for fact in self.document.facts
            if fact.relation in runner.stage.where
        ]
        if odds := run_with_odds(runner, self.document):
            self.merge_odds[index] = odds
        for fact, templates in facts:
            if len({each.survivor() for each in templates}) == 1:
                later = max(reversed(templates), key=Template.start)
                self.merge_facts.setdefault((later, index), []).append(fact)

    def _run_coref(self, stage: CorefRunner, index: int) -> None:
        document = self.document
        fact_count, link_count = len(document.facts), len(document.entities.links)
        run_with_details(stage, self.evaluator)
        self.sieve_facts.update(dict.fromkeys(document.facts[fact_count:], index))
        assert isinstance(document.discourse, Discourse)
        for number, (mention, _, sieve) in enumerate(document.entities.links[link_count:], link_count):
            if (markable := document.discourse.markable_of(mention)) and markable.sieve == sieve:
                self.link_details[number] = markable.detail

    def _run_phase(self, stage: PhaseRunner) -> None:
        document, log = self.document, MatchLog()
        document.observer = log
        effects = stage.match(self.evaluator)
        document.observer = None
        if log.matches:
            # Looking again must not bring the document nearer to its limits.
            budget, document.budget = document.budget, Budget(document.budget.limits, document.tokens.count)
            self._find_parts(Replay(stage, self.evaluator), deque(log.matches))
            for match in log.matches:
                self._note_actions(match)
            document.budget = budget
        votes = [(it, it.features.get("weight")) for it in effects.annotations if document.types.is_summed[it.type_id]]
        effects.commit()
        self._note_votes(votes)
        mention_at = document.entities.mention_at
        for span, target, match in self._linking:
            self.linkers.setdefault((mention_at(span), mention_at(target), match.name), match)
        self._linking.clear()

    def _note_votes(self, votes: list[tuple[Span, object]]) -> None:
        spans = [
            each for kind in {span.type_id for span, _ in votes} for each in self.document.positions_of(kind).spans
        ]
        sums = {(each.type_id, each.start, each.end): each for each in spans}
        for span, weight in votes:
            self.votes.setdefault(sums[span.type_id, span.start, span.end], []).append((span.origin, weight))

    def _find_parts(self, replay: Replay, pending: deque[Match]) -> None:
        for first, last in replay.scopes:
            if pending and first <= pending[0].first and pending[0].last <= last:
                replay.enter((first, last))
            while pending and first <= (match := pending[0]).first and match.last <= last:
                readings = replay.readings(match.rule, match.first)
                reading = next((each for each in readings if each.end == match.last and not each.failure), None)
                if reading is None:  # it is the match of another scope that overlaps this one
                    break
                self.parts[pending.popleft()] = self._parts_on(replay, reading.trail)

    def _parts_on(self, replay: Replay, trail: int) -> list[Span | Hit]:
        phase = replay.runner.phase
        parts: list[Span | Hit] = []
        for record in replay.edges(trail):
            test, span = phase.tests[phase.automata[-1].arguments[record.node]], replay.span_of(record.edge)
            if isinstance(test, SpanTest):
                parts.append(self._hit(span, test.source) if test.is_list else span)
        return parts

    def _hit(self, span: Span, list_id: int) -> Hit:
        founds = self.document.lists.found
        found, entry = next(
            (found, found.hits.entries[hit])
            for found in founds
            for hit in reversed(self._hits_in(found).get((span.first, span.last, list_id), []))
            if found.features_of(hit) == span.features
        )
        if found is founds[0]:
            return Hit(span, list_id, entry, None)
        return Hit(span, list_id, entry, self._adders[list_id, *map(caseless, found.trie.written_tokens(entry))])

    def _hits_in(self, found: Found) -> dict[tuple[int, int, int], list[int]]:
        if found not in self._hits:
            by_extent = self._hits.setdefault(found, {})
            for hit, (first, last) in enumerate(zip(found.hits.firsts, found.hits.lasts, strict=True)):
                by_extent.setdefault((first, last, found.list_of(hit)), []).append(hit)
        return self._hits[found]

    def _note_actions(self, match: Match) -> None:
        for action, names in match.rule.actions:
            if not isinstance(action, Remove | AddEntry | Link):
                continue
            for row in match.captures.rows(names, self.document.budget, match.name):
                self.evaluator.capture_counts = match.captures.counts
                if isinstance(action, AddEntry):
                    if entry := entry_of(self.evaluator.value(action.value, row), self.evaluator):
                        tokens, first, last = entry
                        self._adders.setdefault((action.list_id, *map(tokens.key, range(first, last))), match)
                    continue
                span = row[action.mention if isinstance(action, Link) else action.capture]
                if not isinstance(span, Span):
                    continue
                if isinstance(action, Link):
                    if isinstance(target := self.evaluator.value(action.target, row), Span):
                        self._linking.append((span, target, match))
                elif span in self.parts[match]:
                    self.removed.setdefault(span, match)
