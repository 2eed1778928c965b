"""Picks the output format, and imports only its writer."""

from __future__ import annotations

from pathlib import Path
from pkgutil import resolve_name

from ruledsl.errors import UsageError
from ruledsl.formats.writers.base import Writer
from ruledsl.program.program import Program

FORMATS = {"muc": "muc:MucWriter", "jsonl": "jsonl:JsonlWriter", "html": "html.writer:HtmlWriter"}


def format_for(output: Path | None) -> str:
    extension = output.suffix.lower().removeprefix(".") if output else ""
    return extension if extension in FORMATS else "muc"


def writer_for(output_format: str, program: Program) -> Writer:
    if output_format not in FORMATS:
        raise UsageError(f"there is no format `{output_format}`; the formats are {', '.join(FORMATS)}")
    writer: Writer = resolve_name(f"{__package__}.{FORMATS[output_format]}")(program)
    return writer
