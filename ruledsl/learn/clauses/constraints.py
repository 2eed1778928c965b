"""Moves the tests of a definition up and down the hierarchy of classes.

The hierarchy is read off the corpus: of two classes that a phrase is in, the one with more members is the higher.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache

from ruledsl.learn.clauses.answers import Field
from ruledsl.learn.clauses.instances import CLAUSE, Place, Trait
from ruledsl.learn.clauses.seeds import Seed
from ruledsl.learn.clauses.table import Definition, Table, Test, in_order
from ruledsl.learn.covering import m_estimate

_NEARLY_ALL = 0.85


class Constraints:
    def __init__(self, table: Table, tolerance: float) -> None:
        self._table = table
        self._tolerance = tolerance
        self._classes_of = cache(self._shared_classes)

    def tolerates(self, definition: Definition) -> bool:
        right, wrong = self._table.count(definition)
        return right > 0 and wrong <= self._tolerance * (right + wrong)

    def of_fields(self, definition: Definition) -> set[Test]:
        """The papers are told each slot's class. Here it is what nearly all its fills are."""
        return {Test(place, *trait) for field, place in definition.frame for trait in self._classes_of(field)}

    def specialised(self, definition: Definition, options: Iterable[Test]) -> Definition | None:
        """Add the test that removes most errors for the fewest right hits, until the errors can be tolerated."""
        while not self.tolerates(definition):
            wrong = self._table.count(definition)[1]
            narrower = [definition.having({*definition.tests, test}) for test in in_order(options)]
            counts = {each: count for each in narrower if (count := self._table.count(each))[0] and count[1] < wrong}
            if not counts:
                return None
            definition = max(counts, key=lambda each: self._merit(*counts[each]))
        return definition

    def generalised(self, definition: Definition, loose: set[Test], options: Iterable[Test]) -> Definition:
        """Drop a loose test, or exchange it for a higher class, for as long as that gains right hits."""
        while True:
            wider = [
                definition.having((definition.tests - {test}) | other)
                for test in in_order(loose & definition.tests)
                for other in [set(), *[{each} for each in in_order(options) if each.place == test.place]]
            ]
            best = max([definition, *filter(self.tolerates, wider)], key=lambda each: self._table.count(each)[0])
            if best == definition:
                return definition
            loose, definition = loose | (best.tests - definition.tests), best

    def without_idle(self, definition: Definition, tests: Iterable[Test]) -> Definition:
        """Without those of the tests that keep out no wrong hit. The narrowest are tried first."""
        wrong = self._table.count(definition)[1]
        for test in sorted(
            in_order(tests), key=lambda test: (test.is_list, self._table.breadth(definition.shape, test))
        ):
            if test.name == "is" and test.value in self._table.given:
                continue
            if self._table.count(wider := definition.having(definition.tests - {test}))[1] == wrong:
                definition = wider
        return definition

    def _merit(self, right: int, wrong: int) -> float:
        """What it gains beyond the errors that are tolerated, with precision to choose among those that gain none."""
        is_tolerable = right > 1 and wrong <= self._tolerance * (right + wrong)
        return right if is_tolerable else m_estimate(right, wrong, prior=0.0)

    def _shared_classes(self, field: Field) -> list[Trait]:
        fields = self._table.fields
        phrases = [each for each in fields.phrases[field] if fields.given_by(each, field)]
        counts = Counter(trait for each in phrases for trait in set(each.traits) if trait[0] != "lemma")
        return [trait for trait, count in counts.items() if count >= _NEARLY_ALL * len(phrases)]


def path_of(seed: Seed) -> set[Test]:
    """The words that lead to the seed's fillers, which trigger its pattern: verbs, prepositions and punctuation."""
    names = ("verb", "word", "negated") if seed.shape == CLAUSE else ("verb", "word", "negated", "voice")
    return {test for test in seed.tests() if test.name in names}


def traits_at(seed: Seed, places: Iterable[Place]) -> set[Test]:
    """The word and the classes of the phrases there."""
    phrases = [(place, seed.instance.phrase(place)) for place in places]
    return {Test(place, *trait) for place, phrase in phrases if phrase for trait in phrase.traits}


def nouns_on_path(seed: Seed) -> set[Place]:
    """The phrases that lie between the fillers, or that a filler hangs from: "the roof" in "the roof of the barn"."""
    fillers = {place for _, place in seed.frame}
    holders = {Place(place.item, place.path.rpartition(".")[0]) for place in fillers}
    return {each for each in (*holders, *map(Place, range(len(seed.shape)))) if seed.instance.phrase(each)} - fillers
