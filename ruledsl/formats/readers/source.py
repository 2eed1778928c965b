"""What a reader is given."""

from __future__ import annotations

import io
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple, TypeAlias

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import NotTextError, decode, decoding_stream
from ruledsl.limits import Limits, how_to_raise

HEAD_BYTES = 1 << 18
READ_ERRORS = (NotTextError, OSError, EOFError, UnicodeError, zlib.error)  # these end a file, not the run
_BYTES_A_CHARACTER = 4


class InputOptions(NamedTuple):
    """What the user says about the inputs. Whatever is left out is recognised."""

    format: str | None = None
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None


class Source(NamedTuple):
    stream: io.BufferedReader  # already unzipped; it may be a pipe
    id: str  # for its document, or for numbering those that have none
    place: str  # how messages name it
    limits: Limits
    warn: Callable[[str], object]
    options: InputOptions = InputOptions()

    @property
    def most_bytes(self) -> int:
        """More than this cannot be one document."""
        return self.limits.document_characters * _BYTES_A_CHARACTER

    def too_long(self) -> str:
        limit, most = "document_characters", self.limits.document_characters
        return f"it has more than {most:,} characters, the limit `{limit}`; {how_to_raise(limit)}"

    def whole_bytes(self) -> bytes:
        """For a file that is one document."""
        pieces, size = [], 0
        while piece := self.stream.read1():  # one read of the limit's size would reserve that much memory
            pieces.append(piece)
            size += len(piece)
            if size > self.most_bytes:
                raise NotTextError(self.too_long())
        return b"".join(pieces)

    def whole_text(self) -> str:
        return decode(self.whole_bytes())

    def text_stream(self, newline: str | None = None) -> io.TextIOWrapper:
        return decoding_stream(self.stream, self.stream.peek(HEAD_BYTES), newline)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats that keep their index at the end. A pipe or a gzipped file is copied to a temporary file."""
        if self.stream.seekable():
            yield self.stream
            return
        import tempfile

        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy


def as_characters(head: bytes) -> str:
    """Enough of a decoding to look for ASCII marks."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return head.decode("utf-16", "replace")
    return head.removeprefix(b"\xef\xbb\xbf").decode("latin-1")


# It yields an error for a bad record and goes on, or raises `NotTextError` to give up the rest of the file.
Reader: TypeAlias = Callable[[Source], Iterator[Document | DocumentError]]
