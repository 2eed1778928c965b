"""Opening, formatting and saving files."""

from __future__ import annotations

import msgspec

from ruledsl.diagnostics import Source
from ruledsl.errors import CompileError, UsageError
from ruledsl.syntax.formatter import format_rules
from ruledsl.workbench.api import endpoint
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.project.files import File


class AskFile(msgspec.Struct):
    name: str


@endpoint("file")
def file(bench: Bench, ask: AskFile) -> File:
    return bench.files.read(ask.name)


class AskSave(msgspec.Struct):
    name: str
    text: str
    version: str | None = None  # that of the `File` that was edited; None makes a new file


@endpoint("save")
def save(bench: Bench, ask: AskSave) -> File:
    """A conflict is status 409, with `{"error": message, "disk": File | null}`."""
    return bench.files.save(ask.name, ask.text, ask.version)


class AskVersions(msgspec.Struct):
    names: list[str]


@endpoint("versions")
def versions(bench: Bench, ask: AskVersions) -> dict[str, str | None]:
    """The version that each file has on disk, or None if it is gone. It is cheap enough to ask every second."""
    return {name: bench.files.version_of(name) for name in ask.names}


class AskFormat(msgspec.Struct):
    name: str
    text: str


class Formatted(msgspec.Struct):
    text: str


@endpoint("format")
def format_text(bench: Bench, ask: AskFormat) -> Formatted:
    if not ask.name.lower().endswith(".rules"):
        raise UsageError("only .rules files can be formatted")
    try:
        return Formatted(format_rules(Source(ask.name, ask.name, ask.text)))
    except CompileError as error:
        first = error.diagnostics[0]
        raise UsageError(f"cannot format {ask.name}: on line {first.at.line}, {first.message}") from None
