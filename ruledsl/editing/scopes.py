"""Local names: the captures of rules and `define`s, and the variables of clauses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ruledsl.diagnostics import Location
from ruledsl.editing.index import Index, descendants, references_in
from ruledsl.syntax import tree

Scope = tree.Rule | tree.Define


class Captures:
    """A capture in a `define` belongs to each rule that uses it, so one name may tie several scopes together."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._own: dict[Location, tuple[list[tree.Capture], list[tree.Define]]] = {}
        self._all: dict[Location, list[tuple[Location, tree.Capture]]] = {}
        self._groups: dict[str, dict[Location, set[Location]]] = {}

    def of(self, scope: Scope) -> list[tuple[Location, tree.Capture]]:
        """Its own and those of the `define`s that it uses, each with the place of the scope that holds it."""
        if scope.at not in self._all:
            reached, seen = [scope], {scope.at}
            for each in reached:
                fresh = {used.at: used for used in self._written(each)[1] if used.at not in seen}
                seen.update(fresh)
                reached += fresh.values()
            self._all[scope.at] = [(each.at, capture) for each in reached for capture in self._written(each)[0]]
        return self._all[scope.at]

    def named(self, scope: Scope, name: str) -> list[tree.Capture]:
        return [capture for _, capture in self.of(scope) if capture.name.text == name]

    def holdings(self, captures: Iterable[tree.Capture]) -> list[str]:
        names = [name for capture in captures for name in references_in(capture.item)]
        return [*dict.fromkeys(each for name in names for each in self._index.holdings([name.text], name.at.source))]

    def owner(self, scope: Scope, name: str) -> Location:
        """The same place for all the scopes that share this capture."""
        if name not in self._in_defines:
            return scope.at
        if name not in self._groups:
            self._groups[name] = self._grouped(name)
        return min(self._groups[name].get(scope.at, [scope.at]), key=lambda at: (at.source.name, at.start))

    @cached_property
    def _in_defines(self) -> set[str]:
        defines = self._index.symbols.all_of(tree.Define)
        return {capture.name.text for define in defines for capture in self._written(define)[0]}

    def _grouped(self, name: str) -> dict[Location, set[Location]]:
        symbols, groups = self._index.symbols, dict[Location, set[Location]]()
        scopes: list[Scope] = [rule for phase in symbols.all_of(tree.Phase) for rule in phase.rules]
        scopes += symbols.all_of(tree.Define)
        for scope in scopes:
            holders = {at for at, capture in self.of(scope) if capture.name.text == name}
            group = {scope.at}.union(*(groups.get(at, {at}) for at in {scope.at, *holders}))
            groups.update(dict.fromkeys(group, group))
        return groups

    def _written(self, scope: Scope) -> tuple[list[tree.Capture], list[tree.Define]]:
        if scope.at not in self._own:
            nodes = list(descendants([scope.pattern], (tree.Record,)))
            hidden = [each.text for each in scope.parameters] if isinstance(scope, tree.Define) else []
            names = [node.name for node in nodes if isinstance(node, tree.Record | tree.Application)]
            used = [self._index.symbols.find(name) for name in names if name.text not in hidden]
            self._own[scope.at] = (
                [node for node in nodes if isinstance(node, tree.Capture)],
                [each for each in used if isinstance(each, tree.Define)],
            )
        return self._own[scope.at]


class Variables:
    """Those of a clause, or of a negation or aggregate in it, where a variable not seen outside is local."""

    def __init__(self, index: Index, at: Location, parts: list[tree.Node], outer: Variables | None) -> None:
        self.types: defaultdict[str, list[str]] = defaultdict(list, outer.types if outer else {})
        self.templates: dict[str, tree.Template] = dict(outer.templates) if outer else {}
        nodes = list(descendants(parts, (tree.Denial, tree.Aggregate)))
        goals = [node for node in nodes if isinstance(node, tree.Labelled)]
        for goal in goals:
            if template := index.template(goal.target.name.text, at.source):
                self.templates[goal.label.text] = template
            else:
                self.types[goal.label.text] = [goal.target.name.text]
        records = [node for node in nodes if isinstance(node, tree.Record)]
        for record in records * 2:  # twice, since goals come in any order
            template = self.templates.get(record.name.text) or index.template(record.name.text, at.source)
            for field in record.fields:
                match field:
                    case tree.FieldTest(name=slot, value=tree.Name(text=variable)):
                        if nested := index.nested(index.slot(template, slot.text)):
                            self.templates.setdefault(variable, nested)
        others = {id(getattr(node, "name", None)) for node in nodes}  # of relations, records and fields
        self.owners: dict[str, Location] = {
            node.text: at for node in nodes if isinstance(node, tree.Name) and id(node) not in others
        }
        self.owners.update(outer.owners if outer else {})
