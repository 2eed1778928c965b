"""Checks template declarations, and the constants that fill their slots."""

from __future__ import annotations

from typing import Literal

from ruledsl.compiler.annotation_types import AnnotationTypes
from ruledsl.compiler.constants import require_constant
from ruledsl.compiler.modules import first_here
from ruledsl.compiler.symbols import Symbols
from ruledsl.diagnostics import Location, Report, listing
from ruledsl.program.program import Slot, TemplateType
from ruledsl.results import Scalar
from ruledsl.syntax import tree


class Templates:
    def __init__(self, symbols: Symbols, types: AnnotationTypes, report: Report) -> None:
        self._symbols = symbols
        self._types = types
        self._report = report
        declared = symbols.all_of(tree.Template)
        self._ids = {template.at: index for index, template in enumerate(declared)}
        self._names = [template.name.text for template in declared]
        self.templates = [TemplateType(template.name.text, self._slots(template)) for template in declared]

    def find(self, name: tree.Name) -> int | None:
        found = self._symbols.find(name)
        return self._ids[found.at] if isinstance(found, tree.Template) else None

    def require(self, name: tree.Name) -> int | None:
        found = self._symbols.require(name, tree.Template)
        return None if found is None else self._ids[found.at]

    def require_nested(self, slot: Slot, name: tree.Name) -> int | None:
        nested = self.require(name)
        if nested is not None and (slot.kind, slot.target) != ("template", nested):
            self.reject_value(slot, f"a template `{name.text}`", name.at)
        return nested

    def slot_index(self, template: int, name: tree.Name) -> int | None:
        names = [slot.name for slot in self.templates[template].slots]
        if name.text in names:
            return names.index(name.text)
        message = f"`{self._names[template]}` has no slot `{name.text}`"
        self._report.unknown("unknown-slot", message, name.at, names, f"its slots are {listing(names) or 'none'}")
        return None

    def many_slots(self, template: int) -> tuple[str, ...]:
        return tuple(slot.name for slot in self.templates[template].slots if slot.is_many)

    def constant_for(self, slot: Slot, value: tree.Expression) -> Scalar | None:
        """A value that is written out, if the slot can hold it."""
        if slot.kind == "choice" and isinstance(value, tree.Name | tree.String):
            text = value.text if isinstance(value, tree.Name) else value.value
            if text in slot.choices:
                return text
            self.reject_choice(slot, value.at)
            return None
        constant = require_constant(value, self._report)
        is_number = isinstance(constant, int | float) and not isinstance(constant, bool)
        if constant is not None and (slot.kind in ("choice", "template") or is_number != (slot.kind == "number")):
            self.reject_value(slot, f"`{value.at.text}`", value.at)
            return None
        return constant

    def reject_choice(self, slot: Slot, at: Location) -> None:
        spellings = [choice if choice.isidentifier() else f'"{choice}"' for choice in slot.choices]
        message = f"`{at.text}` is not one of the values of `{slot.name}`"
        self._report.unknown("unknown-set-fill", message, at, spellings, f"write {listing(spellings, 'or')}")

    def reject_value(self, slot: Slot, what: str, at: Location) -> None:
        holds = {"text": "text", "number": "a number", "choice": f"one of {listing(slot.choices, 'or')}"}.get(slot.kind)
        holds = (
            holds or f"`{self._names[slot.target] if slot.kind == 'template' else self._types.name_of(slot.target)}`"
        )
        help = "change the value, or the slot's type"
        self._report.error("wrong-slot-type", f"the slot `{slot.name}` holds {holds}, not {what}", at, help)

    def _slots(self, template: tree.Template) -> list[Slot]:
        places: dict[str, Location] = {}
        slots: list[Slot] = []
        for slot in template.slots:
            if self._is_new(slot.name.text, slot.at, places):
                slots.append(self._slot(slot))
        return slots

    def _slot(self, written: tree.Slot) -> Slot:
        choices: dict[str, str | None] = {}
        kind: Literal["text", "number", "annotation", "template", "choice"] = "text"
        target: int | None = None
        if isinstance(written.type, list):
            kind, choices = "choice", self._choices(written.type)
        elif written.type.text == "number":
            kind = "number"
        elif (target := self.find(written.type)) is not None:
            kind = "template"
        elif written.type.text != "text":
            target = self._types.require(written.type, anywhere=True, others=("text", "number", *self._names))
            kind = "text" if target is None else "annotation"
        fields = (written.name.text, kind, target or 0, choices, written.is_many, written.is_required)
        return Slot(*fields, self.constant_for(Slot(*fields, None), written.default) if written.default else None)

    def _choices(self, written: list[tree.Choice]) -> dict[str, str | None]:
        choices: dict[str, str | None] = {}
        places: dict[str, Location] = {}
        pending: list[tuple[tree.Choice, str | None]] = [(choice, None) for choice in reversed(written)]
        while pending:
            choice, broader = pending.pop()
            if self._is_new(choice.text, choice.at, places):
                choices[choice.text] = broader
                pending += [(kind, choice.text) for kind in reversed(choice.kinds)]
        return choices

    def _is_new(self, name: str, at: Location, places: dict[str, Location]) -> bool:
        if places.setdefault(name, at) is not at:
            self._report.error(
                "declared-twice", f"`{name}` is declared twice", at, "rename or remove one", first_here(places[name])
            )
        return places[name] is at
