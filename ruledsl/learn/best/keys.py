"""For answer keys: chooses between learning the slots as fields and learning from clause structure."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from ruledsl.errors import UsageError
from ruledsl.evaluate.scoring import score
from ruledsl.learn.base import DRAFT
from ruledsl.learn.draft import Draft
from ruledsl.learn.methods import Example, Product, Task

Fitter: TypeAlias = Callable[[Sequence[Example]], Product]

_FEWEST_DOCUMENTS = 12  # that can be divided to any purpose
_MOST_CHARACTERS = 500_000
_GOOD_ENOUGH = 80  # an F1 at which nothing is parsed


def better_draft(as_fields: Fitter, from_clauses: Fitter, examples: Sequence[Example], task: Task) -> Draft:
    """Each learns from two thirds of a sample, and is scored on the rest."""
    try:
        draft = _draft(as_fields, examples)
    except UsageError as refusal:
        try:
            return _draft(from_clauses, examples)
        except UsageError:
            raise refusal from None
    if len(examples) < _FEWEST_DOCUMENTS:
        return draft
    sample: list[Example] = []
    size = 0
    for each in random.Random(task.seed).sample(examples, len(examples)):
        if len(sample) < _FEWEST_DOCUMENTS or size < _MOST_CHARACTERS:
            sample.append(each)
            size += len(each.document.text)
    task.progress("comparing with rules on clause structure")
    f1 = _held_out_f1(as_fields, sample, task)
    return (
        _draft(from_clauses, examples) if f1 < _GOOD_ENOUGH and _held_out_f1(from_clauses, sample, task) > f1 else draft
    )


def _draft(fit: Fitter, examples: Sequence[Example]) -> Draft:
    draft = fit(examples)
    assert isinstance(draft, Draft)
    return draft


def _held_out_f1(fit: Fitter, sample: Sequence[Example], task: Task) -> float:
    held_out, training = sample[: len(sample) // 3], sample[len(sample) // 3 :]
    try:
        draft = _draft(fit, training)
    except UsageError:
        return 0.0
    if draft.is_empty:
        return 0.0
    rules = task.base.compile(draft.files(DRAFT, task.base.use()))
    results = [rules.process(each.document) for each in held_out]
    for number, result in enumerate(results):
        result.id = number  # the gold's own ids may repeat
    return score(results, [replace(each.gold, id=n) for n, each in enumerate(held_out)], mistakes=False).micro.f1
