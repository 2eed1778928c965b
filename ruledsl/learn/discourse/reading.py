"""What Wrap-Up and Kehler's method have in common: the rules to build on, and one run of them for each document."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, TypeVar

from ruledsl.collector import collector_paused
from ruledsl.engine.document import Document
from ruledsl.engine.templates.slots import place_of
from ruledsl.engine.values import Template
from ruledsl.errors import UsageError
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.base import DRAFT
from ruledsl.learn.discourse.keys import Matching, Target, targets_of
from ruledsl.learn.escaping import in_brackets
from ruledsl.learn.methods import Example, Task
from ruledsl.learn.names import Names

FEWEST = 5  # labelled cases to learn from
_REPORT_EVERY = 200

Notes = TypeVar("Notes")


class DiscourseLearner(Generic[Notes]):
    """A `Method`, once it has a `title`, `probe`, `observe` and `fit`."""

    title = ""

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        base = task.base.load()
        if base is None:
            raise UsageError(f"{self.title} decides about templates: name the rules that start them with `--with`")
        self.task = task
        self.program = base.program
        self.names = Names(base, [])
        self.targets = targets_of(base.program, gold)
        probe = self.probe()
        self.rules = task.base.compile({DRAFT: f"{task.base.use()}\n{probe}"})
        self.stage_count = len(self.rules.program.stages)  # those that are run
        self._notes: dict[int, dict[str, Notes]] = {}  # by the example's identity, since folds share them

    def probe(self) -> str:
        """The statements that follow the base while it is observed."""
        raise NotImplementedError

    def observe(self, target: Target, matching: Matching, document: Document) -> Notes:
        raise NotImplementedError

    def notes_on(self, examples: Sequence[Example], target: Target) -> list[Notes]:
        for number, example in enumerate(examples):
            if id(example) not in self._notes:
                if number % _REPORT_EVERY == 0:
                    self.task.progress(f"{self.title}: reading document {number + 1:,} of {len(examples):,}")
                self._notes[id(example)] = self._observed(example)
        return [self._notes[id(example)][target.name] for example in examples]

    def _observed(self, example: Example) -> dict[str, Notes]:
        with self.rules.running(example.document) as (runner, arguments), collector_paused():
            evaluator = runner.open(*arguments)
            for stage in runner.stages[: self.stage_count]:
                stage.run(evaluator)
            document = evaluator.document
            return {it.name: self.observe(it, Matching(it, example.gold, document), document) for it in self.targets}


def quote(template: Template, document: Document) -> str:
    place = place_of(template)
    return "" if place is None else in_brackets(document.text, place.start, place.end)
