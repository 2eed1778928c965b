"""The part of a document that a question is about."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ruledsl.engine.values import Span
from ruledsl.explain.data import Excerpt

Thing = TypeVar("Thing")


class Region:
    """The places where a piece of text occurs, whatever its case and white space. Without one, everywhere.

    A piece such as `40..43` or `40..` also names the characters at those offsets.
    """

    def __init__(self, text: str, piece: str | None) -> None:
        self.is_everywhere = piece is None
        pattern = r"\s+".join(map(re.escape, (piece or "").split()))
        found = [each.span() for each in re.finditer(pattern, text, re.IGNORECASE)] if pattern else []
        if offsets := re.fullmatch(r"([0-9]{1,18})\.\.([0-9]{0,18})", piece or ""):
            start = int(offsets[1])
            end = int(offsets[2] or start + 1)
            if start < end <= len(text):
                found = sorted([(start, end), *[each for each in found if each[1] <= start or end <= each[0]]])
        self.places = found
        self._exact = set(found)
        self._starts, self._ends = [start for start, _ in found], [end for _, end in found]

    def is_exactly(self, *spans: Span) -> bool:
        return any((span.start, span.end) in self._exact for span in spans)

    def chosen(self, things: Sequence[Thing], extents_of: Callable[[Thing], Iterable[Span]]) -> list[Thing]:
        """Those that are exactly at one of the places, since "he" is also in "the mill"; or else all that touch one."""
        touched = [each for each in things if self.touches(*extents_of(each))]
        return [each for each in touched if self.is_exactly(*extents_of(each))] or touched

    @property
    def is_nowhere(self) -> bool:
        return not self.is_everywhere and not self._starts

    def touches(self, *spans: Span | Excerpt | None) -> bool:
        return self.is_everywhere or any(self._overlaps(span.start, span.end) for span in spans if span)

    def _overlaps(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end
