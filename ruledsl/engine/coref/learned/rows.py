"""A row of feature values, and the numbering of the words in it."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.program import model_features

OTHER_WORD: Final = 0
_LARGEST: Final[i64] = model_features.LARGEST_VALUE


@final
class Vocabulary:
    """Numbers words from 1. An open one takes in every word that it is asked about."""

    def __init__(self, words: list[str], is_open: bool) -> None:
        self.numbers = {word: number for number, word in enumerate(words, 1)}
        self._is_open = is_open

    def number_of(self, word: str) -> i64:
        number = self.numbers.get(word)
        if number is not None:
            return number
        if not self._is_open:
            return OTHER_WORD
        return self.numbers.setdefault(word, len(self.numbers) + 1)


@final
class Row:
    """Is written from `at` onwards. The names only label the values for readers, and for a test of their order."""

    def __init__(self, size: int) -> None:
        self.values = vec[i64]([0] * size)
        self.at: i64 = 0
        self.names: list[str] | None = None

    def put(self, name: str, value: i64) -> None:
        self.put_word(name, value if value < _LARGEST else _LARGEST)

    def put_word(self, name: str, number: i64) -> None:
        self.values[self.at] = number
        self.at += 1
        if self.names is not None:
            self.names.append(name)

    def copy(self, values: vec[i64]) -> None:
        own, at = self.values, self.at
        for index in range(len(values)):
            own[at + index] = values[index]
        self.at += len(values)
