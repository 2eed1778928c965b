"""A stretch of a lattice that fits in one machine word, as a mask for each test."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from ruledsl.engine.match.lattice import CLASS, FIRST, LAST, Lattice
from ruledsl.engine.sets import EMPTY, Buffer, Records
from ruledsl.program.phases import ASSERT, ASSERT_NOT, EDGE, TOKEN, AnyTest, Phase

# Slots that hold the same mask in every window.
NEVER: Final = 0
ALWAYS: Final = 1

# A test has these slots. The first three describe edges that do not overlap, so that one addition crosses them all.
HEADS: Final = 0  # the tokens at which they begin; also the tokens or positions that pass other tests
TAILS: Final = 1  # the tokens at which they end
BODIES: Final = 2  # all their tokens but the heads
STRAYS: Final = 3  # no mask, but a list of the edges that overlap those or leave the window
MIRRORED: Final = 4  # the same again, for automata that read from the right
_SLOTS_A_TEST: Final = 8

_PIECE_BITS: Final = 9
_PIECE_MASK: Final = 511
_MIRRORED_PIECES: Final = vec[i64]([int(f"{piece:09b}"[::-1], 2) for piece in range(512)])


def slot_of_test(test: i64) -> i64:
    return _SLOTS_A_TEST * (test + 1)


def mirror(mask: i64, top: i64) -> i64:
    """The bits from 0 to `top` in the opposite order."""
    pieces = _MIRRORED_PIECES
    mirrored: i64 = 0
    for shift in range(i64(0), i64(63), _PIECE_BITS):
        mirrored = (mirrored << _PIECE_BITS) | pieces[(mask >> shift) & _PIECE_MASK]
    return mirrored >> (62 - top)


@final
class Archive:
    """The masks of some slots in all the windows of a long scope."""

    def __init__(self, slots: vec[i64], columns: vec[i64], window_count: i64, top: i64) -> None:
        """`columns` has room for every slot, and may be shared with archives of other slots."""
        self._slots = slots
        self._columns = columns
        self._masks = vec[i64]([0] * (window_count * len(slots)))
        self._last = window_count - 1
        self._top = top
        for column in range(len(slots)):
            columns[slots[column]] = column

    def keep(self, window: i64, masks: vec[i64]) -> None:
        """It leaves in each slot the bit of the place that the next window shares."""
        kept, cell, top = self._masks, window * len(self._slots), self._top
        for slot in self._slots:
            kept[cell] = masks[slot]
            masks[slot] >>= top
            cell += 1

    def mask(self, window: i64, slot: i64) -> i64:
        column = self._columns[slot]
        if column < len(self._slots) and self._slots[column] == slot:
            return self._masks[window * len(self._slots) + column]
        return (i64(2) << self._top) - 1 if slot == ALWAYS else i64(0)

    def holds(self, slot: i64, place: i64, is_reversed: bool) -> bool:
        window = min(place // self._top, self._last)
        offset = place - window * self._top
        return (self.mask(window, slot) >> (offset if is_reversed else self._top - offset)) & 1 != 0


@final
class Window:
    """Its first place has the bit `top`, and the later ones lower bits. A token has the bit of the place before it."""

    def __init__(self, phase: Phase, lattice: Lattice, slot_count: i64) -> None:
        self.top = lattice.width
        self.masks = vec[i64]([0] * slot_count)
        self.masks[ALWAYS] = (i64(2) << self.top) - 1
        self.passed = Buffer()  # the tests that anything in it passes
        self._columns = vec[i64]([0] * slot_count)
        self.archive = Archive(vec[i64](), self._columns, 0, self.top)  # has the far ends of edges that leave it
        self._lattice = lattice
        self._first: i64 = 0
        self._strays = Records()  # (first place, last place, next stray, nothing)
        self._by_class = vec[i64]()
        self._classes = Buffer()
        self._mirrored_as = vec[i64]([0] * len(phase.tests))  # the kind of node that reads it from the right, if any
        for automaton in [each for each in phase.automata if each.is_reversed]:
            for kind, argument in zip(automaton.kinds, automaton.arguments, strict=True):
                if kind in (TOKEN, EDGE, ASSERT, ASSERT_NOT):
                    test = phase.tests[argument]
                    for each in test.tests if isinstance(test, AnyTest) else (argument,):
                        self._mirrored_as[each] = kind

    def open_archive(self, slots: vec[i64], window_count: i64) -> None:
        self.archive = Archive(slots, self._columns, window_count, self.top)

    def load(self, number: i64) -> None:
        """Take in the tokens and positions of the lattice's window with this number. Its edges must follow."""
        lattice, masks = self._lattice, self.masks
        while self.passed.size:
            slot = slot_of_test(self.passed.pop())
            for part in range(slot, slot + _SLOTS_A_TEST):
                masks[part] = 0
        self._strays.top = 0
        self._first = number * self.top
        self._add_tokens(min(self._first + self.top, lattice.size))
        for index in range(len(lattice.position_tests)):
            mask = lattice.position_masks.items[number * len(lattice.position_tests) + index]
            if mask:
                masks[self._pass(lattice.position_tests[index])] = mask

    def add_edge(self, edge: i64) -> None:
        masks, cells, classes = self.masks, self._lattice.edges.cells, self._lattice.classes
        first, last, edge_class = cells[edge + FIRST], cells[edge + LAST], cells[edge + CLASS]
        is_inside = self._first <= first and last <= self._first + self.top
        head: i64 = 0
        tail: i64 = 0
        if is_inside:
            head, tail = i64(1) << (self.top + self._first - first), i64(2) << (self.top + self._first - last)
        tokens = 2 * head - tail
        for index in range(classes.offsets[edge_class], classes.offsets[edge_class + 1]):
            slot = self._pass(classes.member(index))
            if is_inside and (masks[slot + HEADS] | masks[slot + BODIES]) & tokens == 0:
                masks[slot + HEADS] |= head
                masks[slot + TAILS] |= tail
                masks[slot + BODIES] |= tokens - head
            elif not is_inside or masks[slot + HEADS] & tokens != head or masks[slot + TAILS] & tokens != tail:
                masks[slot + STRAYS] = 1 + self._strays.push(first, last, masks[slot + STRAYS], 0)

    def add_mirrors(self) -> None:
        """Read from the right, a token has the bit of the place after it."""
        masks, top = self.masks, self.top
        for index in range(self.passed.size):
            kind = self._mirrored_as[self.passed.items[index]]
            slot = slot_of_test(self.passed.items[index])
            if kind == EDGE:
                tails = masks[slot + TAILS]
                masks[slot + MIRRORED + HEADS] = mirror(tails, top) << 1
                masks[slot + MIRRORED + TAILS] = mirror(masks[slot + HEADS], top) << 1
                masks[slot + MIRRORED + BODIES] = mirror((masks[slot] | masks[slot + BODIES]) ^ tails, top) << 1
                masks[slot + MIRRORED + STRAYS] = masks[slot + STRAYS]
            elif kind:
                masks[slot + MIRRORED] = mirror(masks[slot], top) << (1 if kind == TOKEN else 0)

    def hop_strays(self, source: i64, test: i64) -> i64:
        """The places from which a stray that passes the test leads to one of the source's. Both are slots."""
        cells, top, is_reversed = self._strays.cells, self.top, test & MIRRORED != 0
        reached: i64 = 0
        stray = self.masks[test + STRAYS] - 1
        while stray >= 0:
            first, last = cells[stray] - self._first, cells[stray + 1] - self._first
            near, far = last if is_reversed else top - first, first if is_reversed else top - last
            if near <= top and (
                (self.masks[source] >> far) & 1 != 0
                if far >= 0
                else self.archive.holds(source, cells[stray if is_reversed else stray + 1], is_reversed)
            ):
                reached |= i64(1) << near
            stray = cells[stray + 2] - 1
        return reached

    def _add_tokens(self, last: i64) -> None:
        table, classes = self._lattice.classes, self._lattice.token_classes
        if len(self._by_class) < len(table.offsets):
            self._by_class = extend(self._by_class, vec[i64]([0] * len(table.offsets)))
        by_class, masks = self._by_class, self.masks
        bit = i64(1) << self.top
        for place in range(self._first, last):
            token_class = classes[place]
            if token_class != EMPTY:
                if by_class[token_class] == 0:
                    self._classes.push(token_class)
                by_class[token_class] |= bit
            bit >>= 1
        while self._classes.size:
            token_class = self._classes.pop()
            for index in range(table.offsets[token_class], table.offsets[token_class + 1]):
                masks[self._pass(table.member(index))] |= by_class[token_class]
            by_class[token_class] = 0

    def _pass(self, test: i64) -> i64:
        """Note that something passes it, and give its slot."""
        slot = slot_of_test(test)
        if self.masks[slot] | self.masks[slot + STRAYS] == 0:
            self.passed.push(test)
        return slot
