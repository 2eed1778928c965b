"""Writes the compressed rule base for a field as one phase."""

from __future__ import annotations

from ruledsl.learn.conditions import in_context
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.lesson import Lesson
from ruledsl.learn.rapier.compressing import Compressor
from ruledsl.overlaps import leftmost_longest


class Learner(FieldLearner):
    title = "RAPIER"

    def learn_field(self, corpus: Corpus, field: str) -> list[Part]:
        lesson = Lesson(corpus, field)
        labels, made = set(lesson.labels), corpus.names.type(field)
        rules: list[LearnedRule] = []
        for member in Compressor(lesson, self.task.seed).rules():
            patterns = [each.elements for each in member.rule]
            hits = [each for each in leftmost_longest(corpus.matches(*patterns)) if each not in lesson.optional]
            if right := [each for each in hits if each in labels]:
                rules.append(LearnedRule(in_context(*patterns), made, len(right), len(hits), corpus.example(right[0])))
        phase = LearnedPhase(corpus.names.fresh(f"{field}_fillers"), rules)
        return [phase] if rules else []
