"""An `infer` stage: Datalog clauses in strata, and the order in which goals can be tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias

from ruledsl.program.expressions import (
    Comparison,
    Constant,
    Expression,
    Index,
    NewTemplate,
    Node,
    Place,
    Variable,
    variables_of,
)
from ruledsl.program.phases import AssertFact


class Table(Node, frozen=True):
    """Rows that a goal can match.

    A relation's are its facts. A type's have the annotation, the value that it stands for, then
    these features. A template's have the template, then these slots.
    """

    kind: Literal["relation", "type", "template"]
    source: Index
    columns: tuple[str, ...] = ()


class Lookup(Node, frozen=True):
    table: Table
    terms: tuple[Variable | Constant | None, ...]


class Check(Node, frozen=True):
    """A test. An equation with one unbound variable alone on a side binds it."""

    condition: Expression


class Absence(Node, frozen=True):
    goals: tuple[Goal, ...]
    needs: tuple[Index, ...]  # the variables that it shares with the rest of the clause


Aggregator: TypeAlias = Literal["count", "sum", "min", "max"]


class Aggregate(Node, frozen=True):
    function: Aggregator
    result: Index
    term: Expression
    goals: tuple[Goal, ...]
    needs: tuple[Index, ...]
    distinct: tuple[Index, ...]  # the variables whose bindings tell one item from another


Goal: TypeAlias = Lookup | Check | Absence | Aggregate


class FillSlots(Node, frozen=True):
    target: Index
    values: NewTemplate


class Drop(Node, frozen=True):
    target: Index


Head: TypeAlias = AssertFact | NewTemplate | FillSlots | Drop


class Clause(Node, frozen=True):
    place: Place
    head: Head
    goals: tuple[Goal, ...]
    variables: tuple[str, ...]  # their names; the compiler's own are empty


class Infer(Node, frozen=True):
    place: Place
    strata: list[list[Clause]]


def all_goals(goals: Sequence[Goal]) -> Iterator[Goal]:
    """The goals, and those nested in them."""
    for goal in goals:
        yield goal
        if isinstance(goal, Absence | Aggregate):
            yield from all_goals(goal.goals)


def head_expressions(head: Head) -> list[Expression]:
    if isinstance(head, AssertFact):
        return list(head.arguments)
    if isinstance(head, NewTemplate):
        return [head]
    return [Variable(head.target), *([head.values] if isinstance(head, FillSlots) else [])]


def variables_bound_by(goal: Goal) -> list[int]:
    """The variables that have a value once the goal has succeeded."""
    if isinstance(goal, Lookup):
        return [term.index for term in goal.terms if isinstance(term, Variable)]
    if isinstance(goal, Check):
        return variables_of(goal.condition)
    return [goal.result] if isinstance(goal, Aggregate) else []


def assignment(condition: Expression, bound: set[int]) -> tuple[int, Expression] | None:
    """The variable that an equation would bind, and the expression that gives its value."""
    if isinstance(condition, Comparison) and condition.operator == "=":
        for target, source in (condition.left, condition.right), (condition.right, condition.left):
            if isinstance(target, Variable) and target.index not in bound and bound.issuperset(variables_of(source)):
                return target.index, source
    return None


def order_goals(
    goals: Sequence[Goal], bound: set[int], first: int | None = None, size: Callable[[Table], int] | None = None
) -> list[int]:
    """An order in which each goal has what it needs: tests early, then the best-bound lookup.

    Of lookups that are bound equally well, the one whose table has the least `size` goes first.
    Adds the variables that get bound to `bound`. Goals that can never run are left out.
    """
    order: list[int] = []
    waiting = list(range(len(goals)))

    def priority(index: int) -> tuple[int, ...]:
        goal = goals[index]
        if isinstance(goal, Lookup):
            variables = variables_bound_by(goal)
            known = sum(variable in bound for variable in variables)
            constants = sum(isinstance(term, Constant) for term in goal.terms)
            return 1, known == len(variables), known, -size(goal.table) if size else 0, constants
        if isinstance(goal, Check):
            is_ready = bound.issuperset(variables_of(goal.condition)) or assignment(goal.condition, bound) is not None
        else:
            is_ready = bound.issuperset(goal.needs)
        return (2,) if is_ready else ()

    while waiting:
        best = first if first is not None and not order else max(waiting, key=priority)
        if not priority(best):
            break
        waiting.remove(best)
        order.append(best)
        bound.update(variables_bound_by(goals[best]))
    return order
