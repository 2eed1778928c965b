"""Finds the earlier templates that a later one may merge with.

Comparing every pair would be quadratic, so each template has a profile: a key for each single value in it or in what
it nests. Those that differ in a key that all have go into separate groups. Within a group, the rarest of a template's
other keys picks the few that it is compared with.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable
from heapq import merge
from typing import Final, final

from ruledsl.engine.document import Document
from ruledsl.engine.templates.conditions import Conditions
from ruledsl.engine.templates.slots import first_value
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Template
from ruledsl.program.program import Merge, Slot

FAR: Final = 2**60  # from a template that lies nowhere
STEPS_A_COMPARISON: Final = 20
_MOST_PATHS: Final = 64

# The slots that lead from a template to one single value, and the last of them.
Path = tuple[list[int], Slot]


@final
class Earlier:
    """The templates of one group that later ones may fold into, indexed by slot value so that few are compared."""

    def __init__(
        self, stage: Merge, paths: list[Path], conditions: Conditions, unifier: Unifier, document: Document
    ) -> None:
        self._within = stage.within
        self._culprit = f"the merge at {stage.place}"
        self._paths = paths
        self._conditions = conditions
        self._unifier = unifier
        self._document = document
        self._clock = 0
        self._last_sentences: dict[Template, int] = {}
        # Each shelf maps its templates to when they last grew, in that order.
        self._shelves: dict[object, OrderedDict[Template, int]] = {}
        self._labels: dict[Template, list[object]] = {}

    def take(self, template: Template) -> None:
        """Fold it into the nearest that will have it, or else keep it."""
        last = self.last_sentence(template)
        nearest = self.nearest(template, 1)
        if nearest:
            self._unifier.fold(template, nearest[0])
            self._unshelve(nearest[0])
        self.shelve(nearest[0] if nearest else template, last)

    def shelve(self, template: Template, last_sentence: int) -> None:
        self._last_sentences[template] = max(last_sentence, self._last_sentences.get(template, 0))
        self._clock += 1
        self._labels[template] = [None, *enumerate(profile(template, self._paths, self._unifier))]
        for label in self._labels[template]:
            self._shelf(label)[template] = self._clock

    def last_sentence(self, template: Template) -> int:
        return max([self._document.sentence_of(place.last - 1) for place in template.places] or [0])

    def nearest(self, template: Template, most: int) -> list[Template]:
        """Those that it may merge with, the one that was mentioned last first."""
        found: list[Template] = []
        if self._conditions.opens(template):
            return found
        document, within = self._document, self._within
        first_sentence = document.sentence_of(template.places[0].first) if template.places else 0
        barred = self._conditions.barred_from(template)
        too_far: list[Template] = []
        for earlier, _ in self._candidates(template):
            document.budget.spend(STEPS_A_COMPARISON, self._culprit)
            if within is not None and first_sentence - self._last_sentences[earlier] > within:
                too_far.append(earlier)
            elif (
                earlier.merged_into is None
                and earlier not in barred
                and self._unifier.are_compatible(earlier, template)
                and (within is None or gap_between(earlier, template, document, within, self._culprit) <= within)
            ):
                found.append(earlier)
                if len(found) == most:
                    break
        for earlier in too_far:  # and further still from all that follow
            self._unshelve(earlier)
        return found

    def _candidates(self, template: Template) -> Iterable[tuple[Template, int]]:
        everyone = self._shelf(None)
        wanted = self._conditions.wanted_by(template)
        if wanted is not None:
            return sorted([(each, everyone[each]) for each in wanted if each in everyone], key=_clock_of, reverse=True)
        # A compatible template has the same value in each slot, or none. The rarest value leaves the fewest.
        shelves = [everyone]
        for index, family in enumerate(profile(template, self._paths, self._unifier)):
            if family is not None:
                fitting = [self._shelf((index, family)), self._shelf((index, None))]
                if sum(map(len, fitting)) < sum(map(len, shelves)):
                    shelves = fitting
        return merge(*[reversed(shelf.items()) for shelf in shelves], key=_clock_of, reverse=True)

    def _shelf(self, label: object) -> OrderedDict[Template, int]:
        if label not in self._shelves:
            self._shelves[label] = OrderedDict()  # a dict would step over its deleted entries
        return self._shelves[label]

    def _unshelve(self, template: Template) -> None:
        for label in self._labels.pop(template):
            del self._shelves[label][template]


def paths_in(type_id: int, document: Document) -> list[Path]:
    """The shallowest paths. Leaving some out costs only time."""
    types = document.program.templates
    paths: list[Path] = [([n], slot) for n, slot in enumerate(types[type_id].slots) if not slot.is_many]
    position = 0
    while position < len(paths) < _MOST_PATHS:
        steps, outer = paths[position]
        if outer.kind == "template":
            paths += [([*steps, n], slot) for n, slot in enumerate(types[outer.target].slots) if not slot.is_many]
        position += 1
    return [path for path in paths if path[1].kind != "template"]


def value_at(template: Template, steps: list[int]) -> object:
    value: object = template
    for step in steps:
        if not isinstance(value, Template):
            return None
        value = first_value(value.slots[step])
    return value


def profile(template: Template, paths: list[Path], unifier: Unifier) -> list[object]:
    keys: list[object] = []
    for steps, slot in paths:
        value = value_at(template, steps)
        keys.append(None if value is None else unifier.family(slot, value))
    return keys


def gap_between(earlier: Template, later: Template, document: Document, enough: int, culprit: str) -> int:
    """How many sentences apart they lie. The search stops at a distance of `enough` or less."""
    least = FAR
    for ours in reversed(earlier.places):
        for theirs in later.places:
            document.budget.spend(1, culprit)
            ahead = document.sentence_of(theirs.first) - document.sentence_of(ours.last - 1)
            behind = document.sentence_of(ours.first) - document.sentence_of(theirs.last - 1)
            least = min(least, max(ahead, behind, 0))
            if least <= enough:
                return least
    return least


def _clock_of(item: tuple[Template, int]) -> int:
    return item[1]
