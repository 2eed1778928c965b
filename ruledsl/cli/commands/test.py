"""`ruledsl test`."""

import os

import click

from ruledsl.cli.project import limit_option, project_for
from ruledsl.cli.terminal import FAULT, say
from ruledsl.debugging.coverage import Coverage, Covered
from ruledsl.debugging.showing import as_json, table, visible
from ruledsl.program.expressions import Place
from ruledsl.shipped import SHIPPED
from ruledsl.testing import Verdict, idle_expectations, run_tests


@click.command("test")
@click.argument("rules", required=False)
@click.option("--coverage", "shows_coverage", is_flag=True, help="List the rules and clauses that no test fires.")
@click.option("--min-coverage", metavar="PERCENT", type=click.FloatRange(0, 100), help="The same, and fail below this.")
@limit_option
def command(
    rules: str | None, shows_coverage: bool, min_coverage: float | None, limit_settings: tuple[str, ...]
) -> None:
    """Run the `test` blocks in RULES."""
    project = project_for(rules)
    ruleset = project.open_rules(project.limits_with(limit_settings))
    coverage = Coverage(ruleset) if shows_coverage or min_coverage is not None else None
    verdicts = run_tests(ruleset, coverage)
    failed = [verdict for verdict in verdicts if not verdict.has_passed]
    folder = os.path.dirname(project.rules)
    for verdict in failed:
        _show(verdict, folder)
    for line, reason in idle_expectations(ruleset):
        say("warning", f"{_where(line.place, folder)}: `{visible(line.written)}` could never fail: {reason}")
    if not verdicts:
        say("warning", f"{project.rules} has no `test` blocks")
    is_covered = coverage is None or _show_coverage(coverage.report(), min_coverage or 0, folder)
    click.echo(f"{len(verdicts) - len(failed)} passed, {len(failed)} failed")
    if failed or not is_covered:
        raise SystemExit(FAULT)


def _where(place: Place, folder: str) -> str:
    return visible(str(place) if place.file.startswith(SHIPPED) else os.path.join(folder, str(place)))


def _show(verdict: Verdict, folder: str) -> None:
    case = verdict.case
    click.echo(f"{click.style('FAILED', fg='red', bold=True)} {as_json(case.name)} ({_where(case.place, folder)})")
    click.echo("  text " + "\n       ".join(map(as_json, case.text.split("\n"))))
    if verdict.error:
        click.echo(f"  error: {visible(verdict.error)}")
    for expectation, actual in verdict.failures:
        click.echo(f"  {visible(expectation.written)}  ({_where(expectation.place, folder)})")
        for line in actual:
            click.echo(f"    {line}")
    click.echo()


def _show_coverage(covered: list[Covered], least: float, folder: str) -> bool:
    """Gives whether there is enough."""
    unfired = [(each.description, _where(each.place, folder)) for each in covered if not each.has_fired]
    for line in table(unfired, "<<"):
        click.echo(f"no test fires {line}")
    fired = len(covered) - len(unfired)
    click.echo(
        f"{fired} of {len(covered)} rules and clauses fired ({100 * fired // len(covered) if covered else 100}%)"
    )
    is_enough = 100 * fired >= least * len(covered)
    if not is_enough:
        say("error", f"coverage is below {least:g}%")
    return is_enough
