"""`ruledsl test`."""

import json
import os

import click

from ruledsl.cli.project import limit_option, project_for
from ruledsl.cli.terminal import FAULT, say
from ruledsl.program.expressions import Place
from ruledsl.shipped import SHIPPED
from ruledsl.testing import Verdict, run_tests


@click.command("test")
@click.argument("rules", required=False)
@limit_option
def command(rules: str | None, limit_settings: tuple[str, ...]) -> None:
    """Run the `test` blocks in RULES."""
    project = project_for(rules)
    verdicts = run_tests(project.open_rules(project.limits_with(limit_settings)))
    failed = [verdict for verdict in verdicts if not verdict.has_passed]
    for verdict in failed:
        _show(verdict, os.path.dirname(project.rules))
    if not verdicts:
        say("warning", f"{project.rules} has no `test` blocks")
    click.echo(f"{len(verdicts) - len(failed)} passed, {len(failed)} failed")
    if failed:
        raise SystemExit(FAULT)


def _show(verdict: Verdict, folder: str) -> None:
    def where(place: Place) -> str:
        return str(place) if place.file.startswith(SHIPPED) else os.path.join(folder, str(place))

    click.echo(f'{click.style("FAILED", fg="red", bold=True)} "{verdict.case.name}" ({where(verdict.case.place)})')
    click.echo(f"  text {json.dumps(verdict.case.text, ensure_ascii=False)}")
    if verdict.error:
        click.echo(f"  error: {verdict.error}")
    for expectation, actual in verdict.failures:
        click.echo(f"  {expectation.written}  ({where(expectation.place)})")
        for found in actual or [f"no {expectation.expected.name} at all"]:
            click.echo(f"    found {found}")
    click.echo()
