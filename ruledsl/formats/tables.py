"""Reads a CSV or TSV table, as people and spreadsheets save it, into a header and typed rows."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from ruledsl.results import Scalar

_SEPARATORS = "\t,;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n')
_SAMPLE_ROWS = 200
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_COMMA_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(,[0-9]+)?")
_GROUPED_NUMBER = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3}){0,4}(\.[0-9]+)?")


class TableError(ValueError):
    def __init__(self, line: int, cause: str, help: str) -> None:
        super().__init__(cause)
        self.line = line
        self.help = help


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    """`rows` are as wide as the header, with "" for an empty cell."""

    separator: str
    header: Row
    rows: list[Row]

    def typed_column(self, column: int) -> list[Scalar | None]:
        """Numbers if all of its cells are numbers (so `02134` stays text), with None for an empty cell."""
        cells = [row.cells[column] for row in self.rows]
        distinct = set(cells) - {""}
        comma = None
        if all(_PLAIN_NUMBER.fullmatch(cell) for cell in distinct):
            comma = ""
        elif all(_PLAIN_NUMBER.fullmatch(cell) or _GROUPED_NUMBER.fullmatch(cell) for cell in distinct):
            comma = ""
            if self.separator == ";" and all(
                _COMMA_NUMBER.fullmatch(cell) and cell.count(",") < 2 for cell in distinct
            ):
                row = next(row for row in self.rows if "," in row.cells[column])
                cause = f"`{row.cells[column]}` may have a decimal comma or a thousands separator"
                raise TableError(row.line, cause, "write numbers with a decimal point and no other separator")
        elif self.separator != "," and all(_COMMA_NUMBER.fullmatch(cell) for cell in distinct):
            comma = "."
        values = {cell: cell if comma is None else _number(cell.replace(",", comma)) for cell in distinct}
        return [values.get(cell) for cell in cells]


def read_table(text: str, usual_separator: str) -> Table:
    """`text` has plain newlines. Empty rows and columns, and a title above the header, are passed over."""
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared.group(1), text[declared.end() - 1 :]
    else:
        separator = max(usual_separator + _SEPARATORS, key=lambda candidate: _fit(text, candidate))
    rows = _rows(text, separator, None)
    if not rows:
        raise TableError(1, "the file is empty", "a table has a header row, and then one row for each item")
    header = _header(rows)
    body = [row for row in rows if row.line > header.line]
    columns = [column for column, name in enumerate(header.cells) if name]
    is_solid = len(columns) == len(header.cells)
    for row in body:
        if not is_solid or len(row.cells) != len(columns):
            if any(cell and column not in columns for column, cell in enumerate(row.cells)):
                help = f"name the column in the header on line {header.line}, or quote a cell that holds {separator!r}"
                raise TableError(row.line, "this row has a cell in a column without a name", help)
            row.cells[:] = [row.cells[column] if column < len(row.cells) else "" for column in columns]
    return Table(separator, Row(header.line, [header.cells[column] for column in columns]), body)


def _rows(text: str, separator: str, most: int | None) -> list[Row]:
    """Those that are not empty, without their trailing empty cells."""
    # In a file with tabs, a quote that never closes is just a character.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    rows: list[Row] = []
    line = 1
    try:
        for raw in islice(reader, most):
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if separator == "\t" and reader.line_num > line and any("\t" in cell and "\n" in cell for cell in raw):
                raise csv.Error("a quote runs on over several rows")
            if cells:
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if most is None:
            help = 'close the quote, and write a quote within a quoted cell twice: "a ""b"""'
            raise TableError(line, f"this row cannot be read: {error}", help) from None
    return rows


def _fit(text: str, separator: str) -> tuple[bool, int]:
    """How well the separator explains the first rows: it must divide a header, and then evenly."""
    rows = _rows(text[:100_000], separator, _SAMPLE_ROWS)
    width = _width(_header(rows)) if rows else 0
    return width > 1, Counter(map(_width, rows))[width] if width > 1 else 0


def _header(rows: list[Row]) -> Row:
    """The first row, unless it is a title: a single cell above a header of several plain names."""
    titles = 0
    while titles < len(rows) and _width(rows[titles]) == 1:
        titles += 1
    below = rows[titles : titles + _SAMPLE_ROWS]
    if titles and below:
        is_set_apart = below[0].line > rows[titles - 1].line + 1
        wide = sum(_width(row) > 1 for row in below)
        looks_like_title = " " in rows[0].cells[-1] and wide > max(1, titles, len(below) / 2)
        if (is_set_apart and wide > 1) or looks_like_title:
            return below[0]
    return rows[0]


def _width(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _number(text: str) -> int | float:
    return float(text) if "." in text else int(text)
