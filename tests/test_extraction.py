"""Runs the cases for actions, inference, templates and modules, freshly compiled and after saving and loading.

A case has `rules` and perhaps `files`, `text`, `metadata` and `given`. It lists in full any
of `facts`, `templates`, `annotations`, `evidence`, `entities`, `dropped`, `unfit`, `warnings` and `errors`.
"""

import json
import tomllib
from pathlib import Path

import pytest

import ruledsl
from ruledsl.results import fills_of

INPUTS = {"name", "rules", "files", "text", "metadata", "given"}
FUNCTIONS = {"is_even": lambda number: number % 2 == 0, "reversed": lambda text: text[::-1] if text != "nil" else None}


def read_cases(topic):
    data = tomllib.loads((Path(__file__).parent / "cases" / f"{topic}.toml").read_text(encoding="utf-8"))
    for case in data["case"]:
        yield pytest.param(case, id=f"{topic}: {case['name']}")


def literal(value):
    return json.dumps(value, ensure_ascii=False).replace('"', "'")


def fields(values, show):
    return "{" + ", ".join(f"{name} = {show(value)}" for name, value in values.items()) + "}"


def slot(value):
    if isinstance(value, list):
        return f"[{', '.join(map(slot, value))}]"
    return literal(value.value) if value.slots is None else value.value + fields(value.slots, slot)


def outcome(result, text):
    fills = [fill for each in result.templates for value in each.slots.values() for fill in fills_of(value)]
    return {
        "facts": sorted(f"{fact.relation}({', '.join(map(literal, fact.args))})" for fact in result.facts),
        "templates": [each.type + fields(each.slots, slot) for each in result.templates],
        "annotations": [
            f"{each.type}{fields(each.features, literal) if each.features else ''} {each.text} ({each.rule})"
            for each in result.annotations
        ],
        "evidence": ["none" if fill.start is None else f"{fill.start} {text[fill.start : fill.end]}" for fill in fills],
        "entities": [f"{each.name}: {'|'.join(text[a:b] for a, b in each.mentions)}" for each in result.entities],
        "dropped": result.dropped_templates,
        "unfit": result.unfit_values,
    }


@pytest.mark.parametrize(
    "case",
    [
        case
        for topic in ("actions", "tags", "positions", "inference", "templates", "modules")
        for case in read_cases(topic)
    ],
)
def test_case(case, tmp_path):
    for name, content in (case.get("files", {}) | {"main.rules": case["rules"]}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    functions = {name: function for name, function in FUNCTIONS.items() if f"function {name}" in case["rules"]}
    expected = {key: value for key, value in case.items() if key not in INPUTS}
    assert expected
    if "errors" in expected:
        with pytest.raises(ruledsl.CompileError) as raised:
            ruledsl.compile_file(tmp_path / "main.rules")
        assert [each.code for each in raised.value.diagnostics if each.severity == "error"] == expected["errors"]
        return
    compiled = ruledsl.compile_file(tmp_path / "main.rules", functions=functions)
    assert set(expected.pop("warnings", [])) <= {each.code for each in compiled.warnings}
    text, given = case.get("text", ""), [tuple(each) for each in case.get("given", [])]
    for rules in (compiled, compiled, ruledsl.load(compiled.to_bytes(), functions=functions)):
        found = outcome(rules.extract(text, id="d7", metadata=case.get("metadata"), annotations=given), text)
        assert {key: found[key] for key in expected} == expected
