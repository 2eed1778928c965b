"""What holds of std.names as a whole. Its rules' own tests are in its files."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ruledsl

STORY = "Ana Ruiz left Quillo Foods Inc for the Tarn Water Authority. Ruiz told the board that Quillo agreed."
WORDS = (
    "Ana Ruiz Bill Paris Jordan Zenlo ZENLO Corp Inc. Bank River of the and de Mr. President King French "
    "said in , . - 's ( ) \" & U.S. A. 3 II May THE WHO \n"
)


@pytest.fixture(scope="module")
def names():
    return ruledsl.load("std.names")


def found(rules, text):
    return [(each.type, each.text) for each in rules.extract(text).annotations]


def test_names_never_overlap(names):
    @given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14))
    def check(words):
        spans = names.extract(" ".join(words)).annotations
        assert all(left.end <= right.start for left, right in pairwise(spans))

    check()


def test_short_forms_share_an_entity_with_their_names(names):
    entities = names.extract(STORY).to_dict()["entities"]
    mentions = {(each["type"], each["name"]): [STORY[a:b] for a, b in each["mentions"]] for each in entities}
    assert mentions == {
        ("Person", "Ana Ruiz"): ["Ana Ruiz", "Ruiz"],
        ("Organization", "Quillo Foods Inc"): ["Quillo Foods Inc", "Quillo"],
    }


def test_an_author_adapts_it(names):
    text = "Blue Yonder told Bill Zorko that Bill Pay is down."
    assert found(names, text) == [("Person", "Bill Zorko"), ("Person", "Bill Pay")]
    adapted = ruledsl.compile(
        'use std.names extend @Company { "Blue Yonder" } extend phase names { rule billpay: "Bill Pay" -> skip }'
    )
    assert found(adapted, text) == [("Organization", "Blue Yonder"), ("Person", "Bill Zorko")]


@pytest.mark.parametrize("change", ['extend @FirstName without { "Bill" }', "disable names.given"])
def test_an_author_turns_a_first_name_off(change):
    assert found(ruledsl.compile(f"use std.names {change}"), "They told Bill Zorko.") == []
