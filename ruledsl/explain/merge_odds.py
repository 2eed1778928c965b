"""Puts into words what a merge by probability weighed."""

from __future__ import annotations

from collections import defaultdict
from math import tanh

from ruledsl.engine.document import Document
from ruledsl.engine.templates.cues import UNIT, Pair
from ruledsl.engine.templates.likeliest import Likeliest
from ruledsl.engine.templates.merge import MergeRunner
from ruledsl.engine.values import Template
from ruledsl.explain.wording import Wording
from ruledsl.program.program import MergeModel


class MergeOdds:
    """Made straight after the stage has run."""

    def __init__(self, likeliest: Likeliest, model: MergeModel) -> None:
        self._folded_by = likeliest.folded_by
        self._model = model
        self._between: defaultdict[frozenset[Template], list[Pair]] = defaultdict(list)
        self._inside: defaultdict[Template, list[Pair]] = defaultdict(list)  # by the later template
        for pair in likeliest.pairs:
            ends = frozenset([pair.earlier.survivor(), pair.later.survivor()])
            (self._between[ends] if len(ends) == 2 else self._inside[pair.later]).append(pair)

    def for_merging(self, folded: Template, words: Wording) -> list[str]:
        configuration = self._folded_by.get(folded)
        if configuration is None:  # it merged because its holder did
            return []
        whole = f"the likeliest of {configuration.rivals} configurations, with probability"
        return [f"{whole} {configuration.probability:.2f}", *self._described(self._inside[folded], words)]

    def against_merging(self, first: Template, second: Template, words: Wording) -> list[str]:
        return self._described(self._between[frozenset([first, second])], words)

    def _described(self, pairs: list[Pair], words: Wording) -> list[str]:
        return [
            f"{_named(pair.earlier, words)} and {_named(pair.later, words)} are one with probability "
            f"{(1 + tanh(pair.odds / UNIT / 2)) / 2:.2f}: {self._weights(pair, words)}"
            for pair in pairs
        ]

    def _weights(self, pair: Pair, words: Wording) -> str:
        weights = [(cue, self._model.cues[cue]) for cue in pair.cues]
        weights += [(words.program.relations[each].name, self._model.relations[each]) for each in pair.relations]
        return ", ".join(f"{cue} {weight:+g}" for cue, weight in weights if weight) or "no cue has weight"


def run_with_odds(runner: MergeRunner, document: Document) -> MergeOdds | None:
    likeliest, model = runner.merge(document), runner.stage.model
    return MergeOdds(likeliest, model) if likeliest and model else None


def _named(template: Template, words: Wording) -> str:
    return words.placed(template.places[0]) if template.places else words.template(template)
