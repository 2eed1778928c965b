"""What a reader of gold is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import decode
from ruledsl.formats.readers.source import Source


class GoldFile(NamedTuple):
    path: str
    source: Source

    def text(self) -> str:
        return decode(self.source.stream.read())

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered, and without their line ends."""
        return enumerate(self.text().replace("\r\n", "\n").split("\n"), 1)

    def place(self, line: int) -> str:
        return f"{self.source.place}:{line}"

    def fault(self, line: int, cause: object) -> DocumentError:
        return DocumentError(f"{self.place(line)}: {cause}")


class LabelError(ValueError):
    """A cause, to which the reader adds the file and the line."""


Warn = Callable[[str], object]
