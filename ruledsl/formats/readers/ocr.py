"""OCR boxes in a JSON record: lines or words, each with its place on a page."""

from __future__ import annotations

from collections.abc import Mapping
from math import hypot
from typing import Any

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.readers.ocr_records import BOX_LISTS, CORNER_KEYS, boxes_key
from ruledsl.formats.readers.zones import with_page_zones
from ruledsl.layout.grouping.scans import Box, sheet_of
from ruledsl.layout.grouping.tree import tree_of

_EDGES = (("left", "top", "right", "bottom"), ("x0", "y0", "x1", "y1"), ("x0", "top", "x1", "bottom"))
_SIZES = (("left", "top", "width", "height"), ("x", "y", "width", "height"), ("x", "y", "w", "h"))
_FURTHEST = 1e9


def document_of_boxes(record: Mapping[str, Any], default_id: str | int = "1", place: str = "") -> Document:
    """The record's other keys are metadata. Raises `DocumentError`."""
    metadata = dict(record)
    own_id = metadata.pop("id", None)
    document = Document(
        own_id if isinstance(own_id, str | int) and own_id != "" else default_id, "", metadata, (), place
    )
    items = metadata.pop(boxes_key(record) or BOX_LISTS[0], None)
    if not isinstance(items, list):
        raise DocumentError(f'{document.label()}: "boxes" is not a list')
    pages: dict[int, list[Box]] = {}
    for number, item in enumerate(items, 1):
        try:
            if box := _box(item):
                pages.setdefault(_page(item), []).append(box)
        except ValueError as error:
            raise DocumentError(f"{document.label()}: box {number} {error}") from None
    width, height = (_extent(record.get(name)) for name in ("width", "height"))
    shift = 0 in pages  # some programs count from 0
    document.text, objects = tree_of(sheet_of(page + shift, pages[page], width, height) for page in sorted(pages))
    document.annotations = with_page_zones(objects, len(document.text))
    return document


def _box(item: object) -> Box | None:
    """Nothing if it has no text, as Tesseract's rows for paragraphs have none."""
    text: object
    if isinstance(item, str):
        *corners, text = item.split(",", 8)
        if item.strip() and len(corners) < 8:
            raise ValueError('is not "x1,y1,x2,y2,x3,y3,x4,y4,text"')
    elif isinstance(item, Mapping) and "text" in item:
        text, corners = item["text"], _corners(item)
    else:
        raise ValueError('is neither "x1,y1,x2,y2,x3,y3,x4,y4,text" nor an object with "text"')
    if isinstance(text, list | dict | bool):
        raise ValueError('has a "text" that is not a string')
    words = "" if text is None else " ".join(str(text).split())
    return _around(words, [_number(each) for each in corners]) if words else None


def _corners(item: Mapping[str, Any]) -> list[Any]:
    """Two opposite corners or all four, as x, y, x, y."""
    given = next((item[name] for name in CORNER_KEYS if name in item), item)
    if isinstance(given, list):
        points = [[each.get("x"), each.get("y")] if isinstance(each, Mapping) else each for each in given]
        return [number for point in points for number in (point if isinstance(point, list) else [point])]
    for names in (*_EDGES, *_SIZES) if isinstance(given, Mapping) else ():
        if all(name in given for name in names):
            left, top, across, down = (_number(given[name]) for name in names)
            return [left, top, left + across, top + down] if names in _SIZES else [left, top, across, down]
    raise ValueError('has no place: give "box", "bbox" or "points", or "left", "top", "width" and "height"')


def _number(value: Any) -> float:
    try:
        if abs(number := float(value)) < _FURTHEST and not isinstance(value, bool):
            return number
    except (ValueError, TypeError, OverflowError):
        pass
    raise ValueError(f"has {value!r:.40} where a coordinate should be")


def _around(text: str, numbers: list[float]) -> Box:
    if len(numbers) not in (4, 8):
        raise ValueError(f"has {len(numbers)} coordinates, not 4 (left, top, right, bottom) or 8 (its corners)")
    xs, ys = numbers[::2], numbers[1::2]
    if len(numbers) == 4 and (xs[1] < xs[0] or ys[1] < ys[0]):
        raise ValueError("ends before it begins: its four numbers must be left, top, right and bottom")
    left, top, right, bottom = (round(each, 4) for each in (min(xs), min(ys), max(xs), max(ys)))
    size, slope = bottom - top, 0.0
    if len(numbers) == 8 and xs[1] - xs[0] > abs(ys[1] - ys[0]):  # clockwise from the top left
        size, slope = hypot(xs[3] - xs[0], ys[3] - ys[0]), (ys[1] - ys[0]) / (xs[1] - xs[0])
    return Box(text, left, top, right, bottom, float(f"{size:.3g}") or 1.0, slope)


def _page(item: object) -> int:
    page = item.get("page", item.get("page_num", 1)) if isinstance(item, Mapping) else 1
    if not str(page).isdecimal() or len(str(page)) > 9:
        raise ValueError(f"has {page!r:.40} where a page number should be")
    return int(page)


def _extent(value: object) -> float | None:
    return value if isinstance(value, int | float) and 0 < value < _FURTHEST else None
