"""`learn`: reads the gold, runs a method on it, and cross-validates."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.forms.verdicts import FormScores
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.scores import Scores
from ruledsl.evaluate.scoring import Scoring, Texts
from ruledsl.evaluate.sides import Labels, labels_from
from ruledsl.evaluate.texts import file_of
from ruledsl.formats.atomic import atomic_output
from ruledsl.learn.base import DRAFT, Base, BaseRules
from ruledsl.learn.cross_validation import cross_validated, fills_forms, is_empty
from ruledsl.learn.draft import Draft
from ruledsl.learn.methods import Example, Product, Task, method_named, usual_method, usual_spelling
from ruledsl.learn.review import Review
from ruledsl.learn.unjudged import ready_to_learn
from ruledsl.limits import Limits
from ruledsl.ruleset import Functions, Ruleset
from ruledsl.wording import counted


class Learned:
    def __init__(self, product: Product, base: Base, examples: Sequence[Example] = ()) -> None:
        self.summary = product.summary
        self.scores: Scores | FormScores | None = None  # cross-validated, if `folds` was given
        self.scores_once: Scores | None = None  # the same, with each name counted once a document
        self.warnings: list[str] = []
        self._product = product
        self._base = base
        self._examples = examples

    @cached_property
    def ruleset(self) -> Ruleset:
        return self._base.compile(self._product.files(DRAFT, self._base.use()))

    @property
    def source(self) -> str:
        """The rules, as a file in the working folder would have them."""
        return self._product.files(DRAFT, self._base.use(Path()))[DRAFT]

    def review(self) -> Review:
        """Its decisions hold for `ruleset`, `source` and `save` as soon as they are made."""
        if not isinstance(self._product, Draft):
            raise UsageError("only patterns can be reviewed, and this method learns none")
        return Review(self._product, self._base, self._examples, self._replace)

    def files(self, path: str | os.PathLike[str]) -> dict[Path, str]:
        """What `save` would write. Raises `UsageError` if that would replace anything that was learned from."""
        output = checked_output(path, self._base.file)
        files = self._product.files(output.name, self._base.use(output.parent))
        read = {file_of(side) for each in self._examples for side in (each.gold, each.document)}
        for name in files:
            check_unread(output.with_name(name), [*read, *self._base.files()])
        return {output.with_name(name): text for name, text in files.items()}

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write the rules and what lies beside them, and return the paths. None changes until all are written."""
        files = self.files(path)
        with ExitStack() as stack:
            for file, text in files.items():
                stream = stack.enter_context(atomic_output(file))
                stream.write(text.encode())
                stream.flush()
        return list(files)

    def _replace(self, product: Product) -> None:
        self._product, self.summary = product, product.summary
        vars(self).pop("ruleset", None)


def learn(
    gold: Labels,
    *,
    method: str | None = None,
    rules: BaseRules = None,
    resolver: str | None = None,
    folds: int | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    inputs: Texts | None = None,
    gold_format: str | None = None,
    functions: Functions | None = None,
    limits: Limits | None = None,
    progress: Callable[[str], object] = lambda _: None,
    warn: Callable[[str], object] = lambda _: None,
) -> Learned:
    """`gold` and `inputs` are as for `score`. `rules` is the file or shipped ruleset that the result builds on."""
    warnings: list[str] = []

    def warn_once(message: str) -> None:
        if message not in warnings:
            warnings.append(message)
            warn(message)

    method = usual_spelling(method) if method is not None else "coref" if resolver else None
    if resolver and method != "coref":
        raise UsageError(f"a resolver is chosen only for the method `coref`, and not for `{method}`")
    base = Base(rules, functions, limits or Limits())
    if tolerance is not None and not 0 <= tolerance <= 1:
        raise UsageError(f"the tolerance is a share of a rule's hits, from 0 to 1, and not {tolerance}")
    read = getattr(method and method_named(method), "read_gold", labels_from)
    documents = read(gold, "the gold", gold_format, Inventory(), base.limits, warn_once)
    if not documents:
        raise UsageError("the gold has no documents")
    chosen = method_named(method or usual_method(documents))
    documents = ready_to_learn(documents, getattr(chosen, "takes_pending", False), warn_once)
    if not documents:
        raise UsageError("there is nothing to learn from: the audit has no decisions")
    if folds is not None and not 2 <= folds <= len(documents):
        raise UsageError(f"{counted(len(documents), 'document')} cannot be divided into {counted(folds, 'fold')}")
    task = Task(base, resolver, seed, progress, warn_once, tolerance)
    learner = chosen(task, documents)
    scoring = Scoring(learner.rules, documents, inputs=inputs)
    examples = []
    for each in scoring.gold:
        if isinstance(document := scoring.document_of(each), DocumentError):
            raise document
        examples.append(Example(each, document))
    product = learner.fit(examples)
    if is_empty(product):
        raise UsageError(
            "no rule was right often enough to keep: the labels are too few or too inconsistent for this method. "
            "Label more documents, and every occurrence in each"
        )
    learned = Learned(product, base, examples)
    if folds is not None:
        as_forms = fills_forms(learned.ruleset, learner.rules, documents)
        learned.scores, learned.scores_once = cross_validated(learner, examples, folds, task, as_forms)
    learned.warnings = warnings
    return learned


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


def check_unread(output: Path, read: Iterable[str | Path]) -> None:
    if os.path.exists(output) and any(os.path.exists(each) and output.samefile(each) for each in read):
        raise UsageError(f"cannot write {output}: it is also to be read")
