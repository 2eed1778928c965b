"""Makes a page of OCR boxes, levelling its rows if the paper lay askew."""

from __future__ import annotations

from statistics import median
from typing import NamedTuple

import numpy as np

from ruledsl.layout.grouping.pieces import Piece, Sheet, Style

_SLOPES = np.array(sorted(np.arange(-45, 46) * 0.002, key=abs))  # up to five degrees
_MOST_SAMPLED = 1500


class Box(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float  # the height of its text, which is less than its own if it slopes
    slope: float = 0.0


def sheet_of(number: int, boxes: list[Box], width: float | None, height: float | None) -> Sheet:
    """Without a given size, the page is taken to have equal margins."""
    are_words = sum(" " in box.text for box in boxes) <= 0.03 * len(boxes)
    usual = median([box.size for box in boxes])
    slope = _slope(boxes, usual)
    pieces = []
    for order, (text, left, top, right, bottom, size, _) in enumerate(boxes):
        x, y = (left + right) / 2, (top + bottom) / 2
        # A word's height depends on its letters, and its box may touch the next.
        style = Style(usual if are_words and size < 1.4 * usual else size)
        inset = min(0.1 * style.size, (right - left) / 4) * are_words
        edges = left + slope * y + inset, right + slope * y - inset
        run = (text, left, top, right, bottom, style, False)
        pieces.append(Piece(text, [run], *edges, y - slope * x + 0.3 * min(style.size, 1.5 * usual), style, order))
    width = width or max(box.right for box in boxes) + max(min(box.left for box in boxes), 0)
    height = height or max(box.bottom for box in boxes) + max(min(box.top for box in boxes), 0)
    return Sheet(number, width, height, [pieces], is_scanned=True, has_whole_lines=not are_words)


def _slope(boxes: list[Box], size: float) -> float:
    """That at which most boxes are level with others. Their own slope, if they have one, is the first guess."""
    boxes = sorted(boxes, key=lambda box: box.top)[:_MOST_SAMPLED]
    guess = median([box.slope for box in boxes if box.right - box.left > 3 * box.size] or [0.0])
    left, top, right, bottom = np.array([box[1:5] for box in boxes], dtype=float).T
    levels = np.sort((top + bottom) / 2 - (guess + _SLOPES[:, None]) * (left + right) / 2) / (0.4 * size)
    scores = np.zeros(len(_SLOPES))
    for apart in range(1, min(len(boxes), 8)):
        scores += np.maximum(1 - (levels[:, apart:] - levels[:, :-apart]), 0).sum(axis=1)
    # A steep slope can set each amount beside the label of the next row, so it has to be clearly better.
    return float(guess + _SLOPES[np.argmax(scores * (1 - 3 * np.abs(_SLOPES)))])
