"""A document's O-tree as mapping reads it: pages of lines of words, each made when it is first asked for."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from math import isfinite
from typing import Any, NamedTuple, TypeAlias

import regex

from ruledsl.program.layout import OBJECT_TYPES
from ruledsl.program.layout_model import FARTHEST, LONGEST_TEXT, Style

Object: TypeAlias = tuple[str, int, int, Mapping[str, Any]]
Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom

WORD = regex.compile(r"[\p{L}\p{M}]+|\d+|\S")
_ACCENTS = regex.compile(r"[\p{Mn}\p{Lm}\p{Sk}]")
_FOOTNOTE_SIGNS = frozenset("*\u2217\u22c6\u2020\u2021\u00a7\u00b6\u2709\u00b9\u00b2\u00b3")
_SIDES = ("left", "top", "right", "bottom")
_NEIGHBOURHOOD = 40  # lines, by height on the page, among which a line's neighbours are sought


@lru_cache(1 << 14)
def folded(word: str) -> str:
    return (_ACCENTS.sub("", unicodedata.normalize("NFKD", word)).casefold().replace("\u0131", "i"))[:LONGEST_TEXT]


def shape_of(word: str) -> str:
    """One character: `0` for digits, `A` for capitals, `C` for a capitalised word, `a` for another, or the sign."""
    first = word[0]
    if first.isalpha():
        return "a" if not first.isupper() else "A" if word.isupper() else "C"
    return "0" if first.isdecimal() else first


def are_alike(one: Style, other: Style) -> bool:
    return one.font == other.font and have_same_weight(one, other)


def have_same_weight(one: Style, other: Style) -> bool:
    return one.bold == other.bold and one.italic == other.italic and abs(one.size - other.size) <= 0.04 * abs(one.size)


class Word(NamedTuple):
    start: int
    end: int
    key: str
    shape: str
    style: Style
    is_mark: bool  # of a footnote or an affiliation


class Line:
    def __init__(self, page: Page, number: int, source: Object, block: int) -> None:
        _, self.start, self.end, features = source
        self.page = page
        self.number = number  # in reading order
        self.block = block
        self.left, self.top, self.right, self.bottom = page.box_of(features)
        self.height = max(self.bottom - self.top, 0.001)
        self.style = style_of(features)
        self.rank = max(int(_number(features, "rank")), 0)

    @cached_property
    def runs(self) -> list[tuple[int, int, Style, bool]]:
        runs = self.page.sheet.within("Run", self.start, self.end)
        found = [(start, min(end, self.end), style_of(it), bool(it.get("raised"))) for _, start, end, it in runs]
        return found or [(self.start, self.end, self.style, False)]

    @cached_property
    def words(self) -> list[Word]:
        return [
            Word(*it.span(), folded(it[0]), shape_of(it[0]), style, is_raised or it[0] in _FOOTNOTE_SIGNS)
            for start, end, style, is_raised in self.runs
            for it in WORD.finditer(self.page.sheet.text, start, end)
        ]

    @cached_property
    def keys(self) -> list[str]:
        """Its words of letters, folded. They cost less than `words`."""
        return [folded(it) for it in WORD.findall(self.page.sheet.text, self.start, self.end) if it[0].isalpha()]

    @cached_property
    def before(self) -> Line | None:
        """The nearest line on its left."""
        row = [it for it in self._near(-1) + self._near(1) if it.left < self.left and self.shares_row(it)]
        return max(row, key=lambda it: it.left, default=None)

    @cached_property
    def above(self) -> Line | None:
        return self._nearest(-1)

    @cached_property
    def below(self) -> Line | None:
        return self._nearest(1)

    def shares_row(self, other: Line) -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > 0.4 * min(self.height, other.height)

    def shares_width(self, other: Line) -> bool:
        return self.left < other.right and other.left < self.right

    def has_style(self, style: Style) -> bool:
        return any(are_alike(style, own) for _, _, own, is_raised in self.runs if not is_raised)

    def _nearest(self, direction: int) -> Line | None:
        return next((it for it in self._near(direction) if self.shares_width(it) and not self.shares_row(it)), None)

    def _near(self, direction: int) -> list[Line]:
        lines, at = self.page.downwards, self.page.depths[self.number]
        return lines[at + 1 : at + _NEIGHBOURHOOD] if direction > 0 else lines[max(at - _NEIGHBOURHOOD, 0) : at][::-1]


class Page:
    def __init__(self, sheet: Sheet, number: int) -> None:
        _, self.start, self.end, features = sheet.objects["Page"][number - 1]
        self.sheet = sheet
        self.number = number  # among the pages that have text
        self.is_last = number == sheet.page_count
        lines = sheet.within("Line", self.start, self.end)
        self._left, self._top, self._width = 0.0, 0.0, max(_number(features, "width"), 1.0)
        if lines and not any("font" in it[3] for it in lines):  # a scan, whose margins and scale are chance
            self._left, self._top = (min(_number(it[3], side) for it in lines) for side in ("left", "top"))
            self._width = max(max(_number(it[3], "right") for it in lines) - self._left, 1.0)
        blocks = [it[1] for it in sheet.within("Block", self.start, self.end)]
        self.lines = [Line(self, n, it, bisect_right(blocks, it[1])) for n, it in enumerate(lines)]

    def box_of(self, features: Mapping[str, Any]) -> Box:
        origins = (self._left, self._top) * 2
        left, top, right, bottom = (
            round(bounded((_number(features, side) - origin) / self._width), 3)
            for side, origin in zip(_SIDES, origins, strict=True)
        )
        return left, top, right, bottom

    @cached_property
    def downwards(self) -> list[Line]:
        """Row by row, each from the left."""
        rows: list[list[Line]] = []
        for line in sorted(self.lines, key=lambda it: it.top + it.bottom):
            if rows and line.shares_row(rows[-1][0]):
                rows[-1].append(line)
            else:
                rows.append([line])
        return [line for row in rows for line in sorted(row, key=lambda it: it.left)]

    @cached_property
    def depths(self) -> dict[int, int]:
        """By a line's number, its place in `downwards`."""
        return {line.number: depth for depth, line in enumerate(self.downwards)}

    def lines_of(self, start: int, end: int) -> list[Line]:
        first = bisect_right(self.lines, start, key=lambda it: it.end)
        return self.lines[first : bisect_left(self.lines, end, key=lambda it: it.start)]


