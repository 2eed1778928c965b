"""Interns sets of small integers, so that a set is one number and its operations can be remembered."""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from ruledsl.text.pair_map import ABSENT, PairMap

EMPTY: Final = 0
RECORD: Final = 4  # cells
_INSERTION_SORTED: Final = 32
_DIGIT_BITS: Final = 6
_DIGITS: Final = 1 << _DIGIT_BITS


@final
class Buffer:
    """A list of integers that is emptied and filled again without allocating."""

    def __init__(self) -> None:
        self.items = vec[i64]([0] * 64)
        self.size: i64 = 0

    def push(self, item: i64) -> None:
        if self.size == len(self.items):
            self.items = _doubled(self.items)
        self.items[self.size] = item
        self.size += 1

    def pop(self) -> i64:
        self.size -= 1
        return self.items[self.size]

    def sort(self) -> None:
        items = self.items
        if self.size > _INSERTION_SORTED:
            _radix_sort(items, self.size)
            return
        for end in range(i64(1), self.size):
            item, place = items[end], end
            while place > 0 and items[place - 1] > item:
                items[place] = items[place - 1]
                place -= 1
            items[place] = item


@final
class Records:
    """A stack of records of four numbers, each known by the index of its first."""

    def __init__(self) -> None:
        self.cells = vec[i64]([0] * 64)
        self.top: i64 = 0

    def push(self, first: i64, second: i64, third: i64, fourth: i64) -> i64:
        record = self.top
        if record == len(self.cells):
            self.cells = _doubled(self.cells)
        self.cells[record] = first
        self.cells[record + 1] = second
        self.cells[record + 2] = third
        self.cells[record + 3] = fourth
        self.top = record + RECORD
        return record


@final
class Rows:
    """Lists of numbers that never change. Row `r` is `cells[offsets[r] : offsets[r + 1]]`."""

    def __init__(self, rows: list[list[int]]) -> None:
        self.cells = vec[i64]([cell for row in rows for cell in row])
        self.offsets = vec[i64]([0])
        for row in rows:
            self.offsets = append(self.offsets, self.offsets[-1] + len(row))


def _doubled(items: vec[i64]) -> vec[i64]:
    return extend(items, vec[i64]([0] * len(items)))


def _radix_sort(items: vec[i64], size: i64) -> None:
    """`sorted` would make an object of each number."""
    bits: i64 = 0
    for index in range(size):
        bits |= items[index]
    shift: i64 = 0
    while bits >> shift:
        unsorted, places = items[:size], vec[i64]([0] * (_DIGITS + 1))
        for item in unsorted:
            places[((item >> shift) & (_DIGITS - 1)) + 1] += 1
        for digit in range(i64(_DIGITS)):
            places[digit + 1] += places[digit]
        for item in unsorted:
            digit = (item >> shift) & (_DIGITS - 1)
            items[places[digit]] = item
            places[digit] += 1
        shift += _DIGIT_BITS


@final
class SetTable:
    """Set `s` is `members[offsets[s] : offsets[s + 1]]`, in ascending order."""

    def __init__(self) -> None:
        self.members = vec[i32]()
        self.offsets = vec[i64]([0])
        self._ids = PairMap()  # by a set's hash, and how many earlier sets have the same one
        self._unions = PairMap()
        self._additions = PairMap()
        self._buffer = Buffer()
        self.intern_buffer(self._buffer)

    def intern(self, distinct: list[int]) -> i64:
        self._buffer.size = 0
        for member in distinct:
            self._buffer.push(member)
        return self.intern_buffer(self._buffer)

    def intern_buffer(self, distinct: Buffer) -> i64:
        distinct.sort()
        items = distinct.items
        mixed: i64 = 0
        for index in range(distinct.size):
            mixed = (mixed * 1_000_003 + items[index] + 1) & 0x7FFFFFFF
        rivals: i64 = 0
        while (known := self._ids.get(mixed, rivals)) != ABSENT:
            if self._equals(known, distinct):
                return known
            rivals += 1
        for index in range(distinct.size):
            self.members = append(self.members, i32(items[index]))
        self.offsets = append(self.offsets, len(self.members))
        self._ids.put(mixed, rivals, len(self.offsets) - 2)
        return len(self.offsets) - 2

    def copy_into(self, buffer: Buffer, set_id: i64) -> None:
        buffer.size = 0
        for index in range(self.offsets[set_id], self.offsets[set_id + 1]):
            buffer.push(self.member(index))

    def holds(self, set_id: i64, member: i64) -> bool:
        index = self.offsets[set_id] + self.rank(set_id, member)
        return index < self.offsets[set_id + 1] and self.member(index) == member

    def member(self, index: i64) -> i64:
        return i64(self.members[index])

    def rank(self, set_id: i64, member: i64) -> i64:
        """How many of the set's members are less."""
        low, high = self.offsets[set_id], self.offsets[set_id + 1]
        while low < high:
            middle = (low + high) >> 1
            if self.member(middle) < member:
                low = middle + 1
            else:
                high = middle
        return low - self.offsets[set_id]

    def union(self, left: i64, right: i64) -> i64:
        if left == EMPTY or left == right:
            return right
        if right == EMPTY:
            return left
        union = self._unions.get(left, right)
        if union == ABSENT:
            self.copy_into(self._buffer, left)
            for index in range(self.offsets[right], self.offsets[right + 1]):
                if not self.holds(left, self.member(index)):
                    self._buffer.push(self.member(index))
            union = self.intern_buffer(self._buffer)
            self._unions.put(left, right, union)
        return union

    def with_member(self, set_id: i64, member: i64) -> i64:
        larger = self._additions.get(set_id, member)
        if larger == ABSENT:
            larger = self.union(set_id, self.intern([member]))
            self._additions.put(set_id, member, larger)
        return larger

    def weight(self) -> i64:
        """Roughly the machine words in use."""
        return len(self.members) // 2 + 6 * len(self.offsets) + 4 * (self._unions.size + self._additions.size)

    def _equals(self, set_id: i64, ordered: Buffer) -> bool:
        start = self.offsets[set_id]
        if self.offsets[set_id + 1] - start != ordered.size:
            return False
        for index in range(ordered.size):
            if self.member(start + index) != ordered.items[index]:
                return False
        return True


def lower_bound(ordered: vec[i64], low: i64, high: i64, bound: i64) -> i64:
    """The first index from `low` to `high` whose number is at least `bound`. (`bisect` would box each one.)"""
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < bound:
            low = middle + 1
        else:
            high = middle
    return low
