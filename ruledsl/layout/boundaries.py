"""Finds the part of a line that is the value, by how the examples' values begin and end."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from rapidfuzz.distance.Indel import normalized_similarity

from ruledsl.layout.looks import shape_of_words
from ruledsl.layout.sheet import Line, Word, have_same_weight
from ruledsl.program.layout_model import Boundary, Joint

_TRIED = 3  # beginnings, and ends
_LONGEST_LINE = 200  # words
_OPEN_END = 0.5  # the fit of a line's edge that no example shows, since a value may wrap


def boundary_at(words: Sequence[Word], inner: int, step: int) -> Boundary:
    """`step` leads out of the value: -1 at its start. Marks are as if they were not there."""
    outside: list[Word] = []
    at = inner + step
    while 0 <= at < len(words) and len(outside) < 2:
        outside += [] if words[at].is_mark else [words[at]]
        at += step
    word = words[inner]
    if not outside:
        return Boundary("edge", word.shape, "", "", "")
    outer = outside[0]
    joint: Joint = "none" if word.end == outer.start or outer.end == word.start else "space"
    if not have_same_weight(word.style, outer.style):
        joint = "style"
    further = outside[1].key if outside[1:] else ""
    return Boundary(joint, word.shape, outer.shape, outer.key, further)


class Side:
    """The starts, or the ends, of the examples' values."""

    def __init__(self, boundaries: Iterable[Boundary], step: int) -> None:
        self._counts = Counter(boundaries)
        self._step = step
        self._fits: dict[Boundary, float] = {}
        self.is_inside = all(it.joint != "edge" for it in self._counts)
        self._is_edge = all(it.joint == "edge" for it in self._counts)

    def best(self, line: Line) -> list[tuple[float, int]]:
        """Fits from 0 to 1, each with the number of the word that is inside. The outermost wins a tie."""
        words = line.words
        numbers = [number for number, word in enumerate(words) if not word.is_mark][:: -self._step]
        tried = numbers[: 1 if self._is_edge else _LONGEST_LINE]
        fits = [(self._fit(boundary_at(words, number, self._step)), number) for number in tried]
        return sorted(fits, key=lambda it: -it[0])

    def _fit(self, boundary: Boundary) -> float:
        if (fit := self._fits.get(boundary)) is None:
            likes = [(_likeness(boundary, other), count) for other, count in self._counts.items()]
            usual = sum(like * count for like, count in likes) / self._counts.total()
            fit = max(0.7 * max(likes)[0] + 0.3 * usual, _OPEN_END * (boundary.joint == "edge"))
            if len(self._fits) < 10_000:
                self._fits[boundary] = fit
        return fit


def best_cut(line: Line, starts: Side, ends: Side, shapes: Collection[str]) -> tuple[float, int, int] | None:
    """Its fit, its first word and the one after its last."""
    cuts = []
    all_ends = ends.best(line)
    for start_fit, first in starts.best(line)[:_TRIED]:
        for end_fit, last in [it for it in all_ends if it[1] >= first][:_TRIED]:
            shape = shape_of_words(line.words[first : last + 1])
            shape_fit = max(normalized_similarity(shape, other) for other in shapes)
            cuts.append((0.42 * start_fit + 0.42 * end_fit + 0.16 * shape_fit, first, last + 1))
    best = max(cuts, key=lambda it: it[0], default=None)
    if best and len(shapes) <= 2 and shape_of_words(line.words[best[1] : best[2]]) not in shapes:
        inside = [it for shape in sorted(shapes) for it in _figures(line.words, shape) if best[1] <= it[0] < best[2]]
        return (best[0], *inside[0]) if inside else best
    return best


def _figures(words: Sequence[Word], shape: str) -> Iterator[tuple[int, int]]:
    """Where figures of just this shape stand by themselves, as a date does before a time."""
    if shape.count("0") > 1 and not any(map(str.isalpha, shape)):
        for found in re.finditer(re.escape(shape), "".join(word.shape for word in words)):
            first, last = found.span()
            sides = boundary_at(words, first, -1), boundary_at(words, last - 1, 1)
            if all(side.joint != "none" or side.outer == ":" for side in sides):
                yield first, last


def _likeness(one: Boundary, other: Boundary) -> float:
    inner = 0.1 * (one.inner_shape == other.inner_shape) + 0.1 * (_kind(one.inner_shape) == _kind(other.inner_shape))
    if "edge" in (one.joint, other.joint):
        return inner + 0.8 * (one.joint == other.joint)
    joint = (0.45 if one.joint == "style" else 0.2) * (one.joint == other.joint)
    outer = 0.15 * (one.outer_shape == other.outer_shape) + 0.25 * (one.outer == other.outer)
    return min(inner + joint + outer + 0.2 * (one.further == other.further), 1.0)


def _kind(shape: str) -> str:
    return "a" if shape.isalpha() else shape
