"""Decides which types and slots are scored, and which of the gold's names go with which of ours."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from ruledsl.diagnostics import listing, nearest
from ruledsl.errors import UsageError
from ruledsl.evaluate.inventory import Inventory

_SEPARATORS = re.compile(r"[\W_]+")
_SYNONYMS = (
    ("person", "per", "pers"),
    ("organization", "organisation", "org"),
    ("location", "loc", "place"),
    ("miscellaneous", "misc"),
    ("percent", "percentage"),
)


class Side:
    """The row in which each of one side's names counts."""

    def __init__(self) -> None:
        self.annotations: dict[str, str] = {}
        self.templates: dict[str, str] = {}
        self.slots: dict[tuple[str, str], str] = {}  # by the row of its template

    def template(self, name: str) -> str:
        return self.templates.get(name, name)

    def slot(self, template: str, name: str) -> str:
        return self.slots.get((self.template(template), name), name)


class Names:
    def __init__(
        self,
        gold: Inventory,
        ours: Inventory,
        renames: Sequence[tuple[str, str]],
        types: Sequence[str],
        ignore: Sequence[str],
    ) -> None:
        self.gold, self.found = Side(), Side()
        self._renames = renames
        self._unused = dict.fromkeys(renames)
        self.gold.annotations, self.found.annotations = self._rows(gold.annotations, ours.annotations)
        self.gold.templates, self.found.templates = self._rows(gold.templates, ours.templates)
        self.slots = {
            row: self._name_slots(row, gold, ours) for row in _rows_of(self.found.templates, self.gold.templates)
        }
        self._check_renames(gold, ours)
        self.nesting = {
            (self.gold.template(kind), self.gold.slot(kind, slot)): self.gold.template(nested)
            for (kind, slot), nested in gold.nesting.items()
        }
        self._only, self._ignored = self._resolved(types, "score"), self._resolved(ignore, "ignore")
        # Results give each template an `id`, so gold that is modelled on them may number its own.
        self.numbered = [
            row
            for row, slots in self.slots.items()
            if "id" in slots and (row, "id") not in self._only and self._lacks_id(row)
        ]
        self._ignored |= {(row, "id") for row in self.numbered}
        with_slots = {self.gold.template(kind) for kind, slots in gold.templates.items() if slots}
        self.slotless = set(self.gold.templates.values()) - with_slots  # the gold says only that they occur
        pure_inputs = {self.found.annotations[name] for name in ours.only_given}
        self.annotations = self._chosen(self.gold.annotations.values(), self.found.annotations.values(), pure_inputs)
        self.templates = self._chosen(self.gold.templates.values(), self.found.templates.values(), ())
        self._with_chosen_slots = {kind for kind, slot in self._only if slot}

    def scores_slot(self, template: str, slot: str) -> bool:
        if (template, slot) in self._ignored or (self.nesting.get((template, slot)), "") in self._ignored:
            return False
        return template not in self._with_chosen_slots or (template, slot) in self._only

    def is_excluded(self, row: str) -> bool:
        """Whether the caller asked for it not to be scored."""
        return (row, "") in self._ignored or (bool(self._only) and all(row != kind for kind, _ in self._only))

    def _lacks_id(self, row: str) -> bool:
        our_slots = {slot for (kind, _), slot in self.found.slots.items() if kind == row}
        return bool(our_slots) and "id" not in our_slots

    def _chosen(self, gold: Iterable[str], ours: Iterable[str], unscored: Collection[str]) -> list[str]:
        """Unless told otherwise, what the gold labels."""
        wanted = {kind for kind, _ in self._only}
        rows = wanted & {*gold, *ours} if wanted else {row for row in gold if row not in unscored}
        return sorted((row for row in rows if not self.is_excluded(row)), key=lambda row: (row.casefold(), row))

    def _rows(
        self, gold: Collection[str], ours: Collection[str], holders: Collection[str] = ()
    ) -> tuple[dict[str, str], dict[str, str]]:
        """A row has our name for a thing, if we have one. `holders` are the names of the template, for slots."""
        our_rows = {name: name for name in ours}
        targets: dict[str, list[str]] = {}
        for rename in self._renames:
            source, target = (_within(each, holders) for each in rename)
            found = _find(target, ours)
            for name in [name for name in gold if _plain(name) == _plain(source)] if found else ():
                targets.setdefault(name, []).append(found or "")
                self._unused.pop(rename, None)
        for group in targets.values():
            rows = {our_rows[name] for name in group}
            members = [name for name, row in our_rows.items() if row in rows]
            our_rows.update(dict.fromkeys(members, "+".join(members)))
        taken = {_find(name, ours) for name in gold if name not in targets}
        gold_rows: dict[str, str] = {}
        unmatched: dict[str, str] = {}
        for name in gold:
            found = targets[name][0] if name in targets else _find(name, ours)
            found = found or _alike(name, [each for each in ours if each not in taken], holders)
            gold_rows[name] = our_rows[found] if found else unmatched.setdefault(_plain(name), name)
        return gold_rows, our_rows

    def _name_slots(self, row: str, gold: Inventory, ours: Inventory) -> list[str]:
        sides = (self.gold, gold), (self.found, ours)
        holders = [[name for name, each in side.templates.items() if each == row] for side, _ in sides]
        slots = [
            dict.fromkeys(slot for name in names for slot in inventory.templates[name])
            for names, (_, inventory) in zip(holders, sides, strict=True)
        ]
        gold_rows, our_rows = self._rows(slots[0], slots[1], [*holders[0], *holders[1]])
        self.gold.slots.update({(row, name): each for name, each in gold_rows.items()})
        self.found.slots.update({(row, name): each for name, each in our_rows.items()})
        return _rows_of(our_rows, gold_rows)

    def _check_renames(self, gold: Inventory, ours: Inventory) -> None:
        for source, target in self._unused:
            for name, known, owner in ((source, gold.names(), "the gold has"), (target, ours.names(), "there is")):
                if not _find(name, known):
                    raise UsageError(f"cannot map `{source}` to `{target}`: {owner} no `{name}`{_hint(name, known)}")
            raise UsageError(
                f"cannot map `{source}` to `{target}`: they must be two annotation types, two templates, "
                "or two slots of templates that go together"
            )

    def _resolved(self, given: Sequence[str], verb: str) -> set[tuple[str, str]]:
        """Each as a row and a slot, which is empty for a whole type. Either side's name will do."""
        known: dict[str, tuple[str, str]] = {}
        for side in (self.gold, self.found):
            for name, row in (*side.annotations.items(), *side.templates.items()):
                known[name] = known[row] = row, ""
            for (row, slot), slot_row in side.slots.items():
                for name in (row, *[name for name, each in self.gold.templates.items() if each == row]):
                    known[f"{name}.{slot}"] = row, slot_row
        resolved = set()
        for name in given:
            if not (found := _find(name, known) or _alike(name, known, ())):
                raise UsageError(f"cannot {verb} `{name}`: neither side has such a type or slot{_hint(name, known)}")
            resolved.add(known[found])
        return resolved


