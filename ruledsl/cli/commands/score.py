"""`ruledsl score`."""

from __future__ import annotations

import glob
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, get_args

import click
import msgspec

from ruledsl.cli.corpus import context_option
from ruledsl.cli.explaining_misses import add_explain_commands, dump_document
from ruledsl.cli.form_report import form_report
from ruledsl.cli.input_options import with_input_options
from ruledsl.cli.project import Project, find_project, limit_option, project_for
from ruledsl.cli.score_options import conclude, documents_in, gold_options
from ruledsl.cli.score_report import examples_of, report
from ruledsl.cli.terminal import FAULT, say
from ruledsl.debugging.showing import as_json
from ruledsl.errors import UsageError
from ruledsl.evaluate.forms.scoring import METRICS, FormScoring, are_forms, calls_for_metric, score_forms
from ruledsl.evaluate.forms.verdicts import FormScores
from ruledsl.evaluate.gold import GOLD_FORMATS
from ruledsl.evaluate.inventory import Inventory, inventory_of_labels, inventory_of_rules
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.scores import Match, Scores, Settings
from ruledsl.evaluate.scoring import Scoring
from ruledsl.evaluate.sides import Labels, is_rules, labels_from
from ruledsl.formats.readers.source import InputOptions
from ruledsl.ruleset import Ruleset, runnable

_USUAL_EXAMPLES = {"text": 3, "json": None}


