"""Makes documents of the rows below a header, for CSV files and worksheets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.columns import cell_readers
from ruledsl.formats.headers import Headings, Row
from ruledsl.formats.readers.fields import ID_NAMES, TEXT_NAMES, NoColumnError, plain
from ruledsl.formats.readers.record_documents import ColumnRoles, Numbered
from ruledsl.formats.readers.source import Source

NumberedRow: TypeAlias = tuple[int, list[str] | DocumentError]

_MOST_TITLE_ROWS = 20
_WORDS_OF_A_TEXT = 3


def headings_for(source: Source) -> Headings:
    return Headings(" ".join([*TEXT_NAMES, *ID_NAMES, *source.options.text_columns, source.options.id_column or ""]))


def header_among(rows: list[Row], separator: str, source: Source) -> Row:
    """As for any table, unless a row further down plainly names the text column and that one does not."""
    headings = headings_for(source)
    header = headings.header_among(rows, separator)
    named = set(map(plain, source.options.text_columns))
    for row in [header, *(row for row in rows[:_MOST_TITLE_ROWS] if row.line > header.line)]:
        cells = {plain(cell[:200]) for cell in row.cells}
        is_plain = row is header or named or (row.width >= header.width and not cells.isdisjoint(ID_NAMES))
        if is_plain and not cells.isdisjoint(named or TEXT_NAMES):
            return row
    return header


class Rows:
    """`first` are the rows just below the header, and decide what the columns hold."""

    def __init__(self, header: Row, first: Sequence[NumberedRow], separator: str, source: Source) -> None:
        self._header = header
        self._source = source
        self._names = _distinct(header.cells)
        self._advice = f"quote a cell that holds {separator!r}, or name the column on line {header.line}"
        rows = [row for _, row in first if isinstance(row, list) and self._is_data(row)]
        sample = {name: [row[n] for row in rows if n < len(row)] for n, name in enumerate(self._names)}
        self._roles = ColumnRoles(sample, source)
        self._check_header(rows)
        if rows and not any(cell.strip() for name in self._roles.texts for cell in sample[name]):
            source.warn(f"{source.place}: the column `{self._roles.texts[0]}` is empty in the first rows")
        others = [name for name in self._names if name != self._roles.id and name not in self._roles.texts]
        readers = cell_readers([[cell.strip() for cell in sample[name]] for name in others], separator)
        self._metadata = list(zip(others, readers, strict=True))

    def documents(self, rows: Iterable[NumberedRow]) -> Iterator[Document | DocumentError]:
        return self._roles.documents(self._records(rows))

    def _records(self, rows: Iterable[NumberedRow]) -> Iterator[Numbered]:
        names, width, id_name = self._names, len(self._names), self._roles.id
        for number, row in rows:
            if isinstance(row, DocumentError):
                yield number, row
            elif self._is_data(row):
                record: dict[str, Any] = dict(zip(names, row, strict=False))
                if id_name in record:
                    record[id_name] = record[id_name].strip()
                if len(row) > width and any(map(str.strip, row[width:])):
                    yield number, self._too_wide(number, record.get(id_name), len(row))
                    continue
                for name, read in self._metadata:
                    if cell := record.pop(name, "").strip():
                        record[name] = read(cell)
                yield number, record

    def _is_data(self, row: list[str]) -> bool:
        """Joined files repeat their header."""
        header = self._header.cells
        if row and row[0].strip("\ufeff ") == header[0] and list(map(str.strip, row[1 : len(header)])) == header[1:]:
            return False
        return any(map(str.strip, row))

    def _too_wide(self, number: int, own_id: str | None, count: int) -> DocumentError:
        place = f"{self._source.place}:{number}" + f" (document {own_id})" * bool(own_id)
        return DocumentError(f"{place}: this row has {count} cells, but the header {len(self._names)}; {self._advice}")

    def _check_header(self, rows: list[list[str]]) -> None:
        """Or the first document would be lost."""
        heading, headings = self._roles.texts[0], headings_for(self._source)
        if self._source.options.text_columns:
            return
        if f"{heading} 2" in self._names and self._header.cells.count(heading) > 1:
            raise NoColumnError(
                f'two columns are named `{heading}`; choose with `--text-column "{heading} 2"` or rename one'
            )
        if plain(heading) in TEXT_NAMES or self._roles.id in self._names:
            return
        sign = headings.sign_of_data(self._header, [Row(0, row, "") for row in rows])
        is_sentence = heading.endswith((".", "!")) or not headings.names_any(self._header)
        if not sign and len(heading.split()) >= _WORDS_OF_A_TEXT and is_sentence:
            sign = f"`{heading[:60]}` looks like a text"
        if sign:
            raise NoColumnError(
                f"line {self._header.line} seems not to be a header, since {sign}; add a row that names the columns,"
                " such as `id` and `text`, or confirm a heading with `--text-column NAME`"
            )


def _distinct(headings: list[str]) -> list[str]:
    names: dict[str, None] = {}
    counts: dict[str, int] = {}
    for number, heading in enumerate(headings, 1):
        name = heading or f"column {number}"
        while name in names:
            counts[heading] = counts.get(heading, 1) + 1
            name = f"{heading} {counts[heading]}"
        names[name] = None
    return list(names)
