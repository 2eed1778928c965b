"""The formats in which results are written."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import msgspec

from ruledsl.formats.muc import MucWriter
from ruledsl.program.program import Program
from ruledsl.results import Result

Writer: TypeAlias = Callable[[Result], bytes]


def _json_line(result: Result) -> bytes:
    return msgspec.json.encode(result) + b"\n"


WRITERS: dict[str, Callable[[Program], Writer]] = {"muc": MucWriter, "jsonl": lambda _: _json_line}


def format_for(output: Path | None) -> str:
    extension = output.suffix.lower().removeprefix(".") if output else ""
    return extension if extension in WRITERS else "muc"
