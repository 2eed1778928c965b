"""Labelled documents, in one form for every gold format and for results."""

from __future__ import annotations

import msgspec

from ruledsl.results import Scalar


class LabelledSpan(msgspec.Struct, gc=False):
    type: str
    start: int
    end: int
    is_optional: bool = False  # finding it counts, and missing it does not
    rule: str = ""  # in results


class Value(msgspec.Struct):
    """One way to give a fill."""

    value: Scalar
    start: int | None = None
    end: int | None = None
    refers_to: list[str] = []  # the strings, all equally good, to which a MUC-4 fill is tied: CIVILIAN: "FARMERS"
    nested: LabelledTemplate | None = None


class LabelledFill(msgspec.Struct):
    alternatives: list[Value]  # any one is right
    is_optional: bool = False


class LabelledTemplate(msgspec.Struct):
    type: str
    slots: dict[str, list[LabelledFill]]  # without the empty ones
    is_optional: bool = False


class Labelled(msgspec.Struct):
    """None means that the format says nothing of that part, and an empty list that there is nothing to find."""

    id: str | int
    text: str | None = None
    spans: list[LabelledSpan] | None = None
    templates: list[LabelledTemplate] | None = None
    metadata: dict[str, object] = {}
    place: str = ""  # the file, and the line if it holds several documents
