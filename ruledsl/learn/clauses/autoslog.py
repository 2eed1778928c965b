"""AutoSlog (Riloff 1993): one pattern for each answer, from the first sentence in which a heuristic reaches it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ruledsl.learn.clauses.answers import Answer, Field
from ruledsl.learn.clauses.constraints import Constraints
from ruledsl.learn.clauses.heuristics import POSITIONS, trigger
from ruledsl.learn.clauses.learner import ClauseLearner, is_supported
from ruledsl.learn.clauses.seeds import singles
from ruledsl.learn.clauses.table import Definition, Table
from ruledsl.learn.covering import m_estimate


class Learner(ClauseLearner):
    title = "AutoSlog"

    def definitions(self, table: Table) -> list[Definition]:
        return reviewed(table, proposals(table), self.task.tolerance)


def proposals(table: Table) -> list[Definition]:
    ranks = {position: rank for rank, position in enumerate(POSITIONS)}
    best: dict[Answer, tuple[tuple[int, int], Definition]] = {}
    for seed in singles(table):
        [(_, place)], [answer] = seed.frame, seed.answers
        phrase, rank = seed.instance.phrase(place), ranks.get((seed.shape, place))
        if phrase is None or rank is None or not (tests := trigger(seed.shape, seed.instance, place)):
            continue
        if answer not in best or (phrase.sentence, rank) < best[answer][0]:
            best[answer] = (phrase.sentence, rank), seed.definition(tests)
    return list(dict.fromkeys(definition for _, definition in best.values()))


def reviewed(table: Table, definitions: Sequence[Definition], tolerance: float | None) -> list[Definition]:
    """Gives each its slot's class, and does the work of the person who would discard the troublesome ones."""
    constraints = Constraints(table, tolerance or 0.0)
    by_field: defaultdict[Field, list[Definition]] = defaultdict(list)
    for each in definitions:
        classes = constraints.of_fields(each) - each.tests
        each = constraints.without_idle(each.having(each.tests | classes), classes)
        if table.count(each)[0] and is_supported(table, each):
            by_field[each.frame[0][0]].append(each)
    if tolerance is not None:
        return [each for found in by_field.values() for each in found if constraints.tolerates(each)]
    return [each for field, found in by_field.items() for each in _best_prefix(table, field, found)]


def _best_prefix(table: Table, field: Field, definitions: list[Definition]) -> list[Definition]:
    """The most precise, down to where the field's F1 on the gold is highest."""
    ranked = sorted(definitions, key=lambda each: -m_estimate(*table.count(each), prior=0.3))
    right: set[Answer] = set()
    wrong, scores = set(), []
    for each in ranked:
        for hit in table.hits(each):
            right.update(hit.answers)
            if not hit.answers:
                wrong.add((hit.instance.parse, hit.extents))
        scores.append(len(right) / (len(right) + len(wrong) + len(table.fields.answers[field])))
    return ranked[: max(range(len(ranked)), key=lambda count: (scores[count], count)) + 1]
