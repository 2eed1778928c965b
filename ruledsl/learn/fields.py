"""What the methods that learn from marked fields have in common."""

from __future__ import annotations

from collections.abc import Sequence

from ruledsl.errors import UsageError
from ruledsl.evaluate.inventory import inventory_of_labels
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.base import DRAFT
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Draft, LearnedPhase, Part
from ruledsl.learn.methods import Example, Task
from ruledsl.learn.names import Names
from ruledsl.learn.passages import PassageReader
from ruledsl.wording import counted

_NO_RULES = "phase idle within document { rule idle: ^ Token -> skip }"  # a ruleset cannot be empty


class FieldLearner:
    """A `Method`, once it has a `title` and `learn_field`."""

    title = ""

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        self.task = task
        labels = inventory_of_labels(gold)
        if not labels.annotations:
            raise UsageError(f"the gold marks no spans, from which {self.title} learns")
        base = task.base.load()
        self.rules = base or task.base.compile({DRAFT: _NO_RULES})
        self.reader = PassageReader(self.rules, Names(base, labels.annotations, labels.templates))

    def learn_field(self, corpus: Corpus, field: str) -> list[Part]:
        """The statements that make `corpus.names.type(field)` on the extents `corpus.fields[field]`."""
        raise NotImplementedError

    def learn(self, corpus: Corpus) -> list[Part]:
        parts: list[Part] = []
        for field, extents in corpus.fields.items():
            self.task.progress(f"{self.title}: {field}, from {counted(len(extents), 'label')}")
            parts += self.learn_field(corpus, field)
        return parts

    def fit(self, examples: Sequence[Example]) -> Draft:
        corpus = Corpus(self.reader, [self.reader.read(each) for each in examples])
        parts = self.learn(corpus)
        rules = sum(bool(rule.hits) for part in parts if isinstance(part, LearnedPhase) for rule in part.rules)
        labels = counted(sum(map(len, corpus.fields.values())), "label")
        summary = f"{counted(rules, 'rule')} by {self.title}, from {labels} in {counted(len(examples), 'document')}"
        return Draft(corpus.names, parts, summary)
