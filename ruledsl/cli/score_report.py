"""Scores as a terminal shows them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import click

from ruledsl.debugging.showing import on_one_line, shortened, table, visible
from ruledsl.evaluate.coreference.comparing import ResolverComparison
from ruledsl.evaluate.scores import CoreferenceScores, Counts, GapScores, Measures, Mistake, Scores, mean, total
from ruledsl.wording import counted

_COLUMNS = ("Precision", "Recall", "F1", "Gold", "Found", "Correct", "Missed", "False")
_METRICS = {
    "mentions": "mentions",
    "muc": "MUC",
    "b_cubed": "B-cubed",
    "ceaf_m": "CEAF-m",
    "ceaf_e": "CEAF-e",
    "blanc": "BLANC",
}
_MARKS = {"miss": ("missed", "red"), "false_hit": ("false ", "yellow")}
_MOST_RULES = 10
_LONGEST_SHOWN = 80

_Row = tuple[list[str], str]  # cells, and a style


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
        yield from _coreference(scores.coreference)
    if scores.gap:
        yield from _gap(scores.gap)
    yield click.style(summary, dim=True)


def comparison_report(comparison: ResolverComparison) -> Iterator[str]:
    """A table for chains, and one for judged pairs."""
    chains: list[_Row] = [(["Resolver", "Precision", "Success rate", "MUC", "B-cubed", "CEAF-e", "CoNLL"], "bold")]
    pairs: list[_Row] = [(["Resolver", "Precision", "Recall", "Masculine", "Feminine", "Bias", "GAP F1"], "bold")]
    for name, scores in comparison.resolvers.items():
        if it := scores.coreference:
            figures = map(percentage, (it.muc.f1, it.b_cubed.f1, it.ceaf_e.f1, it.conll))
            chains.append(([*_cells(name, it.pronouns)[:3], *figures], ""))
        if gap := scores.gap:
            *overall, f1 = _cells(name, gap.overall)[:4]
            genders = [_cells("", each)[3] for each in (gap.masculine, gap.feminine)]
            pairs.append(([*overall, *genders, _bias(gap), f1], ""))
    for rows in (chains, pairs):
        yield from styled_table(rows) if len(rows) > 1 else ()
    remark = "; precision and success rate are those of third-person pronouns" * (len(chains) > 1)
    yield click.style(counted(comparison.documents, "document") + remark, dim=True)


def _bias(scores: GapScores) -> str:
    return f"{scores.bias:.2f}" if scores.masculine.f1 else "-"


def percentage(value: float) -> str:
    """Only a perfect score shows as 100."""
    return f"{min(value, 99.9) if round(value, 9) < 100 else value:.1f}"


def styled_table(rows: list[_Row]) -> Iterator[str]:
    lines = table([cells for cells, _ in rows], "<" + ">" * (len(rows[0][0]) - 1))
    for line, (_, style) in zip(lines, rows, strict=True):
        yield click.style(line, bold=style == "bold" or None, dim=style == "dim" or None) if style else line
    yield ""


def _coreference(scores: CoreferenceScores) -> Iterator[str]:
    rows: list[_Row] = [(["Coreference", *_COLUMNS[:3]], "bold")]
    rows += [([f"  {title}", *_percentages(getattr(scores, name))], "") for name, title in _METRICS.items()]
    yield from styled_table([*rows, (["CoNLL mean", "", "", percentage(scores.conll)], "bold")])
    if scores.pronouns.gold or scores.pronouns.found:
        _, precision, success_rate, _, *counts, _, _ = _cells("", scores.pronouns)
        titles = ["Pronouns", "Precision", "Success rate", "Anaphors", "Attempted", "Correct"]
        yield from styled_table([(titles, "bold"), (["  third person", precision, success_rate, *counts], "")])


def _gap(scores: GapScores) -> Iterator[str]:
    yield from styled_table(
        [
            (["Pronoun and name", *_COLUMNS], "bold"),
            (_cells("  masculine", scores.masculine), ""),
            (_cells("  feminine", scores.feminine), ""),
            (_cells("Overall", scores.overall), "bold"),
            (_cells("By any overlap", scores.any_overlap), "dim"),
            (["Bias (F/M)", "", "", _bias(scores), *[""] * 5], ""),
        ]
    )


def _rows(scores: Scores) -> Iterator[_Row]:
    gap: _Row = [""] * (1 + len(_COLUMNS)), ""
    slots = [counts for rows in scores.slots.values() for counts in rows.values()]
    is_mixed = bool(scores.annotations and scores.slots)
    if scores.annotations:
        yield ["Annotations", *_COLUMNS], "bold"
        yield from ((_cells(f"  {name}", counts), "") for name, counts in scores.annotations.items())
        yield from [(_cells("  all annotations", total(scores.annotations.values())), "dim"), gap] * is_mixed
    if scores.slots:
        yield ["Templates", *_COLUMNS], "bold"
        for name, counts in scores.templates.items():
            yield _cells(f"  {name}", counts), ""
            yield from ((_cells(f"    {slot}", each), "") for slot, each in scores.slots[name].items())
            yield _cells("    (whole templates)", scores.whole_templates[name]), "dim"
        yield from [(_cells("  all slots", total(slots)), "dim")] * (is_mixed and len(scores.slots) > 1)
    yield gap
    yield _cells("Total (micro)", scores.micro), "bold"
    yield ["Mean (macro)", *_percentages(mean([*scores.annotations.values(), *slots])), *[""] * 5], ""


def _cells(name: str, counts: Counts) -> list[str]:
    defined = counts.found, counts.gold, counts.found + counts.gold
    measures = [each if is_defined else "-" for each, is_defined in zip(_percentages(counts), defined, strict=True)]
    numbers = counts.gold, counts.found, counts.correct, counts.missed, counts.false_hits
    return [visible(name), *measures, *[f"{number:,}" for number in numbers]]


def _percentages(measures: Counts | Measures) -> list[str]:
    return [percentage(value) for value in (measures.precision, measures.recall, measures.f1)]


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
