"""Scores of forms as a terminal shows them."""

from __future__ import annotations

from collections.abc import Iterator

import click

from ruledsl.cli.score_tables import percentage, styled_table
from ruledsl.debugging.showing import shortened, visible
from ruledsl.evaluate.forms.verdicts import Alignment, FormScore, FormScores, SlotCounts, Verdict
from ruledsl.wording import counted

_TITLES = {"muc4": ("All slots (MUC-4)", "All templates"), "roles": ("Five roles", "All roles (micro)")}
_COUNTS = {
    "muc4": ("possible", "actual", "correct", "partial", "incorrect", "missing", "spurious"),
    "roles": ("possible", "actual", "correct", "missing", "spurious"),
}
_COLOURS = {"correct": "green", "partial": "cyan", "incorrect": "red", "missing": "red", "spurious": "yellow"}
_MOST_RULES = 10
_LONGEST_SHOWN = 160


def form_report(scores: FormScores, examples: int | None) -> Iterator[str]:
    """The tables come last. `examples` counts documents; with None, all that have a mistake are listed."""
    for name, score in scores.parts.items() if examples != 0 else ():
        yield from mistake_lines(name, score, examples)
    for name, score in scores.parts.items():
        yield from _slot_table(name, score)
    yield click.style(counted(scores.documents, "document"), dim=True)


def mistake_lines(name: str, score: FormScore, examples: int | None) -> Iterator[str]:
    shown, count = score.faulty(examples), len(score.faulty())
    if not count:
        return
    yield click.style(f"{_TITLES[name][0]}: mistakes in {counted(count, 'document')}", bold=True)
    for alignments in shown:
        yield click.style(visible(str(alignments[0].document)), bold=True)
        for alignment in alignments:
            yield f"  {_heading(alignment)}"
            yield from (line for fill in alignment.fills for line in _fill_lines(fill))
    if count > len(shown):
        yield click.style(f"and {count - len(shown):,} more; `--examples all` lists them", dim=True)
    yield ""
    if rules := list(score.rules.items())[: None if examples is None else _MOST_RULES]:
        columns = [each for each in _COUNTS[name] if each not in ("possible", "missing")]
        rows = [([f"  {visible(rule)}", *_numbers(counts, columns)], "") for rule, counts in rules]
        yield from styled_table([(["Fills by rule", *map(str.title, columns)], "bold"), *rows])


def _heading(alignment: Alignment) -> str:
    if alignment.found is None:
        return f"missed template: gold {alignment.gold}"
    ours = f"ours {alignment.found}" + f", started by {visible(alignment.rule)}" * bool(alignment.rule)
    return f"spurious template: {ours}" if alignment.gold is None else f"aligned: gold {alignment.gold} with {ours}"


def _fill_lines(fill: Verdict) -> Iterator[str]:
    ours, gold = (visible(shortened(each, _LONGEST_SHOWN)) for each in (fill.found, fill.gold))
    said = f"{ours}; the gold has {gold}" if fill.outcome in ("partial", "incorrect") else ours or gold
    mark = click.style(f"{fill.outcome:<9}", fg=_COLOURS[fill.outcome])
    yield f"    {mark} {visible(fill.slot)}  {said}" + click.style(f"  by {visible(fill.rule)}", dim=True) * bool(
        fill.rule
    )
    if fill.context and fill.outcome != "correct":
        yield click.style(f"              {fill.context.strip()}", dim=True)


def _slot_table(name: str, score: FormScore) -> Iterator[str]:
    def cells(title: str, counts: SlotCounts) -> list[str]:
        measures = (counts.recall, counts.possible), (counts.precision, counts.actual)
        shown = [percentage(value) if whole else "-" for value, whole in measures]
        f1 = percentage(counts.f1) if counts.possible or counts.actual else "-"
        return [title, *_numbers(counts, list(_COUNTS[name])), *shown, f1]

    title, total = _TITLES[name]
    yield from styled_table(
        [
            ([title, *map(str.title, _COUNTS[name]), "Recall", "Precision", "F1"], "bold"),
            *[(cells(f"  {visible(label)}", counts), "") for label, counts in score.slots.items()],
            (cells("  (aligned templates only)", score.aligned), "dim"),
            (cells("  (templates)", score.templates), "dim"),
            (cells("  (relevant documents)", score.relevance), "dim"),
            (cells(total, score.total), "bold"),
        ]
    )


def _numbers(counts: SlotCounts, columns: list[str]) -> list[str]:
    return [f"{getattr(counts, column):,}" for column in columns]
