import json
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest

import ruledsl
from ruledsl.documents import Document
from ruledsl.learn import learn
from ruledsl.workbench.audit import AuditStore
from ruledsl.workbench.audit.labels import span_label

TEXT = "Ana Reyes was named treasurer in New York. Omar Haddad was named chairman. Kai Lund was named chairman."


def decide(w, verdicts, index=0, **ask):
    """`verdicts` go by the number of the item."""
    items = w.call("audit", index=index)["items"]
    return w.call(
        "audit-decide", index=index, decisions=[items[n] | {"verdict": it} for n, it in verdicts.items()], **ask
    )


def verdicts(answer):
    return "".join(each["verdict"][0] for each in answer["items"])


def counts(w, **options):
    total = ruledsl.score(w.bench.ruleset({}), w.bench.audit_path, **options).micro
    return total.correct, total.false_hits, total.missed


def test_only_what_is_judged_counts(workbench):
    w = workbench(documents=[{"id": "a", "text": TEXT, "date": "2021-03-04"}])
    assert verdicts(w.call("audit", index=0)) == "ppppppp"
    assert not w.bench.audit_path.exists()
    decide(w, {1: "rejected"})
    assert counts(w) == (0, 1, 0)
    decide(w, {0: "accepted"})
    line = json.loads(w.bench.audit_path.read_text())
    assert ([each["text"] for each in line["annotations"]], line["date"]) == (["Ana Reyes"], "2021-03-04")
    assert counts(w) == counts(w, once=True) == (1, 1, 0)
    decide(w, {5: "accepted"})
    assert counts(w) == (3, 1, 0)
    decide(w, {4: "rejected"})
    assert counts(w) == (3, 3, 0)
    assert decide(w, {}, finished=True)["finished_documents"] == 1
    assert counts(w) == (3, 7, 0)


def test_a_corrected_template_is_partly_right_and_can_be_undone(workbench):
    w = workbench(documents=[TEXT])
    old = w.call("audit", index=0)["items"][4]
    label = old["label"] | {"slots": old["label"]["slots"] | {"post": {"value": "clerk"}}}
    both = [old | {"verdict": "rejected"}, old | {"verdict": "accepted", "label": label}]
    answer = w.call("audit-decide", index=0, decisions=both)
    assert counts(w) == (1, 1, 1)
    assert verdicts(w.call("audit-decide", index=0, decisions=answer["undo"])) == "ppppppp"


def test_decisions_outlast_edits_and_restarts(workbench):
    w = workbench(documents=[TEXT])
    decide(w, dict.fromkeys(range(7), "accepted") | {1: "rejected"}, finished=True)
    w = workbench(documents=[TEXT])
    rules = (w.folder / "main.rules").read_text().replace("rule person", "rule renamed")
    drafts = {"main.rules": rules + "phase more { rule post: @Post -> Title }"}
    edited = w.call("audit", index=0, drafts=drafts)
    assert verdicts(edited) == "aprapapaaa"
    broken = w.call("audit", index=0, drafts={"main.rules": "phase {"})
    assert (broken["items"], "errors" in broken["note"]) == (edited["items"], True)