class Sheet:
    def __init__(self, text: str, objects: Iterable[Object]) -> None:
        self.text = text
        self.objects: dict[str, list[Object]] = {name: [] for name in OBJECT_TYPES}
        for each in objects:
            if each[0] in self.objects:
                self.objects[each[0]].append(each)
        for level in self.objects.values():
            level.sort(key=_start)
        self.objects["Page"] = self.objects["Page"] or [("Page", 0, len(text), {})]
        self.page_count = len(self.objects["Page"])
        self._pages: dict[int, Page] = {}

    def page(self, number: int) -> Page:
        if number not in self._pages:
            self._pages[number] = Page(self, number)
        return self._pages[number]

    def page_number_at(self, offset: int) -> int:
        return max(bisect_right(self.objects["Page"], offset, key=_start), 1)

    def within(self, kind: str, start: int, end: int) -> list[Object]:
        level = self.objects[kind]
        return level[bisect_left(level, start, key=_start) : bisect_left(level, end, key=_start)]


def style_of(features: Mapping[str, Any]) -> Style:
    if not (font := str(features.get("font", ""))[:LONGEST_TEXT]):
        return Style()
    size = round(bounded(_number(features, "size")), 1)
    return Style(font, size, bool(features.get("bold")), bool(features.get("italic")))


def bounded(length: float) -> float:
    return max(min(length, FARTHEST), -FARTHEST)


def _number(features: Mapping[str, Any], name: str) -> float:
    """Callers may supply the objects themselves."""
    value = features.get(name)
    return float(value) if isinstance(value, int | float) and abs(value) < 1e9 and isfinite(value) else 0.0


def _start(each: Object) -> int:
    return each[1]
