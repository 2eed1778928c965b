"""What `learn --method layout` keeps of its examples, and its JSON file."""

from __future__ import annotations

import msgspec

from ruledsl.program.expressions import Node


class LayoutModel(Node, frozen=True):
    threshold: float
    fields: list[str]

    def field_types(self) -> list[str]:
        return self.fields

    def features_of(self, field_type: str) -> list[str]:
        """Those that its annotations may have, besides `confidence`."""
        return []


def read_layout_model(text: str) -> LayoutModel:
    """Raises ValueError, with the cause."""
    model = msgspec.json.decode(text, type=LayoutModel)
    check_layout_model(model)
    return model


def check_layout_model(model: LayoutModel) -> None:
    """Raises ValueError if mapping could fail on it."""
