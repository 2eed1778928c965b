"""Describes where a value begins, and compares two such descriptions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import exp

from rapidfuzz.distance.Indel import normalized_similarity

from ruledsl.layout.sheet import Line, Word, bounded
from ruledsl.program.layout_model import Look, Style

_LABEL_WORDS = 4
_TEXT = 40  # characters

# What `agreements` compares, each with its weight before any example is seen.
WEIGHTS = {
    "page": 1.5,
    "alignment": 1.5,
    "top": 1.5,
    "style": 3.0,
    "rank": 0.7,
    "nth": 1.0,
    "label": 3.0,
    "above": 1.5,
    "below": 1.0,
    "style above": 0.7,
    "shape": 2.0,
    "words": 1.5,
}


def look_of(line: Line, first: int, last: int) -> Look:
    """Of the line's words from `first` up to `last`."""
    words, page = line.words[first:last], line.page
    style = main_style(words)
    label = [it.key for it in line.words[:first] if it.key.isalpha() and not it.is_mark]
    neighbour = line.before
    for _ in range(3):  # past a currency, a colon or another amount
        if neighbour and sum(map(len, label)) < 4:
            label, neighbour = neighbour.keys + label, neighbour.before
    higher = page.downwards[: page.depths[line.number]]
    return Look(
        page.number,
        page.is_last,
        line.left,
        line.top,
        line.right,
        round(bounded(line.height), 3),
        style,
        line.rank,
        sum(it.has_style(style) for it in higher if it.shares_width(line) or it.shares_row(line)),
        " ".join(label[-_LABEL_WORDS:])[-_TEXT:],
        _row_opening(line.above),
        _row_opening(line.below),
        line.above.style if line.above else None,
        shape_of_words(words),
        "".join(it.key for it in words)[:_TEXT],
    )


def main_style(words: Sequence[Word]) -> Style:
    sizes: dict[Style, int] = {}
    for word in words:
        sizes[word.style] = sizes.get(word.style, 0) + (0 if word.is_mark else word.end - word.start)
    return max(sizes, key=sizes.__getitem__)


def shape_of_words(words: Iterable[Word]) -> str:
    """Words of one shape in a row count once."""
    shapes: list[str] = []
    for word in words:
        if not word.is_mark and shapes[-1:] != [word.shape]:
            shapes.append(word.shape)
    return "".join(shapes)[:_TEXT]


def agreements(one: Look, other: Look) -> tuple[float, ...]:
    """From 0 to 1, in the order of `WEIGHTS`."""
    is_scan = not (one.style.font or other.style.font)
    return (
        1.0 if one.page == other.page else 0.8 * (one.is_on_last_page and other.is_on_last_page),
        exp(-15 * misalignment(one, other)),
        exp(-8 * abs(one.top - other.top)),
        exp(-40 * abs(one.height - other.height)) if is_scan else style_likeness(one.style, other.style),
        1 / (1 + abs(one.rank - other.rank)),
        (1 + min(one.nth, other.nth)) / (1 + max(one.nth, other.nth)),
        text_likeness(one.label, other.label),
        text_likeness(one.above, other.above),
        text_likeness(one.below, other.below),
        style_likeness(one.style_above, other.style_above),
        normalized_similarity(one.shape, other.shape),
        text_likeness(one.words, other.words),
    )


def weighted(values: Iterable[float], weights: Sequence[float]) -> float:
    return sum(map(float.__mul__, weights, values)) / sum(weights)


def misalignment(one: Look | Line, other: Look | Line) -> float:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2)


def style_likeness(one: Style | None, other: Style | None) -> float:
    if one is None or other is None or one == other:
        return float(one == other)
    size = max(1 - 5 * abs(one.size - other.size) / max(one.size, other.size, 1), 0)
    return (
        0.3 * (one.font == other.font)
        + 0.4 * size
        + 0.2 * (one.bold == other.bold)
        + 0.1 * (one.italic == other.italic)
    )


def text_likeness(one: str, other: str) -> float:
    """Unrelated texts share about 40% of their letters."""
    return 1.0 if one == other else max(normalized_similarity(one, other) - 0.4, 0) / 0.6


def _row_opening(line: Line | None) -> str:
    """A line of figures goes by its label."""
    if line and len(line.keys) < 2 and line.before:
        return " ".join((line.before.keys + line.keys)[:_LABEL_WORDS])[:_TEXT]
    return " ".join(line.keys[:_LABEL_WORDS])[:_TEXT] if line else ""
