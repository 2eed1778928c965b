"""Lays the templates of a result out in the slots of a flat form."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ruledsl.errors import UsageError
from ruledsl.program.forms import FormSlot
from ruledsl.program.program import Program, Slot
from ruledsl.results import Fill, Result, Template, fills_of

_MOST_DEFAULT_SLOTS = 500


class FormFill(NamedTuple):
    text: str
    is_quoted: bool
    tie: str | None  # the cross-reference
    source: Fill
    holder: str  # the id of the template that has it, and the name of its slot there
    slot: str


class FilledForm(NamedTuple):
    template: Template
    slots: list[list[FormFill] | None]  # None where a slot does not apply


class Form:
    def __init__(self, program: Program) -> None:
        self._templates = program.templates
        self._slots = program.form or _default_form(program)
        self._types = {self._templates[slot.template].name for slot in self._slots}
        self.labels = [slot.label for slot in self._slots]

    def filled(self, result: Result) -> list[FilledForm]:
        return [
            FilledForm(template, [self._fills(slot, template) for slot in self._slots])
            for template in result.templates
            if template.type in self._types
        ]

    def _fills(self, slot: FormSlot, template: Template) -> list[FormFill] | None:
        declared = self._templates[slot.template]
        if declared.name != template.type:
            return None
        if slot.unless is not None:
            held = fills_of(template.slots.get(declared.slots[slot.unless].name, []))
            if any(fill.value in slot.unless_choices for fill in held):
                return None
        path = self._steps(slot.template, slot.path)
        is_quoted = not slot.is_unquoted and path[-1].kind in ("text", "annotation")
        distinct: dict[tuple[str, str], FormFill] = {}
        for trail in _trails([Fill(template.id, slots=template.slots)], path):
            if text := _spelt(trail[-1], path[-1]):
                tie = self._tie(slot, trail)
                fill = FormFill(text, is_quoted, tie, trail[-1], str(trail[-2].value), path[-1].name)
                distinct.setdefault((text.casefold(), (tie or "").casefold()), fill)
        return list(distinct.values())

    def _tie(self, slot: FormSlot, trail: list[Fill]) -> str | None:
        """As far as its path is the fill's own, it stays in the same nested templates."""
        for tie in slot.ties:
            if isinstance(tie, str):
                return " ".join(tie.split())
            shared = 0
            while shared < min(len(tie), len(slot.path)) - 1 and tie[shared] == slot.path[shared]:
                shared += 1
            path = self._steps(slot.template, tie)
            for found in _trails([trail[shared]], path[shared:]):
                if text := _spelt(found[-1], path[-1]):
                    return text
        return None

    def _steps(self, template: int, path: list[int]) -> list[Slot]:
        steps: list[Slot] = []
        for index in path:
            steps.append(self._templates[steps[-1].target if steps else template].slots[index])
        return steps


def _trails(start: list[Fill], path: list[Slot]) -> list[list[Fill]]:
    """Each value at the end of the path, after the templates that lead to it."""
    trails = [start]
    for slot in path:
        trails = [[*trail, fill] for trail in trails for fill in fills_of((trail[-1].slots or {}).get(slot.name, []))]
    return trails


def _spelt(fill: Fill, slot: Slot) -> str:
    value = fill.value
    if isinstance(value, bool):
        return str(value).lower()
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return " ".join((text.replace("_", " ") if slot.kind == "choice" else text).split())


def _default_form(program: Program) -> list[FormSlot]:
    """Every slot of the templates that no other holds."""
    templates = program.templates
    held = {
        it.target for n, each in enumerate(templates) for it in each.slots if it.kind == "template" and it.target != n
    }
    outermost = [n for n in range(len(templates)) if n not in held] or range(len(templates))
    walk = (slot for n in outermost for slot in _default_slots(program, [n], [], []))
    slots = list(islice(walk, _MOST_DEFAULT_SLOTS + 1))
    if not slots:
        raise UsageError("a form is made from the slots of templates, and these rules declare none")
    if len(slots) > _MOST_DEFAULT_SLOTS:
        raise UsageError(f"these templates would make a form of over {_MOST_DEFAULT_SLOTS} slots: declare a `form`")
    return slots


def _default_slots(program: Program, types: list[int], path: list[int], names: list[str]) -> Iterator[FormSlot]:
    """The fills of a nested template are tied to its first string."""
    slots = program.templates[types[-1]].slots
    key = next((n for n, slot in enumerate(slots) if path and slot.kind in ("text", "annotation")), None)
    for index, slot in enumerate(slots):
        if slot.kind != "template":
            label = f"{program.templates[types[0]].name}: {' '.join([*names, slot.name])}".upper()
            ties: list[list[int] | str] = [] if key is None or key == index else [[*path, key]]
            yield FormSlot(" ".join(label.replace("_", " ").split()), types[0], [*path, index], ties=ties)
        elif slot.target not in types:
            yield from _default_slots(program, [*types, slot.target], [*path, index], [*names, slot.name])
