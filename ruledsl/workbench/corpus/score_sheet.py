"""Scores of any kind as one table, and their mistakes as lines."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from ruledsl.evaluate.forms.verdicts import FormScores, SlotCounts
from ruledsl.evaluate.scores import Counts, Measures, Scores
from ruledsl.workbench.corpus.lines import Line

_METRICS = {"muc4": "All slots", "roles": "Five roles"}
_KINDS = {"spurious": "spurious", "missing": "missed", "incorrect": "wrong", "partial": "wrong"}


class Row(msgspec.Struct):
    """Percentages. A slot's row follows that of its template."""

    name: str
    slot: str | None
    precision: float
    recall: float
    f1: float
    gold: int | None
    found: int | None


def rows_of(scores: Scores | FormScores) -> list[Row]:
    """The first sums it up."""
    if isinstance(scores, FormScores):
        return [
            _row(_METRICS[name], slot, counts)
            for name, part in reversed(scores.parts.items())
            for slot, counts in [(None, part.total), *part.slots.items()]
        ]
    rows = [_row("Total", None, scores.micro)] if scores.annotations or scores.slots else []
    rows += [_row(name, None, counts) for name, counts in scores.annotations.items()]
    for name, counts in scores.templates.items():
        rows += [_row(name, None, counts), *[_row(name, slot, each) for slot, each in scores.slots[name].items()]]
    if chains := scores.coreference:
        parts = {"MUC": chains.muc, "B³": chains.b_cubed, "CEAF-e": chains.ceaf_e}
        mean = Measures(*[sum(each) / 3 for each in zip(*map(msgspec.structs.astuple, parts.values()), strict=True)])
        rows += [_row("Coreference (CoNLL)", slot, each) for slot, each in [(None, mean), *parts.items()]]
    if scores.gap:
        rows.append(_row("Pronouns (GAP)", None, scores.gap.overall))
    return rows


def _row(name: str, slot: str | None, of: Counts | SlotCounts | Measures) -> Row:
    sizes = (of.gold, of.found) if isinstance(of, Counts) else (None, None)
    sizes = (of.possible, of.actual) if isinstance(of, SlotCounts) else sizes
    return Row(name, slot, of.precision, of.recall, of.f1, *sizes)


def mistakes_of(scores: Scores | FormScores) -> Iterator[tuple[str, Line]]:
    """Each with its group: the rule to blame, or else what was missed. Their documents are known only by id."""
    for rule, subject, line in _in_forms(scores) if isinstance(scores, FormScores) else _in_scores(scores):
        yield rule or f"{subject}, by no rule", line


def _in_scores(scores: Scores) -> Iterator[tuple[str, str, Line]]:
    for it in scores.mistakes:
        subject = f"{it.type}.{it.slot}" if it.slot else it.type
        kind = "missed" if it.kind == "miss" else "wrong" if it.instead else "spurious"
        detail = it.instead and f"{'the rules have' if it.kind == 'miss' else 'the gold has'} {it.instead}"
        place = it.start, it.end, it.before, it.evidence, it.after
        yield it.rule, subject, Line(kind, None, it.document, *place, f'{subject} "{it.text}"', detail)


def _in_forms(scores: FormScores) -> Iterator[tuple[str, str, Line]]:
    for alignment in list(scores.parts.values())[-1].alignments:
        for it in alignment.fills:
            if kind := _KINDS.get(it.outcome):
                title, detail = f"{it.slot}: {it.found or it.gold}", f"the gold has {it.gold}" * (kind == "wrong")
                line = Line(kind, None, alignment.document, it.start, it.end, "", "", "", title, detail)
                yield it.rule, it.slot, line
