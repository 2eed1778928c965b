"""Splits text into tokens, held as parallel integer vectors."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.text.characters import (
    APOSTROPHE,
    DIGIT,
    IDEOGRAPH,
    INVISIBLE,
    LETTER,
    MARK,
    NEWLINE,
    SPACE,
    SYMBOL,
    grapheme_end,
    kind_of,
)
from ruledsl.text.lexicon import MOST_PACKED, Lexicon

# What lies between two tokens.
NO_GAP: Final = 0
SPACE_GAP: Final = 1
LINE_GAP: Final = 2
PARAGRAPH_GAP: Final = 3


@final
class Tokens:
    """`gaps[i]` precedes token `i`, and has one more item than the others: the end of the text."""

    def __init__(self, lexicon: Lexicon, words: vec[i64], starts: vec[i64], ends: vec[i64], gaps: vec[i64]) -> None:
        self.lexicon = lexicon
        self.count: i64 = len(words)
        self.words = words
        self.starts = starts
        self.ends = ends
        self.gaps = gaps

    def spelling(self, token: i64) -> str:
        return self.lexicon.spellings[self.words[token]]

    def key(self, token: i64) -> str:
        return self.lexicon.keys[self.words[token]]

    def has_shape(self, token: i64, shapes: i64) -> bool:
        """Whether the token exists and has any of the shapes."""
        return 0 <= token < self.count and self.lexicon.shapes[self.words[token]] & shapes != 0

    def boundaries(self, gap: i64) -> vec[i64]:
        """The token positions with at least this gap, both ends of the text among them."""
        return vec[i64]([position for position in range(self.count + 1) if self.gaps[position] >= gap])


def tokenize(text: str, lexicon: Lexicon) -> Tokens:
    length: i64 = len(text)
    room = length // 4 + 2
    words, starts = vec[i64](capacity=room), vec[i64](capacity=room)
    ends, gaps = vec[i64](capacity=room), vec[i64](capacity=room)
    gap: i64 = PARAGRAPH_GAP
    start: i64 = 0
    while start < length:
        code: i64 = ord(text[start])
        end, word = start + 1, i64(-1)
        if _is_ascii_letter(code):  # most words are plain and short, and are read only once
            packed = code
            while end < length:
                code = ord(text[end])
                if not _is_ascii_letter(code) or end - start == MOST_PACKED:
                    break
                packed, end = packed << 7 | code, end + 1
            if code == 32 or kind_of(code) >= SYMBOL:
                word = lexicon.packed_word(packed, text, start, end)
            else:
                end = _word_end(text, end)
                word = lexicon.word_at(text, start, end)
        elif (kind := kind_of(code)) == SPACE:
            gap = max(gap, i64(SPACE_GAP))
        elif kind == NEWLINE:
            if code != 13 or end == length or ord(text[end]) != 10:  # CR LF is one break
                gap = PARAGRAPH_GAP if gap >= LINE_GAP or code == 0x2029 else LINE_GAP
        elif kind != INVISIBLE:
            end = _word_end(text, end) if kind == LETTER else _other_end(text, start, kind)
            word = lexicon.word_at(text, start, end)
        if word >= 0:
            words, gaps = append(words, word), append(gaps, gap)
            starts, ends = append(starts, start), append(ends, end)
            gap = NO_GAP
            if end < length and ord(text[end]) == 32:
                gap, end = SPACE_GAP, end + 1
        start = end
    return Tokens(lexicon, words, starts, ends, append(gaps, PARAGRAPH_GAP))


def _is_ascii_letter(code: i64) -> bool:
    return 97 <= code | 32 <= 122


def _word_end(text: str, end: i64) -> i64:
    length: i64 = len(text)
    while end < length:
        kind = kind_of(ord(text[end]))
        if kind <= MARK:
            end += 1
        elif kind > APOSTROPHE:
            break
        else:
            visible = _next_visible(text, end)
            if _kind_at(text, visible) > MARK and not _is_inner_apostrophe(text, end - 1, visible):
                break
            end = visible + 1
    return end


def _is_inner_apostrophe(text: str, before: i64, offset: i64) -> bool:
    return (
        _kind_at(text, offset) == APOSTROPHE
        and _kind_at(text, before) != DIGIT
        and _kind_at(text, _next_visible(text, offset + 1)) == LETTER
        and not _is_possessive(text, offset)
    )


def _is_possessive(text: str, apostrophe: i64) -> bool:
    letter = _next_visible(text, apostrophe + 1)
    return letter < len(text) and text[letter] in "sS" and _kind_at(text, _next_visible(text, letter + 1)) > MARK


def _other_end(text: str, start: i64, kind: i64) -> i64:
    if kind == DIGIT and _kind_at(text, start + 1) == INVISIBLE and text.startswith("\ufe0f\u20e3", start + 1):
        return start + 3  # a keycap emoji
    if kind == DIGIT or _is_leading_point(text, start):
        return _number_end(text, start + 1)
    if kind == APOSTROPHE and _is_possessive(text, start):
        return _next_visible(text, start + 1) + 1
    return grapheme_end(text, start)


def _is_leading_point(text: str, offset: i64) -> bool:
    if ord(text[offset]) != ord(".") or _kind_at(text, offset + 1) != DIGIT:
        return False
    before = _kind_at(text, offset - 1)
    return offset == 0 or (before > MARK and before != IDEOGRAPH and text[offset - 1] != ".")


def _number_end(text: str, end: i64) -> i64:
    while True:
        digit = _next_visible(text, end)
        if digit < len(text) and (ord(text[digit]) == ord(".") or ord(text[digit]) == ord(",")):
            digit = _next_visible(text, digit + 1)
        if _kind_at(text, digit) != DIGIT:
            return end
        end = digit + 1


def _next_visible(text: str, offset: i64) -> i64:
    while _kind_at(text, offset) == INVISIBLE:
        offset += 1
    return offset


def _kind_at(text: str, offset: i64) -> i64:
    return kind_of(ord(text[offset])) if 0 <= offset < len(text) else SPACE
