"""Turns a document's templates into trees, with names as the score's rows have them.

Results list a nested template twice, in its holder and by itself. It is scored once, as part of its holder.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from ruledsl.evaluate.labels import LabelledFill, LabelledTemplate, Value
from ruledsl.evaluate.names import Names
from ruledsl.evaluate.values import Judge, Leaf

NO_SLOTS = "(no slots)"
_NAME = "name"  # MUC files make no difference between a name and an object that has nothing else
_MOST_OF_A_TYPE = 2  # on one path, as in results, so that a cycle ends


class Tree:
    __slots__ = ("required", "rule", "slots", "type")

    def __init__(self, kind: str, slots: dict[str, list[Place]], rule: str = "") -> None:
        self.type = kind
        self.slots = slots
        self.rule = rule
        self.required: int = sum(place.required for places in slots.values() for place in places)


class Place:
    """One fill of a slot, or one template of a document. Any of its options is right."""

    __slots__ = ("is_optional", "least", "options", "required")

    def __init__(self, options: list[Leaf | Tree], is_optional: bool) -> None:
        self.options = options
        self.is_optional = is_optional
        self.least = min(options, key=required_in)  # what counts as missed if nothing is found for it
        self.required = 0 if is_optional else required_in(self.least)


def required_in(option: Leaf | Tree) -> int:
    return option.required if isinstance(option, Tree) else 1


class Planter:
    """Makes the trees of one side, the gold or what was found."""

    def __init__(self, names: Names, judge: Judge, is_gold: bool) -> None:
        self._names = names
        self._side = names.gold if is_gold else names.found
        self._judge = judge
        self._is_gold = is_gold

    def trees(self, templates: list[LabelledTemplate]) -> list[Place]:
        places = []
        pending, seen = self._roots(templates)[::-1], set[int]()
        while pending:
            template = pending.pop()
            if self._side.template(template.type) not in self._names.templates:
                if id(template) not in seen:
                    seen.add(id(template))
                    pending += list(self._parts(template))[::-1]
            elif (tree := self._tree(template, ())).slots:
                places.append(Place([tree], self._is_gold and template.is_optional))
        return places

    def _roots(self, templates: list[LabelledTemplate]) -> list[LabelledTemplate]:
        """Those that no other holds, and then those that only a cycle does."""
        if not self._names.nesting:
            return templates
        held = Counter(_signature(part) for template in templates for part in self._parts(template))
        roots, parts = [], []
        for template in templates:
            signature = _signature(template)
            if held[signature] > 0:
                held[signature] -= 1
                parts.append(template)
            else:
                roots.append(template)
        reached = self._reached(roots)
        return roots + [part for part in parts if _signature(part) not in reached]

    def _reached(self, roots: list[LabelledTemplate]) -> set[Hashable]:
        reached: set[Hashable] = set()
        seen: set[tuple[int, tuple[str, ...]]] = set()
        pending: list[tuple[LabelledTemplate, tuple[str, ...]]] = [(root, (root.type,)) for root in roots]
        while pending:
            template, path = pending.pop()
            for part in self._parts(template):
                if path.count(part.type) < _MOST_OF_A_TYPE and (id(part), path) not in seen:
                    seen.add((id(part), path))
                    reached.add(_signature(part))
                    pending.append((part, (*path, part.type)))
        return reached

    def _parts(self, template: LabelledTemplate) -> Iterator[LabelledTemplate]:
        kind = self._side.template(template.type)
        for name, fills in template.slots.items():
            if (kind, self._side.slot(template.type, name)) in self._names.nesting:
                yield from (value.nested for fill in fills for value in fill.alternatives if value.nested)

    def _tree(self, template: LabelledTemplate, enclosing: tuple[str, ...]) -> Tree:
        kind = self._side.template(template.type)
        slots: dict[str, list[Place]] = {}
        for written, fills in () if kind in self._names.slotless else template.slots.items():
            name = self._side.slot(template.type, written)
            nested_type = self._names.nesting.get((kind, name))
            if not self._names.scores_slot(kind, name):
                continue
            for fill in fills:
                options = [self._option(value, nested_type, (*enclosing, kind)) for value in fill.alternatives]
                options = [each for each in options if isinstance(each, Leaf) or each.slots]
                if nested_type and not self._is_gold:
                    del options[1:]
                if options:
                    slots.setdefault(name, []).append(Place(options, self._is_gold and fill.is_optional))
        if (kind in self._names.slotless or not template.slots) and self._names.scores_slot(kind, NO_SLOTS):
            slots[NO_SLOTS] = [Place([self._judge.leaf(Value(kind, is_quoted=False, rule=template.rule), True)], False)]
        return Tree(kind, slots, template.rule)

    def _option(self, value: Value, nested_type: str | None, enclosing: tuple[str, ...]) -> Leaf | Tree:
        if nested_type is None:
            return self._judge.leaf(_name_of(value), self._is_gold)
        if value.nested is None:
            name = self._names.gold.slot(nested_type, _NAME)
            return Tree(nested_type, {name: [Place([self._judge.leaf(value, self._is_gold)], False)]}, value.rule)
        if enclosing.count(self._side.template(value.nested.type)) >= _MOST_OF_A_TYPE:
            return Tree(nested_type, {})
        return self._tree(value.nested, enclosing)


def _name_of(value: Value) -> Value:
    slots = value.nested.slots if value.nested else {}
    return next((fills[0].alternatives[0] for name, fills in slots.items() if name.lower() == _NAME), value)


def _signature(template: LabelledTemplate) -> Hashable:
    """The same for a template and for its copy in a holder."""
    return template.type, tuple((name, _values(fills)) for name, fills in template.slots.items())


def _values(fills: Iterable[LabelledFill]) -> Hashable:
    return tuple((value.value, value.start) for fill in fills for value in fill.alternatives)
