"""`ruledsl.compare`: the evaluation workbench of Barbu and Mitkov, in which only the resolver varies."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from ruledsl.diagnostics import listing
from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.coreference.resolvers import ALGORITHMS, open_model, shipped_models, with_resolver
from ruledsl.evaluate.coreference.scorer import ChainScorer
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.scores import CoreferenceScores, GapScores, Settings
from ruledsl.evaluate.scoring import Scoring, Texts
from ruledsl.evaluate.sides import Labels
from ruledsl.formats.writers.choice import split_names
from ruledsl.loading import load
from ruledsl.parallel import process_all
from ruledsl.program.models import CorefModel
from ruledsl.program.program import Algorithm, Coref
from ruledsl.ruleset import Ruleset

AS_WRITTEN = "as_written"
USUAL_RULES = "std.coref"


class ResolverScores(msgspec.Struct):
    coreference: CoreferenceScores | None
    gap: GapScores | None

    def to_dict(self) -> dict[str, Any]:
        return {name: part.to_dict() for name, part in msgspec.structs.asdict(self).items() if part}


class ResolverComparison(msgspec.Struct):
    documents: int
    resolvers: dict[str, ResolverScores]
    failures: list[str]  # a document that failed counts as missed, for the resolver under which it did
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """The same data as `--format json` gives."""
        resolvers = {name: scores.to_dict() for name, scores in self.resolvers.items()}
        return msgspec.structs.asdict(self) | {"resolvers": resolvers}


class _Resolve(msgspec.Struct):
    """The task of a worker."""

    rules: Ruleset

    def __call__(self, document: Document) -> Labelled:
        chains = [each.mentions for each in self.rules.process(document).entities]
        return Labelled(document.id, chains=chains, is_result=True)


def compare(
    gold: Labels,
    rules: Ruleset | str | os.PathLike[str] = USUAL_RULES,
    *,
    resolvers: Sequence[str] = (),
    models: Sequence[str | os.PathLike[str]] = (),
    inputs: Texts | None = None,
    gold_format: str | None = None,
    singletons: bool = True,
    jobs: int = 1,
    progress: Callable[[str], object] = lambda message: None,
) -> ResolverComparison:
    """Score the rules as written, and then with each built-in resolver, or those named, and each file of `models`."""
    rules = rules if isinstance(rules, Ruleset) else load(rules)
    if not any(isinstance(stage, Coref) for stage in rules.program.stages):
        raise UsageError("the rules have no `coref` statement; add `use std.coref`")
    notes: list[str] = []
    chosen = _chosen(
        split_names(resolvers), [models] if isinstance(models, str | os.PathLike) else models, rules, notes
    )
    scoring = Scoring(rules, gold, inputs=inputs, gold_format=gold_format)
    if not any(each.chains or each.pairs for each in scoring.gold):
        raise UsageError("the gold labels no coreference: it has no chains, and no judged pairs as GAP has")
    documents = [scoring.document_of(each) for each in scoring.gold]
    sources, rows, failures = rules.sources(), {}, []
    for number, (name, resolver) in enumerate(chosen.items(), 1):
        progress(f"running {name} ({number} of {len(chosen)})")
        program = rules.program if resolver is None else with_resolver(rules.program, resolver)
        task = _Resolve(Ruleset(program, rules.trie, sources, rules.functions, rules.limits, []))
        scorer = ChainScorer(Settings(lists_mistakes=False, singletons=singletons), scoring.gold)
        for labelled, found in zip(scoring.gold, process_all(task, documents, jobs), strict=True):
            if isinstance(found, DocumentError):
                failures.append(str(found))
                found = Labelled(labelled.id)
            scorer.compare(labelled, found, labelled.text or "")
        rows[name] = ResolverScores(scorer.coreference(), scorer.gap())
        notes += scorer.notes()
    notes = list(dict.fromkeys(scoring.notes + notes))
    return ResolverComparison(len(documents), rows, list(dict.fromkeys(failures)), notes)


def _chosen(
    names: Sequence[str], files: Sequence[str | os.PathLike[str]], rules: Ruleset, notes: list[str]
) -> dict[str, Algorithm | CorefModel | None]:
    shipped = shipped_models()
    known: dict[str, Algorithm | CorefModel | None] = {AS_WRITTEN: None, **{it: it for it in ALGORITHMS}, **shipped}
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"there is no resolver {listing(unknown, 'or')}; choose from {listing(known)}")
    chosen = {name: known[name] for name in names or known}
    own = {os.fspath(file): open_model(Path(file)) for file in files}
    if not rules.program.links_phrases:
        cause = "a learned resolver needs the `mentions` option of `coref`, which `use std.coref` gives"
        if own or not shipped.keys().isdisjoint(names):
            raise UsageError(cause)
        if shipped and not names:
            notes.append(f"left out {listing(shipped)}: {cause}")
        chosen = {name: resolver for name, resolver in chosen.items() if name not in shipped}
    return chosen | {f"./{name}" if name in chosen else name: model for name, model in own.items()}