def _rows_of(*sides: dict[str, str]) -> list[str]:
    return list(dict.fromkeys(row for side in sides for row in side.values()))


def _plain(name: str) -> str:
    return ".".join(_SEPARATORS.sub("", part) or part for part in name.casefold().split("."))


def _find(name: str, known: Collection[str]) -> str | None:
    plain = _plain(name)
    return name if name in known else next((each for each in known if _plain(each) == plain), None)


def _alike(name: str, known: Collection[str], holders: Collection[str]) -> str | None:
    """A usual tag name finds its type, and `incident_date` finds `Incident.date`."""
    plain = _plain(name)
    if holders:
        return next(
            (it for it in known for kind in holders if _plain(kind + it) == plain or _plain(kind + name) == _plain(it)),
            None,
        )
    group = next((group for group in _SYNONYMS if plain in group), ())
    return next((found for synonym in group if (found := _find(synonym, known))), None)


def _within(name: str, holders: Collection[str]) -> str:
    """`Template.slot` is `slot` among that template's slots."""
    kind, dot, slot = name.partition(".")
    return slot if dot and _find(kind, holders) else name


def _hint(name: str, known: Collection[str]) -> str:
    near, types = nearest(name, known), [each for each in known if "." not in each]
    return f"; did you mean `{near}`?" if near else f"; there are {listing(types[:30])}" if types else ""
