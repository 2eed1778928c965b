"""Random stratified programs give the same facts as a naive evaluator, in any order of clauses and goals."""

import json
import random

from hypothesis import given
from hypothesis import strategies as st
from oracles.datalog import ANY, ARITHMETIC, COMPARISONS, Aggregate, Atom, Clause, Compare, Compute, Not, Variable
from oracles.datalog import evaluate as evaluate_naively

import ruledsl

CONSTANTS = [0, 1, 2, 3, "a", "b"]
LAYERS = [{"edge": 2, "mark": 1}, {"p": 2, "q": 1}, {"r": 2, "s": 1}, {"t": 3}]
ARITIES = {relation: arity for layer in LAYERS for relation, arity in layer.items()}
VARIABLES = [Variable(name) for name in "WXYZ"]
LOCALS = [Variable(name) for name in "UV"]


def random_atom(rng, depth, variables):
    relation = rng.choice([name for layer in LAYERS[: rng.randint(1, depth)] for name in layer])
    terms = [rng.choice(variables if rng.random() < 0.8 else [ANY, ANY, *CONSTANTS]) for _ in range(ARITIES[relation])]
    return Atom(relation, tuple(terms))


def variables_in(atoms):
    return sorted({term for atom in atoms for term in atom.terms if isinstance(term, Variable) and term != ANY})


def random_comparison(rng, bound):
    return Compare(rng.choice(bound), rng.choice(list(COMPARISONS)), rng.choice([*bound, rng.choice(CONSTANTS)]))


def random_inner_body(rng, level, bound):
    """Goals over lower layers in which U, a variable of their own, is used twice or more."""
    first = rng.choice([Atom("edge", (LOCALS[0], other)) for other in (ANY, *bound)] + [Atom("mark", (LOCALS[0],))])
    second = random_atom(rng, level, [LOCALS[0], *bound])
    is_joined = LOCALS[0] in second.terms
    return [first, second] if is_joined else [first, random_comparison(rng, [LOCALS[0]])]


def random_aggregate(rng, level, bound, result):
    goals = random_inner_body(rng, level, bound) if rng.random() < 0.5 else [Atom("edge", tuple(LOCALS))]
    if rng.random() < 0.3:
        goals.append(Not([random_atom(rng, level, [LOCALS[0], *bound])]))
    return Aggregate(result, rng.choice(["count", "sum", "min", "max"]), LOCALS[0], goals)


def random_clause(rng, level):
    """A recursive clause may test what it computes, but only the others put it in the head."""
    is_recursive = rng.random() < 0.5
    atoms = [random_atom(rng, level + is_recursive, VARIABLES[:3]) for _ in range(rng.randint(1, 3))]
    goals, copied = list(atoms), variables_in(atoms)
    bound = list(copied)
    for number in range(rng.randint(0, 2) if bound else 0):
        result = rng.choice([Variable(f"N{number}")] * 3 + [rng.choice(bound), rng.randint(0, 2)])
        match rng.randrange(5):
            case 0:
                goals.append(random_comparison(rng, bound))
            case 1:
                goals.append(Not([random_atom(rng, level, bound)]))
            case 2:
                goals.append(Not(random_inner_body(rng, level, bound)))
            case 3:
                goals.append(Compute(result, rng.choice(bound), rng.choice(list(ARITHMETIC)), rng.choice([*bound, 1])))
            case 4:
                goals.append(random_aggregate(rng, level, bound, result))
        if isinstance(goals[-1], Compute | Aggregate) and isinstance(result, Variable):
            bound.append(result)
    relation = rng.choice(list(LAYERS[level]))
    choices = (copied if is_recursive else bound) * 4 + [rng.choice(CONSTANTS)]
    return Clause(Atom(relation, tuple(rng.choice(choices) for _ in range(ARITIES[relation]))), goals)


def random_layer(rng, level):
    clauses = [random_clause(rng, level) for _ in range(rng.randint(1, 4))]
    if level == 1 and rng.random() < 0.5:
        x, y, z = VARIABLES[:3]
        steps = [Atom(rng.choice(["p", "edge"]), pair) for pair in ((x, y), (y, z))]
        clauses += [Clause(Atom("p", (x, y)), [Atom("edge", (x, y))]), Clause(Atom("p", (x, z)), steps)]
    return clauses


def random_facts(rng, most):
    relations = rng.choices(["edge", "edge", "edge", "edge", "mark", "mark", "p", "r"], k=rng.randint(0, most))
    return {Atom(relation, tuple(rng.choices(CONSTANTS, k=ARITIES[relation]))) for relation in relations}


def written(part, rng):
    def body(goals):
        return ", ".join(written(goal, rng) for goal in rng.sample(goals, len(goals)))

    def equation(*sides):
        return " = ".join(rng.sample(sides, 2))

    match part:
        case Variable(name):
            return name
        case Atom(relation, terms):
            return f"{relation}({', '.join(written(term, rng) for term in terms)})"
        case Not(goals):
            return f"not ({body(goals)})" if len(goals) > 1 else f"not {body(goals)}"
        case Compare(left, sign, right):
            return f"{written(left, rng)} {sign} {written(right, rng)}"
        case Compute(result, left, sign, right):
            return equation(written(result, rng), f"{written(left, rng)} {sign} {written(right, rng)}")
        case Aggregate(result, function, term, goals):
            return equation(written(result, rng), f"{function} {{ {term.name} : {body(goals)} }}")
        case Clause(head, goals):
            return written(head, rng) + (f" :- {body(goals)}." if goals else ".")
    return json.dumps(part)


READER = """
phase read {
  rule pair: "edge" a:Token b:Token -> edge(first(a.value, a), first(b.value, b))
  rule one: "mark" a:Token -> mark(first(a.value, a))
  rule p: "p" a:Token b:Token -> p(first(a.value, a), first(b.value, b))
  rule r: "r" a:Token b:Token -> r(first(a.value, a), first(b.value, b))
}
"""


def lowered(fact):
    return Atom(fact.relation, tuple(value.lower() if isinstance(value, str) else value for value in fact.args))


@given(st.integers())
def test_the_engine_agrees_with_naive_evaluation(seed):
    rng = random.Random(seed)
    layers = [random_layer(rng, level) for level in range(1, len(LAYERS))]
    background = random_facts(rng, 6)
    clauses = [clause for layer in layers for clause in layer]
    clauses += [Clause(fact, []) for fact in sorted(background, key=repr)]
    source = "\n".join(written(clause, rng) for clause in rng.sample(clauses, len(clauses)))
    rules = ruledsl.compile(f"{READER} infer {{\n{source}\n}}")
    for _ in range(3):
        asserted = random_facts(rng, 14)
        lines = [" ".join(map(str, [fact.relation, *fact.terms])) for fact in sorted(asserted, key=repr)]
        text = "\n\n".join(rng.choice([line, line.upper()]) for line in lines + lines[:2])
        found = [lowered(fact) for fact in rules.extract(text).facts]
        expected = asserted | (evaluate_naively(layers, asserted | background) - background)
        assert sorted(found, key=repr) == sorted(expected, key=repr), f"{source}\n{text}"
