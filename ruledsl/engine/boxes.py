"""Where on the page a span lies, and what lies beside it: `box of`, `left of`, `right of`, `above` and `below`.

All comes from the `Run` annotations, each a stretch of one line in one font. Within a run, characters are taken to be
equally wide.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Final, final

from ruledsl.engine.budget import Budget
from ruledsl.engine.positions import Positions
from ruledsl.engine.values import TEXT_ORIGIN, UNTYPED, Span
from ruledsl.program.layout import STYLE_FEATURES

_LEAST_SHARE: Final = 0.4  # of the lower box's height, for two boxes to be in one row


@final
class Box:
    def __init__(self, span: Span, page: float, left: float, top: float, right: float, bottom: float) -> None:
        self.span = span
        self.page = page
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom

    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: Box) -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: Box) -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_level_with(self, other: Box) -> bool:
        return self.shared_height(other) >= _LEAST_SHARE * min(self.bottom - self.top, other.bottom - other.top)


@final
class Sheet:
    """The boxes of some spans on one page, from the top."""

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = sorted(boxes, key=Box.middle)
        self.middles = [box.middle() for box in self.boxes]
        self.reach: float = max([box.bottom - box.top for box in boxes]) / 2  # of any box from its middle

    def beside(self, box: Box, is_right: bool, budget: Budget, culprit: str) -> Box | None:
        """The nearest in its row; of several that are stacked there, the one most level with it."""
        first, last = (
            bisect_left(self.middles, box.top - self.reach),
            bisect_right(self.middles, box.bottom + self.reach),
        )
        budget.spend(last - first, culprit)
        best: Box | None = None
        for other in self.boxes[first:last]:
            centre = (other.left + other.right) / 2
            if (
                (centre > box.right if is_right else centre < box.left)
                and _may_pair(box, other)
                and box.is_level_with(other)
            ):
                if best is None:
                    best = other
                elif other.shared_width(best) > 0:
                    best = other if abs(other.middle() - box.middle()) < abs(best.middle() - box.middle()) else best
                elif (other.left < best.left) == is_right:
                    best = other
        return best

    def in_column(self, box: Box, is_below: bool, budget: Budget, culprit: str) -> Box | None:
        """The nearest that shares some of its width; of several in that row, the one that shares most."""
        index = bisect_right(self.middles, box.bottom) if is_below else bisect_left(self.middles, box.top) - 1
        best: Box | None = None
        while 0 <= index < len(self.boxes):
            other = self.boxes[index]
            if best is not None and not best.is_level_with(other):
                break
            if other.shared_width(box) > (0.0 if best is None else best.shared_width(box)) and _may_pair(box, other):
                best = other
            budget.spend(1, culprit)
            index += 1 if is_below else -1
        return best


@final
class Boxes:
    """Of one document."""

    def __init__(self, runs: Positions) -> None:
        self.runs = runs
        self._boxes = [box for box in map(_own_box, runs.spans) if box is not None]
        self._starts = [int(box.span.start) for box in self._boxes]
        self._sheets: dict[Positions, dict[float, Sheet]] = {}

    def described(self, span: Span, budget: Budget, culprit: str) -> Span | None:
        """The same text, with its box, and the style of most of it, as features."""
        box = self._box_of(span, budget, culprit)
        if box is None:
            return None
        features: dict[str, object] = {"page": int(box.page)}
        sides = [box.left, box.top, box.right, box.bottom, box.right - box.left, box.bottom - box.top]
        for name, side in zip(("left", "top", "right", "bottom", "width", "height"), sides, strict=True):
            features[name] = round(side, 2)
        runs = [run.span for run in self._runs_under(span)]
        if runs:
            lengths = [min(run.end, span.end) - max(run.start, span.start) for run in runs]
            style = runs[lengths.index(max(lengths))].features
            features.update({name: style[name] for name in STYLE_FEATURES if name in style})
        return Span(span.start, span.end, span.first, span.last, UNTYPED, features, TEXT_ORIGIN)

    def neighbour(self, span: Span, direction: str, among: Positions, budget: Budget, culprit: str) -> Span | None:
        box = self._box_of(span, budget, culprit)
        sheet = None if box is None else self._sheets_of(among, budget, culprit).get(box.page)
        if box is None or sheet is None:
            return None
        if direction == "above" or direction == "below":
            found = sheet.in_column(box, direction == "below", budget, culprit)
        else:
            found = sheet.beside(box, direction == "right of", budget, culprit)
        return None if found is None else found.span

    def _sheets_of(self, among: Positions, budget: Budget, culprit: str) -> dict[float, Sheet]:
        if among not in self._sheets:
            pages: dict[float, list[Box]] = {}
            for span in among.spans:
                box = self._box_of(span, budget, culprit)
                if box is not None:
                    pages.setdefault(box.page, []).append(box)
            self._sheets[among] = {page: Sheet(boxes) for page, boxes in pages.items()}
        return self._sheets[among]

    def _box_of(self, span: Span, budget: Budget, culprit: str) -> Box | None:
        """Of the part that is on its first page."""
        whole = _own_box(span)
        if whole is not None:
            return whole
        runs = self._runs_under(span)
        budget.spend(len(runs), culprit)
        for run in runs:
            step = (run.right - run.left) / int(run.span.end - run.span.start)
            left = run.left + step * int(max(0, span.start - run.span.start))
            right = run.right - step * int(max(0, run.span.end - span.end))
            if whole is None:
                whole = Box(span, run.page, left, run.top, right, run.bottom)
            elif run.page == whole.page:
                whole.left, whole.right = min(whole.left, left), max(whole.right, right)
                whole.top, whole.bottom = min(whole.top, run.top), max(whole.bottom, run.bottom)
        return whole

    def _runs_under(self, span: Span) -> list[Box]:
        first = max(0, bisect_right(self._starts, span.start) - 1)
        return [run for run in self._boxes[first : bisect_left(self._starts, span.end)] if run.span.end > span.start]


def _may_pair(box: Box, other: Box) -> bool:
    return other.span.end <= box.span.start or box.span.end <= other.span.start


def _own_box(span: Span) -> Box | None:
    numbers: list[float] = []
    for name in ("page", "left", "top", "right", "bottom"):
        value = span.features.get(name)
        if not isinstance(value, (int, float)):
            return None
        numbers.append(float(value))
    return Box(span, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4])
