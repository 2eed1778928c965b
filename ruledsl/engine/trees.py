"""Evaluates decision trees over rows of small integers.

Every value lies between 0 and 62, so a test of any kind is one word with a bit for each value that passes.
"""

from __future__ import annotations

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64


@final
class Trees:
    def __init__(self) -> None:
        self._roots = vec[i64]()
        # Four items a split: its column, its bits, and where no and yes lead. A leaf is -1 less its number.
        self._splits = vec[i64]()
        self._leaves = vec[float]()

    def leaf(self, value: float) -> i64:
        self._leaves = append(self._leaves, value)
        return -len(self._leaves)

    def split(self, column: i64, passing: i64, yes: i64, no: i64) -> i64:
        self._splits = append(append(append(append(self._splits, column), passing), no), yes)
        return len(self._splits) - 4

    def add_root(self, node: i64) -> None:
        self._roots = append(self._roots, node)

    def score(self, row: vec[i64]) -> float:
        """The sum of the leaves that the row reaches."""
        splits, leaves = self._splits, self._leaves
        total = 0.0
        for root in self._roots:
            node: i64 = root
            while node >= 0:
                node = splits[node + 2 + (splits[node + 1] >> row[splits[node]] & 1)]
            total += leaves[-1 - node]
        return total
