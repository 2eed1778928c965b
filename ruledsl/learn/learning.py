"""`learn`: reads the gold, runs a method on it, and cross-validates."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.scores import Scores
from ruledsl.evaluate.scoring import Scoring, Texts, score
from ruledsl.evaluate.sides import Labels, labels_from
from ruledsl.formats.atomic import atomic_output
from ruledsl.learn.base import DRAFT, Base
from ruledsl.learn.methods import Example, Method, Product, Task, method_named
from ruledsl.limits import Limits
from ruledsl.results import Result
from ruledsl.ruleset import Functions, Ruleset
from ruledsl.wording import counted


class Learned:
    def __init__(self, product: Product, base: Base, scores: Scores | None = None) -> None:
        self.summary = product.summary
        self.scores = scores  # cross-validated, if `folds` was given
        self._product = product
        self._base = base

    @cached_property
    def ruleset(self) -> Ruleset:
        return self._base.compile(self._product.files(DRAFT, self._base.use()))

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write the rules and what lies beside them, and return the paths. None changes until all are written."""
        output = checked_output(path, self._base.file)
        files = self._product.files(output.name, self._base.use(output.parent))
        with ExitStack() as stack:
            for name, text in files.items():
                stream = stack.enter_context(atomic_output(output.with_name(name)))
                stream.write(text.encode())
                stream.flush()
        return [output.with_name(name) for name in files]


def learn(
    gold: Labels,
    *,
    method: str,
    rules: str | os.PathLike[str] | None = None,
    resolver: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    inputs: Texts | None = None,
    gold_format: str | None = None,
    functions: Functions | None = None,
    limits: Limits | None = None,
    progress: Callable[[str], object] = lambda _: None,
) -> Learned:
    """`gold` and `inputs` are as for `score`. `rules` is the file or shipped ruleset that the result builds on."""
    learner_type, base = method_named(method), Base(rules, functions, limits or Limits())
    documents = labels_from(gold, "the gold", gold_format, Inventory(), base.limits, progress)
    if not documents:
        raise UsageError("the gold has no documents")
    if folds is not None and not 2 <= folds <= len(documents):
        raise UsageError(f"{counted(len(documents), 'document')} cannot be divided into {counted(folds, 'fold')}")
    task = Task(base, resolver, seed, progress)
    learner = learner_type(task, documents)
    scoring = Scoring(learner.rules, documents, inputs=inputs)
    examples = []
    for each in scoring.gold:
        if isinstance(document := scoring.document_of(each), DocumentError):
            raise document
        examples.append(Example(each, document))
    product = learner.fit(examples)
    return Learned(product, base, None if folds is None else _cross_validated(learner, examples, folds, task))


def checked_output(path: str | os.PathLike[str], base: str | Path | None) -> Path:
    """Raises `UsageError` for what can be known before any learning."""
    output = Path(path)
    if output.suffix.lower() not in (".rules", ".json"):
        raise UsageError(f"cannot write {output}: its name must end in .rules, or in .json for a model alone")
    if output.is_dir() or not output.parent.is_dir():
        raise UsageError(f"cannot write {output}: {'it is a folder' if output.is_dir() else 'its folder is not there'}")
    if base is not None and output.resolve() == Path(base).resolve():
        raise UsageError(f"cannot write {output}: the learned rules build on that file")
    return output


def _cross_validated(learner: Method, examples: Sequence[Example], folds: int, task: Task) -> Scores:
    """Each document is read by what was learned without its fold, and all are scored together."""
    order = random.Random(task.seed).sample(range(len(examples)), len(examples))
    results: dict[int, Result] = {}
    for fold in range(folds):
        task.progress(f"fold {fold + 1} of {folds}")
        held_out = set(order[fold::folds])
        try:
            product = learner.fit([each for number, each in enumerate(examples) if number not in held_out])
        except UsageError as error:
            raise UsageError(f"without fold {fold + 1} of {folds}, {error}") from None
        rules = Learned(product, task.base).ruleset
        results.update({number: rules.process(examples[number].document) for number in held_out})
    return score([results[number] for number in sorted(results)], [each.gold for each in examples], mistakes=False)
