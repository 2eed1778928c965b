"""Describes a field's place in an example, for the model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from ruledsl.layout.boundaries import boundary_at
from ruledsl.layout.followers import Walk
from ruledsl.layout.items import Piece, separator_key
from ruledsl.layout.sheet import Line, are_alike
from ruledsl.learn.layout.places import Place
from ruledsl.program.layout_model import MOST_PARTS, Follower, Sample

_LINES_AFTER = 5
_MOST_BOUNDARIES = 6
_USUAL_SEPARATORS = (",", ";", "@", "0", "&", "\u00b7", "\u2022", "|", "(", "<")
_RARE = 0.02  # the share of items that may hold a separator


def sample_of(place: Place, is_list: bool) -> Sample:
    lines: dict[Line, Piece] = {}  # with all that the value has of each
    for line, first, last in (piece for item in place.items for piece in item):
        lines[line] = (line, lines.get(line, (line, first))[1], last)
    starts = [lines[it[0][0]] for it in place.items]
    openings = Counter(line for line, _, _ in starts)
    ends = [*lines.values()] if is_list else [place.items[0][0], place.items[0][-1]]
    if any(count > 1 for count in openings.values()):
        starts = starts[:1]
    followers, most_skipped = _followers(place, lines, is_list)
    breaks = sum(
        one[-1][0] is not other[0][0] and one[-1][2] == len(one[-1][0].words) for one, other in pairwise(place.items)
    )
    return Sample(
        place.look,
        list(dict.fromkeys(boundary_at(line.words, first, -1) for line, first, _ in starts))[:_MOST_BOUNDARIES],
        list(dict.fromkeys(boundary_at(line.words, last - 1, 1) for line, _, last in ends[::-1]))[:_MOST_BOUNDARIES],
        list(dict.fromkeys(followers))[:MOST_PARTS],
        len(place.items),
        sum(count > 1 for count in openings.values()),
        sum(len(item) - 1 for item in place.items),
        breaks,
        most_skipped,
    )


def separators_of(places: Iterable[Place]) -> list[str]:
    """The words that alone stand between items, such as a conjunction, and the usual signs; if items lack them."""
    inside: Counter[str] = Counter()
    between: Counter[str] = Counter()
    count = 0
    for place in places:
        count += len(place.items)
        for item in place.items:
            words = [word for line, first, last in item for word in line.words[first:last] if not word.is_mark]
            inside.update(set(map(separator_key, words)))
        for one, other in pairwise(place.items if not place.missing else ()):
            (line, _, last), (next_line, first, _) = one[-1], other[0]
            gap = line.words[last:first] if line is next_line else line.words[last:] + next_line.words[:first]
            keys = [separator_key(it) for it in gap if not it.is_mark and are_alike(it.style, place.look.style)]
            between.update(keys if sum(map(str.isalpha, keys)) <= 1 else ())
    wanted = dict.fromkeys([*_USUAL_SEPARATORS, *(key for key, _ in between.most_common())])
    return [key for key in wanted if key and inside[key] <= max(_RARE * count, between[key] / 4)][:MOST_PARTS]


def _followers(place: Place, lines: dict[Line, Piece], is_list: bool) -> tuple[list[Follower], int]:
    walk = Walk(place.items[0][0][0], place.look.style, is_list)
    followers, most_skipped = [], 0
    for line in walk.lines:
        is_over = len(walk.taken) == len(lines)
        if is_over and walk.skipped >= _LINES_AFTER:
            break
        seen = walk.describe(line, "value" if line in lines else "after" if is_over else "between")
        if line in lines:
            most_skipped = max(most_skipped, walk.skipped)
        # A line in the value's style may hold an item that was not found.
        is_doubtful = bool(place.missing) and seen.has_style
        is_telling = not is_list or seen.has_style or walk.is_under(line)
        if line in lines or (is_telling and not is_doubtful):
            followers.append(seen)
        if is_over and not is_list:
            break
        walk.step(line, line in lines)
    return followers, most_skipped
