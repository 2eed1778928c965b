"""Scores a method on documents that it did not learn from."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence

import msgspec

from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.evaluate.forms.responses import FillForms
from ruledsl.evaluate.forms.scoring import are_forms, score_forms
from ruledsl.evaluate.forms.verdicts import FormScores
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.scores import Scores
from ruledsl.evaluate.scoring import score
from ruledsl.formats.forms import Form
from ruledsl.learn.base import DRAFT
from ruledsl.learn.draft import Draft
from ruledsl.learn.methods import Example, Method, Product, Task
from ruledsl.results import Result
from ruledsl.ruleset import Ruleset


def is_empty(product: Product) -> bool:
    return isinstance(product, Draft) and product.is_empty


def cross_validated(
    learner: Method, examples: Sequence[Example], folds: int, task: Task, as_forms: bool
) -> tuple[Scores | FormScores, Scores | None]:
    """Each document is read by what was learned without its fold, and all are scored together."""
    order = random.Random(task.seed).sample(range(len(examples)), len(examples))
    results: dict[int, Result | Labelled] = {}
    for fold in range(folds):
        task.progress(f"fold {fold + 1} of {folds}")
        held_out = set(order[fold::folds])
        try:
            product = learner.fit([each for number, each in enumerate(examples) if number not in held_out])
        except UsageError as error:
            raise UsageError(f"without fold {fold + 1} of {folds}, {error}") from None
        rules = learner.rules if is_empty(product) else task.base.compile(product.files(DRAFT, task.base.use()))
        read = _form_filler(rules) if as_forms else rules.process
        for number in held_out:
            results[number] = read(examples[number].document)
            results[number].id = number  # the gold's own ids may repeat
    found = [results[number] for number in sorted(results)]
    gold = [msgspec.structs.replace(each.gold, id=number) for number, each in enumerate(examples)]
    if as_forms:
        return score_forms(found, gold, mistakes=False), None
    scores = score(found, gold, mistakes=False)
    return scores, score(found, gold, once=True, mistakes=False) if scores.annotations else None


def fills_forms(learned: Ruleset, base: Ruleset, gold: list[Labelled]) -> bool:
    """Whether the learned rules serve the base's `form`, and the gold is in that layout."""
    if not (base.program.form and are_forms(gold)):
        return False
    return len(learned.program.templates) == len(base.program.templates)


def _form_filler(rules: Ruleset) -> Callable[[Document], Labelled]:
    form = Form(rules.program)
    fill = FillForms(rules, form, False)
    return lambda document: msgspec.structs.replace(fill(document), form=dict(enumerate(form.labels, 2)))
