"""The distribution over the ways to divide a small set of templates into groups that each tell of one thing.

In the evidential model of Kehler (1997), "Probabilistic Coreference in Information Extraction", a configuration's
probability is proportional to the product of p over the pairs that it joins and 1 - p over the rest, and so to the
exponential of the log odds of the pairs that it joins. That is a product over its groups, so the best configuration
and the total come from one pass over subsets, in 3^n steps. A subset is a bit mask.
"""

from __future__ import annotations

from math import exp, log1p
from typing import final

from mypy_extensions import i64

from ruledsl.engine.templates.cues import UNIT


@final
class Configuration:
    def __init__(self, groups: list[list[int]], probability: float, rivals: int) -> None:
        self.groups = groups  # each in order
        self.probability = probability
        self.rivals = rivals  # how many configurations are possible, itself included


def likeliest_configuration(odds: list[list[int | None]]) -> Configuration:
    """`odds[later][earlier]` is None if the two cannot be one. Of equals, the one with smaller groups is taken."""
    sums = _sums_within(odds)
    count: i64 = len(sums)
    best, chosen, totals, ways = [0] * count, [0] * count, [0.0] * count, [1] * count
    for subset in range(i64(1), count):
        lowest: i64 = subset & -subset
        others: i64 = subset ^ lowest
        top, group_of_top, total, possible = best[others], lowest, totals[others], ways[others]
        part: i64 = others & -others
        while part:
            inside = sums[lowest | part]
            if inside is not None:
                rest: i64 = others ^ part
                if inside + best[rest] > top:
                    top, group_of_top = inside + best[rest], lowest | part
                total = _add_logs(total, inside / UNIT + totals[rest])
                possible += ways[rest]
            part = (part - others) & others
        best[subset], chosen[subset], totals[subset], ways[subset] = top, group_of_top, total, possible
    groups: list[list[int]] = []
    left = len(sums) - 1
    while left:
        groups.append([member for member in range(len(odds)) if chosen[left] >> member & 1])
        left ^= chosen[left]
    return Configuration(groups, exp(best[-1] / UNIT - totals[-1]), ways[-1])


def _sums_within(odds: list[list[int | None]]) -> list[int | None]:
    """For each subset, the sum over its pairs. None if it cannot be one group."""
    sums: list[int | None] = [0]
    for row in odds:
        gains: list[int | None] = [0]  # of joining each subset of the earlier members
        for value in row:
            gains += [None if gain is None or value is None else gain + value for gain in gains]
        sums += [None if old is None or new is None else old + new for old, new in zip(sums, gains, strict=True)]
    return sums


def _add_logs(first: float, second: float) -> float:
    return max(first, second) + log1p(exp(-abs(first - second)))
