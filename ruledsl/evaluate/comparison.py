"""Adds up the comparisons of documents, and says what was left out of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from ruledsl.debugging.showing import context_of
from ruledsl.diagnostics import listing
from ruledsl.engine.values import INPUT_ORIGIN
from ruledsl.errors import DocumentError, LimitError
from ruledsl.evaluate.coreference.scorer import ChainScorer
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.labels import Labelled, LabelledSpan
from ruledsl.evaluate.names import Names
from ruledsl.evaluate.pairing import label_of
from ruledsl.evaluate.scores import Counts, Mistake, Scores, Settings, Tally
from ruledsl.evaluate.spans import SpanScorer
from ruledsl.evaluate.templates import TemplateScorer
from ruledsl.evaluate.values import Judge
from ruledsl.wording import counted

_LONGEST_SEARCHED = 100_000  # characters; searching a longer text for each miss would take quadratic time


class Comparison:
    def __init__(self, names: Names, settings: Settings, chains: ChainScorer | None) -> None:
        self._chains = chains
        self._names = names
        self._settings = settings
        self._tally = Tally(settings.lists_mistakes)
        self._spans = SpanScorer(settings.match, settings.once, self._tally)
        self._templates = TemplateScorer(names, Judge(settings.match), settings.once, self._tally)
        self._gold_rows, self._found_rows = (
            {name: row for name, row in side.annotations.items() if row in names.annotations}
            for side in (names.gold, names.found)
        )
        self._documents = 0
        self._partial = 0
        self._anaphors_left_out = 0
        self._failures: list[str] = []
        self._made: Counter[str] = Counter()

    def add(self, gold: Labelled, found: Labelled | DocumentError) -> None:
        self._documents += 1
        if isinstance(found, DocumentError):
            self._failures.append(str(found))
            found = Labelled(gold.id)
        self._made.update(each.type for each in found.spans or ())
        self._made.update(each.type for each in found.templates or ())
        text, first = found.text if gold.text is None else gold.text, len(self._tally.mistakes)
        self._partial += gold.is_partial
        rejected = gold.rejected or Labelled(gold.id)
        if gold.spans is not None:
            self._compare_spans(gold, found.spans or [], text, rejected.spans)
        if gold.templates is not None and self._names.templates:
            wrong = (rejected.templates or []) if gold.is_partial else None
            try:
                self._templates.compare(gold.id, gold.templates, found.templates or [], wrong)
            except LimitError as error:
                self._failures.append(f"{label_of(gold)}: {error}")
                self._templates.compare(gold.id, gold.templates, [])
        if self._chains:
            self._tally.mistakes += self._chains.compare(gold, found, text or "")
        for mistake in self._tally.mistakes[first:]:
            is_in_found_text = mistake.kind == "false_hit" and mistake.slot is not None and found.text is not None
            self._locate(mistake, (found.text if is_in_found_text else text) or "")

    def scores(self, ours: Inventory, is_run: bool, notes: list[str]) -> Scores:
        names, tally = self._names, self._tally
        slots: dict[str, dict[str, Counts]] = {it: {} for it in names.templates if it not in names.nesting.values()}
        for kind, slot in sorted(tally.slots, key=self._slot_order):
            slots.setdefault(kind, {})[slot] = tally.slots[kind, slot]
        scored = {*names.annotations, *names.templates, *names.nesting.values()}
        rows = names.found.annotations | names.found.templates
        left_out = sorted(
            name
            for name in self._made
            if rows[name] not in scored and name not in ours.only_given and not names.is_excluded(rows[name])
        )
        scores = Scores(
            self._settings.match,
            self._settings.once,
            self._documents,
            {kind: tally.annotations[kind] for kind in names.annotations},
            slots,
            {kind: tally.whole_templates[kind] for kind in slots},
            tally.mistakes,
            tally.blame(),
            left_out,
            self._failures,
            notes,
        )
        if self._chains:
            scores.coreference, scores.gap = self._chains.coreference(), self._chains.gap()
            notes += self._chains.notes()
        if names.annotations or names.templates:
            notes += self._notes(scores, ours, "the rules make" if is_run else "the results have")
        return scores

    def _compare_spans(
        self, gold: Labelled, spans: list[LabelledSpan], text: str | None, rejected: list[LabelledSpan] | None
    ) -> None:
        golds, founds = _rows(gold.spans, self._gold_rows), _rows(spans, self._found_rows)
        if not self._settings.anaphors and any(is_anaphor(span) for _, span in founds):
            labelled = {(row, span.start, span.end) for row, span in golds}
            kept = [(row, it) for row, it in founds if not is_anaphor(it) or (row, it.start, it.end) in labelled]
            self._anaphors_left_out += len(founds) - len(kept)
            founds = kept
        unscored = [span for span in spans if span.type not in self._found_rows and span.rule != INPUT_ORIGIN.name]
        wrong = _rows(rejected, self._gold_rows) if gold.is_partial else None
        self._spans.compare(gold.id, text, golds, founds, unscored, wrong)

    def _notes(self, scores: Scores, ours: Inventory, makes: str) -> list[str]:
        names, notes = self._names, []
        if self._partial:
            notes.append(
                f"only what was judged counts in {counted(self._partial, 'document')} with an unfinished audit"
            )
        if scores.left_out:
            counts = ", ".join(f"`{name}` ({self._made[name]:,})" for name in scores.left_out)
            notes.append(f"left out, since the gold never labels them: {counts}; `--types` can have them count")
        if numbered := [f"{row}.id" for row in names.numbered if row in names.templates]:
            notes.append(f"left out, as the template's own id and no slot: {listing(numbered)}")
        if self._anaphors_left_out:
            count = self._anaphors_left_out
            kinds = "pronoun or description" if count == 1 else "pronouns and descriptions"
            notes.append(f"left out: {count:,} resolved {kinds} that the gold lacks; see `--anaphors`")
        lacking = [row for row in names.annotations if row not in names.found.annotations.values()]
        lacking += [row for row in names.templates if row not in names.found.templates.values()]
        unlabelled = []
        for kind in [row for row in scores.slots if row not in lacking and row in names.gold.templates.values()]:
            gold, found = ({row for (of, _), row in it.slots.items() if of == kind} for it in (names.gold, names.found))
            lacking += [f"{kind}.{slot}" for slot in scores.slots[kind] if slot in gold - found]
            unlabelled += [f"{kind}.{slot}" for slot in scores.slots[kind] if slot in found - gold]
        if lacking:
            notes.append(
                f"{makes} no {listing(lacking, 'or')}, so all are missed; see `--map GOLD=OURS` and `--ignore`"
            )
        if unlabelled:
            notes.append(f"the gold never fills {listing(unlabelled, 'or')}, so all are false hits; see `--ignore`")
        if hidden := [name for name in ours.hidden if names.found.annotations.get(name) in names.annotations]:
            notes.append(f"all are missed of {listing(hidden)}, which the rules declare `hidden`")
        if not scores.micro.gold and not scores.micro.found:
            notes.append("nothing was required and nothing was found, so the scores of 0 mean nothing")
        return notes

    def _slot_order(self, row: tuple[str, str]) -> tuple[int, str]:
        """As the template declares them."""
        order, head = self._names.slots[row[0]], row[1].partition(".")[0]
        return order.index(head) if head in order else len(order), row[1]

    def _locate(self, mistake: Mistake, text: str) -> None:
        """A string that comes without offsets is shown where it first occurs."""
        start, end = mistake.start, mistake.end
        if start is None and mistake.evidence.strip() and 0 < len(text) <= _LONGEST_SEARCHED:
            words = r"\s+".join(map(re.escape, mistake.evidence.split()))
            place = re.search(rf"(?<!\w){words}(?!\w)", text, re.IGNORECASE)
            start, end = place.span() if place else (None, None)
        mistake.evidence = ""
        if start is not None and end is not None:
            mistake.before, mistake.after = context_of(text, start, end, self._settings.context)
            mistake.evidence = text[start:end]


def is_anaphor(span: LabelledSpan) -> bool:
    return span.features is not None and "anaphor" in span.features


def _rows(spans: list[LabelledSpan] | None, rows: Mapping[str, str]) -> list[tuple[str, LabelledSpan]]:
    return [(rows[span.type], span) for span in spans or () if span.type in rows]
