"""What the readers of SGML and MUC files share: records of bounded size, and the dates of wire stories."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.source import Source
from ruledsl.functions.dates import resolve_date

_UNDECODED = re.compile("[\0\udc80-\udcff]")
_PIECE = 1 << 20
_MIDDLE_OF_THE_CENTURY_MEANT = "2010-01-01"  # two digits are a year from 1960 to 2059


class Record:
    """Lines of one document. Past the size limit it keeps only its beginning, which names it."""

    def __init__(self, source: Source, line: int) -> None:
        self.place = f"{source.place}:{line}"
        self.line = line
        self._source = source
        self._pieces: list[str] = []
        self._size = 0

    def add(self, piece: str) -> None:
        if self._size <= self._source.most_bytes or len(self._pieces) < 10:
            self._pieces.append(piece)
        self._size += len(piece)

    def text(self) -> str:
        return "".join(self._pieces)

    def fault(self, text: str) -> str | None:
        if self._size > self._source.most_bytes:
            return self._source.too_long()
        if _UNDECODED.search(text):
            return "it has bytes that are not text in the encoding of the file's beginning"
        return None


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """A very long line comes in pieces, each cut after a tag, so that a file on one line is streamed too."""
    stream, number, rest = source.text_stream(), 1, ""
    try:
        while piece := stream.readline(_PIECE):
            piece, rest = rest + piece, ""
            if piece[-1] != "\n" and (cut := piece.rfind(">") + 1):
                piece, rest = piece[:cut], piece[cut:]
            yield number, piece
            number += piece[-1] == "\n"
    except UnicodeDecodeError:
        raise NotTextError(f"it stops being text near line {number:,}") from None
    finally:
        if not stream.closed:
            stream.detach()
    if rest:
        yield number, rest


def wire_date(written: str, order: str) -> str | None:
    """ISO text, if a whole date is written."""
    found = resolve_date(written, _MIDDLE_OF_THE_CENTURY_MEANT, order)
    return found if found and len(found) == len("1990-01-03") else None
