"""Logistic regression that chooses its own few terms, each a conjunction of binary columns.

Rows may be in groups, of which at most one is right. They then compete with each other and with a score of 0.

Each round ranks every column, alone and joined to each present term, by the gain that the loss's gradient and
curvature promise (as in McCallum's feature induction, 2003). It adds the best, refits all weights by Newton's method,
and drops the terms that no longer pay their cost. A term is a rule that someone has to read, so its cost is high.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, expm1
from typing import TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ruledsl.learn.conditions import Numbers

Reals: TypeAlias = NDArray[np.float64]
Term: TypeAlias = tuple[int, ...]  # columns, in order

_SHORTLIST = 60
_ADDED_A_ROUND = 8
_MOST_PARTS = 3
_PARENTS = 24
_PLACES = 2


class Settings(msgspec.Struct, frozen=True):
    most_terms: int
    rounds: int
    cost: float  # in nats, of a term, besides that of its columns
    ridge: float
    breadth_cost: float = 0.0  # of a term that holds in every row
    is_positive: bool = False  # whether weights must be


class Rows(msgspec.Struct, frozen=True):
    columns: sparse.csr_array
    labels: NDArray[np.bool_]
    counts: Reals  # how many rows of the corpus each stands for
    offsets: Reals  # what each scores before any term
    groups: Numbers  # rising from 0 by steps of 0 or 1


class Fit(msgspec.Struct, frozen=True):
    bias: float = 0.0
    terms: dict[Term, float] = {}


def fitted(rows: Rows, costs: Reals, settings: Settings, start: Sequence[Term] = ()) -> Fit:
    """`costs` are those of the columns. Weights are rounded as they will be written."""
    if not len(rows.labels):
        return Fit()
    search = _Search(rows, costs, settings)
    for term in start:
        search.add(term, 0.0)
    search.refit()
    for _ in range(settings.rounds):
        before = set(search.terms)
        search.extend()
        search.refit()
        if set(search.terms) == before:
            break
    bias, *weights = [round(float(each), _PLACES) for each in search.weights]
    return Fit(bias, {term: weight for term, weight in zip(search.terms, weights, strict=True) if weight})


def rows_holding(columns: sparse.csc_array, term: Term) -> Numbers:
    found: Numbers = columns.indices[columns.indptr[term[0]] : columns.indptr[term[0] + 1]]
    for column in term[1:]:
        found = np.intersect1d(found, rows_holding(columns, (column,)), assume_unique=True)
    return found


class _Search:
    def __init__(self, rows: Rows, costs: Reals, settings: Settings) -> None:
        self.rows, self.costs, self.settings = rows, costs, settings
        self.by_column = rows.columns.tocsc()
        least = 1 if rows.labels.sum() < 10 else 2
        self.usable = np.flatnonzero(np.diff(self.by_column.indptr) >= least)
        self.by_row = self.by_column[:, self.usable].tocsr()
        self.terms: list[Term] = []
        self.places = [np.arange(len(rows.labels))]  # of the bias, and then of each term
        share = (rows.counts[rows.labels].sum() + 0.5) / (rows.counts[~rows.labels].sum() + 0.5)
        self.weights: Reals = np.array([0.0 if rows.offsets.any() else np.log(share)])
        self.leaders = np.flatnonzero(np.diff(rows.groups, prepend=-1))  # the first row of each group
        self.scores: Reals = rows.offsets + self.weights[0]
        self.chances = self._judged(self.scores)[1]

    def add(self, term: Term, weight: float) -> None:
        self.terms.append(term)
        self.places.append(rows_holding(self.by_column, term))
        self.weights = np.append(self.weights, weight)
        self.scores[self.places[-1]] += weight
        self.chances = self._judged(self.scores)[1]

    def extend(self) -> None:
        """Each is weighed exactly, after those before it were added, so that near copies are passed over."""
        limit = len(self.terms) + _ADDED_A_ROUND
        trials = [(self._trial(term)[0], term) for term in self._shortlist()]
        for gain, term in sorted(trials, key=lambda each: -each[0]):
            if gain > 0 and len(self.terms) < limit:
                gain, weight = self._trial(term)
                if gain > 0:
                    self.add(term, weight)

    def refit(self) -> None:
        curvature = self._newton()
        inverse, weights = np.linalg.inv(curvature), self.weights.copy()
        costs = np.array([0.0, *map(self._cost, self.terms, self.places[1:])])
        kept = list(range(len(weights)))
        while len(kept) > 1:
            # What the loss would rise by if the others made up for it, as in Hassibi and Stork's pruning (1993).
            worth = weights[kept] ** 2 / (2 * inverse[kept, kept]) - costs[kept] / 2
            if self.settings.is_positive:
                worth[weights[kept] <= 0] = -np.inf
            worst = 1 + int(np.argmin(worth[1:]))
            if worth[worst] > 0 and len(kept) <= self.settings.most_terms + 1:
                break
            gone = kept.pop(worst)
            weights -= weights[gone] / inverse[gone, gone] * inverse[gone]
            inverse -= np.outer(inverse[gone], inverse[gone]) / inverse[gone, gone]
        if len(kept) < len(weights):
            self.terms = [self.terms[each - 1] for each in kept[1:]]
            self.places, self.weights = [self.places[each] for each in kept], weights[kept]
            self._newton()

    def _shortlist(self) -> list[Term]:
        slopes = self.rows.counts * (self.rows.labels - self.chances)
        bends = self.rows.counts * self.chances * (1 - self.chances)
        open_terms = [n for n, term in enumerate(self.terms, 1) if len(term) < _MOST_PARTS]
        parents = [0, *sorted(open_terms, key=lambda n: -bends[self.places[n]].sum())[:_PARENTS]]
        unsettled = np.abs(slopes) > 0.002
        design = self._design([self.places[n][unsettled[self.places[n]]] for n in parents])
        # One product gives both sums, entry for entry.
        sums = sparse.coo_array((design * (slopes + 1j * bends)) @ self.by_row)
        slope, columns = sums.data.real, self.usable[sums.col]
        gains = slope**2 / (2 * (sums.data.imag + self.settings.ridge + np.abs(slope) / 4)) - self.costs[columns]
        gains[sums.row > 0] -= self.settings.cost / 2
        if self.settings.is_positive:
            gains[slope < 0] = -np.inf
        found: dict[Term, None] = {}
        for pool in (np.flatnonzero(sums.row == 0), np.flatnonzero(sums.row > 0)):
            if len(pool) > _SHORTLIST:
                pool = pool[np.argpartition(-gains[pool], _SHORTLIST // 2)[: _SHORTLIST // 2]]
            for each in pool.tolist():
                parent = parents[sums.row[each]]
                found[tuple(sorted({*(self.terms[parent - 1] if parent else ()), int(columns[each])}))] = None
        return sorted(set(found) - set(self.terms))

    def _trial(self, term: Term) -> tuple[float, float]:
        """The gain, net of its cost, and the weight, were the term added and nothing else changed."""
        places, ridge, weight = rows_holding(self.by_column, term), self.settings.ridge, 0.0
        if not len(places):
            return -1.0, 0.0
        leaders = np.flatnonzero(np.diff(self.rows.groups[places], prepend=-1))
        shares = np.minimum(np.add.reduceat(self.chances[places], leaders), 1.0)
        counts, right = self.rows.counts[places[leaders]], self.rows.counts[places] @ self.rows.labels[places]
        for _ in range(4):
            moved = shares * exp(weight) / (1 + shares * expm1(weight))
            step = (right - counts @ moved - ridge * weight) / (counts @ (moved * (1 - moved)) + ridge)
            weight += max(-2.0, min(2.0, float(step)))
        gain = float(right * weight - counts @ np.log1p(shares * expm1(weight))) - ridge * weight**2 / 2
        return -1.0 if self.settings.is_positive and weight < 0 else gain - self._cost(term, places), weight

    def _cost(self, term: Term, places: Numbers) -> float:
        cost = self.settings.cost * (1 + len(term)) / 2 + sum(self.costs[each] for each in term)
        if self.settings.breadth_cost:
            cost += self.settings.breadth_cost * self.rows.counts[places].sum() / self.rows.counts.sum()
        return float(cost)

    def _newton(self) -> Reals:
        """Moves to the best weights for the present terms, and returns the curvature there."""
        design = self._design(self.places)
        by_row = design.T.tocsr()
        ridge = np.array([0.05, *[self.settings.ridge] * len(self.terms)])

        rows, size = self.rows, len(self.scores)

        def loss_at(weights: Reals) -> tuple[float, Reals, Reals]:
            scores = rows.offsets + by_row @ weights
            loss, chances = self._judged(scores)
            return loss + float(ridge @ weights**2) / 2, scores, chances

        loss, self.scores, self.chances = loss_at(self.weights)
        for _ in range(20):
            # In each group, the curvature is the covariance of the terms.
            masses = rows.counts * self.chances
            weighed = sparse.csr_array((masses[design.indices], design.indices, design.indptr), design.shape)
            members = (np.sqrt(rows.counts) * self.chances, np.arange(size), np.append(self.leaders, size))
            means = sparse.csr_array(members, (len(self.leaders), size)) @ by_row
            curvature: Reals = (weighed @ by_row).toarray() - (means.T @ means).toarray() + np.diag(ridge)
            step = np.linalg.solve(curvature, design @ (rows.counts * rows.labels - masses) - ridge * self.weights)
            while (tried := loss_at(self.weights + step))[0] > loss and np.abs(step).max() > 1e-6:
                step /= 2
            self.weights, (loss, self.scores, self.chances), gain = self.weights + step, tried, loss - tried[0]
            if gain < 0.5:
                break
        return curvature

    def _design(self, places: Sequence[Numbers]) -> sparse.csr_array:
        """A line for each term, with a 1 for each row in which it holds."""
        ends = np.cumsum([0, *map(len, places)])
        return sparse.csr_array((np.ones(ends[-1]), np.concatenate(places), ends), (len(places), len(self.scores)))

    def _judged(self, scores: Reals) -> tuple[float, Reals]:
        """The loss, and the chance that each row is right."""
        rows, odds = self.rows, np.exp(np.minimum(scores, 600))
        totals = 1 + np.add.reduceat(odds, self.leaders)
        loss = (rows.counts[self.leaders] * np.log(totals)).sum() - (rows.counts * scores)[rows.labels].sum()
        return float(loss), odds / totals[rows.groups]
