"""What the jobs over the corpus find: places in documents, in groups, of which the page takes a few at a time."""

from __future__ import annotations

import re
from collections import Counter

import msgspec

from ruledsl.debugging.showing import shortened
from ruledsl.program.expressions import Place
from ruledsl.program.phases import Phase
from ruledsl.program.program import Program

CONTEXT = 70  # characters on each side
MOST_LINES = 50_000  # that a job keeps; it counts them all
_ALWAYS_KEPT = 50  # of each kind in each group, however many there are in others
_LONGEST = 300


class Line(msgspec.Struct, gc=False):
    kind: str
    index: int | None  # None for gold that is not among the documents
    id: str | int
    start: int | None
    end: int | None
    left: str
    text: str
    right: str
    title: str = ""
    detail: str = ""

    def __post_init__(self) -> None:
        self.text, self.title, self.detail = (shortened(it, _LONGEST) for it in (self.text, self.title, self.detail))


class Group(msgspec.Struct):
    name: str
    counts: dict[str, int]  # by kind
    file: str | None  # where the rule of this name is written
    line: int | None
    is_saved: bool  # whether that is its place in the saved rules, since the draft lacks it


class Lines:
    def __init__(self) -> None:
        self.counts: dict[str, Counter[str]] = {}
        self._kept: dict[str, list[Line]] = {}
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size >= MOST_LINES

    def add(self, group: str, line: Line) -> None:
        counts = self.counts.setdefault(group, Counter())
        counts[line.kind] += 1
        if not self.is_full or counts[line.kind] <= _ALWAYS_KEPT:
            self._kept.setdefault(group, []).append(line)
            self._size += 1

    def of(self, group: str, kind: str | None) -> list[Line]:
        kept = self._kept.get(group, [])
        return [line for line in kept if line.kind == kind] if kind else kept

    def groups(self, places: dict[str, Place], saved_places: dict[str, Place]) -> list[Group]:
        """The largest first."""
        groups = []
        for name, counts in sorted(self.counts.items(), key=lambda each: (-each[1].total(), each[0])):
            place = places.get(name) or saved_places.get(name) or _place_in(name)
            file, line = (place.file, place.line) if place else (None, None)
            groups.append(Group(name, dict(counts), file, line, name in saved_places and name not in places))
        return groups


def places_of(program: Program) -> dict[str, Place]:
    phases = [stage for stage in program.stages if isinstance(stage, Phase)]
    return {f"{phase.name}.{rule.name}": rule.place for phase in phases for rule in phase.rules}


def _place_in(name: str) -> Place | None:
    """A clause has no name but its place."""
    found = re.fullmatch(r"the clause at (.+):(\d+)", name)
    return Place(found[1], int(found[2])) if found else None
