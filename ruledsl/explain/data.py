"""Explanations as plain data. Terminal text and JSON both derive from it."""

from __future__ import annotations

from typing import Any, Literal

import msgspec


class _Data(msgspec.Struct, omit_defaults=True):
    def to_dict(self) -> dict[str, Any]:
        """The same data as `--format json` gives."""
        data: dict[str, Any] = msgspec.to_builtins(self)
        return data


class Excerpt(_Data):
    """A stretch of the document, with what stands on each side. Lines and columns count from 1."""

    start: int
    end: int
    line: int
    column: int
    text: str
    before: str
    after: str


class SourceLines(_Data):
    """Something written in the rules or in a list."""

    file: str
    line: int
    text: str


class Reason(_Data):
    """One step of an explanation, and the steps that it rests on."""

    kind: str
    says: str
    at: Excerpt | None = None
    source: SourceLines | None = None
    because: list[Reason] = []
    omitted: Literal["repeat", "depth"] | None = None  # why `because` is empty, if there is more to say
    sieve: str | None = None  # the one that made a link or a fact


class Explanation(_Data):
    id: str | int
    found: list[Reason]
    discarded: list[Reason]


class Miss(_Data):
    """A place where a rule, clause, merge or `coref` came close. The greater its `nearness`, the closer."""

    document: str | int
    cause: Literal["pattern", "context", "where", "taken", "goal", "merge", "mention", "link", "layout"]
    nearness: int
    says: str
    at: Excerpt | None = None  # what did fit
    stopped_at: Excerpt | None = None
    expected: list[str] = []
    values: dict[str, str] = {}
    hints: list[str] = []


class WhyNot(_Data):
    """What one rule, clause, merge or `coref` did. The counts include what the lists leave out."""

    subject: str
    source: SourceLines
    match_count: int
    matches: list[Reason]
    miss_count: int
    misses: list[Miss]
    notes: list[str] = []
