"""Whatever the source, compiling gives rules or diagnostics, and with bounded work.

For a long run: `HYPOTHESIS_PROFILE=thorough pytest tests/test_compiler_fuzz.py`.
"""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_rules import EVERYTHING, JUNK, derivation, mutated, tokens_of
from snapshots import diagnostics_of

FILES = {"a.txt": "a\nb c\n", "a.csv": "name,a\nx,1\n"}
DECLARED = """input A  gazetteer @L { "a"{a = 1} }  define B = a:Word "b"  phase p { rule a: a:A -> p(a) }
    template T { a: one of A, B  b: many T  text: text }\n"""
CHANCES = st.integers().map(random.Random)


def errors_in(source, **limits):
    diagnostics = diagnostics_of({"main.rules": source, **FILES}, limits)
    for each in diagnostics:
        assert 0 <= each.at.start <= each.at.end <= len(each.at.source.text)
        assert each.help in each.render()
        json.dumps(each.to_dict())
    return [each for each in diagnostics if each.severity == "error"]


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(st.sampled_from(sorted({token[0] for token in tokens_of(EVERYTHING)}) + JUNK) | st.text(max_size=2)))
def test_token_soup(tokens):
    errors_in(" ".join(tokens))
    errors_in("phase p { rule a: " + "".join(tokens))


@settings(max_examples=settings().max_examples // 2)
@given(CHANCES)
def test_mutations_of_real_rules(chance):
    source = EVERYTHING
    for _ in range(chance.randint(1, 4)):
        source = mutated(source, chance)
    errors_in(source[: chance.choice([None, None, chance.randrange(len(source))])])


@settings(max_examples=settings().max_examples // 2)
@given(CHANCES)
def test_grammatical_nonsense(chance):
    rule, clause, statement = (" ".join(derivation(chance, symbol)) for symbol in ("rule", "clause", "_statement"))
    errors_in(f"{DECLARED} phase q {{ {rule} }} infer {{ {clause} }} {statement}")


def test_a_dropped_symbol_is_one_mistake():
    symbols = [token for token in tokens_of(EVERYTHING) if token[0] in ("->", ":-", ")", "]", ".")]
    counts = [len(errors_in(EVERYTHING[: each.start()] + " " + EVERYTHING[each.end() :])) for each in symbols]
    assert counts == [1] * len(symbols)


def test_raising_the_nesting_limit_cannot_overflow_the_stack():
    assert [each.code for each in errors_in(rule("(" * 10_000 + "Word" + ")" * 10_000), nesting=10**6)] == ["limit"]


def rule(pattern, rest="-> A"):
    return f"phase p {{ rule a: {pattern} {rest} }}"


def doubling(step, levels=60):
    return "define D0 = Word\n" + "".join(f"define D{n + 1} = {step.format(f'D{n}')}\n" for n in range(levels))


MANY_RULES = "phase p {" + "".join(f"rule r{n}: D60 -> A\n" for n in range(30)) + "}"
HUGE = {
    "nested brackets": (rule("(" * 10_000 + "Word" + ")" * 10_000), "limit"),
    "unclosed brackets": (rule("(" * 10_000 + "Word"), "unclosed-bracket"),
    "errors deep in brackets": (rule("(" * 2_000 + "Word , " * 300), "too-many-errors"),
    "nested negations": (rule("!" * 10_000 + "Word"), "limit"),
    "nested values": (rule("Word", "where " + "(" * 10_000 + "1" + ")" * 10_000 + " -> A"), "limit"),
    "nested goals": ("infer { p(1) :- " + "not " * 10_000 + "p(1). }", "limit"),
    "a long sum": (rule("Word", "-> A{x = 1" + " + 1" * 20_000 + "}"), "limit"),
    "doubling defines": (doubling("{0} {0}") + MANY_RULES, "limit"),
    "doubling defines with captures": (doubling("a:{0} {0}") + MANY_RULES, "limit"),
    "doubling arguments": ("define Two<x> = x x\n" + rule("Two<" * 40 + "Word" + ">" * 40), "limit"),
    "doubling gaps": (rule("... " * 90 + "Word"), "limit"),
    "syntax errors": ("phase p {\n" + 'rule a: "x" => A\n' * 50_000 + "}", "too-many-errors"),
    "unknown names": (rule(" ".join(f"Type{n}" for n in range(5_000))), "too-many-errors"),
}


@pytest.mark.parametrize(("source", "code"), HUGE.values(), ids=HUGE)
def test_huge_and_deep_rules_are_refused(source, code):
    assert errors_in(source, rule_states=10_000)[-1].code == code
