"""Which begin and end tags belong together. Awaited tags are found twice: by a pattern, and in the corpus."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ruledsl.learn.conditions import Condition, Extent, Numbers, bits_of, positions_of, union
from ruledsl.learn.corpus import Corpus
from ruledsl.text.tokenizer import PARAGRAPH_GAP

_USUAL = 0.98  # the share of labels that the bounds must allow
_SURPRISES = 0.06  # the share of new labels that may be expected to have a token of a new kind
_SLACK = 1
_MOST_TOKENS = 500
_SHAPES = ("CapitalizedWord", "CapitalLetter", "Number")


class Pairing:
    """A span lies within one `scope`, and has no more tokens than labels do, and only such as they have."""

    def __init__(self, corpus: Corpus, labels: Sequence[Extent], define: str) -> None:
        firsts, lasts = np.array(labels).T
        self._longest = min(int(np.quantile(lasts - firsts, _USUAL, method="higher")) + _SLACK, _MOST_TOKENS)
        edges = np.union1d(corpus.offsets, corpus.offsets[1:] - 1)
        paragraphs = np.union1d(edges, np.flatnonzero(corpus.gaps >= PARAGRAPH_GAP))
        is_whole = paragraphs[paragraphs.searchsorted(firsts, "right")] >= lasts
        self.scope = "paragraph" if is_whole.mean() >= _USUAL else "document"
        tests = _usual_tokens(corpus, labels)
        self.definition = f"define {define} = {' | '.join(each.source for each in tests)}" if tests else ""
        self._token = define if tests else "Token"
        strangers = positions_of(corpus.everywhere & ~union(each.bits for each in tests or [corpus.any]))
        edges = paragraphs if self.scope == "paragraph" else edges
        # What no span may cross, in one order: point `p` is numbered `2p - 1`, and the token after it `2p`.
        self._barriers: list[int] = np.union1d(edges * 2 - 1, strangers * 2).tolist()

    def ends_for(self, begin: int) -> range:
        barrier = self._barriers[bisect_left(self._barriers, 2 * begin)]
        return range(begin + 1, min(begin + self._longest, (barrier + 1) // 2) + 1)

    def begins_for(self, end: int) -> range:
        barrier = self._barriers[bisect_right(self._barriers, 2 * end - 2) - 1]
        return range(max(end - self._longest, barrier // 2 + 1), end)

    def awaited(self, partners: int, tags: int, is_end: bool) -> int:
        """The points at which a tag would complete a partner that has none of these tags within reach."""
        present = positions_of(tags)
        reaches = map(self.ends_for if is_end else self.begins_for, positions_of(partners).tolist())
        return bits_of([point for reach in reaches if _first_in(present, reach) is None for point in reach])

    def awaited_pattern(self, partner: str, tag: str | None, is_end: bool) -> str:
        """It captures as `it` the tokens that would carry those tags. `tag` is None if no rule has made any."""
        token, some, more = self._token, f"{{1,{self._longest}}}", f"{{0,{self._longest - 1}}}"
        if is_end:
            alone = f"(not followed by {token}{some} (preceded by {tag})) " if tag else ""
            return f"(followed by {partner}) {alone}{token}{more} it:{token}"
        alone = f" (not preceded by (followed by {tag}) {token}{some})" if tag else ""
        return f"it:{token} {token}{more} (preceded by {partner}){alone}"

    def spans_pattern(self, begin: str, end: str) -> str:
        inner = f"({self._token} (not preceded by {end})){{0,{self._longest - 1}}}"
        return f"(followed by {begin}) {inner} {self._token} (preceded by {end})"


def _usual_tokens(corpus: Corpus, labels: Sequence[Extent]) -> list[Condition]:
    """Tests that a new label's tokens will pass, to judge by how few labels need one of their own. Empty if none."""
    tests = [[corpus.conditions_at(token) for token in range(*each)] for each in labels]
    for shapes in (_SHAPES, (*_SHAPES, "LowerWord")):
        needs = [{next((it for it in token if it.source in shapes), token[0]) for token in each} for each in tests]
        counts = Counter(test for each in needs for test in each)
        surprises = 1 + sum(any(counts[test] == 1 for test in each) for each in needs)
        if surprises <= _SURPRISES * len(labels) and all(test.longest == 1 for test in counts):
            return sorted(counts, key=lambda test: (test.kind != "shape", test.source))
    return []


def _first_in(points: Numbers, reach: range) -> int | None:
    index = points.searchsorted(reach.start)
    return int(points[index]) if index < len(points) and points[index] < reach.stop else None
