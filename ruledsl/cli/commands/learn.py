"""`ruledsl learn`."""

from __future__ import annotations

import click

from ruledsl.cli.form_report import form_report
from ruledsl.cli.project import Project, limit_option
from ruledsl.cli.reviewing import review_at_terminal
from ruledsl.cli.score_report import report
from ruledsl.cli.terminal import say
from ruledsl.debugging.showing import visible
from ruledsl.errors import UsageError
from ruledsl.evaluate.forms.verdicts import FormScores
from ruledsl.evaluate.gold import GOLD_FORMATS
from ruledsl.learn import METHODS, learn
from ruledsl.learn.learning import check_unread, checked_output
from ruledsl.learn.methods import usual_spelling


@click.command("learn")
@click.argument("train", nargs=-1, required=True, metavar="TRAIN...")
@click.option("--method", metavar="NAME", help=f"One of {', '.join(METHODS)}. [default: by the gold]")
@click.option("--resolver", metavar="ranker|soon|ng-cardie", help="For `coref`. [default: ranker]")
@click.option("--with", "rules", metavar="RULES", help="Build on this ruleset. [default for `coref`: std.coref]")
@click.option("-o", "--output", metavar="FILE", help="A .rules file, or a .json file for the model alone.")
@click.option("--folds", type=click.IntRange(2), metavar="N", help="Print scores from cross-validation in N folds.")
@click.option("--review", is_flag=True, help="Step through the rules with their hits, to accept, reject or edit each.")
@click.option("--tolerance", type=float, metavar="0..1", help="The share of a rule's hits that may be wrong.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, metavar="N", help="[default: 0]")
@click.option("--input", "inputs", metavar="INPUT", multiple=True, help="The texts, if the gold has none.")
@click.option("--gold-format", type=click.Choice(GOLD_FORMATS), help="[default: recognised for each file]")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
@limit_option
def command(
    train: tuple[str, ...],
    method: str | None,
    resolver: str | None,
    rules: str | None,
    output: str | None,
    folds: int | None,
    review: bool,
    tolerance: float | None,
    seed: int,
    inputs: tuple[str, ...],
    gold_format: str | None,
    quiet: bool,
    limit_settings: tuple[str, ...],
) -> None:
    """Learn a ruleset from the labelled documents TRAIN, in any format that `score` reads."""

    def progress(message: str) -> None:
        if not quiet:
            click.echo(visible(message), err=True)

    if output is None and folds is None:
        raise UsageError("say where the result goes, as in `-o learned.rules`, or ask only for scores with `--folds`")
    if output is not None:
        check_unread(checked_output(output, rules), train + inputs)
    if review and output is None:
        raise UsageError("say where the reviewed rules go, as in `-o learned.rules`")
    if review and "-" in train + inputs:
        raise UsageError("`--review` reads its answers from standard input, so the documents must come from files")
    if review and (resolver or (method and usual_spelling(method) == "coref")):
        raise UsageError("`--review` steps through patterns, and `coref` learns a model: `ruledsl tree` prints it")
    learned = learn(
        train,
        method=method,
        rules=rules,
        resolver=resolver,
        folds=folds,
        tolerance=tolerance,
        seed=seed,
        inputs=inputs or None,
        gold_format=gold_format,
        limits=Project("").limits_with(limit_settings),
        progress=progress,
        warn=lambda message: say("warning", visible(message)),
    )
    if output is not None:
        learned.files(output)  # a refusal must come before any decision is made
        decisions = learned.review() if review else None
        try:
            if decisions is not None:
                review_at_terminal(decisions)
        finally:
            progress(f"wrote {' and '.join(map(str, learned.save(output)))}: {learned.summary}")
    if isinstance(learned.scores, FormScores):
        click.echo("\n".join(form_report(learned.scores, 0)))
    elif tables := ["\n".join(report(each, 0)) for each in (learned.scores, learned.scores_once) if each]:
        click.echo("\n\n".join(tables))
