"""Cuts a page into columns, in reading order.

White space across the whole width parts the pieces into bands. One sweep down the bands finds the gutters: upright
white strips with text on both sides. The longest that parts columns, and not the cells of a table, cuts the page into
what is above, left, right and below, and each of those is cut in turn. The depth of cutting and the gutters that are
tried are bounded, so the cost is that of sorting.
"""

from __future__ import annotations

from math import inf
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from ruledsl.layout.grouping.pieces import WORD_GAP, Piece
from ruledsl.layout.grouping.sides import are_columns

_DEEPEST = 12
_MOST_TRIED = 8
_FIGURE_GAP = 4.0  # white space of so many ems across all columns ends them
_MARGIN_GAP = 1.3  # and so much sets a running header or footer apart
_LEFT = attrgetter("left")


class _Band(NamedTuple):
    space_above: float
    pieces: list[Piece]  # from left to right


class _Gutter(NamedTuple):
    left: float
    right: float
    first: int  # band
    end: int
    support: int  # the pieces of the bands in which it has text on both sides

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def columns_of(pieces: list[Piece], depth: int = 0) -> list[list[Piece]]:
    if len(pieces) < 3 or depth > _DEEPEST:
        return [pieces] if pieces else []
    em = median([piece.size for piece in pieces])
    bands = _bands(pieces)
    gutters = sorted(_gutters(bands, WORD_GAP * em), key=lambda each: (-each.support, each.left))[: 4 * _MOST_TRIED]
    cuts: list[tuple[int, int, float]] = []
    for gutter in gutters[:_MOST_TRIED]:
        for first, end in _stretches(bands, gutter, em):
            if all(end <= cut[0] or first >= cut[1] for cut in cuts) and _parts(bands, first, end, gutter, gutters):
                cuts.append((first, end, gutter.middle))
    if not cuts:
        return [pieces]
    parts, done = [], 0
    for first, end, middle in sorted(cuts):
        parts += [_pieces(bands[done:first]), *_sides(_pieces(bands[first:end]), middle)]
        done = end
    return [column for part in [*parts, _pieces(bands[done:])] for column in columns_of(part, depth + 1)]


def _pieces(bands: list[_Band]) -> list[Piece]:
    return [piece for band in bands for piece in band.pieces]


def _sides(pieces: list[Piece], middle: float) -> tuple[list[Piece], list[Piece]]:
    return [piece for piece in pieces if piece.left < middle], [piece for piece in pieces if piece.left >= middle]


def _bands(pieces: list[Piece]) -> list[_Band]:
    bands: list[_Band] = []
    bottom = -inf
    for piece in sorted(pieces, key=lambda each: each.baseline - 0.6 * each.size):
        space = piece.baseline - 0.6 * piece.size - bottom
        if space > 0:
            bands.append(_Band(space - 0.4 * piece.size, [piece]))
        else:
            bands[-1].pieces.append(piece)
        if piece.baseline > bottom:
            bottom = piece.baseline
    for band in bands:
        band.pieces.sort(key=_LEFT)
    return bands


def _gutters(bands: list[_Band], narrowest: float) -> list[_Gutter]:
    """Each gap within a band is followed up and down as far as it stays white, unless it was reached before."""
    spaces = [_spaces(band.pieces, narrowest) for band in bands]
    reached: set[tuple[int, float]] = set()
    found = []
    effort = 20 * sum(map(len, spaces))
    for start, own in enumerate(spaces):
        for left, right in own[1:-1]:
            if (start, left) in reached:
                continue
            ends, support = [], len(bands[start].pieces)
            for step in (1, -1):
                index = start + step
                while 0 <= index < len(bands) and effort > 0:
                    effort -= len(spaces[index])
                    shared, low, high = max([(min(b, right) - max(a, left), a, b) for a, b in spaces[index]])
                    if shared < narrowest:
                        break
                    if -inf < low and high < inf:
                        support += len(bands[index].pieces)
                        reached.add((index, low))
                    left, right, index = max(low, left), min(high, right), index + step
                ends.append(index)
            if support > 2 or ends[0] - ends[1] > 4:
                found.append(_Gutter(left, right, ends[1] + 1, ends[0], support))
    return found


def _spaces(pieces: list[Piece], narrowest: float) -> list[tuple[float, float]]:
    """The first and last are the margins."""
    spaces, edge = [], -inf
    for piece in pieces:
        if piece.left - edge >= narrowest:
            spaces.append((edge, piece.left))
        if piece.right > edge:
            edge = piece.right
    spaces.append((edge, inf))
    return spaces


def _stretches(bands: list[_Band], gutter: _Gutter, em: float) -> list[tuple[int, int]]:
    """The gutter's bands, without a header or footer that it happens to run through, and parted at wide figures."""
    first, end, middle = gutter.first, gutter.end, gutter.middle
    if end - first > 3 and bands[first + 1].space_above > _MARGIN_GAP * em and _is_one_row(bands[first]):
        first += 1
    if end - first > 3 and bands[end - 1].space_above > _MARGIN_GAP * em and _is_one_row(bands[end - 1]):
        end -= 1
    on_right = [index for index in range(first, end) if bands[index].pieces[-1].left >= middle]
    on_left = [index for index in range(first, end) if bands[index].pieces[0].left < middle]
    if not on_left or not on_right:
        return []
    breaks = [
        index
        for index in range(on_left[0] + 1, on_right[-1] + 1)
        if bands[index].space_above > _FIGURE_GAP * em and index > on_right[0] and index <= on_left[-1]
    ]
    return list(zip([first, *breaks], [*breaks, end], strict=True))


def _is_one_row(band: _Band) -> bool:
    baselines = [piece.baseline for piece in band.pieces]
    return max(baselines) - min(baselines) < 0.5 * band.pieces[0].size


def _parts(bands: list[_Band], first: int, end: int, gutter: _Gutter, gutters: list[_Gutter]) -> bool:
    """Judged by the text on each side, as far as the next gutter that is about as long."""
    others = [each.middle for each in gutters if min(each.end, end) - max(each.first, first) >= 0.8 * (end - first)]
    low = max((each for each in others if each < gutter.left), default=-inf)
    high = min((each for each in others if each > gutter.right), default=inf)
    before, after = _sides(_pieces(bands[first:end]), gutter.middle)
    (far_left, left), (right, far_right) = _sides(before, low), _sides(after, high)
    return bool(before and after) and are_columns(left or before, right or after, far_left + far_right)
