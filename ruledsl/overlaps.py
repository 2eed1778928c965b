"""Chooses among spans that overlap."""

from collections.abc import Callable, Iterable
from operator import attrgetter, itemgetter
from typing import TypeVar

Span = TypeVar("Span")


def leftmost_longest(extents: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those that fire in a phase of the mode `longest`: from the left, the longest wins."""
    return _chosen(extents, itemgetter(0, 1))


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """The same, for whatever has a `start` and an `end`."""
    return _chosen(spans, attrgetter("start", "end"))


def _chosen(spans: Iterable[Span], extent_of: Callable[[Span], tuple[int, int]]) -> list[Span]:
    chosen, reached = [], 0
    for (start, end), span in sorted([(extent_of(it), it) for it in spans], key=lambda it: (it[0][0], -it[0][1])):
        if start >= reached:
            chosen.append(span)
            reached = end
    return chosen
