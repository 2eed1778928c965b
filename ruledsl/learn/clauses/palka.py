"""PALKA (Kim and Moldovan 1995): a phrasal pattern around a keyword, whose slots' classes are fitted to the corpus.

A frame starts with the classes of its example's own fillers. They are specialised, down to single words, while it
matches too much that is wrong, and generalised up the hierarchy while that takes in more that is right. An example
that is still not covered starts another frame on the same keyword, which is the paper's disjunction of classes.
"""

from __future__ import annotations

from ruledsl.learn.clauses.constraints import Constraints, nouns_on_path, path_of, traits_at
from ruledsl.learn.clauses.instances import CLAUSE, VERB
from ruledsl.learn.clauses.learner import ClauseLearner, fewest
from ruledsl.learn.clauses.seeds import Seed, covering, frames
from ruledsl.learn.clauses.table import Definition, Table


class Learner(ClauseLearner):
    title = "PALKA"
    usual_tolerance = 0.3

    def definitions(self, table: Table) -> list[Definition]:
        constraints = Constraints(table, self.tolerance)

        def grow(seed: Seed) -> list[Definition]:
            keywords = path_of(seed)
            if CLAUSE not in seed.shape and VERB not in seed.shape:
                keywords |= {each for each in traits_at(seed, nouns_on_path(seed)) if each.is_word}
            options = traits_at(seed, {place for _, place in seed.frame} | nouns_on_path(seed)) - keywords
            classes = {each for each in options if not each.is_word}
            if (fitted := constraints.specialised(seed.definition(keywords | classes), options)) is None:
                return []
            loose = options - constraints.of_fields(fitted)
            fitted = constraints.generalised(constraints.without_idle(fitted, loose & fitted.tests), loose, options)
            return [constraints.without_idle(fitted, options & fitted.tests)]

        return fewest(table, covering(table, frames(table), grow))
