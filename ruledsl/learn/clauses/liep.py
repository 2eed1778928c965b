"""LIEP (Huffman 1996): a pattern is the syntactic path between two fillers, and its words grow into lists."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ruledsl.errors import UsageError
from ruledsl.learn.clauses.answers import Answer
from ruledsl.learn.clauses.constraints import Constraints, nouns_on_path, path_of, traits_at
from ruledsl.learn.clauses.learner import ClauseLearner, fewest
from ruledsl.learn.clauses.seeds import LONGEST_PATH, Seed, covering, pairs, shortest_first
from ruledsl.learn.clauses.table import Definition, Table, Test, in_order
from ruledsl.learn.covering import m_estimate

_MOST_PATHS = 3


class Learner(ClauseLearner):
    title = "LIEP"
    usual_tolerance = 0.3

    def definitions(self, table: Table) -> list[Definition]:
        seeds = shortest_first(pairs(table))
        if not seeds:
            raise UsageError(
                "LIEP learns relations, and the gold has none: no two fills of a template, or spans of different "
                f"types, are noun phrases in one clause or within {LONGEST_PATH} phrases and words of each other"
            )
        constraints = Constraints(table, self.tolerance)
        paths: defaultdict[frozenset[Answer], list[Seed]] = defaultdict(list)
        for seed in seeds:
            paths[seed.answers].append(seed)

        def grow(seed: Seed) -> list[Definition]:
            found = [each for path in paths[seed.answers][:_MOST_PATHS] if (each := _pattern(path, constraints))]
            return sorted(found, key=lambda each: -m_estimate(*table.count(each)))[:1]

        patterns = covering(table, [found[0] for found in paths.values()], grow)
        joined = with_word_lists(patterns)
        return fewest(table, [constraints.without_idle(it, constraints.of_fields(it) & it.tests) for it in joined])


def _pattern(seed: Seed, constraints: Constraints) -> Definition | None:
    """The path, with its slots' classes. If that errs too often, the nouns on it are held to their classes or words."""
    path = seed.definition(path_of(seed))
    classes = constraints.of_fields(path) & seed.tests()
    options = traits_at(seed, {place for _, place in seed.frame} | nouns_on_path(seed))
    found = constraints.specialised(path.having(path.tests | classes), options)
    return found and constraints.without_idle(found, found.tests & options - classes)


def with_word_lists(patterns: Sequence[Definition]) -> list[Definition]:
    """Joins the patterns that differ in only one word, the largest family first."""
    families: defaultdict[tuple[Definition, Test], dict[Definition, str]] = defaultdict(dict)
    for pattern in patterns:
        for test in in_order(pattern.tests):
            if test.is_word and (word := str(test.value)).islower() and word.replace(" ", "").isalpha():
                families[pattern.having(pattern.tests - {test}), test._replace(value=())][pattern] = word
    left, joined = dict.fromkeys(patterns), []
    for (rest, test), members in sorted(families.items(), key=lambda family: -len(family[1])):
        if len(words := {each: word for each, word in members.items() if each in left}) > 1:
            joined.append(rest.having({*rest.tests, test._replace(value=tuple(sorted(words.values())))}))
            for each in words:
                del left[each]
    return [*joined, *left]
