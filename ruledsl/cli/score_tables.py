"""The rows and figures that all tables of scores are made of."""

from __future__ import annotations

from collections.abc import Iterator

import click

from ruledsl.debugging.showing import table, visible
from ruledsl.evaluate.scores import Counts, Measures

COLUMNS = ("Precision", "Recall", "F1", "Gold", "Found", "Correct", "Missed", "False")

Row = tuple[list[str], str]  # cells, and a style


def percentage(value: float) -> str:
    """Only a perfect score shows as 100."""
    return f"{min(value, 99.9) if round(value, 9) < 100 else value:.1f}"


def styled_table(rows: list[Row]) -> Iterator[str]:
    lines = table([cells for cells, _ in rows], "<" + ">" * (len(rows[0][0]) - 1))
    for line, (_, style) in zip(lines, rows, strict=True):
        yield click.style(line, bold=style == "bold" or None, dim=style == "dim" or None) if style else line
    yield ""


def cells_of(name: str, counts: Counts) -> list[str]:
    defined = counts.found, counts.gold, counts.found + counts.gold
    measures = [each if is_defined else "-" for each, is_defined in zip(percentages(counts), defined, strict=True)]
    numbers = counts.gold, counts.found, counts.correct, counts.missed, counts.false_hits
    return [visible(name), *measures, *[f"{number:,}" for number in numbers]]


def percentages(measures: Counts | Measures) -> list[str]:
    return [percentage(value) for value in (measures.precision, measures.recall, measures.f1)]
