"""`ruledsl score`."""

import json
import shlex
from pathlib import Path

import pytest

RULES = """
template Incident { type: one of ARSON, BOMBING  hum_tgt_name: many Person }
phase names { rule titled: "Dr." CapitalizedWord -> Person  rule city: "Lima" -> City }
phase events { rule bomb: "bomb hurt" p:Person -> Incident{type = BOMBING, hum_tgt_name = p} }
"""
TEXTS = {"a": "A bomb hurt Dr. Lee in Lima.", "b": "Dr. Paz met Ana Ruiz."}
SPANS = {"a": [(12, 19)], "b": [(4, 7), (12, 20)]}
KEY = """\
0.  MESSAGE: ID        a
1.  MESSAGE: TEMPLATE  1
4.  INCIDENT: TYPE     BOMBING
18. HUM TGT: NAME      "LEE" / "DR. LEE"
                       ? "PAZ"

0.  MESSAGE: ID        b
1.  MESSAGE: TEMPLATE  1
4.  INCIDENT: TYPE     ARSON
"""


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in records))


@pytest.fixture
def score(cli):
    Path("r.rules").write_text(RULES)
    labels = {name: [{"type": "PER", "start": a, "end": b} for a, b in extents] for name, extents in SPANS.items()}
    write_lines("gold.jsonl", [{"id": name, "text": text, "annotations": labels[name]} for name, text in TEXTS.items()])
    Path("keys").mkdir()
    Path("keys/key.muc4").write_text(KEY)
    return lambda *arguments: cli("score", *arguments)


def totals(result):
    micro = json.loads(result.stdout)["micro"]
    return micro["correct"], micro["missed"], micro["false_hits"]


def write_texts(folder):
    Path(folder).mkdir(exist_ok=True)
    for name, text in TEXTS.items():
        Path(folder, f"{name}.txt").write_text(text)


def test_the_report(score):
    result = score("r.rules", "gold.jsonl")
    assert result.exit_code == 0
    assert result.stdout == REPORT
    assert "never labels them: `City` (1), `Incident` (1)" in result.stderr


REPORT = """\
Person: 2 missed, 1 false hit
  missed "Paz": names.titled made Person "Dr. Paz" instead
         in b: Dr. [Paz] met Ana Ruiz.
  missed "Ana Ruiz"
         in b: Dr. Paz met [Ana Ruiz].
         why not: ruledsl explain r.rules gold.jsonl --document b --why-not Person --at 'Ana Ruiz'
  false  "Dr. Paz": made by names.titled; the gold has Person "Paz"
         in b: [Dr. Paz] met Ana Ruiz.

Mistakes by rule  Correct  False  Missed
  names.titled          1      1       1

Annotations    Precision  Recall    F1  Gold  Found  Correct  Missed  False
  Person            50.0    33.3  40.0     3      2        1       2      1

Total (micro)       50.0    33.3  40.0     3      2        1       2      1
Mean (macro)        50.0    33.3  40.0

2 documents; exact match; every occurrence
"""


@pytest.mark.parametrize("arguments", [["gold.jsonl"], ["keys/key.muc4", "--input", "texts"]])
def test_the_commands_that_it_suggests_work(score, cli, arguments):
    write_texts("texts")
    mistakes = json.loads(score("r.rules", *arguments, "--format", "json").stdout)["mistakes"]
    [command] = [each["explain"] for each in mistakes if each["explain"] and not each["rule"]]
    output = None
    for part in command.split(" | "):
        result = cli(*shlex.split(part)[1:], stdin=output)
        assert result.exit_code == 0, result.stderr
        output = result.stdout
    assert "names.titled" in output or "events.bomb" in output


@pytest.mark.parametrize(
    ("least", "code"),
    [("40", 0), ("40.1", 1), ("0", 0), ("0.8%", 0), ("0.8", 2), ("1", 2), ("nan", 2), ("101", 2), ("x", 2)],
)
def test_fail_under(score, least, code):
    assert score("r.rules", "gold.jsonl", "--fail-under", least).exit_code == code


@pytest.mark.parametrize("saved", ["out.jsonl", "out.muc"])
def test_saved_results_score_as_their_rules_do(score, cli, saved):
    write_texts("texts")
    cli("run", "r.rules", "texts", "-o", saved)
    assert totals(score(saved, "keys/key.muc4", "--format", "json")) == (2, 1, 0)
    assert totals(score("r.rules", "keys/key.muc4", "--input", "texts", "--format", "json")) == (2, 1, 0)


def test_texts_are_found_beside_a_key_if_there_is_no_doubt(score):
    assert "--input" in score("r.rules", "keys/key.muc4").stderr
    write_texts("keys")
    assert totals(score("r.rules", "keys/key.muc4", "--format", "json")) == (2, 1, 0)
    write_lines("keys/other.jsonl", [{"id": "a", "text": "Another."}])
    result = score("r.rules", "keys/key.muc4")
    assert (result.exit_code, "different texts" in result.stderr) == (2, True)


def test_a_template_file_omits_documents_that_have_nothing(score):
    write_texts("texts")
    Path("gold.muc").write_text("<INCIDENT-b-1> :=\n    TYPE: ARSON\n")
    assert totals(score("r.rules", "gold.muc", "--input", "texts", "--format", "json")) == (0, 1, 2)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_document_that_fails_is_missed(score, jobs):
    Path("gold.jsonl").write_text(Path("gold.jsonl").read_text().replace("Lima.", "Lima." + " " * 200))
    result = score("r.rules", "gold.jsonl", "--limit", "document_characters=200", "--format", "json", "--jobs", jobs)
    assert (result.exit_code, totals(result)) == (1, (0, 3, 1))
    assert "(document a)" in result.stderr


def test_a_project_names_the_gold(score):
    assert "no ruledsl.toml" in score().stderr
    Path("ruledsl.toml").write_text('rules = "r.rules"\n')
    assert "no GOLD" in score().stderr
    assert score("gold.jsonl").stdout.endswith(REPORT[-200:])
    Path("ruledsl.toml").write_text('rules = "r.rules"\ngold = "keys/key.muc4"\ninput = "texts"\n')
    write_texts("texts")
    assert totals(score("--format", "json")) == totals(score("r.rules", "--format", "json")) == (2, 1, 0)


def test_examples_are_limited_and_counts_are_not(score):
    scores = json.loads(score("r.rules", "gold.jsonl", "--examples", 1, "--format", "json").stdout)
    assert (len(scores["mistakes"]), scores["annotations"]["Person"]["missed"]) == (2, 2)
    assert score("r.rules", "gold.jsonl", "--examples", 0).stdout == REPORT[REPORT.index("Annotations") :]


def test_control_characters_do_not_reach_the_terminal(score):
    write_lines(
        "g.jsonl", [{"id": "\x1b[2J", "text": "\x1b[2J", "annotations": [{"type": "\x1b", "start": 0, "end": 4}]}]
    )
    assert "\x1b" not in score("r.rules", "g.jsonl").output
