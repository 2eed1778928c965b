"""`ruledsl tree`."""

from __future__ import annotations

from pathlib import Path

import click

from ruledsl.debugging.showing import visible
from ruledsl.errors import LoadError, UsageError, cause_of
from ruledsl.evaluate.sides import is_rules
from ruledsl.learn.coref.printing import model_lines
from ruledsl.loading import load
from ruledsl.program.model_features import FEATURES
from ruledsl.program.models import CorefModel, read_model
from ruledsl.program.program import Coref
from ruledsl.shipped import shipped_file


@click.command("tree")
@click.argument("model", required=False)
@click.option("--trees", type=click.IntRange(0), metavar="N", help="Only the first N trees for each kind of anaphor.")
@click.option("--features", is_flag=True, help="List the features that a tree can test, with their meanings.")
def command(model: str | None, trees: int | None, features: bool) -> None:
    """Print a learned resolver as trees. MODEL is its .json file, a ruleset that uses it, or a shipped model's name."""
    if features:
        width = max(map(len, FEATURES))
        click.echo("\n".join(f"{name:{width}}  {meaning}" for name, meaning in FEATURES.items()))
    elif model is None:
        raise UsageError("name a MODEL, as in `ruledsl tree soon`")
    else:
        click.echo("\n".join(map(visible, model_lines(_model(model), trees))))


def _model(name: str) -> CorefModel:
    if is_rules(name):
        models = [stage.model for stage in load(name).program.stages if isinstance(stage, Coref) and stage.model]
        if not models:
            raise UsageError(f"{name} uses no learned model")
        return models[-1]
    shipped = {file.stem: file for file in shipped_file("std/coref/models").glob("*.json")}
    file = Path(name) if Path(name).is_file() else shipped.get(name.replace("-", "_"), Path(name))
    try:
        return read_model(file.read_text("utf-8-sig"))
    except OSError as error:
        raise LoadError(f"cannot read {name}: {cause_of(error)}") from None
    except ValueError as error:
        raise LoadError(f"cannot use {name} as a model: {error}") from None
