"""`ruledsl learn`."""

from __future__ import annotations

from pathlib import Path

import click

from ruledsl.cli.project import Project, limit_option
from ruledsl.cli.score_report import report
from ruledsl.debugging.showing import visible
from ruledsl.errors import UsageError
from ruledsl.evaluate.gold import GOLD_FORMATS
from ruledsl.learn import METHODS, learn
from ruledsl.learn.learning import checked_output


@click.command("learn")
@click.argument("train", nargs=-1, required=True, metavar="TRAIN...")
@click.option("--method", type=click.Choice(list(METHODS)), required=True, help="What to learn, and how.")
@click.option("--resolver", metavar="ranker|soon|ng-cardie", help="For `coref`. [default: ranker]")
@click.option("--with", "rules", metavar="RULES", help="Build on this ruleset. [default for `coref`: std.coref]")
@click.option("-o", "--output", metavar="FILE", help="A .rules file, or a .json file for the model alone.")
@click.option("--folds", type=click.IntRange(2), metavar="N", help="Print scores from cross-validation in N folds.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, metavar="N", help="[default: 0]")
@click.option("--input", "inputs", metavar="INPUT", multiple=True, help="The texts, if the gold has none.")
@click.option("--gold-format", type=click.Choice(GOLD_FORMATS), help="[default: recognised for each file]")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
@limit_option
def command(
    train: tuple[str, ...],
    method: str,
    resolver: str | None,
    rules: str | None,
    output: str | None,
    folds: int | None,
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
    if output is not None and checked_output(output, rules).resolve() in [Path(it).resolve() for it in train + inputs]:
        raise UsageError(f"cannot write {output}: it is also to be read")
    learned = learn(
        train,
        method=method,
        rules=rules,
        resolver=resolver,
        folds=folds,
        seed=seed,
        inputs=inputs or None,
        gold_format=gold_format,
        limits=Project("").limits_with(limit_settings),
        progress=progress,
    )
    if output is not None:
        progress(f"wrote {' and '.join(map(str, learned.save(output)))}: {learned.summary}")
    if learned.scores is not None:
        click.echo("\n".join(report(learned.scores, 0)))
