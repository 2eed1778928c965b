"""Matches the templates that rules start with those of the answer keys.

A key does not say which sentences it came from. So a started template is taken to tell of the key with which it
shares the most telling strings, and several may tell of one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruledsl.engine.document import Document
from ruledsl.engine.templates.slots import held_values
from ruledsl.engine.values import Template
from ruledsl.errors import UsageError
from ruledsl.evaluate.inventory import inventory_of_labels, inventory_of_rules
from ruledsl.evaluate.labels import Labelled, LabelledFill, Value
from ruledsl.evaluate.names import Names
from ruledsl.evaluate.values import Judge, Leaf
from ruledsl.program.forms import slot_name
from ruledsl.program.program import Program, Slot
from ruledsl.results import Scalar

_SET_FILL = 0.3  # what one counts for, beside a string that only one key has
_DEEPEST = 4

_Path = tuple[int, ...]  # of slots
_Key = dict[str, list[Leaf]]  # by slot, with what is nested laid flat


class Target(NamedTuple):
    """A type of template that the keys label."""

    type_id: int
    name: str
    gold_types: set[str]
    gold_slots: dict[_Path, set[str]]  # a path stands for all that it leads to


class _Fill(NamedTuple):
    path: _Path
    is_string: bool
    is_exact: bool  # whether some key has it to the letter
    keys: frozenset[int]  # those that have it, or words that hold it or that it holds
    part: Template | None  # the nested template by way of which it is held


def targets_of(program: Program, gold: Sequence[Labelled]) -> list[Target]:
    labels = inventory_of_labels(gold)
    if not labels.templates:
        raise UsageError("the gold has no templates, from which merging is learned")
    names = Names(labels, inventory_of_rules(program), [], [], [])
    targets = []
    for type_id, template in enumerate(program.templates):
        gold_types = {each for each in labels.templates if names.gold.template(each) == template.name}
        slots: defaultdict[_Path, set[str]] = defaultdict(set)
        for kind, name in [(each, name) for each in gold_types for name in labels.templates[each]]:
            for each in program.form or []:
                if each.template == type_id and slot_name(each.label) == name:
                    slots[tuple(each.path)].add(name)
            for index, slot in enumerate(template.slots):
                if slot.name == names.gold.slot(kind, name):
                    slots[(index,)].add(name)
        if slots:
            targets.append(Target(type_id, template.name, gold_types, dict(slots)))
    nested = {
        slot.target
        for each in targets
        for slot in program.templates[each.type_id].slots
        if slot.kind == "template" and slot.target != each.type_id
    }
    if not targets:
        known = ", ".join(f"{kind}{{{', '.join(slots)}}}" for kind, slots in labels.templates.items())
        raise UsageError(f"the rules have no template with the name and a slot of one in the gold, which has {known}")
    return [each for each in targets if each.type_id not in nested] or targets


class Matching:
    """One document's templates of one type."""

    def __init__(self, target: Target, gold: Labelled, document: Document) -> None:
        self.templates = [each for each in document.live_templates() if each.type_id == target.type_id]
        self._target = target
        self._document = document
        self._judge = Judge("contained")
        self._keys: list[_Key] = [
            {name: list(self._gold_leaves(fills, 0)) for name, fills in each.slots.items()}
            for each in gold.templates or []
            if each.type in target.gold_types
        ]
        self._fills = {each: list(self._fills_of(each, (), None)) for each in self.templates}
        self.told_of = {each: self._likeliest_keys(fills) for each, fills in self._fills.items()}

    def are_one(self, first: Template, second: Template) -> bool | None:
        """None if the keys do not settle it. What tells of no key is not what tells of one."""
        ours, theirs = self.told_of[first], self.told_of[second]
        if not ours and not theirs:
            return None
        return False if ours.isdisjoint(theirs) else True if len(ours | theirs) == 1 else None

    def relevant(self) -> set[Template]:
        """Those with a right string, and those with no strings that give a right set fill which these lack."""
        found = {each for each, fills in self._fills.items() if self.told_of[each] and _has_string(fills)}
        given = {pair for each in found for pair in self._supplies(each)}
        return found | {each for each in self.templates if not self._supplies(each) <= given}

    def parts(self, template: Template) -> dict[Template, bool]:
        """Whether each nested template that has strings has one that is right."""
        verdicts: dict[Template, bool] = {}
        for fill in self._fills[template]:
            if fill.part is not None and fill.part.is_part and fill.is_string:
                verdicts[fill.part] = verdicts.get(fill.part, False) or fill.is_exact
        return verdicts

    def _supplies(self, template: Template) -> set[tuple[int, _Path]]:
        return {(key, fill.path) for fill in self._fills[template] for key in fill.keys & self.told_of[template]}

    def _likeliest_keys(self, fills: list[_Fill]) -> frozenset[int]:
        if not _has_string(fills):
            return frozenset(range(len(self._keys))).intersection(*[fill.keys for fill in fills])
        scores = {key: 0.0 for fill in fills if fill.is_string for key in fill.keys}
        for fill in fills:
            for key in fill.keys & scores.keys():
                scores[key] += 1 / len(fill.keys) if fill.is_string else _SET_FILL
        best = max(scores.values(), default=0.0)
        return frozenset(key for key, score in scores.items() if score > best - 1e-9)

    def _gold_leaves(self, fills: list[LabelledFill], depth: int) -> Iterator[Leaf]:
        for value in [value for fill in fills for value in fill.alternatives]:
            if value.nested is None:
                yield self._judge.leaf(value, is_gold=True)
            elif depth < _DEEPEST:
                yield from self._gold_leaves([it for each in value.nested.slots.values() for it in each], depth + 1)

    def _fills_of(self, template: Template, outer: _Path, part: Template | None) -> Iterator[_Fill]:
        """Those of the slots that the gold labels."""
        for index, slot in enumerate(self._document.program.templates[template.type_id].slots):
            path = (*outer, index)
            names = self._target.gold_slots.get(path) or self._target.gold_slots.get(path[:1])
            for value in map(self._document.plain, held_values(template.slots[index])):
                if isinstance(value, Template) and len(path) < _DEEPEST:
                    yield from self._fills_of(value, path, part or value)
                elif names and isinstance(value, str | int | float):
                    yield self._judged(value, path, names, slot, part)

    def _judged(self, value: Scalar, path: _Path, names: set[str], slot: Slot, part: Template | None) -> _Fill:
        is_choice = slot.kind == "choice"
        found = self._judge.leaf(Value(value, is_quoted=not is_choice), is_gold=False)
        golds = [
            (number, leaf) for number, key in enumerate(self._keys) for name in names for leaf in key.get(name, [])
        ]
        meanings = [found, *[self._judge.leaf(Value(each, is_quoted=False), False) for each in _kinds_of(value, slot)]]
        right = [(number, leaf) for number, leaf in golds if any(self._agree(leaf, each) for each in meanings)]
        # Where keys tell strings from dates and places, the latter are shared too widely to identify an incident.
        is_string = not is_choice and (not right or any(leaf.value.is_quoted is not False for _, leaf in right))
        is_exact = any(leaf.key == found.key or found.is_number for _, leaf in right)
        return _Fill(path, is_string, is_exact, frozenset(number for number, _ in right), part)

    def _agree(self, gold: Leaf, found: Leaf) -> bool:
        return self._judge.is_right(gold, found) or self._judge.is_right(found, gold)


def _kinds_of(value: Scalar, slot: Slot) -> Iterator[str]:
    """The narrower set fills, since "the attack" may tell of a bombing."""
    for choice, broader in slot.choices.items():
        if broader == value:
            yield choice
            yield from _kinds_of(choice, slot)


def _has_string(fills: list[_Fill]) -> bool:
    return any(fill.is_string for fill in fills)