@pytest.mark.slow
def test_decisions_outlast_a_killed_server(workbench):
    w = workbench(documents=[TEXT])
    command = [sys.executable, "-m", "ruledsl", "workbench", "main.rules", "documents.jsonl", "--no-browser"]
    with subprocess.Popen(command, cwd=w.folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            w.port, [w.token] = address.port, parse_qs(address.query)["token"]
            decide(w, {0: "accepted"})
            decide(w, {1: "rejected"})
        finally:
            server.kill()
    assert verdicts(workbench(documents=[TEXT]).call("audit", index=0)) == "arppppp"
    assert counts(w) == (1, 1, 0)


def test_nested_templates_and_input_go_to_the_score(workbench):
    rules = """
        input Zone
        template Pay { amount: number }
        template Job { who: text  pay: Pay }
        phase job { rule r: who:Zone "earns" n:Number -> Job{who = who, pay = Pay{amount = n}} }
    """
    w = workbench(rules, [{"text": "Ana earns 12.", "annotations": [{"type": "Zone", "start": 0, "end": 3}]}])
    assert verdicts(decide(w, {0: "accepted"}, finished=True)) == "a"
    assert counts(w) == (2, 0, 0)


def test_progress_goes_by_id_and_text(workbench):
    w = workbench(documents=[{"id": "x", "text": TEXT}, {"id": "x", "text": "Li Wen."}, {"id": "y", "text": TEXT}])
    decide(w, {}, index=1, finished=True)
    assert [w.call("audit-next", index=index)["index"] for index in range(3)] == [2, 2, 0]
    assert decide(w, {0: "accepted"}, index=2, finished=True)["finished_documents"] == 2
    w = workbench(documents=[{"id": "y", "text": "So: " + TEXT}])
    answer = w.call("audit", index=0)
    assert (answer["outdated"], answer["finished_documents"], verdicts(answer)) == (1, 0, "ppppppp")
    assert verdicts(w.call("audit-carry", index=0)) == "apppppp"


@pytest.mark.parametrize(
    "label",
    [
        {},
        {"type": "A", "start": 3, "end": 999},
        {"type": " ", "start": 0, "end": 3},
        {"type": "A", "start": 2, "end": 2},
    ],
)
def test_a_faulty_decision_is_refused(workbench, label):
    w = workbench()
    status, answer = w.post(
        "audit-decide", index=0, decisions=[{"part": "annotations", "label": label, "verdict": "accepted"}]
    )
    assert 400 <= status < 500
    assert "the decision" in answer["error"]
    assert not w.bench.audit_path.exists()


@pytest.mark.parametrize("given", [{"inputs": ["audit.jsonl"]}, {"inputs": ["."]}, {"gold": ["audit.jsonl"]}])
def test_inputs_and_gold_are_written_only_if_named_as_the_audit(workbench, given):
    files = {"audit.jsonl": json.dumps({"id": "a", "text": TEXT, "annotations": []})}
    w = workbench(files=files, audit_path=None, **given)
    assert "--audit" in w.post("audit-decide", index=0, finished=True)[1]["error"]
    assert w.bench.audit_path.read_text() == files["audit.jsonl"]
    decide(workbench(files=files, **given), {}, finished=True)
    assert "ruledsl_audit" in w.bench.audit_path.read_text()


def test_an_audit_in_the_input_folder_is_no_input(workbench):
    w = workbench(inputs=["."], audit_path=None)
    decide(w, {0: "accepted"})
    again = workbench(inputs=["."], audit_path=None)
    assert again.bench.documents.ids == w.bench.documents.ids
    assert verdicts(decide(again, {1: "rejected"})) == "ar"


@pytest.mark.slow
@pytest.mark.parametrize("method", ["whisk", "lp2", None])
def test_pending_results_teach_nothing(tmp_path, method):
    store = AuditStore(tmp_path / "audit.jsonl")
    for number in range(8):
        words = [f"{100 + 37 * number + 211 * n}" for n in range(4)]
        text = "".join(f"Go to room {word} now. " for word in words) + f"It costs {number + 500} euros."
        starts = [text.index(word) for word in words]
        found = [span_label(text, "Room", start, start + len(word)) for start, word in zip(starts, words, strict=True)]
        store.mark(Document(number, text), "Room", *found[number % 4].extents()[0], found=found)
    learned = learn(store.path, method=method)
    found = learned.ruleset.extract("Go to room 412 now. Go to room 977 now. It costs 640 euros.").annotations
    assert [each.text for each in found] == ["412", "977"]
    with pytest.raises(ruledsl.Error, match="still to judge"):
        learn(store.path, method="bwi")
