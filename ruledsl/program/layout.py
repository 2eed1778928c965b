"""The objects of a page as rules see them, and the stage that finds fields among them."""

from __future__ import annotations

from typing import Final

from ruledsl.program.expressions import Index, Node, Place
from ruledsl.program.layout_model import LayoutModel

RUN: Final = "Run"
OBJECT_TYPES: Final = ("Page", "Column", "Block", "Line", RUN)  # each lies within the one before
BOX_FEATURES: Final = ("page", "left", "top", "right", "bottom", "width", "height")
STYLE_FEATURES: Final = ("font", "size", "bold", "italic")


class Layout(Node, frozen=True):
    place: Place
    objects: list[Index]  # the types that `OBJECT_TYPES` names
    fields: list[Index]  # the types that it makes
    threshold: float
    model: LayoutModel
