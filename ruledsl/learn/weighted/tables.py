"""Which cues hold where, as sparse matrices."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ruledsl.learn.conditions import Condition, Extent, Numbers
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.weighted.cues import Cue, Kind
from ruledsl.learn.weighted.logistic import Reals

# What a cue costs, in nats. The more there are of a kind, the likelier it is that one fits by chance.
_COSTS = {"word": 0.1, "class": 0.3, "pos": 1.5, "list": 0.4, "annotation": 0.2}
_COST_A_TOKEN_AWAY = 0.15
_NEAR = 6  # tokens


class Sheet:
    """Tests of one kind, each with the rows in which it holds. A last, empty row stands for what is not there."""

    def __init__(self, kind: Kind, size: int, tests: Iterable[tuple[str, Numbers, float]]) -> None:
        listed = list(tests)
        self.kind = kind
        self.sources = [source for source, _, _ in listed]
        self.places = [places for _, places, _ in listed]
        self.costs: Reals = np.array([cost for _, _, cost in listed])
        ends = np.cumsum([0, *map(len, self.places)], dtype=np.int32)
        rows = np.concatenate([np.zeros(0, np.int32), *self.places], dtype=np.int32)
        self.matrix = sparse.csc_array((np.ones(len(rows), bool), rows, ends), (size + 1, len(listed))).tocsr()


class Block(msgspec.Struct, frozen=True):
    """A sheet, as read at some distance from a token. With a `wording`, a test may hold at any of the offsets."""

    sheet: Sheet
    offsets: tuple[int, ...] = (0,)
    from_last: bool = False
    wording: str = ""  # of a point beside the span, with `{}` for the sheet's test

    def cue(self, column: int) -> Cue:
        source = self.sheet.sources[column]
        if self.wording:
            return Cue(self.wording.replace("{}", source), "point", int(self.from_last), self.from_last)
        return Cue(source, self.sheet.kind, self.offsets[0], self.from_last)

    def costs(self) -> Reals:
        offset = self.offsets[0] - (0.5 if self.sheet.kind == "point" else 0)
        distance = 2 if self.wording else max(abs(offset - (0.5 if self.from_last else -0.5)) - 0.5, 0)
        return self.sheet.costs + _COST_A_TOKEN_AWAY * distance


class Table:
    """Blocks side by side, with their columns numbered on."""

    def __init__(self, owners: Numbers, blocks: Sequence[Block]) -> None:
        self.owners, self.blocks = owners, [each for each in blocks if each.sheet.sources]
        self.starts: list[int] = np.cumsum([0, *[len(each.sheet.sources) for each in self.blocks]]).tolist()
        self.costs: Reals = np.concatenate([each.costs() for each in self.blocks])

    def cue(self, column: int) -> Cue:
        number = bisect_right(self.starts, column) - 1
        return self.blocks[number].cue(column - self.starts[number])

    def matrix(self, firsts: Numbers, lasts: Numbers) -> sparse.csr_array:
        """A row for each span, given by its first and last tokens."""
        parts = []
        for block in self.blocks:
            sheet, tokens = block.sheet, lasts if block.from_last else firsts
            if sheet.kind in ("feature", "where"):
                parts.append(sheet.matrix[:-1])
            else:
                first, *others = [sheet.matrix[self._moved(tokens, offset)] for offset in block.offsets]
                parts.append(sum(others, first))
        return sparse.hstack(parts, format="csr")

    def tokens_holding(self, term: Sequence[int]) -> Numbers:
        """For a table of single tokens. It may include the empty position after a document."""
        tests = []
        for column in term:
            number = bisect_right(self.starts, column) - 1
            block = self.blocks[number]
            tests.append((block.sheet.places[column - self.starts[number]], block.offsets[0]))
        (places, offset), *others = sorted(tests, key=lambda each: len(each[0]))
        tokens = self._moved(places, -offset)
        tokens = tokens[tokens < len(self.owners)]
        for places, offset in others:
            moved = self._moved(tokens, offset)
            tokens = tokens[places.take(places.searchsorted(moved), mode="clip") == moved]
        return tokens

    def _moved(self, positions: Numbers, offset: int) -> Numbers:
        """What would leave its document goes to the empty row."""
        moved = positions + offset
        stays = (moved >= 0) & (moved < len(self.owners))
        return np.where(
            stays & (self.owners.take(moved, mode="clip") == self.owners[positions]), moved, len(self.owners)
        )


class Index:
    """The sheets that depend on no label, and so serve every field and fold."""

    def __init__(self, corpus: Corpus, has_tags: bool) -> None:
        self.corpus = corpus
        self.owners: Numbers = np.repeat(np.arange(len(corpus.passages)), np.diff(corpus.offsets))
        self.is_token = corpus.spellings >= 0
        self.line_starts = corpus.points["LineStart"].mask() & self.is_token
        words = [each for each in corpus.words.conditions if each.count > (corpus.size > 2000)]
        self.words = Sheet("token", corpus.size, map(_test, words))
        shapes = [*corpus.shapes, *(corpus.pos.conditions if has_tags else ())]
        self.tokens = Sheet(
            "token",
            corpus.size,
            [
                *map(_test, shapes),
                *[_test(it, "(inside {}) Token", covered(it.firsts, it.lasts)) for it in corpus.classes],
            ],
        )
        self.line_ends = Sheet("point", corpus.size, [_test(corpus.points["LineStart"])])
        points = [each for name, each in corpus.points.items() if name != "LineEnd"]
        self.points = Sheet(
            "point",
            corpus.size,
            [
                *map(_test, points),
                *[_test(each, "(followed by {})", np.unique(each.firsts)) for each in corpus.classes],
                *[_test(each, "(preceded by {})", np.unique(each.lasts)) for each in corpus.classes],
            ],
        )

    def shape(self, name: str) -> NDArray[np.bool_]:
        masks = [each.mask() for each in self.corpus.shapes if each.source == name]
        return masks[0] if masks else np.zeros(self.corpus.size, dtype=bool)

    def text_of(self, extent: Extent) -> str:
        """As `Corpus.text_of`, but quick enough for every candidate."""
        starts, ends, texts = self._characters
        return texts[extent[0]][starts[extent[0]] : ends[extent[1] - 1]]

    @cached_property
    def _characters(self) -> tuple[Numbers, Numbers, list[str]]:
        passages = self.corpus.passages
        starts = np.concatenate([np.append(each.starts, 0) for each in passages])
        ends = np.concatenate([np.append(each.ends, 0) for each in passages])
        return starts, ends, [passages[each].text for each in self.owners.tolist()]

    def around(self, from_last: bool, *more: Sheet) -> list[Block]:
        """Three tokens outside one end of a span, and two within it."""
        offsets = range(-1, 4) if from_last else range(-3, 2)
        blocks = [Block(sheet, (n,), from_last) for sheet in (self.words, self.tokens, *more) for n in offsets]
        return blocks + [
            Block(self.points, (n + from_last,), from_last) for n in range(-2, 3) if abs(n) < 2 or (n > 0) == from_last
        ]

    @cached_property
    def far(self) -> list[Block]:
        """Words near a span, the heading that it stands under, and the word that opens its line."""
        return [
            Block(self.words, tuple(range(-_NEAR, 0)), False, f"(preceded by {{}} Token{{0,{_NEAR - 1}}})"),
            Block(self.words, tuple(range(1, _NEAR + 1)), True, f"(followed by Token{{0,{_NEAR - 1}}} {{}})"),
            Block(Sheet("point", self.corpus.size, [*self._headings(), *self._openings()])),
        ]

    def definitions(self) -> dict[str, str]:
        """By name, the `define`s that those cues use."""
        under, after, paragraph = map(self.corpus.names.fresh, ("UnderHeading", "InLineOpenedBy", "ParagraphStart"))
        stop = f'LineStart Word ":" | {paragraph} Token'
        return {
            under: f'define {under}<heading> = (preceded by LineStart heading ":" (!({stop}))*)',
            after: f"define {after}<opening> = (preceded by LineStart opening (!(LineStart Token))*)",
        }

    def _headings(self) -> Iterable[tuple[str, Numbers, float]]:
        colons = [each.mask() for each in self.corpus.words.conditions if each.source == '":"']
        if not colons:
            return ()
        headings = self.line_starts & self.shape("Word") & np.roll(colons[0], -1)
        stops = headings | (self.corpus.points["ParagraphStart"].mask() & ~np.roll(headings, 1))
        return self._after_latest("UnderHeading", stops, headings, 2)

    def _openings(self) -> Iterable[tuple[str, Numbers, float]]:
        return self._after_latest("InLineOpenedBy", self.line_starts, self.line_starts, 1)

    def _after_latest(
        self, define: str, stops: NDArray[np.bool_], leads: NDArray[np.bool_], length: int
    ) -> Iterable[tuple[str, Numbers, float]]:
        """By word, the points for which the latest stop is a lead of `length` tokens that begins with it."""
        corpus, name = self.corpus, self.corpus.names.fresh(define)
        points = np.arange(corpus.size)
        latest = np.append(0, np.maximum.accumulate(np.where(stops, points, 0))[:-1])
        words = corpus.words.values[latest]
        points = points[
            leads[latest] & (points >= latest + length) & (self.owners[latest] == self.owners) & (words >= 0)
        ]
        points = points[np.argsort(words[points], kind="stable")]
        used, starts = np.unique(words[points], return_index=True)
        for word, places in zip(used.tolist(), np.split(points, starts[1:]), strict=False):
            if latest[places[0]] != latest[places[-1]]:
                yield f"{name}<{corpus.words.conditions[word].source}>", places, _COSTS["word"]


def stretches(index: Index, firsts: Numbers, lasts: Numbers, longest: int) -> tuple[Numbers, Numbers]:
    """The first and last tokens of each span that runs from one of these to one of those."""
    counts = stretch_counts(index, firsts, lasts, longest)
    return np.repeat(firsts, counts), lasts[_ranges(np.searchsorted(lasts, firsts), counts)]


def stretch_counts(index: Index, firsts: Numbers, lasts: Numbers, longest: int) -> Numbers:
    limits = np.minimum(firsts + longest, index.corpus.offsets[index.owners[firsts] + 1])
    return np.searchsorted(lasts, limits) - np.searchsorted(lasts, firsts)


def covered(firsts: Numbers, ends: Numbers) -> Numbers:
    """The tokens of these spans, each once."""
    return np.unique(_ranges(firsts, ends - firsts))


def _ranges(starts: Numbers, lengths: Numbers) -> Numbers:
    joined: Numbers = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    return joined


def _test(condition: Condition, wording: str = "{}", places: Numbers | None = None) -> tuple[str, Numbers, float]:
    source = wording.replace("{}", condition.source)
    return source, condition.firsts if places is None else places, _COSTS.get(condition.kind, 0.0)
