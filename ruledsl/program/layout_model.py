"""What `learn --method layout` keeps of its examples, and its JSON file.

Lengths are shares of the page's width. Words are folded: small letters, no accents.
"""

from __future__ import annotations

from typing import Annotated, Final, Literal, TypeAlias

import msgspec

from ruledsl.program.expressions import Node

LAYOUT_FORMAT: Final = 1
MOST_EXAMPLES: Final = 24  # in a template
MOST_PARTS: Final = 64  # in any list of an example
LONGEST_TEXT: Final = 200
FARTHEST: Final = 10_000

Length: TypeAlias = Annotated[float, msgspec.Meta(ge=-FARTHEST, le=FARTHEST)]
Count: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
Text: TypeAlias = Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)]
Joint: TypeAlias = Literal["edge", "style", "space", "none"]  # what parts two words: a line's end, another font...
Role: TypeAlias = Literal["value", "between", "after"]
_FEW: Final = msgspec.Meta(max_length=MOST_PARTS)
_SOME: Final = msgspec.Meta(min_length=1, max_length=MOST_PARTS)


class Part(msgspec.Struct, frozen=True, array_like=True):
    """Untagged, as a model has thousands. Adding or moving a field calls for a new `LAYOUT_FORMAT`."""


class Style(Part, frozen=True):
    font: Text = ""
    size: Length = 0.0  # in points; 0 if it is not known, as for OCR boxes
    bold: bool = False
    italic: bool = False


class Patch(Part, frozen=True):
    """A column, or a block with its style."""

    left: Length
    top: Length
    right: Length
    bottom: Length
    style: Style | None


class Signature(Part, frozen=True):
    """The top of the first page's O-tree."""

    patches: Annotated[list[Patch], _SOME]
    words: Annotated[list[Text], _FEW]  # of its short lines, which are labels and headings


class Look(Part, frozen=True):
    """The first line of a value, and what surrounds it."""

    page: Count
    is_on_last_page: bool
    left: Length
    top: Length
    right: Length
    height: Length
    style: Style
    rank: Count
    nth: Count  # how many lines in its style are higher on the page
    label: Text  # the words before it in its row
    above: Text
    below: Text
    style_above: Style | None
    shape: Text
    words: Text


class Boundary(Part, frozen=True):
    """One end of a value."""

    joint: Joint
    inner_shape: Text
    outer_shape: Text
    outer: Text  # the word outside
    further: Text  # the one beyond that


class Follower(Part, frozen=True):
    """A line that comes after the first of a value."""

    role: Role
    has_style: bool  # some of it is in the value's
    is_aligned: bool  # with the first line's left, middle or right
    is_beside: bool  # in the row of the value's latest line
    is_adjacent: bool  # no other line is between that one and this
    starts_block: bool
    is_marked: bool  # it begins with a footnote's mark
    gap: Length  # from the line above, in heights of the first line
    opening: Text
    shape: Text


class Sample(Part, frozen=True):
    """A field in one example."""

    look: Look
    starts: Annotated[list[Boundary], _SOME]
    ends: Annotated[list[Boundary], _SOME]
    followers: Annotated[list[Follower], _FEW]
    items: Count
    shared_lines: Count  # those with several items
    wraps: Count  # line ends inside an item
    breaks: Count  # line ends that alone part two items
    most_skipped: Count  # lines between two items


class LayoutExample(Part, frozen=True):
    name: Text
    signature: Signature
    samples: dict[str, Sample]  # by the field's type


class LayoutField(msgspec.Struct, frozen=True):
    type: str
    is_list: bool = False
    separators: Annotated[list[Text], _FEW] = []  # the words and signs that no item holds; "0" is any number


class LayoutModel(Node, frozen=True):
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)]
    fields: list[LayoutField]
    templates: list[Annotated[list[LayoutExample], msgspec.Meta(min_length=1, max_length=MOST_EXAMPLES)]]

    def field_types(self) -> list[str]:
        return [field.type for field in self.fields]

    def features_of(self, field_type: str) -> list[str]:
        """Those that its annotations may have, besides `confidence`."""
        return ["likeness"]


def write_layout_model(model: LayoutModel) -> str:
    """With a line for each template."""
    head = msgspec.json.encode({"format": LAYOUT_FORMAT, "threshold": model.threshold, "fields": model.fields})
    templates = b",\n".join(map(msgspec.json.encode, model.templates))
    return f'{head.decode()[:-1]},"templates":[\n{templates.decode()}\n]}}\n'


def read_layout_model(text: str) -> LayoutModel:
    """Raises ValueError, with the cause."""
    try:
        parts = msgspec.json.decode(text, type=dict[str, object])
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if missing := [name for name in ("format", *LayoutModel.__struct_fields__) if name not in parts]:
        raise ValueError(f"it has no `{missing[0]}`")
    if parts["format"] != LAYOUT_FORMAT:
        raise ValueError(f"it has format {parts['format']!r:.20}, but this ruledsl reads format {LAYOUT_FORMAT}")
    values = []
    for field in msgspec.structs.fields(LayoutModel):
        try:
            values.append(msgspec.convert(parts[field.name], field.type))
        except msgspec.ValidationError as error:
            raise ValueError(f"in `{field.name}`: {error}") from None
    model = LayoutModel(*values)
    check_layout_model(model)
    return model


def check_layout_model(model: LayoutModel) -> None:
    """Raises ValueError if mapping could fail on it. Ranges and sizes are checked as it is decoded."""
    types = set(model.field_types())
    if len(types) < len(model.fields):
        raise ValueError("two fields have the same type")
    if not (types and model.templates):
        raise ValueError("it has no fields, or no examples")
    for template in model.templates:
        for example in template:
            if unknown := example.samples.keys() - types:
                raise ValueError(f"the example {example.name} has `{min(unknown)}`, which is none of its fields")
