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
_Field = tree.FieldTest | tree.FieldIn | tree.FieldIs | tree.FieldFlag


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
        terms = [self._aggregated_term(term) for term in aggregate.terms]
        if len(aggregate.terms) > 1 and aggregate.function != "count":
            help = "keep only the value: the other variables inside already tell the items apart"
            self.report.error("wrong-arity", f"`{aggregate.function}` takes one value", aggregate.terms[1].at, help)
        goals, needs = self._close(outer, earlier, *terms)
        # Items differ in a named variable, in a template matched, or in a term that is computed.
        distinct = {variable for variable in _variables_in(goals) if self._variables.names[variable]}
        matched = [goal.terms[0] for goal in goals if isinstance(goal, Lookup) and goal.table.kind == "template"]
        computed = [terms[n] for n, node in enumerate(aggregate.terms) if not isinstance(node, tree.Name)]
        distinct.update(each.index for each in (*matched, *computed) if isinstance(each, code.Variable))
        result, function = self._hidden(), cast(clauses.Aggregator, aggregate.function)
        goal = clauses.Aggregate(function, result.index, terms[0], goals, needs, tuple(sorted(distinct)))
        self._add(goal, aggregate.at)
        return result

    def _aggregated_term(self, node: tree.Expression) -> code.Expression:
        return self.compile(node) if isinstance(node, tree.Name) else self._term(node) or INVALID

    def _head(self, head: tree.Call | tree.Record | tree.Drop) -> clauses.Head:
        if isinstance(head, tree.Call):
            relation = self.context.relations.id_of(head.name, len(head.arguments))
            return AssertFact(relation, tuple(map(self.compile, head.arguments)))
        name = head.target if isinstance(head, tree.Drop) else head.name
        if (bound := self._variables.template_of(name)) is not None:
            target = self._variables.use(name) or 0
            if isinstance(head, tree.Drop):
                return clauses.Drop(target)
            return clauses.FillSlots(target, self.new_template(bound, head))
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
                case tree.Call() if self._is_relation(goal.name):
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

    def _is_relation(self, name: tree.Name) -> bool:
        return self.context.relations.is_asserted(name.text) or not self.is_function(name)

    def _side(self, node: tree.Expression) -> code.Expression:
        """A variable alone on one side of `=` is the value that it stands for, which the other side may bind."""
        if isinstance(node, tree.Name) and node.text != "_":
            return self._term(node) or INVALID
        return self.compile(node)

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
        """A goal with braces: a template's, or else an annotation's."""
        self.context.check_depth(depth, record.at)
        position = len(self._goals)
        template = self._variables.template_of(record.name)
        template = self.context.templates.find(record.name) if template is None else template
        if template is None:
            lookup = self._annotation_lookup(record, subject, label)
        else:
            lookup = self._template_lookup(template, record, subject or self._hidden(), depth)
        self._add(lookup, record.at)
        self._goals.insert(position, self._goals.pop())  # before the goals of what it nests

    def _annotation_lookup(self, record: tree.Record, subject: _Term, label: tree.Name | None) -> Lookup:
        context = self.context
        templates = tuple(context.symbols.names(record.at.source, tree.Template))
        source = context.types.require(record.name, others=templates)
        fields = self._fields_of(record)
        if source is not None:
            for field in fields:
                context.features.note_read([record.name.text], field.name)
        annotation = self._variables.claim_annotation(label) or self._hidden()
        names, terms = self._columns(annotation, [(field, None) for field in fields], 0)
        return Lookup(Table("type", source or 0, names), (annotation, subject, *terms))

    def _template_lookup(
        self, template: int, record: tree.Record, subject: code.Variable | code.Constant, depth: int
    ) -> Lookup:
        templates = self.context.templates
        slots = templates.templates[template].slots
        indexes = [(field, templates.slot_index(template, field.name)) for field in self._fields_of(record)]
        fields = [(field, None if index is None else slots[index]) for field, index in indexes]
        names, terms = self._columns(subject, fields, depth)
        return Lookup(Table("template", template, names), (subject, *terms))

    def _fields_of(self, record: tree.Record) -> list[_Field]:
        for field in record.fields:
            if isinstance(field, tree.FieldContains):
                help = "compare `.start` and `.end`"
                self.report.error("misplaced", "`contains` can stand only in a pattern", field.at, help)
        return [field for field in record.fields if not isinstance(field, tree.FieldContains)]

    def _columns(
        self, owner: code.Expression, fields: Sequence[tuple[_Field, Slot | None]], depth: int
    ) -> tuple[tuple[str, ...], list[_Term]]:
        """The names and terms of the columns. `not name` holds where there is no value, so it is a test instead."""
        names: list[str] = []
        terms: list[_Term] = []
        for field, slot in fields:
            if isinstance(field, tree.FieldFlag | tree.FieldIs) and field.is_negated:
                self._add(Check(self.field_test(code.Attribute(owner, field.name.text), field)), field.at)
                continue
            names.append(field.name.text)
            if isinstance(field, tree.FieldTest) and field.operator == "=":
                terms.append(self._equal_column(field, slot, depth))
            else:
                terms.append(self._tested_column(field, slot))
        return tuple(names), terms

    def _tested_column(self, field: _Field, slot: Slot | None) -> code.Variable:
        hidden = self._hidden()
        if slot and slot.kind == "choice" and isinstance(field, tree.FieldTest):
            operator = cast(code.Comparator, field.operator)
            self._add(Check(code.Comparison(operator, hidden, self.slot_value(slot, field.value))), field.at)
        else:
            self._add(Check(self.field_test(hidden, field)), field.at)
        return hidden

    def _equal_column(self, field: tree.FieldTest, slot: Slot | None, depth: int) -> _Term:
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
        is_shouted = text.isupper() and sum(map(str.isalpha, text)) > 1
        is_near = nearest(text, slot.choices, cutoff=0.8) is not None
        is_alone = self._variables.occurrences(text) == 1
        if text[0].islower() or is_shouted + is_near + is_alone >= 2:
            self.context.templates.reject_choice(slot, name.at)
            return True
        return False


def _variables_in(goals: Sequence[Goal]) -> Iterator[int]:
    for goal in goals:
        yield from clauses.variables_bound_by(goal)
        if isinstance(goal, clauses.Absence | clauses.Aggregate):
            yield from goal.needs
