"""Reads slots. A reference follows merges, and one to a dropped template is no longer there."""

from __future__ import annotations

from ruledsl.engine.values import Span, Template, evidence_of


def held_values(values: list[object]) -> list[object]:
    """What a slot holds now. This may be the slot's own list."""
    if not values or not isinstance(values[0], Template):
        return values
    survivors = [value.survivor() for value in values if isinstance(value, Template)]
    return [template for template in survivors if not template.is_dropped]


def first_value(values: list[object]) -> object:
    for value in values:
        if not isinstance(value, Template):
            return value
        if not value.survivor().is_dropped:
            return value.survivor()
    return None


def place_of(value: object) -> Span | None:
    """A value's evidence, or where a template first lies."""
    if isinstance(value, Template):
        return value.places[0] if value.places else None
    return evidence_of(value)


def nested_in(template: Template) -> list[Template]:
    return [value for values in template.slots for value in held_values(values) if isinstance(value, Template)]


def drop_orphans(templates: list[Template]) -> None:
    """Drop the parts that no other template holds any longer. None of `templates` may have been merged away."""
    parts = {template for template in templates if template.is_part}
    pending = [template for template in templates if not template.is_part and not template.is_dropped]
    while parts and pending:
        for nested in nested_in(pending.pop()):
            if nested in parts:
                parts.remove(nested)
                pending.append(nested)
    for orphan in parts:
        orphan.is_dropped = True
