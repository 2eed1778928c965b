"""Checks that a loaded form's paths lead through its templates to values."""

from __future__ import annotations

from ruledsl.program.checks.expressions import need, need_indexes
from ruledsl.program.forms import LABEL
from ruledsl.program.program import Program


def check_form(program: Program) -> None:
    need(program.form != [], "a form has no slots")
    for slot in program.form or ():
        need(LABEL.fullmatch(slot.label) is not None, "a form's label cannot be written")
        need_indexes([slot.template], program.templates, "template")
        for path in (slot.path, *slot.ties):
            if not isinstance(path, str):
                _check_path(path, slot.template, program)
        if slot.unless is not None:
            _check_path([slot.unless], slot.template, program)


def _check_path(path: list[int], template: int, program: Program) -> None:
    need(bool(path), "a form's path is empty")
    for step, index in enumerate(path, 1):
        need_indexes([index], program.templates[template].slots, "slot")
        slot = program.templates[template].slots[index]
        need((slot.kind == "template") == (step < len(path)), "a form's path leads to no value")
        template = slot.target
