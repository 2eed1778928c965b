import re
import tomllib
from pathlib import Path

import pytest

import ruledsl

CASES = tomllib.loads((Path(__file__).parent / "cases" / "coref.toml").read_text(encoding="utf-8"))["case"]
MENTION = re.compile(r"\[(\w+)(?::(\w+))? ([^\]]+)\]")


def unmark(marked):
    """The plain text, and the annotations that its brackets stand for."""
    annotations = []
    for found in MENTION.finditer(marked):
        kind, trait, words = found.groups()
        start = len(MENTION.sub(r"\3", marked[: found.start()]))
        features = {"number" if trait == "plural" else "gender": trait} if trait else {}
        annotations.append({"type": kind, "start": start, "end": start + len(words), "features": features})
    return MENTION.sub(r"\3", marked), annotations


def extract(marked, stages):
    text, annotations = unmark(marked)
    return text, ruledsl.compile(f"input Person, Company\n{stages}").extract(text, annotations=annotations).to_dict()


def chains(text, result):
    return [
        f"{entity['name']}: {', '.join(text[start:end] for start, end in entity['mentions'])}"
        for entity in result["entities"]
        if len(entity["mentions"]) > 1
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_entities(case):
    text, result = extract(case["text"], f"coref Person, Company {{ {case.get('options', '')} }}")
    assert chains(text, result) == case["entities"]


def test_only_resolved_anaphors_get_annotations():
    _, result = extract("[Company Lark Corp] grew. Lark hired. It paid, the company said. He left.", "coref Company")
    found = [(each["text"], each["type"], each["features"].get("anaphor")) for each in result["annotations"]]
    assert found == [
        ("Lark Corp", "Company", None),
        ("It", "Company", "pronoun"),
        ("the company", "Company", "description"),
    ]


def test_earlier_facts_take_the_fullest_name():
    stages = 'phase p { rule r: p:Person "spoke" -> spoke(p) }  coref Person'
    _, result = extract("[Person Ruiz] spoke. [Person Pedro Ruiz] spoke.", stages)
    assert [fact["args"] for fact in result["facts"]] == [["Pedro Ruiz"]]


def test_nameless_entities_stay_distinct():
    stages = 'coref Person  phase p { rule r: p:Person "ran" -> ran(p) }'
    text, result = extract("Then [Person a thief] ran. He ran far. Later [Person a thief] ran.", stages)
    assert len(result["facts"]) == 2
    assert [chain.split(": ")[1] for chain in chains(text, result)] == ["a thief, He"]


def test_link_joins_a_defined_term_to_its_name():
    stages = 'phase p { rule r: c:Company "(" t:Word ")" -> link t to c, term(t) }  coref Company'
    text, result = extract("[Company Lark Corp] (Supplier) ships, and it bills.", stages)
    assert chains(text, result) == ["Lark Corp: Lark Corp, Supplier, it"]
    assert [fact["args"] for fact in result["facts"]] == [["Lark Corp"]]
