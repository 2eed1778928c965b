"""Puts documents' text and results into words. No control character gets through, so they are safe to print."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence

import msgspec

from ruledsl.results import Annotation, Fact, Fill, Template, fills_of
from ruledsl.text.folding import collapse
from ruledsl.text.widths import width_of

_NOT_PLAIN = re.compile(r"[^ -~]")
_SHORT_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
_ELLIPSIS = "…"


def visible(text: str) -> str:
    """With JSON's escape in place of each control, invisible or direction-changing character."""
    return text if text.isprintable() else _NOT_PLAIN.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    character = found.group()
    if character.isprintable():
        return character
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return _SHORT_ESCAPES.get(character) or "".join(rf"\u{unit}" for unit in units)


def as_json(value: object) -> str:
    """On one line."""
    return visible(json.dumps(value, ensure_ascii=False, default=msgspec.to_builtins))


def spelled(found: Annotation | Fact | Template | Fill) -> str:
    """As an `expect` would spell it."""
    if isinstance(found, Fact):
        return f"{found.relation}({', '.join(map(as_json, found.args))})"
    if isinstance(found, Annotation):
        features = ", ".join(f"{visible(name)} = {as_json(value)}" for name, value in found.features.items())
        return f"{found.type}{features and f'{{{features}}}'} {as_json(collapse(found.text))}"
    if isinstance(found, Fill) and found.slots is None:
        return as_json(found.value)
    slots = [f"{name} = {spelled(fill)}" for name, slot in (found.slots or {}).items() for fill in fills_of(slot)]
    return f"{found.type}{{{', '.join(slots)}}}"


def context_of(text: str, start: int, end: int, size: int) -> tuple[str, str]:
    """Up to `size` characters on each side of a span, as they are."""
    return text[max(0, start - size) : start], text[end : end + size]


def on_one_line(text: str) -> str:
    return visible(re.sub(r"\s+", " ", text))


def shortened(text: str, most: int) -> str:
    """With its middle left out if it is longer than `most`."""
    return text if len(text) <= most else text[: most // 2] + _ELLIPSIS + text[len(text) - most // 2 :]


def table(rows: Iterable[Sequence[str]], alignments: str) -> list[str]:
    """`alignments` has `<` or `>` for each column."""
    rows = list(rows)
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(aligned, row, alignments, widths)).rstrip() for row in rows]


def aligned(cell: str, alignment: str, width: int) -> str:
    padding = " " * (width - width_of(cell))
    return cell + padding if alignment == "<" else padding + cell
