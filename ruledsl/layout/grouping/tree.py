"""Writes the text of grouped pages, and their objects as annotations over it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from ruledsl.layout.grouping.blocks import HYPHENS, LINE, PARAGRAPH, Column, grouped
from ruledsl.layout.grouping.hyphens import Mender
from ruledsl.layout.grouping.pieces import Piece, Sheet, Style

Object: TypeAlias = tuple[str, int, int, dict[str, Any]]
# Its start, end, left, top, right, bottom and main style.
_Extent: TypeAlias = tuple[int, int, float, float, float, float, Style]


def tree_of(sheets: Iterable[Sheet]) -> tuple[str, list[Object]]:
    """The text, and each object before those within it. A page without text has none."""
    pages = [(sheet._replace(layers=[]), columns) for sheet in sheets if (columns := grouped(sheet))]
    writer = _Writer(Mender([line.text for _, columns in pages for line in _lines(columns)]))
    for sheet, columns in pages:
        writer.write_page(sheet, columns)
    return "".join(writer.texts), writer.objects


def _lines(columns: list[Column]) -> list[Piece]:
    return [line for column in columns for block in column for line in block.lines]


class _Looks(dict[Style, dict[str, Any]]):
    """The features that objects of one style share on a page. Copying them is quicker than making them."""

    def __init__(self, page: int) -> None:
        self._box = dict.fromkeys(("page", "left", "top", "right", "bottom", "width", "height"), page)

    def __missing__(self, style: Style) -> dict[str, Any]:
        known = {name: value for name, value in zip(Style._fields, style, strict=True) if value not in (None, "")}
        self[style] = self._box | known
        return self[style]


class _Writer:
    def __init__(self, mender: Mender) -> None:
        self.texts: list[str] = []
        self.objects: list[Object] = []
        self._mender = mender
        self._length = 0
        self._looks = _Looks(0)

    def write_page(self, sheet: Sheet, columns: list[Column]) -> None:
        self._looks = _Looks(sheet.number)
        lines = _lines(columns)
        gaps = [gap for column in columns for it in column for gap in (it.gap, *[LINE] * (len(it.lines) - 1))]
        self._mend(lines, gaps, sheet.is_scanned)
        gaps[0] = PARAGRAPH if self._length else ""
        next_gap, objects, first = iter(gaps).__next__, self.objects, len(self.objects)
        column_extents = []
        for column in columns:
            column_place, block_extents = len(objects), []
            for block in column:
                block_place = len(objects)
                extents = [self._write_line(next_gap(), line) for line in block.lines]
                block_extents.append(self._enclose("Block", block_place, extents))
            column_extents.append(self._enclose("Column", column_place, block_extents))
        self._enclose("Page", first, column_extents)
        whole = {"left": 0, "top": 0, "right": sheet.width, "bottom": sheet.height}
        objects[first][3].update(whole, number=sheet.number, width=sheet.width, height=sheet.height)
        _rank([each[3] for each in objects[first:] if each[0] in ("Block", "Line")], 1.15 if sheet.is_scanned else 1.02)

    def _mend(self, lines: list[Piece], gaps: list[str], is_scanned: bool) -> None:
        """`gaps` are what comes before each line. In receipts, which are in capitals, a last hyphen is ornament."""
        for index, line in enumerate(lines):
            if line.text[-1] in HYPHENS:
                hyphen = None
                if gaps[index + 1 : index + 2] == [LINE] and (not is_scanned or lines[index + 1].text[0].islower()):
                    hyphen = self._mender.mended(line.text, lines[index + 1].text)
                if hyphen is not None:
                    gaps[index + 1] = ""
                run = line.runs.pop()
                if text := run[0][:-1] + ("-" if hyphen is None else hyphen):
                    line.runs.append((text, *run[1:]))

    def _write_line(self, gap: str, line: Piece) -> _Extent:
        objects, texts = self.objects, self.texts
        texts.append(gap)
        position = self._length + len(gap)
        place, was_raised = len(objects), False
        extents: list[_Extent] = []
        for text, left, top, right, bottom, style, is_raised in line.runs:
            texts.append(text)
            start, position = position, position + len(text)
            extent = (start, position - (text[-1] == " "), left, top, right, bottom, style)
            if extents and extents[-1][6] == style and style.font is not None and is_raised == was_raised:
                extent = _around([extents.pop(), extent])
                objects.pop()
            extents.append(extent)
            objects.append(self._object("Run", extent))
            was_raised = is_raised
            objects[-1][3]["raised"] = is_raised
        self._length = position
        return self._enclose("Line", place, extents)

    def _enclose(self, kind: str, place: int, parts: list[_Extent]) -> _Extent:
        extent = parts[0] if len(parts) == 1 else _around(parts)
        self.objects.insert(place, self._object(kind, extent))
        return extent

    def _object(self, kind: str, extent: _Extent) -> Object:
        start, end, left, top, right, bottom, style = extent
        features = self._looks[style].copy()
        features["left"], features["top"], features["right"], features["bottom"] = left, top, right, bottom
        # To hundredths, as the edges are, at a fifth of the cost of `round`.
        features["width"] = ((right - left) * 100 + 0.5) // 1 / 100
        features["height"] = ((bottom - top) * 100 + 0.5) // 1 / 100
        return kind, start, end, features


def _around(parts: list[_Extent]) -> _Extent:
    start, _, left, top, right, bottom, main = parts[0]
    amounts: dict[Style, int] = {}
    most = 0
    for begin, end, part_left, part_top, part_right, part_bottom, style in parts:
        left = part_left if part_left < left else left
        top = part_top if part_top < top else top
        right = part_right if part_right > right else right
        bottom = part_bottom if part_bottom > bottom else bottom
        amount = amounts[style] = amounts.get(style, 0) + end - begin
        if amount > most:
            most, main = amount, style
    return start, parts[-1][1], left, top, right, bottom, main


def _rank(objects: list[dict[str, Any]], ratio: float) -> None:
    """Sizes within `ratio` of the largest of their rank share it."""
    ranks: dict[float, int] = {}
    rank, largest = 0, float("inf")
    for size in sorted({features["size"] for features in objects}, reverse=True):
        if size * ratio < largest:
            rank, largest = rank + 1, size
        ranks[size] = rank
    for features in objects:
        features["rank"] = ranks[features["size"]]
