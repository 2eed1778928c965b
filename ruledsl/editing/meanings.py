"""Says what the names in patterns, expressions and actions mean."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from weakref import WeakKeyDictionary, proxy

from ruledsl.compiler.constants import TRUTHS
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, Declared
from ruledsl.diagnostics import Location
from ruledsl.editing.index import Index, Occurrence, Symbol, children, choices_of
from ruledsl.editing.scopes import Captures, Scope, Variables
from ruledsl.functions import BUILTINS
from ruledsl.syntax import tree

KINDS: dict[type, str] = {
    tree.Gazetteer: "list",
    tree.Define: "define",
    tree.Template: "template",
    tree.Function: "function",
    tree.Phase: "phase",
    tree.Sieve: "sieve",
}
_captures: WeakKeyDictionary[Index, Captures] = WeakKeyDictionary()


def captures_of(index: Index) -> Captures:
    if index not in _captures:
        _captures[index] = Captures(proxy(index))
    return _captures[index]


class Meanings:
    """Adds an occurrence to `found` for each name that it visits, within one statement."""

    def __init__(self, index: Index, found: list[Occurrence]) -> None:
        self._index = index
        self._found = found
        self._captures = captures_of(index)
        self._scope: Scope | None = None
        self._variables: Variables | None = None
        self._is_setting = False  # in an action or a head, where `{buyer}` is short for `{buyer = buyer}`

    def _add(
        self, kind: str, name: tree.Name, owner: Hashable = None, declares: bool = False, node: tree.Node | None = None
    ) -> None:
        self._found.append(Occurrence(Symbol(kind, name.text, owner), name.at, declares, node))

    def _words(self, nodes: Iterable[tree.Node | None]) -> None:
        for node in nodes:
            if isinstance(node, tree.Name):
                self._add("built-in", node)

    def _globals(self, names: Iterable[tree.Name]) -> None:
        for name in names:
            self._global(name)

    def _global(self, name: tree.Name, kind: type[tree.Node] = tree.Define, makes: bool = False) -> Declared | None:
        declared = self._index.symbols.find(name, kind)
        if name.text in BUILT_IN_PATTERNS and kind is tree.Define:
            self._add("built-in", name)
        elif declared and not isinstance(declared, tree.Input):
            self._add(KINDS[type(declared)], name, declared.at, declared.at == name.at, declared)
        elif kind is tree.Define and name.text[0] != "@":
            self._add("type", name, None, makes or bool(declared and declared.at == name.at), declared)
        else:
            self._add(KINDS.get(kind, "") if kind is not tree.Define else "list", name)
        return declared

    def _template(self, name: tree.Name) -> tree.Template | None:
        return self._index.template(name.text, name.at.source)

    def _slot(self, template: tree.Template | None, name: tree.Name) -> tree.Slot | None:
        slot = self._index.slot(template, name.text)
        if template:
            self._add("slot", name, template.at, bool(slot and slot.at == name.at), slot)
        return slot

    def _choice(self, slot: tree.Slot | None, node: tree.Node | None) -> bool:
        text = node.at.text if isinstance(node, tree.Name | tree.Choice) else None
        choice = next((each for each in choices_of(slot) if each.text == text), None)
        if slot and node and choice:
            self._add("choice", tree.Name(node.at, choice.text), slot.at, node.at == choice.at, slot)
        return choice is not None

    def _action(self, node: tree.Node) -> None:
        self._is_setting = True
        if isinstance(node, tree.Call):
            self._call(node, "relation", declares=True)
        else:
            self._visit(node)
        self._is_setting = False

    def _visit(self, node: tree.Node, is_goal: bool = False) -> None:
        """A pattern, an expression or an action."""
        match node:
            case tree.Name():
                self._local(node)
            case tree.Record():
                self._record(node)
            case tree.Make():
                self._record(node.record, makes=True)
                if node.on:
                    self._visit(node.on)
            case tree.Call():
                self._call(node, "relation" if is_goal and node.name.text in self._index.relations else "function")
            case tree.Attribute():
                self._attribute(node)
            case tree.Application():
                self._global(node.name)
                for argument in node.arguments:
                    self._visit(argument)
            case tree.Capture():
                self._local(node.name, declares=True)
                self._visit(node.item)
            case tree.Labelled():
                self._local(node.label, declares=True)
                self._visit(node.target)
            case tree.Repeat() | tree.Gap():
                self._visit(node.item)
            case tree.Membership():
                self._visit(node.target)
                self._global(node.list)
            case tree.Located():
                self._global(node.type) if isinstance(node.type, tree.Name) else self._visit(node.type)
                self._visit(node.target)
            case tree.Binary(operator="=" | "!=", left=tree.Attribute() as left, right=tree.String() as right):
                self._attribute(left)
                self._type_as_text(left.name, right)
            case _:
                outer, is_setting = self._variables, self._is_setting
                self._is_setting &= not isinstance(node, tree.Aggregate)
                if outer and isinstance(node, tree.Denial | tree.Aggregate):
                    self._variables = Variables(self._index, node.at, list(children(node)), outer)
                joins = isinstance(node, tree.Denial | tree.Bracketed) or getattr(node, "operator", "") == "and"
                for child in children(node):
                    self._visit(child, isinstance(node, tree.Aggregate) or (is_goal and joins))
                self._variables, self._is_setting = outer, is_setting

    def _local(self, name: tree.Name, declares: bool = False) -> None:
        if self._scope and (captures := self._captures.named(self._scope, name.text)):
            self._add("capture", name, self._captures.owner(self._scope, name.text), declares, captures[0])
        elif name.text in (*TRUTHS, "document"):
            self._words([name])
        elif self._variables and name.text != "_" and name.text in self._variables.owners:
            self._add("variable", name, self._variables.owners[name.text], declares)

    def _call(self, call: tree.Call, kind: str, declares: bool = False) -> None:
        name = call.name
        if kind == "function" and self._index.symbols.find(name, tree.Function):
            self._global(name, tree.Function)
        elif kind == "function" and name.text in (*BUILTINS, "count"):
            self._add("built-in function", name)
        else:
            self._add("relation", name, None, declares)
        for argument in call.arguments:
            self._visit(argument)

    def _record(self, record: tree.Record, makes: bool = False) -> None:
        name, owners = record.name, []
        template = self._variables.templates.get(name.text) if self._variables else None
        parameters = self._scope.parameters if isinstance(self._scope, tree.Define) else []
        if template:
            self._local(name)
        elif self._scope and any(each.text == name.text for each in parameters):
            self._add("parameter", name, self._scope.at)
        else:
            self._global(name, makes=makes)
            template = self._template(name)
            owners = self._index.holdings([name.text], name.at.source) if record.fields else []
        for field in record.fields:
            if isinstance(field, tree.FieldContains):
                self._record(field.inner)
                continue
            slot = self._slot(template, field.name)
            if not template:
                self._feature(field.name, owners, self._is_setting)
            if isinstance(field, tree.FieldIn | tree.FieldIs):
                self._global(field.list if isinstance(field, tree.FieldIn) else field.type)
            elif isinstance(field, tree.FieldFlag) and self._is_setting:
                self._local(field.name)
            elif isinstance(field, tree.FieldTest) and not self._choice(slot, field.value):
                self._visit(field.value)
                if not template and not self._is_setting:
                    self._type_as_text(field.name, field.value)

    def _feature(self, name: tree.Name, owners: list[str], declares: bool = False) -> None:
        source = name.at.source
        having = (each for each in owners if len(owners) == 1 or name.text in self._index.features(each, source))
        self._add("feature", name, next(having, None), declares)

    def _attribute(self, node: tree.Attribute) -> tree.Template | None:
        """Gives the template that it leads to."""
        target, index = node.target, self._index
        template: tree.Template | None = None
        owners: list[str] = []
        if isinstance(target, tree.Attribute):
            template = self._attribute(target)
        else:
            self._visit(target)
        if isinstance(target, tree.Name) and self._variables:
            template, owners = self._variables.templates.get(target.text), self._variables.types[target.text]
            if not template and not owners and target.text != "document":
                template = self._only_template_with(node.name)
        elif isinstance(target, tree.Name) and self._scope:
            owners = self._captures.holdings(self._captures.named(self._scope, target.text))
        if index.slot(template, node.name.text):
            return index.nested(self._slot(template, node.name))
        self._feature(node.name, owners)
        return None

    def _only_template_with(self, name: tree.Name) -> tree.Template | None:
        """A variable that a fact binds may hold anything, so the name after the dot has to tell."""
        index = self._index
        having = [each for each in index.symbols.all_of(tree.Template) if index.slot(each, name.text)]
        if len(having) != 1 or name.text in index.built_in_features([]):
            return None
        return None if any(name.text in index.features(each, name.at.source) for each in index.types) else having[0]

    def _type_as_text(self, attribute: tree.Name, value: tree.Node) -> None:
        """`x.type = "Person"` names a type, unless rules set a feature `type` to that text."""
        if attribute.text == "type" and isinstance(value, tree.String) and value.value in self._index.types:
            fields = [field for each in self._index.makers.values() for maker in each for field in maker.record.fields]
            if not any(re.fullmatch(rf'type\s*=\s*"{value.value}"', field.at.text) for field in fields):
                self._globals(words_in(value.at))


def words_in(at: Location) -> list[tree.Name]:
    spans = [found.span() for found in re.finditer(r"\w+", at.text)]
    places = [Location(at.source, at.start + start, at.start + end) for start, end in spans]
    return [tree.Name(place, place.text) for place in places]
