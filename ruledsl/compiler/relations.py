"""The relations of a ruleset: their arities, and their background facts."""

from __future__ import annotations

from ruledsl.compiler.constants import constant_of
from ruledsl.compiler.list_files import read_facts
from ruledsl.compiler.sources import SourceStore
from ruledsl.diagnostics import Label, Location, Report, nearest
from ruledsl.program.program import Relation
from ruledsl.results import Scalar
from ruledsl.syntax import tree

PART_OF = "part_of"  # what the `parts` sieve asserts


class Relations:
    def __init__(self, statements: list[tree.Statement], store: SourceStore, report: Report) -> None:
        self.relations: list[Relation] = []
        self._report = report
        self._ids: dict[str, tuple[int, Location]] = {}
        self._asserted: set[str] = set()
        self._concluded_before: dict[Location, set[str]] = {}  # by merge
        concluded: set[str] = set()
        self._hidden = {name.text for each in statements if isinstance(each, tree.Hidden) for name in each.names}
        for statement in statements:
            if isinstance(statement, tree.Facts):
                self._asserted.add(statement.name.text)
                if table := read_facts(statement.file, store, report):
                    self._add_background(statement.name, *table)
            elif isinstance(statement, tree.Merge):
                self._concluded_before[statement.at] = concluded.copy()
            for call in _assertions(statement):
                concluded.add(call.name.text)
                self._asserted.add(call.name.text)
                self.id_of(call.name, len(call.arguments))
            for clause in statement.clauses if isinstance(statement, tree.Infer) else []:
                if (fact := ground_fact(clause)) is not None:
                    assert isinstance(clause.head, tree.Call)
                    self._add_background(clause.head.name, len(fact), [fact])

    def is_asserted(self, name: str) -> bool:
        return name in self._asserted

    def id_of(self, name: tree.Name, arity: int) -> int:
        if name.text not in self._ids:
            self._ids[name.text] = len(self.relations), name.at
            self.relations.append(Relation(name.text, arity, [], name.text in self._hidden))
        relation, first = self._ids[name.text]
        expected = self.relations[relation].arity
        if arity != expected:
            message = f"`{name.text}` has {arguments(arity)} here, but {expected} elsewhere"
            help = "give it the same number everywhere; in a goal, `_` stands for any value"
            self._report.error("wrong-arity", message, name.at, help, Label(first, f"{arguments(expected)} here"))
        return relation

    def read(self, call: tree.Call) -> int:
        """The id of a relation that a goal or test looks at."""
        self._warn_if_unknown(call.name)
        return self.id_of(call.name, len(call.arguments))

    def read_by_merge(self, name: tree.Name, merge: tree.Merge) -> int:
        """The id of a relation over one template or two."""
        self._warn_if_unknown(name)
        relation, first = self._ids.get(name.text) or (self.id_of(name, 2), name.at)
        arity = self.relations[relation].arity
        if arity not in (1, 2):
            message = f"`{name.text}` has {arguments(arity)}, but `merge` reads facts about one template or two"
            help = "derive a relation that holds only the templates"
            self._report.error("wrong-arity", message, name.at, help, Label(first, f"{arguments(arity)} here"))
        elif name.text in self._asserted and name.text not in self._concluded_before[merge.at]:
            help = "stages run in order: put the clauses that derive it above the `merge`"
            self._report.warning("unknown-relation", f"nothing asserts `{name.text}` before this merge", name.at, help)
        return relation

    def _warn_if_unknown(self, name: tree.Name) -> None:
        if name.text not in self._asserted:
            near = nearest(name.text, self._asserted)
            help = f"did you mean `{near}`?" if near else "assert it in a rule or a clause, or load it with `facts`"
            self._report.warning("unknown-relation", f"nothing asserts `{name.text}`", name.at, help, fix=near)

    def _add_background(self, name: tree.Name, arity: int, facts: list[tuple[Scalar, ...]]) -> None:
        self.relations[self.id_of(name, arity)].background.extend(facts)


def ground_fact(clause: tree.Clause) -> tuple[Scalar, ...] | None:
    if clause.goals or not isinstance(clause.head, tree.Call):
        return None
    values = tuple(value for value in map(constant_of, clause.head.arguments) if value is not None)
    return values if len(values) == len(clause.head.arguments) else None


def arguments(count: int) -> str:
    return f"{count} argument{'s' * (count != 1)}"


def _assertions(statement: tree.Statement) -> list[tree.Call]:
    heads: list[object] = []
    if isinstance(statement, tree.Phase):
        heads = [action for rule in statement.rules for action in rule.actions]
    elif isinstance(statement, tree.Infer):
        heads = [clause.head for clause in statement.clauses]
    elif isinstance(statement, tree.Coref | tree.ExtendCoref):
        lists = [each.names for each in statement.options if isinstance(each, tree.Sieves | tree.AddSieves)]
        parts = [name for names in lists for name in names if name.text == "parts"]
        heads = [tree.Call(name.at, tree.Name(name.at, PART_OF), [name, name]) for name in parts]
    return [head for head in heads if isinstance(head, tree.Call)]
