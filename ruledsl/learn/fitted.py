"""Learning one field from some documents of a corpus, and seeing what the rules mark in all of them."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec
import numpy as np

from ruledsl.learn.conditions import Extent, bits_of
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Part

_FEW_LABELS = 8  # below this, one label is enough for a rule
_AMPLE_LABELS = 40


class Fitted(msgspec.Struct, frozen=True):
    parts: list[Part]
    spans: list[Extent]  # what the engine would mark with them, in order


class Lesson:
    """The labels of one field in the documents to learn from."""

    def __init__(self, corpus: Corpus, field: str, documents: Iterable[int] | None) -> None:
        self.corpus = corpus
        is_taught = np.full(len(corpus.passages), documents is None)
        is_taught[list(documents or ())] = True
        self.is_taught = np.repeat(is_taught, np.diff(corpus.offsets))  # by position
        self.points = bits_of(np.flatnonzero(self.is_taught))
        self.labels = [each for each in corpus.fields.get(field, ()) if self.is_taught[each[0]]]
        self.optional = set(corpus.optional.get(field, ())).difference(self.labels)
        self.least_support = 1 if len(self.labels) < _FEW_LABELS else 2
        self.caution = min(1.0, len(self.labels) / _AMPLE_LABELS)  # few labels cannot give much evidence for any rule


def leftmost_longest(extents: Iterable[Extent]) -> list[Extent]:
    """Those of these matches that fire in a phase of the mode `longest`."""
    fired: list[Extent] = []
    for first, last in sorted(extents, key=lambda each: (each[0], -each[1])):
        if not fired or first >= fired[-1][1]:
            fired.append((first, last))
    return fired
