"""The text of WordprocessingML, as it reads with all tracked changes accepted.

Elements are known by their local names, which the strict and the transitional format share. The XML parser bounds
the depth.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ruledsl.formats.readers.zones import PARAGRAPH, ZonedText

# `Fallback` repeats, for older programs, what the `Choice` beside it holds.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_TITLE = 0  # as a level of heading


class WordWriter:
    def __init__(self, text: ZonedText, styles: Iterable[Any]) -> None:
        self._text = text
        self._styles = {_value(each, "styleId"): each for each in styles if name_of(each) == "style"}
        self._levels: dict[str | None, int | None] = {}
        self._may_have_headline = True
        self._side_texts: set[str] = set()

    def write_body(self, root: Any) -> None:
        self._text.enter_body()
        self._write_blocks(root)
        self._text.leave_body()
        self._may_have_headline = False

    def write_side_part(self, root: Any, zone: str) -> None:
        """Each note is a zone. A header or footer that several sections repeat is written once."""
        if zone == "footnote":
            blocks = [note for note in root if _value(note, "type") in (None, "normal")]
        else:
            words = "".join(_words(root, []))
            blocks = [] if words and words in self._side_texts else [root]
            self._side_texts.add(words)
        for block in blocks:
            with self._text.zone(zone):
                self._write_blocks(block)

    def _write_blocks(self, parent: Any) -> None:
        for element in parent:
            name = name_of(element)
            if name == "p":
                self._write_paragraph(element)
            elif name == "tr":
                if _child(element, "trPr", "del") is None:
                    with self._text.zone("row"):
                        self._write_blocks(element)
            elif name not in _UNSEEN:
                self._write_blocks(element)

    def _write_paragraph(self, paragraph: Any) -> None:
        boxes: list[Any] = []
        words = "".join(_words(paragraph, boxes)).replace("\xad", "")
        properties = _child(paragraph, "pPr")
        level = self._level_of(properties) if words.strip() else None
        if level is None:
            self._text.write(words)
        elif self._may_have_headline and (level == _TITLE or (level == 1 and not self._text.length)):
            self._may_have_headline = False
            self._text.leave_body()
            self._text.write_zone("headline", words)
            self._text.enter_body()
        else:
            with self._text.zone("heading", level=max(level, 1)):
                self._text.write(words)
        if boxes or _child(properties, "rPr", "del") is None:  # a deleted paragraph mark joins two paragraphs
            self._text.separate(PARAGRAPH)
        for box in boxes:
            self._write_blocks(box)

    def _level_of(self, properties: Any) -> int | None:
        if (outline := _value(_child(properties, "outlineLvl"))) is not None:
            return int(outline) + 1 if outline in tuple("012345678") else None
        return self._level_of_style(_value(_child(properties, "pStyle")))

    def _level_of_style(self, style_id: str | None) -> int | None:
        """A style's id is in the author's language, but its name is English."""
        if style_id is not None and style_id not in self._levels:
            self._levels[style_id] = None  # styles may be based on each other in a circle
            style = self._styles.get(style_id)
            name = (_value(_child(style, "name")) or style_id).lower()
            if heading := _HEADING_STYLE.fullmatch(name):
                self._levels[style_id] = int(heading[1])
            elif name == "title":
                self._levels[style_id] = _TITLE
            elif _child(style, "pPr", "outlineLvl") is not None:
                self._levels[style_id] = self._level_of(_child(style, "pPr"))
            else:
                self._levels[style_id] = self._level_of_style(_value(_child(style, "basedOn")))
        return self._levels.get(style_id)


def _words(parent: Any, boxes: list[Any]) -> Iterator[str]:
    """Text boxes are put in `boxes`, so as not to cut the sentence in which they are anchored."""
    for element in parent:
        name = name_of(element)
        if name == "t":
            yield element.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "txbxContent":
            boxes.append(element)
        elif name not in _UNSEEN and not (name == "r" and _is_hidden(element)):
            yield from _words(element, boxes)


def _is_hidden(run: Any) -> bool:
    vanish = _child(run, "rPr", "vanish")
    return vanish is not None and _value(vanish) not in ("0", "false", "off")


def name_of(element: Any) -> str:
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def _child(element: Any, *path: str) -> Any:
    for name in path:
        if element is None:
            break
        element = next((each for each in element if name_of(each) == name), None)
    return element


def _value(element: Any, name: str = "val") -> str | None:
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), None)
