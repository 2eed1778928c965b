"""Scores as a terminal shows them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import click

from ruledsl.cli.coreference_report import chain_tables, gap_table
from ruledsl.cli.score_tables import COLUMNS, Row, cells_of, percentages, styled_table
from ruledsl.debugging.showing import on_one_line, shortened, table, visible
from ruledsl.evaluate.scores import Mistake, Scores, mean, total
from ruledsl.wording import counted

_MARKS = {"miss": ("missed", "red"), "false_hit": ("false ", "yellow")}
_MOST_RULES = 10
_LONGEST_SHOWN = 80


def report(scores: Scores, examples: int | None) -> Iterator[str]:
    """The table comes last, where a terminal leaves it in view. With `examples` None, every mistake is listed."""
    if examples != 0:
        yield from _mistakes(scores, examples)
        yield from _rules(scores, None if examples is None else _MOST_RULES)
    summary = counted(scores.documents, "document")
    if scores.annotations or scores.slots:
        yield from styled_table(list(_rows(scores)))
        summary += f"; {scores.match} match; {'once a document' if scores.once else 'every occurrence'}"
    if scores.coreference:
        yield from chain_tables(scores.coreference)
    if scores.gap:
        yield from gap_table(scores.gap)
    yield click.style(summary, dim=True)


def _rows(scores: Scores) -> Iterator[Row]:
    gap: Row = [""] * (1 + len(COLUMNS)), ""
    slots = [counts for rows in scores.slots.values() for counts in rows.values()]
    is_mixed = bool(scores.annotations and scores.slots)
    if scores.annotations:
        yield ["Annotations", *COLUMNS], "bold"
        yield from ((cells_of(f"  {name}", counts), "") for name, counts in scores.annotations.items())
        yield from [(cells_of("  all annotations", total(scores.annotations.values())), "dim"), gap] * is_mixed
    if scores.slots:
        yield ["Templates", *COLUMNS], "bold"
        for name, counts in scores.templates.items():
            yield cells_of(f"  {name}", counts), ""
            yield from ((cells_of(f"    {slot}", each), "") for slot, each in scores.slots[name].items())
            yield cells_of("    (whole templates)", scores.whole_templates[name]), "dim"
        yield from [(cells_of("  all slots", total(slots)), "dim")] * (is_mixed and len(scores.slots) > 1)
    yield gap
    yield cells_of("Total (micro)", scores.micro), "bold"
    yield ["Mean (macro)", *percentages(mean([*scores.annotations.values(), *slots])), *[""] * 5], ""


def _mistakes(scores: Scores, examples: int | None) -> Iterator[str]:
    for name, misses, false_hits in _groups(scores):
        title = click.style(visible(name), bold=True)
        yield f"{title}: {len(misses):,} missed, {counted(len(false_hits), 'false hit')}"
        shown = [*_sample(misses, examples), *_sample(false_hits, examples)]
        for mistake in shown:
            yield from _lines(mistake)
        if unshown := len(misses) + len(false_hits) - len(shown):
            yield click.style(f"  and {unshown:,} more; `--examples all` lists them", dim=True)
        yield ""


def _groups(scores: Scores) -> Iterator[tuple[str, list[Mistake], list[Mistake]]]:
    """The misses and false hits of each type and slot, the most first."""
    groups: defaultdict[str, list[Mistake]] = defaultdict(list)
    for mistake in scores.mistakes:
        groups[mistake.type + (f".{mistake.slot}" if mistake.slot else "")].append(mistake)
    for name, mistakes in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        misses, false_hits = ([each for each in mistakes if each.kind == kind] for kind in _MARKS)
        yield name, misses, false_hits


def examples_of(scores: Scores, most: int | None) -> list[Mistake]:
    """The mistakes that are listed."""
    if most is None:
        return scores.mistakes
    return [each for _, *kinds in _groups(scores) for mistakes in kinds for each in _sample(mistakes, most)]


def _sample(mistakes: list[Mistake], most: int | None) -> list[Mistake]:
    """Spread over the corpus, since the first few tend to be one mistake in one document."""
    if most is None or len(mistakes) <= most:
        return mistakes
    return [mistakes[number * len(mistakes) // most] for number in range(most)]


def _lines(mistake: Mistake) -> Iterator[str]:
    mark, colour = _MARKS[mistake.kind]
    instead, rule = _short(mistake.instead), visible(mistake.rule)
    if mistake.kind == "miss":
        causes = [f"{rule + ' made' if rule else 'found'} {instead} instead"] * bool(instead)
    else:
        causes = [f"made by {rule}"] * bool(rule) + [f"the gold has {instead}"] * bool(instead)
    yield f'  {click.style(mark, fg=colour)} "{_short(mistake.text)}"' + f": {'; '.join(causes)}" * bool(causes)
    place = click.style(
        on_one_line(f"in {mistake.document}" + f": {mistake.before}" * bool(mistake.evidence)), dim=True
    )
    if mistake.evidence:
        place += f"[{_short(mistake.evidence)}]{click.style(on_one_line(mistake.after).rstrip(), dim=True)}"
    yield f"         {place}"
    if mistake.explain and not mistake.rule:
        yield f"         {click.style('why not:', dim=True)} {visible(mistake.explain)}"


def _rules(scores: Scores, most: int | None) -> Iterator[str]:
    blamed = [each for each in scores.rules if each.false_hits or each.missed]
    if not blamed:
        return
    rows = [["Mistakes by rule", "Correct", "False", "Missed"]]
    rows += [
        [f"  {visible(it.rule)}", f"{it.correct:,}", f"{it.false_hits:,}", f"{it.missed:,}"] for it in blamed[:most]
    ]
    heading, *lines = table(rows, "<>>>")
    yield from [click.style(heading, bold=True), *lines]
    if len(blamed) > len(lines):
        yield click.style(f"  and {counted(len(blamed) - len(lines), 'more rule')}", dim=True)
    yield ""


def _short(text: str) -> str:
    return on_one_line(shortened(text, _LONGEST_SHOWN))
