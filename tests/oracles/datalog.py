"""Datalog by brute force: try every goal against every fact, until nothing new appears.

A term is a `Variable` or a constant. Goals must come in an order in which each has what it needs, and layers in an
order in which all that is negated or aggregated is complete.
"""

import operator
from typing import NamedTuple

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Variable(NamedTuple):
    name: str


ANY = Variable("_")


class Atom(NamedTuple):
    relation: str
    terms: tuple


class Not(NamedTuple):
    goals: list


class Compare(NamedTuple):
    left: object
    operator: str
    right: object


class Compute(NamedTuple):
    result: Variable
    left: object
    operator: str
    right: object


class Aggregate(NamedTuple):
    result: object
    function: str
    term: Variable
    goals: list


class Clause(NamedTuple):
    head: Atom
    goals: list


def evaluate(layers, facts):
    facts = set(facts)
    for clauses in layers:
        while True:
            derived = {
                Atom(head.relation, tuple(value_of(term, bindings) for term in head.terms))
                for head, goals in clauses
                for bindings in solve(goals, {}, facts)
            }
            if derived <= facts:
                break
            facts |= derived
    return facts


def solve(goals, bindings, facts):
    if not goals:
        yield bindings
        return
    for extended in solve_one(goals[0], bindings, facts):
        yield from solve(goals[1:], extended, facts)


def solve_one(goal, bindings, facts):
    match goal:
        case Atom(relation, terms):
            for fact in facts:
                if fact.relation == relation:
                    yield from unify(terms, fact.terms, bindings)
        case Not(goals):
            if not list(solve(goals, bindings, facts)):
                yield bindings
        case Compare(left, sign, right):
            left, right = value_of(left, bindings), value_of(right, bindings)
            if (sign in ("=", "!=") or type(left) is type(right)) and COMPARISONS[sign](left, right):
                yield bindings
        case Compute(result, left, sign, right):
            left, right = value_of(left, bindings), value_of(right, bindings)
            if isinstance(left, int) and isinstance(right, int):
                yield from unify([result], [ARITHMETIC[sign](left, right)], bindings)
        case Aggregate(result, function, term, goals):
            items = {frozenset(found.items()) for found in solve(goals, bindings, facts)}
            values = [dict(item)[term] for item in items]
            if values or function in ("count", "sum"):
                yield from unify([result], [total_of(function, values)], bindings)


def total_of(function, values):
    if function == "count":
        return len(values)
    if function == "sum":
        return sum(value for value in values if isinstance(value, int))
    return {"min": min, "max": max}[function](values, key=lambda value: (isinstance(value, str), value))


def unify(terms, values, bindings):
    bindings = dict(bindings)
    for term, value in zip(terms, values, strict=True):
        if term != ANY and (bindings.setdefault(term, value) if isinstance(term, Variable) else term) != value:
            return
    yield bindings


def value_of(term, bindings):
    return bindings[term] if isinstance(term, Variable) else term
