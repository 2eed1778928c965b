"""The method `layout`: finds the records' values on their pages, and keeps how they look there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ruledsl.documents import supplied_annotations
from ruledsl.errors import UsageError
from ruledsl.evaluate.gold.fields import TEMPLATE_TYPE
from ruledsl.evaluate.labels import Labelled
from ruledsl.layout.items import Extent
from ruledsl.layout.mapping import SAME_LAYOUT
from ruledsl.layout.sheet import Sheet
from ruledsl.layout.signatures import Signatures, signature_of
from ruledsl.learn.base import DRAFT
from ruledsl.learn.layout.finding import Finder
from ruledsl.learn.layout.places import Place, agreed_places, places_of
from ruledsl.learn.layout.printing import USE, LayoutRules, Slot, slot_for
from ruledsl.learn.layout.sampling import sample_of, separators_of
from ruledsl.learn.layout.templates import Lesson, model_of
from ruledsl.learn.methods import Example, Task
from ruledsl.learn.names import Names, identifier, unique
from ruledsl.program.layout_model import LONGEST_TEXT, LayoutExample, LayoutField, Signature
from ruledsl.results import Scalar
from ruledsl.wording import counted

_SHAPE = '{"file": "a.pdf", "fields": {"title": "..."}}'
_NEIGHBOURS = 6
_SELDOM = 1 / 3
_MOST_NAMED = 10  # values that are not found, for each field


class Studied(NamedTuple):
    name: str
    sheet: Sheet
    signature: Signature
    values: dict[str, list[Scalar]]
    places: dict[str, list[Place]]


class Learner:
    has_templates = True

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        self._task = task
        self._lists = {name for each in gold for name in each.list_fields or ()}
        records = [it for each in gold for it in (each.templates or ())[:1]]
        self._lists.update(name for it in records for name, fills in it.slots.items() if len(fills) > 1)
        self._fields = list(dict.fromkeys(name for it in records for name in it.slots))
        if not self._fields:
            raise UsageError(f"the gold gives no fields: the method `layout` reads lines such as {_SHAPE}")
        self._template = records[0].type if records else TEMPLATE_TYPE
        self.rules = task.base.compile({DRAFT: f"{USE}\n{task.base.use()}\n"})
        self._studied: dict[int, Studied | None] = {}  # by the example's identity: folds share them
        self._has_warned = False

    def fit(self, examples: Sequence[Example]) -> LayoutRules:
        studied = [it for each in examples if (it := self._study(each))]
        if not studied:
            raise UsageError("no document has a layout: the method `layout` learns from PDFs and OCR boxes")
        neighbours = _neighbours(studied)
        chosen = {name: agreed_places([it.places.get(name, []) for it in studied], neighbours) for name in self._fields}
        chosen = {name: places for name, places in chosen.items() if self._is_printed(name, studied, places)}
        self._has_warned = True
        if not chosen:
            raise UsageError("there is nothing to learn from: the fields' values are not on the pages")
        labels: dict[str, str] = {}
        for name in chosen:
            labels[name] = unique(name[:1].upper() + name[1:], labels.values())
        names = Names(self.rules, labels.values(), [self._template])
        types = {name: names.type(label) for name, label in labels.items()}
        fields: list[LayoutField] = []
        slots: list[Slot] = []
        for name, places in chosen.items():
            is_list = name in self._lists
            fields.append(LayoutField(types[name], is_list, separators_of(filter(None, places)) if is_list else []))
            spellings = [
                (it.values[name][0], it.sheet.text[slice(*_extents(place)[0])])
                for it, place in zip(studied, places, strict=True)
                if place
            ]
            slot = unique(identifier(name), [it.name for it in slots])
            slots.append(slot_for(slot, types[name], is_list, spellings))
        lessons = [
            self._lesson(it, {name: chosen[name][at] for name in chosen}, types) for at, it in enumerate(studied)
        ]
        lessons = [it for it in lessons if it.example.samples]
        model = model_of(fields, lessons, self.has_templates)
        summary = f"{counted(len(fields), 'field')} by layout, from {counted(len(lessons), 'document')}"
        summary += f" in {counted(len(model.templates), 'template')}" * self.has_templates
        return LayoutRules(model, names, names.template(self._template), slots, summary)

    def _study(self, example: Example) -> Studied | None:
        if id(example) not in self._studied:
            document, name = example.document, str(example.document.id)
            objects = [(it.type, it.start, it.end, it.features) for it in supplied_annotations(document)]
            sheet, self._studied[id(example)] = Sheet(document.text, objects), None
            if signature := signature_of(sheet):
                finder, slots = Finder(sheet), [it.slots for it in example.gold.templates or ()]
                values = {key: [it.alternatives[0].value for it in fills] for key, fills in (slots or [{}])[0].items()}
                places = {key: places_of(key, each, sheet, finder) for key, each in values.items()}
                self._studied[id(example)] = Studied(name, sheet, signature, values, places)
            else:
                self._task.warn(f"{name} is left out: it has no layout, as only PDFs and OCR boxes do")
        return self._studied[id(example)]

    def _is_printed(self, name: str, studied: Sequence[Studied], places: Sequence[Place | None]) -> bool:
        given = [(it, place) for it, place in zip(studied, places, strict=True) if name in it.values]
        count = sum(place is not None for _, place in given)
        missing = [(it.name, value) for it, place in given for value in (place.missing if place else it.values[name])]
        is_printed = count > 0 and count >= _SELDOM * len(given)
        warnings = [f'`{name}`: "{value!s:.60}" is not printed in {file}' for file, value in missing[:_MOST_NAMED]]
        if len(missing) > _MOST_NAMED:
            warnings.append(f"`{name}`: nor are {len(missing) - _MOST_NAMED:,} more of its values")
        if not is_printed:
            share = f"{count:,} of the {counted(len(given), 'document')} that have a value"
            warnings = [*warnings[:1], f"`{name}` is left out: it is printed in {share}"]
        for warning in () if self._has_warned else warnings:
            self._task.warn(warning)
        return is_printed

    def _lesson(self, studied: Studied, places: dict[str, Place | None], types: dict[str, str]) -> Lesson:
        samples = {types[name]: sample_of(it, name in self._lists) for name, it in places.items() if it}
        extents = {types[name]: _extents(it) for name, it in places.items() if it and not it.missing}
        extents |= {types[name]: [] for name in places if name not in studied.values}
        name = studied.name.replace("\\", "/").rpartition("/")[2][:LONGEST_TEXT]
        return Lesson(LayoutExample(name, studied.signature, samples), studied.sheet, extents)


def _neighbours(studied: Sequence[Studied]) -> list[list[int]]:
    signatures = Signatures()
    for each in studied:
        signatures.add(each.signature)
    nearest = (signatures.nearest(each.signature, at)[:_NEIGHBOURS] for at, each in enumerate(studied))
    return [[at for similarity, at in each if similarity >= SAME_LAYOUT] or [at for _, at in each] for each in nearest]


def _extents(place: Place) -> list[Extent]:
    return [(it[0][0].words[it[0][1]].start, it[-1][0].words[it[-1][2] - 1].end) for it in place.items]
