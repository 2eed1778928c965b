"""Induces the rules that tell the right points for a tag from the wrong ones.

A seed's most specific rule has all the terms of its window, and its generalisations are their subsets. A beam goes
through those from the shortest, as there are too many to list. Each term is a row of bits, one for each point of the
sample, so that one array operation counts the hits of all the ways to lengthen a rule.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import compress, islice
from math import log
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ruledsl.learn.conditions import Condition, Numbers
from ruledsl.learn.covering import cover
from ruledsl.learn.lp2.windows import Term, Terms

Row: TypeAlias = NDArray[np.uint64]

_BEAM = 5  # for each of two measures
_MOST_TERMS = 5
_MOST_SEEDS = 400  # for one tag, which keeps the time linear in the corpus
_MISTAKES_FOR_A_HIT = 0.5
_KEPT_ROWS = 1024
_WORD = 64
_COSTS = {"pos": 1.6, "lemma": 1.1, "class": 1.1, "point": 0.9}  # of two equal rules, the plainer wins
_COST_OF_DISTANCE = 0.8


class Standard(NamedTuple):
    """What a rule must reach. Its quality is its precision, had it made `doubt` more mistakes for each term."""

    quality: float
    doubt: float
    support: int
    kept: int  # how many generalisations of one seed


class Generalisation(NamedTuple):
    terms: tuple[Term, ...]
    covered: Numbers  # indexes of right points
    quality: float


class _State(NamedTuple):
    chosen: tuple[int, ...]  # indexes of the seed's terms
    cost: float
    right: int
    wrong: int
    quality: float


class Sample:
    def __init__(self, terms: Terms, anchor: int, right: Numbers, wrong: Numbers) -> None:
        self._terms, self._anchor = terms, anchor
        self._right, self._wrong = right, wrong
        self._split = -(-len(right) // _WORD)  # the words of a row that hold the right points
        self._width = self._split + -(-len(wrong) // _WORD)
        self._points = np.concatenate([right, wrong])
        self._places = np.concatenate([np.arange(len(right)), np.arange(len(wrong)) + self._split * _WORD])
        self._index = np.full(terms.corpus.size, -1)
        self._index[self._points] = np.arange(len(self._points))
        offsets = terms.corpus.offsets
        documents = offsets.searchsorted(self._points, "right")
        self._room_before, self._room_after = self._points - offsets[documents - 1], offsets[documents] - self._points
        self._row = lru_cache(_KEPT_ROWS)(self._row_of)

    def rules(self, standard: Standard, chance: random.Random) -> list[Generalisation]:
        """Covers the right points. The best rule is first."""
        budget = iter(range(_MOST_SEEDS))

        def grow(seed: int, _: Collection[int]) -> list[Generalisation]:
            return [] if next(budget, None) is None else self._generalised(int(self._right[seed]), standard)

        seeds = chance.sample(range(len(self._right)), len(self._right))
        found = cover(seeds, grow, lambda rule: rule.covered.tolist())
        return list(self._pruned(sorted(found, key=lambda rule: -rule.quality)))

    def _pruned(self, rules: list[Generalisation]) -> Iterator[Generalisation]:
        """A rule may look good only by the hits that it shares with better ones, so it is judged by what it adds."""
        tagged = np.zeros(self._width, np.uint64)
        for rule in rules:
            hits = np.bitwise_and.reduce([self._row(term) for term in rule.terms])
            added = np.bitwise_count(hits & ~tagged)
            if added[self._split :].sum() <= added[: self._split].sum() * _MISTAKES_FOR_A_HIT:
                tagged |= hits
                yield rule

    def _generalised(self, seed: int, standard: Standard) -> list[Generalisation]:
        terms = self._terms.around(seed, self._anchor)
        rows = np.array([self._row(term) for term in terms], np.uint64).reshape(len(terms), self._width)
        good = sorted(self._search(terms, rows, standard), key=lambda state: -state.quality)
        found: dict[bytes, Generalisation] = {}
        kept: list[set[int]] = []
        for state in good:
            if any(each <= set(state.chosen) or each >= set(state.chosen) for each in kept):
                continue
            row = np.bitwise_and.reduce(rows[state.chosen, : self._split])
            if (key := row.tobytes()) not in found:
                covered = np.flatnonzero(np.unpackbits(row.view(np.uint8)))
                chosen = [terms[each] for each in state.chosen]
                shared = list(compress(terms, ~(row & ~rows[:, : self._split]).any(axis=1)))
                found[key] = Generalisation((*chosen, *_shapes_between(chosen, shared)), covered, state.quality)
                kept.append(set(state.chosen))
                if len(found) == standard.kept:
                    break
        return list(found.values())

    def _search(self, terms: list[Term], rows: Row, standard: Standard) -> list[_State]:
        """The generalisations that reach the standard, of those that the beam meets."""
        costs = np.array([_cost(term, self._anchor) for term in terms])
        tokens = np.array([np.nan if test.kind == "point" else offset for offset, test in terms])
        prior = len(self._right) / (len(self._points) + 1)
        beam, seen, good = [_State((), 0.0, len(self._right), len(self._wrong) + 1, 0.0)], set(), []
        for _ in range(_MOST_TERMS):
            longer = []
            for state in beam:
                is_free = ~(tokens[:, None] == tokens[list(state.chosen)]).any(axis=1)
                for each in self._lengthened(state, rows, is_free, costs, standard):
                    if each.chosen not in seen:
                        seen.add(each.chosen)
                        longer.append(each)
            good += [each for each in longer if each.quality >= standard.quality]
            longer = [each for each in longer if each.wrong]
            by_gain = sorted(longer, key=lambda it: -it.right * log(it.right / (it.right + it.wrong) / prior))
            by_quality = sorted(longer, key=lambda it: -it.quality)
            beam = by_gain[:_BEAM]
            beam += list(islice((each for each in by_quality if each not in beam), _BEAM))
        return good

    def _lengthened(
        self, state: _State, rows: Row, is_free: NDArray[np.bool_], costs: NDArray[np.float64], standard: Standard
    ) -> list[_State]:
        split = self._split
        hits = np.bitwise_and.reduce(rows[list(state.chosen)])
        right = np.bitwise_count(rows[:, :split] & hits[:split]).sum(axis=1, dtype=np.int64)
        costs = costs + state.cost
        at_best = right / (right + standard.doubt * costs)
        usable = np.flatnonzero(is_free & (right >= standard.support) & (at_best >= standard.quality))
        words = np.flatnonzero(hits[split:]) + split
        wrong = np.bitwise_count(rows[usable].take(words, axis=1) & hits[words]).sum(axis=1, dtype=np.int64)
        right, costs = right[usable], costs[usable]
        quality = right / (right + wrong + standard.doubt * costs)
        return [
            _State(tuple(sorted((*state.chosen, term))), *figures)
            for term, *figures in zip(*(each.tolist() for each in (usable, costs, right, wrong, quality)), strict=True)
            if figures[2] < state.wrong
        ]

    def _row_of(self, term: Term) -> Row:
        offset, test = term
        if test.count < len(self._points):
            points = test.firsts - offset
            found = self._index[points[(points >= 0) & (points < len(self._index))]]
            found = found[found >= 0]
        else:
            wanted = self._points + offset
            found = np.flatnonzero(test.firsts.take(test.firsts.searchsorted(wanted), mode="clip") == wanted)
        found = found[self._room_before[found] >= -offset if offset < 0 else self._room_after[found] > offset]
        row = np.zeros(self._width * _WORD, bool)
        row[self._places[found]] = True
        return np.packbits(row).view(np.uint64)


def _shapes_between(chosen: list[Term], shared: list[Term]) -> Iterator[Term]:
    """Tokens that a rule spans but does not test keep what all its examples share, as that loses none of them."""
    tested = {offset for offset, test in chosen if test.kind != "point"}
    edges = [*[offset for offset, _ in chosen], *[offset + 1 for offset in tested], -1, 1]
    for token in sorted(set(range(min(edges), max(edges))) - tested):
        tests = [test for offset, test in shared if offset == token and _is_shape(test)]
        if tests:
            yield token, min(tests, key=lambda test: test.count)


def _is_shape(test: Condition) -> bool:
    """A punctuation mark is its own shape."""
    return test.kind == "shape" or (test.kind == "word" and not any(map(str.isalnum, test.source)))


def _cost(term: Term, anchor: int) -> float:
    offset, test = term
    distance = abs(offset) if test.kind == "point" else abs(offset + 0.5) - 0.5 + 0.1 * (offset != anchor)
    return _COSTS.get(test.kind, 1.0) + _COST_OF_DISTANCE * distance
