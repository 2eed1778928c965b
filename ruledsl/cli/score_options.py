"""What the commands that read gold have in common."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click

from ruledsl.cli.corpus import warn
from ruledsl.cli.project import Command
from ruledsl.cli.terminal import say
from ruledsl.debugging.showing import visible
from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold import GOLD_FORMATS
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.formats.readers.source import InputOptions
from ruledsl.limits import Limits

_MOST_FAILURES_SHOWN = 20


def gold_options(command: Command) -> Command:
    for option in (
        click.option("--no-singletons", is_flag=True, help="Leave out chains of one mention, on both sides."),
        click.option("--gold-format", type=click.Choice(GOLD_FORMATS), help="[default: recognised for each file]"),
        click.option(
            "--input",
            "inputs",
            metavar="INPUT",
            multiple=True,
            help="The texts of gold that has none. May be repeated.",
        ),
    ):
        command = option(command)
    return command


def documents_in(inputs: Sequence[str], limits: Limits, options: InputOptions) -> Iterator[Document | DocumentError]:
    yield from read_documents(find_inputs(inputs), limits, warn, options)


def conclude(notes: list[str], failures: list[str], documents: int) -> None:
    for note in notes:
        say("note", visible(note))
    for failure in failures[:_MOST_FAILURES_SHOWN]:
        say("error", visible(failure))
    if failures:
        say("error", f"{len(failures):,} of {documents:,} documents failed, and their gold counts as missed")
