"""Decides whether a value in a slot is the one that the gold has."""

from __future__ import annotations

import re
from collections.abc import Hashable
from functools import lru_cache

from ruledsl.evaluate.labels import Value
from ruledsl.evaluate.scores import Match
from ruledsl.text.folding import join_key, number_value, tidy_number

_WORD = re.compile(r"\w+")


class Leaf:
    """A value, in the forms in which it is compared."""

    __slots__ = ("is_number", "key", "number", "ties", "value", "words")

    def __init__(self, value: Value, key: str, number: float | None, words: tuple[str, ...]) -> None:
        self.value = value
        self.key = key
        self.number = number
        self.is_number = not isinstance(value.value, str | bool)
        self.words = words  # none if it must match exactly
        self.ties = frozenset(map(_key, value.refers_to))

    def signature(self) -> Hashable:
        """Leaves with the same one are right and wrong together."""
        return self.key, self.is_number, self.words, self.ties


class Judge:
    """How values compare. A task with other rules for that is a subclass."""

    def __init__(self, match: Match) -> None:
        self._match = match

    def leaf(self, value: Value, is_gold: bool) -> Leaf:
        scalar = value.value
        if not isinstance(scalar, str | bool):
            number = tidy_number(scalar) if isinstance(scalar, float) else scalar
            return Leaf(value, str(number), number, ())
        key = _key(str(scalar))
        # Saved JSONL does not mark a set fill, but it is in capitals and has no evidence.
        seems_set_fill = not is_gold and value.is_quoted is None and value.start is None and str(scalar).isupper()
        is_exact = self._match == "exact" or value.is_quoted is False or seems_set_fill
        return Leaf(value, key, number_value(key), () if is_exact else tuple(_WORD.findall(key)))

    def is_right(self, gold: Leaf, found: Leaf) -> bool:
        if gold.ties and found.ties and gold.ties.isdisjoint(found.ties):
            return False
        if gold.is_number or found.is_number:
            return gold.number == found.number
        if gold.key == found.key or not gold.words or not found.words:
            return gold.key == found.key
        if self._match == "overlap":
            return not set(gold.words).isdisjoint(found.words)
        return f" {' '.join(gold.words)} " in f" {' '.join(found.words)} "

    def clues(self, leaf: Leaf) -> list[Hashable]:
        """Two leaves that have none in common are never right for each other."""
        return [leaf.key, *leaf.words, *([] if leaf.number is None else [leaf.number])]


@lru_cache(1 << 14)
def _key(text: str) -> str:
    return join_key(text.replace("_", " "))
