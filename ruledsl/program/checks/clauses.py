"""Checks a clause: its tables, and that each variable is bound before it is read."""

from __future__ import annotations

from ruledsl.limits import Limits, how_to_raise
from ruledsl.program import clauses
from ruledsl.program.checks.expressions import Checker, need, need_indexes
from ruledsl.program.clauses import Clause, Goal, Lookup, head_expressions, order_goals
from ruledsl.program.expressions import NewTemplate, Variable, variables_of
from ruledsl.program.phases import AssertFact
from ruledsl.program.program import Program

_UNBOUND = "a clause reads a variable that nothing binds"


def check_clause(clause: Clause, checker: Checker) -> None:
    head, variables = clause.head, clause.variables
    _check_goals(clause, checker)
    if isinstance(head, AssertFact):
        checker.fact(head, variables, False)
    elif isinstance(head, NewTemplate):
        checker.template(head, variables, False)
    elif isinstance(head, clauses.FillSlots):
        checker.template(head.values, variables, False)
        target = (Variable(head.target), head.values.template)
        need(
            any(target in _templates_bound_by(goal, checker.program) for goal in clause.goals),
            "a clause fills the slots of something that is not that template",
        )
    need(_bound_by(clause.goals, set()).issuperset(variables_of(*head_expressions(head))), _UNBOUND)


def _check_goals(clause: Clause, checker: Checker) -> None:
    variables, goals = clause.variables, list(clause.goals)
    most = max(checker.limits.clause_goals, Limits().clause_goals)
    for goal in goals:  # which grows by those nested in it
        need(len(goals) <= most, f"a clause is past the limit `clause_goals` ({how_to_raise('clause_goals')})")
        if isinstance(goal, Lookup):
            need(len(goal.terms) == _width_of(goal.table, checker), "a goal has the wrong arity")
            for term in filter(None, goal.terms):
                checker.expression(term, variables, False)
        elif isinstance(goal, clauses.Check):
            checker.expression(goal.condition, variables, False)
        else:
            goals += goal.goals
            if isinstance(goal, clauses.Aggregate):
                need_indexes([goal.result], variables, "variable")
                checker.expression(goal.term, variables, False)


def _width_of(table: clauses.Table, checker: Checker) -> int:
    program = checker.program
    if table.kind == "relation":
        need_indexes([table.source], program.relations, "relation")
        need(not table.columns, "a relation has named columns")
        return program.relations[table.source].arity
    if table.kind == "type":
        need_indexes([table.source], program.types, "type")
        return 2 + len(table.columns)
    need_indexes([table.source], program.templates, "template")
    slots = {slot.name for slot in program.templates[table.source].slots}
    need(slots.issuperset(table.columns), "a slot is named that does not exist")
    return 1 + len(table.columns)


def _bound_by(goals: tuple[Goal, ...], bound: set[int]) -> set[int]:
    need(len(order_goals(goals, bound)) == len(goals), _UNBOUND)
    for goal in goals:
        if isinstance(goal, clauses.Absence | clauses.Aggregate):
            inside = _bound_by(goal.goals, set(goal.needs))
            if isinstance(goal, clauses.Aggregate):
                need(inside.issuperset([*goal.distinct, *variables_of(goal.term)]), _UNBOUND)
    return bound


def _templates_bound_by(goal: Goal, program: Program) -> list[tuple[object, int]]:
    """Its terms that stand for a template, each with the template's type."""
    if not isinstance(goal, Lookup) or goal.table.kind != "template":
        return []
    nested = {slot.name: slot.target for slot in program.templates[goal.table.source].slots if slot.kind == "template"}
    columns = zip(goal.terms[1:], goal.table.columns, strict=True)
    return [(goal.terms[0], goal.table.source), *[(term, nested[name]) for term, name in columns if name in nested]]
