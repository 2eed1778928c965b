from pathlib import Path

import pytest

import ruledsl
from ruledsl.testing import run_tests

ROOT = Path(__file__).parent.parent
NEWS = ROOT / "examples" / "news"

# Every template of each story, as its slots' values in the order of the declaration.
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


def test_compiles_without_warnings(business):
    assert list(business.warnings) == []


def test_passes_its_own_tests(business):
    verdicts = run_tests(business)
    assert verdicts
    assert [verdict for verdict in verdicts if not verdict.has_passed] == []


def test_its_tests_fire_every_rule_and_clause(cli):
    result = cli("test", str(ROOT / "rulesets" / "business" / "main.rules"), "--coverage")
    assert "(100%)" in result.output
    assert "no test fires" not in result.output


@pytest.mark.parametrize("story", sorted(NEWS.glob("*.txt")), ids=lambda path: path.stem)
def test_example_story(business, story):
    templates = business.extract(story.read_text(encoding="utf-8")).to_dict()["templates"]
    found = [" | ".join(slot["value"] for slot in template["slots"].values()) for template in templates]
    assert sorted(found) == sorted(STORIES[story.stem])
