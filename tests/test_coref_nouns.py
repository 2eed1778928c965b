"""The shipped nouns say what the sieves rely on."""

import csv
from pathlib import Path

import pytest

with (Path(__file__).parent.parent / "rulesets/std/coref/built/nouns.csv").open(encoding="utf-8") as file:
    NOUNS = {row["noun"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    ("noun", "feature", "value", "holds"),
    [
        ("militia", "kinds", "group", True),
        ("twister", "kinds", "tornado", True),
        ("tornado", "kinds", "twister", True),
        ("gunman", "kinds", "attacker", True),
        ("truck", "kinds", "vehicle", True),
        ("vehicle", "kinds", "truck", False),
        ("car", "kinds", "machine", False),
        ("piston", "wholes", "engine", True),
        ("fender", "wholes", "car", True),
        ("indicator", "wholes", "car", True),
        ("car", "wholes", "building", False),
        ("niece", "gender", "f", True),
        ("nurse", "gender", "f", False),
        ("surgeon", "class", "person", True),
        ("printer", "class", "person", False),
    ],
)
def test_a_noun(noun, feature, value, holds):
    assert (value in NOUNS[noun][feature].split()) == holds


def test_no_noun_is_a_kind_of_entity():
    assert not {"entity", "object", "thing"} & {kind for row in NOUNS.values() for kind in row["kinds"].split()}
