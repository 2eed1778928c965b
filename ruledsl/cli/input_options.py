"""The options of every command that reads documents."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ruledsl.formats.readers.choice import FORMATS
from ruledsl.formats.readers.source import InputOptions

__all__ = ["InputOptions", "with_input_options"]


def with_input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command the argument `input_options`. `Project.input_options` adds the project file's."""

    @click.option(
        "--input-format",
        type=click.Choice(list(FORMATS), case_sensitive=False),
        metavar="FORMAT",
        help=f"One of {', '.join(FORMATS)}. [default: recognised for each file]",
    )
    @click.option(
        "--text-column", metavar="NAME", multiple=True, help="The column or key with the text. Repeat to join several."
    )
    @click.option("--id-column", metavar="NAME", help="The column or key with each document's id.")
    @wraps(command)
    def gathering(input_format: str | None, text_column: tuple[str, ...], id_column: str | None, **others: Any) -> None:
        command(input_options=InputOptions(input_format, text_column, id_column), **others)

    return gathering
