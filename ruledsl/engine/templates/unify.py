"""Decides whether two templates can be one, and makes them one."""

from __future__ import annotations

from typing import final

from ruledsl.engine.document import Document
from ruledsl.engine.templates.slots import first_value
from ruledsl.engine.values import Template
from ruledsl.program.program import Slot


@final
class Unifier:
    """Good for one stage of one document. Nested templates unify in turn; a narrower set fill wins."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._own_places: set[Template] = set()  # others may share their list with a template made from them
        self._keys: dict[tuple[Template, int], set[object]] = {}  # of `many` slots, so that uniting stays linear

    def are_compatible(self, earlier: Template, later: Template) -> bool:
        """Unifies them on trial, since a nested template that two slots share must agree with both its partners."""
        pending = [(earlier, later)]
        folded_into: dict[Template, Template] = {}
        gained: dict[Template, list[object]] = {}
        while pending:
            left, right = pending.pop()
            while left in folded_into:
                left = folded_into[left]
            while right in folded_into:
                right = folded_into[right]
            if left is right:
                continue
            folded_into[right] = left
            ours, theirs = gained.get(left) or _firsts(left), gained.get(right) or _firsts(right)
            gained[left] = ours
            for index, slot in enumerate(self._slots(left)):
                value, other = ours[index], theirs[index]
                if slot.is_many or other is None:
                    continue
                if isinstance(value, Template) and isinstance(other, Template):
                    pending.append((value, other))
                elif value is None or self._is_narrower(slot, other, value):
                    ours[index] = other
                elif not self._covers(slot, value, other):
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
            self._add_places(kept, folded)
            for index, slot in enumerate(self._slots(kept)):
                if slot.is_many:
                    self.unite(kept, index, folded.slots[index])
                    continue
                ours, theirs = first_value(kept.slots[index]), first_value(folded.slots[index])
                if isinstance(ours, Template) and isinstance(theirs, Template):
                    pending.append((ours, theirs))
                elif theirs is not None and (ours is None or self._is_narrower(slot, theirs, ours)):
                    kept.slots[index] = [theirs]

    def unite(self, template: Template, index: int, values: list[object]) -> None:
        """Add to a `many` slot the values that it lacks."""
        keys = self._keys.get((template, index))
        if keys is None:
            keys = self._keys[template, index] = set()
            values, template.slots[index] = template.slots[index] + values, []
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

    def _add_places(self, kept: Template, folded: Template) -> None:
        if kept.places is folded.places:
            return
        if kept not in self._own_places:
            self._own_places.add(kept)
            self._document.budget.spend(len(kept.places), kept.origin.name)
            kept.places = kept.places.copy()
        self._document.budget.spend(len(folded.places), folded.origin.name)
        is_earlier = folded.start() < kept.start()
        count = len(kept.places)
        kept.places.extend(folded.places)
        if is_earlier:
            kept.places[0], kept.places[count] = kept.places[count], kept.places[0]

    def _covers(self, slot: Slot, value: object, other: object) -> bool:
        """Whether `value` says all that `other` does."""
        return self._document.key(value) == self._document.key(other) or self._is_narrower(slot, value, other)

    def _is_narrower(self, slot: Slot, value: object, other: object) -> bool:
        return slot.kind == "choice" and self._document.plain(other) in self._lineage(slot, value)[1:]

    def _lineage(self, slot: Slot, value: object) -> list[str]:
        lineage = [str(self._document.plain(value))]
        while (broader := slot.choices.get(lineage[-1])) is not None and broader not in lineage:
            lineage.append(broader)
        return lineage


def _firsts(template: Template) -> list[object]:
    return [first_value(values) for values in template.slots]
