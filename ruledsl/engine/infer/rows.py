"""The rows of one table, with an index for each way in which goals look it up."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from ruledsl.engine.infer.distinct import DistinctRows


@final
class Index:
    def __init__(self, columns: list[int]) -> None:
        self.columns = columns
        self.rows: dict[object, list[int]] = {}  # each list ascends

    def key_of(self, keys: list[object], start: i64) -> object:
        if len(self.columns) == 1:
            return keys[start + self.columns[0]]
        return tuple([keys[start + column] for column in self.columns])


@final
class Rows:
    """A set of rows, in the order added. Those from `old` to `new` came in the previous round."""

    def __init__(self, growing: list[Rows]) -> None:
        """It joins `growing` with its first row of each round."""
        self.keys: list[object] = []  # of one row after another
        self.values: list[list[object]] = []
        self.width: i64 = 0
        self.old: i64 = 0
        self.new: i64 = 0
        self.background: i64 = 0  # how many rows outlast a document
        self._distinct = DistinctRows()
        self._indexes: list[Index] = []
        self._growing = growing

    def add(self, keys: list[object], values: list[object]) -> None:
        if self.claim(keys):
            self.add_claimed(keys, values)

    def claim(self, keys: list[object]) -> bool:
        """Whether they are new. If so, `add_claimed` must follow."""
        return self._distinct.add(keys)

    def add_claimed(self, keys: list[object], values: list[object]) -> None:
        row: i64 = len(self.values)
        if row == self.new:
            self._growing.append(self)
        self.width = len(keys)
        for key in keys:
            self.keys.append(key)
        self.values.append(values)
        for index in self._indexes:
            self._enter(index, row)

    def keys_of(self, row: i64) -> tuple[object, ...]:
        return tuple(self.keys[row * self.width : (row + 1) * self.width])

    def index_on(self, columns: list[int]) -> Index:
        for index in self._indexes:
            if index.columns == columns:
                return index
        index = Index(columns)
        for row in range(i64(len(self.values))):
            self._enter(index, row)
        self._indexes.append(index)
        return index

    def start_round(self) -> None:
        self.old, self.new = self.new, len(self.values)

    def end_background(self) -> None:
        self.old = self.new = self.background = len(self.values)
        self._distinct.settle()

    def keep_only_background(self) -> None:
        self.old = self.new = self.background
        if len(self.values) == self.background:
            return
        for index in self._indexes:
            if not self.background:
                index.rows = {}
            for row in range(len(self.values) - 1 if self.background else -1, self.background - 1, -1):
                key = index.key_of(self.keys, row * self.width)
                rows = index.rows[key]
                rows.pop()
                if not rows:
                    del index.rows[key]
        del self.keys[self.background * self.width :]
        del self.values[self.background :]
        self._distinct.keep_only_settled()

    def _enter(self, index: Index, row: i64) -> None:
        key = index.key_of(self.keys, row * self.width)
        rows = index.rows.get(key)
        if rows is None:
            index.rows[key] = [row]
        else:
            rows.append(row)
