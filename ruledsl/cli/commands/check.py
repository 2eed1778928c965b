"""`ruledsl check`."""

import json

import click

from ruledsl.cli.project import limit_option, project_for
from ruledsl.cli.terminal import FAULT, show_diagnostics
from ruledsl.errors import CompileError
from ruledsl.loading import load


@click.command("check")
@click.argument("rules", required=False)
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--strict", is_flag=True, help="Exit with 1 for warnings too.")
@limit_option
def command(rules: str | None, output_format: str, strict: bool, limit_settings: tuple[str, ...]) -> None:
    """Report the errors and warnings in RULES, and write nothing."""
    project = project_for(rules)
    try:
        diagnostics = load(project.rules, limits=project.limits_with(limit_settings)).warnings
    except CompileError as error:
        diagnostics = error.diagnostics
    if output_format == "json":
        click.echo(json.dumps([diagnostic.to_dict() for diagnostic in diagnostics], indent=2))
    elif diagnostics:
        show_diagnostics(diagnostics)
    else:
        click.echo(f"{project.rules}: no faults found", err=True)
    if any(strict or diagnostic.severity == "error" for diagnostic in diagnostics):
        raise SystemExit(FAULT)
