"""`ruledsl compare`."""

from __future__ import annotations

import click

from ruledsl.cli.coreference_report import comparison_report
from ruledsl.cli.corpus import jobs_option
from ruledsl.cli.input_options import with_input_options
from ruledsl.cli.project import Project, limit_option
from ruledsl.cli.score_options import conclude, documents_in, gold_options
from ruledsl.cli.terminal import FAULT
from ruledsl.debugging.showing import as_json, visible
from ruledsl.errors import UsageError
from ruledsl.evaluate.coreference.comparing import USUAL_RULES, compare
from ruledsl.evaluate.sides import is_rules
from ruledsl.formats.readers.source import InputOptions
from ruledsl.ruleset import runnable


@click.command("compare")
@click.argument("arguments", nargs=-1, metavar="[RULES] GOLD...")
@click.option("--resolvers", metavar="NAME,...", multiple=True, help="Run only these, such as as_written,hobbs,soon.")
@click.option("--model", "models", metavar="FILE", multiple=True, help="Add a learned resolver. May be repeated.")
@gold_options
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@jobs_option
@limit_option
@with_input_options
def command(
    arguments: tuple[str, ...],
    resolvers: tuple[str, ...],
    models: tuple[str, ...],
    inputs: tuple[str, ...],
    gold_format: str | None,
    no_singletons: bool,
    output_format: str,
    jobs: int,
    limit_settings: tuple[str, ...],
    input_options: InputOptions,
) -> None:
    """Compare all coreference resolvers against GOLD, on the mentions that RULES find (by default, std.coref)."""
    rules, *gold = arguments if arguments and is_rules(arguments[0]) else (USUAL_RULES, *arguments)
    if not gold:
        raise UsageError("no GOLD was given: name its files or folder")
    project = Project(rules)
    limits = project.limits_with(limit_settings)
    comparison = compare(
        gold,
        runnable(project.open_rules(limits)),
        resolvers=resolvers,
        models=models,
        inputs=documents_in(inputs, limits, input_options) if inputs else None,
        gold_format=gold_format,
        singletons=not no_singletons,
        jobs=jobs,
        progress=lambda message: click.echo(visible(message), err=True),
    )
    click.echo(as_json(comparison.to_dict()) if output_format == "json" else "\n".join(comparison_report(comparison)))
    conclude(comparison.notes, comparison.failures, comparison.documents)
    if comparison.failures:
        raise SystemExit(FAULT)
