"""Runs a `merge` stage: folds each template into the nearest earlier one that is compatible, or as is likeliest."""

from __future__ import annotations

from typing import Final, final

from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.stage import StageRunner
from ruledsl.engine.templates.conditions import Conditions
from ruledsl.engine.templates.cues import Cues, Pair
from ruledsl.engine.templates.earlier import Earlier, paths_in, profile, value_at
from ruledsl.engine.templates.likeliest import Likeliest
from ruledsl.engine.templates.slots import held_values
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Template
from ruledsl.program.program import Merge, MergeModel

MOST_WEIGHED: Final = 10  # earlier templates, for each later one


@final
class MergeRunner(StageRunner):
    def __init__(self, stage: Merge) -> None:
        self.stage = stage

    def run(self, evaluator: Evaluator) -> None:
        self.merge(evaluator.document)

    def merge(self, document: Document) -> Likeliest | None:
        """Gives the evidence, if the merge is by probability."""
        merging = Merging(self.stage, document)
        if self.stage.model is not None:
            return merging.by_probability(self.stage.model)
        merging.by_nearness()
        return None


@final
class Merging:
    """One stage in one document. Good for one call."""

    def __init__(self, stage: Merge, document: Document) -> None:
        self.templates = [each for each in document.live_templates() if each.type_id == stage.template]
        self._stage = stage
        self._document = document
        self._unifier = Unifier(document)
        self._conditions = Conditions(stage, document)

    def by_nearness(self) -> None:
        groups = self._groups()
        # Groups take turns, in document order, because they may share a nested template.
        for template in self.templates:
            if template in groups and template.merged_into is None:
                groups[template].take(template)

    def by_probability(self, model: MergeModel) -> Likeliest:
        culprit = f"the merge at {self._stage.place}"
        likeliest = Likeliest(self.templates, self.pairs(model), self._conditions, self._document, culprit)
        likeliest.fold(self._unifier)
        return likeliest

    def pairs(self, model: MergeModel) -> list[Pair]:
        """Each template with the nearest that it may merge with, and the cues of each pair."""
        groups, cues = self._groups(), Cues(self._stage, model, self._document)
        pairs: list[Pair] = []
        for template in self.templates:
            if template in groups:
                group = groups[template]
                pairs += [cues.pair(earlier, template) for earlier in group.nearest(template, MOST_WEIGHED)]
                group.shelve(template, group.last_sentence(template))
        return pairs

    def _groups(self) -> dict[Template, Earlier]:
        """The group of each template that is not alone in one."""
        templates, unifier, document = self.templates, self._unifier, self._document
        earlier: dict[Template, Earlier] = {}
        if len(templates) < 2:
            return earlier
        paths = paths_in(self._stage.template, document)
        shared = [path for path in paths if all(value_at(each, path[0]) is not None for each in templates)]
        optional = [path for path in paths if path not in shared]
        groups: dict[object, list[Template]] = {}
        for template in templates:
            on = self._on_keys(template, unifier, document)
            if on is not None:
                groups.setdefault(tuple(on + profile(template, shared, unifier)), []).append(template)
        for group in groups.values():
            if len(group) > 1:
                index = Earlier(self._stage, optional, self._conditions, unifier, document)
                earlier.update(dict.fromkeys(group, index))
        return earlier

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
