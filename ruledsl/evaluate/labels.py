"""Labelled documents, in one form for every gold format and for results."""

from __future__ import annotations

from typing import TypeAlias

import msgspec

from ruledsl.documents import Document, InputAnnotation
from ruledsl.results import Fill, Result, Scalar, fills_of

Extent: TypeAlias = tuple[int, int]  # a start and an exclusive end, in code points
Chain: TypeAlias = list[Extent]  # mentions that corefer


class LabelledSpan(msgspec.Struct, gc=False):
    type: str
    start: int
    end: int
    is_optional: bool = False  # finding it counts, and missing it does not
    rule: str = ""  # in results
    alternatives: tuple[tuple[int, int], ...] = ()  # other extents that are just as right, from MUC's ALT
    text: str | None = None  # what it says that it covers, if it says
    features: dict[str, object] | None = None  # for `input` types


class Value(msgspec.Struct):
    """One way to give a fill."""

    value: Scalar
    start: int | None = None
    end: int | None = None
    refers_to: list[str] = []  # the strings, all equally good, to which a MUC-4 fill is tied: CIVILIAN: "FARMERS"
    nested: LabelledTemplate | None = None
    is_quoted: bool | None = None  # False for a set fill, date or place, where the format tells them from strings
    rule: str = ""  # in results


class LabelledFill(msgspec.Struct):
    alternatives: list[Value]  # any one is right
    is_optional: bool = False


class LabelledTemplate(msgspec.Struct):
    type: str
    slots: dict[str, list[LabelledFill]]  # without the empty ones
    is_optional: bool = False
    rule: str = ""  # in results


class JudgedPair(msgspec.Struct, frozen=True):
    """A label of gold that says only whether one pronoun stands for one name."""

    pronoun: Extent
    name: Extent
    corefers: bool


class Labelled(msgspec.Struct):
    """None means that the format says nothing of that part, and an empty list that there is nothing to find."""

    id: str | int
    text: str | None = None
    spans: list[LabelledSpan] | None = None
    templates: list[LabelledTemplate] | None = None
    metadata: dict[str, object] = {}
    place: str = ""  # the file, and the line if it holds several documents
    zones: list[InputAnnotation] = []  # the headline and so on: input for the rules, and not scored
    omits_empty: bool = False  # its format lists no document in which there is nothing to find
    chains: list[Chain] | None = None  # each in the order of the text
    pairs: list[JudgedPair] | None = None
    tokens: list[Extent] | None = None  # in formats that put chains on a token a line
    is_result: bool = False  # rules made it, so it has every entity, even one that is mentioned once
    form: dict[int, str] | None = None  # the labels of the numbered slots, in a format of flat forms
    is_partial: bool = False  # its audit is unfinished, so what it neither labels nor rejects may be right or wrong
    rejected: Labelled | None = None  # the results that an audit found wrong
    pending: Labelled | None = None  # those that it has not judged
    list_fields: frozenset[str] | None = None  # in gold of a file and its fields, those that are written as lists

    def as_document(self) -> Document:
        """What the rules are run on. It holds none of the labels."""
        return Document(self.id, self.text or "", self.metadata, self.zones, self.place)


def labelled_result(result: Result, text: str | None = None) -> Labelled:
    spans = [
        LabelledSpan(it.type, it.start, it.end, rule=it.rule, text=it.text, features=dict(it.features) or None)
        for it in result.annotations
    ]
    templates = [_template(each.type, each.slots) for each in result.templates]
    chains = [list(each.mentions) for each in result.entities]
    return Labelled(result.id, text, spans, templates, chains=chains, is_result=True)


def _template(kind: str, slots: dict[str, Fill | list[Fill]]) -> LabelledTemplate:
    fills = {name: [LabelledFill([_value(fill)]) for fill in fills_of(slot)] for name, slot in slots.items() if slot}
    return LabelledTemplate(kind, fills)


def _value(fill: Fill) -> Value:
    nested = None if fill.type is None else _template(fill.type, fill.slots or {})
    return Value(fill.value, fill.start, fill.end, nested=nested)
