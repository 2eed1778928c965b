"""Finds every place where a value may be printed, however the record spells it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from rapidfuzz import fuzz

from ruledsl.functions.dates import parse_date
from ruledsl.functions.numbers import number
from ruledsl.layout.sheet import WORD, Sheet, folded
from ruledsl.results import Scalar

ORDERS = ("DMY", "MDY", "YMD")
DECIMAL_MARKS = (".", ",")
ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")

_MOST_PLACES = 12
_LEAST_LIKENESS = 82
_SHORTEST_MISSPELT = 6
_MOST_MIDDLE_NAMES = 3
_NUMBER = re.compile(r"(?<![\d.,])\d+(?:[.,']\d+)*(?!\d)")
_SPACED_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)")
_DATE = re.compile(
    r"(?<!\d)(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
    r"|\d\d?[^\W\d]{0,2}[-/. ]+(?:[^\W\d]{2} )?[^\W\d]{3,10}[-/., ]+(?:[^\W\d]{2} )?(?:\d{4}|\d\d)"
    r"|[^\W\d]{3,10}\.? +\d\d?[^\W\d]{0,2} ?,? +\d{4})(?!\d)"
)


class Printed(NamedTuple):
    start: int
    end: int
    quality: float  # 1 if it is surely the value


class Finder:
    def __init__(self, sheet: Sheet) -> None:
        self._text = sheet.text
        marks = {at for _, start, end, it in sheet.objects["Run"] if it.get("raised") for at in range(start, end)}
        cuts = [at for it in sheet.objects["Run"] for at in it[1:3]] or [0, len(sheet.text)]
        self._words = [
            (*it.span(), key)
            for start, end in zip(cuts[::2], cuts[1::2], strict=True)
            for it in WORD.finditer(sheet.text, start, end)
            if (key := folded(it[0])).isalnum() and start not in marks
        ]
        self._letters = "".join(key for _, _, key in self._words)
        self._offsets = [0, *accumulate(len(key) for _, _, key in self._words)]

    def places(self, value: Scalar) -> list[Printed]:
        if isinstance(value, bool):
            return []
        text = str(value).strip()
        if not isinstance(value, str) or re.fullmatch(r"-?[\d,]+\.\d+", text):
            return self._numbers(value if not isinstance(value, str) else number(text))
        keys = [key for it in WORD.findall(text) if (key := folded(it)).isalnum()]
        if not keys:
            return [Printed(*it.span(), 1) for it in islice(re.finditer(re.escape(text), self._text), _MOST_PLACES)]
        found = [*islice(self._spelt(keys), _MOST_PLACES)]
        if date := ISO_DATE.fullmatch(text):
            found += islice(self._dates(date), _MOST_PLACES)
        elif all(map(str.isalpha, keys)) and 2 <= len(keys) <= 6:
            found += islice(self._named(keys), _MOST_PLACES)
        if not date and (not found or len(keys) > 3):  # a running head may be exact where the title is not
            found += self._misspelt("".join(keys))
        best = {place.start: place for place in sorted(found, key=lambda it: it.quality)}
        return [self._with_signs(best[start], text) for start in sorted(best)]

    def _spelt(self, keys: list[str]) -> Iterator[Printed]:
        letters, at = "".join(keys), -1
        while (at := self._letters.find(letters, at + 1)) >= 0:
            first, last = bisect_left(self._offsets, at), bisect_left(self._offsets, at + len(letters))
            if (self._offsets[first], self._offsets[last]) == (at, at + len(letters)):
                yield self._printed(first, last, 1)

    def _named(self, keys: list[str]) -> Iterator[Printed]:
        """With other middle names, or an initial for the first."""
        for last in self._places_of.get(keys[-1], ()):
            for first in range(last - 1, max(last - 2 - _MOST_MIDDLE_NAMES, -1), -1):
                start, _, key = self._words[first]
                if re.search(r"[,;:@\d]", self._text[start : self._words[last][0]]):
                    break
                is_initial = key[0] == keys[0][0] and 1 in (len(key), len(keys[0]))
                if key == keys[0] or is_initial:
                    yield self._printed(first, last + 1, 0.85 if is_initial else 0.97)

    def _misspelt(self, letters: str) -> list[Printed]:
        if not _SHORTEST_MISSPELT <= len(letters) <= len(self._letters) or letters.isdigit():
            return []
        for reach in (3000, 30_000):
            if it := fuzz.partial_ratio_alignment(letters, self._letters[:reach], score_cutoff=_LEAST_LIKENESS):
                firsts, lasts = (self._boundaries_near(at) for at in (it.dest_start, it.dest_end))
                likeness, first, last = max(
                    (fuzz.ratio(letters, self._letters[self._offsets[first] : self._offsets[last]]), first, last)
                    for first in firsts
                    for last in lasts
                )
                return [self._printed(first, last, likeness / 100)] if likeness >= _LEAST_LIKENESS else []
        return []

    def _boundaries_near(self, at: int) -> range:
        word = bisect_right(self._offsets, at)
        return range(max(word - 2, 0), min(word + 2, len(self._offsets)))

    def _numbers(self, value: float | None) -> list[Printed]:
        found = []
        for it in (*_NUMBER.finditer(self._text), *_SPACED_NUMBER.finditer(self._text)) if value is not None else ():
            if abs(value or 0) in [number(it[0], mark) for mark in DECIMAL_MARKS]:
                is_signed = (value or 0) < 0 and self._text[it.start() - 1 : it.start()] == "-"
                found.append(Printed(it.start() - is_signed, it.end(), 1))
        return sorted({*found[: _MOST_PLACES // 2], *found[-_MOST_PLACES // 2 :]})

    def _dates(self, date: re.Match[str]) -> Iterator[Printed]:
        year, month, day = map(int, date.groups())
        for it in _DATE.finditer(self._text):
            figures = sorted(map(int, re.findall(r"\d+", it[0])))
            if any(figures == sorted([each, day, month]) for each in (year, year % 100)):
                yield Printed(*it.span(), 1)
            elif any(figures == sorted([each, day]) for each in (year, year % 100)):
                read = parse_date(it[0])
                if read in (None, date[0]):  # None: a month in another language
                    yield Printed(*it.span(), 1 if read else 0.9)

    def _with_signs(self, place: Printed, value: str) -> Printed:
        """Takes in the punctuation that the value has at its ends."""
        start, end = place.start, place.end
        for sign in reversed(re.split(r"\w", value, maxsplit=1)[0].replace(" ", "")):
            head = self._text[max(start - 2, 0) : start]
            start -= len(head) - head.rindex(sign) if head.rstrip(" ").endswith(sign) else 0
        for sign in re.split(r"\w", value)[-1].replace(" ", ""):
            tail = self._text[end : end + 2]
            end += tail.index(sign) + 1 if tail.lstrip(" ").startswith(sign) else 0
        return Printed(start, end, place.quality)

    def _printed(self, first: int, last: int, quality: float) -> Printed:
        return Printed(self._words[first][0], self._words[last - 1][1], quality)

    @cached_property
    def _places_of(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, (_, _, key) in enumerate(self._words):
            places.setdefault(key, []).append(at)
        return places
