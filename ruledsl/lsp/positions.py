"""Converts between the compiler's offsets and the protocol's lines and columns."""

from __future__ import annotations

import re

from lsprotocol import types

from ruledsl.diagnostics import Source

BOM = "\ufeff"
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Columns:
    """Counts columns in the units that the client chose. `lead` is what it has before the compiler's text: a BOM."""

    def __init__(self, encoding: str = "utf-16") -> None:
        self._codec, self._unit_bytes = _CODECS[encoding]

    def position(self, source: Source, offset: int, lead: str = "") -> types.Position:
        line, column = source.line_and_column(min(offset, len(source.text)))
        start = source.line_starts[line - 1]
        return types.Position(line - 1, self._width(lead * (line == 1) + source.text[start : start + column - 1]))

    def offset(self, source: Source, position: types.Position, lead: str = "") -> int:
        if position.line + 1 >= len(source.line_starts):
            return len(source.text)
        units = position.character - self._width(lead * (position.line == 0))
        return source.line_starts[position.line] + self._column(source.line(position.line + 1), units)

    def changed(self, text: str, change: types.TextDocumentContentChangeEvent) -> str:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return change.text
        lines = [(0, len(text))]
        for found in _LINE_BREAK.finditer(text):
            lines[-1:] = [(lines[-1][0], found.start()), (found.end(), len(text))]

        def offset(position: types.Position) -> int:
            start, end = lines[position.line] if position.line < len(lines) else (len(text), len(text))
            return start + self._column(text[start:end], position.character)

        return text[: offset(change.range.start)] + change.text + text[offset(change.range.end) :]

    def _width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit_bytes

    def _column(self, line: str, units: int) -> int:
        for column, character in enumerate(line):
            if (units := units - self._width(character)) < 0:
                return column
        return len(line)
