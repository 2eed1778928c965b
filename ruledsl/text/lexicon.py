"""Numbers each distinct token text, so that it is folded and tested once however often it occurs."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from ruledsl.text.characters import APOSTROPHE, DIGIT, IDEOGRAPH, LETTER, MARK, kind_of
from ruledsl.text.folding import caseless, fold

TOKEN: Final = 1
WORD: Final = 2
NUMBER: Final = 4
PUNCT: Final = 8
CAPITALIZED_WORD: Final = 16
TITLE_WORD: Final = 32
CAPITAL_LETTER: Final = 64
UPPER_WORD: Final = 128
LOWER_WORD: Final = 256
TERMINATOR: Final = 512
SHAPE_COUNT: Final = 1024

# How a written token compares with one of the text that has the same caseless key.
ANY_CASE: Final = 0
AS_WRITTEN_OR_CAPITALS: Final = 1
EXACT_CASE: Final = 2

KEY_MARKS: Final = 1024

_TERMINATORS: Final = ".!?\u2026\u3002\uff01\uff1f"
_EMPTY: Final = -1
# Differs between processes, so that no text can be prepared to collide.
_SEED: Final[i64] = hash("ruledsl") & 0xFFFFFFFF


@final
class Lexicon:
    """Looks words up where they stand in the text: only a new word costs a string."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.spellings: list[str] = []  # folded
        self.keys: list[str] = []  # folded and caseless
        self.shapes = vec[i64]()
        self.key_marks = vec[i64]()
        self._hashes = vec[i64]()
        self._codes = vec[i32]()
        self._code_starts = vec[i64]([0])
        self._slots = vec[i64]([_EMPTY] * 256)

    def word_at(self, text: str, start: i64, end: i64) -> i64:
        mixed = _SEED
        for offset in range(start, end):
            mixed = ((mixed ^ ord(text[offset])) * 16777619) & 0xFFFFFFFF
        mixed ^= mixed >> 15
        mask: i64 = len(self._slots) - 1
        slot = mixed & mask
        while True:
            word = self._slots[slot]
            if word == _EMPTY:
                return self._add(text[start:end], mixed, slot)
            if self._hashes[word] == mixed and self._spells(word, text, start, end):
                return word
            slot = (slot + 1) & mask

    def fits_case(self, word: i64, written: str, case: i64) -> bool:
        """Whether `word` matches a written token that has the same key."""
        if case == ANY_CASE or self.spellings[word] == written:
            return True
        return case == AS_WRITTEN_OR_CAPITALS and self.shapes[word] & (UPPER_WORD | CAPITAL_LETTER) != 0

    def case_of(self, word: i64, declared: i64) -> i64:
        """The comparison that `word` asks for when an author writes it: lower case matches any case."""
        spelling = self.spellings[word]
        if declared == AS_WRITTEN_OR_CAPITALS and spelling == spelling.lower():
            return ANY_CASE
        return declared

    def character_count(self) -> i64:
        return len(self._codes)

    def _spells(self, word: i64, text: str, start: i64, end: i64) -> bool:
        shift = self._code_starts[word] - start
        if self._code_starts[word + 1] - shift != end:
            return False
        offset = start
        while offset < end and i64(self._codes[offset + shift]) == ord(text[offset]):
            offset += 1
        return offset == end

    def _add(self, text: str, mixed: i64, slot: i64) -> i64:
        word: i64 = len(self.texts)
        spelling = fold(text)
        self.texts.append(text)
        self.spellings.append(spelling)
        key = caseless(spelling)
        self.keys.append(spelling if key == spelling else key)
        self.key_marks = append(self.key_marks, key_mark(key))
        self.shapes = append(self.shapes, _shape_of(spelling))
        self._hashes = append(self._hashes, mixed)
        for character in text:
            self._codes = append(self._codes, i32(ord(character)))
        self._code_starts = append(self._code_starts, len(self._codes))
        self._slots[slot] = word
        if 2 * word > len(self._slots):
            self._grow()
        return word

    def _grow(self) -> None:
        slots = vec[i64]([_EMPTY] * (4 * len(self._slots)))
        mask: i64 = len(slots) - 1
        for word in range(i64(len(self._hashes))):
            slot = self._hashes[word] & mask
            while slots[slot] != _EMPTY:
                slot = (slot + 1) & mask
            slots[slot] = word
        self._slots = slots


def key_mark(key: str) -> i64:
    """A small number that equal keys share."""
    return hash(key) & (KEY_MARKS - 1)


def _shape_of(spelling: str) -> i64:
    first = kind_of(ord(spelling[0]))
    second = kind_of(ord(spelling[1])) if len(spelling) > 1 else 0
    if (first == DIGIT and second != MARK) or (second == DIGIT and spelling[0] == "."):
        return TOKEN | NUMBER
    if first == APOSTROPHE and second == LETTER:
        return TOKEN
    if first != LETTER and first != IDEOGRAPH:
        return TOKEN | PUNCT | (TERMINATOR if spelling in _TERMINATORS else 0)
    if spelling.islower():
        return TOKEN | WORD | LOWER_WORD
    if len(spelling) == 1:
        return TOKEN | WORD | (CAPITAL_LETTER if spelling.isupper() else 0)
    shape: i64 = TOKEN | WORD | (UPPER_WORD if spelling.isupper() else 0)
    if spelling[0].istitle():
        shape |= CAPITALIZED_WORD if shape & UPPER_WORD else CAPITALIZED_WORD | TITLE_WORD
    return shape
