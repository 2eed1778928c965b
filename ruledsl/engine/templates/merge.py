"""Runs a `merge` stage: folds each template into the nearest earlier one that is compatible.

Comparing every pair would be quadratic, so each template has a profile: a key for each single value in it or in what
it nests. Those that differ in a key that all have go into separate groups. Within a group, the rarest of a template's
other keys picks the few that it is compared with.
"""

from __future__ import annotations

from collections import OrderedDict
from heapq import merge
from typing import Final, final

from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.stage import StageRunner
from ruledsl.engine.templates.slots import first_value, held_values
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Template
from ruledsl.program.program import Merge, Slot

_STEPS_A_COMPARISON: Final = 20
_MOST_PATHS: Final = 64

# The slots that lead from a template to one single value, and the last of them.
_Path = tuple[list[int], Slot]


@final
class MergeRunner(StageRunner):
    def __init__(self, stage: Merge) -> None:
        self._stage = stage

    def run(self, evaluator: Evaluator) -> None:
        document = evaluator.document
        templates = [each for each in document.live_templates() if each.type_id == self._stage.template]
        if len(templates) < 2:
            return
        unifier = Unifier(document)
        paths = _paths_in(self._stage.template, document)
        shared = [path for path in paths if all(_value_at(each, path[0]) is not None for each in templates)]
        optional = [path for path in paths if path not in shared]
        groups: dict[object, list[Template]] = {}
        for template in templates:
            on = self._on_keys(template, unifier, document)
            if on is not None:
                groups.setdefault(tuple(on + _profile(template, shared, unifier)), []).append(template)
        # Groups take turns, in document order, because they may share a nested template.
        earlier: dict[Template, _Earlier] = {}
        for group in groups.values():
            if len(group) > 1:
                earlier.update(dict.fromkeys(group, _Earlier(self._stage, optional, unifier, document)))
        for template in templates:
            if template in earlier and template.merged_into is None:
                earlier[template].take(template)

    def _on_keys(self, template: Template, unifier: Unifier, document: Document) -> list[object] | None:
        """None if an `on` slot is unset."""
        keys: list[object] = []
        for index in self._stage.on:
            values = held_values(template.slots[index])
            if not values:
                return None
            slot = document.program.templates[template.type_id].slots[index]
            keys.append(frozenset(map(document.key, values)) if slot.is_many else unifier.family(slot, values[0]))
        return keys


@final
class _Earlier:
    """The templates that later ones may fold into, indexed by slot value so that few are compared."""

    def __init__(self, stage: Merge, paths: list[_Path], unifier: Unifier, document: Document) -> None:
        self._within = stage.within
        self._culprit = f"the merge at {stage.place}"
        self._paths = paths
        self._unifier = unifier
        self._document = document
        self._clock = 0
        self._last_sentences: dict[Template, int] = {}
        # Each shelf maps its templates to when they last grew, in that order.
        self._shelves: dict[object, OrderedDict[Template, int]] = {}
        self._labels: dict[Template, list[object]] = {}

    def take(self, template: Template) -> None:
        first, last = self._sentences(template)
        kept = self._nearest(template, first)
        if kept is None:
            kept = template
        else:
            self._unifier.fold(template, kept)
            self._unshelve(kept)
        self._last_sentences[kept] = max(last, self._last_sentences.get(kept, 0))
        self._clock += 1
        self._labels[kept] = [None, *enumerate(_profile(kept, self._paths, self._unifier))]
        for label in self._labels[kept]:
            self._shelf(label)[kept] = self._clock

    def _shelf(self, label: object) -> OrderedDict[Template, int]:
        if label not in self._shelves:
            self._shelves[label] = OrderedDict()  # a dict would step over its deleted entries
        return self._shelves[label]

    def _unshelve(self, template: Template) -> None:
        for label in self._labels.pop(template):
            del self._shelves[label][template]

    def _nearest(self, template: Template, first_sentence: int) -> Template | None:
        # A compatible template has the same value in each slot, or none. The rarest value leaves the fewest.
        shelves = [self._shelf(None)]
        for index, family in enumerate(_profile(template, self._paths, self._unifier)):
            if family is not None:
                fitting = [self._shelf((index, family)), self._shelf((index, None))]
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
            self._unshelve(earlier)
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


def _paths_in(type_id: int, document: Document) -> list[_Path]:
    """The shallowest paths. Leaving some out costs only time."""
    types = document.program.templates
    paths: list[_Path] = [([n], slot) for n, slot in enumerate(types[type_id].slots) if not slot.is_many]
    position = 0
    while position < len(paths) < _MOST_PATHS:
        steps, outer = paths[position]
        if outer.kind == "template":
            paths += [([*steps, n], slot) for n, slot in enumerate(types[outer.target].slots) if not slot.is_many]
        position += 1
    return [path for path in paths if path[1].kind != "template"]


def _value_at(template: Template, steps: list[int]) -> object:
    value: object = template
    for step in steps:
        if not isinstance(value, Template):
            return None
        value = first_value(value.slots[step])
    return value


def _profile(template: Template, paths: list[_Path], unifier: Unifier) -> list[object]:
    keys: list[object] = []
    for steps, slot in paths:
        value = _value_at(template, steps)
        keys.append(None if value is None else unifier.family(slot, value))
    return keys


def _clock_of(item: tuple[Template, int]) -> int:
    return item[1]
