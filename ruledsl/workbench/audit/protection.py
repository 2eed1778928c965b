"""Keeps decisions out of a file that was given to be read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from ruledsl.errors import UsageError
from ruledsl.formats.earlier_results import is_audit
from ruledsl.formats.finding import InputFile, find_inputs
from ruledsl.formats.readers.source import HEAD_BYTES


def cause_not_to_write(path: Path, inputs: list[str], gold: list[str]) -> str | None:
    """For the default audit file. One that a workbench wrote may lie in a folder that is read."""
    try:
        with path.open("rb") as stream:
            status, head = os.fstat(stream.fileno()), stream.read(HEAD_BYTES)
    except OSError:
        return None
    is_ours = not head.strip() or is_audit(head)
    for role, arguments in (("an input", inputs), ("gold", gold)):
        for file in _files(arguments):
            if (
                (file.is_named or not is_ours)
                and os.path.exists(file.path)
                and os.path.samestat(status, os.stat(file.path))
            ):
                return (
                    f"{path} was given as {role}, so no decision is written to it. "
                    "Start the workbench with `--audit FILE`, naming that file or another"
                )
    return None


def _files(arguments: list[str]) -> Iterable[InputFile]:
    try:
        return find_inputs(arguments)
    except UsageError:  # there are none
        return ()
