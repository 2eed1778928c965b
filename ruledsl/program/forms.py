"""A form: templates laid out flat, in numbered slots."""

from __future__ import annotations

import re

from ruledsl.program.expressions import Index, Node

OPENING_LABELS = ("MESSAGE: ID", "MESSAGE: TEMPLATE")  # slots 0 and 1 of every form
LABEL = re.compile(r"[^\W\d][\w:()-]*(?: [\w:()-]+)*")


class FormSlot(Node, frozen=True):
    """A path is a slot of the template, then a slot of the template that it holds, and so on."""

    label: str
    template: Index
    path: list[Index]
    is_unquoted: bool = False
    ties: list[list[Index] | str] = []  # the first that has a value is the cross-reference
    unless: Index | None = None  # the slot does not apply if this one holds one of the choices
    unless_choices: list[str] = []


def holds_places(label: str) -> bool:
    """There a colon means containment, and elsewhere it opens a cross-reference."""
    return "location" in label.lower()


def slot_name(label: str) -> str:
    """`HUM TGT: NAME` is `hum_tgt_name`."""
    return "_".join(re.findall(r"\w+", label.lower().replace("(s)", "")))
