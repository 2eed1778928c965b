"""What the editor asks about a place in a file."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from ruledsl.editing import completion, navigation
from ruledsl.editing.hover import hover as hover_at
from ruledsl.session import Build
from ruledsl.workbench.api import WithDrafts, endpoint
from ruledsl.workbench.bench import Bench


class AskAt(WithDrafts):
    name: str
    offset: Annotated[int, msgspec.Meta(ge=0)]
    text: str | None = None  # the file's, if that is newer than `drafts`


@endpoint("complete", takes_turns=True)
def complete(bench: Bench, ask: AskAt) -> list[dict[str, Any]]:
    """Each has `label`, `kind`, `detail`, `insert` and `start`."""
    build = _build(bench, ask)
    source = build.sources.get(ask.name)
    text = source.text if source else ask.text or ask.drafts.get(ask.name, "")
    return [each._asdict() for each in completion.complete(build, ask.name, text, ask.offset)]


@endpoint("hover", takes_turns=True)
def hover(bench: Bench, ask: AskAt) -> dict[str, Any] | None:
    """It has `start`, `end`, `title` and `lines`."""
    found = hover_at(_build(bench, ask), ask.name, ask.offset)
    return found._asdict() if found else None


class Definition(msgspec.Struct):
    file: str
    start: int
    end: int
    line: int


@endpoint("definition")
def definition(bench: Bench, ask: AskAt) -> Definition | None:
    at = navigation.definition(_build(bench, ask), ask.name, ask.offset)
    return Definition(at.source.name, at.start, at.end, at.line) if at else None


def _build(bench: Bench, ask: AskAt) -> Build:
    return bench.build(ask.drafts if ask.text is None else ask.drafts | {ask.name: ask.text})
