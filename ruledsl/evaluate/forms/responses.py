"""The forms that rules fill, as a saved `muc4` file would give them, and with their slots named as the gold's are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import msgspec

from ruledsl.diagnostics import listing
from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.evaluate.gold.jsonl import GTT_SLOTS
from ruledsl.evaluate.labels import Labelled, LabelledFill, LabelledTemplate, Value
from ruledsl.evaluate.pairing import Note
from ruledsl.evaluate.running import Credits, traced
from ruledsl.formats.forms import Form, FormFill
from ruledsl.program.forms import slot_name
from ruledsl.ruleset import Ruleset

Layout = Mapping[int, str]  # the label of each numbered slot

_MUC4_NUMBERS = set(range(2, 25))


class FillForms(msgspec.Struct):
    """The task of a worker."""

    rules: Ruleset
    form: Form
    traces_slots: bool

    def __call__(self, document: Document) -> Labelled:
        result, credits = traced(self.rules, document) if self.traces_slots else (self.rules.process(document), None)
        templates = []
        for template, slots in self.form.filled(result):
            named = zip(self.form.labels, slots, strict=True)
            fills = {slot_name(label): [_labelled(it, credits) for it in each] for label, each in named if each}
            templates.append(LabelledTemplate(template.type, fills, rule=credits.maker(template.id) if credits else ""))
        return Labelled(document.id, document.text, templates=templates)


def _labelled(fill: FormFill, credits: Credits | None) -> LabelledFill:
    ties = [] if fill.tie in (None, "-") else [str(fill.tie)]
    rule = credits.supplier(fill.holder, fill.slot, fill.source) if credits else ""
    return LabelledFill([Value(fill.text, fill.source.start, fill.source.end, ties, None, fill.is_quoted, rule)])


def slot_names(gold: Layout, found: Layout, renames: Sequence[tuple[str, str]], note: Note) -> dict[str, str]:
    """The gold's name for each slot of ours that has one: as renamed, else by label, else in a like form by number."""
    theirs, ours = ({number: slot_name(label) for number, label in side.items()} for side in (gold, found))
    named = {_named(name, ours, "our form"): _named(key, theirs, "the gold") for key, name in renames}
    names = named | {name: name for name in ours.values() if name in {*theirs.values()} - {*named.values(), *named}}
    if ours.keys() in (theirs.keys(), _MUC4_NUMBERS):
        left = [n for n in theirs if n in ours and ours[n] not in names and theirs[n] not in names.values()]
        names |= {ours[number]: theirs[number] for number in left}
        if left:
            note(f"these slots have other labels in the gold, and are matched by number: {listing([*map(str, left)])}")
    if not names:
        raise UsageError("no slot of the gold is in our form: use the same labels, or `--map GOLD=OURS`")
    if lacking := [gold[number] for number, name in theirs.items() if name not in names.values()]:
        note(f"our form lacks {listing(lacking)}, so all the gold there is missed")
    return names


def _named(given: str, names: dict[int, str], side: str) -> str:
    """A slot is given by its number, its label or its role."""
    name = names.get(int(given), "") if given.isdecimal() else slot_name(GTT_SLOTS.get(given, (0, given))[1])
    if name not in names.values():
        raise UsageError(f"{side} has no slot `{given}`")
    return name


def renamed(found: Labelled, names: dict[str, str]) -> Labelled:
    """Slots that the gold lacks are left out."""
    templates = [
        msgspec.structs.replace(each, slots={names[name]: it for name, it in each.slots.items() if name in names})
        for each in found.templates or ()
    ]
    return msgspec.structs.replace(found, templates=templates)
