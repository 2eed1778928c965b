"""Recognises the JSON records that hold OCR boxes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

BOX_LISTS = ("boxes", "words", "lines")
CORNER_KEYS = ("box", "bbox", "points")


def boxes_key(record: Mapping[str, Any]) -> str | None:
    """The key of its boxes, if it has those and no text."""
    if "text" in record:
        return None
    for name in BOX_LISTS:
        if not isinstance(items := record.get(name), list):
            continue
        if (not items or any(map(_has_text, items))) if name == "boxes" else (items and is_box(items[0])):
            return name
    return None


def is_box(item: object) -> bool:
    if not isinstance(item, Mapping) or "text" not in item:
        return False
    return any(name in item for name in CORNER_KEYS) or ("left" in item and "top" in item)


def _has_text(item: object) -> bool:
    return isinstance(item, str) or (isinstance(item, Mapping) and "text" in item)
