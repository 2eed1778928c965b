"""The labels of one field, and how much can be concluded from so many."""

from __future__ import annotations

from ruledsl.learn.corpus import Corpus

_FEW_LABELS = 8  # below this, one label is enough for a rule
_AMPLE_LABELS = 40


class Lesson:
    def __init__(self, corpus: Corpus, field: str) -> None:
        self.corpus = corpus
        self.labels = corpus.fields.get(field, [])
        self.optional = set(corpus.optional.get(field, ())).difference(self.labels)
        self.least_support = 1 if len(self.labels) < _FEW_LABELS else 2
        self.caution = min(1.0, len(self.labels) / _AMPLE_LABELS)  # few labels cannot give much evidence for any rule
