from pathlib import Path

import pytest

import ruledsl

ROOT = Path(__file__).parent.parent
NEWS = ROOT / "examples" / "news"

# Every event of each story, as its slots' values in the order of the declaration.
STORIES = {
    "resignation": [
        "Thomas Verhagen | Kestrel Ridge Bancorp | chairman | OUT",
        "Priya Raghunathan | Kestrel Ridge Bancorp | chairman | IN",
    ],
    "startup": [
        "Fennico | Tallybird | €85 million | COMPLETED",
        "Amara Lindqvist | Fennico | chief product officer | IN",
        "Fennico | Northquay Payments Ltd. | minority stake | PROPOSED",
    ],
    "succession": [
        "Ingrid Maasland | Halvern Logistics NV | chief executive officer | IN",
        "Robert Ashgrove | Halvern Logistics NV | chief executive officer | OUT",
        "Daniel Okonjo | Halvern Logistics NV | chief financial officer | IN",
    ],
    "takeover": [
        "Corvane Systems Inc. | Lumetra Photonics Corp. | $1.4 billion | AGREED",
        "Ostrava Pump Works | Brightwater Controls | Corvane Systems Inc. | $310 million | AGREED",
    ],
    "wire": [
        "Pellam Foods Inc | Glenarrow Creameries Ltd | Tolliver and Crane Plc | 46.5 mln dlrs | 80 pct | COMPLETED",
        "Walter J. Brandvold | Pellam Foods Inc | vice chairman | IN",
    ],
}


@pytest.fixture(scope="module")
def business():
    return ruledsl.compile_file(ROOT / "rulesets" / "business" / "main.rules")


def test_its_tests_fire_every_rule_and_clause(cli):
    result = cli("test", str(ROOT / "rulesets" / "business" / "main.rules"), "--coverage")
    assert result.exit_code == 0
    assert "(100%)" in result.output
    assert "no test fires" not in result.output


@pytest.mark.parametrize("story", sorted(NEWS.glob("*.txt")), ids=lambda path: path.stem)
def test_example_story(business, story):
    templates = business.extract(story.read_text(encoding="utf-8")).to_dict()["templates"]
    events = [template for template in templates if template["type"] != "TemplateElement"]
    found = [" | ".join(slot["value"] for slot in event["slots"].values()) for event in events]
    assert sorted(found) == sorted(STORIES[story.stem])


def test_results_hold_no_working_types(business):
    texts = [story.read_text(encoding="utf-8") for story in NEWS.glob("*.txt")]
    types = {annotation.type for text in texts for annotation in business.extract(text).annotations}
    assert {"Person", "Company", "Position", "Money", "Percent"} <= types
    assert types <= {"Person", "Company", "Position", "Money", "Percent", "Organization", "Location", "Product", "Date"}


@pytest.mark.slow
def test_the_library_may_be_used_first():
    rules = ruledsl.compile("use std.clauses use business")
    templates = rules.extract("Lark Corp bought Wren Inc for cash.").to_dict()["templates"]
    assert [each["slots"]["target"]["value"] for each in templates if each["type"] == "Acquisition"] == ["Wren Inc"]
