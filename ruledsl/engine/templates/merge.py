"""Runs a `merge` stage: folds each template into the nearest earlier one that is compatible."""

from __future__ import annotations

from heapq import merge
from typing import Final, final

from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.stage import StageRunner
from ruledsl.engine.templates.filling import held_values
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Template
from ruledsl.program.program import Merge, Slot

_STEPS_A_COMPARISON: Final = 5


@final
class MergeRunner(StageRunner):
    def __init__(self, stage: Merge) -> None:
        self._stage = stage

    def run(self, evaluator: Evaluator) -> None:
        document = evaluator.document
        templates = [each for each in document.live_templates() if each.type_id == self._stage.template]
        if len(templates) < 2:
            return
        slots = document.program.templates[self._stage.template].slots
        unifier = Unifier(document)
        groups: dict[object, _Earlier] = {}
        for template in templates:
            group = self._group_of(template, slots, unifier, document)
            if group is None or template.merged_into is not None:
                continue
            if group not in groups:
                groups[group] = _Earlier(self._stage, slots, unifier, document)
            groups[group].take(template)

    def _group_of(self, template: Template, slots: list[Slot], unifier: Unifier, document: Document) -> object:
        """What the templates that it may merge with share; None if an `on` slot is unset."""
        group: list[object] = []
        for index in self._stage.on:
            values = held_values(template.slots[index])
            if not values:
                return None
            slot = slots[index]
            group.append(frozenset(map(document.key, values)) if slot.is_many else unifier.family(slot, values[0]))
        return tuple(group)


@final
class _Earlier:
    """The templates that later ones may fold into, indexed by slot value so that few are compared."""

    def __init__(self, stage: Merge, slots: list[Slot], unifier: Unifier, document: Document) -> None:
        self._within = stage.within
        self._culprit = f"the merge at {stage.place}"
        self._slots = slots
        self._unifier = unifier
        self._document = document
        self._clock = 0
        self._last_sentences: dict[Template, int] = {}
        # Each shelf maps its templates to when they last grew, in that order.
        self._shelves: dict[object, dict[Template, int]] = {}
        self._labels: dict[Template, list[object]] = {}

    def take(self, template: Template) -> None:
        first, last = self._sentences(template)
        kept = self._nearest(template, first)
        if kept is None:
            kept = template
        else:
            self._unifier.fold(template, kept)
            for label in self._labels[kept]:
                del self._shelves[label][kept]
        self._last_sentences[kept] = max(last, self._last_sentences.get(kept, 0))
        self._clock += 1
        self._labels[kept] = [None, *self._slot_labels(kept)]
        for label in self._labels[kept]:
            self._shelves.setdefault(label, {})[kept] = self._clock

    def _slot_labels(self, template: Template) -> list[tuple[int, object]]:
        labels: list[tuple[int, object]] = []
        for index, slot in enumerate(self._slots):
            if not slot.is_many:
                values = held_values(template.slots[index])
                labels.append((index, self._unifier.family(slot, values[0]) if values else None))
        return labels

    def _nearest(self, template: Template, first_sentence: int) -> Template | None:
        # A compatible template has the same value in each slot, or none. The rarest value leaves the fewest.
        shelves = [self._shelves.get(None, {})]
        for index, family in self._slot_labels(template):
            if family is not None:
                fitting = [self._shelves.get((index, family), {}), self._shelves.get((index, None), {})]
                if sum(map(len, fitting)) < sum(map(len, shelves)):
                    shelves = fitting
        too_far: list[Template] = []
        nearest: Template | None = None
        for earlier, _ in merge(*[reversed(shelf.items()) for shelf in shelves], key=_clock_of, reverse=True):
            self._document.budget.spend(_STEPS_A_COMPARISON, self._culprit)
            if self._within is not None and first_sentence - self._last_sentences[earlier] > self._within:
                too_far.append(earlier)
            elif (
                earlier.merged_into is None
                and self._unifier.are_compatible(earlier, template)
                and self._is_near(earlier, template)
            ):
                nearest = earlier
                break
        for earlier in too_far:  # and further still from all that follow
            for label in self._labels.pop(earlier):
                del self._shelves[label][earlier]
        return nearest

    def _sentences(self, template: Template) -> tuple[int, int]:
        sentence_of = self._document.sentence_of
        if not template.places:
            return 0, 0
        return sentence_of(template.places[0].first), max([sentence_of(place.last - 1) for place in template.places])

    def _is_near(self, earlier: Template, later: Template) -> bool:
        if self._within is None:
            return True
        document = self._document
        for ours in reversed(earlier.places):
            for theirs in later.places:
                document.budget.spend(1, self._culprit)
                ahead = document.sentence_of(theirs.first) - document.sentence_of(ours.last - 1)
                behind = document.sentence_of(ours.first) - document.sentence_of(theirs.last - 1)
                if max(ahead, behind) <= self._within:
                    return True
        return False


def _clock_of(item: tuple[Template, int]) -> int:
    return item[1]
