"""Big jobs take steps in proportion to their size, and runaway ones are stopped by name."""

import pytest

import ruledsl

EDGES = "phase read { rule r: a:Word b:Word -> edge(a, b) }\n"
PRODUCT = "edge(A, _), edge(B, _), edge(C, _)"
SALES = """
template Buyer { name: text }
template Sale { who: text  what: text  buyer: Buyer }
phase read {
  rule r: "sale" ["by" w:Word] ["of" g:Word] ["to" b:Word] -> Sale{who = w, what = g, buyer = Buyer{name = b}}
}
merge Sale
"""
SIZE = 900


def lines(line):
    return "\n\n".join(line(n) for n in range(SIZE))


CHAIN = lines(lambda n: f"v{n} v{n + 1}")


@pytest.mark.parametrize(
    ("source", "text", "steps_each", "results"),
    [
        (EDGES + 'infer { at("v0").  at(Y) :- edge(X, Y), at(X). }', CHAIN, 20, 2 * SIZE),
        (EDGES + "infer { far(A, D) :- edge(A, B), edge(C, D), edge(B, C). }", CHAIN, 20, 2 * SIZE - 2),
        (EDGES + "infer { n(X, N) :- edge(X, _), N = count { Y : edge(Y, _) }. }", CHAIN, 60, 2 * SIZE),
        (SALES, lines(lambda n: f"sale by p{n % 30} of g{n // 30}"), 20, SIZE),
        (SALES, lines(lambda n: f"sale by p{n}" if n % 3 else f"sale of g{n}"), 40, 2 * SIZE // 3),
        (SALES, lines(lambda n: f"sale to b{n}"), 100, 2 * SIZE),
        (
            "template Rx { d: text  n: many number } phase p { rule r: (d:Word (n:Number)+)+ -> Rx{d = d, n = n} }",
            "zinc 5 " * SIZE,
            400,
            SIZE,
        ),
    ],
    ids=["recursion", "join", "aggregate", "merge pairs", "merge unset", "merge nested", "paired lists"],
)
def test_steps_are_linear(source, text, steps_each, results):
    result = ruledsl.compile(source, limits={"steps": steps_each * SIZE}).extract(text)
    assert len(result.facts) + len(result.templates) == results


def test_a_document_does_not_pay_for_the_background():
    background = "".join(f'capital("k{n}", "v{n}").' for n in range(200))
    source = f"{EDGES} infer {{ {background} visited(K) :- capital(K, C), edge(C, _). }}"
    assert ruledsl.compile(source, limits={"steps": 20}).extract("v7 v8").facts[1].args == ["k7"]


@pytest.mark.parametrize(
    ("clause", "limit"),
    [
        (f"all(A, B, C) :- {PRODUCT}.", "facts"),
        (f"any(A) :- {PRODUCT}, B != C.", "steps"),
        (f"T{{v = A, v = B, v = C}} :- {PRODUCT}.", "steps"),
        (f"n(N) :- N = count {{ A : {PRODUCT} }}.", "steps"),
    ],
)
def test_a_runaway_clause_is_named(clause, limit):
    source = f"{EDGES} template T {{ v: many text }} infer {{\n{clause} }}"
    rules = ruledsl.compile(source, limits={"facts": 2_000, "steps": 20_000})
    with pytest.raises(ruledsl.LimitError, match=f"the clause at .*:3 .*limit `{limit}`"):
        rules.extract(CHAIN)
    assert rules.extract("a b").facts[0].args == ["a", "b"]
