"""The standard first examples of rule-based extraction work from raw text."""

from pathlib import Path

import pytest

import ruledsl

FOLDER = Path(__file__).parent / "cases" / "textbook"


def facts_of(rules, text):
    return {(fact.relation, *fact.args) for fact in ruledsl.compile_file(FOLDER / rules).extract(text).facts}


def test_the_appointments_ruleset_passes_its_own_test(cli):
    assert len(ruledsl.compile_file(FOLDER / "jobs.rules").program.tests) == 1
    assert cli("test", FOLDER / "jobs.rules").exit_code == 0


def test_a_successor_gives_the_past_appointment():
    text = "Heron Ltd. has named Pedro Salas as chief executive. He replaces Ms. Varga."
    templates = ruledsl.compile_file(FOLDER / "jobs.rules").extract(text).templates
    job = {"company": "Heron Ltd.", "position": "chief executive"}
    assert [{name: fill.value for name, fill in each.slots.items()} for each in templates] == [
        job | {"person": "Pedro Salas", "status": "CURRENT"},
        job | {"person": "Ms. Varga", "status": "PAST"},
    ]


@pytest.mark.parametrize(
    ("text", "name", "rule"),
    [
        ("We thanked Prof. Amara Diallo for the talk.", "Prof. Amara Diallo", "titled"),
        ("The boat belongs to Greta Holm.", "Greta Holm", "given"),
        ("The deed names Walter Pruitt, Jr. as heir.", "Walter Pruitt, Jr.", "suffixed"),
        ("A letter from Odile K. Marchand arrived.", "Odile K. Marchand", "middle"),
        ("At the inquest, Selim B said nothing.", "Selim B", "acting"),
        ("The heir is Tomas Holm III, a vet.", "Tomas Holm III", "suffixed"),
    ],
)
def test_the_person_patterns(text, name, rule):
    annotations = ruledsl.compile_file(FOLDER / "people.rules").extract(text).annotations
    assert [(each.text, each.rule) for each in annotations] == [(name, f"people.{rule}")]


def test_an_address_passes_to_a_housemate():
    text = "Tomas Reyl is believed to live with Greta Holm. His address is 48 Kiln Rd., Easton, MD."
    assert facts_of("address.rules", text) == {
        ("person", "Tomas Reyl"),
        ("person", "Greta Holm"),
        ("livetogether", "Tomas Reyl", "Greta Holm"),
        ("address", "Tomas Reyl", "48 Kiln Rd., Easton, MD"),
        ("address", "Greta Holm", "48 Kiln Rd., Easton, MD"),
    }


def test_a_position_passes_to_a_successor():
    text = (
        "Tidewater Inc. said its Treasurer, Idris Kane, has retired. The company appointed Greta Holm to the position."
    )
    assert facts_of("succession.rules", text) == {
        ("company", "Tidewater Inc."),
        ("person", "Idris Kane"),
        ("person", "Greta Holm"),
        ("personLeftPosition", "Idris Kane", "Tidewater Inc.", "Treasurer"),
        ("personReplacesPerson", "Greta Holm", "Idris Kane"),
        ("newposition", "Greta Holm", "Treasurer"),
    }
