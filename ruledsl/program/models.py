"""A learned resolver, as plain data."""

from __future__ import annotations

from typing import Literal

from ruledsl.program.expressions import Node


class Tree(Node, frozen=True):
    """Node 0 is the root. A node whose feature is -1 is a leaf, and its `numbers` item is its value."""

    features: list[int]
    numbers: list[float]  # a feature that is at most this goes to `lows`, and any other to `highs`
    lows: list[int]
    highs: list[int]


class CorefModel(Node, frozen=True):
    """A pair of mentions scores the sum of its leaves."""

    search: Literal["closest", "best", "ranked"]
    features: list[str]
    trees: list[Tree]
    threshold: float
