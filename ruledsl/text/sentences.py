"""Finds where sentences end. The words that decide it come from the caller."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.text.lexicon import (
    CAPITAL_LETTER,
    CAPITALIZED_WORD,
    LOWER_WORD,
    NUMBER,
    TERMINATOR,
    TITLE_WORD,
    UPPER_WORD,
    WORD,
)
from ruledsl.text.phrases import Hits
from ruledsl.text.tokenizer import LINE_GAP, NO_GAP, PARAGRAPH_GAP, Tokens

LIST_NAMES: Final = (
    "@TitleAbbreviation",
    "@Abbreviation",
    "@UnitAbbreviation",
    "@NumberLabel",
    "@LetterLabel",
    "@SentenceOpener",
)

_CLOSERS: Final = "\"')]}\u00bb\u300d\u300f\uff09"
_OPENERS: Final = "\"'([{\u00ab"
_CONTINUERS: Final = ",;:"
_FULL_WIDTH_STOPS: Final = "\u3002\uff01\uff1f"
_CAPITAL: Final = CAPITALIZED_WORD | CAPITAL_LETTER


@final
class WordSet:
    """Single words, without their full stop, compared by the usual case rule."""

    def __init__(self, words: list[str]) -> None:
        self._forms = {*words, *[word.upper() for word in words]}

    def holds(self, tokens: Tokens, token: i64) -> bool:
        return tokens.spelling(token) in self._forms or tokens.key(token) in self._forms


@final
class SentenceSplitter:
    def __init__(self, lists: dict[str, list[str]]) -> None:
        """`lists` has the words of each of LIST_NAMES."""
        titles, abbreviations, units, number_labels, letter_labels, openers = [lists.get(n, []) for n in LIST_NAMES]
        self._titles = WordSet(titles)  # "Dr.": a name follows
        # "Corp.", or a title typed as "dr.": the end only before an opener
        self._abbreviations = WordSet(abbreviations + [title.lower() for title in titles])
        self._units = WordSet(units)  # "mg.": the end only before a capital
        self._number_labels = WordSet(number_labels)  # "No.": an abbreviation only before a number
        self._letter_labels = WordSet(letter_labels)  # "vitamin": the capital after it is no initial
        self._openers = WordSet(openers)  # "The": capitalized only at the start of a sentence

    def split(self, tokens: Tokens, hits: Hits) -> vec[i64]:
        """The first token of each sentence, then the token count. No sentence ends inside a hit."""
        boundaries = vec[i64]([0])
        shapes = tokens.lexicon.shapes
        hit: i64 = 0
        reach: i64 = 0  # where the furthest hit that starts before this token ends
        token: i64 = 0
        while token < tokens.count:
            after = token + 1
            is_end = False
            if shapes[tokens.words[token]] & TERMINATOR:
                while tokens.gaps[after] == NO_GAP and (
                    tokens.has_shape(after, TERMINATOR) or tokens.spelling(after) in _CLOSERS
                ):
                    after += 1
                while hit < len(hits.firsts) and hits.firsts[hit] < after:
                    if hits.firsts[hit] < token or hits.lasts[hit] > after:
                        reach = max(reach, hits.lasts[hit])
                    hit += 1
                if after < tokens.count and reach <= after:
                    is_end = self._ends(tokens, boundaries[len(boundaries) - 1], token, after, reach == token + 1)
            if is_end or tokens.gaps[after] == PARAGRAPH_GAP:
                boundaries = append(boundaries, after)
            token = after
        return boundaries

    def _ends(self, tokens: Tokens, start: i64, stop: i64, after: i64, ends_entry: bool) -> bool:
        mark = tokens.spelling(stop)
        if mark in _FULL_WIDTH_STOPS:
            return True
        if tokens.gaps[after] == NO_GAP or tokens.spelling(after) in _CONTINUERS:
            return False
        word = after
        while word + 1 < tokens.count and word < after + 3 and tokens.spelling(word) in _OPENERS:
            word += 1
        if mark == "\u2026" or (mark == "." and after > stop + 1 and tokens.spelling(stop + 1) == "."):
            return tokens.has_shape(word, _CAPITAL)
        if mark == "." and tokens.gaps[stop] == NO_GAP:
            before = stop - 1
            if self._titles.holds(tokens, before) and after == stop + 1:
                # Capitals amid ordinary text are an acronym: "She has MS. The scan shows it."
                is_acronym = tokens.has_shape(before, UPPER_WORD) and tokens.has_shape(word, TITLE_WORD)
                return is_acronym and self._opens(tokens, word)
            is_initial = _is_initial(tokens, before) and not (
                before > 0 and self._letter_labels.holds(tokens, before - 1)
            )
            if ends_entry or is_initial or self._abbreviations.holds(tokens, before):
                return self._opens(tokens, word)
            if self._units.holds(tokens, before):
                return tokens.has_shape(word, _CAPITAL)
            if tokens.has_shape(word, NUMBER) and self._number_labels.holds(tokens, before):
                return False
            if before == start and tokens.has_shape(before, NUMBER) and tokens.gaps[before] >= LINE_GAP:
                return False  # the number of a list item
        elif ends_entry:
            return self._opens(tokens, word)
        if tokens.has_shape(word, LOWER_WORD):
            # "Why?" he asked. But a writer who uses no capitals still ends sentences.
            is_closed = tokens.spelling(after - 1) in _CLOSERS
            return not is_closed and (mark == "." or tokens.has_shape(start, LOWER_WORD))
        return True

    def _opens(self, tokens: Tokens, word: i64) -> bool:
        is_initial = tokens.has_shape(word, CAPITAL_LETTER) and tokens.has_shape(word + 1, TERMINATOR)
        return tokens.has_shape(word, _CAPITAL) and not is_initial and self._openers.holds(tokens, word)


def _is_initial(tokens: Tokens, token: i64) -> bool:
    """A capital alone, or the last letter of something like `p.m.`."""
    if tokens.has_shape(token, CAPITAL_LETTER):
        return tokens.gaps[token] != NO_GAP or not tokens.has_shape(token - 1, NUMBER)  # not "$5M."
    return (
        len(tokens.spelling(token)) == 1
        and tokens.has_shape(token, WORD)
        and tokens.gaps[token] == NO_GAP
        and tokens.spelling(token - 1) == "."
        and tokens.has_shape(token - 2, WORD)
        and len(tokens.spelling(token - 2)) == 1
    )
