"""Finds one field in a document, by its samples in the examples of one template.

What the samples agree on counts for most: the font and place of a title, or the label of a total. A few lines are
shortlisted cheaply, each is cut to the part that looks like a value, and the best is followed on to its end.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import islice
from math import exp
from statistics import fmean
from typing import NamedTuple

from ruledsl.layout.boundaries import Side, best_cut, boundary_at
from ruledsl.layout.followers import Followers
from ruledsl.layout.items import Extent, Piece, items_of
from ruledsl.layout.looks import (
    WEIGHTS,
    agreements,
    look_of,
    main_style,
    misalignment,
    style_likeness,
    text_likeness,
    weighted,
)
from ruledsl.layout.sheet import Line, Sheet
from ruledsl.program.layout_model import LayoutField, Look, Sample

_SHORTLIST = 8
_NEAREST = 3  # samples whose likeness to a place is averaged
_MOST_LABELLED_PAGES = 8
_LABEL, _STYLE, _SHAPE = map(list(WEIGHTS).index, ("label", "style", "shape"))
_USUAL_AGREEMENT = 0.7  # assumed of one more pair of samples, so that a few cannot rule a clue out


class Found(NamedTuple):
    extents: list[Extent]
    likeness: float
    sample: int  # the most similar


class Profile:
    def __init__(self, field: LayoutField, samples: Sequence[Sample]) -> None:
        self._field = field
        self._looks = looks = [it.look for it in samples]
        self._starts = Side((each for it in samples for each in it.starts), -1)
        self._ends = Side((each for it in samples for each in it.ends), 1)
        self._followers = Followers(samples, field.is_list)
        self._shapes = {it.shape for it in looks}
        self._styles = {it.style for it in looks}
        self._labels = [set(label.split()) for label in {it.label for it in looks} if label.split()]
        self._aboves = {word for it in looks for word in it.above.split()[:1]}
        wraps, breaks = sum(it.wraps for it in samples), sum(it.breaks for it in samples)
        self._wraps = None if wraps == breaks else wraps > breaks
        self._has_item_a_line = any(it.items > 1 for it in samples) and not any(it.shared_lines for it in samples)
        self._is_closed = self._ends.is_inside and any(it.shared_lines and not it.wraps for it in samples)
        # No font tells where a scanned value ends, so it may be only a little longer than the examples'.
        self._most_wraps = None if looks[0].style.font else max(it.wraps for it in samples) + (wraps > 0)
        steadiness = _steadiness(looks)
        self._weights = [weight * steady**2 for weight, steady in zip(WEIGHTS.values(), steadiness, strict=True)]
        self._is_labelled = steadiness[_LABEL] >= _USUAL_AGREEMENT and all(it.label for it in looks)
        self._is_styled = steadiness[_STYLE] >= _USUAL_AGREEMENT and all(it.style.font for it in looks)
        self._is_first = not self._is_labelled and all(it.nth == 0 and it.style.font for it in looks)
        if field.is_list:
            self._weights[_SHAPE] /= 3  # a line may have one item or many
        if not self._labels:
            self._weights[_LABEL] /= 3  # most lines have none

    def find(self, sheet: Sheet) -> Found | None:
        lines = [line for number in self._pages(sheet) for line in sheet.page(number).lines]
        places = [place for line in nlargest(_SHORTLIST, lines, key=self._promise) if (place := self._place(line))]
        if not places:
            return None
        likeness, sample, piece = max(places, key=lambda it: it[0])
        extents = self._items(piece) if self._field.is_list else [self._extent(piece)]
        return Found(extents, likeness, sample) if extents else None

    def _pages(self, sheet: Sheet) -> list[int]:
        numbers = {sheet.page_count for it in self._looks if it.is_on_last_page}
        numbers.update(min(max(it.page, 1), sheet.page_count) for it in self._looks)
        if sheet.page_count > len(numbers) and any(it.page > 1 or it.is_on_last_page for it in self._looks):
            numbers.update(islice(self._labelled_pages(sheet), _MOST_LABELLED_PAGES))
        return sorted(numbers)

    def _labelled_pages(self, sheet: Sheet) -> Iterator[int]:
        """A field that follows text of any length is sought where the words before it are."""
        if labels := {label for it in self._looks if (label := it.label or it.above)}:
            pattern = re.compile("|".join(r"[\W\d]{1,20}".join(map(re.escape, it.split())) for it in labels), re.I)
            for number, (_, start, end, _) in enumerate(sheet.objects["Page"], 1):
                if pattern.search(sheet.text, start, end):
                    yield number

    def _promise(self, line: Line) -> float:
        promise = max(exp(-15 * misalignment(line, it)) + exp(-8 * abs(line.top - it.top)) for it in self._looks[:6])
        promise += 2 * any(map(line.has_style, self._styles))
        if self._labels:
            row, before = set(line.keys), line.before
            for _ in range(2):
                row, before = (row.union(before.keys), before.before) if before else (row, None)
            promise += 3 * max(len(row & label) / len(label) for label in self._labels)
        return promise + bool(line.above and self._aboves.intersection(line.above.keys[:1]))

    def _place(self, line: Line) -> tuple[float, int, Piece] | None:
        if (cut := best_cut(line, self._starts, self._ends, self._shapes)) is None:
            return None
        fit, first, last = cut
        look = look_of(line, first, last)
        likes = [weighted(agreements(look, other), self._weights) for other in self._looks]
        likeness = fmean(nlargest(_NEAREST, likes)) * (0.5 + 0.5 * fit)
        if self._is_labelled:
            likeness *= 0.4 + 0.6 * max(text_likeness(look.label, it.label) for it in self._looks) ** 2
        elif self._is_styled:
            likeness *= 0.3 + 0.7 * max(style_likeness(look.style, it) for it in self._styles)
        if self._is_first and look.nth:
            likeness *= 0.75
        return likeness, likes.index(max(likes)), (line, first, last)

    def _extent(self, piece: Piece) -> Extent:
        line, first, last = piece
        start, end = line.words[first].start, line.words[last - 1].end
        if not _reaches_edge(line, last):
            return start, end
        following = list(
            islice(self._followers.lines_after(line, main_style(line.words[first:last])), self._most_wraps)
        )
        # A value inside a sentence may wrap anywhere, and is then closed on the next line.
        wrapped = [it for it in line.page.lines[line.number + 1 : line.number + 2] if it.block == line.block]
        for each in following or (wrapped if self._ends.is_inside else []):
            for _, final in self._ends.best(each)[:1]:
                is_closed = not _reaches_edge(each, final + 1)
                end = each.words[final].end if following or is_closed else end
                if is_closed:
                    return start, end
        return start, end

    def _items(self, piece: Piece) -> list[Extent]:
        line, first, last = piece
        style = main_style(line.words[first:last])
        pieces = [piece if self._has_item_a_line or self._is_closed else (line, first, len(line.words))]
        if self._has_item_a_line or _reaches_edge(line, pieces[0][2]):
            for each in self._followers.lines_after(line, style):
                cut = best_cut(each, self._starts, self._ends, self._shapes) if self._has_item_a_line else None
                pieces.append((each, cut[1], cut[2]) if cut else (each, 0, len(each.words)))
        return items_of(pieces, style, self._field.separators, self._wraps)


def _reaches_edge(line: Line, last: int) -> bool:
    return boundary_at(line.words, last - 1, 1).joint == "edge"


def _steadiness(looks: Sequence[Look]) -> list[float]:
    """For each clue, how well a sample agrees with the next few."""
    pairs = [agreements(one, other) for at, one in enumerate(looks) for other in looks[at + 1 : at + 4]]
    return [(sum(it[clue] for it in pairs) + _USUAL_AGREEMENT) / (len(pairs) + 1) for clue in range(len(WEIGHTS))]
