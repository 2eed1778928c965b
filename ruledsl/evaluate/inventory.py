"""The types and slots that one side of a score has."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec

from ruledsl.evaluate.labels import Labelled
from ruledsl.program.layout import Layout
from ruledsl.program.phases import Annotate, Phase
from ruledsl.program.program import Program


class Inventory(msgspec.Struct):
    annotations: dict[str, None] = {}
    templates: dict[str, dict[str, None]] = {}  # with their slots
    nesting: dict[tuple[str, str], str] = {}  # the type of template that a template's slot holds
    given: list[str] = []  # the `input` types
    only_given: list[str] = []  # those of them that no rule makes
    hidden: list[str] = []

    def names(self) -> list[str]:
        slots = [(kind, slot) for kind, slots in self.templates.items() for slot in slots]
        return [*self.annotations, *self.templates, *map(".".join, slots), *[slot for _, slot in slots]]


def inventory_of_rules(program: Program) -> Inventory:
    rules = [rule for stage in program.stages if isinstance(stage, Phase) for rule in stage.rules]
    made = {action.type for rule in rules for action in rule.actions if isinstance(action, Annotate)}
    made.update(field for stage in program.stages if isinstance(stage, Layout) for field in stage.fields)
    return Inventory(
        {each.name: None for number, each in enumerate(program.types) if each.is_input or number in made},
        {each.name: {slot.name: None for slot in each.slots} for each in program.templates},
        given=[each.name for each in program.types if each.is_input],
        only_given=[each.name for number, each in enumerate(program.types) if each.is_input and number not in made],
        hidden=[each.name for each in program.types if each.is_hidden],
    )


def inventory_of_labels(documents: Iterable[Labelled]) -> Inventory:
    inventory = Inventory()
    for document in (part for each in documents for part in (each, each.rejected) if part):
        for span in document.spans or ():
            inventory.annotations[span.type] = None
        templates = list(document.templates or ())
        seen = set(map(id, templates))
        for template in templates:
            slots = inventory.templates.setdefault(template.type, {})
            for name, fills in template.slots.items():
                slots[name] = None
                for nested in [value.nested for fill in fills for value in fill.alternatives if value.nested]:
                    inventory.nesting.setdefault((template.type, name), nested.type)
                    if id(nested) not in seen:
                        seen.add(id(nested))
                        templates.append(nested)
    return inventory
