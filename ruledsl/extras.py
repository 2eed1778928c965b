"""Imports the libraries that only some users need."""

from importlib import import_module
from typing import Any

from ruledsl.errors import MissingExtraError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """`purpose` begins the message, as in "reading PDF"."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{purpose} needs the `{extra}` extra: in a clone of ruledsl, run `pip install ".[{extra}]"`'
        ) from error
