"""Finds the words of a vocabulary that lie within a few edits of a given word.

A word that allows k edits is indexed by k + 1 pieces, of which k edits must leave one whole and
near its place (Li, Deng, Wang and Feng's Pass-Join). One letter is left out between the pieces,
so that swapping two neighbours cannot spoil two of them. Only words that share a piece are measured.
"""

from importlib import import_module
from typing import Final, final

from mypy_extensions import i64

MOST_EDITS: Final = 2
_SHORTEST_FOR_ONE_EDIT: Final = 5  # both words
_SHORTEST_FOR_TWO_EDITS: Final = 8  # the vocabulary's word


@final
class _Piece:
    """One stretch of the words of one length."""

    def __init__(self, start: i64, end: i64) -> None:
        self.start = start
        self.end = end
        self.words: dict[str, list[str]] = {}


@final
class NearWords:
    def __init__(self, vocabulary: list[str], most_edits: i64) -> None:
        self._most_edits = most_edits
        self._pieces: dict[int, list[_Piece]] = {}  # by the length of the words
        self._extract = import_module("rapidfuzz.process").extract
        self._distance = import_module("rapidfuzz.distance.OSA").distance
        for word in vocabulary:
            if _may_be_edited(word):
                if len(word) not in self._pieces:
                    self._pieces[len(word)] = _cut(len(word), self._edits_allowed(len(word)) + 1)
                for piece in self._pieces[len(word)]:
                    piece.words.setdefault(word[piece.start : piece.end], []).append(word)

    def near(self, word: str) -> dict[str, int]:
        """Each with its distance, which is above 0. An edit adds, drops or changes a letter, or swaps two."""
        candidates = self._candidates(word) if _may_be_edited(word) else []
        near: dict[str, int] = {}
        if candidates:
            measured = self._extract(word, candidates, scorer=self._distance, score_cutoff=self._most_edits, limit=None)
            for other, distance, _ in measured:
                if 0 < distance <= self._edits_allowed(len(other)):
                    near[other] = distance
        return near

    def _candidates(self, word: str) -> list[str]:
        candidates: list[str] = []
        for growth in range(-self._most_edits, self._most_edits + 1):
            pieces = self._pieces.get(len(word) - growth, [])
            for index in range(i64(len(pieces))):
                # Some whole piece has no more edits on either side than it has pieces there.
                piece, after = pieces[index], len(pieces) - 1 - index
                for shift in range(max(-index, growth - after), min(index, growth + after) + 1):
                    sharing = piece.words.get(word[piece.start + shift : piece.end + shift])
                    if sharing is not None:
                        candidates.extend(sharing)
        return candidates

    def _edits_allowed(self, length: i64) -> i64:
        return self._most_edits if length >= _SHORTEST_FOR_TWO_EDITS else 1


def _may_be_edited(word: str) -> bool:
    if len(word) < _SHORTEST_FOR_ONE_EDIT:
        return False
    return word.isalpha() or (word[0].isalpha() and not any(character.isdigit() for character in word))


def _cut(length: i64, count: i64) -> list[_Piece]:
    return [_Piece((length + 1) * n // count, (length + 1) * (n + 1) // count - 1) for n in range(count)]
