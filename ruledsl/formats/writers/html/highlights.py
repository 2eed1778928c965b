"""Draws spans over a text as nested elements.

Elements cannot cross, so a span that outlasts the one around it is closed with it and opened again. Only `DEEPEST`
spans are drawn at one place. That bounds the pieces of each, and keeps the page linear in size however they overlap.
A span beyond that depth leaves an empty element at each end, between which the script can select.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ruledsl.formats.writers.html.markup import escaped, excerpt, spelled
from ruledsl.results import Annotation

DEEPEST = 8
_BLOCK = 8_000  # characters; a browser lays out only the blocks that are in view
_LONGEST_FEATURE = 200


class Highlight(NamedTuple):
    start: int
    end: int
    attributes: str
    annotation: Annotation | None = None  # None for a mention or a slot's evidence that no annotation marks


def highlights_of(
    annotations: list[Annotation],
    chains: Mapping[tuple[int, int], int],
    evidence: Mapping[tuple[int, int], str],
    classes: Mapping[str, str],
) -> list[Highlight]:
    def links(start: int, end: int) -> str:
        chain = f' data-chain="{chains[start, end]}"' if (start, end) in chains else ""
        use = f' data-evidence="{evidence[start, end]}"' if (start, end) in evidence else ""
        return f'data-at="{start}-{end}"{chain}{use}'

    found = []
    for each in annotations:
        looks = f'class="{classes[each.type]}" data-type="{escaped(each.type)}" title="{escaped(described(each))}"'
        found.append(Highlight(each.start, each.end, f"{looks} {links(each.start, each.end)}", each))
    bare = (evidence.keys() | chains.keys()) - {(each.start, each.end) for each in annotations}
    found += [Highlight(start, end, links(start, end)) for start, end in bare]
    return sorted(found, key=lambda each: (each.start, -each.end))


def described(annotation: Annotation) -> str:
    lines = [f"{annotation.type} {annotation.start}–{annotation.end}", f"rule: {annotation.rule}"]
    for name, value in annotation.features.items():
        written = spelled(value)
        lines.append(f"{name}: {excerpt(written, 0, len(written), _LONGEST_FEATURE)}")
    return "\n".join(lines)


class Drawing:
    def __init__(self, text: str, highlights: list[Highlight]) -> None:
        self.undrawn: list[Annotation] = []
        self._parts = ["<div>"]
        self._open: list[Highlight] = []
        self._undrawn_ends: list[tuple[int, int]] = []  # a heap of (end, start)
        starting: dict[int, list[Highlight]] = {}
        for each in highlights:
            if 0 <= each.start < each.end <= len(text):
                starting.setdefault(each.start, []).append(each)
            elif each.annotation:
                self.undrawn.append(each.annotation)
        breaks = set(_block_breaks(text))
        ends = {each.end for group in starting.values() for each in group}
        position = 0
        for stop in sorted({*starting, *ends, *breaks, len(text)}):
            self._parts.append(escaped(text[position:stop]))
            self._turn(stop, starting.get(stop, []), stop in breaks)
            position = stop
        self.html = "".join(self._parts) + "</div>"

    def _turn(self, position: int, starting: list[Highlight], is_break: bool) -> None:
        parts, stack = self._parts, self._open
        kept = 0 if is_break else next((n for n, each in enumerate(stack) if each.end == position), len(stack))
        closed = stack[kept:]
        del stack[kept:]
        parts += ["</mark>" if each.end == position else '<i class="cut"></i></mark>' for each in reversed(closed)]
        while self._undrawn_ends and self._undrawn_ends[0][0] == position:
            parts.append(f'<i data-to="{heapq.heappop(self._undrawn_ends)[1]}-{position}"></i>')
        if is_break:
            parts.append("</div><div>")
        going_on = [each for each in closed if each.end > position]
        room = DEEPEST - len(stack) - len(going_on)
        for each in starting[room:]:
            parts.append(f'<i data-from="{position}-{each.end}"></i>')
            heapq.heappush(self._undrawn_ends, (each.end, position))
            if each.annotation:
                self.undrawn.append(each.annotation)
        for each in sorted(going_on + starting[:room], key=lambda each: -each.end):
            parts.append(f"<mark {each.attributes}{' data-continued' * (each.start < position)}>")
            stack.append(each)


def _block_breaks(text: str) -> Iterator[int]:
    """After the end of a line or, in a line that is longer than a block, after a space."""
    position = 0
    while (position := position + _BLOCK) + _BLOCK < len(text):
        limit = position + _BLOCK
        position = text.find("\n", position, limit) + 1 or text.find(" ", position, limit) + 1 or limit
        yield position
