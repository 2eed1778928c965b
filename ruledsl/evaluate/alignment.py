"""Pairs gold templates with found ones, and the fills of a `many` slot likewise, so that the most fills are right.

Of alignments that tie, it takes one with the fewest misses, which can differ since optional gold counts only once it
is paired. Both aims are one integer gain. Two templates with no fill in common are never paired.
"""

from __future__ import annotations

from ruledsl.evaluate.assignment import best_pairs
from ruledsl.evaluate.crowds import best_pairs_in_crowd
from ruledsl.evaluate.trees import Place, Tree, required_in
from ruledsl.evaluate.values import Judge, Leaf

_ONE_RIGHT = 1 << 20  # more than all the fills that pairing can add to those expected
_MOST_TRIED = 900  # pairs; beyond this, an index finds the ones that are worth trying


class Aligner:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def pairs(self, golds: list[Place], founds: list[Place]) -> list[tuple[int, int]]:
        if len(golds) * len(founds) > _MOST_TRIED:
            return best_pairs_in_crowd(golds, founds, self.gain, self._judge)
        return best_pairs(self._gains(golds, founds))

    def gain(self, gold: Place, found: Place) -> int:
        return self.best_options(gold, found)[0]

    def best_options(self, gold: Place, found: Place) -> tuple[int, Leaf | Tree, Leaf | Tree]:
        best = 0, gold.least, found.least
        for ours in gold.options:
            for theirs in found.options:
                if (gain := self._gain(ours, theirs)) and (gain := gain - required_in(ours) + gold.required) > best[0]:
                    best = gain, ours, theirs
        return best

    def _gain(self, gold: Leaf | Tree, found: Leaf | Tree) -> int:
        if isinstance(gold, Leaf):
            return _ONE_RIGHT if isinstance(found, Leaf) and self._judge.is_right(gold, found) else 0
        if isinstance(found, Leaf) or gold.type != found.type:
            return 0
        total = 0
        for name, golds in gold.slots.items():
            if (founds := found.slots.get(name)) is None:
                continue
            if len(golds) == 1 == len(founds):
                total += self.gain(golds[0], founds[0])
            elif len(golds) * len(founds) > _MOST_TRIED:
                total += sum(self.gain(golds[row], founds[column]) for row, column in self.pairs(golds, founds))
            else:
                gains = self._gains(golds, founds)
                total += sum(gains[pair] for pair in best_pairs(gains))
        return total

    def _gains(self, golds: list[Place], founds: list[Place]) -> dict[tuple[int, int], int]:
        return {
            (row, column): gain
            for row, gold in enumerate(golds)
            for column, found in enumerate(founds)
            if (gain := self.gain(gold, found))
        }
