"""WHISK's patterns: runs of terms with skips between them, and where they match."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ruledsl.learn.conditions import Condition, Numbers, source_of
from ruledsl.learn.corpus import Corpus

_KEPT_WILDCARDS = 64


class Term(NamedTuple):
    """A test, and the tokens of the seed that it stands for."""

    condition: Condition
    first: int
    last: int
    is_fixed: bool = False  # a wildcard, or the delimiter that ends it


class Run(NamedTuple):
    """Terms with nothing between them. Those from `opens` to `closes` are a slot, unless it has none."""

    terms: tuple[Term, ...]
    opens: int = 0
    closes: int = 0
    skip: int = 0  # the most tokens between the run before it and its first match

    @property
    def first(self) -> int:
        return self.terms[0].first

    @property
    def last(self) -> int:
        return self.terms[-1].last

    def items(self, capture: str) -> list[str]:
        conditions = [each.condition for each in self.terms]
        if not self.closes:
            return [each.source for each in conditions]
        slot = f"{capture}:{_grouped([each.source for each in conditions[self.opens : self.closes]])}"
        return [*[it.source for it in conditions[: self.opens]], slot, *[it.source for it in conditions[self.closes :]]]


Pattern: TypeAlias = tuple[Run, ...]


def key_of(pattern: Pattern) -> object:
    """Equal for patterns of different seeds that match alike."""
    return tuple((source_of([term.condition for term in run.terms]), *run[1:]) for run in pattern)


def source_of_pattern(pattern: Pattern, captures: list[str]) -> str:
    names = iter(captures)
    sources = []
    for run in pattern:
        items = run.items(next(names) if run.closes else "")
        sources.append(f"...{{0,{run.skip}}} {_grouped(items)}" if run.skip else " ".join(items))
    return " ".join(sources)


def _grouped(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"({' '.join(items)})"


class Matcher:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.wildcard = lru_cache(_KEPT_WILDCARDS)(self._wildcard)
        self._orders = {each: np.argsort(each.lasts, kind="stable") for each in corpus.classes}
        self._document_ends: Numbers = np.repeat(corpus.offsets[1:] - 1, np.diff(corpus.offsets))

    def matches(self, pattern: Pattern) -> Numbers:
        """A row for each distinct result in a phase `all`, with a `code` for each slot."""
        starts, ends, codes = self._run_matches(pattern[0])
        for run in pattern[1:]:
            firsts, lasts, more = self._run_matches(run)
            order = np.argsort(firsts, kind="stable")
            firsts = np.append(firsts[order], self.corpus.size)
            nearest = firsts[firsts.searchsorted(ends)]
            rows = np.flatnonzero(nearest <= np.minimum(ends + run.skip, self._document_ends[ends]))
            chosen, found = _equal(firsts, nearest[rows])
            rows, found = rows[chosen], order[found]
            starts, ends, codes = starts[rows], lasts[found], [*[it[rows] for it in codes], *[it[found] for it in more]]
        if len(codes) == 1:
            return np.unique(codes[0])[:, None]
        table: Numbers = np.stack(codes, axis=1)[np.lexsort(codes)]
        return np.delete(table, np.flatnonzero((table[1:] == table[:-1]).all(axis=1)) + 1, axis=0)

    def code(self, first: int, last: int) -> int:
        """One number for an extent."""
        return first * self.corpus.size + last

    def _run_matches(self, run: Run) -> tuple[Numbers, Numbers, list[Numbers]]:
        """Works outwards from the rarest term."""
        conditions = [each.condition for each in run.terms]
        rarest = min(range(len(conditions)), key=lambda index: conditions[index].count)
        points = [conditions[rarest].firsts, conditions[rarest].lasts]
        for condition in conditions[rarest + 1 :]:
            rows, found = _equal(condition.firsts, points[-1])
            points = [*[each[rows] for each in points], condition.lasts[found]]
        for condition in reversed(conditions[:rarest]):
            if (order := self._orders.get(condition)) is not None:  # only classes may end out of order
                rows, found = _equal(condition.lasts[order], points[0])
                found = order[found]
            else:
                rows, found = _equal(condition.lasts, points[0])
            points = [condition.firsts[found], *[each[rows] for each in points]]
        return points[0], points[-1], [points[run.opens] * self.corpus.size + points[run.closes]] if run.closes else []

    def _wildcard(self, delimiter: Condition, most: int) -> Condition:
        """Up to `most` tokens before the next delimiter, which must be the next term."""
        corpus = self.corpus
        points = np.arange(corpus.size)
        stops = np.append(delimiter.firsts, corpus.size)
        nearest = stops[stops.searchsorted(points)]
        reaches = nearest <= np.minimum(points + most, self._document_ends)
        barred = "(LineStart Token)" if delimiter.kind == "point" else delimiter.source
        return Condition(f"!{barred}{{0,{most}}}", "wildcard", points[reaches], nearest[reaches], corpus.size)


def _equal(values: Numbers, wanted: Numbers) -> tuple[Numbers, Numbers]:
    """The indices, in `wanted` and in the sorted `values`, of every equal pair."""
    low = values.searchsorted(wanted)
    counts = values.searchsorted(wanted, "right") - low
    if counts.max(initial=0) <= 1:
        rows = counts.nonzero()[0]
        return rows, low[rows]
    rows = np.repeat(np.arange(len(wanted)), counts)
    return rows, low[rows] + np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
