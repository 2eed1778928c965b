"""`UPDATE_SNAPSHOTS=1 pytest tests/test_explain.py` rewrites what the cases of explanations.txt say."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ruledsl

ROOT = Path(__file__).parent.parent
SNAPSHOTS = Path(__file__).with_name("explanations.txt")
CASES = dict(re.findall(r"(?ms)^=== (.*?)\n(.*?)(?=^=== |\Z)", SNAPSHOTS.read_text(encoding="utf-8")))
STARTER = ROOT / "rulesets/starter"
HARBOUR = (STARTER / "texts/harbour.txt").read_text(encoding="utf-8")
REAL = {
    "rulesets/starter/hires.rules": "rulesets/starter/texts/harbour.txt",
    "rulesets/business/main.rules": "examples/news/succession.txt",
    "examples/contracts/contracts.rules": "examples/contracts/texts/supply.txt",
    "examples/invoices/invoices.rules": "examples/invoices/texts/optics.txt",
    "examples/medications/medications.rules": "examples/medications/texts/discharge.txt",
}


@pytest.fixture(scope="module")
def starter():
    return ruledsl.compile_file(STARTER / "hires.rules")


def every_step(reasons):
    for reason in reasons:
        yield reason
        yield from every_step(reason.because)


@pytest.mark.parametrize("name", CASES)
def test_snapshot(name, cli):
    given_part, *questions = re.split(r"(?m)^(?=--- ask)", CASES[name])
    rules, text = given_part.split("--- text\n")
    Path("main.rules").write_text(rules, encoding="utf-8")
    Path("t.txt").write_text(text, encoding="utf-8")
    said = given_part
    for question in (each.partition("\n")[0] for each in questions):
        result = cli("explain", "main.rules", "t.txt", *shlex.split(question)[2:])
        assert result.exit_code == 0, result.output
        said += f"{question}\n--- says\n{result.stdout}"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOTS.write_text(SNAPSHOTS.read_text(encoding="utf-8").replace(CASES[name], said + "\n"), encoding="utf-8")
    else:
        assert said.strip() == CASES[name].strip()


@pytest.mark.slow
@pytest.mark.parametrize("file", REAL)
def test_every_result_of_a_real_ruleset_is_explained_and_none_changes(file):
    rules, text = ruledsl.compile_file(ROOT / file), (ROOT / REAL[file]).read_text(encoding="utf-8")
    result, program = rules.extract(text), rules.program
    names = [each.name for each in program.templates]
    names += [each.name for each in (*program.relations, *program.types) if not each.is_hidden]
    found = rules.explain(text, names, depth=100).found
    kinds = ["template"] * len(result.templates) + ["fact"] * len(result.facts)
    assert [each.kind for each in found] == kinds + ["annotation"] * len(result.annotations)
    slots = rules.explain(text, [f"{each.name}.{slot.name}" for each in program.templates for slot in each.slots]).found
    assert slots
    assert all(each.because for each in found)
    assert all({step.kind for step in every_step([each])} & {"rule", "clause"} for each in slots)
    files = rules.sources().files
    for step in every_step(found):
        assert step.at is None or text[step.at.start : step.at.end] == step.at.text
        if step.source:
            line = files[step.source.file].decode().split("\n")[step.source.line - 1]
            assert step.source.text.split("\n")[0].strip() in line
    for template in program.templates[:1]:
        assert sum(answer.match_count for answer in rules.why_not(text, template.name)) > 0
    assert rules.extract(text) == result


ITEMS = st.sampled_from(['"a"', '"b"', '"c"', '"a b"', "Word", "@L", '!"a"', '... "c"', '("a" | "b" "c")', '"b"+'])
EXTRAS = st.sampled_from(["", '["a"]', '(not preceded by "b")', '(followed by "c")', '"c"*', "$"])


@settings(max_examples=40)
@given(
    ITEMS, EXTRAS, ITEMS, st.sampled_from(["longest", "first", "each", "all"]), st.text("abc", min_size=1, max_size=7)
)
def test_a_miss_is_true_of_the_rule_alone(first, extra, last, mode, letters):
    def compiled(mode, rival):
        pattern = f"{first} {extra} {last}"
        return ruledsl.compile(f'gazetteer @L {{ "a", "b c" }} phase p {mode} {{ {rival} rule r: {pattern} -> R }}')

    text, rules = " ".join(letters), compiled(mode, 'rule other: "a" Word -> Other')
    possible = {(each.start, each.end) for each in compiled("all", "").extract(text).annotations}
    fired = {(each.start, each.end) for each in rules.extract(text).annotations if each.type == "R"}
    [answer] = rules.why_not(text, "p.r", misses=100)
    assert {(each.at.start, each.at.end) for each in answer.matches} == fired
    for miss in answer.misses:
        if miss.cause == "taken":
            assert (miss.at.start, miss.at.end) in possible - fired
        else:
            assert (miss.at or miss.stopped_at).start not in {start for start, _ in possible}
    assert not possible or fired or answer.misses[0].cause == "taken"


def test_a_compiled_file_explains_as_its_sources_do(starter):
    loaded = ruledsl.load(starter.to_bytes())
    assert loaded.explain(HARBOUR) == starter.explain(HARBOUR)
    assert loaded.why_not(HARBOUR, "Job") == starter.why_not(HARBOUR, "Job")
    entries = [step.source for step in every_step(loaded.explain(HARBOUR, "Person", at="tomas").found)]
    assert (entries[-1].file, entries[-1].line, entries[-1].text) == ("first_names.csv", 6, "Tomas")


def test_input_annotations_and_metadata_reach_every_replay():
    rules = ruledsl.compile(
        """input Org
        phase p each { rule a: o:Org where document.year > 2000 -> new(o)  rule b: o:Org "Ltd" -> new(o) }"""
    )
    steps = every_step(rules.explain("Acme", metadata={"year": 2001}, annotations=[("Org", 0, 4)]).found)
    assert [step.kind for step in steps] == ["fact", "rule", "annotation", "input"]
    a, b = rules.why_not("Acme", "new", metadata={"year": 1999}, annotations=iter([("Org", 0, 4)]))
    assert a.misses[0].values == {"document.year": "1999"}
    assert b.misses[0].expected == ['"Ltd"']


def test_json_is_the_data_of_the_api(cli, starter):
    arguments = "explain", STARTER / "hires.rules", STARTER / "texts", "--format", "json"
    assert json.loads(cli(*arguments).stdout) == starter.explain(HARBOUR, id="harbour").to_dict()
    [answer] = starter.why_not(HARBOUR, "merge.Job", id="harbour")
    assert json.loads(cli(*arguments, "--why-not", "merge.Job").stdout) == answer.to_dict()


def test_the_nearest_misses_of_a_corpus_come_first(cli):
    Path("r.rules").write_text('phase p { rule r: "a" "b" "c" -> A }')
    Path("d.jsonl").write_text('{"id": 1, "text": "a x x"}\nnot json\n{"id": 2, "text": "a b \\u001b"}\n')
    result = cli("explain", "r.rules", "d.jsonl", "--why-not", "A", "--format", "json")
    assert [miss["document"] for miss in json.loads(result.stdout)["misses"]] == [2, 1]
    assert result.exit_code == 1
    shown = cli("explain", "r.rules", "d.jsonl", "--why-not", "A", "--document", "2").stdout
    assert "1 near miss" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--why Job.pots", "did you mean `Job.post`?"),
        ("--why-not events.hire", "did you mean `events.hired`?"),
        ("--why-not hires.rules:1", "no rule, clause or merge is written at hires.rules:1"),
        ("--why Job --why-not Job", "not both"),
        ("--why-not Job --to Tomas", "goes with `--why-not coref --at TEXT`"),
        ("--why-not Job --at Tomas --to Tomas", "a question about `coref`"),
        ("--at 9000..9001", 'no document has the text "9000..9001"'),
        ("--document dock", 'no document has the id "dock"'),
        ("--at zebra", 'no document has the text "zebra"'),
    ],
)
def test_a_bad_question_is_refused(cli, options, message):
    result = cli("explain", STARTER / "hires.rules", STARTER / "texts", *options.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_plain_run_imports_none_of_it(starter, tmp_path):
    starter.save(tmp_path / "s.rulec")
    code = "import sys, ruledsl; ruledsl.load('s.rulec').extract('x'); sys.exit('ruledsl.explain' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0
