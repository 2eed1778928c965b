"""Each case runs on fresh tables, on warm ones, and on a ruleset that was saved and loaded."""

import tomllib
from pathlib import Path

import pytest

import ruledsl

FILES = [Path(__file__).parent / "cases" / name for name in ("matching.toml", "patterns.toml")]
CASES = [case for file in FILES for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    compiled = ruledsl.compile(case["rules"])
    for rules in (compiled, compiled, ruledsl.load(compiled.to_bytes())):
        annotations = rules.extract(case["text"]).annotations
        assert [[each.type, each.text] for each in annotations] == case["expect"]
        assert all(case["text"][each.start : each.end] == each.text for each in annotations)
