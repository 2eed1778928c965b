"""How alike two documents look, by the columns and blocks of their first pages (Rosenfeld, Feldman and Aumann).

Each object is paired with the most similar one of the other document, and the similarities are averaged. Only the few
examples that share most fonts and words with a document are compared so, which keeps a large model quick.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from ruledsl.layout.sheet import Sheet, style_of
from ruledsl.program.layout_model import MOST_PARTS, Patch, Signature, Style

_MOST_BLOCKS = 20
_MOST_COLUMNS = 4
_SHORT_LINE = 60  # characters
_SHORTLIST = 24
_WORDS_SHARE = {True: 0.25, False: 0.6}  # by whether fonts are known: without them, boxes say little


def signature_of(sheet: Sheet) -> Signature | None:
    page = sheet.page(1)
    if not page.lines:
        return None
    columns, blocks = (sheet.within(kind, page.start, page.end) for kind in ("Column", "Block"))
    patches = [Patch(*page.box_of(it[3]), style_of(it[3])) for it in blocks]
    patches = patches or [Patch(it.left, it.top, it.right, it.bottom, it.style) for it in page.lines]
    patches = sorted(patches, key=lambda it: it.top)[:_MOST_BLOCKS]
    patches += [Patch(*page.box_of(it[3]), None) for it in columns[:_MOST_COLUMNS]]
    short = [line for line in page.downwards if line.end - line.start <= _SHORT_LINE]
    words = dict.fromkeys(key for line in short for key in line.keys[:3] if len(key) > 2)
    return Signature(patches, list(words)[:MOST_PARTS])


class Signatures:
    """Those of the examples, numbered as they are added."""

    def __init__(self) -> None:
        self._signatures: list[Signature] = []
        self._tables: dict[int, NDArray[np.float32]] = {}
        self._holders: defaultdict[str | Style, list[int]] = defaultdict(list)
        self._fonts: dict[str, int] = {}

    def add(self, signature: Signature) -> None:
        for clue in _clues(signature):
            self._holders[clue].append(len(self._signatures))
        for patch in signature.patches:
            if patch.style:
                self._fonts.setdefault(patch.style.font, len(self._fonts))
        self._signatures.append(signature)

    def nearest(self, signature: Signature, without: int | None = None) -> list[tuple[float, int]]:
        """Similarities from 0 to 1, with the examples' numbers, the best first."""
        numbers = [number for number in self._shortlist(signature) if number != without]
        if not numbers:
            return []
        for number in numbers:
            if number not in self._tables:
                self._tables[number] = self._table(self._signatures[number])
        tables = [self._tables[number] for number in numbers]
        sizes = np.array([len(table) for table in tables])
        firsts = np.cumsum(sizes) - sizes
        pairs = _similarities(np.concatenate(tables), self._table(signature))
        theirs = np.add.reduceat(pairs.max(axis=1), firsts) / sizes
        ours = np.maximum.reduceat(pairs, firsts).mean(axis=1)
        words, share = set(signature.words), _WORDS_SHARE[any(it.style and it.style.font for it in signature.patches)]
        found = []
        for number, boxes in zip(numbers, ((theirs + ours) / 2).tolist(), strict=True):
            others = self._signatures[number].words
            shared = len(words.intersection(others)) / sqrt(len(words) * len(others)) if words and others else boxes
            found.append(((1 - share) * boxes + share * shared, number))
        return sorted(found, key=lambda it: -it[0])

    def _shortlist(self, signature: Signature) -> list[int]:
        count = len(self._signatures)
        if count <= _SHORTLIST:
            return list(range(count))
        votes = np.zeros(count)
        for clue in _clues(signature):
            if holders := self._holders.get(clue):
                votes[holders] += np.log(1 + count / len(holders))
        return list(np.argsort(-votes, kind="stable")[:_SHORTLIST].tolist())

    def _table(self, signature: Signature) -> NDArray[np.float32]:
        rows = []
        for it in signature.patches:
            style = it.style or Style()
            font, weight = self._fonts.get(style.font, -1), style.bold + 2 * style.italic
            rows.append((it.left, it.top, it.right, it.bottom, it.style is None, font, style.size, weight))
        return np.array(rows, np.float32)


def _clues(signature: Signature) -> Counter[str | Style]:
    return Counter([*signature.words, *(it.style for it in signature.patches if it.style)])


def _similarities(theirs: NDArray[np.float32], ours: NDArray[np.float32]) -> NDArray[np.float32]:
    """Text of another length moves a block down and changes its width, so those count for less than its alignment."""
    left, top, right, bottom, kind, font, size, weight = theirs.T[:, :, None] - ours.T[:, None, :]
    alignment = np.minimum(np.minimum(abs(left), abs(right)), abs(left + right) / 2)
    distance = 12 * alignment + 0.5 * abs(right - left) + 1.5 * abs(top) + 0.5 * abs(bottom - top)
    style = 0.2 + 0.45 * (font == 0) + 0.25 * (abs(size) < 0.3) + 0.1 * (weight == 0)
    similarities: NDArray[np.float32] = np.exp(-distance) * style * (kind == 0)
    return similarities
