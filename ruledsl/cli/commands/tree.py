"""`ruledsl tree`."""

from __future__ import annotations

from pathlib import Path

import click

from ruledsl.debugging.showing import visible
from ruledsl.errors import UsageError
from ruledsl.evaluate.coreference.resolvers import open_model, shipped_models
from ruledsl.evaluate.sides import is_rules
from ruledsl.learn.coref.printing import model_lines
from ruledsl.loading import load
from ruledsl.program.model_features import FEATURES
from ruledsl.program.models import CorefModel
from ruledsl.program.program import Coref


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
    shipped = None if Path(name).is_file() else shipped_models().get(name.replace("-", "_"))
    return shipped or open_model(Path(name))
