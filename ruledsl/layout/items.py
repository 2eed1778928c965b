"""Parts the lines of a list into its items."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias

from ruledsl.layout.sheet import Line, Word, are_alike, have_same_weight
from ruledsl.program.layout_model import Style

Extent: TypeAlias = tuple[int, int]
Piece: TypeAlias = tuple[Line, int, int]  # a line, its first word that counts and the one after its last

_BRACKETS = {"(": ")", "[": "]", "<": ">", "{": "}"}
_BORROWED = 3  # characters that a name may take from another font, for its accents


def separator_key(word: Word) -> str:
    return "0" if word.shape == "0" else word.key


def items_of(pieces: Sequence[Piece], style: Style, separators: Collection[str], wraps: bool | None) -> list[Extent]:
    """`wraps` says whether an item goes on over a line's end. If the examples do not show, one in running text does."""
    items: list[list[Word]] = [[]]
    previous, is_running = None, False
    for line, first, last in pieces:
        is_next = previous is not None and line.number == previous.number + 1 and not line.shares_row(previous)
        if not (is_next and (is_running if wraps is None else wraps)):
            items.append([])
        for word in _kept(line.words[first:last], style, separators):
            if word is not None:
                is_running = is_running or (len(items) > 1 and not items[-1] and _is_in(items[-2], line))
                items[-1].append(word)
            elif items[-1]:
                items.append([])
        if last < len(line.words):
            items.append([])
        previous = line
    return [(item[0].start, item[-1].end) for item in items if any(word.key.isalnum() for word in item)]


def _is_in(item: list[Word], line: Line) -> bool:
    return bool(item) and item[-1].start >= line.start


def _kept(words: Sequence[Word], style: Style, separators: Collection[str]) -> Iterator[Word | None]:
    """None for each word that is no part of an item."""
    addresses = _addresses(words) if "@" in separators else set()
    closer = ""
    for number, word in enumerate(words):
        is_separator = separator_key(word) in separators
        is_borrowed = have_same_weight(style, word.style) and word.end - word.start <= _BORROWED
        is_accent = not word.key
        has_style = are_alike(style, word.style) or is_borrowed
        is_out = closer or word.is_mark or is_separator or number in addresses or not has_style
        if not is_accent or not is_out:
            yield None if is_out else word
        if word.key == closer:
            closer = ""
        elif is_separator and not closer:
            closer = _BRACKETS.get(word.key, "")


def _addresses(words: Sequence[Word]) -> set[int]:
    """The words that no space parts from an `@`."""
    stretches: list[list[int]] = []
    for number, word in enumerate(words):
        if not number or words[number - 1].end < word.start or words[number - 1].is_mark:
            stretches.append([])
        stretches[-1].append(number)
    return {number for each in stretches if any(words[it].key == "@" for it in each) for number in each}
