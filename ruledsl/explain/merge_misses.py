"""Why templates did not merge: compares each that is left with those just before it."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.engine.templates.conditions import Conditions
from ruledsl.engine.templates.filling import blank_template
from ruledsl.engine.templates.merge import MOST_WEIGHED, MergeRunner
from ruledsl.engine.templates.slots import held_values, place_of
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Template
from ruledsl.explain.data import Miss, Reason, WhyNot
from ruledsl.explain.merge_odds import run_with_odds
from ruledsl.explain.question import Question
from ruledsl.explain.written import lines_of

_MOST_COMPARED = 20
_NO_OBSTACLE = 1_000


class MergeMisses:
    def __init__(self, question: Question, runner: MergeRunner, stage: int) -> None:
        self._question = question
        self._words = question.words
        self._merge = merge = runner.stage
        self._source = lines_of(question.written.stages[stage])
        document = question.words.document
        self._templates = [each for each in document.live_templates() if each.type_id == merge.template]
        self._conditions = Conditions(merge, document)
        self._odds = run_with_odds(runner, document)

    def answer(self) -> WhyNot:
        words, most, touches = self._words, self._question.most, self._question.region.touches
        left = [each for each in self._templates if each.merged_into is None]
        folded = [each for each in self._templates if each.merged_into and touches(*each.survivor().places)]
        pairs = [
            (list(self._obstacles(earlier, later)), earlier, later)
            for index, later in enumerate(left)
            for earlier in reversed(left[max(0, index - _MOST_COMPARED) : index])
            if touches(*earlier.places, *later.places)
        ]
        pairs.sort(key=lambda pair: len(pair[0]))
        matches = [
            Reason(
                "merge",
                f"merged {words.template(each)} into {words.template(each.survivor())}",
                words.excerpt(place_of(each)),
            )
            for each in folded[:most]
        ]
        notes = [f"each template was compared with only the {_MOST_COMPARED} before it"] * (
            len(left) > _MOST_COMPARED + 1
        )
        misses = [self._miss(*pair) for pair in pairs[:most]]
        return WhyNot(
            f"the merge at {self._merge.place}", self._source, len(folded), matches, len(pairs), misses, notes
        )

    def _miss(self, obstacles: list[str], earlier: Template, later: Template) -> Miss:
        words = self._words
        says = f"{words.template(later)} stays apart from {words.template(earlier)}"
        hints = obstacles or self._other_causes(earlier, later)
        nearness = _NO_OBSTACLE - len(obstacles)
        return Miss(self._question.id, "merge", nearness, says, words.excerpt(place_of(later)), hints=hints)

    def _other_causes(self, earlier: Template, later: Template) -> list[str]:
        if self._odds is None:
            return ["they agree only since other merges changed them: a second `merge` would join them"]
        unweighed = f"they were not weighed: a template is, against the {MOST_WEIGHED} nearest that it may join"
        return self._odds.against_merging(earlier, later, self._words) or [unweighed]

    def _obstacles(self, earlier: Template, later: Template) -> Iterator[str]:
        words, merge, document = self._words, self._merge, self._words.document
        for index, slot in enumerate(words.program.templates[merge.template].slots):
            ours, theirs = held_values(earlier.slots[index]), held_values(later.slots[index])
            if not ours or not theirs:
                if index in merge.on:
                    which = "the later" if ours else "the earlier" if theirs else "both"
                    yield f"the merge is `on {slot.name}`, which is unset in {which}"
            elif slot.is_many:
                if index in merge.on and set(map(document.key, ours)) != set(map(document.key, theirs)):
                    yield f"the merge is `on {slot.name}`, in which they hold different values"
            elif not Unifier(document).are_compatible(self._only(earlier, index), self._only(later, index)):
                fills = words.fill(later, index, theirs[0]), words.fill(earlier, index, ours[0])
                yield f"`{slot.name}` differs: {fills[0]} against {fills[1]}"
        sentence_of = document.sentence_of
        gaps = [
            max(sentence_of(b.first) - sentence_of(a.last - 1), sentence_of(a.first) - sentence_of(b.last - 1))
            for a in earlier.places
            for b in later.places
        ]
        if merge.within is not None and gaps and (gap := min(gaps)) > merge.within:
            yield f"they lie {gap} sentence{'s' * (gap != 1)} apart, and the merge is `within {merge.within}`"
        yield from self._facts_against(earlier, later)

    def _facts_against(self, earlier: Template, later: Template) -> Iterator[str]:
        conditions = self._conditions
        for word, relations in (("where", conditions.where), ("unless", conditions.unless)):
            for related in relations:
                if related.is_of_pairs:
                    holds, subject = earlier in related.survivors_with(later), "the two"
                else:
                    holds, subject = later in related.partners, "the later"
                if holds == (word == "unless"):
                    yield f"the merge is `{word} {related.name}`, which {'holds' if holds else 'fails'} for {subject}"

    def _only(self, template: Template, index: int) -> Template:
        stand_in = blank_template(self._words.document, template.type_id, template.origin, False)
        stand_in.slots[index] = template.slots[index]
        return stand_in
