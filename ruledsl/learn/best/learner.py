"""Races the methods on a sample of the gold, and learns each field from all of it by the winner."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ruledsl.evaluate.inventory import inventory_of_labels
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.best.contenders import Classic, Contender, Weighted, part_of
from ruledsl.learn.best.keys import better_draft
from ruledsl.learn.best.library import Library
from ruledsl.learn.best.racing import Standing, race
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Draft, Part, made_by, paragraph
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.methods import Example, Method, Task, method_named
from ruledsl.learn.weighted.labels import Labels
from ruledsl.learn.weighted.model import fit_model
from ruledsl.learn.weighted.printing import weighted_parts
from ruledsl.learn.weighted.tables import Index
from ruledsl.wording import counted

CLASSICS = ("lp2", "bwi", "whisk", "rapier")
CLAUSE_METHOD = "crystal"
_SAMPLE_TOKENS = 50_000
_SAMPLE_DOCUMENTS = 6  # at least


class Learner(FieldLearner):
    title = "the best method for each field"
    links_slots = True

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        super().__init__(task, gold)
        classics = [method_named(name)(task, gold) for name in CLASSICS]
        self._classics = [each for each in classics if isinstance(each, FieldLearner)]
        self._library: Library | None = None
        if task.base.name is None:
            labels = inventory_of_labels(gold)
            library = Library(task.base.limits, list(labels.annotations), list(labels.templates))
            if library.names.changed() == self.reader.names.changed():  # or else the gold's names would have to go
                self._library, self.reader.names = library, library.plain_names()
        self._gold = gold

    def fit(self, examples: Sequence[Example]) -> Draft:
        """Answer keys, which mark no spans, may be better served by rules on clause structure."""
        if any(each.gold.spans or (each.gold.pending and each.gold.pending.templates) for each in examples):
            return super().fit(examples)
        return better_draft(super().fit, lambda each: self._on_clauses.fit(each), examples, self.task)

    @cached_property
    def _on_clauses(self) -> Method:
        return method_named(CLAUSE_METHOD)(self.task, self._gold)

    def learn(self, corpus: Corpus) -> list[Part]:
        sample, library, seed = self._sample(corpus), self._library, self.task.seed
        plain = Weighted("weighted rules", 0.0, lambda: sample, False, seed)
        rich = Weighted(
            "weighted rules with the English library" if library else "weighted rules with parts of speech",
            0.005,  # they are slower
            lambda: library.enriched(sample) if library else sample,
            True,
            seed,
        )
        contenders: list[Contender] = [plain, rich, *[Classic(each, sample) for each in self._classics]]
        standings = race(sample, contenders, seed, self.task.progress)
        parts: list[Part] = ["\n".join(self._report(standings, len(sample.passages)))]
        won = {field: each[0] for field, each in standings.items()}
        weighted = {field: each.threshold for field, each in won.items() if each.contender.is_weighted}
        if any(each.contender is rich for each in won.values()):
            # Once the library runs for one field, it costs the others nothing.
            found = self._weighted(Index(library.enriched(corpus) if library else corpus, True), weighted)
            parts += [*(library.preamble(found) if library else ()), *found]
        elif weighted:
            parts += self._weighted(Index(corpus, False), weighted)
        made = made_by(parts)
        for field in [each for each in standings if corpus.names.type(each) not in made]:
            # A winner that finds no rule in the whole gold gives way to the next.
            for classic in [it.contender for it in standings[field] if isinstance(it.contender, Classic)]:
                self._announce(corpus, field, classic.title)
                if found := classic.learner.learn_field(corpus, field):
                    parts += found
                    break
        return parts

    def _weighted(self, index: Index, thresholds: dict[str, float]) -> list[Part]:
        models, training = {}, np.ones(len(index.corpus.passages), dtype=bool)
        for field in thresholds:
            self._announce(index.corpus, field, "weighted rules")
            models[field] = fit_model(Labels(index, field, training, is_learning=True), self.task.seed)[0]
        return weighted_parts(index, models, thresholds)

    def _announce(self, corpus: Corpus, field: str, title: str) -> None:
        self.task.progress(f"{title}: {field}, from {counted(len(corpus.fields[field]), 'label')}")

    def _sample(self, corpus: Corpus) -> Corpus:
        order = np.random.default_rng(self.task.seed).permutation(len(corpus.passages))
        count = int(np.searchsorted(np.cumsum(np.diff(corpus.offsets)[order]), _SAMPLE_TOKENS)) + 1
        return part_of(corpus, sorted(order[: max(count, _SAMPLE_DOCUMENTS)].tolist()))

    def _report(self, standings: dict[str, list[Standing]], documents: int) -> list[str]:
        if documents == 1:
            return paragraph("One document is too few to compare methods on.")
        folds = max(it.folds for each in standings.values() for it in each)
        lines = paragraph(
            f"F1 over {counted(folds, 'fold')} of {counted(documents, 'document')}, the winner first. "
            "A figure in brackets is from fewer folds, after which the choice was clear."
        )
        for field, each in standings.items():
            figures = [(it.contender.title, f"{100 * it.f1:.0f}", it.folds < folds) for it in each]
            listed = ", ".join(f"{title} ({f1})" if is_short else f"{title} {f1}" for title, f1, is_short in figures)
            lines += paragraph(f"{field}: {listed}")
        return lines
