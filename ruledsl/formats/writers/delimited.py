"""Writes one table as CSV or TSV, in the way that a spreadsheet opens rightly and safely."""

from __future__ import annotations

import codecs
import csv
import io
import re
from typing import Any

from ruledsl.documents import Document
from ruledsl.formats.encoding import as_json, utf8
from ruledsl.formats.rows import KeptTable, Row, as_text, table_of
from ruledsl.formats.writers.base import Writer, WriterOptions
from ruledsl.program.program import Program
from ruledsl.results import Result

# Some spreadsheets skip blanks and control characters before a sign, and East Asian ones take its wide forms.
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\u200b\ufeff]*[-=+@\uff1d\uff0b\uff0d\uff20\ufe66\ufe62\ufe63\ufe6b]")


class CsvWriter(Writer):
    takes = ("table", "keep")
    delimiter = ","

    def __init__(self, program: Program, options: WriterOptions) -> None:
        super().__init__(program)
        self._table = KeptTable(table_of(program, options.table), options.keep)
        columns = self._table.columns
        self._guarded = [n for n, each in enumerate(columns) if each.is_list or each.kind in ("text", "mixed")]

    def head(self) -> bytes:
        """Without the mark, Excel takes UTF-8 for the machine's own code page."""
        return codecs.BOM_UTF8 + self._lines([[_cell(column.name) for column in self._table.columns]])

    def render(self, document: Document, result: Result) -> bytes:
        rows = self._table.rows(document, result)
        for row in rows:
            for index in self._guarded:
                value = row[index]
                if value is not None and not (type(value) is str and value[:1].isalnum()):
                    row[index] = _cell(value)
        return self._lines(rows) if rows else b""

    def _lines(self, rows: list[Row]) -> bytes:
        lines = io.StringIO()
        csv.writer(lines, delimiter=self.delimiter).writerows(rows)
        return utf8(lines.getvalue())


class TsvWriter(CsvWriter):
    delimiter = "\t"


def _cell(value: Any) -> object:
    if isinstance(value, list):
        is_plain = len(value) == 1 and not isinstance(value[0], str)
        value = value[0] if is_plain else "; ".join(map(_item, value))
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) else value
    return as_text(value) if isinstance(value, bool) else value


def _item(value: Any) -> str:
    """One value of a list, quoted if it could be taken for several."""
    text = as_text(value) or ""
    return as_json(text) if ";" in text or text.startswith('"') else text
