"""What the gold of one document asks for, in a form in which a phrase can be looked up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec

from ruledsl.evaluate.labels import Extent, Labelled, LabelledFill, Value
from ruledsl.text.folding import join_key


class Field(NamedTuple):
    type: str
    slot: str = ""  # none for an annotation type

    def __str__(self) -> str:
        return self.slot or self.type


class Answer(msgspec.Struct, eq=False, gc=False):
    """A tagged span, or one fill of a slot."""

    field: Field
    record: int  # the number of its template in the document, or -1 for a span
    value: str
    is_set_fill: bool = False  # the format says that it is not taken from the text


class Answers:
    def __init__(self, gold: Labelled, text: str, given: Collection[str]) -> None:
        """Spans of the `given` types are input to the rules, and no answers."""
        self.all: list[Answer] = []
        self.records: list[list[Answer]] = []
        self._text = text
        self._at: defaultdict[Extent, list[Answer]] = defaultdict(list)
        self._reading: defaultdict[str, list[Answer]] = defaultdict(list)
        for span in [each for each in gold.spans or () if each.type not in given]:
            self.all.append(answer := Answer(Field(span.type), -1, text[span.start : span.end]))
            for start, end in ((span.start, span.end), *span.alternatives):
                self._at[self._trimmed(start, end)].append(answer)
        for number, template in enumerate(gold.templates or ()):
            self.records.append([])
            for slot, fills in template.slots.items():
                for values in filter(None, [list(_plain_values(fill)) for fill in fills]):
                    self._add_fill(Field(template.type, slot), number, values)

    def given_by(self, extent: Extent) -> list[Answer]:
        """The answers for which this text would be right."""
        found = self._at.get(extent, [])
        if self._reading:
            return found + self._reading.get(join_key(self._text[extent[0] : extent[1]]), [])
        return found

    def _add_fill(self, field: Field, record: int, values: list[Value]) -> None:
        first = values[0]
        written = str(first.value).lower() if isinstance(first.value, bool) else str(first.value)
        answer = Answer(field, record, written, first.is_quoted is False and isinstance(first.value, str))
        self.all.append(answer)
        self.records[record].append(answer)
        # Evidence says which occurrence is meant. Without it, any may be.
        places, keys = set(), set()
        for value in () if answer.is_set_fill else values:
            key = join_key(str(value.value))
            if value.start is None or value.end is None or join_key(self._text[value.start : value.end]) != key:
                keys.add(key)
            else:
                places.add(self._trimmed(value.start, value.end))
        for place in places:
            self._at[place].append(answer)
        for key in keys:
            self._reading[key].append(answer)

    def _trimmed(self, start: int, end: int) -> Extent:
        text = self._text[start:end]
        return end - len(text.lstrip()), start + len(text.rstrip())


def _plain_values(fill: LabelledFill) -> Iterator[Value]:
    """In a score, a plain string stands for a nested template's `name`."""
    for value in fill.alternatives:
        if value.nested is None:
            yield value
            continue
        for slot, names in value.nested.slots.items():
            if slot.lower() == "name":
                yield from (each for name in names for each in name.alternatives if each.nested is None)
