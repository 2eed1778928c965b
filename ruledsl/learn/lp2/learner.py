"""Learns the cascade for a field. Each stage learns from what the stages before it do to the training documents."""

from __future__ import annotations

import random
from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from ruledsl.learn.conditions import bits_of, positions_of
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.lesson import Lesson
from ruledsl.learn.lp2.generalising import Sample, Standard
from ruledsl.learn.lp2.pairing import Pairing
from ruledsl.learn.lp2.windows import Terms, Window
from ruledsl.learn.names import camel

_TAGGING = Standard(quality=0.65, doubt=0.3, support=2, kept=5)
_CONTEXTUAL = Standard(quality=0.8, doubt=0.6, support=2, kept=4)
_CORRECTING = Standard(quality=0.6, doubt=0.7, support=2, kept=1)
_SURE = 0.82  # the quality of a tagging rule whose tags are worth completing
_SHIFTS = (1, -1, 2, -2, 3, -3)


class Learner(FieldLearner):
    title = "(LP)²"

    def learn_field(self, corpus: Corpus, field: str) -> list[Part]:
        lesson = Lesson(corpus, field)
        return _Cascade(lesson, field, self.task.seed).parts(corpus.names.type(field)) if lesson.labels else []


class _Tag:
    """The begin or the end of a field. Its annotation lies on the field's first or last token."""

    def __init__(self, lesson: Lesson, field: str, is_end: bool) -> None:
        self.is_end = is_end
        self.name, self.capture, self.anchor = ("end", "last", -1) if is_end else ("begin", "first", 0)
        self.type = lesson.corpus.names.fresh(camel(f"{field} {self.name} tag"))
        self.sure_type = lesson.corpus.names.fresh(camel(f"{field} sure {self.name}"))
        self.awaited_type = lesson.corpus.names.fresh(camel(f"{field} may {self.name}"))
        self.possible = lesson.corpus.any.bits << is_end
        self.right = bits_of([each[is_end] for each in lesson.labels])
        self.judged = lesson.corpus.everywhere & ~bits_of([each[is_end] for each in lesson.optional]) | self.right
        self.placed = self.sure = 0  # by the rules so far


