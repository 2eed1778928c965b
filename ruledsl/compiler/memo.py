"""Keeps the parts of one compilation for the next, so that an edit costs only what it changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ruledsl.diagnostics import Report

Made = TypeVar("Made")

_VERSIONS = 2  # of each part: an editor goes back and forth between the saved rules and a draft
_PATIENCE = 8  # programs that may be made without a part before it is forgotten


class Memo:
    """A part has a name, and is made from inputs that are compared with `==`. What is kept must never change."""

    def __init__(self) -> None:
        self._versions: dict[Hashable, list[tuple[object, Any]]] = {}
        self._last_used: dict[Hashable, int] = {}
        self._programs = 0

    def find(self, part: Hashable, inputs: object) -> Any | None:
        self._last_used[part] = self._programs
        versions = self._versions.get(part, [])
        for index, (known, made) in enumerate(versions):
            if known == inputs:
                versions.insert(0, versions.pop(index))
                return made
        return None

    def keep(self, part: Hashable, inputs: object, made: object) -> None:
        self._last_used[part] = self._programs
        others = [version for version in self._versions.get(part, []) if version[0] != inputs]
        self._versions[part] = [(inputs, made), *others][:_VERSIONS]

    def note_program(self) -> None:
        self._programs += 1
        for part in [part for part, used in self._last_used.items() if self._programs - used > _PATIENCE]:
            del self._last_used[part]
            self._versions.pop(part, None)


def recalled(
    memo: Memo | None, part: Hashable, inputs: object, make: Callable[[], Made], report: Report | None = None
) -> Made:
    """What says anything to the report is not kept, so that it says it again."""
    found: Made | None = memo and memo.find(part, inputs)  # type: ignore[assignment]
    if found is not None:
        return found
    said = report and report.remarks
    made = make()
    if memo and said == (report and report.remarks):
        memo.keep(part, inputs, made)
    return made
