"""Decides where lines break, and how far each is indented."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from ruledsl.syntax.formatter.pieces import COMMENT, Piece

WIDTH = 120
_STEP = 2
_DEEPEST_INDENT = 60
_MOST_WEIGHED = 200  # pieces of a long line among which its first break is chosen


class Line(NamedTuple):
    indent: int
    pieces: list[Piece]
    is_after_blank: bool


class _Open(NamedTuple):
    bracket: Piece
    indent: int  # of the line that it is on, or for a block, that its statement starts on
    item_indent: int  # of the item that it is in


def lay_out(pieces: list[Piece]) -> list[Line]:
    _settle_breaks(pieces)
    lines: list[Line] = []
    opened: list[_Open] = []
    choices: set[int] = set()  # the depths at which a line began with `|`: what continues that choice goes further in
    start = item_indent = 0
    code = pieces[0] if pieces else None
    while start < len(pieces):
        first = pieces[start]
        if (
            first.symbol != COMMENT
            or not start
            or pieces[start - 1].symbol != COMMENT
            or not pieces[start - 1].newlines
        ):
            code = next((pieces[n] for n in range(start, len(pieces)) if pieces[n].symbol != COMMENT), None)
        indent = _indent(code, first, opened, item_indent)
        item_indent = indent if first.item else item_indent
        if code and code.starts_element and len(opened) in choices:
            indent += _STEP
        choices = set() if first.item else choices
        choices.update([len(opened)] * (first.symbol == "VBAR"))
        line = _first_line(pieces, start, indent)
        may_be_apart = (first.item or first.symbol == COMMENT) and lines and not _last_code(lines[-1]).opens
        lines.append(Line(indent, line, bool(may_be_apart) and first.newlines > 1))
        for piece in line:
            if piece.opens:
                opened.append(_Open(piece, item_indent if piece.is_block_brace else indent, item_indent))
            elif piece.closes:
                choices.discard(len(opened))
                item_indent = opened.pop().item_indent
        start += len(line)
    return lines


def _settle_breaks(pieces: list[Piece]) -> None:
    """Remove the breaks that are never kept, and add those that are always made."""
    for before, piece in itertools.pairwise(pieces):
        is_joined = (piece.clings and not piece.closes) or (
            piece.is_block_brace and (piece.opens or before.text == "{")
        )
        if piece.item == "_statement":
            piece.newlines = max(piece.newlines, 1)
        elif is_joined and before.symbol != COMMENT:
            piece.newlines = 0
    breaks, breaks_before = 0, []
    for piece in pieces:
        breaks += piece.newlines
        if piece.members:
            breaks_before.append((piece, breaks))
        elif piece.is_block_brace:
            block, earlier = breaks_before.pop()
            if breaks > earlier or (len(block.members) > 2 and block.role not in ("slots", "entries")):
                _unfold(block)
    if pieces:
        pieces[0].newlines = 1


def _unfold(block: Piece) -> None:
    for member in (block.members[0], block.members[-1]) if block.role == "entries" else block.members:
        member.newlines = max(member.newlines, 1)


def _indent(code: Piece | None, first: Piece, opened: list[_Open], item_indent: int) -> int:
    """`code` is the line's first piece, or for a line of comment, the next that is not one."""
    if code is None or code.item == "_statement":
        return 0
    if first.closes:
        return opened[-1].indent
    is_in_brackets = opened and (code.item or code.closes or not opened[-1].bracket.is_block_brace)
    return min((opened[-1].indent if is_in_brackets else item_indent) + _STEP, _DEEPEST_INDENT)


def _first_line(pieces: list[Piece], start: int, indent: int) -> list[Piece]:
    """From `start` to the next break, after adding what breaks it needs to fit."""
    while _break_once(_up_to_break(pieces, start, start + _MOST_WEIGHED), indent):
        pass
    return _up_to_break(pieces, start, len(pieces))


def _up_to_break(pieces: list[Piece], start: int, limit: int) -> list[Piece]:
    end = start + 1
    while end < min(limit, len(pieces)) and not pieces[end].newlines:
        end += 1
    return pieces[start:end]


def _break_once(line: list[Piece], indent: int) -> bool:
    """Breaks a line that is too long at its loosest joint: of equals, the last that leaves a part that fits."""
    width, depth = indent + len(line[0].text), 0
    joints: list[tuple[int, int, int, Piece]] = []
    for before, piece in itertools.pairwise(line):
        depth += before.opens - before.closes
        if (looseness := _joint(before, piece)) is not None:
            joints.append((depth, looseness, -width if width <= WIDTH else width, piece))
        width += (piece.is_spaced_from(before) + len(piece.text)) * (piece.symbol != COMMENT)
    if width <= WIDTH:
        return False
    if block := next((each for each in line if len(each.members) > 1 and not each.members[0].newlines), None):
        _unfold(block)
    elif joints:
        min(joints, key=lambda joint: joint[:3])[3].newlines = 1
    return bool(block or joints)


def _joint(before: Piece, piece: Piece) -> int | None:
    """How good a place for a break lies between the two, from 0 for the best."""
    if piece.symbol == COMMENT or piece.closes:
        return None
    kinds = (
        piece.symbol == "_ARROW" or before.symbol == "_IF",
        piece.symbol in ("_WHERE", "_UNLESS", "_FOR"),
        before.text == ",",
        piece.symbol in ("VBAR", "OR", "AND"),
        piece.starts_element
        and not before.opens
        and before.text not in (":", "=", "|", "...")
        and before.role != "gap",
    )
    return kinds.index(True) if any(kinds) else None


def _last_code(line: Line) -> Piece:
    return line.pieces[-2] if len(line.pieces) > 1 and line.pieces[-1].symbol == COMMENT else line.pieces[-1]
