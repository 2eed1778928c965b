"""Groups the rows of a page's columns into blocks, and finds where its paragraphs end."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from ruledsl.layout.grouping.columns import columns_of
from ruledsl.layout.grouping.lines import lines_of, phrases_of, rows_of
from ruledsl.layout.grouping.pieces import Piece, Row, Sheet

CELL, LINE, PARAGRAPH = " ", "\n", "\n\n"
HYPHENS = "-\xad\u2010"
_SENTENCE_END = re.compile(r"""[.?!:。]["'”’)]?$""")
_BULLETS = "•◦▪‣●■"


class Block(NamedTuple):
    gap: str  # what comes before it in the text
    lines: list[Piece]


Column: TypeAlias = list[Block]


def grouped(sheet: Sheet) -> list[Column]:
    columns: list[Column] = []
    for pieces in sheet.layers:
        if sheet.has_whole_lines:
            parts = [rows_of(part) for part in columns_of(pieces)]
        else:
            parts = [lines_of(rows_of(part)) for part in columns_of(phrases_of(pieces))]
        fit = _Fit(parts, sheet.is_scanned)
        columns += _run_on([fit.blocks(rows) for rows in parts], fit)
    return columns


class _Fit:
    """How well a line fits the paragraph above it, given the page's usual spacing."""

    def __init__(self, columns: list[list[Row]], is_scanned: bool) -> None:
        steps = [(b[0].baseline - a[0].baseline) / b[0].size for rows in columns for a, b in pairwise(rows)]
        steps = sorted([step for step in steps if step > 0.9])
        self._usual_step = steps[len(steps) // 3] if steps else 1.2
        self._size_ratio = 1.45 if is_scanned else 1.08

    def blocks(self, rows: list[Row]) -> Column:
        blocks = [Block(PARAGRAPH if cell is rows[0][0] else CELL, [cell]) for cell in rows[0]]
        for above, row in pairwise(rows):
            is_new = self._starts_paragraph(above[0], row[0], above[-1])
            if is_new or len(above) > 1 or len(row) > 1:
                blocks.append(Block(PARAGRAPH if is_new else LINE, [row[0]]))
                blocks += [Block(CELL, [cell]) for cell in row[1:]]
            else:
                blocks[-1].lines.append(row[0])
        return blocks

    def is_smaller(self, one: Piece, other: Piece) -> bool:
        return one.size * self._size_ratio < other.size

    def _starts_paragraph(self, above: Piece, line: Piece, last: Piece) -> bool:
        """`above` and `last` are the first and last cells of the row before."""
        small, large = (above.size, line.size) if above.size < line.size else (line.size, above.size)
        step, first = (line.baseline - above.baseline) / small, line.text[0]
        if small * self._size_ratio < large and not _share_a_size(above, line):
            return step > 0.9
        if last.text[-1] in HYPHENS and step < 3 and last.text[-2:-1].isalnum():
            return False
        ends_sentence = _SENTENCE_END.search(last.text[-2:]) is not None
        if first.islower() and not ends_sentence and step < 2.8:
            return above.style.bold != line.style.bold and " " not in line.text
        if step > max(1.3 * min(self._usual_step, 2.4), 1.35) or first in _BULLETS:
            return True
        is_short = last.right < line.right - 4 * small
        if above.style.bold != line.style.bold and _is_uniform(above) and _is_uniform(line):
            return True
        if step > 1.8 and (ends_sentence or is_short):
            return self._usual_step > 2.4 or is_short or step > 1.1 * self._usual_step
        return ends_sentence and 0.8 * small < line.left - above.left < 5.5 * small


def _share_a_size(above: Piece, line: Piece) -> bool:
    """As lines of small capitals or of formulae do, whichever size most of each is in."""
    return max([run[5].size for run in above.runs]) == max([run[5].size for run in line.runs])


def _is_uniform(line: Piece) -> bool:
    return all(run[5].bold == line.style.bold for run in line.runs if not run[6])


def _run_on(columns: list[Column], fit: _Fit) -> list[Column]:
    """A sentence that goes on in the next column stays whole. Footnotes that would interrupt it wait for its end."""
    ordered, waiting = columns[:1], []
    for before, column in pairwise(columns):
        first, end = column[0].lines[0], len(before)
        while end and fit.is_smaller(before[end - 1].lines[0], first):
            end -= 1
        if end and _goes_on(before[end - 1].lines[-1], first, fit):
            waiting += [before[end:]] if before[end:] else []
            del before[end:]
            column[0] = column[0]._replace(gap=LINE)
        else:
            ordered += waiting
            waiting = []
        ordered.append(column)
    return ordered + waiting


def _goes_on(last: Piece, first: Piece, fit: _Fit) -> bool:
    is_next = first.left > last.right and first.baseline <= last.baseline
    if not is_next or fit.is_smaller(first, last) or _SENTENCE_END.search(last.text[-2:]):
        return False
    if first.text[0].islower() or last.text[-1] in HYPHENS:
        return True
    # The next word may be a name or a number.
    words = last.text.split()
    is_full = last.right - last.left > 0.75 * (first.right - first.left)
    return is_full and len(words) > 3 and first.style == last.style and sum(map(str.islower, words)) > 1
