"""Numbers each distinct token text, so that it is folded and tested once however often it occurs."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.text.characters import APOSTROPHE, DIGIT, IDEOGRAPH, LETTER, MARK, kind_of
from ruledsl.text.folding import caseless, fold, number_value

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
_SPREAD: Final[i64] = (hash("lexicon") & 0x1FFFFFFF) | 0x20000001
MOST_PACKED: Final = 8


@final
class Lexicon:
    """Looks words up where they stand in the text: only a new word costs a string."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.spellings: list[str] = []  # folded
        self.keys: list[str] = []  # folded and caseless
        self.shapes = vec[i64]()
        self.key_marks = vec[i64]()
        self.character_count: i64 = 0
        self._values: dict[int, object] = {}
        self._slots = vec[i64]([_EMPTY] * 256)  # pairs of a signature and its word

    def word_at(self, text: str, start: i64, end: i64) -> i64:
        """A short ASCII word is its own signature, so most lookups read one place in memory."""
        signature: i64 = 0
        bits: i64 = 0
        if end - start <= MOST_PACKED:
            for offset in range(start, end):
                code: i64 = ord(text[offset])
                signature, bits = (signature << 7) | (code & 127), bits | code
        if signature != 0 and bits < 128:
            return self.packed_word(signature, text, start, end)
        signature = _SEED
        for offset in range(start, end):
            signature = ((signature ^ ord(text[offset])) * 16777619) & 0xFFFFFFFF
        return self._signed_word(signature * 16, text, start, end)

    def packed_word(self, packed: i64, text: str, start: i64, end: i64) -> i64:
        """Of at most `MOST_PACKED` ASCII characters, which `packed` has as seven bits each."""
        return self._signed_word(packed * 16 + end - start, text, start, end)

    def _signed_word(self, signature: i64, text: str, start: i64, end: i64) -> i64:
        slots, is_exact = self._slots, signature & 15 != 0
        slot = _slot_for(signature, len(slots))
        while slots[slot] != _EMPTY:
            if slots[slot] == signature and (is_exact or self._spells(slots[slot + 1], text, start, end)):
                return slots[slot + 1]
            slot = (slot + 2) & (len(slots) - 1)
        return self._add(text[start:end], signature, slot)

    def value_of(self, word: i64) -> object:
        """As a number, or None."""
        if self.shapes[word] & NUMBER and word not in self._values:
            self._values[word] = number_value(self.spellings[word])
        return self._values[word] if self.shapes[word] & NUMBER else None

    def fits_case(self, word: i64, written: str, case: i64) -> bool:
        """Whether `word` matches a written token that has the same key."""
        return self.suits_any_spelling(word, case) or self.spellings[word] == written

    def suits_any_spelling(self, word: i64, case: i64) -> bool:
        if case == AS_WRITTEN_OR_CAPITALS:
            return self.shapes[word] & (UPPER_WORD | CAPITAL_LETTER) != 0
        return case == ANY_CASE

    def case_of(self, word: i64, declared: i64) -> i64:
        """The comparison that `word` asks for when an author writes it: lower case matches any case."""
        spelling = self.spellings[word]
        if declared == AS_WRITTEN_OR_CAPITALS and spelling == spelling.lower():
            return ANY_CASE
        return declared

    def _spells(self, word: i64, text: str, start: i64, end: i64) -> bool:
        known = self.texts[word]
        if len(known) != end - start:
            return False
        offset = start
        while offset < end and ord(known[offset - start]) == ord(text[offset]):
            offset += 1
        return offset == end

    def _add(self, text: str, signature: i64, slot: i64) -> i64:
        word: i64 = len(self.texts)
        spelling = fold(text)
        self.texts.append(text)
        self.spellings.append(spelling)
        key = caseless(spelling)
        self.keys.append(spelling if key == spelling else key)
        self.key_marks = append(self.key_marks, key_mark(key))
        self.shapes = append(self.shapes, _shape_of(spelling))
        self.character_count += len(text)
        self._slots[slot] = signature
        self._slots[slot + 1] = word
        if 3 * word > len(self._slots):
            self._grow()
        return word

    def _grow(self) -> None:
        old, slots = self._slots, vec[i64]([_EMPTY] * (4 * len(self._slots)))
        for used in range(i64(0), i64(len(old)), 2):
            if old[used] != _EMPTY:
                slot = _slot_for(old[used], len(slots))
                while slots[slot] != _EMPTY:
                    slot = (slot + 2) & (len(slots) - 1)
                slots[slot] = old[used]
                slots[slot + 1] = old[used + 1]
        self._slots = slots


def _slot_for(signature: i64, size: i64) -> i64:
    mixed = (signature >> 30) * _SPREAD + ((signature & 0x3FFFFFFF) ^ (_SEED >> 2)) * 0x2545F491
    return ((mixed >> 22) ^ (mixed >> 3)) & (size - 2)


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
