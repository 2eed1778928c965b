"""Builds the text of a marked-up document, and the zones that lie over it.

White space is held back until more text follows. So the widest of several gaps wins, the text neither starts nor
ends with one, and no span does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ruledsl.documents import Document

# These zones are also types of their own: "headline" is `Headline`.
TYPED_ZONES = frozenset({"headline", "dateline", "byline", "heading", "body", "page", "row", "quoted", "signature"})

SPACE, CELL, LINE, PARAGRAPH = " ", "\t", "\n", "\n\n"
_WIDTH = {"": 0, SPACE: 1, CELL: 2, LINE: 3, PARAGRAPH: 4}
_SPACES = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")


@dataclass(slots=True)
class Mark:
    """A stretch of the text. Its `start` stays -1 until something is written in it."""

    name: str
    features: Mapping[str, Any]
    start: int = -1
    end: int = -1

    def has_text(self) -> bool:
        return 0 <= self.start < self.end


def zone_annotations(zones: list[Mark]) -> list[tuple[str, int, int, Mapping[str, Any]]]:
    annotations: list[tuple[str, int, int, Mapping[str, Any]]] = []
    for zone in filter(Mark.has_text, zones):
        if zone.name in TYPED_ZONES:
            annotations.append((zone.name.title(), zone.start, zone.end, zone.features))
        annotations.append(("Zone", zone.start, zone.end, {"name": zone.name, **zone.features}))
    return annotations


def with_page_zones(objects: list[tuple[str, int, int, Any]], length: int) -> list[tuple[str, int, int, Any]]:
    """The objects of a document's pages, after the zones of its body and of each page."""
    pages = [each for each in objects if each[0] == "Page"]
    zones = [("Zone", start, end, {"name": "page", "number": page["number"]}) for _, start, end, page in pages]
    return [*zone_annotations([Mark("body", {}, 0, length)]), *zones, *objects]


class ZonedText:
    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""
        self._unstarted: list[Mark] = []
        self._zones: list[Mark] = []
        self._body: Mark | None = None

    def separate(self, gap: str) -> None:
        if _WIDTH[gap] > _WIDTH[self._gap]:
            self._gap = gap

    def break_line(self) -> None:
        """Two in a row leave a blank line."""
        self.separate(PARAGRAPH if self._gap == LINE else LINE)

    def write(self, text: str) -> None:
        """Keeps the white space within the text."""
        core = text.strip()
        if not core:
            self._separate_by(text)
            return
        before = text.index(core[0])
        self._separate_by(text[:before])
        if self.length:
            self._pieces.append(self._gap)
            self.length += len(self._gap)
        for mark in self._unstarted:
            mark.start = self.length
        self._unstarted.clear()
        self._pieces.append(core)
        self.length += len(core)
        self._gap = ""
        self._separate_by(text[before + len(core) :])

    def flow(self, text: str) -> None:
        """Each run of white space is one space, as in a browser."""
        self.write(_SPACES.sub(" ", text))

    def open_span(self, name: str, features: Mapping[str, Any]) -> Mark:
        """A mark that is no zone, and leaves the text as it is."""
        mark = Mark(name, features)
        self._unstarted.append(mark)
        return mark

    def close_span(self, mark: Mark) -> None:
        mark.end = self.length

    def open_zone(self, name: str, **features: Any) -> Mark:
        self.separate(PARAGRAPH)
        return self.open_running_zone(name, **features)

    def open_running_zone(self, name: str, **features: Any) -> Mark:
        """A zone with no blank line before it. `close_span` ends any zone without one after it."""
        self._zones.append(self.open_span(name, features))
        return self._zones[-1]

    def close_zone(self, mark: Mark) -> None:
        self.close_span(mark)
        self.separate(PARAGRAPH)

    @contextmanager
    def zone(self, name: str, **features: Any) -> Iterator[Mark]:
        mark = self.open_zone(name, **features)
        yield mark
        self.close_zone(mark)

    def enter_body(self) -> None:
        if self._body is None:
            self._body = self.open_zone("body")

    def leave_body(self) -> None:
        if self._body is not None:
            self.close_zone(self._body)
            self._body = None

    def write_zone(self, name: str, text: str) -> None:
        with self.zone(name):
            self.write(text)

    def text(self) -> str:
        return "".join(self._pieces)

    def document(self, document_id: str, place: str, metadata: Mapping[str, object]) -> Document:
        self.leave_body()
        known = {name: value for name, value in metadata.items() if value}
        return Document(document_id, self.text(), known, zone_annotations(self._zones), place)

    def _separate_by(self, spaces: str) -> None:
        if spaces:
            for _ in range(min(spaces.count("\n"), 2)):
                self.break_line()
            self.separate(CELL if "\t" in spaces else SPACE)