def _examples(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given is not None and given != "all" and not (given.isascii() and given.isdigit()):
        raise click.BadParameter("give a number, or `all`")
    return given


def _percent(_: click.Context, __: click.Parameter, given: str | None) -> float | None:
    if given is None:
        return None
    value: float = click.FLOAT(given.removesuffix("%"))
    if not 0 <= value <= 100:
        raise click.BadParameter("give a percentage, from 0 to 100")
    if 0 < value <= 1 and not given.endswith("%"):
        raise click.BadParameter(f"it is a percentage: write {value * 100:g}, or {given}% if you mean so little")
    return value


def _renames(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [pair.partition("=") for each in given for pair in each.split(",")]
    if not all(gold.strip() and ours.strip() for gold, _, ours in pairs):
        raise click.BadParameter("write the gold's name and then ours, as in ORG=Company")
    return [(gold.strip(), ours.strip()) for gold, _, ours in pairs]


@click.command("score")
@click.argument("arguments", nargs=-1, metavar="[RULES | RESULTS] [GOLD]...")
@click.option(
    "--metric",
    type=click.Choice(["slots", *METRICS]),
    help="Plain slots, MUC-4's all-slots score, or five-role F1. [default: by the gold, for rules with a form]",
)
@click.option("--match", type=click.Choice(get_args(Match)), default="exact", show_default=True)
@click.option("--once", is_flag=True, help="Count each name once a document, and not at every occurrence.")
@click.option("--anaphors", is_flag=True, help="Count resolved pronouns and descriptions that the gold lacks as false.")
@click.option("--types", metavar="NAME,...", multiple=True, help="Score only these types, or slots such as Job.post.")
@click.option("--ignore", metavar="NAME,...", multiple=True, help="Leave out these types or slots.")
@click.option("--map", "renames", metavar="GOLD=OURS", multiple=True, callback=_renames, help="Match up two names.")
@gold_options
@click.option("--results-format", type=click.Choice(GOLD_FORMATS), help="[default: recognised for each file]")
@click.option("--fail-under", metavar="PERCENT", callback=_percent, help="Exit with 1 if the total F1 is below this.")
@click.option(
    "--examples",
    metavar="N|all",
    callback=_examples,
    help="List this many misses and false hits for each type and slot. [default: 3; as JSON, all]",
)
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--dump", metavar="ID", help="Only write this document as the rules get it, for `ruledsl explain`.")
@click.option("-j", "--jobs", type=int, help="Use this many processes. [default: 1]")
@context_option
@limit_option
@with_input_options
def command(
    arguments: tuple[str, ...],
    metric: str | None,
    match: Match,
    once: bool,
    anaphors: bool,
    no_singletons: bool,
    types: tuple[str, ...],
    ignore: tuple[str, ...],
    renames: list[tuple[str, str]],
    inputs: tuple[str, ...],
    gold_format: str | None,
    results_format: str | None,
    fail_under: float | None,
    examples: str | None,
    output_format: str,
    dump: str | None,
    jobs: int | None,
    context: int,
    limit_settings: tuple[str, ...],
    input_options: InputOptions,
) -> None:
    """Score RULES, or saved RESULTS, against GOLD: precision, recall and F1, and each miss and false hit."""
    project, results, gold = _sides(arguments)
    limits, options = project.limits_with(limit_settings), project.input_options(input_options)
    plain_options = match != "exact" or once or anaphors or no_singletons or types or ignore
    if plain_options and metric in METRICS:
        raise UsageError(f"the metric `{metric}` is fixed: it takes none of --match, --once, --types and the like")
    rules = None if results else runnable(project.open_rules(limits))
    notes: list[str] = []
    known = inventory_of_rules(rules.program) if rules else Inventory()
    labelled = labels_from(gold, "the gold", gold_format, known, limits, notes.append)
    found: Ruleset | Labels = rules or [results or ""]
    may_be_forms = metric != "slots" and not plain_options and are_forms(labelled)
    if results and may_be_forms:
        found = labels_from(results, "the results", results_format, inventory_of_labels(labelled), limits, notes.append)
        may_be_forms = are_forms(found)
    sides: dict[str, Any] = {
        "inputs": documents_in(inputs, limits, options) if inputs else None,
        "usual_inputs": documents_in(project.inputs(), limits, options) if project.inputs() else None,
        "renames": renames,
        "results_format": results_format,
        "limits": limits,
    }
    scoring: Scoring | FormScoring
    if metric in METRICS or (may_be_forms and calls_for_metric(labelled, rules)):
        scoring = FormScoring(found, labelled, metric=metric, **sides)
    else:
        scoring = Scoring(found, labelled, types=types, ignore=ignore, **sides)
    if dump is not None:
        return dump_document(scoring, dump)
    most = None if examples == "all" else int(examples) if examples else _USUAL_EXAMPLES[output_format]
    jobs = project.jobs if jobs is None else jobs
    scores: Scores | FormScores
    if isinstance(scoring, FormScoring):
        scores = scoring.scores(most != 0, context, jobs)
        scores.notes[:0] = notes
        click.echo(as_json(scores.to_dict(most)) if output_format == "json" else "\n".join(form_report(scores, most)))
    else:
        scores = scoring.scores(Settings(match, once, anaphors, most != 0, context, not no_singletons), jobs)
        scores.notes[:0] = notes
        listed = examples_of(scores, most)
        if rules:
            add_explain_commands(listed, scoring, project.rules, list(arguments))
        forms = _beside_slots(found, labelled, renames) if results and may_be_forms else None
        if output_format == "json":
            more = {name: part.to_dict(0) for name, part in forms.parts.items()} if forms else {}
            click.echo(as_json(msgspec.structs.replace(scores, mistakes=listed).to_dict() | more))
        else:
            click.echo("\n".join([*report(scores, most), *(["", *form_report(forms, 0)] if forms else [])]))
    _conclude(scores, fail_under)


def _beside_slots(found: Ruleset | Labels, gold: list[Labelled], renames: list[tuple[str, str]]) -> FormScores | None:
    """Saved forms get the score that suits their gold too, if it can be had without being asked for."""
    with suppress(UsageError):
        return score_forms(found, gold, map=renames)
    return None


def _sides(arguments: Sequence[str]) -> tuple[Project, str | None, list[str]]:
    """The project, the saved results if any, and the gold. A lone argument that is not rules is gold."""
    first, *gold = arguments or [""]
    is_path = first == "-" or os.path.exists(first) or glob.has_magic(first) or "." in os.path.basename(first)
    if first and (is_rules(first) or not is_path):
        project = (
            Project(first)
            if gold
            else msgspec.structs.replace(find_project() or Project(""), rules=first, compiled=None)
        )
    elif gold:
        return Project(""), first, gold
    else:
        project, gold = project_for(None), list(arguments)
    if not (gold := gold or project.gold_paths()):
        raise UsageError("no GOLD was given: name its files or folder, or set `gold` in ruledsl.toml")
    return project, None, gold


def _conclude(scores: Scores | FormScores, fail_under: float | None) -> None:
    conclude(scores.notes, scores.failures, scores.documents)
    name, figure = scores.headline
    is_too_low = fail_under is not None and figure < fail_under
    if is_too_low:
        say("error", f"the {name}, {figure:.6g}, is under {fail_under:g}")
    if is_too_low or scores.failures:
        raise SystemExit(FAULT)
