"""What a learned pattern can test. Each test knows its source, and moves sets of points across the corpus.

A set is an `int` with a bit for each position. Point `p` lies before token `p`, so one numbering serves both.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.int64]
Extent: TypeAlias = tuple[int, int]  # a first token and an exclusive last, as positions in the corpus

_MOST_SHIFTED = 4  # fewer positions than this are set one by one
_KEPT_SHARE = 4096  # a set is kept if it has one position in this many, which bounds the memory of all that are


def bits_of(positions: Numbers | Sequence[int]) -> int:
    if len(positions) <= _MOST_SHIFTED:
        return sum(1 << position for position in set(map(int, positions)))
    mask = np.zeros(int(np.max(positions)) + 1, dtype=bool)
    mask[np.asarray(positions)] = True
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def positions_of(bits: int) -> Numbers:
    packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), dtype=np.uint8)
    used = np.flatnonzero(packed)
    rows, columns = np.nonzero(np.unpackbits(packed[used, None], axis=1, bitorder="little"))
    return (used[rows] * 8 + columns).astype(np.int64)


class Element(Protocol):
    """One item of a pattern."""

    source: str
    longest: int  # the most tokens that it takes

    def forward(self, points: int) -> int:
        """Where the matches that begin at these points end."""

    def backward(self, points: int) -> int:
        """Where the matches that end at these points begin."""


class Condition:
    """A test of one token, of a point (`firsts` equals `lasts`), or of a list entry or an annotation."""

    def __init__(self, source: str, kind: str, firsts: Numbers, lasts: Numbers, size: int) -> None:
        self.source = source
        self.kind = kind  # any, word, shape, class, pos, lemma, list, annotation or point
        self.firsts = firsts  # in order
        self.lasts = lasts
        self.count = len(firsts)
        self.longest = int((lasts - firsts).max(initial=0))
        self._size = size
        self._kept: dict[int, int] | None = None

    @property
    def by_length(self) -> dict[int, int]:
        """Where its matches begin, by how many tokens they take."""
        if self._kept is not None:
            return self._kept
        lengths = self.lasts - self.firsts
        sets = {length: bits_of(self.firsts[lengths == length]) for length in sorted(set(lengths.tolist()))}
        if self.count * _KEPT_SHARE >= self._size:
            self._kept = sets
        return sets

    @property
    def bits(self) -> int:
        """Where its matches begin."""
        return union(self.by_length.values())

    def mask(self) -> NDArray[np.bool_]:
        """`bits` as an array, made anew."""
        mask = np.zeros(self._size, dtype=bool)
        mask[self.firsts] = True
        return mask

    def forward(self, points: int) -> int:
        return union((points & firsts) << length for length, firsts in self.by_length.items())

    def backward(self, points: int) -> int:
        return union((points >> length) & firsts for length, firsts in self.by_length.items())

    def __repr__(self) -> str:
        return self.source


class Repeat:
    """`Repeat(corpus.any, 0, 3)` is a gap. No condition holds between documents, so it stays within one."""

    def __init__(self, element: Element, least: int, most: int) -> None:
        self.element, self.least, self.most = element, least, most
        self.longest = element.longest * most
        bounds = "?" if (least, most) == (0, 1) else f"{{{least}}}" if least == most else f"{{{least},{most}}}"
        self.source = element.source + ("" if least == most == 1 else bounds)

    def forward(self, points: int) -> int:
        return self._reach(points, True)

    def backward(self, points: int) -> int:
        return self._reach(points, False)

    def _reach(self, points: int, is_forward: bool) -> int:
        step = self.element.forward if is_forward else self.element.backward
        reached = 0 if self.least else points
        for count in range(1, self.most + 1):
            if not (points := step(points)):
                break
            if count >= self.least:
                reached |= points
        return reached


class Choice:
    def __init__(self, elements: Sequence[Element]) -> None:
        self.elements = elements
        self.longest = max(each.longest for each in elements)
        self.source = f"({' | '.join(each.source for each in elements)})"

    def forward(self, points: int) -> int:
        return union(each.forward(points) for each in self.elements)

    def backward(self, points: int) -> int:
        return union(each.backward(points) for each in self.elements)


def union(sets: Iterable[int]) -> int:
    joined = 0
    for each in sets:
        joined = joined | each if joined else each
    return joined


def forward(elements: Sequence[Element], points: int) -> int:
    for element in elements:
        points = points and element.forward(points)
    return points


def backward(elements: Sequence[Element], points: int) -> int:
    for element in reversed(elements):
        points = points and element.backward(points)
    return points


def source_of(elements: Sequence[Element]) -> str:
    return " ".join(each.source for each in elements)


def in_context(before: Sequence[Element], filler: Sequence[Element], after: Sequence[Element]) -> str:
    """The pattern whose matches, in a phase `all within document`, are those of `Corpus.matches`."""
    return " ".join(filter(None, [_context("preceded", before), source_of(filler), _context("followed", after)]))


def _context(direction: str, elements: Sequence[Element]) -> str:
    if all(isinstance(each, Condition) and each.kind == "point" for each in elements):
        return source_of(elements)
    return f"({direction} by {source_of(elements)})"
