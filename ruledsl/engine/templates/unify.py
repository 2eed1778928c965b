"""Decides whether two templates can be one, and makes them one."""

from __future__ import annotations

from typing import final

from ruledsl.engine.document import Document
from ruledsl.engine.templates.filling import held_values
from ruledsl.engine.values import Template
from ruledsl.program.program import Slot


@final
class Unifier:
    """Good for one stage of one document. Nested templates unify in turn; a narrower set fill wins."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._keys: dict[tuple[Template, int], set[object]] = {}  # of `many` slots, so that uniting stays linear

    def are_compatible(self, earlier: Template, later: Template) -> bool:
        pending = [(earlier, later)]
        seen: set[tuple[Template, Template]] = set()
        while pending:
            left, right = pending.pop()
            if left is right or (left, right) in seen:
                continue
            seen.add((left, right))
            for index, slot in enumerate(self._slots(left)):
                if slot.is_many or not left.slots[index] or not right.slots[index]:
                    continue
                ours, theirs = _single(left, index), _single(right, index)
                if isinstance(ours, Template) and isinstance(theirs, Template):
                    pending.append((ours, theirs))
                elif ours is not None and theirs is not None and not self._agree(slot, ours, theirs):
                    return False
        return True

    def fold(self, later: Template, earlier: Template) -> None:
        pending = [(earlier, later)]
        while pending:
            left, right = pending.pop()
            kept, folded = left.survivor(), right.survivor()
            if kept is folded:
                continue
            folded.merged_into = kept
            kept.is_part = kept.is_part and folded.is_part
            kept.places.extend(folded.places)
            if folded.start() < kept.start():
                kept.places.sort(key=lambda place: place.start)
            for index, slot in enumerate(self._slots(kept)):
                if slot.is_many:
                    self.unite(kept, index, folded.slots[index])
                    continue
                ours, theirs = _single(kept, index), _single(folded, index)
                if isinstance(ours, Template) and isinstance(theirs, Template):
                    pending.append((ours, theirs))
                elif theirs is not None and (ours is None or self._is_narrower(slot, theirs, ours)):
                    kept.slots[index] = [theirs]

    def unite(self, template: Template, index: int, values: list[object]) -> None:
        """Add to a `many` slot the values that it lacks."""
        keys = self._keys.get((template, index))
        if keys is None:
            keys = self._keys[template, index] = {self._document.key(value) for value in template.slots[index]}
        for value in values:
            key = self._document.key(value)
            if key not in keys:
                keys.add(key)
                template.slots[index].append(value)

    def family(self, slot: Slot, value: object) -> object:
        """A key that all the values that might agree with this one share."""
        if slot.kind == "template":
            return slot.name
        return self._lineage(slot, value)[-1] if slot.kind == "choice" else self._document.key(value)

    def _slots(self, template: Template) -> list[Slot]:
        return self._document.program.templates[template.type_id].slots

    def _agree(self, slot: Slot, left: object, right: object) -> bool:
        if self._document.key(left) == self._document.key(right):
            return True
        return self._is_narrower(slot, left, right) or self._is_narrower(slot, right, left)

    def _is_narrower(self, slot: Slot, value: object, other: object) -> bool:
        return slot.kind == "choice" and self._document.plain(other) in self._lineage(slot, value)[1:]

    def _lineage(self, slot: Slot, value: object) -> list[str]:
        lineage = [str(self._document.plain(value))]
        while (broader := slot.choices.get(lineage[-1])) is not None and broader not in lineage:
            lineage.append(broader)
        return lineage


def _single(template: Template, index: int) -> object:
    values = held_values(template.slots[index])
    return values[0] if values else None
