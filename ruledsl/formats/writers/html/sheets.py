"""Draws the pages of a PDF or of OCR boxes from their objects, with a box round each annotation."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from ruledsl.documents import Document, supplied_annotations
from ruledsl.formats.writers.html.findings import note
from ruledsl.formats.writers.html.highlights import Highlight, described
from ruledsl.formats.writers.html.markup import escaped
from ruledsl.program.layout import OBJECT_TYPES, RUN
from ruledsl.wording import counted

MOST_PAGES = 10
_MOST_RUNS_BOXED = 200  # of one annotation, so that long ones cannot make the drawing quadratic
_MARGIN = 0.012  # of a page's width, round it and for the size of a label


class _Box(msgspec.Struct):
    page: int
    left: float
    top: float
    right: float
    bottom: float
    size: float | None = None
    bold: bool = False
    italic: bool = False

    def rectangle(self, room: float = 0) -> str:
        width, height = self.right - self.left + 2 * room, self.bottom - self.top + 2 * room
        return f'<rect x="{self.left - room:.1f}" y="{self.top - room:.1f}" width="{width:.1f}" height="{height:.1f}"/>'


class _Object(NamedTuple):
    start: int
    end: int
    box: _Box


def sheets_of(document: Document, highlights: Sequence[Highlight], classes: Mapping[str, str]) -> str:
    """The first page and those with an annotation. It is empty for a document without layout."""
    objects: defaultdict[str, list[_Object]] = defaultdict(list)
    for each in supplied_annotations(document):
        if each.type in OBJECT_TYPES and (box := _box_of(each.features)):
            objects[each.type].append(_Object(each.start, each.end, box))
    runs = sorted((each for each in objects[RUN] if each.start < each.end), key=lambda each: each.start)
    if not runs:
        return ""
    starts = [each.start for each in runs]
    marked: defaultdict[int, list[tuple[Highlight, list[_Box]]]] = defaultdict(list, {runs[0].box.page: []})
    for highlight in highlights:
        first = max(0, bisect_right(starts, highlight.start) - 1)
        under = runs[first : min(first + _MOST_RUNS_BOXED, bisect_left(starts, highlight.end))]
        for page, boxes in groupby(_line_boxes(highlight, under), key=lambda box: box.page):
            marked[page].append((highlight, list(boxes)))
    pages = sorted(marked)
    drawn = [_sheet(page, document.text, objects, marked[page], classes) for page in pages[:MOST_PAGES]]
    if rest := pages[MOST_PAGES:]:
        drawn.append(note(f"Not drawn: {counted(len(rest), 'more page')} with annotations."))
    return f'<div class="sheets">{"".join(drawn)}</div>'


def _box_of(features: dict[str, Any]) -> _Box | None:
    try:
        return msgspec.convert(features, _Box)
    except msgspec.ValidationError:  # the caller's own annotation, which only has the name of an object
        return None


def _line_boxes(highlight: Highlight, runs: list[_Object]) -> Iterator[_Box]:
    line = None
    for start, end, box in (each for each in runs if each.end > highlight.start):
        step = (box.right - box.left) / (end - start)
        left, right = box.left + step * max(0, highlight.start - start), box.right - step * max(0, end - highlight.end)
        if line and line.page == box.page and line.left <= left and box.top < line.bottom and line.top < box.bottom:
            line = _Box(box.page, line.left, min(line.top, box.top), right, max(line.bottom, box.bottom))
        else:
            yield from [line] if line else []
            line = _Box(box.page, left, box.top, right, box.bottom)
    yield from [line] if line else []


def _sheet(
    page: int,
    text: str,
    objects: Mapping[str, list[_Object]],
    marked: list[tuple[Highlight, list[_Box]]],
    classes: Mapping[str, str],
) -> str:
    here = {kind: [each for each in found if each.box.page == page] for kind, found in objects.items()}
    boxes = [each.box for found in here.values() for each in found]
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    width, height = max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top
    margin = _MARGIN * width
    frame = f"{left - margin:.1f} {top - margin:.1f} {width + 2 * margin:.1f} {height + 2 * margin:.1f}"
    blocks = "".join(each.box.rectangle() for each in here.get("Block", []))
    words = "".join(_words(text[start:end], box) for start, end, box in here[RUN])
    fields = "".join(_field(*each, classes, margin) for each in marked)
    return (
        f'<figure><svg viewBox="{frame}" role="img" aria-label="Page {page}"><g class="blocks">{blocks}</g>'
        f"{words}{fields}</svg><figcaption>Page {page}</figcaption></figure>"
    )


def _words(text: str, box: _Box) -> str:
    width, height = box.right - box.left, box.bottom - box.top
    style = ' font-weight="bold"' * box.bold + ' font-style="italic"' * box.italic
    if is_upright := height > 3 * width and len(text) > 3:
        style += f' transform="rotate(-90 {box.right:.1f} {box.bottom:.1f})"'
        width, height = height, width
    size = min(box.size or height, height) * 0.9
    x, y = (box.right, box.bottom) if is_upright else (box.left, (box.top + box.bottom) / 2 + 0.33 * size)
    fit = f'font-size="{size:.1f}" textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {fit}{style}>{escaped(text)}</text>'


def _field(highlight: Highlight, boxes: list[_Box], classes: Mapping[str, str], unit: float) -> str:
    """A slot's evidence that is no annotation gets a box too, but no label."""
    annotation, outline = highlight.annotation, "".join(box.rectangle(unit / 6) for box in boxes)
    place = f'data-at="{highlight.start}-{highlight.end}"'
    if annotation is None:
        return f'<g class="evidence field" {place}>{outline}</g>'
    label = f'<text x="{boxes[0].left:.1f}" y="{boxes[0].top - unit / 2:.1f}" font-size="{1.3 * unit:.1f}">'
    about = f"<title>{escaped(described(annotation))}</title>{label}{escaped(annotation.type)}</text>"
    return f'<g class="{classes[annotation.type]} field" {place}>{about}{outline}</g>'
