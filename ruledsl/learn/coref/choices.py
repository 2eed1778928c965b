"""Runs the rules over labelled documents, and records each choice that the learned sieve faces."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ruledsl.engine.coref.algorithms.nearest import most_prominent
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.learned.chooser import Model, kind_of
from ruledsl.engine.coref.markables import PRONOUN, Markable
from ruledsl.engine.coref.resolver import CorefRunner
from ruledsl.learn.coref.answers import Answer, Answers
from ruledsl.learn.methods import Example
from ruledsl.ruleset import Ruleset

_REPORTED_SHARES = 4


class Choice(NamedTuple):
    kind: str  # of anaphor
    first_row: int
    answer: Answer


class Choices:
    def __init__(self) -> None:
        self.all: list[Choice] = []
        self.values = array("i")  # row after row, one for each candidate
        self.row_count = 0

    def add(self, kind: str, rows: list[list[int]], answer: Answer) -> None:
        self.all.append(Choice(kind, self.row_count, answer))
        self.row_count += len(rows)
        for row in rows:
            self.values.extend(row)

    def matrix(self, numpy: Any) -> Any:
        return numpy.frombuffer(self.values, dtype=numpy.intc).reshape(self.row_count, -1)


class _Teacher:
    def __init__(self, example: Example, choices: Choices, follows_gold: bool) -> None:
        self._gold = example.gold
        self._choices = choices
        self._follows_gold = follows_gold
        self._answers: Answers | None = None

    def __call__(
        self,
        discourse: Discourse,
        anaphor: Markable,
        candidates: list[Markable],
        rows: list[list[int]],
        chosen: Markable | None,
    ) -> Markable | None:
        self._answers = self._answers or Answers(self._gold, discourse)
        answer = self._answers.about(anaphor, candidates)
        if answer is not None:
            self._choices.add(kind_of(anaphor), rows, answer)
        if not self._follows_gold:
            return chosen
        if answer is None:
            fitting = [each for each in candidates if each.index < anaphor.index and discourse.fits(anaphor, each)]
            return most_prominent(anaphor, fitting) if anaphor.form == PRONOUN else None
        return candidates[answer.right.index(True)] if answer.is_link else None


def record_choices(
    rules: Ruleset, examples: Sequence[Example], model: Model, follows_gold: bool, progress: Callable[[str], object]
) -> Choices:
    """`model` takes the place of the last `coref`'s. Later choices see the links of the gold, or else the model's."""
    choices, step = Choices(), max(50, len(examples) // _REPORTED_SHARES + 1)
    for number, example in enumerate(examples):
        if number % step == 0:
            progress(f"reading document {number + 1:,} of {len(examples):,}")
        model.teacher = _Teacher(example, choices, follows_gold)
        with rules.running(example.document) as (runner, arguments):
            learners = [each for each in runner.stages if isinstance(each, CorefRunner) and each.sieves.model]
            learners[-1].sieves.model = model
            evaluator = runner.open(*arguments)
            for stage in runner.stages[: runner.stages.index(learners[-1]) + 1]:
                stage.run(evaluator)
    return choices
