"""The spans that a field's start and end rules let through, and the cues that hold of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import msgspec
import numpy as np
import regex
from scipy import sparse

from ruledsl.learn.conditions import Numbers
from ruledsl.learn.escaping import string
from ruledsl.learn.weighted.labels import Labels, Mask
from ruledsl.learn.weighted.logistic import Fit, Reals
from ruledsl.learn.weighted.tables import Block, Sheet, Table, covered, stretches
from ruledsl.text.folding import collapse, fold

END_SHARE = 0.5  # of the weights of its two ends, that a candidate starts with
_INNER_WORDS = 40
_INNER_SHAPES = (
    r"\b\p{Ll}",
    r"\b\p{Ll}{3}",
    r"\d",
    r"\p{Lu}{2}",
    r"\b\p{Lu}\b",
    r"\p{Lu}\p{Ll}",
    r"\p{Ll}{3}\.",
    r"\p{L}{9}",
)


class Ends(msgspec.Struct, frozen=True):
    fit: Fit
    least: float  # the sum of weights that a token needs


class Candidates:
    """Spans, with the cues that hold of each. `lasts` are their last tokens."""

    def __init__(self, labels: Labels, starts: Ends, ends: Ends) -> None:
        index = labels.index
        opening, closing = end_weights(labels, starts.fit, False), end_weights(labels, ends.fit, True)
        firsts, lasts = np.flatnonzero(opening > starts.least), np.flatnonzero(closing > ends.least)
        firsts, lasts = stretches(index, firsts, lasts, labels.longest)
        lines = np.cumsum(index.line_starts)
        self.most_breaks = int((lines[labels.ends - 1] - lines[labels.firsts]).max(initial=0))
        self.most_breaks += bool(self.most_breaks or len(labels.extents) < 30)
        is_kept = lines[lasts] - lines[firsts] <= self.most_breaks
        self.labels, self.firsts, self.lasts = labels, firsts[is_kept], lasts[is_kept]
        self.breaks = lines[self.lasts] - lines[self.firsts]
        self.extents = list(zip(self.firsts.tolist(), (self.lasts + 1).tolist(), strict=True))
        self.is_right = np.array([each in labels.extents for each in self.extents], dtype=bool)
        self.weights: Reals = END_SHARE * (opening[self.firsts] + closing[self.lasts])
        self.blocks = [*index.around(False, labels.words), *index.around(True, labels.words), *index.far]
        self.blocks += [Block(self._features()), Block(self._contents())]
        self.table = Table(index.owners, self.blocks)
        self.matrix = self.table.matrix(self.firsts, self.lasts)

    def contests(self) -> Numbers:
        """Those that overlap one label share a negative number. Each other has a number of its own."""
        labels = self.labels
        holders = np.zeros(len(labels.is_training), np.int64)
        for number, (first, end) in enumerate(zip(labels.firsts.tolist(), labels.ends.tolist(), strict=True), 1):
            holders[first:end] = -number
        numbers = np.where(holders[self.firsts], holders[self.firsts], holders[self.lasts])
        inner = np.append(labels.firsts, len(holders))[following := np.searchsorted(labels.firsts, self.firsts)]
        numbers = np.where((numbers == 0) & (inner <= self.lasts), -1 - following, numbers)
        # Labels may overlap too, and each must be able to win.
        own = {extent: -n for n, extent in enumerate(zip(labels.firsts.tolist(), labels.ends.tolist(), strict=True), 1)}
        numbers[self.is_right] = [own[self.extents[each]] for each in np.flatnonzero(self.is_right).tolist()]
        return np.where(numbers, numbers, np.arange(len(numbers)))

    def with_echoes(self, is_sure: Mask) -> tuple[Table, sparse.csr_array]:
        """The cues of the second round. They compare a candidate with the sure ones of its document."""
        labels, index = self.labels, self.labels.index
        owners, words, size = index.owners, index.corpus.words.values, len(index.owners)
        keys = [(owners[first], labels.value_of(first, end)) for first, end in self.extents]
        seen = {keys[each] for each in np.flatnonzero(is_sure).tolist()}
        firsts, ends = self.firsts[is_sure], self.lasts[is_sure] + 1
        inside = covered(firsts, ends)
        marks = owners * (len(index.corpus.words.conditions) + 1) + words
        is_word = index.shape("Word") & (words >= 0)
        earliest, latest = np.full(owners[-1] + 1, size), np.full(owners[-1] + 1, -1)
        np.minimum.at(earliest, owners[firsts], ends)
        np.maximum.at(latest, owners[firsts], firsts)
        sure, points = labels.name("Sure"), np.arange(size)
        repeats = [(f"c in @{labels.name('Seen')}", np.flatnonzero([each in seen for each in keys]), 0.0)]
        tokens = [
            (f"@{labels.name('SeenWord')}", np.flatnonzero(np.isin(marks, marks[inside[is_word[inside]]])), 0.0),
            (f"(inside {sure}) Token", inside, 0.0),
        ]
        sides = [
            [
                (f"(preceded by {sure} Token*)", np.flatnonzero(points >= earliest[owners]), 0.0),
                (f"(not preceded by {sure} Token*)", np.flatnonzero(points < earliest[owners]), 0.0),
            ],
            [
                (f"(followed by Token* {sure})", np.flatnonzero(points <= latest[owners]), 0.0),
                (f"(not followed by Token* {sure})", np.flatnonzero(points > latest[owners]), 0.0),
            ],
        ]
        echoes = Sheet("token", size, tokens)
        blocks = [Block(Sheet("where", len(keys), repeats))]
        for is_last in (False, True):
            blocks += [Block(echoes, (0,), is_last), Block(echoes, (1 if is_last else -1,), is_last)]
            blocks.append(Block(Sheet("point", size, sides[is_last]), (int(is_last),), is_last))
        added = Table(owners, blocks).matrix(self.firsts, self.lasts)
        return Table(owners, [*self.blocks, *blocks]), sparse.hstack([self.matrix, added], format="csr")

    def _features(self) -> Sheet:
        lengths = self.lasts - self.firsts + 1
        sizes = [n for n in range(1, self.labels.longest) if n <= 8 or n % 4 == 0]
        tests = [(f"tokens = {n}", lengths == n) for n in sizes[:6]] + [(f"tokens > {n}", lengths > n) for n in sizes]
        tests += [("line_breaks = 0", self.breaks == 0), *[(f"line_breaks > {n}", self.breaks > n) for n in (0, 1)]]
        for each in self.labels.index.corpus.classes:
            # By point, the earliest end of those that begin there or later.
            nearest = np.full(len(self.labels.is_training), np.iinfo(np.int64).max)
            np.minimum.at(nearest, each.firsts, each.lasts)
            holds = np.minimum.accumulate(nearest[::-1])[::-1][self.firsts] <= self.lasts + 1
            tests.append((f"contains {each.source}", holds))
        counts = np.append(0, np.cumsum(self.labels.mask(self.labels.words.places[0])))
        tests.append((f"contains {self.labels.words.sources[0]}", counts[self.lasts + 1] > counts[self.firsts]))
        costs = [0.5 if source.startswith("contains") else 0.0 for source, _ in tests]
        return Sheet(
            "feature", len(lengths), [(s, np.flatnonzero(m), c) for (s, m), c in zip(tests, costs, strict=True)]
        )

    def _contents(self) -> Sheet:
        labels, corpus = self.labels, self.labels.index.corpus
        numbers: dict[str, int] = {}
        which = np.array(
            [numbers.setdefault(labels.index.text_of(each), len(numbers)) for each in self.extents], np.int64
        )
        texts = [fold(collapse(each)) for each in numbers]
        lowered = [each.lower() for each in texts]
        inner = Counter(corpus.words.values[covered(labels.firsts, labels.ends)].tolist())
        common = [corpus.words.conditions[word].source for word, _ in inner.most_common(_INNER_WORDS) if word >= 0]
        parts = dict.fromkeys([*",.:-()/\"'", *[each[1:-1] for each in common if regex.fullmatch('"[a-z]{3,}"', each)]])

        def holding(test: Callable[[str], object], among: list[str]) -> Numbers:
            return np.flatnonzero(np.array([bool(test(each)) for each in among], dtype=bool)[which])

        tests = [(f"c in @{labels.name('Value')}", np.flatnonzero(labels.are_known(self.firsts, self.lasts + 1)), 0.0)]
        tests += [(f"find(c, {string(it)})", holding(regex.compile(it).search, texts), 0.2) for it in _INNER_SHAPES]
        for part in parts:
            source = f"includes({'lower(c)' if part.isalpha() else 'c'}, {string(part)})"
            tests.append((source, np.flatnonzero(np.array([part in each for each in lowered], dtype=bool)[which]), 0.4))
        return Sheet("where", len(which), tests)


def end_table(labels: Labels, is_last: bool) -> Table:
    return Table(labels.index.owners, labels.index.around(is_last, labels.words))


def end_weights(labels: Labels, fit: Fit, is_last: bool) -> Reals:
    """By position, without the bias: 0 where no rule holds."""
    table, weights = end_table(labels, is_last), np.zeros(len(labels.is_training))
    for term, weight in fit.terms.items():
        weights[table.tokens_holding(term)] += weight
    return weights * labels.index.is_token
