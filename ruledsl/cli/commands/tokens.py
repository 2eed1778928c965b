"""`ruledsl tokens`."""

from __future__ import annotations

import os

import click

from ruledsl.cli.corpus import Corpus
from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import Project, limit_option
from ruledsl.debugging.showing import as_json
from ruledsl.debugging.token_view import Tokenizing
from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.loading import load


@click.command("tokens")
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option("-t", "--text", help="Read this text, not an INPUT.")
@click.option("-r", "--rules", metavar="RULES", help="Show the entries of their lists, and end sentences as they do.")
@click.option("--format", "output_format", type=click.Choice(["text", "jsonl"]), default="text", show_default=True)
@with_input_options
@limit_option
def command(
    inputs: tuple[str, ...],
    text: str | None,
    rules: str | None,
    output_format: str,
    input_options: InputOptions,
    limit_settings: tuple[str, ...],
) -> None:
    """Show the sentences and tokens of each INPUT, with offsets, gaps, tags and shapes."""
    if bool(inputs) == (text is not None):
        raise UsageError('give either an INPUT (a file, a folder or `-`) or `--text "some words"`')
    if len(inputs) == 1 and " " in inputs[0] and not os.path.exists(inputs[0]):
        raise UsageError(f"there is no file {as_json(inputs[0])}; to read those words, put `--text` before them")
    limits = Project("").limits_with(limit_settings)
    corpus = Corpus.named(inputs, limits, input_options) if text is None else Corpus([Document("text", text)])
    for view in corpus.outcomes(Tokenizing(load(rules, limits=limits) if rules else None, limits)):
        for line in [as_json(view)] if output_format == "jsonl" else view.lines():
            click.echo(line)
    corpus.exit_if_failed()
