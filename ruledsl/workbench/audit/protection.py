"""Keeps decisions out of a file that was given to be read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from ruledsl.errors import UsageError
from ruledsl.formats.earlier_results import is_audit
from ruledsl.formats.finding import InputFile, find_inputs, names_input
from ruledsl.formats.readers.source import HEAD_BYTES


def cause_not_to_write(path: Path, inputs: Iterable[InputFile], gold: list[str]) -> str | None:
    """For the default audit file. One that a workbench wrote may lie in a folder that is read."""
    try:
        with path.open("rb") as stream:
            status, is_ours = os.fstat(stream.fileno()), is_audit(stream.read(HEAD_BYTES))
    except OSError:
        return None
    try:
        golds: Iterable[InputFile] = find_inputs(gold) if any(map(names_input, gold)) else ()
    except UsageError:
        golds = ()
    for role, files in (("an input", inputs), ("gold", golds)):
        for file in files:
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
