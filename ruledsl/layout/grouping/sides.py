"""Whether the text on the two sides of a gutter is read down, as columns are, or across, as a table is."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter

from ruledsl.layout.grouping.pieces import Piece

_FIGURES = re.compile(r"(?:\d{1,2} \w{3,9},? |\w{3,9} \d{1,2},? )\d{4}|[\W\d]*+(?:[^\W\d][\W\d]*+){0,4}")
_DIGIT = re.compile(r"\d")
_MOST_SAMPLED = 24
_BASELINE = attrgetter("baseline")


def are_columns(left: list[Piece], right: list[Piece], beyond: list[Piece]) -> bool:
    """`beyond` is what lies past other gutters in the same rows."""
    few, many = sorted((left, right), key=len)
    opposite = _opposite(few, many)
    in_rows = len(opposite) >= 0.6 * len(few)
    has_values = _share(left, _is_value) > 0.5 or _share(right, _is_value) > 0.5
    has_labels = _share(left, lambda piece: piece.text[-1] == ":") >= 0.5 or _share(right, _follows_label) >= 0.5
    if has_labels and in_rows:
        return False
    if _is_prose(left) and _is_prose(right):
        return not (in_rows and _share(beyond, _is_value) > 0.5 and len(beyond) >= 0.5 * len(few))
    if _is_prose(many) and len(many) > 3 and _share(opposite, _goes_on) > 0.5 and _share(many, _goes_on) > 0.5:
        return not has_values or few is left  # a side bar or line numbers: a row would not begin in mid-sentence
    if has_values or _share(beyond, _is_value) > 0.5:
        return False
    if len(few) < 2:
        return _is_prose(many) and not in_rows
    # Short lines that are level, such as two addresses, look just like a table. Only the order of drawing can tell.
    return not in_rows or _are_drawn_apart(left, right)


def _opposite(few: list[Piece], many: list[Piece]) -> list[Piece]:
    """For each of the few, the piece on its baseline, if there is one."""
    many = sorted(many, key=_BASELINE)
    found = []
    for piece in few:
        slack = (0.45 if piece.style.font is None else 0.15) * piece.size  # a scan's baselines are estimates
        index = bisect_left(many, piece.baseline - slack, key=_BASELINE)
        if index < len(many) and many[index].baseline <= piece.baseline + slack:
            found.append(many[index])
    return found


def _share(pieces: list[Piece], test: Callable[[Piece], bool]) -> float:
    sample = pieces[:: len(pieces) // _MOST_SAMPLED + 1]
    return sum(map(test, sample)) / len(sample) if sample else 0.0


def _is_value(piece: Piece) -> bool:
    return len(piece.text) < 30 and bool(_DIGIT.search(piece.text) and _FIGURES.fullmatch(piece.text))


def _follows_label(piece: Piece) -> bool:
    return piece.text[0] == ":"


def _goes_on(piece: Piece) -> bool:
    return piece.text[0].islower()


def _is_prose(pieces: list[Piece]) -> bool:
    """Lines of several words that fill their width or run on into each other. Formulae may lie between them."""
    if len(pieces) < 2:
        return False
    width = max([piece.right for piece in pieces]) - min([piece.left for piece in pieces])
    full = [piece for piece in pieces if piece.right - piece.left > 0.7 * width and len(piece.text) > 24]
    if len(full) > 2 and 2 * sum([len(piece.text) for piece in full]) > sum([len(piece.text) for piece in pieces]):
        return True
    if len(full) > 5 and _share(full, _goes_on) > 0.5:
        return True
    return _share(pieces, lambda piece: _goes_on(piece) and " " in piece.text) >= 0.5


def _are_drawn_apart(left: list[Piece], right: list[Piece]) -> bool:
    orders = [[piece.order for piece in side] for side in (left, right)]
    return max(orders[0]) < min(orders[1]) or max(orders[1]) < min(orders[0])
