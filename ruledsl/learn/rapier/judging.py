"""Counts what a candidate rule gets right and wrong, with sets of bits."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from ruledsl.learn.conditions import Condition, Element, Repeat, backward, bits_of, forward
from ruledsl.learn.lesson import Lesson
from ruledsl.learn.rapier.generalising import Pattern

_KEPT_SETS = 4096  # of each kind, which bounds the memory


class Rule(NamedTuple):
    before: Pattern
    filler: Pattern
    after: Pattern

    @property
    def key(self) -> tuple[str, str, str]:
        return self.before.source, self.filler.source, self.after.source

    @property
    def size(self) -> float:
        return self.before.size + self.filler.size + self.after.size


class Hits(NamedTuple):
    """Each is the set of points at which they begin."""

    right: int
    wrong: int


class Judge:
    def __init__(self, lesson: Lesson) -> None:
        self._everywhere = lesson.corpus.everywhere
        by_length = defaultdict(list)
        for first, last in lesson.labels:
            by_length[last - first].append(first)
        self._labels = {length: bits_of(firsts) for length, firsts in by_length.items()}
        self._inner = bits_of([point for first, last in lesson.labels for point in range(first + 1, last)])
        self._judged = self._everywhere & ~bits_of([point for each in lesson.optional for point in range(*each)])
        self._sides: dict[tuple[str, bool], int] = {}
        self._fillers: dict[str, list[tuple[int, int]]] = {}
        self._counts: dict[tuple[str, str, str], tuple[int, int, int]] = {}
        self._open = self._everywhere  # where no accepted rule is right

    def counts(self, rule: Rule) -> tuple[int, int, int]:
        """How many hits are right, how many wrong, and how many of the right ones no accepted rule has."""
        if (key := rule.key) not in self._counts:
            right, wrong = self.hits(rule)
            self._counts[key] = right.bit_count(), wrong.bit_count(), (right & self._open).bit_count()
        return self._counts[key]

    def accept(self, rule: Rule) -> int:
        """Returns where its right hits begin."""
        right = self.hits(rule).right
        self._open &= ~right
        self._counts.clear()
        return right

    def hits(self, rule: Rule) -> Hits:
        """As in the engine, the longest match from a point wins, and a right one hides those that begin within it."""
        starts, ends = self._side(rule.before, False), self._side(rule.after, True)
        taken = right = 0
        for length, lasts in self._filler(rule.filler):
            if found := (lasts & ends) >> length & starts:
                longest = found ^ found & taken
                right |= longest & self._labels.get(length, 0)
                taken |= longest
        inner = self._inner
        hidden = (inner + (right << 1 & inner) ^ inner) & inner  # a carry runs through each right label
        wrong = taken & self._judged
        return Hits(right, wrong ^ wrong & (right | hidden))

    def _side(self, pattern: Pattern, is_after: bool) -> int:
        if (key := (pattern.source, is_after)) not in self._sides:
            if len(self._sides) >= _KEPT_SETS:
                self._sides.clear()
            self._sides[key] = (backward if is_after else forward)(pattern.elements, self._everywhere)
        return self._sides[key]

    def _filler(self, pattern: Pattern) -> list[tuple[int, int]]:
        """Where its matches end, by their length, from the longest."""
        if pattern.source not in self._fillers:
            if sum(map(len, self._fillers.values())) >= _KEPT_SETS:
                self._fillers.clear()
            reached = {0: self._everywhere}
            for element in pattern.elements:
                reached = _lengthened(reached, element)
            self._fillers[pattern.source] = sorted(reached.items(), reverse=True)
        return self._fillers[pattern.source]


def _lengthened(reached: dict[int, int], element: Element) -> dict[int, int]:
    longer: defaultdict[int, int] = defaultdict(int)
    if isinstance(element, Repeat):
        for count in range(element.most + 1):
            for length, points in reached.items() if count >= element.least else ():
                longer[length] |= points
            reached = _lengthened(reached, element.element)
    elif isinstance(element, Condition):
        for more, firsts in element.by_length.items():
            for length, points in reached.items():
                longer[length + more] |= (points & firsts) << more
    else:  # a choice of single tokens
        longer.update({length + 1: element.forward(points) for length, points in reached.items()})
    return {length: points for length, points in longer.items() if points}
