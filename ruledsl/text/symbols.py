"""Numbers the words of lists. They are kept as bytes in one vector, so a million load without making a string each."""

from typing import Final, final

from librt.strings import StringWriter
from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from ruledsl.text.pair_map import ABSENT, absent_cells

# Differs between processes, so that no list or text can be prepared to collide.
_SEED: Final[i64] = hash("symbols") & 0xFFFFFFFF
_WIDE: Final = 128  # a character that is not ASCII takes three bytes, each with this bit
_LAST_CHARACTER: Final = 0x10FFFF


@final
class Symbols:
    def __init__(self) -> None:
        self.count: i64 = 0
        self.letters = vec[u8]()
        self.ends = vec[i32]([0])  # of each word's letters
        self._slots = absent_cells(16)

    @staticmethod
    def of_columns(letters: vec[u8], ends: vec[i32]) -> "Symbols":
        """Raises ValueError or IndexError if they describe no words."""
        symbols = Symbols()
        symbols.letters, symbols.ends, symbols.count = letters, ends, len(ends) - 1
        if ends[0] != 0:
            raise ValueError("the words do not begin at the start")
        symbols._index()
        return symbols

    def copy(self) -> "Symbols":
        other = Symbols()
        other.count, other.letters, other.ends, other._slots = self.count, self.letters[:], self.ends[:], self._slots[:]
        return other

    def find(self, word: str) -> i64:
        return i64(self._slots[self._slot_of(word)])

    def intern(self, word: str) -> i64:
        slot = self._slot_of(word)
        if self._slots[slot] != ABSENT:
            return i64(self._slots[slot])
        letters = self.letters
        for index in range(i64(len(word))):
            code: i64 = ord(word[index])
            if code >= _WIDE:
                letters = append(append(letters, u8(_WIDE | code >> 14)), u8(_WIDE | (code >> 7) & 127))
                code = _WIDE | code & 127
            letters = append(letters, u8(code))
        self.letters, self.ends = letters, append(self.ends, i32(len(letters)))
        self._slots[slot] = i32(self.count)
        self.count += 1
        if 2 * self.count >= len(self._slots):
            self._index()
        return self.count - 1

    def word(self, symbol: i64) -> str:
        writer, at = StringWriter(), i64(self.ends[symbol])
        while at < i64(self.ends[symbol + 1]):
            code = self._character(at)
            writer.append(code)
            at += 1 if i64(self.letters[at]) < _WIDE else 3
        return writer.getvalue()

    def spells(self, symbol: i64, word: str) -> bool:
        at, end = i64(self.ends[symbol]), i64(self.ends[symbol + 1])
        for index in range(i64(len(word))):
            code: i64 = ord(word[index])
            if at >= end or self._character(at) != code:
                return False
            at += 1 if code < _WIDE else 3
        return at == end

    def _character(self, at: i64) -> i64:
        letters = self.letters
        code = i64(letters[at])
        if code < _WIDE:
            return code
        return (code & 127) << 14 | (i64(letters[at + 1]) & 127) << 7 | i64(letters[at + 2]) & 127

    def _slot_of(self, word: str) -> i64:
        mixed = _SEED
        for index in range(i64(len(word))):
            mixed = _mix(mixed, ord(word[index]))
        slots, mask = self._slots, len(self._slots) - 1
        slot = (mixed ^ mixed >> 15) & mask
        while slots[slot] != ABSENT and not self.spells(i64(slots[slot]), word):
            slot = (slot + 1) & mask
        return slot

    def _index(self) -> None:
        size: i64 = 16
        while size <= 2 * self.count:
            size *= 2
        slots, at = absent_cells(size), i64(0)
        spare_probes = 100 * size  # only a forged file, with one word many times over, could use them up
        for symbol in range(self.count):
            mixed, end = _SEED, i64(self.ends[symbol + 1])
            if end <= at:
                raise ValueError("a word is empty")
            while at < end:
                code = self._character(at)
                if code > _LAST_CHARACTER:
                    raise ValueError("a word has no character")
                mixed = _mix(mixed, code)
                at += 1 if i64(self.letters[at]) < _WIDE else 3
            slot = (mixed ^ mixed >> 15) & (size - 1)
            while slots[slot] != ABSENT:
                slot, spare_probes = (slot + 1) & (size - 1), spare_probes - 1
            if spare_probes < 0:
                raise ValueError("the words repeat")
            slots[slot] = i32(symbol)
            if at != end:
                raise ValueError("a word ends within a character")
        self._slots = slots


def _mix(mixed: i64, code: i64) -> i64:
    return ((mixed ^ code) * 16777619) & 0xFFFFFFFF
