"""What a reader of gold is given."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import with_plain_newlines
from ruledsl.formats.readers.source import Source


class LabelError(ValueError):
    """A cause, to which the reader adds the file and the line."""


class GoldFile(NamedTuple):
    path: str
    source: Source
    tags: set[str]  # the inline tags known to be labels, in lower case; each file adds its own
    stray_tags: dict[str, str]  # those that were left as text, each with the place of the first
    templates: frozenset[str]  # the names that the rules declare

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered, and without their line ends."""
        return enumerate(with_plain_newlines(self.source.whole_text()).split("\n"), 1)

    def place(self, line: int) -> str:
        return f"{self.source.place}:{line}"

    def fault(self, line: int, cause: object) -> DocumentError:
        return DocumentError(f"{self.place(line)}: {cause}")
