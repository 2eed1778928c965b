"""Compiles one clause: numbers its variables, and turns its goals into lookups and tests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from ruledsl.compiler.constants import constant_of
from ruledsl.compiler.context import Context, place_of
from ruledsl.compiler.expressions import INVALID, ExpressionCompiler
from ruledsl.compiler.variables import Variables, parts_of
from ruledsl.diagnostics import Location, nearest
from ruledsl.program import clauses
from ruledsl.program import expressions as code
from ruledsl.program.clauses import Check, Goal, Lookup, Table
from ruledsl.program.phases import AssertFact
from ruledsl.program.program import Slot
from ruledsl.syntax import tree

_Term = code.Variable | code.Constant | None


class ClauseCompiler(ExpressionCompiler):
    def __init__(self, context: Context, clause: tree.Clause) -> None:
        super().__init__(context)
        self.places: dict[int, Location] = {}  # of the goals, by their identity
        self._clause = clause
        self._variables = Variables(clause, context)
        self._goals: list[Goal] = []  # of the innermost body that is open
        self._goal_count = 0

    def compile_clause(self) -> clauses.Clause:
        clause = self._clause
        self._variables.open(clause.goals)
        self._add_goals(clause.goals)
        head = self._head(clause.head)
        compiled = clauses.Clause(place_of(clause.at), head, tuple(self._goals), tuple(self._variables.names))
        self._variables.check(compiled)
        written = ["".join(each.at.text.split()) for each in (clause.head, *clause.goals)]
        if written[0] in written[1:]:
            help = "a clause cannot conclude anything new from its own head: check the variables"
            self.report.warning("head-is-goal", "this head is identical to one of its goals", clause.head.at, help)
        return compiled

    def name(self, name: tree.Name) -> code.Expression:
        variable = self._variables.use(name)
        return INVALID if variable is None else code.Variable(self._variables.annotation_of(variable))

    def note_attribute(self, owner: tree.Name, attribute: tree.Name) -> None:
        if type_name := self._variables.type_of(owner):
            self.context.features.note_read([type_name], attribute)

    def slot_name(self, slot: Slot, name: tree.Name) -> code.Expression:
        return INVALID if self._is_misspelt(slot, name) else self.name(name)

    def aggregate(self, aggregate: tree.Aggregate) -> code.Expression:
        outer, earlier = self._open(aggregate.goals, in_aggregate=True)
        term, *_ = [self.compile(term) for term in aggregate.terms]
        if len(aggregate.terms) > 1 and aggregate.function != "count":
            help = "keep only the value: the other variables inside already tell the items apart"
            self.report.error("wrong-arity", f"`{aggregate.function}` takes one value", aggregate.terms[1].at, help)
        goals, needs = self._close(outer, earlier, term)
        named = [variable for variable in _variables_in(goals) if self._variables.names[variable]]
        matched = [goal.terms[0] for goal in goals if isinstance(goal, Lookup) and goal.table.kind == "template"]
        distinct = tuple(sorted({*named, *[each.index for each in matched if isinstance(each, code.Variable)]}))
        result, function = self._hidden(), cast(clauses.Aggregator, aggregate.function)
        self._add(clauses.Aggregate(function, result.index, term, goals, needs, distinct), aggregate.at)
        return result

    def _head(self, head: tree.Call | tree.Record | tree.Drop) -> clauses.Head:
        if isinstance(head, tree.Call):
            relation = self.context.relations.id_of(head.name, len(head.arguments))
            return AssertFact(relation, tuple(map(self.compile, head.arguments)))
        name = head.target if isinstance(head, tree.Drop) else head.name
        if (bound := self._variables.template_of(name)) is not None:
            target = self._variables.use(name) or 0
            return (
                clauses.Drop(target)
                if isinstance(head, tree.Drop)
                else clauses.FillSlots(target, self.new_template(bound, head))
            )
        if isinstance(head, tree.Drop):
            self._variables.use(name)
            help = f"bind it with a goal such as `{name.text}: Appointment{{...}}`"
            self.report.error("wrong-kind", f"`{name.text}` is not known to be a template", name.at, help)
        elif (template := self.context.templates.require(name)) is not None:
            return self.new_template(template, head)
        return AssertFact(0, ())

    def _add_goals(self, goals: list[tree.Expression]) -> None:
        for goal in parts_of(goals, self.context):
            match goal:
                case tree.Denial():
                    outer, earlier = self._open([goal.target], in_aggregate=False)
                    self._add(clauses.Absence(*self._close(outer, earlier)), goal.at)
                case tree.Call() if self.context.relations.is_asserted(goal.name.text) or not self.is_function(
                    goal.name
                ):
                    table = Table("relation", self.context.relations.read(goal))
                    self._add(Lookup(table, tuple(map(self._term, goal.arguments))), goal.at)
                case tree.Labelled():
                    self._add_record(goal.target, self._term(goal.label), goal.label)
                case tree.Record():
                    is_bound = self._variables.template_of(goal.name) is not None
                    self._add_record(goal, self._term(goal.name) if is_bound else None, None)
                case tree.Binary(operator="="):
                    self._add(Check(code.Comparison("=", self._side(goal.left), self._side(goal.right))), goal.at)
                case _:
                    self._add(Check(self.compile(goal)), goal.at)

    def _side(self, node: tree.Expression) -> code.Expression:
        """A variable alone on one side of `=` is the value that it stands for, which the other side may bind."""
        return (self._term(node) or self.name(node)) if isinstance(node, tree.Name) else self.compile(node)

    def _add(self, goal: Goal, at: Location) -> None:
        self._goal_count += 1
        if self._goal_count > self.context.limits.clause_goals:
            raise self.context.exceed("clause_goals", "this clause has more goals than", self._clause.at, "split it up")
        self._goals.append(goal)
        self.places[id(goal)] = at

    def _open(self, goals: list[tree.Expression], in_aggregate: bool) -> tuple[list[Goal], int]:
        """Compile a nested body. Gives the outer body, and how many variables there were before."""
        outer, self._goals = self._goals, []
        earlier = len(self._variables.names)
        self._variables.open(goals, in_aggregate)
        self._add_goals(goals)
        return outer, earlier

    def _close(
        self, outer: list[Goal], earlier: int, *terms: code.Expression
    ) -> tuple[tuple[Goal, ...], tuple[int, ...]]:
        """The nested body, and the variables that it takes from outside."""
        self._variables.close()
        inner, self._goals = self._goals, outer
        used = {*code.variables_of(*terms), *_variables_in(inner)}
        return tuple(inner), tuple(sorted(variable for variable in used if variable < earlier))

    def _term(self, node: tree.Expression) -> _Term:
        """An argument of a lookup. An expression becomes a variable of the compiler's own, and an equation."""
        if (constant := constant_of(node)) is not None:
            return code.Constant(constant)
        if isinstance(node, tree.Name):
            variable = None if node.text == "_" else self._variables.use(node)
            return None if variable is None else code.Variable(variable)
        hidden = self._hidden()
        self._add(Check(code.Comparison("=", hidden, self.compile(node))), node.at)
        return hidden

    def _hidden(self) -> code.Variable:
        return code.Variable(self._variables.new())

    def _add_record(self, record: tree.Record, subject: _Term, label: tree.Name | None, depth: int = 0) -> None:
        context = self.context
        context.check_depth(depth, record.at)
        template = self._variables.template_of(record.name)
        template = context.templates.find(record.name) if template is None else template
        fields = [field for field in record.fields if not isinstance(field, tree.FieldContains)]
        for field in record.fields:
            if isinstance(field, tree.FieldContains):
                self.report.error(
                    "misplaced", "`contains` can stand only in a pattern", field.at, "compare `.start` and `.end`"
                )
        position = len(self._goals)
        if template is None:
            known = tuple(context.symbols.names(record.at.source, tree.Template))
            source = context.types.require(record.name, others=known)
            for field in fields if source is not None else []:
                context.features.note_read([record.name.text], field.name)
            subjects: list[_Term] = [self._variables.claim_annotation(label), subject]
            slots: list[Slot | None] = [None] * len(fields)
        else:
            source, subjects = template, [subject or self._hidden()]
            indexes = [context.templates.slot_index(template, field.name) for field in fields]
            slots = [None if index is None else context.templates.templates[template].slots[index] for index in indexes]
        columns = {
            n: self._column(field, slots[n], depth) for n, field in enumerate(fields) if not _is_unset_test(field)
        }
        for field in filter(_is_unset_test, fields):
            subjects[0] = owner = subjects[0] or self._hidden()
            self._add(Check(self.field_test(code.Attribute(owner, field.name.text), field)), field.at)
        table = Table(
            "type" if template is None else "template", source or 0, tuple(fields[n].name.text for n in columns)
        )
        self._add(Lookup(table, (*subjects, *columns.values())), record.at)
        self._goals.insert(position, self._goals.pop())  # before the goals of what it nests

    def _column(self, field: tree.FieldTest | tree.FieldIn | tree.FieldFlag, slot: Slot | None, depth: int) -> _Term:
        if not isinstance(field, tree.FieldTest) or field.operator != "=":
            hidden = self._hidden()
            if slot and slot.kind == "choice" and isinstance(field, tree.FieldTest):
                test: code.Expression = code.Comparison(
                    cast(code.Comparator, field.operator), hidden, self.slot_value(slot, field.value)
                )
            else:
                test = self.field_test(hidden, field)
            self._add(Check(test), field.at)
            return hidden
        value = field.value
        if slot and isinstance(value, tree.Record):
            hidden = self._hidden()
            if self.context.templates.require_nested(slot, value.name) is not None:
                self._add_record(value, hidden, None, depth + 1)
            return hidden
        if slot and isinstance(value, tree.Name) and self._is_misspelt(slot, value):
            return None
        if slot and (constant_of(value) is not None or (isinstance(value, tree.Name) and value.text in slot.choices)):
            return cast(code.Constant, self.slot_value(slot, value))
        return self._term(value)

    def _is_misspelt(self, slot: Slot, name: tree.Name) -> bool:
        """Whether a name in a `one of` slot, which would be a variable, was surely meant as a set fill."""
        text = name.text
        if slot.kind != "choice" or text in slot.choices or text.startswith("_"):
            return False
        is_shouted, is_near = text.isupper() and len(text) > 2, nearest(text, slot.choices, cutoff=0.8) is not None
        is_alone = self._variables.occurrences(text) == 1
        if text[0].islower() or is_shouted + is_near + is_alone >= 2:
            self.context.templates.reject_choice(slot, name.at)
            return True
        return False


def _is_unset_test(field: tree.Field) -> bool:
    return isinstance(field, tree.FieldFlag) and field.is_negated


def _variables_in(goals: Sequence[Goal]) -> Iterator[int]:
    for goal in goals:
        yield from clauses.variables_bound_by(goal)
        if isinstance(goal, clauses.Absence | clauses.Aggregate):
            yield from goal.needs
