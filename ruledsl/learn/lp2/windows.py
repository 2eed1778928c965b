"""The tests that a rule of (LP)² makes of the tokens round a tag."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from ruledsl.learn.conditions import Condition, backward, forward
from ruledsl.learn.corpus import Corpus

# A test and its place. A tag lies at a point: token 0 follows it and token -1 precedes it.
Term: TypeAlias = tuple[int, Condition]

_REACH = 4  # tokens on each side


class Terms:
    """Finds all that holds round a point, which is the most specific rule for a tag there."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._points = [corpus.points[name] for name in ("~", "ParagraphStart", "ParagraphEnd")]
        for each in corpus.classes:
            if each.longest > 1:
                inner = np.concatenate([np.arange(*extent) for extent in zip(each.firsts, each.lasts, strict=True)])
                for context, at in (("followed by", each.firsts), ("preceded by", each.lasts), ("inside", inner)):
                    at = np.unique(at)
                    self._points.append(Condition(f"({context} {each.source})", "point", at, at, corpus.size))
        self._tokens: dict[int, list[Condition]] = {}

    def around(self, point: int, anchor: int) -> list[Term]:
        """`anchor` is the token that carries the tag: 0 or -1."""
        corpus = self.corpus
        document = corpus.document_of(point)
        first = max(point - _REACH, int(corpus.offsets[document]))
        last = min(point + _REACH, int(corpus.offsets[document + 1]) - 1)
        terms = [(token - point, each) for token in range(first, last) for each in self._of_token(token)]
        for each in self._points:
            terms += [(at - point, each) for at in _between(each, first, last)]
        for at in _between(corpus.points["LineStart"], first, last):
            terms.append((at - point, corpus.points["LineStart" if at - point <= anchor else "LineEnd"]))
        return terms + [(0, each) for name in "^$" if _between(each := corpus.points[name], point, point)]

    def _of_token(self, token: int) -> list[Condition]:
        if token not in self._tokens:
            *found, _ = self.corpus.conditions_at(token, tags=True)
            self._tokens[token] = [
                each
                for each in found
                if (each.kind != "lemma" or each.count > found[0].count) and each.longest == 1  # others are points
            ]
        return self._tokens[token]


class Window:
    """A pattern of fixed length: at most one test for each token, and any for the points between."""

    def __init__(self, corpus: Corpus, terms: Iterable[Term], anchors: Iterable[int]) -> None:
        """It takes in the tokens `anchors`, whether or not it tests them."""
        self._corpus = corpus
        tokens = dict.fromkeys(anchors, corpus.any)
        points: list[Term] = []
        for offset, condition in terms:
            if condition.kind == "point":
                points.append((offset, condition))
            else:
                tokens[offset] = condition
        edges = [*tokens, *[each + 1 for each in tokens], *[offset for offset, _ in points]]
        tests = [(offset, tokens.get(offset, corpus.any)) for offset in range(min(edges), max(edges))]
        self._tests = sorted([*points, *tests], key=lambda term: (term[0], term[1].kind != "point", term[1].source))

    def points(self) -> int:
        """Where it holds."""
        before = [each for offset, each in self._tests if offset < 0]
        after = [each for offset, each in self._tests if offset >= 0]
        return forward(before, self._corpus.everywhere) & backward(after, self._corpus.everywhere)

    def source(self, captures: dict[int, tuple[str, str]]) -> str:
        """`captures` gives some tokens a name, and perhaps the type of an annotation that must lie on them."""
        written = []
        for offset, test in self._tests:
            if test.kind == "point" or offset not in captures:
                written.append(test.source)
                continue
            name, annotation = captures[offset]
            if annotation and test.kind != "any":
                written.append(f"(followed by {test.source})")
            written.append(f"{name}:{annotation or test.source}")
        return " ".join(written)


def _between(condition: Condition, first: int, last: int) -> list[int]:
    low, high = condition.firsts.searchsorted([first, last + 1])
    found: list[int] = condition.firsts[low:high].tolist()
    return found
