"""Decides which further lines belong to a value, by the lines that came after the examples' first ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import exp

from rapidfuzz.distance.Indel import normalized_similarity

from ruledsl.layout.looks import misalignment, shape_of_words
from ruledsl.layout.sheet import Line, bounded
from ruledsl.program.layout_model import Follower, Role, Sample, Style

_SPARE_LINES = 4  # that may lie between two items, beyond the most that any example has
_FENCE_SHARE = 0.7


class Walk:
    """Goes on from a value's first line: in reading order, or for a list down the page."""

    def __init__(self, first: Line, style: Style, is_list: bool) -> None:
        page = first.page
        self.lines = page.downwards[page.depths[first.number] + 1 :] if is_list else page.lines[first.number + 1 :]
        self.taken = [first]
        self.skipped = 0  # lines under the value, since the latest that was taken
        self.style = style
        self._passed = first

    def is_under(self, line: Line) -> bool:
        latest = self.taken[-1]
        return (line.shares_width(latest) or line.shares_width(self.taken[0])) and not line.shares_row(latest)

    def describe(self, line: Line, role: Role) -> Follower:
        first, latest = self.taken[0], self.taken[-1]
        opening = next((it.key if it.shape != "0" else "0" for it in line.words if not it.is_mark), "")
        return Follower(
            role,
            line.has_style(self.style),
            misalignment(line, first) < 0.02,
            line.shares_row(latest),
            not self.skipped,
            line.block != self._passed.block,
            any(it.is_mark for it in line.words[:1]),
            round(bounded(max(line.top - self._passed.bottom, 0) / first.height), 1),
            opening,
            shape_of_words(line.words)[:12],
        )

    def step(self, line: Line, is_taken: bool) -> None:
        if is_taken:
            self.taken.append(line)
            self._passed, self.skipped = line, 0
        elif self.is_under(line):
            self._passed, self.skipped = line, self.skipped + 1


class Followers:
    def __init__(self, samples: Sequence[Sample], is_list: bool) -> None:
        self._is_list = is_list
        self._known = list(dict.fromkeys(it for sample in samples for it in sample.followers))
        self._most_skipped = max(it.most_skipped for it in samples) + _SPARE_LINES
        self._may_change_style = any(it.role == "value" and not it.has_style for it in self._known)
        after = Counter(word for it in samples for word in {f.opening for f in it.followers if f.role == "after"})
        within = {it.opening for it in self._known if it.role != "after"}
        least = max(_FENCE_SHARE * len(samples), 2)
        self._fences = {word for word, count in after.items() if count >= least and word.isalpha()} - within

    def lines_after(self, first: Line, style: Style) -> Iterator[Line]:
        walk = Walk(first, style, self._is_list)
        for line in walk.lines:
            seen, is_under = walk.describe(line, "value"), walk.is_under(line)
            if is_under and seen.opening in self._fences:
                return
            role = self._role(seen)
            if role == "value":
                yield line
            elif not self._is_list or (is_under and self._ends_list(line, seen, role, walk)):
                return
            walk.step(line, role == "value")

    def _ends_list(self, line: Line, seen: Follower, role: Role, walk: Walk) -> bool:
        is_heading = line.style.size > 1.1 * walk.style.size
        return is_heading or walk.skipped >= self._most_skipped or (seen.has_style and role == "after")

    def _role(self, seen: Follower) -> Role:
        if not (seen.has_style or self._may_change_style):
            return "between"
        # Few examples may all be short. What plainly goes on is taken, unless they show that such a line is not.
        goes_on = seen.has_style and seen.is_adjacent and not seen.starts_block and not seen.is_beside
        is_next_item = self._is_list and seen.has_style and (seen.is_aligned or seen.is_beside) and seen.gap < 2.5
        best: tuple[float, Role] = (0.72 if goes_on else 0.66, "value") if goes_on or is_next_item else (0.55, "after")
        if seen.is_marked and not seen.is_beside:  # a footnote, or an affiliation
            best = 0.55, "after"
        for other in self._known:
            if (like := _likeness(seen, other)) > best[0]:
                best = like, other.role
        return best[1]


def _likeness(one: Follower, other: Follower) -> float:
    return (
        0.30 * (one.has_style == other.has_style)
        + 0.08 * (one.is_aligned == other.is_aligned)
        + 0.10 * (one.is_beside == other.is_beside)
        + 0.06 * (one.is_adjacent == other.is_adjacent)
        + 0.08 * (one.starts_block == other.starts_block)
        - 0.30 * (one.is_marked != other.is_marked)
        + 0.14 * exp(-1.5 * abs(one.gap - other.gap))
        + 0.12 * (one.opening == other.opening)
        + 0.12 * normalized_similarity(one.shape, other.shape)
    )
