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
