"""Writes templates as MUC objects. A slot that holds an annotation points to an object for its entity."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence

from ruledsl.documents import Document
from ruledsl.formats.encoding import utf8
from ruledsl.formats.writers.base import Writer
from ruledsl.program.program import Program, Slot
from ruledsl.results import Fill, Result, fills_of
from ruledsl.text.folding import join_key

_INDENT = "    "


class MucWriter(Writer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._slots = {(each.name, slot.name): slot for each in program.templates for slot in each.slots}
        self._types = [each.name for each in program.types]

    def render(self, document: Document, result: Result) -> bytes:
        if not result.templates:
            return b""
        objects = _Objects(result, self._types)
        lines: list[str] = []
        for template in result.templates:
            lines.append(f"{objects.pointer(template.id)} :=")
            for name, fills in template.slots.items():
                label = f"{_INDENT}{name.upper()}: "
                for fill in fills_of(fills):
                    lines.append(label + objects.spell(self._slots[template.type, name], fill))
                    label = " " * len(label)
        for pointer, value in objects.entities.values():
            lines += [f"{pointer} :=", f"{_INDENT}NAME: {_literal(value)}"]
        return utf8("\n".join([*lines, ""]))


class _Objects:
    def __init__(self, result: Result, types: Sequence[str]) -> None:
        self.entities: dict[object, tuple[str, object]] = {}
        self._document = re.sub(r"[\s<>\x00-\x1f\x7f-\x9f]", "_", str(result.id))
        self._types = types
        self._counts: Counter[str] = Counter()
        nameless = [entity for entity in result.entities if entity.name is None]
        self._nameless = {mention: entity.mentions[0] for entity in nameless for mention in entity.mentions}

    def pointer(self, object_id: str) -> str:
        kind, _, number = object_id.rpartition("-")
        return f"<{kind.upper()}-{self._document}-{number}>"

    def spell(self, slot: Slot, fill: Fill) -> str:
        if slot.kind == "template":
            return self.pointer(str(fill.value))
        if slot.kind == "annotation":
            kind = self._types[slot.target]
            key = (kind, self._nameless.get((fill.start or 0, fill.end or 0)) or join_key(str(fill.value)))
            if key not in self.entities:
                self._counts[kind] += 1
                self.entities[key] = self.pointer(f"{kind}-{self._counts[kind]}"), fill.value
            return self.entities[key][0]
        return " ".join(str(fill.value).split()) if slot.kind == "choice" else _literal(fill.value)


_literal = json.JSONEncoder(ensure_ascii=False).encode
