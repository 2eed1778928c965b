"""Writes templates as numbered forms, in the layout of the MUC-4 answer keys."""

from __future__ import annotations

import re

from ruledsl.documents import Document
from ruledsl.formats.encoding import utf8
from ruledsl.formats.forms import Form, FormFill
from ruledsl.formats.writers.base import Writer
from ruledsl.program.forms import OPENING_LABELS, holds_places
from ruledsl.program.program import Program
from ruledsl.results import Result

_FILL_COLUMN = 36
_BARE = re.compile(r'(?![?#(]|[-*]$)(?:[^"“/;()]|\([^"“/;()]*\))+')  # a reader takes nothing in it for notation


class Muc4Writer(Writer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._form = Form(program)
        heads = [f"{f'{number}.':<3} {label}" for number, label in enumerate([*OPENING_LABELS, *self._form.labels])]
        width = max(_FILL_COLUMN, *[len(head) + 2 for head in heads])
        self._heads = [head.ljust(width) for head in heads]
        self._between_fills = "\n" + " " * width

    def render(self, document: Document, result: Result) -> bytes:
        forms = [
            [str(number), *map(self._slot, self._form.labels, form.slots)]
            for number, form in enumerate(self._form.filled(result), 1)
        ]
        message = " ".join(str(result.id).split())
        lines: list[str] = []
        for slots in forms or [["*"] * (len(self._heads) - 1)]:
            lines += [head + slot + "\n" for head, slot in zip(self._heads, [message, *slots], strict=True)]
            lines.append("\n")
        return utf8("".join(lines))

    def _slot(self, label: str, fills: list[FormFill] | None) -> str:
        return "*" if fills is None else self._between_fills.join(_written(label, fill) for fill in fills) or "-"


def _written(label: str, fill: FormFill) -> str:
    is_bare = not fill.is_quoted and _BARE.fullmatch(fill.text) and (":" not in fill.text or holds_places(label))
    value = fill.text if is_bare else quoted(fill.text)
    return value if fill.tie is None else f"{value}: {quoted(fill.tie)}"


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
