"""Groups pieces into rows, and the pieces of a row into lines."""

from __future__ import annotations

from bisect import bisect_right
from operator import attrgetter

from ruledsl.layout.grouping.pieces import RIGHT_TO_LEFT, WORD_GAP, Piece, Row

_CELL_GAP = 2.0  # wider than any space of justified text
_SPACE = 0.14
_MOST_DROP_CAPS = 20
_LEFT, _BASELINE = attrgetter("left"), attrgetter("baseline")


def rows_of(pieces: list[Piece]) -> list[Row]:
    """From the top. A piece fits a row if it is no further from its baseline than a superscript is."""
    rows: list[Row] = []
    main = None
    for piece in sorted(pieces, key=_BASELINE):
        if main is not None:
            step = piece.baseline - main.baseline
            small, large = (main.size, piece.size) if main.size < piece.size else (piece.size, main.size)
            if step <= 0.55 * large and step <= 0.85 * small and (step < 0.3 * small or not _is_under(piece, main)):
                rows[-1].append(piece)
                if len(piece.text) > len(main.text):
                    main = piece
                continue
        rows.append([piece])
        main = piece
    for row in rows:
        row.sort(key=_LEFT)
    return rows


def _is_under(piece: Piece, main: Piece) -> bool:
    return min(piece.right, main.right) - max(piece.left, main.left) > 2 * piece.size


def phrases_of(pieces: list[Piece]) -> list[Piece]:
    """Joins what is too close to be in different cells, however it was drawn."""
    phrases: list[Piece] = []
    for row in rows_of(_with_drop_caps(pieces)):
        phrases += row if len(row) == 1 else _joined_row(_without_overprint(row), [], [], WORD_GAP)
    return phrases


def lines_of(rows: list[Row]) -> list[Row]:
    """A middling gap parts cells only if it goes on in the row above or below."""
    around = [[], *rows, []]
    return [
        row if len(row) == 1 else _joined_row(row, around[index], around[index + 2], _CELL_GAP)
        for index, row in enumerate(rows)
    ]


def _joined_row(row: Row, above: Row, below: Row, widest: float) -> Row:
    groups, edge, size = [[row[0]]], row[0].right, row[0].size
    for piece in row[1:]:
        gap = (piece.left - edge) / ((size + piece.size) / 2)
        if gap > widest or (gap > WORD_GAP and (_has_gap(above, edge, piece) or _has_gap(below, edge, piece))):
            groups.append([piece])
        else:
            groups[-1].append(piece)
        if piece.right > edge:
            edge, size = piece.right, piece.size
    return [group[0] if len(group) == 1 else _joined(group) for group in groups]


def _has_gap(row: Row, start: float, piece: Piece) -> bool:
    """Whether the row is also parted between `start` and the piece."""
    after = bisect_right(row, (start + piece.left) / 2, key=_LEFT)
    if not 0 < after < len(row) or abs(row[after].baseline - piece.baseline) > 3 * piece.size:
        return False
    return min(row[after].left, piece.left) - max(row[after - 1].right, start) > WORD_GAP * piece.size


def _joined(group: list[Piece]) -> Piece:
    main = max(group, key=lambda piece: len(piece.text))
    left, right = group[0].left, max(piece.right for piece in group)
    if ord(main.text[0]) in RIGHT_TO_LEFT:
        group = group[::-1]
    runs, last = list(group[0].runs), None
    for piece in group:
        if last is not None:
            if max(piece.left - last.right, last.left - piece.right) > _SPACE * min(piece.size, last.size):
                runs[-1] = (runs[-1][0] + " ", *runs[-1][1:])
            runs += piece.runs
        if piece.size < 0.9 * main.size and main.baseline - piece.baseline > 0.2 * main.size:
            runs[-len(piece.runs) :] = [(*run[:6], True) for run in runs[-len(piece.runs) :]]
        last = piece
    return Piece("".join([run[0] for run in runs]), runs, left, right, main.baseline, main.style, main.order)


def _without_overprint(row: Row) -> Row:
    """Text that is drawn twice, a hair apart, is bold."""
    kept = row[:1]
    for piece in row[1:]:
        last = kept[-1]
        if piece.text != last.text or piece.left - last.left > min(0.15 * piece.size, (last.right - last.left) / 2):
            kept.append(piece)
        elif last.style.bold is False and (piece.left, piece.baseline) != (last.left, last.baseline):
            last.style = last.style._replace(bold=True)
            last.runs = [(*run[:5], run[5]._replace(bold=True), run[6]) for run in last.runs]
    return kept


def _with_drop_caps(pieces: list[Piece]) -> list[Piece]:
    """A capital that stands beside several lines begins the first of them."""
    capitals = [piece for piece in pieces if len(piece.text) == 1 and piece.size > 15 and piece.text.isupper()]
    for capital in capitals[:_MOST_DROP_CAPS]:
        beside = [
            piece
            for piece in pieces
            if -0.3 * piece.size < piece.left - capital.right < piece.size < 0.6 * capital.size
            and -0.5 * piece.size < capital.baseline - piece.baseline < 0.8 * capital.size
        ]
        first = min(beside, key=_BASELINE, default=capital)
        if capital.baseline - first.baseline > 0.8 * first.size and len(beside) > 1 and first.text[0].isalpha():
            for piece in beside:
                piece.left = capital.left  # they are not indented
            first.text, first.runs = capital.text + first.text, capital.runs + first.runs
            pieces = [piece for piece in pieces if piece is not capital]
    return pieces
