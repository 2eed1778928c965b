"""The method `coref`, and the ruleset that it writes round a model."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from ruledsl.diagnostics import listing
from ruledsl.errors import UsageError
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.base import DRAFT, quoted
from ruledsl.learn.coref.resolvers import SEARCHES, Training, blank_model
from ruledsl.learn.methods import Example, Task
from ruledsl.program.models import CorefModel, write_model
from ruledsl.program.program import Coref
from ruledsl.ruleset import Ruleset
from ruledsl.wording import counted

_USUAL_BASE = "use std.coref"
_REPLACED = ("descriptions", "hypernyms", "pronouns")  # the sieves whose work the model takes over
_SPARE_SIEVES = {"name": "names", "noun": "descriptions", "pronoun": "pronouns"}


class Resolver:
    def __init__(self, model: CorefModel, options: list[str], disabled: list[str], summary: str) -> None:
        self.summary = summary
        self._model = model
        self._options = options
        self._disabled = disabled

    def files(self, name: str, use: str) -> dict[str, str]:
        if name.lower().endswith(".json"):
            return {name: write_model(self._model)}
        model_name = f"{PurePath(name).stem}.model.json"
        lines = [f"# Learned by ruledsl: {self.summary}.", "", use or _USUAL_BASE, "", "extend coref {"]
        lines += [f"  {option}" for option in (*self._options, f"model {quoted(model_name)}")]
        lines += ["}", *[f"\ndisable coref.{sieve}" for sieve in self._disabled]]
        return {name: "\n".join(lines) + "\n", model_name: write_model(self._model)}


class Learner:
    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        self._task = task
        self._resolver = (task.resolver or "ranker").replace("_", "-")
        if self._resolver not in SEARCHES:
            raise UsageError(f"`{task.resolver}` is not a resolver: write {listing(SEARCHES, 'or')}")
        if not any(each.pairs or any(len(chain) > 1 for chain in each.chains or ()) for each in gold):
            raise UsageError("the gold labels no coreference: learning a resolver needs chains of two or more mentions")
        self._options: list[str] = []
        self._replaced: list[str] = []
        if (base := task.base.load()) is not None:
            self._place_among(_last_coref(base, task.base.name))
        elif self._resolver != "ranker":  # as in their papers, these make every link
            self._options = ["sieves learned"]
        blank = Resolver(blank_model(SEARCHES[self._resolver]), self._options, self._replaced, "")
        self.rules = task.base.compile(blank.files(DRAFT, task.base.use()))

    def fit(self, examples: Sequence[Example]) -> Resolver:
        training = Training(self.rules, examples, SEARCHES[self._resolver], self._task)
        model = training.model()
        summary = f"{self._resolver}, from {counted(training.links, 'link')} in {counted(len(examples), 'document')}"
        # What the gold taught nothing about is left to the built-in sieves.
        kinds = {kind for forest in model.forests for kind in forest.anaphors}
        spare = [sieve for kind, sieve in _SPARE_SIEVES.items() if kind not in kinds]
        if "algorithm learned" in self._options:
            spare = []
        elif "sieves learned" not in self._options:
            spare = [sieve for sieve in spare if sieve != "names"]
        options = [f"add {sieve} {'before' if sieve == 'names' else 'after'} learned" for sieve in spare]
        return Resolver(model, self._options + options, [each for each in self._replaced if each not in spare], summary)

    def _place_among(self, stages: list[Coref]) -> None:
        sieves: list[str] = [sieve for stage in stages for sieve in stage.sieves]
        if "learned" in sieves:
            return
        if stages[0].mentions is None or stages[0].algorithm == "learned":
            self._options = ["algorithm learned"] + ["add pronouns"] * ("pronouns" not in sieves)
        else:
            self._replaced = [sieve for sieve in sieves if sieve in _REPLACED]
            self._options = [f"add learned before {self._replaced[0]}" if self._replaced else "add learned"]


def _last_coref(rules: Ruleset, name: str | None) -> list[Coref]:
    stages = [stage for stage in rules.program.stages if isinstance(stage, Coref)]
    if not stages:
        raise UsageError(f"{name} has no `coref` statement for the resolver to serve: add one, or `use std.coref`")
    return stages[max(number for number, stage in enumerate(stages) if stage.is_first) :]
