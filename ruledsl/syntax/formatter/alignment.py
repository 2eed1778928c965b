"""Writes lines out, with their parts in columns wherever the author had put extra spaces to that end."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from ruledsl.syntax.formatter.lines import WIDTH, Line
from ruledsl.syntax.formatter.pieces import COMMENT, Piece

_COMMENT_GAP = 2
_AFTER_NAME = {"_GAZETTEER": "LIST", "_RULE": "COLON", "LABEL": "COLON"}


def render(lines: list[Line]) -> str:
    padding: dict[Piece, int] = {}
    for group in _groups(lines):
        for column in (_after_name, _arrow):
            _align(group, column, padding)
    return "".join("\n" * line.is_after_blank + _with_comment(line, padding) + "\n" for line in lines)


def _groups(lines: list[Line]) -> Iterator[list[Line]]:
    """The first lines of neighbouring items of one kind, with no blank line among them."""
    group: list[Line] = []
    for line in lines:
        first = line.pieces[0]
        if line.is_after_blank or (first.item and group and _kind(group[0]) != _kind(line)):
            yield group
            group = []
        if first.item:
            group.append(line)
    yield group


def _align(group: list[Line], column: Callable[[Line], int | None], padding: dict[Piece, int]) -> None:
    cells = [(line, index) for line in group if (index := column(line)) is not None]
    if not any(line.pieces[index].gap > 1 for line, index in cells):
        return
    starts = [len(_code(line, padding, index)) for line, index in cells]
    furthest = max(starts)
    wanted = [(line, index, furthest - start) for (line, index), start in zip(cells, starts, strict=True)]
    if all(len(_code(line, padding)) + spaces <= WIDTH for line, _, spaces in wanted if spaces):
        padding.update((line.pieces[index], spaces) for line, index, spaces in wanted)


def _kind(line: Line) -> str:
    """A weight begins with a string or a name, and is the same kind of item."""
    return "weight" if line.pieces[0].item == "weight" else _keyword(line).symbol


def _keyword(line: Line) -> Piece:
    return line.pieces[line.pieces[0].symbol == "_PRIVATE" and len(line.pieces) > 1]


def _after_name(line: Line) -> int | None:
    keyword = _keyword(line).symbol
    is_equation = keyword == "_DEFINE" or line.pieces[0].item in ("form_slot", "weight")
    for index in range(1, len(line.pieces)):
        piece, before = line.pieces[index], line.pieces[index - 1]
        if before.symbol == _AFTER_NAME.get(keyword) or (is_equation and piece.symbol == "EQUAL"):
            return None if piece.symbol == COMMENT else index
    return None


def _arrow(line: Line) -> int | None:
    arrows = (index for index, piece in enumerate(line.pieces) if piece.symbol == "_ARROW")
    return next(arrows, None) if line.pieces[0].item == "rule" else None


def _code(line: Line, padding: dict[Piece, int], count: int | None = None) -> str:
    """The line's first `count` pieces, without a comment at its end."""
    pieces = line.pieces[:count]
    rest = [
        " " * (piece.is_spaced_from(before) + padding.get(piece, 0)) + piece.text
        for before, piece in itertools.pairwise(pieces)
        if piece.symbol != COMMENT
    ]
    return "".join([" " * line.indent, pieces[0].text, *rest])


def _with_comment(line: Line, padding: dict[Piece, int]) -> str:
    code, last = _code(line, padding), line.pieces[-1]
    if last.symbol != COMMENT or len(line.pieces) == 1:
        return code
    return code.ljust(max(len(code) + _COMMENT_GAP, last.column if last.gap > _COMMENT_GAP else 0)) + last.text
