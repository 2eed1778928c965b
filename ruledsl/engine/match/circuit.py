"""A phase's gates, in segments by the rules that depend on them, so that only those of likely rules are run."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.match.gates import (
    AGAIN,
    BOTH,
    CLEAR,
    EITHER,
    HOP,
    KIND_BITS,
    REPEAT,
    SLOT_BITS,
    STEP,
    UNLESS,
    Gates,
    packed,
)
from ruledsl.engine.match.window import BODIES, NEVER, STRAYS, TAILS, Window, mirror
from ruledsl.engine.sets import Buffer, Rows
from ruledsl.program.phases import Phase
from ruledsl.text.pair_map import PairMap

_KIND_MASK: Final = 15
_SLOT_MASK: Final = 0x1FFFFFFF
_UNUSED: Final = 0


@final
class Circuit:
    def __init__(self, phase: Phase) -> None:
        gates = Gates(phase.automata, phase.tests)
        starts = [gates.slots[start] for start in phase.automata[-1].starts]
        users = _Users(gates, starts)
        self.first_slot = gates.first_slot
        self.is_reversed: list[bool] = [automaton.is_reversed for automaton in phase.automata]
        self.bounds = vec[i64]([gates.first_slot])  # the first slot of each segment, then the number of slots
        self.levels = vec[i64]()  # by segment: its automaton
        moved = vec[i64](list(range(gates.first_slot)) + [NEVER] * len(gates.kinds))
        segment_of = vec[i64]([0] * len(gates.kinds))
        order: list[int] = []
        for segment in users.segments():
            for gate in segment:
                moved[gates.first_slot + gate] = gates.first_slot + len(order)
                segment_of[gate] = len(self.levels)
                order.append(gate)
            self.bounds = append(self.bounds, gates.first_slot + len(order))
            self.levels = append(self.levels, gates.levels[segment[0]])
        self._codes = vec[i64]([packed(gates.kinds[n], moved[gates.lefts[n]], moved[gates.rights[n]]) for n in order])
        self._thirds = vec[i64]([moved[gates.thirds[gate]] for gate in order])
        self.slots = vec[i64]([moved[slot] for slot in gates.slots])  # by node of the rules' automaton
        self.starts = vec[i64]([moved[slot] for slot in starts])
        self.contexts = Rows([[moved[slot] for slot in slots if moved[slot] != NEVER] for slots in gates.contexts])
        self.segments = Rows([sorted({segment_of[unit] for unit in units}) for units in users.by_rule])
        self.slot_count: i64 = gates.first_slot + len(order)

    def run(self, segment: i64, window: Window, is_continued: bool) -> None:
        """With `is_continued`, the lowest bit of each gate's slot is already known, from the window beyond."""
        codes, masks, first_slot = self._codes, window.masks, self.first_slot
        slot, end = self.bounds[segment], self.bounds[segment + 1]
        while slot < end:
            code = codes[slot - first_slot]
            kind, source = code & _KIND_MASK, (code >> KIND_BITS) & _SLOT_MASK
            other = code >> (KIND_BITS + SLOT_BITS)
            left, right = masks[source], masks[other]
            if kind == EITHER:
                mask = left | right
            elif kind == STEP:
                mask = (left << 1) & right
            elif kind == HOP:
                mask = (((left << 1) & masks[other + TAILS]) + masks[other + BODIES]) & right
                if masks[other + STRAYS]:
                    mask |= window.hop_strays(source, other)
            elif kind == BOTH:
                mask = left & right
            elif kind == UNLESS:
                mask = left & ~right
            elif kind == REPEAT:
                run = masks[self._thirds[slot - first_slot]]
                entered = ((left | right) << 1) & run
                mask = left | right | entered | (((entered + run) ^ run) & run)
            elif kind == AGAIN:
                missed = left & ~(right | masks[slot])
                masks[slot] |= missed
                slot = self._thirds[slot - first_slot] if missed else slot + 1
                continue
            elif kind == CLEAR:
                masks[source] = mask = 0
            else:
                mask = mirror(left, window.top)
            masks[slot] = (mask & ~1) | (masks[slot] & 1) if is_continued else mask
            slot += 1


@final
class _Users:
    """Finds which rules depend on each unit of gates."""

    def __init__(self, gates: Gates, starts: list[i64]) -> None:
        self._gates = gates
        self._groups = vec[i64]([_UNUSED] * len(gates.kinds))  # by unit: a number that stands for its set of rules
        self._counts = vec[i64]([0] * len(gates.kinds))
        self.by_rule: list[list[int]] = []  # its units
        numbers, latest = PairMap(), vec[i64]([-1] * len(gates.kinds))
        pending = Buffer()
        for rule, start in enumerate(starts):
            units: list[int] = []
            pending.push(start)
            while pending.size:
                gate = pending.pop() - gates.first_slot
                if gate < 0 or latest[gates.units[gate]] == rule:
                    continue
                gate = unit = gates.units[gate]
                latest[unit] = rule
                units.append(unit)
                self._groups[unit] = 1 + numbers.number(self._groups[unit], rule)
                self._counts[unit] += 1
                while gate < len(gates.units) and gates.units[gate] == unit:
                    pending.push(gates.lefts[gate])
                    pending.push(gates.rights[gate])
                    pending.push(gates.thirds[gate])
                    gate += 1
            self.by_rule.append(units)

    def segments(self) -> list[list[int]]:
        """The gates of each. What a gate reads has all of its users, and so comes no later."""
        gates = self._gates
        segments: dict[tuple[int, int, int], list[int]] = {}
        for gate, unit in enumerate(gates.units):
            if self._groups[unit] != _UNUSED:
                segments.setdefault((gates.levels[gate], -self._counts[unit], self._groups[unit]), []).append(gate)
        return [segments[key] for key in sorted(segments)]
