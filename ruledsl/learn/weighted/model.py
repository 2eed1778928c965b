"""The weighted rules of one field: how they are fitted, and what they do to a corpus.

1. A few rules for each end mark the tokens at which the field may begin and end. They miss little, and pass much.
2. Each stretch from a start to an end is a candidate. Rules add weights to it for what lies before, within and after.
3. The sure candidates of a document are evidence about its others, which get a second round of weights.
"""

from __future__ import annotations

import msgspec
import numpy as np
from scipy import sparse
from scipy.special import expit

from ruledsl.learn.weighted.candidates import END_SHARE, Candidates, Ends, end_table, end_weights
from ruledsl.learn.weighted.labels import Labels, Mask
from ruledsl.learn.weighted.logistic import Fit, Reals, Rows, Settings, fitted, rows_holding
from ruledsl.learn.weighted.tables import Table, stretch_counts

# No sum of weights can equal a bound, so no rounding can move one across it.
SURE = 1.001
_END_RULES = Settings(most_terms=18, rounds=4, cost=1.5, ridge=3, breadth_cost=5, is_positive=True)
_SPAN_RULES = Settings(most_terms=90, rounds=16, cost=0.5, ridge=1.5)
_ECHO_RULES = Settings(most_terms=8, rounds=3, cost=1.5, ridge=0.7)
_LEAST_CHANCE = 0.0005
_MOST_ENDS_A_LABEL = 20
_MOST_CANDIDATES_A_LABEL = 60
_AMPLE_LABELS = 50
_MOST_ROWS = 60_000


class Model(msgspec.Struct, frozen=True):
    starts: Ends
    ends: Ends
    spans: Fit
    echoes: Fit


def fit_model(labels: Labels, seed: int) -> tuple[Model, Candidates, Reals]:
    """Also returns the candidates of the whole corpus, with their final weights."""
    random = np.random.default_rng(seed)
    starts, ends = _narrowed(labels, _fit_ends(labels, False, random), _fit_ends(labels, True, random))
    candidates = Candidates(labels, starts, ends)
    optional = set(labels.index.corpus.optional.get(labels.field, ()))
    is_usable = labels.is_training[candidates.firsts] & np.array(
        [it not in optional for it in candidates.extents], bool
    )

    def fit(table: Table, matrix: sparse.csr_array, among: Mask, weights: Reals, settings: Settings) -> Fit:
        rows = np.flatnonzero(among)
        rows = rows[np.argsort(contests[rows], kind="stable")]
        chances = np.where(contests[rows] < 0, 1.0, min(1.0, _MOST_ROWS / max(len(rows), 1)))
        taken = random.random(len(rows)) < chances
        rows, groups = rows[taken], np.unique(contests[rows[taken]], return_inverse=True)[1]
        sample = Rows(matrix[rows], candidates.is_right[rows], 1 / chances[taken], weights[rows], groups)
        return fitted(sample, table.costs, _eased(settings, labels))

    contests = candidates.contests()
    prior = END_SHARE * (starts.fit.bias + ends.fit.bias)
    spans = fit(candidates.table, candidates.matrix, is_usable, candidates.weights + prior, _SPAN_RULES)
    spans = Fit(round(spans.bias + prior, 2), spans.terms)
    weights = weighed(candidates.weights, candidates.matrix, spans)
    is_open = weights < SURE
    table, matrix = candidates.with_echoes(~is_open)
    echoes = fit(table, matrix, is_usable & is_open, weights, _ECHO_RULES)
    return Model(starts, ends, spans, echoes), candidates, np.where(is_open, weighed(weights, matrix, echoes), weights)


def weighed(weights: Reals, matrix: sparse.csr_array, fit: Fit) -> Reals:
    weights, columns = weights + fit.bias, matrix.tocsc()
    for term, weight in fit.terms.items():
        weights[rows_holding(columns, term)] += weight
    return weights


def _narrowed(labels: Labels, starts: Ends, ends: Ends) -> tuple[Ends, Ends]:
    """Long or dense labels let through more pairs than there is time or memory for, so their ends must weigh more."""
    opening, closing = end_weights(labels, starts.fit, False) * labels.is_training, end_weights(labels, ends.fit, True)
    most = min(_MOST_CANDIDATES_A_LABEL * len(labels.extents), 1.5 * labels.is_training.sum()) + 2000
    while True:
        firsts, lasts = np.flatnonzero(opening > starts.least), np.flatnonzero(closing > ends.least)
        if stretch_counts(labels.index, firsts, lasts, labels.longest).sum() <= most:
            return starts, ends
        starts, ends = (Ends(each.fit, round(each.least + 0.1, 3)) for each in (starts, ends))


def _eased(settings: Settings, labels: Labels) -> Settings:
    """A handful of labels could not pay for any rule under the usual ridge."""
    return msgspec.structs.replace(settings, ridge=settings.ridge * min(len(labels.extents) / _AMPLE_LABELS, 1))


def _fit_ends(labels: Labels, is_last: bool, random: np.random.Generator) -> Ends:
    """It fits a sample of the tokens, and then one that favours those which the first fit found hard."""
    table, is_end = end_table(labels, is_last), labels.mask(labels.ends - 1 if is_last else labels.firsts)
    count, tokens = int(is_end.sum()), np.flatnonzero(labels.is_training)
    fit, weights = Fit(), np.zeros(len(is_end))
    floor = (2 * count + 1000) / max(len(tokens), 1)
    for _ in range(2):
        hardness = 4 * expit(weights[tokens] + fit.bias) if fit.terms else 0.0
        chances = np.where(is_end[tokens], 1.0, np.minimum(floor + hardness, 1.0))
        taken = random.random(len(tokens)) < chances
        rows = tokens[taken]
        sample = Rows(
            table.matrix(rows, rows), is_end[rows], 1 / chances[taken], np.zeros(len(rows)), np.arange(len(rows))
        )
        fit = fitted(sample, table.costs, _eased(_END_RULES, labels), list(fit.terms))
        weights = end_weights(labels, fit, is_last)
    ranked = np.sort(weights[tokens])[::-1]
    crowded = (
        min(ranked[_MOST_ENDS_A_LABEL * count], ranked[0] - 0.01) if len(ranked) > _MOST_ENDS_A_LABEL * count else 0
    )
    return Ends(fit, round(round(float(max(np.log(_LEAST_CHANCE) - fit.bias, crowded, 0)), 2) + 0.001, 3))
