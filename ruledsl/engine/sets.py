"""Interns sets of small integers, so that a set is one number and its operations can be remembered."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.text.pair_map import ABSENT, PairMap

EMPTY: Final = 0


@final
class SetTable:
    """Set `s` is `members[offsets[s] : offsets[s + 1]]`, in ascending order."""

    def __init__(self) -> None:
        self.members = vec[i64]()
        self.offsets = vec[i64]([0, 0])
        self._ids: dict[object, int] = {(): EMPTY}
        self._unions = PairMap()

    def intern(self, distinct: list[int]) -> i64:
        distinct.sort()
        key = tuple(distinct)
        known = self._ids.get(key)
        if known is not None:
            return known
        for member in distinct:
            self.members = append(self.members, member)
        self.offsets = append(self.offsets, len(self.members))
        self._ids[key] = len(self.offsets) - 2
        return len(self.offsets) - 2

    def items(self, set_id: i64) -> list[int]:
        return [self.members[index] for index in range(self.offsets[set_id], self.offsets[set_id + 1])]

    def holds(self, set_id: i64, member: i64) -> bool:
        end = self.offsets[set_id + 1]
        index = lower_bound(self.members, self.offsets[set_id], end, member)
        return index < end and self.members[index] == member

    def union(self, left: i64, right: i64) -> i64:
        if left == EMPTY or left == right:
            return right
        if right == EMPTY:
            return left
        union = self._unions.get(left, right)
        if union == ABSENT:
            union = self.intern(self.items(left) + [item for item in self.items(right) if not self.holds(left, item)])
            self._unions.put(left, right, union)
        return union

    def weight(self) -> i64:
        """Roughly the machine words in use."""
        return 2 * len(self.members) + 20 * len(self.offsets) + 4 * self._unions.size


def lower_bound(ordered: vec[i64], low: i64, high: i64, bound: i64) -> i64:
    """The first index from `low` to `high` whose number is at least `bound`. (`bisect` would box each one.)"""
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < bound:
            low = middle + 1
        else:
            high = middle
    return low
