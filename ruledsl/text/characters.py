"""The part that each code point plays in tokenizing."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, u8

# Words run on while the kind is at most MARK, so the order matters.
LETTER: Final = 1
DIGIT: Final = 2
MARK: Final = 3
INVISIBLE: Final = 4
APOSTROPHE: Final = 5
IDEOGRAPH: Final = 6
SYMBOL: Final = 7
SPACE: Final = 8
NEWLINE: Final = 9

APOSTROPHES: Final = "'\u2018\u2019\u201b\u02bc"
NEWLINES: Final = "\n\r\v\f\x85\u2028\u2029"

_LONGEST_GRAPHEME: Final = 64

# Filled on first sight. Threads may race, but they write the same value.
_KINDS: Final = vec[u8](bytes(0x110000))


def kind_of(code: i64) -> i64:
    kind = i64(_KINDS[code])
    if kind == 0:
        kind = _classify(chr(code))
        _KINDS[code] = u8(kind)
    return kind


def _classify(character: str) -> i64:
    if character in NEWLINES:
        return NEWLINE
    if character.isspace():
        return SPACE
    if character in APOSTROPHES:
        return APOSTROPHE
    if character.isdecimal():
        return DIGIT
    if character.isascii():
        return LETTER if character.isalpha() else SYMBOL
    import regex  # ASCII text never pays for this import

    if regex.match(r"\p{Default_Ignorable_Code_Point}", character):
        return INVISIBLE
    if regex.match(r"\p{M}", character):
        return MARK
    if not regex.match(r"\p{L}", character):
        return SYMBOL
    unspaced = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]"
    return IDEOGRAPH if regex.match(unspaced, character) else LETTER


def grapheme_end(text: str, start: i64) -> i64:
    """Where the grapheme that begins at `start` ends."""
    if start + 1 == len(text) or not _may_extend(ord(text[start + 1])):
        return start + 1
    import regex

    # A slice, because the regex would count all the flags before this one.
    grapheme = regex.match(r"\X", text[start : start + _LONGEST_GRAPHEME])
    return start + (grapheme.end() if grapheme else 1)


def _may_extend(code: i64) -> bool:
    """Marks and joiners; and, from U+FF9E on, kana voicing marks, skin tones and the halves of flags."""
    return kind_of(code) == MARK or kind_of(code) == INVISIBLE or code >= 0xFF9E
