"""The ruleset that is written round a layout model."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from ruledsl.functions.dates import parse_date
from ruledsl.functions.numbers import number
from ruledsl.learn.base import quoted
from ruledsl.learn.draft import Draft, LearnedPhase, LearnedRule
from ruledsl.learn.layout.finding import DECIMAL_MARKS, ISO_DATE, ORDERS
from ruledsl.learn.names import Names
from ruledsl.program.layout_model import LayoutModel, write_layout_model
from ruledsl.results import Scalar

USE = "use std.layout"


class Slot(NamedTuple):
    name: str
    field_type: str
    type: str
    value: str  # an expression over `it`


def slot_for(name: str, field_type: str, is_list: bool, spellings: Sequence[tuple[Scalar, str]]) -> Slot:
    """`spellings` are the records' values, each with what is printed. The slot gets the records' form."""
    kind, value = "text", "it"
    if all(not isinstance(given, str) for given, _ in spellings):
        marks = sorted(DECIMAL_MARKS, key=lambda mark: -sum(number(it, mark) == given for given, it in spellings))
        kind, value = "number", f"first({', '.join(f'number(it, {quoted(mark)})' for mark in marks)})"
    elif all(ISO_DATE.fullmatch(str(given)) for given, _ in spellings) and any(a != b for a, b in spellings):
        order = max(ORDERS, key=lambda order: sum(parse_date(it, order) == given for given, it in spellings))
        value = f"first(parse_date(it, {quoted(order)}), parse_date(it), it)"
    return Slot(name, field_type, f"many {kind}" if is_list else kind, value)


class LayoutRules:
    def __init__(self, model: LayoutModel, names: Names, template: str, slots: Sequence[Slot], summary: str) -> None:
        self.model = model
        self.summary = summary
        self._names = names
        self._template = template
        self._slots = slots

    def files(self, name: str, use: str) -> dict[str, str]:
        if name.lower().endswith(".json"):
            return {name: write_layout_model(self.model)}
        model_name, template = f"{PurePath(name).stem}.layout.json", self._template
        rules = [
            LearnedRule(f"it:{it.field_type}", f"{template}{{{it.name} = {it.value}}}", name=it.name)
            for it in self._slots
        ]
        parts: list[LearnedPhase | str] = [
            "# A field whose confidence is below the threshold is left empty.\n"
            f"layout {', '.join(self.model.field_types())} from {quoted(model_name)} threshold {self.model.threshold}",
            "\n".join([f"template {template} {{", *(f"{it.name}: {it.type}" for it in self._slots), "}"]),
            LearnedPhase(self._names.fresh("layout_slots"), rules, "all"),
            f"merge {template}",
        ]
        source = Draft(self._names, parts, self.summary).files(name, "\n".join(filter(None, [USE, use])))
        return {**source, model_name: write_layout_model(self.model)}
