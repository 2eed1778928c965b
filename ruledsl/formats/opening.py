"""Opens a file or standard input, gzipped or not, and counts what is read."""

from __future__ import annotations

import gzip
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from ruledsl.formats.finding import STANDARD_INPUT
from ruledsl.formats.readers.source import HEAD_BYTES, READ_ERRORS

_RECORD_LINE = re.compile(rb'\{\s*"[^\n]*\}\r?\n')


class Progress:
    """How much has been read, as stored, so still gzipped. It ends at `Inputs.total_bytes()`."""

    def __init__(self) -> None:
        self.bytes_read = 0


class _Counted(io.RawIOBase):
    """Counts the bytes that are read from a file or, if it has no `size`, a pipe. It leaves that open."""

    def __init__(self, stream: Any, progress: Progress, size: int | None) -> None:
        self.end = None if size is None else progress.bytes_read + size
        self._stream = stream
        self._progress = progress
        self._is_live = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer) if self.seekable() else self._read_pipe(buffer)
        total = self._progress.bytes_read + count
        self._progress.bytes_read = min(total, self.end or total)  # a reader may read parts twice
        return count

    def _read_pipe(self, buffer: Any) -> int:
        """Waits for a whole head, so that the format never depends on timing, unless one line shows it to be JSONL."""
        count: int = self._stream.readinto1(buffer)
        self._is_live = self._is_live or _RECORD_LINE.match(buffer[:count]) is not None
        return count if self._is_live or not count else count + int(self._stream.readinto(buffer[count:]))

    def seekable(self) -> bool:
        return self.end is not None

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._stream.seek(offset, whence)) if self.seekable() else super().seek(offset, whence)


class _Unzipped(io.RawIOBase):
    """Gives all that precedes a break in the file before it raises the error."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._zipped = gzip.GzipFile(fileobj=stream)
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = 0
        try:
            while not self._error and count < len(buffer) and (piece := self._zipped.read1(len(buffer) - count)):
                buffer[count : count + len(piece)] = piece
                count += len(piece)
        except READ_ERRORS as error:
            self._error = error
        if self._error and not count:
            raise self._error
        return count


@contextmanager
def open_input(path: str, progress: Progress) -> Iterator[io.BufferedReader]:
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb") as file:
        is_file = path != STANDARD_INPUT and file.seekable()
        counted = _Counted(file, progress, os.fstat(file.fileno()).st_size if is_file else None)
        try:
            stream: io.BufferedReader = io.BufferedReader(counted, HEAD_BYTES)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = io.BufferedReader(_Unzipped(stream), HEAD_BYTES)
            yield stream
        finally:
            progress.bytes_read = counted.end or progress.bytes_read  # a reader may skip parts