class _Cascade:
    def __init__(self, lesson: Lesson, field: str, seed: int) -> None:
        self.lesson, self.corpus, self.field = lesson, lesson.corpus, field
        self.chance = random.Random(seed)
        self.terms = Terms(self.corpus)
        self.pairing = Pairing(self.corpus, lesson.labels, self.corpus.names.fresh(camel(f"{field} token")))
        self.begin, self.end = self.tags = _Tag(lesson, field, False), _Tag(lesson, field, True)

    def parts(self, type: str) -> list[Part]:
        begin, end, pairing = self.begin, self.end, self.pairing
        tagging = [rule for tag in self.tags for rule in self._tagging_rules(tag)]
        made = {tag: tag.type for tag in self.tags if tag.placed}
        partners = {tag: partner for tag, partner in ((begin, end), (end, begin)) if partner.sure}
        contextual = {tag: rules for tag in partners if (rules := list(self._contextual_rules(tag, partners[tag])))}
        if not (begin.placed and end.placed):
            return []
        unpaired = [
            LearnedRule(
                pairing.awaited_pattern(partners[tag].sure_type, made.get(tag), tag.is_end),
                f"{tag.awaited_type} on it",
                name=f"no_{tag.name}",
            )
            for tag in contextual
        ]
        correcting = [rule for tag in self.tags for rule in self._correction_rules(tag)]
        paired = LearnedRule(pairing.spans_pattern(begin.type, end.type), type, name="pair")
        hidden = [begin.type, end.type, *[it.sure_type for it in partners.values()]]
        return [
            f"hidden {', '.join([*hidden, *[tag.awaited_type for tag in contextual]])}",
            pairing.definition,
            self._phase("tags", tagging, "Tagging rules mark the first and last tokens."),
            self._phase("unpaired", unpaired, "Where the missing partner of a sure tag could be.", scope=pairing.scope),
            self._phase(
                "contexts",
                [rule for rules in contextual.values() for rule in rules],
                "Contextual rules are trusted only to give a lone tag its partner.",
            ),
            self._phase("corrections", correcting, "Correction rules shift misplaced tags."),
            self._phase("spans", [paired], "Each begin tag pairs with the next end tag.", "longest", pairing.scope),
        ]

    def _tagging_rules(self, tag: _Tag) -> Iterator[LearnedRule]:
        windows = self._windows(tag, tag.possible & tag.judged, tag.right, _TAGGING)
        for number, (window, hits, quality) in enumerate(windows, 1):
            tag.placed |= hits
            rule = self._rule(tag, f"{tag.name}_{number}", window.source({tag.anchor: (tag.capture, "")}), hits)
            if quality >= _SURE:
                tag.sure |= hits
                rule = replace(rule, actions=f"{rule.actions}, {tag.sure_type} on {tag.capture}")
            yield rule

    def _contextual_rules(self, tag: _Tag, partner: _Tag) -> Iterator[LearnedRule]:
        """They learn near every labelled partner, since few partners are left alone in the training documents."""
        awaited = self.pairing.awaited(partner.sure, tag.placed, tag.is_end)
        reach = self.pairing.ends_for if tag.is_end else self.pairing.begins_for
        near = awaited | bits_of([point for each in self.lesson.labels for point in reach(each[not tag.is_end])])
        for number, (window, hits, _) in enumerate(self._windows(tag, near & tag.judged, tag.right, _CONTEXTUAL), 1):
            tag.placed |= hits & awaited
            pattern = window.source({tag.anchor: (tag.capture, tag.awaited_type)})
            name = f"{'close' if tag.is_end else 'open'}_{number}"
            yield self._rule(tag, name, pattern, hits & near, note="counted near partners")

    def _correction_rules(self, tag: _Tag) -> list[LearnedRule]:
        rules: list[LearnedRule] = []
        for shift in _SHIFTS:
            mendable = _shifted(tag.right, -shift) & ~tag.right
            for window, hits, _ in self._windows(tag, tag.placed & tag.judged, mendable, _CORRECTING, shift):
                moved = _shifted(hits & tag.placed, shift)
                pattern = window.source({tag.anchor: ("wrong", tag.type), tag.anchor + shift: (tag.capture, "")})
                rules.append(self._rule(tag, f"shift_{tag.name}_{len(rules) + 1}", pattern, moved, "remove wrong, "))
        return rules

    def _windows(
        self, tag: _Tag, among: int, right: int, standard: Standard, shift: int = 0
    ) -> Iterator[tuple[Window, int, float]]:
        """Patterns that pick the right points from among these, with all the points where they hold, and quality."""
        if not shift:
            caution, support = self.lesson.caution, self.lesson.least_support
            standard = Standard(standard.quality, standard.doubt * caution, support, ceil(standard.kept * caution))
        if (among & right).bit_count() >= standard.support:
            sample = Sample(self.terms, tag.anchor, positions_of(among & right), positions_of(among & ~right))
            for each in sample.rules(standard, self.chance):
                window = Window(self.corpus, each.terms, [tag.anchor, tag.anchor + shift])
                yield window, window.points(), each.quality

    def _rule(self, tag: _Tag, name: str, pattern: str, hits: int, removal: str = "", note: str = "") -> LearnedRule:
        right = set(positions_of(hits & tag.right).tolist())
        example = next((self.corpus.example(each) for each in self.lesson.labels if each[tag.is_end] in right), "")
        actions = f"{removal}{tag.type} on {tag.capture}"
        return LearnedRule(pattern, actions, len(right), (hits & tag.judged).bit_count(), example, name, note)

    def _phase(
        self, name: str, rules: list[LearnedRule], note: str, mode: str = "all", scope: str = "document"
    ) -> LearnedPhase:
        return LearnedPhase(self.corpus.names.fresh(f"{self.field}_{name}"), rules, mode, scope, note)


def _shifted(points: int, shift: int) -> int:
    return points << shift if shift > 0 else points >> -shift
