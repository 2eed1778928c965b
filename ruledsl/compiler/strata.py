"""Orders the clauses of an `infer` block into strata, and rejects those that might never finish."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ruledsl.compiler.clauses import ClauseCompiler
from ruledsl.compiler.context import Context, TooLargeError, place_of
from ruledsl.compiler.relations import ground_fact
from ruledsl.diagnostics import Location, listing
from ruledsl.program import clauses
from ruledsl.program.clauses import Absence, Aggregate, Check, Clause, Infer, Lookup, all_goals, head_expressions
from ruledsl.program.expressions import Attribute, Expression, Located, NewTemplate, Variable, variables_of, walk
from ruledsl.program.phases import AssertFact
from ruledsl.syntax import tree

_Predicate = tuple[str, int]  # a table's kind and source


class _Compiled(NamedTuple):
    clause: Clause
    at: Location
    places: dict[int, Location]


def compile_infer(stage: tree.Infer, context: Context) -> Infer:
    compiled: list[_Compiled] = []
    for written in stage.clauses:
        errors = context.report.error_count
        with suppress(TooLargeError):
            if ground_fact(written) is None:
                compiler = ClauseCompiler(context, written)
                clause = compiler.compile_clause()
                if context.report.error_count == errors:
                    compiled.append(_Compiled(clause, written.at, compiler.places))
    return Infer(place_of(stage.at), _stratify(compiled, context))


def _stratify(compiled: list[_Compiled], context: Context) -> list[list[Clause]]:
    """Each clause goes in the lowest stratum that is above all that it negates or aggregates."""
    needs: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    for number, each in enumerate(compiled):
        needs[number] = [_predicate(goal) for goal in all_goals(each.clause.goals) if isinstance(goal, Lookup)]
        for predicate in _made_by(each.clause):
            needs[predicate].append(number)
    levels: dict[Hashable, int] = {}
    for component in _components(needs):
        members = set(component)
        level = max((levels[need] for node in component for need in needs[node] if need not in members), default=0)
        for each in (compiled[node] for node in component if isinstance(node, int)):
            _check_cycle(each, members, context)
            level = max([level, *[levels.get(need, 0) + 1 for _, need in _must_be_complete(each.clause)]])
        levels |= dict.fromkeys(component, level)
    strata: defaultdict[int, list[Clause]] = defaultdict(list)
    for number, each in enumerate(compiled):
        strata[levels[number]].append(each.clause)
    return [strata[level] for level in sorted(strata)]


def _components(needs: defaultdict[Hashable, list[Hashable]]) -> Iterator[list[Hashable]]:
    """The strongly connected components, each after those that it needs (Gabow's algorithm)."""
    position: dict[Hashable, int] = {}  # on the path, or -1 once in a component
    path: list[Hashable] = []
    roots: list[int] = []
    walks = [(-1, iter(list(needs)))]
    while walks:
        start, successors = walks[-1]
        node = next(successors, None)
        if node is None:
            walks.pop()
            if roots and roots[-1] == start:
                roots.pop()
                yield path[start:]
                position |= dict.fromkeys(path[start:], -1)
                del path[start:]
        elif node not in position:
            position[node] = len(path)
            roots.append(len(path))
            walks.append((len(path), iter(needs[node])))
            path.append(node)
        elif position[node] >= 0:
            while position[node] < roots[-1]:
                roots.pop()


def _check_cycle(compiled: _Compiled, cycle: set[Hashable], context: Context) -> None:
    if len(cycle) == 1:
        return
    clause, report = compiled.clause, context.report
    names = listing(sorted(_name_of(node, context) for node in cycle if isinstance(node, tuple)))
    for goal, need in _must_be_complete(clause):
        if need in cycle:
            what = "negation" if isinstance(goal, Absence) else "aggregate"
            help = "derive it under another name, or put this clause in a later `infer` block"
            message = f"this {what} depends on what the clause itself concludes, through {names}"
            report.error(f"cycle-through-{what}", message, compiled.places[id(goal)], help)
            return
    if isinstance(clause.head, NewTemplate) and _nests(clause.head, cycle, context):
        message = f"this clause nests a template in a cycle through {names}, so it might never finish"
        report.error("cycle-through-nesting", message, compiled.at, "make the outer template in a later `infer` block")
    elif _can_grow(clause, cycle):
        message = f"this clause computes a new value in a cycle through {names}, so it might never finish"
        report.error("cycle-through-computation", message, compiled.at, "compute it in a clause outside the cycle")


def _nests(head: NewTemplate, cycle: set[Hashable], context: Context) -> bool:
    slots = context.templates.templates[head.template].slots
    return any(
        isinstance(value, NewTemplate) or (slots[slot].kind == "template" and ("template", slots[slot].target) in cycle)
        for slot, value in head.fills
    )


def _can_grow(clause: Clause, cycle: set[Hashable]) -> bool:
    """Whether the head has a value computed from one that only the cycle supplies."""
    lookups = [goal for goal in clause.goals if isinstance(goal, Lookup)]
    settled = {v for goal in lookups if _predicate(goal) not in cycle for v in clauses.variables_bound_by(goal)}
    copied = {variable for goal in lookups for variable in clauses.variables_bound_by(goal)}

    def is_bounded(value: Expression) -> bool:
        while isinstance(value, Attribute | Located):
            value = value.target
        return (isinstance(value, Variable) and value.index in copied) or settled.issuperset(variables_of(value))

    bound = set(copied)
    for index in clauses.order_goals(clause.goals, set(copied)):
        goal = clause.goals[index]
        source = clauses.assignment(goal.condition, bound) if isinstance(goal, Check) else None
        if isinstance(goal, Aggregate) and (goal.function == "count" or settled.issuperset(goal.needs)):
            settled.add(goal.result)
        elif source and is_bounded(source[1]):
            (settled if settled.issuperset(variables_of(source[1])) else copied).add(source[0])
        bound.update(clauses.variables_bound_by(goal))
    head = clause.head
    values = [value for _, value in head.fills] if isinstance(head, NewTemplate) else head_expressions(head)
    return not all(map(is_bounded, values))


def _must_be_complete(clause: Clause) -> Iterator[tuple[Absence | Aggregate, _Predicate]]:
    for goal in clause.goals:
        if isinstance(goal, Absence | Aggregate):
            yield from ((goal, _predicate(inner)) for inner in all_goals(goal.goals) if isinstance(inner, Lookup))


def _made_by(clause: Clause) -> list[_Predicate]:
    head = clause.head
    if isinstance(head, AssertFact):
        return [("relation", head.relation)]
    parts = [
        part for expression in head_expressions(head) for part in walk(expression) if isinstance(part, NewTemplate)
    ]
    return [("template", part.template) for part in (parts[1:] if isinstance(head, clauses.FillSlots) else parts)]


def _predicate(goal: Lookup) -> _Predicate:
    return goal.table.kind, goal.table.source


def _name_of(predicate: _Predicate, context: Context) -> str:
    kind, source = predicate
    return (context.relations.relations[source] if kind == "relation" else context.templates.templates[source]).name
