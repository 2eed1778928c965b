import tomllib
from functools import cache
from pathlib import Path

import pytest

import ruledsl
from ruledsl.debugging.stepping import run_stages
from ruledsl.documents import Document
from ruledsl.evaluate.coreference.resolvers import with_resolver
from ruledsl.ruleset import Ruleset

ALGORITHMS = ["hobbs", "cogniac", "salience", "mitkov"]
CASES = tomllib.loads((Path(__file__).parent / "cases" / "pronoun_algorithms.toml").read_text(encoding="utf-8"))["case"]

PLAIN = """
gazetteer @First { "Ana"{gender = "f"}, "Eva"{gender = "f"}, "Tom"{gender = "m"} }
phase names { rule person: f:@First CapitalizedWord -> Person{gender = f.gender} }
coref Person { algorithm %s }
"""
LIBRARY = """
use std.coref
extend @CorefNoun { "flimmer"{term = true} }
extend coref { sieves names, pronouns }
"""


@cache
def library():
    return ruledsl.compile(LIBRARY)


@cache
def ruleset(algorithm, is_plain):
    if is_plain:
        return ruledsl.compile(PLAIN % algorithm)
    rules = library()  # which is slow to compile
    return Ruleset(with_resolver(rules.program, algorithm), rules.trie, rules.sources(), {}, rules.limits, [])


def choice(algorithm, case):
    """What the bracketed pronoun stands for, and why."""
    extent = (case["text"].index("["), case["text"].index("]") - 1)
    text = case["text"].replace("[", "").replace("]", "")
    document = run_stages(ruleset(algorithm, "plain" in case), Document("case", text, {}, ())).evaluator.document
    [pronoun] = [each for each in document.discourse.markables if (each.phrase.start, each.phrase.end) == extent]
    return "" if pronoun.antecedent is None else document.plain(pronoun.antecedent.core), pronoun.detail


@pytest.mark.parametrize(
    ("algorithm", "case"),
    [pytest.param(each, case, id=f"{each}: {case['name']}") for each in ALGORITHMS for case in CASES if each in case],
)
def test_choice(algorithm, case):
    antecedent, reason = choice(algorithm, case)
    assert antecedent == case[algorithm], reason
    assert case.get("why", "") in reason


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_deep_nesting_and_the_ends_of_a_text(algorithm):
    text = "Ana Ruiz said " + "that if she who said " * 40 + "that it was her"
    entities = ruleset(algorithm, True).extract(text).to_dict()["entities"]
    assert [entity["name"] for entity in entities] == ["Ana Ruiz"]
    assert len(entities[0]["mentions"]) > 40
