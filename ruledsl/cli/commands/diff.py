"""`ruledsl diff`."""

from __future__ import annotations

from collections import Counter, defaultdict

import click

from ruledsl.cli.corpus import Corpus, context_option, jobs_option
from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import Project, limit_option
from ruledsl.cli.terminal import FAULT
from ruledsl.debugging.differences import CHANGES, Change, Comparison, Difference, RuleDifferences, usual_kinds
from ruledsl.debugging.showing import as_json, on_one_line, shortened, spelled, visible
from ruledsl.loading import load
from ruledsl.ruleset import runnable
from ruledsl.wording import counted

_KINDS = ("annotations", "facts", "templates", "links")
_USUAL_EXAMPLES = 5
_LONGEST_SHOWN = 120
_MARKS = {"gained": ("+", "green"), "lost": ("-", "red"), "changed": ("~", "yellow")}


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option("--only", type=click.Choice(_KINDS), multiple=True, help="Compare only these. May be repeated.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    help=f"Show this many of each kind of change for each rule. [default: {_USUAL_EXAMPLES} as text, else all]",
)
@click.option("--exit-code", is_flag=True, help="Exit with 1 if anything differs.")
@click.option(
    "--format", "output_format", type=click.Choice(["text", "json", "jsonl"]), default="text", show_default=True
)
@context_option
@jobs_option
@with_input_options
@limit_option
def command(
    old: str,
    new: str,
    inputs: tuple[str, ...],
    only: tuple[str, ...],
    examples: int | None,
    exit_code: bool,
    output_format: str,
    context: int,
    jobs: int,
    input_options: InputOptions,
    limit_settings: tuple[str, ...],
) -> None:
    """Show what is gained, lost and changed in each INPUT when the rules NEW replace the rules OLD."""
    limits = Project("").limits_with(limit_settings)
    old_rules, new_rules = runnable(load(old, limits=limits)), runnable(load(new, limits=limits))
    kinds = tuple(kind.removesuffix("s") for kind in only) or usual_kinds(old_rules, new_rules)
    comparison = Comparison(old_rules, new_rules, context, kinds)
    most = _USUAL_EXAMPLES if examples is None and output_format == "text" else examples
    corpus = Corpus.named(inputs, limits, input_options)
    by_rule: defaultdict[str, RuleDifferences] = defaultdict(RuleDifferences)
    differing = 0
    for differences in corpus.outcomes(comparison, jobs):
        differing += bool(differences)
        for difference in differences:
            group = by_rule[difference.rule]
            group.add(difference, most)
            if output_format == "jsonl" and group.examples:
                click.echo(as_json(group.examples.pop()))
    groups = sorted(by_rule.items(), key=lambda item: (-item[1].counts.total(), item[0]))
    totals: Counter[Change] = sum((group.counts for _, group in groups), Counter())
    if output_format == "json":
        listed = [{"rule": rule, **_numbers(group.counts), "differences": group.examples} for rule, group in groups]
        counts = {"documents": corpus.done, "differing": differing, "failed": corpus.failures, **_numbers(totals)}
        click.echo(as_json(counts | {"rules": listed}))
    elif output_format == "text":
        for rule, group in groups:
            _show(rule, group)
    corpus.summarize(f"{differing:,} of {counted(corpus.done, 'document')} differ: {_counted(totals) or 'no changes'}")
    corpus.exit_if_failed()
    if exit_code and differing:
        raise SystemExit(FAULT)


def _numbers(counts: Counter[Change]) -> dict[str, int]:
    return {change: counts[change] for change in CHANGES}


def _counted(counts: Counter[Change]) -> str:
    return ", ".join(f"{counts[change]:,} {change}" for change in CHANGES if counts[change])


def _show(rule: str, group: RuleDifferences) -> None:
    click.echo(f"{click.style(visible(rule), bold=True)}: {_counted(group.counts)}")
    for difference in sorted(group.examples, key=lambda each: CHANGES.index(each.change)):
        click.echo(_lines(difference))
    if group.examples and (unshown := group.counts.total() - len(group.examples)):
        click.echo(f"  and {unshown:,} more; `--examples N` shows more")


def _lines(difference: Difference) -> str:
    mark, colour = _MARKS[difference.change]
    shown = difference.new or difference.old
    assert shown is not None
    lines = [click.style(f"  {mark} {spelled(shown)}", fg=colour)]
    if difference.old and difference.new:
        credit = f" from {visible(difference.old_rule or '')}" * (difference.old_rule != difference.rule)
        lines.append(f"    was {spelled(difference.old)}{credit}")
    excerpt = f": {difference.left}[{shortened(difference.text, _LONGEST_SHOWN)}]{difference.right}"
    place = on_one_line(f"{difference.id}{excerpt * bool(difference.text)}").rstrip()
    return "\n".join([*lines, click.style(f"    in {place}", dim=True)])
