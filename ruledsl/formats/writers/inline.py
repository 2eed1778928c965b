"""Writes each text with its annotations as MUC's named-entity tags.

Tags must nest. So an annotation that begins inside another and ends after it is closed with that one and opened again,
and its parts share a `JOIN` number.
"""

from __future__ import annotations

import re
from collections import Counter
from html import escape

from ruledsl.documents import Document
from ruledsl.formats.encoding import utf8
from ruledsl.formats.writers.base import Writer
from ruledsl.program.program import Program
from ruledsl.results import Annotation, Result

_ELEMENTS = {
    **dict.fromkeys(("DATE", "TIME", "DURATION"), "TIMEX"),
    **dict.fromkeys(("MONEY", "PERCENT", "CARDINAL", "ORDINAL", "MEASURE", "QUANTITY"), "NUMEX"),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class InlineWriter(Writer):
    needs_text = True

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._capitals = Counter(each.name.upper() for each in program.types)

    def render(self, document: Document, result: Result) -> bytes:
        name = escape(str(result.id), False).replace("\n", "&#10;")
        body = self._tagged(document.text, result.annotations)
        return utf8(self._finished(f"<DOC>\n<DOCNO>{name}</DOCNO>\n<TEXT>\n{body}\n</TEXT>\n</DOC>\n"))

    def _finished(self, markup: str) -> str:
        return markup

    def _tagged(self, text: str, annotations: list[Annotation]) -> str:
        spans = sorted(annotations, key=lambda each: (each.start, -each.end))
        tags = [self._tags(span) for span in spans]
        needs_escaping = "&" in text or "<" in text or ">" in text
        parts: list[str] = []
        opened: list[tuple[int, int]] = []  # each span's number, and where its tag is in `parts`
        ending = Counter(span.end for span in spans)
        joins: dict[int, str] = {}  # the opening tags of the spans that were cut
        following = position = 0
        for offset in sorted({*ending, *[span.start for span in spans], len(text)}):
            parts.append(escape(text[position:offset], False) if needs_escaping else text[position:offset])
            position = offset
            opening = []
            for _ in range(ending.get(offset, 0)):
                while spans[number := opened[-1][0]].end > offset:
                    if number not in joins:
                        joins[number] = parts[opened[-1][1]] = f'{tags[number][0][:-1]} JOIN="{len(joins) + 1}">'
                    opening.append(number)
                    parts.append(tags[opened.pop()[0]][1])
                parts.append(tags[opened.pop()[0]][1])
            while following < len(spans) and spans[following].start == offset:
                opening.append(following)
                following += 1
            if len(opening) > 1:
                opening.sort(key=lambda number: (-spans[number].end, number))
            for number in opening:
                opened.append((number, len(parts)))
                parts.append(joins.get(number) or tags[number][0])
        return "".join(parts)

    def _tags(self, span: Annotation) -> tuple[str, str]:
        capitals = span.type.upper()
        element = _ELEMENTS.get(capitals, "ENAMEX")
        name = span.type if self._capitals[capitals] > 1 else capitals
        anaphor = f' ANAPHOR="{escape(str(span.features["anaphor"]))}"' if "anaphor" in span.features else ""
        return f'<{element} TYPE="{name}"{anaphor}>', f"</{element}>"


class XmlWriter(InlineWriter):
    """The same, well-formed."""

    def head(self) -> bytes:
        return b'<?xml version="1.0" encoding="UTF-8"?>\n<DOCS>\n'

    def tail(self) -> bytes:
        return b"</DOCS>\n"

    def _finished(self, markup: str) -> str:
        """A parser would drop a bare carriage return, and XML has no way to write most control characters."""
        return _NOT_XML.sub(lambda match: " " if match[0].isspace() else "\ufffd", markup).replace("\r", "&#13;")
