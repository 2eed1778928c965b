"""Reads a CSV or TSV table, as people and spreadsheets save it, into a header and columns."""

from __future__ import annotations

import csv
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from ruledsl.formats.columns import AmbiguousNumberError, typed_columns
from ruledsl.formats.headers import Headings, Row, trimmed
from ruledsl.results import Scalar

QUOTING_HELP = 'close the quote at the very end of its cell, and write a quote within a quoted cell twice: "a ""b"""'
_SEPARATORS = "\t,;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\n')
_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 200_000


class TableError(ValueError):
    def __init__(self, line: int, cause: str, help: str) -> None:
        super().__init__(cause)
        self.line = line
        self.help = help


class _QuoteError(TableError):
    pass


class Table(NamedTuple):
    """`columns` have "" for an empty cell, and `lines` says where each row begins."""

    separator: str
    header: Row
    columns: list[list[str]]
    lines: list[int]
    may_lack_header: bool

    def typed(self, first_column: int = 0) -> list[list[Scalar | None]]:
        try:
            return typed_columns(self.columns[first_column:], self.separator)
        except AmbiguousNumberError as doubt:
            cause = f"`{doubt.cell}` may have decimals or a thousands separator"
            whole, decimal = re.sub("[.,]", "", doubt.cell), doubt.cell.replace(",", ".")
            help = f"write `{whole}` or `{decimal}0`, and the rest of its column likewise"
            raise TableError(self.lines[doubt.row], cause, help) from None


def read_table(text: str, usual_separator: str, subject: str = "", is_sure: bool = False) -> Table:
    """`text` has plain newlines. Empty rows and columns, and a title above the header, are passed over.

    `subject` holds words that the headings may well use, such as the file's name. `is_sure` is said of the separator.
    """
    headings = Headings(subject)
    text = unicodedata.normalize("NFC", text)
    separator, text = (usual_separator, text) if is_sure else separated(text, usual_separator, headings)
    try:
        return _read(text, separator, True, headings)
    except _QuoteError:
        if separator != "\t":
            raise
    # Many programs write tabs and never quote, so that a quote is just a character.
    return _read(text, separator, False, headings)


def separated(text: str, usual_separator: str, headings: Headings) -> tuple[str, str]:
    """The separator, and the text with its lines in their places but without a code fence or a `sep=` line."""
    if fenced := _FENCED.fullmatch(text):
        text = fenced.group(1)
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared.group(1), text[declared.end() - 1 :]
    return max(usual_separator + _SEPARATORS, key=lambda candidate: _fit(text, candidate, headings)), text


def readable_rows(text: str, separator: str) -> list[Row]:
    """The first rows, up to any that cannot be read."""
    rows: list[Row] = []
    with suppress(_QuoteError):
        rows.extend(_first_rows(text[:_SAMPLE_CHARACTERS], separator, True))
    return rows


def _read(text: str, separator: str, has_quoting: bool, headings: Headings) -> Table:
    sample = list(_first_rows(text, separator, has_quoting))
    if not sample:
        raise TableError(1, "the file is empty", "a table has a header row, and then one row for each item")
    header = headings.header_among(sample, separator)
    width = len(header.cells)
    cells: list[str] = []  # of all rows, since a list for each would take several times the memory
    lines: list[int] = []
    for line, row in _records(text, separator, has_quoting):
        # Joined files repeat their header, but a lone word may well be an entry.
        if line > header.line and (width == 1 or row != header.cells):
            if len(row) > width:
                raise _unnamed_column(line, header, separator)
            cells += row
            if len(row) < width:
                cells += [""] * (width - len(row))
            lines.append(line)
    columns = [cells[column::width] for column in range(width)]
    for heading, column in zip(header.cells, columns, strict=True):
        if not heading and any(column):
            raise _unnamed_column(next(n for n, cell in zip(lines, column, strict=True) if cell), header, separator)
    body = [row for row in sample if row.line > header.line and row.cells != header.cells]
    if sign := headings.sign_of_data(header, body):
        help = "add a first row that names the columns"
        raise TableError(header.line, f"this table seems to have no header row: {sign}", help)
    named = [column for heading, column in zip(header.cells, columns, strict=True) if heading]
    if _ends_in_totals(named, separator):
        named, lines = [column[:-1] for column in named], lines[:-1]
    may_lack_header = headings.could_be_data(header, body)
    return Table(separator, header._replace(cells=list(filter(None, header.cells))), named, lines, may_lack_header)


def _ends_in_totals(columns: list[list[str]], separator: str) -> bool:
    """Only the sums tell such a row from an entry, since Total is also a company."""
    if len(columns[0]) < 3 or not _TOTAL.fullmatch(columns[0][-1]):
        return False
    try:
        filled = typed_columns([column for column in columns[1:] if column[-1]], separator)
    except AmbiguousNumberError:
        return False
    return bool(filled) and all(
        isinstance(total, int | float) and math.isclose(total, sum(n for n in above if isinstance(n, int | float)))
        for *above, total in filled
    )


def _unnamed_column(line: int, header: Row, separator: str) -> TableError:
    help = f"name the column in the header on line {header.line}, or quote a cell that holds {separator!r}"
    if header.width == 1:
        help += "; in a .txt list, each whole line is an entry"
    elif "" in header.cells[1:]:
        help += "; if the header takes two rows, remove the upper one"
    return TableError(line, "this row has a cell in a column without a name", help)


def _records(text: str, separator: str, has_quoting: bool) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, by line, without their trailing empty cells."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE
    lines = map(re.Match.group, _LINE.finditer(text))  # a StringIO would take four bytes a character
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)
    line = 1
    try:
        for raw in reader:
            cells = trimmed(raw)
            if separator == "\t" and reader.line_num > line and any("\t" in cell and "\n" in cell for cell in raw):
                raise csv.Error("a quote runs on over several rows")
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise _QuoteError(line, f"this row cannot be read: {error}", QUOTING_HELP) from None


def _first_rows(text: str, separator: str, has_quoting: bool) -> Iterator[Row]:
    written = text[:_SAMPLE_CHARACTERS].split("\n")
    for line, cells in islice(_records(text, separator, has_quoting), _SAMPLE_ROWS):
        yield Row(line, cells, written[line - 1] if line <= len(written) else "")


def _fit(text: str, separator: str, headings: Headings) -> tuple[bool, int]:
    """How well the separator explains the first rows: it must divide a header, and then evenly."""
    rows = readable_rows(text, separator)
    width = headings.header_among(rows, separator).width if rows else 0
    return width > 1, sum(row.width == width for row in rows) if width > 1 else 0
