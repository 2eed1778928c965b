"""Writes the compressed rule base for a field as one phase."""

from __future__ import annotations

from collections.abc import Iterable

from ruledsl.learn.conditions import Extent, in_context
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.fitted import Fitted, Lesson, leftmost_longest
from ruledsl.learn.rapier.compressing import Compressor


class Learner(FieldLearner):
    title = "RAPIER"

    def learn_field(self, corpus: Corpus, field: str) -> list[Part]:
        return fit(corpus, field, seed=self.task.seed).parts


def fit(corpus: Corpus, field: str, documents: Iterable[int] | None = None, seed: int = 0) -> Fitted:
    """Learns from the documents of these numbers, or all."""
    lesson = Lesson(corpus, field, documents)
    labels, made = set(lesson.labels), corpus.names.type(field)
    rules: list[LearnedRule] = []
    matches: set[Extent] = set()
    for member in Compressor(lesson, seed).rules():
        patterns = [each.elements for each in member.rule]
        found = corpus.matches(*patterns)
        hits = [each for each in leftmost_longest(found) if lesson.is_taught[each[0]] and each not in lesson.optional]
        if right := [each for each in hits if each in labels]:
            matches.update(found)
            rules.append(LearnedRule(in_context(*patterns), made, len(right), len(hits), corpus.example(right[0])))
    phase = LearnedPhase(corpus.names.fresh(f"{field}_fillers"), rules)
    return Fitted([phase] if rules else [], leftmost_longest(matches))
