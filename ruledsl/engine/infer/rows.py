"""The rows of one table, with an index for each way in which goals look it up."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64


@final
class Index:
    def __init__(self, columns: list[int]) -> None:
        self.columns = columns
        self.rows: dict[object, list[int]] = {}  # each list ascends

    def key_of(self, keys: tuple[object, ...]) -> object:
        if len(self.columns) == 1:
            return keys[self.columns[0]]
        return tuple([keys[column] for column in self.columns])

    def add(self, keys: tuple[object, ...], row: int) -> None:
        key = self.key_of(keys)
        rows = self.rows.get(key)
        if rows is None:
            self.rows[key] = [row]
        else:
            rows.append(row)


@final
class Rows:
    """A set of rows, in the order added. Those from `old` to `new` came in the previous round."""

    def __init__(self, growing: list[Rows]) -> None:
        """It joins `growing` with its first row of each round."""
        self.keys: list[tuple[object, ...]] = []
        self.values: list[list[object]] = []
        self.known: set[object] = set()
        self.old: i64 = 0
        self.new: i64 = 0
        self.background: i64 = 0  # how many rows outlast a document
        self._indexes: list[Index] = []
        self._growing = growing

    def add(self, keys: tuple[object, ...], values: list[object]) -> None:
        if keys not in self.known:
            if len(self.keys) == self.new:
                self._growing.append(self)
            self.known.add(keys)
            for index in self._indexes:
                index.add(keys, len(self.keys))
            self.keys.append(keys)
            self.values.append(values)

    def index_on(self, columns: list[int]) -> Index:
        for index in self._indexes:
            if index.columns == columns:
                return index
        index = Index(columns)
        for row, keys in enumerate(self.keys):
            index.add(keys, row)
        self._indexes.append(index)
        return index

    def start_round(self) -> None:
        self.old, self.new = self.new, len(self.keys)

    def keep_only_background(self) -> None:
        self.old = self.new = self.background
        if self.keys and not self.background:
            self.keys, self.values, self.known = [], [], set()
            for index in self._indexes:
                index.rows = {}
        while len(self.keys) > self.background:
            keys = self.keys.pop()
            self.values.pop()
            self.known.remove(keys)
            for index in self._indexes:
                rows = index.rows[index.key_of(keys)]
                rows.pop()
                if not rows:
                    del index.rows[index.key_of(keys)]
