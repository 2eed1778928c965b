"""Boosted wrapper induction, after Freitag and Kushmerick (2000).

A detector is a prefix and a suffix, of words and wildcards, around a boundary. AdaBoost, with Schapire and Singer's
confidences, learns one set for where a field begins and one for where it ends. A span is extracted if
F(begin) * A(end) * H(length) passes a threshold, where F and A sum the confidences of the detectors that hold.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from math import exp, log, sqrt

import numpy as np
from scipy import sparse

from ruledsl.learn.conditions import Extent, Numbers
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.names import camel
from ruledsl.learn.weighted.cues import token_pattern
from ruledsl.learn.weighted.logistic import Reals, Term, rows_holding
from ruledsl.learn.weighted.printing import judged_rule
from ruledsl.learn.weighted.tables import Block, Index, Table, stretches
from ruledsl.overlaps import leftmost_longest

_ROUNDS = 100
_LOOKAHEAD = 3
_REACH = 4  # tokens on each side of a boundary
_BEAM = 3  # extensions that are followed up at each step
_SAMPLE = 10_000  # wrong tokens, by which extensions are ranked
_WRONG_SHARE = 0.7
_SMOOTHING = 0.5  # in labels
_RIGHT_SHARE = 0.12  # the labels' starting weight, as a share of the text's. With less, each detector fits one label
_KEPT_A_TEST = 0.9  # of a detector's score, so that a test must earn its place
_THRESHOLDS = [round(0.0101 * 1.4**step, 4) for step in range(22)]
_LONGEST = 200


class Learner(FieldLearner):
    title = "BWI"
    takes_pending = False

    def learn_field(self, corpus: Corpus, field: str) -> list[Part]:
        index, extents = Index(corpus, has_tags=False), corpus.fields[field]
        firsts, ends = np.array(extents, np.int64).T
        begin, end, length = (corpus.names.fresh(f"{camel(field)}{role}") for role in ("Begin", "End", "Length"))
        fore, aft = _Boundary(index, firsts, False), _Boundary(index, ends - 1, True)
        counts = Counter(min(size, _LONGEST) for size in (ends - firsts).tolist())
        shares = {size: max(round(count / len(extents), 4), 0.0001) for size, count in sorted(counts.items())}
        starts, lasts = stretches(index, np.flatnonzero(fore.sums), np.flatnonzero(aft.sums), max(shares))
        chances = np.array([shares.get(size, 0.0) for size in range(max(shares) + 1)])[lasts - starts + 1]
        products = fore.sums[starts] * aft.sums[lasts] * chances
        spans = list(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))
        threshold, found = _threshold(spans, products, set(extents))
        if not found:
            return []
        name, lengths = corpus.names.type(field), corpus.names.fresh(f"bwi_{field}_lengths")
        product = f"({begin} within it).weight * (it as {end}).weight * it.weight"
        stretch = f"(followed by {begin}) {{}} (preceded by {end})"
        return [
            f"summed {begin}, {end}\nhidden {begin}, {end}, {length}",
            LearnedPhase(
                corpus.names.fresh(f"bwi_{field}_boundaries"),
                [*fore.rules(begin, "begin"), *aft.rules(end, "end")],
                "all",
                note=f"{name}: detectors of its first and last tokens. The weights that one token gets are added.",
            ),
            LearnedPhase(
                lengths,
                [
                    LearnedRule(
                        stretch.replace("{}", "Token" if size == 1 else f"Token{{{size}}}"),
                        f"{length}{{weight = {share}}}",
                        name=f"of_{size}",
                    )
                    for size, share in shares.items()
                ],
                "all",
                note="From a beginning to an end. The weight is the share of the labels that have this length.",
            ),
            LearnedPhase(
                corpus.names.fresh(f"bwi_{field}"),
                [
                    judged_rule(
                        corpus,
                        f"it:{length} where {product} > {threshold}",
                        name,
                        found,
                        set(extents),
                        "wrapper",
                    )
                ],
                note="Raise the threshold for precision, and lower it for recall.",
            ),
        ]


class _Boundary:
    """The detectors of one end of a field, each of which marks the field's token at that end."""

    def __init__(self, index: Index, tokens: Numbers, is_last: bool) -> None:
        self._index = index
        self._rights = np.unique(tokens)
        self._is_right = np.zeros(index.corpus.size, dtype=bool)
        self._is_right[tokens] = True
        offsets = range(is_last - _REACH, is_last + _REACH)
        blocks = [Block(sheet, (n,)) for n in offsets for sheet in (index.words, index.tokens, index.line_ends)]
        self._table = Table(index.owners, blocks)
        self._places: dict[Term, tuple[Numbers, Numbers]] = {}
        wrongs = np.flatnonzero(index.is_token & ~self._is_right)
        sample = np.sort(np.random.default_rng(0).choice(wrongs, min(len(wrongs), _SAMPLE), replace=False))
        self._tokens = np.append(self._rights, sample)  # by row
        self._scale = len(wrongs) / max(len(sample), 1)
        matrix = self._table.matrix(self._tokens, self._tokens)
        self._columns = np.unique(matrix[: len(self._rights)].indices)  # a test that no label passes is of no use
        self._by_row = matrix[:, self._columns]
        self._by_column = self._by_row.tocsc()
        self._costs = self._table.costs[self._columns]
        # By column, how far from the boundary it reaches: into the prefix if negative, and else into the suffix.
        self._cues = cues = [self._table.cue(column) for column in self._columns.tolist()]
        self._reaches = np.array([it.offset - is_last + (it.kind == "token" and it.offset >= is_last) for it in cues])
        self._rows: dict[Term, tuple[Numbers, sparse.csc_array]] = {}
        self.detectors = self._boosted()
        self.sums: Reals = np.zeros(index.corpus.size)
        for term, confidence in self.detectors.items():
            self.sums[self.holding(term)] += confidence

    def rules(self, mark: str, name: str) -> list[LearnedRule]:
        rights = {(token, token + 1) for token in self._rights.tolist()}
        return [
            judged_rule(
                self._index.corpus,
                token_pattern([self._cues[column] for column in term]),
                f"{mark}{{weight = {confidence}}}",
                [(token, token + 1) for token in self.holding(term).tolist()],
                rights,
                f"{name}_{number}",
            )
            for number, (term, confidence) in enumerate(self.detectors.items(), 1)
        ]

    def holding(self, term: Term) -> Numbers:
        return np.sort(np.append(*self._hits(term)))

    def _boosted(self) -> dict[Term, float]:
        weights = self._index.is_token.astype(float)
        weights[self._rights] = max(_RIGHT_SHARE * weights.sum() / len(self._rights), 1)
        detectors: defaultdict[Term, float] = defaultdict(float)
        for _ in range(_ROUNDS):
            if not (term := self._grown(weights)):
                break
            rights, wrongs = self._hits(term)
            smoothing = _SMOOTHING * weights[self._rights].mean()
            confidence = log((weights[rights].sum() + smoothing) / (weights[wrongs].sum() + smoothing)) / 2
            if confidence < 0.01:
                break
            detectors[term] += confidence
            weights[rights] *= exp(-confidence)
            weights[wrongs] *= exp(confidence)
        return {term: round(detectors[term], 2) for term in sorted(detectors, key=lambda term: -detectors[term])}

    def _grown(self, weights: Reals) -> Term:
        """Adds tests to the prefix or the suffix, until `_LOOKAHEAD` more in a row do no better."""
        best: tuple[float, Term] = (0.0, ())
        frontier: list[Term] = [()]
        fruitless = 0
        while frontier and fruitless < _LOOKAHEAD:
            ranked = sorted((each for term in frontier for each in self._extensions(term, weights)), reverse=True)
            hopeful = []
            fruitless += 1
            for term in list(dict.fromkeys(term for _, term in ranked))[:_BEAM]:
                right, wrong = (sqrt(weights[each].sum()) * _KEPT_A_TEST ** len(term) for each in self._hits(term))
                if right - wrong > best[0]:
                    best, fruitless = (right - wrong, term), 0
                hopeful.append((right * _KEPT_A_TEST, term))
            frontier = [term for bound, term in hopeful if bound > best[0]]
        return best[1]

    def _extensions(self, term: Term, weights: Reals) -> list[tuple[float, Term]]:
        """The best few by one more test, as the sample has it. Any token that is passed over is a wildcard."""
        if term not in self._rows:
            rows = rows_holding(self._by_column, term) if term else np.arange(len(self._tokens))
            self._rows[term] = rows, self._by_row[rows].T
        rows, tests = self._rows[term]
        masses = weights[self._tokens[rows]]
        sums = tests @ np.where(rows < len(self._rights), masses, 1j * self._scale * masses)
        right, wrong = np.sqrt(sums.real), np.sqrt(sums.imag)
        held = self._reaches[list(term)]
        is_open = (self._reaches >= held.min(initial=0) - _LOOKAHEAD) & (
            self._reaches <= held.max(initial=0) + _LOOKAHEAD
        )
        is_open[list(term)] = False
        # The wrong tokens count for less than in the end, since later tests may shed them. Ties go to plain tests.
        columns = np.flatnonzero(is_open & (right > 0))
        promises = (right * (1 - self._costs / 100) - wrong * _WRONG_SHARE)[columns]
        best = np.argsort(-promises, kind="stable")[:_BEAM]
        return [(float(promises[each]), tuple(sorted([*term, int(columns[each])]))) for each in best.tolist()]

    def _hits(self, term: Term) -> tuple[Numbers, Numbers]:
        """The tokens that it marks rightly, and wrongly."""
        if term not in self._places:
            tokens = self._table.tokens_holding(self._columns[list(term)].tolist())
            is_right = self._is_right[tokens]
            self._places[term] = tokens[is_right], tokens[self._index.is_token[tokens] & ~is_right]
        return self._places[term]


def _threshold(spans: list[Extent], products: Reals, labels: set[Extent]) -> tuple[float, list[Extent]]:
    """Of a ladder of thresholds, the lowest whose F1 on the training text is near the best; and what it extracts."""
    trials = []
    for threshold in _THRESHOLDS:
        found = leftmost_longest(spans[n] for n in np.flatnonzero(products > threshold))
        trials.append((2 * len(labels.intersection(found)) / (len(found) + len(labels)), threshold, found))
    best = max(f1 for f1, _, _ in trials)
    return next((threshold, found) for f1, threshold, found in trials if f1 >= best - 0.005)
