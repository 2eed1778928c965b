"""Decides from the rest of a document whether a hyphen at the end of a line belongs to its word."""

from __future__ import annotations

import re
from functools import cached_property

from ruledsl.layout.grouping.blocks import HYPHENS
from ruledsl.text.english import UNKNOWN_WORD, english

_WORD = re.compile(r"\w+")
_BROKEN = re.compile(rf"[{HYPHENS}]\n")


class Mender:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def mended(self, line: str, following: str) -> str | None:
        """What takes the place of the line's last character and its break, if that is a hyphen within a word."""
        before, after = _WORD.match(line[-2:-60:-1]), _WORD.match(following)
        if line[-1] not in HYPHENS or not before or not after:
            return None
        return "-" if line[-1] != "\xad" and self._keeps_hyphen(before[0][::-1], after[0]) else ""

    @cached_property
    def _vocabulary(self) -> tuple[set[str], set[tuple[str, str]]]:
        """The words and the hyphenated pairs, without the halves of broken words."""
        words, pairs = set(), set()
        for token in set(_BROKEN.sub("\0", "\n".join(self._lines)).lower().split()):
            if token.isalpha():
                words.add(token)
            elif "\0" not in token:
                words.update(_WORD.findall(token))
                if "-" in token:
                    pairs.update(re.findall(r"\b(\w++)-(?=(\w+))", token))
        return words, pairs

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        first, second = before.lower(), after.lower()
        words, compounds = self._vocabulary
        if not (first.isalpha() and second.isalpha()) or (first, second) in compounds:
            return True
        if first + second in words:
            return False
        if after[0].isupper() != before.isupper():  # Rolls-Royce, US-based
            return True
        if min(len(first), len(second)) > 2 and first in words and second in words:
            return True
        return min(len(first), len(second)) > 3 and list(map(_is_english, (first, second, first + second))) == [1, 1, 0]


def _is_english(word: str) -> bool:
    return english().profile_of(word) != UNKNOWN_WORD
