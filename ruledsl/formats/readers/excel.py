"""Spreadsheets: a document a row, in every visible sheet that has a column of text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.headers import Row, trimmed
from ruledsl.formats.readers.fields import NoColumnError
from ruledsl.formats.readers.record_documents import sampled
from ruledsl.formats.readers.rows import Rows, header_among
from ruledsl.formats.readers.source import Source
from ruledsl.formats.workbooks import Workbook


def read_excel(source: Source) -> Iterator[Document | DocumentError]:
    with source.seekable() as file:
        sheets = Workbook(file).filled_sheets()
    readable, refused = [], []
    for name, rows in sheets.items():
        sheet = source._replace(id=f"{source.id}-{name}", place=f"{source.place}#{name}") if len(sheets) > 1 else source
        try:
            readable.append(_documents(rows, sheet))
        except NoColumnError as error:
            refused.append((sheet.place, error))
    if refused and not readable:
        raise refused[0][1]
    for place, cause in refused:
        source.warn(f"{place} is passed over: {cause}")
    yield from chain.from_iterable(readable)


def _documents(cells: Iterator[list[str]], source: Source) -> Iterator[Document | DocumentError]:
    first, rows = sampled((number, row) for number, row in enumerate(cells, 1) if any(map(str.strip, row)))
    if not first:
        return iter(())
    # As CSV would pad them: that marks a title.
    header = header_among([Row(n, trimmed(row), "\t".join(row)) for n, row in first], "\t", source)
    below = [(number, row) for number, row in first if number > header.line]
    return Rows(header, below, ",", source).documents(islice(rows, len(first) - len(below), None))
