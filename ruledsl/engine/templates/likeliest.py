"""Merges by probability: gathers compatible templates into small sets, and folds each set's likeliest configuration.

Sets are gathered from the likeliest pairs down, to a size at which every configuration can be weighed. If that parts
a likely pair, the merged templates are gathered again, with the summed odds of their parts.
"""

from __future__ import annotations

from typing import Final, final

from ruledsl.engine.document import Document
from ruledsl.engine.templates.conditions import Conditions
from ruledsl.engine.templates.configurations import Configuration, likeliest_configuration
from ruledsl.engine.templates.cues import Pair
from ruledsl.engine.templates.earlier import STEPS_A_COMPARISON
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Template

LARGEST_SET: Final = 8

# Two templates, the earlier first.
_Link = tuple[Template, Template]


@final
class Likeliest:
    def __init__(
        self, templates: list[Template], pairs: list[Pair], conditions: Conditions, document: Document, culprit: str
    ) -> None:
        self.pairs = pairs
        self.folded_by: dict[Template, Configuration] = {}
        self._order = {template: number for number, template in enumerate(templates)}
        self._conditions = conditions
        self._budget = document.budget
        self._culprit = culprit
        self._odds: dict[_Link, int] = {(pair.earlier, pair.later): pair.odds for pair in pairs}
        self._barred: set[_Link] = set()
        for related in conditions.unless:
            for template, partners in related.partners.items():
                self._barred.update([(template, other) for other in partners if related.is_of_pairs])

    def fold(self, unifier: Unifier) -> None:
        while True:
            count = len(self.folded_by)
            sets, is_cut = self._sets(unifier)
            for members in sets:
                self._fold_set(members, unifier)
            if not is_cut or len(self.folded_by) == count:
                return
            self._follow_merges()

    def _sets(self, unifier: Unifier) -> tuple[list[list[Template]], bool]:
        """Those with a likely pair in them, and whether a likely pair lies across two."""
        self._budget.spend(STEPS_A_COMPARISON * len(self._odds), self._culprit)
        set_of: dict[Template, list[Template]] = {}
        likely: list[Template] = []
        is_cut = False
        for (earlier, later), odds in sorted(self._odds.items(), key=_odds_of, reverse=True):
            ours, theirs = set_of.setdefault(earlier, [earlier]), set_of.setdefault(later, [later])
            if ours is theirs:
                continue
            if len(ours) + len(theirs) > LARGEST_SET:
                is_cut = is_cut or odds > 0
            elif self._may_join(earlier, later, unifier):
                ours += theirs
                set_of.update(dict.fromkeys(theirs, ours))
                likely += [earlier] * (odds > 0)
        by_first = {set_of[each][0]: set_of[each] for each in likely}
        return [sorted(members, key=self._place) for members in by_first.values()], is_cut

    def _fold_set(self, members: list[Template], unifier: Unifier) -> None:
        members = [each for each in members if each.merged_into is None]  # one may have merged as another's part
        self._budget.spend(3 ** len(members) // 2 + STEPS_A_COMPARISON * len(members) ** 2, self._culprit)
        odds: list[list[int | None]] = [
            [
                self._odds.get((earlier, later), 0) if self._may_join(earlier, later, unifier) else None
                for earlier in members[:number]
            ]
            for number, later in enumerate(members)
        ]
        configuration = likeliest_configuration(odds)
        for group in configuration.groups:
            for number in group[1:]:
                earlier, later = members[group[0]].survivor(), members[number]
                # Templates that agree in pairs may still clash together, through a nested one that they share.
                if later.merged_into is None and later is not earlier and unifier.are_compatible(earlier, later):
                    unifier.fold(later, earlier)
                    self.folded_by[later] = configuration

    def _may_join(self, earlier: Template, later: Template, unifier: Unifier) -> bool:
        if (earlier, later) in self._barred or self._conditions.opens(later):
            return False
        return unifier.are_compatible(earlier, later)

    def _follow_merges(self) -> None:
        self._budget.spend(len(self._barred), self._culprit)
        self._barred = {(first.survivor(), second.survivor()) for first, second in self._barred}
        summed: dict[_Link, int] = {}
        for (first, second), odds in self._odds.items():
            ours, theirs = first.survivor(), second.survivor()
            if ours is not theirs and ours in self._order and theirs in self._order:
                link = (ours, theirs) if self._place(ours) < self._place(theirs) else (theirs, ours)
                summed[link] = summed.get(link, 0) + odds
        self._odds = summed

    def _place(self, template: Template) -> int:
        return self._order[template]


def _odds_of(item: tuple[_Link, int]) -> int:
    return item[1]
