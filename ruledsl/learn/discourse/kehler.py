"""Fits the weights of `merge ... by probability`: a logistic regression over the pairs that the merge would weigh."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ruledsl.engine.document import Document
from ruledsl.engine.templates.merge import Merging
from ruledsl.errors import UsageError
from ruledsl.evaluate.labels import Labelled
from ruledsl.extras import import_extra
from ruledsl.learn.discourse.keys import Matching, Target
from ruledsl.learn.discourse.reading import FEWEST, DiscourseLearner, quote
from ruledsl.learn.draft import Draft, LearnedRule
from ruledsl.learn.escaping import string
from ruledsl.learn.methods import Example, Task
from ruledsl.program.merge_cues import default_weights
from ruledsl.program.program import Merge
from ruledsl.wording import counted

_PULL = 0.5  # of each weight towards its default, so a cue that is seldom seen stays near it
_ROUNDS = 50


class _Pair(NamedTuple):
    cues: list[str]  # as they are written in rules
    is_one: bool
    example: str


class Learner(DiscourseLearner[list[_Pair]]):
    title = "Kehler's model"

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        super().__init__(task, gold)
        self.stage_count -= len(self.targets)
        program = self.rules.program
        self._merges = {each.template: each for each in program.stages[self.stage_count :] if isinstance(each, Merge)}
        self._relations = {number: 0.0 for number, each in enumerate(program.relations) if each.arity in (1, 2)}

    def probe(self) -> str:
        return "\n".join(f"merge {target.name} by probability" for target in self.targets)

    def observe(self, target: Target, matching: Matching, document: Document) -> list[_Pair]:
        merge, relations = self._merges[target.type_id], document.program.relations
        assert merge.model is not None
        return [
            _Pair(
                [*map(string, pair.cues), *[relations[each].name for each in pair.relations]],
                is_one,
                quote(pair.later, document),
            )
            for pair in Merging(merge, document).pairs(replace(merge.model, relations=self._relations))
            if (is_one := matching.are_one(pair.earlier, pair.later)) is not None
        ]

    def fit(self, examples: Sequence[Example]) -> Draft:
        pairs = {it.name: [pair for each in self.notes_on(examples, it) for pair in each] for it in self.targets}
        parts = [self._merge(each, pairs[each.name]) for each in self.targets if len(pairs[each.name]) >= FEWEST]
        count = counted(sum(map(len, pairs.values())), "pair")
        if not parts:
            raise UsageError(
                f"the keys say of only {count} of compatible templates whether they are one, and {FEWEST} are needed: "
                "the rules must leave their templates unmerged, with strings that the keys have"
            )
        summary = f"the weights of {self.title}, from {count} in {counted(len(examples), 'document')}"
        return Draft(self.names, parts, summary)

    def _merge(self, target: Target, pairs: list[_Pair]) -> str:
        defaults = {string(cue): each for cue, each in default_weights(self.program.templates[target.type_id]).items()}
        hits = Counter(cue for pair in pairs for cue in pair.cues)
        cues = [cue for cue in defaults if cue in hits] + sorted(hits.keys() - defaults.keys())
        entries = []
        for cue, weight in zip(cues, _fitted(pairs, cues, [defaults.get(cue, 0.0) for cue in cues]), strict=True):
            right = [pair for pair in pairs if pair.is_one and cue in pair.cues]
            figures = LearnedRule("", "", len(right), hits[cue], right[0].example if right else "")
            entries.append("\n".join([*figures.comments(), f"{cue} = {round(weight, 2) + 0.0:.2f}"]))
        note = "# Support counts the pairs with the cue that are one. A cue that no pair had keeps its default weight."
        return "\n".join([note, f"merge {target.name} by probability {{", "\n\n".join(entries), "}"])


def _fitted(pairs: list[_Pair], cues: list[str], defaults: list[float]) -> list[float]:
    """Newton's method, in steps of at most 1. Libraries pull weights towards 0, and not towards a prior."""
    numpy = import_extra("numpy", "learn", "learning")
    matrix = numpy.array([[cue in pair.cues for cue in cues] for pair in pairs], dtype=float)
    labels, weights = numpy.array([pair.is_one for pair in pairs]), numpy.array(defaults)
    for _ in range(_ROUNDS):
        chances = (1 + numpy.tanh(matrix @ weights / 2)) / 2
        slope = matrix.T @ (chances - labels) + _PULL * (weights - defaults)
        curvature = (matrix.T * (chances * (1 - chances))) @ matrix + _PULL * numpy.eye(len(cues))
        step = numpy.linalg.solve(curvature, slope)
        weights -= step / max(1.0, abs(step).max())
    return [float(each) for each in weights]
