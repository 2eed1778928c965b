"""Chooses what to explain in a document, and unfolds the reasons for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ruledsl.diagnostics import listing, nearest
from ruledsl.documents import Document
from ruledsl.engine.entities import Entity, Mention
from ruledsl.engine.report import Reporter
from ruledsl.engine.templates.slots import held_values, place_of
from ruledsl.engine.values import Fact, Span, Template
from ruledsl.errors import UsageError
from ruledsl.explain.data import Explanation, Reason
from ruledsl.explain.history import History
from ruledsl.explain.reasons import Reasons
from ruledsl.explain.region import Region
from ruledsl.explain.step import Step
from ruledsl.explain.wording import Wording
from ruledsl.explain.written import Written
from ruledsl.inspecting import can_link
from ruledsl.program.program import Program
from ruledsl.ruleset import Ruleset

GREATEST_DEPTH = 100
_MOST_LISTED = 30
ENTITIES = "entities"


def check_subjects(subjects: Sequence[str], program: Program) -> None:
    known = [each.name for kind in (program.templates, program.relations, program.types) for each in kind]
    known += [ENTITIES] * can_link(program)
    slots = [f"{template.name}.{slot.name}" for template in program.templates for slot in template.slots]
    for subject in subjects:
        general = re.sub(r"-\d+\b", "", subject)
        if subject not in known and general not in (*slots, *(each.name for each in program.templates)):
            raise unknown(
                f"these rules make no template, slot, relation or annotation `{subject}`", subject, known + slots
            )


def unknown(message: str, name: str, known: list[str]) -> UsageError:
    near = nearest(name, known)
    choices = f"; there are {listing(known)}" if 0 < len(known) <= _MOST_LISTED else ""
    return UsageError(message + (f"; did you mean `{near}`?" if near else choices))


def explain(
    rules: Ruleset, written: Written, document: Document, subjects: Sequence[str], at: str | None, depth: int
) -> Explanation:
    check_subjects(subjects, rules.program)
    if not 0 <= depth <= GREATEST_DEPTH:
        raise UsageError(f"the depth must be from 0 to {GREATEST_DEPTH}, not {depth}")
    with rules.running(document) as (runner, arguments):
        history = History(runner, runner.open(*arguments))
        history.run()
        reporter, words = Reporter(history.document), Wording(history.evaluator)
        reporter.result(document.id)
        words.template_ids = reporter.template_ids
        choice = _Choice(history, Reasons(history, written, words), words, subjects, Region(document.text, at))
        seen: set[object] = set()
        found = [_unfolded(step._replace(subject=None), depth, seen, step.subject) for step in choice.found()]
        return Explanation(document.id, found, [_unfolded(step, depth, seen) for step in choice.discarded()])


def _unfolded(step: Step, depth: int, seen: set[object], also: object = None) -> Reason:
    reason, steps = step.reason, list(step.because())
    if steps and step.subject is not None and step.subject in seen:
        reason.omitted = "repeat"
    elif steps and depth == 0:
        reason.omitted = "depth"
    else:
        seen.update((step.subject, also))
        reason.because = [_unfolded(each, depth - 1, seen) for each in steps]
    return reason


class _Choice:
    def __init__(
        self, history: History, reasons: Reasons, words: Wording, subjects: Sequence[str], region: Region
    ) -> None:
        self._history = history
        self._document = history.document
        self._program = history.document.program
        self._reasons = reasons
        self._ids = words.template_ids
        self._subjects = set(subjects)
        self._region = region

    def found(self) -> list[Step]:
        """Unasked, annotations are explained only as grounds, unless there is nothing else."""
        steps = [step for template in self._ids for step in self._of_template(template)]
        if ENTITIES in self._subjects or (self._program.links_phrases and not self._subjects and not steps):
            steps += self._entities()
        steps += map(self._reasons.fact, self._facts())
        if self._subjects or not self._region.is_everywhere or not steps:
            steps += map(self._reasons.annotation, filter(self._is_asked_about, self._document.annotations))
        return steps

    def discarded(self) -> Iterator[Step]:
        for template in self._history.first_slots:
            is_lost = template.is_dropped and template.merged_into is None
            if is_lost and self._wants(self._program.templates[template.type_id].name) and self._touches(template):
                yield self._reasons.drop(template)
        yield from map(self._reasons.removal, filter(self._is_asked_about, self._history.removed))

    def _is_asked_about(self, span: Span) -> bool:
        declared = self._program.types[span.type_id]
        is_shown = bool(self._subjects) or not self._region.is_everywhere or not declared.is_hidden
        return is_shown and self._wants(declared.name) and self._region.touches(span)

    def _wants(self, *names: str) -> bool:
        return not self._subjects or not self._subjects.isdisjoint(names)

    def _touches(self, template: Template) -> bool:
        return self._region.touches(*template.places, *[place_of(each) for slot in template.slots for each in slot])

    def _of_template(self, template: Template) -> Iterator[Step]:
        declared = self._program.templates[template.type_id]
        names = declared.name, self._ids[template]
        if not self._touches(template):
            return
        if self._wants(*names):
            yield self._reasons.template(template)
        for index, slot in enumerate(declared.slots):
            if self._subjects and self._wants(*[f"{name}.{slot.name}" for name in names]):
                values = held_values(template.slots[index])
                yield from (self._reasons.slot(template, index, value) for value in values)
                yield from [] if values else [self._reasons.unset_slot(template, slot.name)]

    def _entities(self) -> list[Step]:
        entities = dict.fromkeys(mention.entity for mention in self._document.entities.mentions.values())
        mentions = [mention for entity in entities if len(entity.mentions) > 1 for mention in entity.mentions]
        mentions.sort(key=lambda mention: (mention.phrase.start, mention.phrase.end))
        asked: dict[Entity, list[Mention]] = {}
        for mention in self._region.chosen(mentions, lambda each: (each.phrase, each.span)):
            asked.setdefault(mention.entity, []).append(mention)
        is_whole = self._region.is_everywhere
        return [self._reasons.links.entity(entity, None if is_whole else some) for entity, some in asked.items()]

    def _facts(self) -> Iterator[Fact]:
        seen: set[object] = set()
        for fact in self._document.facts:
            signature = (fact.relation, *map(self._document.key, fact.values))
            relation = self._program.relations[fact.relation]
            is_wanted = self._wants(relation.name) and (bool(self._subjects) or not relation.is_hidden)
            if is_wanted and signature not in seen and self._region.touches(*map(place_of, fact.values)):
                seen.add(signature)
                yield fact
