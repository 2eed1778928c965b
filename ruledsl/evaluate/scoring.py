"""`ruledsl.score`: rules or results against gold."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, get_args

import msgspec

from ruledsl.collector import collector_paused
from ruledsl.diagnostics import listing
from ruledsl.documents import Document, InputAnnotation, as_document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.comparison import Comparison, is_anaphor
from ruledsl.evaluate.coreference.scorer import ChainScorer
from ruledsl.evaluate.gold.conll2012 import has_no_words
from ruledsl.evaluate.inventory import Inventory, inventory_of_labels, inventory_of_rules
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.names import Names
from ruledsl.evaluate.pairing import Note, Pair, label_of, pair_results, repeated, some_of
from ruledsl.evaluate.running import Run
from ruledsl.evaluate.scores import Match, Mistake, Scores, Settings
from ruledsl.evaluate.sides import Labels, Paths, as_paths, labels_from, loaded_if_rules
from ruledsl.evaluate.texts import with_texts, with_texts_beside
from ruledsl.evaluate.trees import NO_SLOTS
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.formats.writers.choice import split_names
from ruledsl.limits import Limits
from ruledsl.parallel import process_all
from ruledsl.program.program import Coref
from ruledsl.ruleset import Ruleset

Texts: TypeAlias = Paths | Iterable[Mapping[str, Any] | Document | DocumentError]
Renames: TypeAlias = Mapping[str, str] | Sequence[tuple[str, str]]


def score(
    found: Ruleset | Labels,
    gold: Labels,
    *,
    inputs: Texts | None = None,
    match: Match = "exact",
    once: bool = False,
    anaphors: bool = False,
    singletons: bool = True,
    types: Sequence[str] = (),
    ignore: Sequence[str] = (),
    map: Renames = (),
    mistakes: bool = True,
    context: int = 40,
    jobs: int = 1,
) -> Scores:
    """Score a ruleset, or results, against gold. Each side may be a path, or documents that are already read.

    `inputs` are the texts of gold that has none. `map` takes the gold's names to ours.
    """
    if match not in get_args(Match):
        raise UsageError(f"`match` must be {listing(get_args(Match), 'or')}, not `{match}`")
    scoring = Scoring(loaded_if_rules(found), gold, inputs=inputs, types=types, ignore=ignore, renames=map)
    return scoring.scores(Settings(match, once, anaphors, mistakes, context, singletons), jobs)


class Scoring:
    """Both sides, read and with their names matched."""

    def __init__(
        self,
        found: Ruleset | Labels,
        gold: Labels,
        *,
        inputs: Texts | None = None,
        usual_inputs: Texts | None = None,
        types: Sequence[str] = (),
        ignore: Sequence[str] = (),
        renames: Renames = (),
        gold_format: str | None = None,
        results_format: str | None = None,
        limits: Limits | None = None,
    ) -> None:
        """`usual_inputs`, a project's, serve only if the rules need texts that the gold lacks."""
        self.notes: list[str] = []
        note = self.notes.append
        self._rules = found if isinstance(found, Ruleset) else None
        limits = limits or (self._rules.limits if self._rules else Limits())
        known = inventory_of_rules(self._rules.program) if self._rules else Inventory()
        self.gold = labels_from(gold, "the gold", gold_format, known, limits, note)
        if not self.gold:
            raise UsageError("the gold has no documents")
        labelled = inventory_of_labels(self.gold)
        self._results: list[Labelled] = []
        if not isinstance(found, Ruleset):
            self._results = labels_from(found, "the results", results_format, labelled, limits, note)
            known = inventory_of_labels(self._results)
        self._ours = known
        pairs = list(renames.items()) if isinstance(renames, Mapping) else renames
        self.names = Names(labelled, known, pairs, split_names(types), split_names(ignore))
        self._scores_chains = not split_names(types) and self._has_chains(note)
        self._check_parts(labelled, note)
        self.gives_annotations = any(row in known.given for row in self.names.gold.annotations.values())
        needs_texts = self._rules is not None and any(each.text is None for each in self.gold)
        self.has_own_texts = inputs is None and not needs_texts
        if (texts := usual_inputs if inputs is None and needs_texts else inputs) is not None:
            self.gold = with_texts(self.gold, documents_of(texts, limits, note), note)
        elif needs_texts:
            self.gold = with_texts_beside(self.gold, limits, note)

    def scores(
        self, settings: Settings, jobs: int, progress: Callable[[Callable[[], Scores]], object] | None = None
    ) -> Scores:
        """`progress` is called after each document, with a function that gives the scores so far."""
        notes = self.notes.copy()
        if any(is_anaphor(span) for each in self.gold for span in each.spans or ()):
            settings = msgspec.structs.replace(settings, anaphors=True)
        comparison = Comparison(self.names, settings, ChainScorer(settings, self.gold) if self._scores_chains else None)
        if twins := repeated(self.gold):
            notes.append(f"ids are repeated in the gold, and each copy counts: {some_of(twins)}")
        if self._rules is None:
            pairs: Iterable[Pair] = pair_results(self.gold, self._results, notes.append)
        else:
            task = Run(self._rules, settings.lists_mistakes and bool(self.names.templates))
            outcomes = process_all(task, (self.document_of(each) for each in self.gold), jobs)
            pairs = (Pair(*each) for each in zip(self.gold, outcomes, strict=True))
        for pair in pairs:
            if settings.once and self.names.annotations:
                _check_strings(pair)
            with collector_paused():
                comparison.add(*pair)
            if progress:
                progress(lambda: comparison.scores(self._ours, self._rules is not None, []))
        return comparison.scores(self._ours, self._rules is not None, notes)

    def document_of(self, gold: Labelled) -> Document | DocumentError:
        """What the rules get: the gold's annotations of `input` types, but never of a type that is being scored."""
        if gold.text is None:
            return DocumentError(f"{label_of(gold)}: no text was found for it")
        if has_no_words(gold):
            return DocumentError(f"{label_of(gold)}: it has no column of words on which to run rules")
        given: list[InputAnnotation] = [zone for zone in gold.zones if not self._is_scored(_type_of(zone))]
        for span in gold.spans or ():
            row = self.names.gold.annotations[span.type]
            if row in self._ours.given and row not in self.names.annotations:
                given.append((row, span.start, span.end, span.features or {}))
        return msgspec.structs.replace(gold.as_document(), annotations=given)

    def subject_of(self, miss: Mistake) -> str | None:
        """Our name for what was missed, as `why_not` takes it, if the rules have one."""
        ours = self.names.found.templates if miss.slot else self.names.found.annotations
        name = next((name for name, row in ours.items() if row == miss.type), None)
        slot = (miss.slot or "").partition(".")[0]
        if name is None or not slot or slot == NO_SLOTS:
            return name
        return f"{name}.{slot}" if slot in self._ours.templates[name] else None

    def _is_scored(self, name: str) -> bool:
        rows = self.names.found.annotations.get(name), self.names.gold.annotations.get(name)
        return any(row in self.names.annotations for row in rows)

    def _has_chains(self, note: Note) -> bool:
        """Whether both sides speak of coreference."""
        if not any(each.chains or each.pairs for each in self.gold):
            return False
        if self._rules and not any(isinstance(stage, Coref) for stage in self._rules.program.stages):
            note("the gold's coreference is not scored, since the rules have no `coref` statement")
            return False
        if self._results and all(each.chains is None for each in self._results):
            note("the gold's coreference is not scored, since there are no chains in the format of the results")
            return False
        return True

    def _check_parts(self, labelled: Inventory, note: Note) -> None:
        """Annotations, or templates, are scored only if both sides' formats can hold them."""
        names = self.names
        for part, rows, noun in (
            ("spans", names.annotations, "annotations"),
            ("templates", names.templates, "templates"),
        ):
            for side, documents in (("the gold", self.gold), ("the results", self._results)):
                if rows and documents and all(getattr(each, part) is None for each in documents):
                    note(f"{listing(rows)} cannot be scored, since there are no {noun} in the format of {side}")
                    rows.clear()
        if not names.annotations and not names.templates and not self._scores_chains:
            if not (labelled.annotations or labelled.templates or any(it.chains or it.pairs for it in self.gold)):
                raise UsageError(
                    "the gold labels nothing; to count false hits against it, name their types with `--types`"
                )
            causes = [*self.notes, "no type that the gold labels is left to score"]
            inputs = [name for name in self._ours.only_given if name in names.gold.annotations.values()]
            raise UsageError("; ".join(causes) + (f": {listing(inputs)} is `input` to the rules" if inputs else ""))
        labels = names.gold.annotations.values()
        if given := [name for name in self._ours.given if name in labels and not self._is_scored(name)]:
            note(f"the gold's {listing(given)} went to the rules as `input`, and so is not scored")
        if withheld := [name for name in self._ours.given if self._is_scored(name)]:
            note(f"the rules declare `input` for {listing(withheld)}, but what is being scored is not given to them")


def _check_strings(pair: Pair) -> None:
    sides = [side for side in pair if isinstance(side, Labelled)]
    if all(side.text is None for side in sides) and any(span.text is None for it in sides for span in it.spans or ()):
        raise UsageError(f"{label_of(pair.gold)}: counting once a document needs the text; name it with `--input`")


def documents_of(texts: Texts, limits: Limits, note: Note) -> Iterator[Document | DocumentError]:
    items: list[Any] = [texts] if isinstance(texts, str | os.PathLike) else list(texts)
    if paths := as_paths(items):
        return read_documents(find_inputs(paths), limits, note)
    return (
        item if isinstance(item, Document | DocumentError) else as_document(item, str(number), f"input {number}")
        for number, item in enumerate(items, 1)
    )


def _type_of(annotation: InputAnnotation) -> str:
    if isinstance(annotation, Mapping):
        return str(annotation.get("type"))
    return str(annotation[0] if isinstance(annotation, tuple | list) else getattr(annotation, "type", ""))
