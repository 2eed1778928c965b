"""`ruledsl text`."""

from __future__ import annotations

import click

from ruledsl.cli.corpus import Corpus
from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import Project, limit_option
from ruledsl.debugging.document_view import view_of
from ruledsl.debugging.showing import as_json


@click.command("text")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--format", "output_format", type=click.Choice(["text", "jsonl"]), default="text", show_default=True)
@with_input_options
@limit_option
def command(
    inputs: tuple[str, ...], output_format: str, input_options: InputOptions, limit_settings: tuple[str, ...]
) -> None:
    """Show each document as rules get it: its metadata, zones and text."""
    corpus = Corpus.named(inputs, Project("").limits_with(limit_settings), input_options)
    for view in corpus.outcomes(view_of):
        click.echo(as_json(view.record()) if output_format == "jsonl" else "\n".join(view.lines()))
    corpus.exit_if_failed()
