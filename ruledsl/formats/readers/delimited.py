"""CSV and TSV: a document a row."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import NotTextError, with_plain_newlines
from ruledsl.formats.headers import Row
from ruledsl.formats.readers.record_documents import sampled
from ruledsl.formats.readers.rows import NumberedRow, Rows, header_among, headings_for
from ruledsl.formats.readers.source import HEAD_BYTES, READ_ERRORS, Source
from ruledsl.formats.tables import QUOTING_HELP, readable_rows, separated

_UNDECODED = re.compile("[\udc80-\udcff]")
_LARGEST_CELL = 2**31 - 1  # `_Lines` applies the real limit
_STRAY_NULS = 3  # fixed-width exports leave one here and there
_MOST_REREADINGS = 10


def read_csv(source: Source) -> Iterator[Document | DocumentError]:
    return _read(source, ",")


def read_tsv(source: Source) -> Iterator[Document | DocumentError]:
    return _read(source, "\t")


def _read(source: Source, usual_separator: str) -> Iterator[Document | DocumentError]:
    csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_CELL))
    lines = _Lines(source)
    beginning = with_plain_newlines(lines.beginning())
    if not beginning.strip():
        return
    separator, beginning = separated(beginning, usual_separator, headings_for(source))
    if not (first_rows := readable_rows(beginning, separator)):
        if beginning.strip(separator + ' \n"'):
            raise NotTextError(f"its first row cannot be read; {QUOTING_HELP}")
        return
    header = header_among(first_rows, separator, source)
    first, rows = sampled(_rows(lines, header, separator, source))
    yield from Rows(header, first, separator, source).documents(rows)


def _rows(lines: _Lines, header: Row, separator: str, source: Source) -> Iterator[NumberedRow]:
    """Those below the header. After a row with a stray quote, reading goes on at its second line."""
    is_spaced = f"{separator} " in header.written  # otherwise a text keeps its first spaces, and so its offsets
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    width, taken = len(header.cells), lines.taken
    deque(islice(lines, header.line - 1), 0)
    with suppress(csv.Error):
        next(reader, None)
    while True:
        number = lines.start_row()
        try:
            row = next(reader, None)
            if row is None:
                return
            if separator == "\t" and len(taken) > 1 and _are_whole_rows(taken, width):
                raise csv.Error("a quote runs on over several rows")
        except csv.Error as error:
            row = lines.keep_first_only().rstrip("\r\n").split(separator)
            # Many programs write tabs and never quote, so that a quote is just a character.
            if separator != "\t" or len(row) != width or isinstance(error, _TooLongError):
                place = f"{source.place}:{number}" + _id_in(row, header)
                advice = f"; {QUOTING_HELP}" * (not isinstance(error, _TooLongError))
                yield number, DocumentError(f"{place}: this row cannot be read: {error}{advice}")
                continue
        if lines.fault:
            yield number, DocumentError(f"{source.place}:{number}{_id_in(row, header)}: {lines.fault}")
        elif width == 1 and len(taken) == 1 and any(row[1:]):
            yield number, [taken[0].rstrip("\r\n")]
        elif len(row) != 1 or row[0].strip() != "```":
            yield number, row


def _are_whole_rows(lines: list[str], width: int) -> bool:
    return width > 1 and all(line.count("\t") == width - 1 and line[0] != "\t" for line in lines)


def _id_in(row: list[str], header: Row) -> str:
    """In a damaged row, only the first cell is sure to be in its column."""
    has_id = header.cells[0].lower().endswith("id") and row and 0 < len(row[0]) < 200 and row[0].isprintable()
    return " (document {})".format(row[0].strip('" ')) if has_id else ""


class _TooLongError(csv.Error):
    pass


class _Lines:
    """A file's lines, which remembers those of the present row so that they can be read again."""

    def __init__(self, source: Source) -> None:
        self.taken: list[str] = []
        self.fault: str | None = None
        self._stream = source.text_stream(newline="")
        self._source = source
        self._most = source.most_bytes
        self._waiting: deque[str] = deque()
        self._passed = self._size = self._reread = 0

    def beginning(self) -> str:
        size = 0
        try:
            while size < HEAD_BYTES and (line := self._read()):
                self._waiting.append(line)
                size += len(line)
        except READ_ERRORS:
            if not self._waiting:  # otherwise the next read raises it again, after these lines
                raise
        if self._waiting and "\0" in self._waiting[0]:
            raise NotTextError("it is a binary file, not text")
        return "".join(self._waiting)

    def start_row(self) -> int:
        """The number of its first line."""
        self._passed += len(self.taken)
        self.taken.clear()
        self._size, self.fault = 0, None
        return self._passed + 1

    def keep_first_only(self) -> str:
        self._reread += len(self.taken) - 1
        if self._reread > _MOST_REREADINGS * (self._passed + len(self.taken) + len(self._waiting)):
            raise NotTextError(f"too many quotes are left open, up to line {self._passed + 1}; {QUOTING_HELP}")
        self._waiting.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0]

    def __iter__(self) -> _Lines:
        return self

    def __next__(self) -> str:
        line = self._waiting.popleft() if self._waiting else self._read()
        if not line:
            raise StopIteration
        self.taken.append(line)
        self._size += len(line)
        if self._size >= self._most:
            raise _TooLongError(self._source.too_long())
        if line.count("\0") > _STRAY_NULS:
            self.fault = "this row is binary, not text"
        elif not line.isascii() and _UNDECODED.search(line):
            self.fault = f"this row is not in {self._stream.encoding}, as the file's first rows are"
        return line

    def _read(self) -> str:
        line = rest = self._stream.readline(self._most)
        while len(rest) == self._most and not rest.endswith("\n"):
            rest = self._stream.readline(self._most)
        return line
