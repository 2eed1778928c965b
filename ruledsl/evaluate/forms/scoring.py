"""`ruledsl.score_forms`: rules, or the forms that they wrote, against answer keys, GTT's gold, or both."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import msgspec

from ruledsl.diagnostics import listing
from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.forms.all_slots import AllSlots
from ruledsl.evaluate.forms.metric import Metric
from ruledsl.evaluate.forms.responses import FillForms, Layout, renamed, slot_names
from ruledsl.evaluate.forms.roles import FiveRoles
from ruledsl.evaluate.forms.verdicts import Alignment, FormScore, FormScores, Outcome, counts_of
from ruledsl.evaluate.gold.jsonl import GTT_LAYOUT
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.pairing import by_id, id_key, label_of, pair_results, some_of
from ruledsl.evaluate.scoring import Renames, Texts, documents_of
from ruledsl.evaluate.sides import Labels, labels_from, loaded_if_rules
from ruledsl.evaluate.texts import with_texts, with_texts_beside
from ruledsl.formats.forms import Form
from ruledsl.limits import Limits
from ruledsl.parallel import process_all
from ruledsl.ruleset import Ruleset

METRICS = ("muc4", "roles")

_Found = Labelled | DocumentError


def score_forms(
    found: Ruleset | Labels,
    gold: Labels,
    *,
    inputs: Texts | None = None,
    metric: str | None = None,
    map: Renames = (),
    mistakes: bool = True,
    context: int = 40,
    jobs: int = 1,
) -> FormScores:
    """Answer keys in the gold give the all-slots score, and GTT's files the five-role one; `metric` asks for one.

    `inputs` are the texts to run on. Without `mistakes` it is quicker, and no fill is traced to its rule.
    """
    scoring = FormScoring(loaded_if_rules(found), gold, inputs=inputs, metric=metric, renames=map)
    return scoring.scores(mistakes, context, jobs)


def are_forms(documents: list[Labelled]) -> bool:
    return bool(documents) and all(each.form is not None for each in documents)


def calls_for_metric(forms: list[Labelled], rules: Ruleset | None) -> bool:
    """Whether such gold is scored by its own metric when none is asked for."""
    return len({each.form == GTT_LAYOUT for each in forms}) == 2 or bool(rules and rules.program.form)


class FormScoring:
    """Both sides, read."""

    def __init__(
        self,
        found: Ruleset | Labels,
        gold: Labels,
        *,
        inputs: Texts | None = None,
        usual_inputs: Texts | None = None,
        metric: str | None = None,
        renames: Renames = (),
        results_format: str | None = None,
        limits: Limits | None = None,
    ) -> None:
        if metric not in (None, *METRICS):
            raise UsageError(f"`metric` must be {listing(METRICS, 'or')}, not `{metric}`")
        self._notes: list[str] = []
        self._renames = list(renames.items()) if isinstance(renames, Mapping) else renames
        self._limits = limits or (found.limits if isinstance(found, Ruleset) else Limits())
        documents = self._forms(gold, "the gold", None)
        keys = [*by_id([each for each in documents if each.form != GTT_LAYOUT], "the gold").values()]
        gtt = [*by_id([each for each in documents if each.form == GTT_LAYOUT], "the gold").values()]
        if metric == "muc4" and not keys:
            raise UsageError("the all-slots score needs answer keys, and this gold has only the five roles")
        golds = {"muc4": keys, "roles": gtt or (keys if metric == "roles" else [])}
        self._golds = {name: each for name, each in golds.items() if each and metric in (None, name)}
        self._found = found if isinstance(found, Ruleset) else self._forms(found, "the results", results_format)
        self.gold = self._with_texts(keys, gtt, inputs, usual_inputs) if isinstance(found, Ruleset) else documents

    def scores(
        self, traces_slots: bool, context: int, jobs: int, progress: Callable[[], object] | None = None
    ) -> FormScores:
        """`progress` is called after the rules have run on each document."""
        notes = self._notes.copy()
        made: dict[str, _Found] = {}
        if isinstance(self._found, Ruleset):
            form = Form(self._found.program)
            ours: Layout = dict(enumerate(form.labels, 2))
            outcomes = process_all(FillForms(self._found, form, traces_slots), map(self.document_of, self.gold), jobs)
            for document, outcome in zip(self.gold, outcomes, strict=True):
                made[id_key(document)] = outcome
                if progress:
                    progress()
        else:
            ours = _layout(self._found)
        parts: dict[str, FormScore] = {}
        failures: list[str] = []
        for name, gold in self._golds.items():
            theirs = GTT_LAYOUT if name == "roles" else _layout(gold)
            names = slot_names(theirs, ours, self._renames, notes.append)
            if isinstance(self._found, Ruleset):
                pairs = [(each, made[id_key(each)]) for each in gold]
            else:
                pairs = [(each.gold, each.found) for each in pair_results(gold, self._found, notes.append)]
            metric = FiveRoles() if name == "roles" else AllSlots(list(theirs.values()))
            parts[name] = _score(metric, pairs, names, context, failures)
        return FormScores(parts.get("muc4"), parts.get("roles"), [*dict.fromkeys(failures)], [*dict.fromkeys(notes)])

    def document_of(self, gold: Labelled) -> Document | DocumentError:
        return DocumentError(f"{label_of(gold)}: no text was found for it") if gold.text is None else gold.as_document()

    def _forms(self, source: Labels, side: str, format: str | None) -> list[Labelled]:
        documents = labels_from(source, side, format, Inventory(), self._limits, self._notes.append)
        if not are_forms(documents):
            raise UsageError(f"for this metric, {side} must be in the layout of the MUC-4 keys, or in GTT's")
        return documents

    def _with_texts(
        self, keys: list[Labelled], gtt: list[Labelled], inputs: Texts | None, usual_inputs: Texts | None
    ) -> list[Labelled]:
        """Each document once. GTT's own text, which lacks the capitals and the dateline, is the last resort."""
        wanted = {id_key(each) for gold in self._golds.values() for each in gold}
        gold = [each for key, each in {id_key(it): it for it in (*gtt, *keys)}.items() if key in wanted]
        gold = [msgspec.structs.replace(each, text=None) if each.form == GTT_LAYOUT else each for each in gold]
        keys_lack_texts = any(each.text is None and each.form != GTT_LAYOUT for each in gold)
        if (texts := usual_inputs if inputs is None and keys_lack_texts else inputs) is not None:
            gold = with_texts(gold, documents_of(texts, self._limits, self._notes.append), self._notes.append)
        elif keys_lack_texts:
            gold = with_texts_beside(gold, self._limits, self._notes.append)
        own = {id_key(each): each for each in gtt}
        if lacking := [each for each in gold if each.text is None and id_key(each) in own]:
            self._notes.append(
                f"the rules ran on GTT's text, in lower case and with no dateline, for {some_of(lacking)}; "
                "`--input` names the message files"
            )
        return [own.get(id_key(each), each) if each.text is None else each for each in gold]


def _layout(documents: list[Labelled]) -> Layout:
    return dict(sorted({number: label for each in documents for number, label in (each.form or {}).items()}.items()))


def _score(
    metric: Metric, pairs: list[tuple[Labelled, _Found]], names: dict[str, str], context: int, failures: list[str]
) -> FormScore:
    alignments: list[Alignment] = []
    relevance: list[Outcome] = []
    for gold, outcome in pairs:
        found = nothing = Labelled(gold.id)
        if isinstance(outcome, DocumentError):
            failures.append(str(outcome))
        else:
            found = renamed(outcome, names)
        try:
            alignments += metric.align(gold, found, context)
        except DocumentError as error:
            failures.append(f"{label_of(gold)}: {error}")
            alignments += metric.align(gold, found := nothing, context)
        if found.templates:
            relevance.append("correct" if gold.templates else "spurious")
        elif not all(map(metric.is_optional, gold.templates or ())):
            relevance.append("missing")
    return FormScore(len(pairs), list(metric.labels.values()), alignments, counts_of(relevance))
