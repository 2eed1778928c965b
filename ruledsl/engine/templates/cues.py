"""The log-linear model of whether two compatible templates tell of one thing."""

from __future__ import annotations

from typing import Final, final

from ruledsl.engine.document import Document
from ruledsl.engine.templates.conditions import Related
from ruledsl.engine.templates.earlier import gap_between
from ruledsl.engine.templates.slots import held_values
from ruledsl.engine.values import Template
from ruledsl.program import merge_cues
from ruledsl.program.program import Merge, MergeModel

UNIT: Final = 1_000_000  # log odds are kept in whole millionths, so that equal sums are equal in any order
_STEPS_A_PAIR: Final = 30


@final
class Pair:
    def __init__(self, earlier: Template, later: Template, cues: list[str], relations: list[int], odds: int) -> None:
        self.earlier = earlier
        self.later = later
        self.cues = cues  # the built-in ones that hold
        self.relations = relations
        self.odds = odds  # the sum of their weights


@final
class Cues:
    def __init__(self, stage: Merge, model: MergeModel, document: Document) -> None:
        self._model = model
        self._document = document
        self._culprit = f"the merge at {stage.place}"
        self._slots = document.program.templates[stage.template].slots
        self._related = {relation: Related(relation, document) for relation in model.relations}
        self._contents: dict[Template, list[set[object]]] = {}

    def pair(self, earlier: Template, later: Template) -> Pair:
        self._document.budget.spend(_STEPS_A_PAIR, self._culprit)
        cues = [merge_cues.ANY_PAIR, *self._agreement(earlier, later), self._distance(earlier, later)]
        cues += self._form(later)
        relations = [relation for relation, related in self._related.items() if related.holds(earlier, later)]
        weights = [self._model.cues[cue] for cue in cues] + [self._model.relations[each] for each in relations]
        return Pair(earlier, later, cues, relations, sum([round(weight * UNIT) for weight in weights]))

    def _agreement(self, earlier: Template, later: Template) -> list[str]:
        cues: list[str] = []
        adds = omits = False
        for slot, ours, theirs in zip(self._slots, self._content(earlier), self._content(later), strict=True):
            self._document.budget.spend(min(len(ours), len(theirs)), self._culprit)
            if not ours.isdisjoint(theirs):
                cues.append(merge_cues.same(slot.name))
            elif ours and theirs and slot.is_many:
                cues.append(merge_cues.different(slot.name))
            adds = adds or not theirs <= ours
            omits = omits or not ours <= theirs
        if not adds:
            cues.append(merge_cues.ADDS_NOTHING if omits else merge_cues.IDENTICAL)
        elif not omits:
            cues.append(merge_cues.REPEATS_ALL)
        return cues

    def _content(self, template: Template) -> list[set[object]]:
        """The keys of each slot's values. A nested template stands for the text and numbers in its own slots."""
        if template not in self._contents:
            self._contents[template] = [self._keys(values) for values in template.slots]
        return self._contents[template]

    def _keys(self, values: list[object]) -> set[object]:
        document = self._document
        keys: set[object] = set()
        for value in held_values(values):
            if not isinstance(value, Template):
                keys.add(document.key(value))
                continue
            inner = [
                (index, document.key(each))
                for index, slot in enumerate(document.program.templates[value.type_id].slots)
                if slot.kind not in ("choice", "template")
                for each in value.slots[index]
            ]
            document.budget.spend(len(inner), self._culprit)
            keys.update(inner)
            if not inner:
                keys.add(value)
        return keys

    def _distance(self, earlier: Template, later: Template) -> str:
        gap = gap_between(earlier, later, self._document, 0, self._culprit)
        return next(cue for cue, (most, _) in merge_cues.DISTANCES.items() if gap <= most)

    def _form(self, template: Template) -> list[str]:
        """What the determiner shows that it begins with, or else that stands just before it."""
        document = self._document
        if template.places:
            first = template.places[0].first
            opening = document.sentences[document.sentence_of(first)]
            for token in (first, max(first - 1, opening)):
                form = self._model.determiners.get(document.tokens.key(token))
                if form is not None:
                    return [form]
        return []
