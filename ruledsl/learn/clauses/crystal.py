"""CRYSTAL (Soderland et al. 1995): the most specific definitions, unified with the most similar until they err.

An instance passes the tests for its word and for every class above it, so the tests that two instances share are
their least general unification, and how many those are is their similarity.
"""

from __future__ import annotations

import random
from collections import defaultdict

from ruledsl.learn.clauses.constraints import Constraints
from ruledsl.learn.clauses.instances import CLAUSE
from ruledsl.learn.clauses.learner import ClauseLearner, fewest
from ruledsl.learn.clauses.seeds import Seed, covering, frames
from ruledsl.learn.clauses.table import Definition, Frame, Table, Test

_MOST_COMPARED = 150  # of the seeds that share a definition's trigger, and of the others; it keeps the time linear
_TRIES = 5  # the nearest that are tried before giving up; the paper tries one
_TRIGGERS = ("verb", "word")


class Learner(ClauseLearner):
    title = "CRYSTAL"
    usual_tolerance = 0.3

    def definitions(self, table: Table) -> list[Definition]:
        seeds = frames(table)
        unifier = _Unifier(table, seeds, Constraints(table, self.tolerance), self.task.seed)
        return fewest(table, covering(table, seeds, unifier.grow))


class _Unifier:
    def __init__(self, table: Table, seeds: list[Seed], constraints: Constraints, seed: int) -> None:
        self._table, self._constraints = table, constraints
        self._alike: defaultdict[tuple[str, Frame, frozenset[Test] | None], list[frozenset[Test]]] = defaultdict(list)
        for each in random.Random(seed).sample(seeds, len(seeds)):
            tests = each.tests()
            for key in (_trigger(tests), None):
                if len(alike := self._alike[each.shape, each.frame, key]) < _MOST_COMPARED:
                    alike.append(tests)

    def grow(self, seed: Seed) -> list[Definition]:
        first = definition = seed.definition(seed.tests())
        others = [each for key in (_trigger(first.tests), None) for each in self._alike[seed.shape, seed.frame, key]]
        while True:
            shared = dict.fromkeys(definition.tests & each for each in others if not definition.tests <= each)
            nearest = map(definition.having, sorted(shared, key=_weight, reverse=True)[:_TRIES])
            if (unified := next(filter(self._constraints.tolerates, nearest), None)) is None:
                return [self._trimmed(definition)] if self._constraints.tolerates(definition) else []
            definition = unified

    def _trimmed(self, definition: Definition) -> Definition:
        """Without what its instances share by chance, such as a date: the other roles that keep out no wrong hit."""
        fillers = {place for _, place in definition.frame}
        others = [it for it in definition.tests if it.place.path and it.place not in fillers]
        forms = [it for it in definition.tests if definition.shape == CLAUSE and it.name in ("voice", "governor")]
        return self._constraints.without_idle(definition, others + forms)


def _trigger(tests: frozenset[Test]) -> frozenset[Test]:
    return frozenset(each for each in tests if each.name in _TRIGGERS)


def _weight(tests: frozenset[Test]) -> int:
    """A shared verb or preposition says more than a shared noun, and that more than a class."""
    return sum(6 if each.name in _TRIGGERS else 2 if each.is_word else 1 for each in tests)
