"""Scores of coreference, and the comparison of resolvers, as a terminal shows them."""

from __future__ import annotations

from collections.abc import Iterator

import click

from ruledsl.cli.score_tables import COLUMNS, Row, cells_of, percentage, percentages, styled_table
from ruledsl.evaluate.coreference.comparing import ResolverComparison
from ruledsl.evaluate.scores import CoreferenceScores, GapScores
from ruledsl.wording import counted

_METRICS = {
    "mentions": "mentions",
    "muc": "MUC",
    "b_cubed": "B-cubed",
    "ceaf_m": "CEAF-m",
    "ceaf_e": "CEAF-e",
    "blanc": "BLANC",
}


def comparison_report(comparison: ResolverComparison) -> Iterator[str]:
    """A table for chains, and one for judged pairs."""
    chains: list[Row] = [(["Resolver", "Precision", "Success rate", "MUC", "B-cubed", "CEAF-e", "CoNLL"], "bold")]
    pairs: list[Row] = [(["Resolver", "Precision", "Recall", "Masculine", "Feminine", "Bias", "GAP F1"], "bold")]
    for name, scores in comparison.resolvers.items():
        if it := scores.coreference:
            figures = map(percentage, (it.muc.f1, it.b_cubed.f1, it.ceaf_e.f1, it.conll))
            chains.append(([*cells_of(name, it.pronouns)[:3], *figures], ""))
        if gap := scores.gap:
            *overall, f1 = cells_of(name, gap.overall)[:4]
            genders = [cells_of("", each)[3] for each in (gap.masculine, gap.feminine)]
            pairs.append(([*overall, *genders, _bias(gap), f1], ""))
    for rows in (chains, pairs):
        yield from styled_table(rows) if len(rows) > 1 else ()
    remark = "; precision and success rate are those of third-person pronouns" * (len(chains) > 1)
    yield click.style(counted(comparison.documents, "document") + remark, dim=True)


def _bias(scores: GapScores) -> str:
    return f"{scores.bias:.2f}" if scores.masculine.f1 else "-"


def chain_tables(scores: CoreferenceScores) -> Iterator[str]:
    rows: list[Row] = [(["Coreference", *COLUMNS[:3]], "bold")]
    rows += [([f"  {title}", *percentages(getattr(scores, name))], "") for name, title in _METRICS.items()]
    yield from styled_table([*rows, (["CoNLL mean", "", "", percentage(scores.conll)], "bold")])
    if scores.pronouns.gold or scores.pronouns.found:
        _, precision, success_rate, _, *counts, _, _ = cells_of("", scores.pronouns)
        titles = ["Pronouns", "Precision", "Success rate", "Anaphors", "Attempted", "Correct"]
        yield from styled_table([(titles, "bold"), (["  third person", precision, success_rate, *counts], "")])


def gap_table(scores: GapScores) -> Iterator[str]:
    yield from styled_table(
        [
            (["Pronoun and name", *COLUMNS], "bold"),
            (cells_of("  masculine", scores.masculine), ""),
            (cells_of("  feminine", scores.feminine), ""),
            (cells_of("Overall", scores.overall), "bold"),
            (cells_of("By any overlap", scores.any_overlap), "dim"),
            (["Bias (F/M)", "", "", _bias(scores), *[""] * 5], ""),
        ]
    )
