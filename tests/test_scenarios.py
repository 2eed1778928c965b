"""The disaster and microelectronics rulesets, on their labelled passages and example texts."""

from pathlib import Path

import pytest

import ruledsl

ROOT = Path(__file__).parent.parent

EXAMPLES = {
    "disasters": ("Disaster", {"no-disaster": 0, "tornado": 1, "two-disasters": 2}),
    "microelectronics": ("Capability", {"sputtering": 1, "steppers": 2}),
}


@pytest.fixture(scope="module", params=EXAMPLES)
def scenario(request):
    return request.param, ruledsl.compile_file(ROOT / "rulesets" / request.param / "main.rules")


def test_the_labelled_passages_score_well(scenario):
    name, rules = scenario
    for batch in sorted((ROOT / "benchmarks" / "scenarios").glob(f"{name}-*.jsonl")):
        assert ruledsl.score(rules, batch).micro.f1 > 90, batch.name


def test_the_examples_give_their_templates_and_no_working_types(scenario):
    name, rules = scenario
    template, expected = EXAMPLES[name]
    results = {file.stem: rules.extract(file.read_text("utf-8")) for file in (ROOT / "examples" / name).iterdir()}
    assert {
        stem: sum(each.type == template for each in result.templates) for stem, result in results.items()
    } == expected
    assert [each for result in results.values() for each in result.annotations] == []
