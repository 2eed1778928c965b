"""A hash table from two small integers to a third, with no object made on a lookup."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

ABSENT: Final = -1


def absent_cells(count: i64) -> vec[i32]:
    """A long list of them would take twice the vector's memory, and longer to read."""
    if count < 256:
        return vec[i32]([ABSENT] * count)
    return vec[i32](memoryview(b"\xff\xff\xff\xff" * count).cast("i"))


@final
class PairMap:
    """Open addressing over (left, right, value) triples, each from 0 to 2**31 - 1."""

    def __init__(self, expected: i64 = 8) -> None:
        capacity: i64 = 16
        while capacity < 2 * expected:
            capacity *= 2
        self.size: i64 = 0
        self._mask: i64 = capacity - 1
        self._cells = absent_cells(3 * capacity)

    def copy(self) -> "PairMap":
        other = PairMap()
        other.size, other._mask, other._cells = self.size, self._mask, self._cells[:]
        return other

    def get(self, left: i64, right: i64) -> i64:
        return i64(self._cells[self._find(left, right) + 2])

    def put(self, left: i64, right: i64, value: i64) -> i64:
        """Store `value`, and return the one that it replaces."""
        cell = self._find(left, right)
        previous = i64(self._cells[cell + 2])
        self._cells[cell] = i32(left)
        self._cells[cell + 1] = i32(right)
        self._cells[cell + 2] = i32(value)
        if previous == ABSENT:
            self.size += 1
            if 2 * self.size > self._mask:
                self._grow()
        return previous

    def number(self, left: i64, right: i64) -> i64:
        """Number distinct pairs from 0, in the order first seen."""
        number = self.get(left, right)
        if number == ABSENT:
            number = self.size
            self.put(left, right, number)
        return number

    def _find(self, left: i64, right: i64) -> i64:
        mixed = left * 0x5BD1E995 + right * 0x27D4EB2F
        slot = (mixed ^ (mixed >> 17)) & self._mask
        while True:
            cell = 3 * slot
            found = i64(self._cells[cell])
            if found == ABSENT or (found == left and i64(self._cells[cell + 1]) == right):
                return cell
            slot = (slot + 1) & self._mask

    def _grow(self) -> None:
        old = self._cells
        self.size = 0
        self._mask = 2 * self._mask + 1
        self._cells = absent_cells(3 * (self._mask + 1))
        for cell in range(i64(0), len(old), 3):
            if old[cell] != ABSENT:
                self.put(i64(old[cell]), i64(old[cell + 1]), i64(old[cell + 2]))
