"""The methods that compete for a field, each able to read a fold after learning from the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from ruledsl.learn.base import DRAFT
from ruledsl.learn.conditions import Extent
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Draft
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.weighted.labels import Labels, Mask
from ruledsl.learn.weighted.model import fit_model
from ruledsl.learn.weighted.overlaps import Weighed
from ruledsl.learn.weighted.tables import Index


class Contender(Protocol):
    title: str
    handicap: float  # the F1 by which it must lead
    is_weighted: bool

    def guesses(self, fields: Sequence[str], training: Mask) -> dict[str, Weighed]:
        """What it finds in the other documents, when it has learned from these."""


class Weighted:
    is_weighted = True

    def __init__(self, title: str, handicap: float, corpus: Callable[[], Corpus], has_tags: bool, seed: int) -> None:
        self.title, self.handicap, self.has_tags = title, handicap, has_tags
        self._corpus, self._seed = corpus, seed

    @cached_property
    def _index(self) -> Index:
        return Index(self._corpus(), self.has_tags)

    def guesses(self, fields: Sequence[str], training: Mask) -> dict[str, Weighed]:
        found: dict[str, Weighed] = {}
        for field in fields:
            labels, found[field] = Labels(self._index, field, training, is_learning=True), []
            if labels.extents:
                _, candidates, weights = fit_model(labels, self._seed)
                rows = np.flatnonzero(~labels.is_training[candidates.firsts] & (weights > -3))
                found[field] = [(candidates.extents[row], float(weights[row])) for row in rows.tolist()]
        return found


class Classic:
    """Its rules are compiled and run."""

    handicap = 0.01  # it sees a sample, and weighted rules gain more from the rest
    is_weighted = False

    def __init__(self, learner: FieldLearner, corpus: Corpus) -> None:
        self.title, self.learner, self._corpus = learner.title, learner, corpus

    def guesses(self, fields: Sequence[str], training: Mask) -> dict[str, Weighed]:
        corpus, base = self._corpus, self.learner.task.base
        part = part_of(corpus, np.flatnonzero(training).tolist())
        parts = [each for field in fields if part.fields[field] for each in self.learner.learn_field(part, field)]
        found: dict[str, Weighed] = {field: [] for field in fields}
        if (draft := Draft(corpus.names, parts, "")).is_empty:
            return found
        rules, types = base.compile(draft.files(DRAFT, base.use())), {corpus.names.type(it): it for it in fields}
        for number in np.flatnonzero(~training).tolist():
            passage, offset = corpus.passages[number], int(corpus.offsets[number])
            for each in rules.process(passage.example.document).annotations:
                if each.type in types:
                    first, end = passage.extent_of(each.start, each.end)
                    found[types[each.type]].append(((first + offset, end + offset), 1.0))
        return found


def part_of(corpus: Corpus, documents: Sequence[int]) -> Corpus:
    """Unlike a `subset`, it has just the fields of the whole, even those of which it has no label."""
    part = corpus.subset(documents)
    part.fields = {field: part.fields.get(field, list[Extent]()) for field in corpus.fields}
    return part
