"""The least general generalisations of some examples.

Where examples differ, a constraint may become the choice of their words, or the narrowest shape, part of speech or
class that they share, or be dropped. Each of those is least general in its way, so all are offered. Stretches of
unequal length become bounded lists. Two rules are generalised by generalising the examples that they were made from.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruledsl.learn.conditions import Choice, Condition, Element, Extent, Repeat, source_of
from ruledsl.learn.corpus import Corpus

_REACH = 5  # tokens of context on each side
_MOST_CHOICES = 5
_CUE_COUNT = 3
_CUE_SHARE = 0.25  # of a word's occurrences, that lie in or beside labels
_MOST_ITEMS = 8  # a longer filler is a list
_MOST_LISTED = 200
_SHAPES = ("CapitalizedWord", "CapitalLetter", "LowerWord", "Number", "Word")  # a token's is the first that fits
_SIZES = {"any": 1.5, "point": 0.7, "pos": 1.5, "lemma": 1.2}


class Pattern(NamedTuple):
    """A pre-filler, filler or post-filler."""

    source: str
    elements: tuple[Element, ...]
    size: float


class _Constraints(NamedTuple):
    """The ways to generalise some tokens."""

    words: Element
    narrowest: Element
    shapes: Element
    loosest: Element


EMPTY = Pattern("", (), 0.0)


class Generaliser:
    def __init__(self, corpus: Corpus, labels: Sequence[Extent]) -> None:
        self.corpus = corpus
        near = {token for first, last in labels for token in range(max(first - 2, 0), min(last + 2, corpus.size))}
        # Only these words may be choices. With any word, a rule that is right for one example could adopt every other.
        self._cues = {
            word
            for word, count in Counter(map(corpus.words.at, near)).items()
            if word and count >= max(_CUE_COUNT, _CUE_SHARE * word.count)
        }
        self._tests: dict[int, list[Condition]] = {}

    def fillers(self, examples: Sequence[Extent]) -> list[Pattern]:
        spans = [range(*each) for each in examples]
        shortest, longest = min(map(len, spans)), max(map(len, spans))
        found: list[Sequence[Element]] = [
            [each]
            for each, _ in self.corpus.classes_from(examples[0][0])
            if all((each, last) in self.corpus.classes_from(first) for first, last in examples)
        ]
        if shortest == longest <= _MOST_ITEMS:
            found += self._itemised(spans)
        if 1 < longest <= _MOST_LISTED:
            found += self._listed(spans)
            for head, tail in ((1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (3, 0)):
                if head + tail <= min(shortest, longest - 1):
                    found += self._framed(spans, head, tail)
        return _patterns(found)

    def contexts(self, examples: Sequence[Extent], is_after: bool) -> list[list[Pattern]]:
        """By how many tokens they reach outwards, from none."""
        corpus, step = self.corpus, 1 if is_after else -1
        edges = [each[is_after] for each in examples]
        rows = [self._outwards(edge, is_after) for edge in edges]
        line = corpus.points["LineEnd" if is_after else "LineStart"]
        shared = min(map(len, rows))
        columns = [self._of(column) for column in zip(*rows, strict=False)]
        is_break = [all(line in corpus.points_at(edge + step * it) for edge in edges) for it in range(shared + 1)]
        paragraph = corpus.points["ParagraphEnd" if is_after else "ParagraphStart"]
        beside = corpus.classes_from if is_after else corpus.classes_to
        found: list[list[list[Element]]] = [[] for _ in range(_REACH + 1)]
        found[0] = [[it] for it in (line, paragraph) if all(it in corpus.points_at(edge) for edge in edges)]
        found[1] = [[it] for it, _ in beside(edges[0]) if all(it in dict(beside(edge)) for edge in edges)]
        for depth in range(1, shared + 1):
            *inner, outer = columns[:depth]
            for level in ([it.narrowest for it in inner], [it.shapes for it in inner], [it.loosest for it in inner]):
                for last in (outer.words, outer.narrowest, outer.shapes):
                    found[depth].append([*level, last])
                    if is_break[0]:
                        found[depth].append([line, *level, last])
                    if is_break[depth]:
                        found[depth].append([*level, last, line])
        for depth, elements in self._gapped(rows):
            found[depth].append(elements)
        return [_patterns([elements[::step] for elements in each]) for each in found]

    def _gapped(self, rows: list[list[int]]) -> Iterator[tuple[int, list[Element]]]:
        """A word that all examples have, though at different distances, beyond a list."""
        words = [[self._tests_of(token)[0] for token in row] for row in rows]
        for word in words[0]:
            if word.kind == "word" and all(word in each for each in words):
                places = [each.index(word) for each in words]
                if min(places) < max(places):
                    between = self._of([token for row, at in zip(rows, places, strict=True) for token in row[:at]])
                    for each in (between.shapes, between.loosest):
                        yield max(places) + 1, [Repeat(each, min(places), max(places)), word]

    def _framed(self, spans: list[range], head: int, tail: int) -> Iterator[list[Element]]:
        """Items for the first and last tokens, and a list for those between."""
        heads = [self._of([span[at] for span in spans]) for at in range(head)]
        tails = [self._of([span[at] for span in spans]) for at in range(-tail, 0)]
        middles = [span[head : len(span) - tail] for span in spans]
        inner = self._of([token for each in middles for token in each])
        for outer, listed in ((0, 0), (0, 2), (1, 2), (2, 2), (1, 3), (2, 3)):
            middle = Repeat(inner[listed], min(map(len, middles)), max(map(len, middles)))
            yield [*[each[outer] for each in heads], middle, *[each[outer] for each in tails]]

    def _itemised(self, spans: list[range]) -> Iterator[list[Element]]:
        columns = [self._of(column) for column in zip(*spans, strict=True)]
        for level in zip(*columns, strict=True):
            yield list(level)
        for loosened in range(len(columns)):
            yield [each.shapes if at == loosened else each.narrowest for at, each in enumerate(columns)]
            yield [each.narrowest if at == loosened else each.shapes for at, each in enumerate(columns)]

    def _listed(self, spans: list[range]) -> Iterator[list[Element]]:
        """A few examples do not show how long a filler can be, so some lists have room to spare."""
        inner = self._of([token for span in spans for token in span])
        longest = max(map(len, spans))
        for each in inner[1:]:
            yield [Repeat(each, 1, longest + 1 + longest // 2)]
            yield [Repeat(each, min(map(len, spans)), longest)]

    def _outwards(self, edge: int, is_after: bool) -> list[int]:
        document = self.corpus.document_of(edge)
        first, last = self.corpus.offsets[document : document + 2].tolist()
        tokens = range(edge, last - 1) if is_after else range(edge - 1, first - 1, -1)
        return list(tokens[:_REACH])

    def _of(self, tokens: Sequence[int]) -> _Constraints:
        tests = [self._tests_of(token) for token in tokens]
        shared = set(tests[0]).intersection(*tests)
        narrowest = min((each for each in tests[0] if each in shared), key=lambda it: it.count * _SIZES.get(it.kind, 1))
        own = [each[0] for each in tests]
        words = (_choice(own) if self._cues.issuperset(own) else None) or narrowest
        shapes = _choice([_shape(each) for each in tests]) or self.corpus.any
        return _Constraints(words, narrowest, shapes, self.corpus.any)

    def _tests_of(self, token: int) -> list[Condition]:
        if token not in self._tests:
            self._tests[token] = self.corpus.conditions_at(token, tags=True)
        return self._tests[token]


def _shape(tests: list[Condition]) -> Condition:
    """Punctuation stands for itself."""
    return next((each for name in _SHAPES for each in tests if each.source == name), tests[0])


def _choice(tests: list[Condition]) -> Element | None:
    distinct = sorted(set(tests), key=lambda each: each.source)
    return distinct[0] if len(distinct) == 1 else Choice(distinct) if len(distinct) <= _MOST_CHOICES else None


def _patterns(sequences: Sequence[Sequence[Element]]) -> list[Pattern]:
    distinct = {source_of(each): each for each in sequences}
    return [Pattern(source, tuple(each), sum(map(_size, each))) for source, each in distinct.items()]


def _size(element: Element) -> float:
    if isinstance(element, Repeat):
        return _size(element.element) * (1 + 0.2 * (element.most - element.least)) + 0.3
    if isinstance(element, Choice):
        return 0.5 + sum(map(_size, element.elements)) / 2
    return _SIZES.get(getattr(element, "kind", ""), 1.0)
