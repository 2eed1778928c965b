"""What is grouped: stretches of text with their place and look."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

WORD_GAP = 0.75  # a gap of more ems than this may part cells or columns
RIGHT_TO_LEFT = range(0x590, 0x900)


class Style(NamedTuple):
    size: float
    font: str | None = None
    bold: bool | None = None
    italic: bool | None = None


# Its text (ending in a space if one follows), left, top, right, bottom, style, and whether it is a superscript.
# A plain tuple, since a page of formulae has a thousand.
Run: TypeAlias = tuple[str, float, float, float, float, Style, bool]


class Piece:
    """Runs that follow each other on a baseline.

    The runs' boxes are on the page. The piece's own measures are in a frame in which its text is level, with y growing
    down. Its baseline and style are those of its main text.
    """

    __slots__ = ("baseline", "left", "order", "right", "runs", "size", "style", "text")

    def __init__(
        self, text: str, runs: list[Run], left: float, right: float, baseline: float, style: Style, order: int
    ) -> None:
        self.text = text
        self.runs = runs
        self.left = left
        self.right = right
        self.baseline = baseline
        self.style = style
        self.size = style.size
        self.order = order  # of drawing


Row: TypeAlias = list[Piece]  # from left to right


class Sheet(NamedTuple):
    """A page as a reader found it."""

    number: int
    width: float
    height: float
    layers: list[list[Piece]]  # one for each direction of writing, the main one first
    is_scanned: bool = False  # sizes are the heights of boxes, and so only rough
    has_whole_lines: bool = False  # no piece is to be joined to another
