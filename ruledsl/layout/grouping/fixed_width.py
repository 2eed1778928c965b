"""Lays plain text out as a typewriter would, so that rules about the page can be tested without a PDF."""

from __future__ import annotations

import re

from ruledsl.layout.grouping.pieces import Piece, Sheet, Style
from ruledsl.layout.grouping.tree import Object, tree_of

_STYLE = Style(10)
_ADVANCE, _LEADING = 6, 12  # points from one character to the next, and from one line to the next
_CELL = re.compile(r"\S+( \S+)*")


def typed_tree(text: str) -> tuple[str, list[Object]]:
    """The text in reading order, and its objects. Two spaces part cells, and a form feed pages."""
    return tree_of(_sheet(number, page) for number, page in enumerate(text.split("\f"), 1) if page.strip())


def _sheet(number: int, page: str) -> Sheet:
    lines = page.expandtabs().split("\n")
    pieces: list[Piece] = []
    for row, line in enumerate(lines):
        for cell in _CELL.finditer(line):
            left, top, right = _ADVANCE * cell.start(), _LEADING * row, _ADVANCE * cell.end()
            run = (cell[0], left, top, right, top + _STYLE.size, _STYLE, False)
            pieces.append(Piece(cell[0], [run], left, right, top + 0.8 * _STYLE.size, _STYLE, len(pieces)))
    return Sheet(number, _ADVANCE * max(map(len, lines)), _LEADING * len(lines), [pieces], has_whole_lines=True)
