"""From the lines of a PDF page to its paragraphs, in reading order and with whole words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

BROKEN = "\ufffe"  # a hyphen at the end of a line

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_CLEANING = {**dict.fromkeys([*range(9), *range(14, 32), 0xAD]), **_LIGATURES}
_WORD = re.compile(rf"[\w{BROKEN}]+")
_HYPHENATED = re.compile(r"\b(\w++)-(?=(\w+))")
_BREAK = re.compile(rf"\b(\w++){BROKEN}(?=(\w*))")
_LAST_HYPHEN = re.compile(rf"(?:{BROKEN}|(?<=\w)[-\xad\u2010])\n")
_SENTENCE_END = re.compile(r"""[.?!:]["'”’)]?$""")
_MOST_REORDERED = 300  # paragraphs on a page; ordering compares every pair


class Line(NamedTuple):
    """In points, with `top` above `bottom`."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, 1.0)


def paragraphs_of(lines: list[Line]) -> list[str]:
    """Lines come in the order in which they were drawn, which keeps columns apart."""
    if not lines:
        return []
    steps = sorted(step for a, b in pairwise(lines) if (step := a.bottom - b.bottom) > 0.7 * b.height)
    usual_step = steps[len(steps) // 3] if steps else 0.0
    groups = [[lines[0]]]
    for above, line in pairwise(lines):
        if _starts_paragraph(above, line, usual_step):
            groups.append([])
        groups[-1].append(line)
    return [block.text for block in _from_the_top([_block(group) for group in groups])]


def _starts_paragraph(above: Line, line: Line, usual_step: float) -> bool:
    step, height = above.bottom - line.bottom, min(above.height, line.height)
    ends_sentence = bool(_SENTENCE_END.search(above.text[-2:]))
    goes_on = line.text[0].islower() and not ends_sentence
    if above.text.endswith(BROKEN) and (goes_on or 0 < step < 3 * height):
        return False
    if step < -height:
        return not (goes_on and line.left > above.right)  # the sentence may go on in the next column
    if goes_on and step < 2.5 * height:
        return False
    if step > 0.5 * height and max(above.height, line.height) > 1.25 * height:
        return True
    if step > max(1.3 * min(usual_step, 2.1 * height), 1.2 * height):
        return True
    is_short = above.right < line.right - 4 * height
    if step > 1.6 * height and (ends_sentence or is_short):
        return usual_step > 2.1 * height or is_short or step > 1.1 * usual_step
    return ends_sentence and 0.7 * height < line.left - above.left < 5 * height


def _block(lines: list[Line]) -> Line:
    texts, lefts, bottoms, rights, tops = zip(*lines, strict=True)
    return Line(_LAST_HYPHEN.sub(BROKEN, "\n".join(texts)), min(lefts), min(bottoms), max(rights), max(tops))


def _from_the_top(blocks: list[Line]) -> list[Line]:
    """A block that was drawn late goes before the first that lies directly beneath it."""
    if len(blocks) > _MOST_REORDERED:
        return blocks
    ordered: list[Line] = []
    for block in blocks:
        place = len(ordered)
        for index in reversed(range(place)):
            if _is_over(ordered[index], block):
                break
            if _is_over(block, ordered[index]):
                place = index
        ordered.insert(place, block)
    return ordered


def _is_over(upper: Line, lower: Line) -> bool:
    shared = min(upper.right, lower.right) - max(upper.left, lower.left)
    return upper.bottom > lower.top - 3 and shared > 0.5 * min(upper.right - upper.left, lower.right - lower.left)


class Mender:
    """Decides from the rest of the document whether a hyphen at the end of a line belongs to its word."""

    def __init__(self, paragraphs: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._compounds: set[tuple[str, str]] = set()
        for paragraph in paragraphs:
            plain = paragraph.translate(_CLEANING).lower()
            self._words.update(_WORD.findall(plain))
            self._compounds.update(_HYPHENATED.findall(plain))

    def mended(self, paragraph: str) -> str:
        return _BREAK.sub(self._join, paragraph.translate(_CLEANING)).replace(BROKEN, "-")

    def _join(self, found: re.Match[str]) -> str:
        return f"{found[1]}-" if self._keeps_hyphen(found[1], found[2]) else found[1]

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        first, second = before.lower(), after.lower()
        if not (first.isalpha() and second.isalpha()) or (first, second) in self._compounds:
            return True
        if first + second in self._words:
            return False
        if after[0].isupper() != before.isupper():  # Rolls-Royce, US-based
            return True
        return min(len(first), len(second)) > 2 and first in self._words and second in self._words
