"""Compiles `form`, the flat layout of a template."""

from __future__ import annotations

from ruledsl.compiler.context import Context
from ruledsl.compiler.modules import first_here
from ruledsl.diagnostics import Location, Source, listing
from ruledsl.program.forms import LABEL, OPENING_LABELS, FormSlot, slot_name
from ruledsl.syntax import tree


def compile_form(statements: list[tree.Statement], context: Context) -> list[FormSlot] | None:
    """The last one counts, so that a ruleset can replace the form of one that it uses."""
    places: dict[Source, Location] = {}
    slots = None
    for form in statements:
        if isinstance(form, tree.Form):
            if (first := places.setdefault(form.at.source, form.at)) is not form.at:
                help = "remove one: a ruleset writes one form"
                context.report.error("declared-twice", "this file has two forms", form.at, help, first_here(first))
            if (template := context.templates.require(form.name)) is not None:
                slots = _FormCompiler(context, template).slots(form)
    return slots


class _FormCompiler:
    def __init__(self, context: Context, template: int) -> None:
        self._report = context.report
        self._templates = context.templates
        self._template = template
        self._labels: dict[str, Location] = {}

    def slots(self, form: tree.Form) -> list[FormSlot]:
        if not form.slots:
            self._report.error("bad-form", "this form has no slots", form.at, 'give each a line: `"LABEL" = slot`')
        return [self._slot(slot) for slot in form.slots]

    def _slot(self, slot: tree.FormSlot) -> FormSlot:
        self._check_label(slot)
        path = self._path(slot.path)
        ties = [tie.value if isinstance(tie, tree.String) else self._path(tie) for tie in slot.ties]
        for tie in slot.ties[:-1]:
            if isinstance(tie, tree.String):
                self._report.error("bad-form", "what follows this string is never used", tie.at, "put the string last")
        return FormSlot(slot.label, self._template, path, slot.is_unquoted, ties, *self._exception(slot))

    def _check_label(self, slot: tree.FormSlot) -> None:
        name = slot_name(slot.label)
        if not LABEL.fullmatch(slot.label):
            help = "begin with a letter, and use only letters, digits, single spaces and `:()-_`; numbers are added"
            self._report.error("bad-form", "this label could not be read back", slot.at, help)
        elif name in map(slot_name, OPENING_LABELS):
            help = "remove this line: the slots that you list are numbered from 2"
            self._report.error("bad-form", f"every form has `{slot.label}` already", slot.at, help)
        elif (first := self._labels.setdefault(name, slot.at)) is not slot.at:
            message = f"`{slot.label}` is declared twice"
            self._report.error("declared-twice", message, slot.at, "rename or remove one", first_here(first))

    def _path(self, path: tree.Path) -> list[int]:
        """It is cut short after an error."""
        template, indexes = self._template, []
        for name in path.names:
            if (index := self._templates.slot_index(template, name)) is None:
                break
            indexes.append(index)
            slot = self._templates.templates[template].slots[index]
            if slot.kind == "template" and name is path.names[-1]:
                inner = [f"{path.at.text}.{each.name}" for each in self._templates.templates[slot.target].slots]
                help = f"name one of its slots: {listing(inner, 'or')}"
                self._report.error("bad-form", f"`{name.text}` holds a template, and a form is flat", name.at, help)
            elif slot.kind != "template" and name is not path.names[-1]:
                message = f"`{name.text}` holds no template, so it has no slots"
                self._report.error("bad-form", message, path.at, f"end at `{name.text}`")
                break
            template = slot.target
        return indexes

    def _exception(self, written: tree.FormSlot) -> tuple[int | None, list[str]]:
        if written.unless is None or (index := self._templates.slot_index(self._template, written.unless)) is None:
            return None, []
        slot = self._templates.templates[self._template].slots[index]
        if slot.kind != "choice":
            message = f"`{slot.name}` holds no set fill"
            self._report.error("bad-form", message, written.unless.at, "`unless` tests a slot declared with `one of`")
            return None, []
        return index, [str(self._templates.constant_for(slot, choice)) for choice in written.unless_choices]
