"""Starts templates and puts values into their typed slots."""

from __future__ import annotations

from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.values import Origin, Sourced, Template, evidence_of
from ruledsl.program.program import Slot
from ruledsl.text.folding import join_key


def blank_template(document: Document, type_id: i64, origin: Origin, is_part: bool) -> Template:
    return Template(type_id, [[] for _ in document.program.templates[type_id].slots], origin, is_part)


def fill_slot(evaluator: Evaluator, template: Template, index: int, value: object) -> None:
    if value is not None:
        value = fitted(evaluator, evaluator.document.program.templates[template.type_id].slots[index], value)
    if value is not None:
        template.slots[index].append(value)


def apply_defaults(document: Document, template: Template) -> None:
    for index, slot in enumerate(document.program.templates[template.type_id].slots):
        if slot.default is not None and not template.slots[index]:
            template.slots[index].append(slot.default)


def add_template(document: Document, template: Template) -> None:
    apply_defaults(document, template)
    document.budget.count_fact(template.origin.name)
    document.templates.append(template)


def fitted(evaluator: Evaluator, slot: Slot, value: object) -> object:
    """The value as the slot holds it. One that does not fit is counted, and gives None."""
    kind = slot.kind
    scalar: object = None
    if isinstance(value, Template):
        if kind == "template" and value.type_id == slot.target:
            return value
    elif kind == "number":
        scalar = evaluator.number(value)
    elif kind == "choice":
        scalar = _choice(slot, evaluator.text(value) or "")
    elif kind != "template":
        if isinstance(evaluator.document.plain(value), str):
            return value
        scalar = evaluator.text(value)
    if scalar is None:
        evaluator.document.unfit_values += 1
        return None
    evidence = evidence_of(value)
    return scalar if evidence is None else Sourced(scalar, evidence)


def _choice(slot: Slot, text: str) -> str | None:
    if text in slot.choices:
        return text
    key = join_key(text)
    return next((choice for choice in slot.choices if join_key(choice) == key), None)
