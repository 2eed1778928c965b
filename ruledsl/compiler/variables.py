"""The variables of one clause: their scopes, what they are known to hold, and whether each gets a value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from ruledsl.compiler.context import Context
from ruledsl.program import clauses
from ruledsl.program.expressions import Variable, variables_of
from ruledsl.syntax import tree


class Variables:
    """A variable that occurs only inside a negation or an aggregate is local to it."""

    def __init__(self, clause: tree.Clause, context: Context) -> None:
        self.names: list[str] = []
        self._context = context
        self._head = clause.head
        self._scopes: list[dict[str, int]] = []
        self._uses: dict[int, list[tree.Name]] = {}
        self._aggregated: set[int] = set()
        self._templates: dict[int, int] = {}
        # For `P: Person`, P joins by value; a second variable keeps the annotation, for its features.
        self._annotations: dict[int, tuple[tree.Name, str, int]] = {}
        self._occurrences = Counter(name.text for name in _names_in([clause.head, *clause.goals], True))
        self._errors = context.report.error_count

    def open(self, goals: list[tree.Expression], in_aggregate: bool = False) -> None:
        self._context.check_depth(len(self._scopes), goals[0].at if goals else self._head.at)
        scope: dict[str, int] = {}
        self._scopes.append(scope)
        for name in _names_in(goals if len(self._scopes) > 1 else [self._head, *goals], False):
            if self._find(name) is None:
                scope[name.text] = self.new(name.text)
        if in_aggregate:
            self._aggregated.update(scope.values())
        parts = list(parts_of(goals, self._context))
        for goal in parts:
            if isinstance(goal, tree.Labelled) and (variable := scope.get(goal.label.text)) is not None:
                if (template := self._context.templates.find(goal.target.name)) is not None:
                    self._templates[variable] = template
                elif variable not in self._annotations:
                    self._annotations[variable] = goal.label, goal.target.name.text, self.new()
        for goal in parts * 2:  # twice, since goals come in any order
            if isinstance(goal, tree.Labelled | tree.Record):
                self._note_nested(goal.target if isinstance(goal, tree.Labelled) else goal)

    def close(self) -> None:
        self._scopes.pop()

    def new(self, name: str = "") -> int:
        self.names.append(name)
        return len(self.names) - 1

    def use(self, name: tree.Name) -> int | None:
        if not (name.text[0].isupper() or name.text[0] == "_"):
            fix = f'"{name.text}"'
            help = f"put text in quotes, `{fix}`, or start a variable with a capital, `{name.text.capitalize()}`"
            self._context.report.error(
                "unquoted-word", f"`{name.text}` is neither a variable nor text", name.at, help, fix=fix
            )
            return None
        variable = None if name.text == "_" else self._find(name)
        if variable is None:
            variable = self._scopes[-1][name.text] = self.new(name.text)
        self._uses.setdefault(variable, []).append(name)
        return variable

    def occurrences(self, name: str) -> int:
        return self._occurrences[name]

    def template_of(self, name: tree.Name) -> int | None:
        variable = self._find(name)
        return None if variable is None else self._templates.get(variable)

    def type_of(self, name: tree.Name) -> str | None:
        variable = self._find(name)
        return self._annotations[variable][1] if variable in self._annotations else None

    def annotation_of(self, variable: int) -> int:
        return self._annotations[variable][2] if variable in self._annotations else variable

    def claim_annotation(self, label: tree.Name | None) -> Variable | None:
        """The variable that keeps the annotation, if this label is the one that binds it."""
        return next((Variable(kept) for first, _, kept in self._annotations.values() if first is label), None)

    def check(self, clause: clauses.Clause) -> None:
        """Report the variables that nothing gives a value, or else those that are used only once."""
        if self._context.report.error_count == self._errors:
            self._check_body(clause.goals, set(), variables_of(*clauses.head_expressions(clause.head)))
        if self._context.report.error_count == self._errors:
            for variable, (name, *others) in self._uses.items():
                if not others and not name.text.startswith("_") and variable not in self._aggregated:
                    help = f"check its spelling; if any value will do, write `_` or `_{name.text}`"
                    self._context.report.warning(
                        "used-once", f"`{name.text}` is used only once", name.at, help, fix=f"_{name.text}"
                    )

    def _check_body(self, goals: Sequence[clauses.Goal], bound: set[int], needed: list[int]) -> None:
        clauses.order_goals(goals, bound)
        for goal in goals:
            if isinstance(goal, clauses.Aggregate) and not bound.issuperset(goal.needs):
                self._require(goal.needs, bound)
                clauses.order_goals(goals, bound)  # so that its result is not reported as well
        for goal in goals:
            if isinstance(goal, clauses.Check):
                needed += variables_of(goal.condition)
            elif isinstance(goal, clauses.Absence):
                self._check_body(goal.goals, set(goal.needs), [])
                needed += [*goal.needs, *self._stray_in(goal)]
            elif isinstance(goal, clauses.Aggregate):
                self._check_body(goal.goals, set(goal.needs), variables_of(goal.term))
        self._require(needed, bound)

    def _require(self, needed: Sequence[int], bound: set[int]) -> None:
        """Reports those that are not bound, which then count as bound."""
        known = [self.names[variable] for variable in bound if variable in self._uses]
        for variable in needed:
            if variable not in bound and variable in self._uses:
                bound.add(variable)
                name = self._uses[variable][0]
                help = "it must also stand in a goal that is neither negated nor a test; under `not`, write `_`"
                self._context.report.unknown(
                    "unbound-variable", f"nothing gives `{name.text}` a value", name.at, known, help
                )

    def _stray_in(self, absence: clauses.Absence) -> list[int]:
        """Named variables that join nothing within the negation, and so were surely meant to be bound outside."""
        inside = {variable for goal in absence.goals for variable in clauses.variables_bound_by(goal)}
        named = [variable for variable in sorted(inside) if self.names[variable][:1] not in ("", "_")]
        return [variable for variable in named if len(absence.goals) == 1 or len(self._uses[variable]) == 1]

    def _find(self, name: tree.Name) -> int | None:
        return next((scope[name.text] for scope in self._scopes if name.text in scope), None)

    def _note_nested(self, record: tree.Record) -> None:
        """In `Incident{victims = V}`, V is a template too."""
        templates = self._context.templates
        template = self.template_of(record.name)
        template = templates.find(record.name) if template is None else template
        slots = [] if template is None else templates.templates[template].slots
        nested = {slot.name: slot.target for slot in slots if slot.kind == "template"}
        for field in record.fields:
            if not isinstance(field, tree.FieldTest) or field.name.text not in nested:
                continue
            if isinstance(field.value, tree.Record):
                self._note_nested(field.value)
            elif isinstance(field.value, tree.Name) and (variable := self._find(field.value)) is not None:
                self._templates[variable] = nested[field.name.text]


def parts_of(goals: list[tree.Expression], context: Context, depth: int = 0) -> Iterator[tree.Expression]:
    """The goals, with brackets and `and` undone."""
    for goal in goals:
        context.check_depth(depth, goal.at)
        if isinstance(goal, tree.Bracketed):
            yield from parts_of(goal.items, context, depth + 1)
        elif isinstance(goal, tree.Binary) and goal.operator == "and":
            yield from parts_of([goal.left, goal.right], context, depth + 1)
        else:
            yield goal


def _names_in(nodes: Sequence[object], enter_nested: bool) -> Iterator[tree.Name]:
    """The names that stand where a variable could."""
    pending = list(reversed(nodes))
    while pending:
        match node := pending.pop():
            case tree.Name():
                yield node
            case list():
                pending += reversed(node)
            case tree.Denial() | tree.Aggregate() if not enter_nested:
                pass
            case tree.Node():
                pending += [value for field, value in reversed(msgspec.structs.asdict(node).items()) if field != "name"]
