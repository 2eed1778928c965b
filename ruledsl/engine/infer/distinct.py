"""Tells whether a row of keys has been seen, with no object for each row."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from ruledsl.text.pair_map import ABSENT, PairMap


@final
class _Seen:
    """A key is known by a number, and a row by folding its numbers in pairs."""

    def __init__(self) -> None:
        self.numbers: dict[object, int] = {}
        self.beginnings = PairMap()
        self.rows = PairMap()

    def add(self, keys: list[object]) -> bool:
        left: i64 = 0
        right: i64 = 0
        for column, key in enumerate(keys):
            number = self.numbers.get(key)
            if number is None:
                number = self.numbers[key] = len(self.numbers)
            left, right = self.beginnings.number(left, right) if column > 1 else right, number
        return self.rows.put(left, right, 0) == ABSENT

    def has(self, keys: list[object]) -> bool:
        left: i64 = 0
        right: i64 = 0
        for column, key in enumerate(keys):
            number = self.numbers.get(key)
            left = self.beginnings.get(left, right) if column > 1 else right
            if number is None or left == ABSENT:
                return False
            right = number
        return self.rows.get(left, right) != ABSENT


@final
class DistinctRows:
    """All its rows are equally long. Those before `settle` outlast `keep_only_settled`."""

    def __init__(self) -> None:
        self._settled: _Seen | None = None
        self._seen: _Seen | None = None

    def add(self, keys: list[object]) -> bool:
        """Whether the row is new."""
        if self._settled is not None and self._settled.has(keys):
            return False
        if self._seen is None:
            self._seen = _Seen()
        return self._seen.add(keys)

    def settle(self) -> None:
        self._settled, self._seen = self._seen, None

    def keep_only_settled(self) -> None:
        self._seen = None
