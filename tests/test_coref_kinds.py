import tomllib
from functools import cache
from pathlib import Path

import pytest

import ruledsl

SIEVES = tomllib.loads((Path(__file__).parent / "cases" / "coref_kinds.toml").read_text(encoding="utf-8"))
CASES = [pytest.param(sieve, case, id=f"{sieve}: {name}") for sieve in SIEVES for name, case in SIEVES[sieve].items()]
RELATIONS = {"attributes": "described_as", "values": "has_value", "ones": "same_kind"}
# Two rulesets serve all the cases, since compiling the library takes seconds.
MUC_SIEVES = "appositions, predicates"
OTHER_SIEVES = "names, aliases, ordinals, cataphors, descriptions, attributes, values, ones"


@cache
def rules(sieves):
    return ruledsl.compile(f"use std.coref\nextend coref {{ sieves {sieves} }}")


def shortened(found, expected):
    """A long mention is expected by its opening words."""
    openings = [each for chain in expected for each in chain if each.endswith("...")]
    return next((each for each in openings if found.startswith(each[:-3])), found)


@pytest.mark.parametrize(("sieve", "case"), CASES)
def test_a_sieve(sieve, case):
    text, links = case["text"], case.get("links", [])
    result = rules(MUC_SIEVES if sieve in MUC_SIEVES else OTHER_SIEVES).extract(text).to_dict()
    chains = [each["mentions"] for each in result["entities"] if len(each["mentions"]) > 1]
    assert [[shortened(text[start:end], links) for start, end in chain] for chain in chains] == links
    facts = [fact["args"] for fact in result["facts"] if fact["relation"] == RELATIONS.get(sieve)]
    assert sorted(facts) == sorted(case.get("facts", []))
