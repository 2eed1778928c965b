import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ruledsl
from ruledsl.documents import Document
from ruledsl.evaluate.gold import read_gold
from ruledsl.workbench.audit import AuditStore
from ruledsl.workbench.audit.labels import Label, span_label

FIXTURE = Path(__file__).parents[1] / "fixtures" / "audit-0.4.0.jsonl"
STORY = Document("a", "😀 Ana met Bob in Lima.\r\nBob\u2028left.", {"date": "2021-03-04"})
OTHERS = [Document("a", "Another text, of the same id."), Document(7, "Eva met Olu at noon.")]
EXTENTS = [(2, 5), (10, 13), (2, 13)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "audit.jsonl"


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def extents(part):
    return {(span.type, span.start, span.end) for span in part.spans or ()}


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(
            st.booleans(),
            st.integers(0, 2),
            st.sampled_from("AB"),
            st.sampled_from(EXTENTS),
            st.sampled_from([True, False, None]),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_the_file_is_always_the_latest_decisions_of_two_stores(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("audit") / "audit.jsonl"
    stores, documents, expected = (AuditStore(path), AuditStore(path)), [STORY, *OTHERS], {}
    for who, number, kind, extent, is_right in steps:
        stores[who].mark(documents[number], kind, *extent, is_right=is_right)
        expected.setdefault(documents[number].text, {})[kind, *extent] = is_right
        assert [(each.text, extents(each), extents(each.rejected)) for each in read_gold(path)] == [
            (text, *({key for key, it in marks.items() if it is side} for side in (True, False)))
            for text, marks in expected.items()
        ]


@settings(max_examples=20)
@given(st.lists(st.lists(st.tuples(st.sampled_from(EXTENTS), st.sampled_from(["accepted", "rejected", "pending"])))))
def test_undoing_goes_back_through_every_state(batches):
    sheet, history = AuditStore(Path("absent.jsonl")).sheet(STORY), []
    for batch in batches:
        before = sheet.record()
        history.append((before, sheet.decide((span_label(STORY.text, "A", *at), it) for at, it in batch)))
    for before, undo in reversed(history):
        sheet.decide(undo)
        assert sheet.record() == before


def test_stores_that_write_at_once_lose_nothing(path):
    def work(kind):
        store = AuditStore(path)
        for end in range(1, 16):
            store.mark(STORY, kind, 0, end)

    threads = [threading.Thread(target=work, args=(kind,)) for kind in "AB"]
    for action in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            action(thread)
    assert len(records(path)[0]["annotations"]) == 30


def test_a_line_added_during_a_decision_is_kept(path):
    store, theirs = AuditStore(path), [b'{"id": "z", "text": "Z", "annotations": []}\n']

    def edit(sheet):
        with path.open("ab") as file:
            file.write(theirs.pop() if theirs else b"")
        sheet.decide([(span_label(STORY.text, "A", 2, 5), "accepted")])

    store.edit(STORY, edit)
    assert [each["id"] for each in records(path)] == ["z", "a"]


def test_what_others_wrote_is_kept(path):
    span = {"type": "Person", "start": 0, "end": 3, "by": "kim"}
    line = {"id": "7", "text": OTHERS[1].text, "batch": [1], "annotations": [span], "templates": {"type": "T", "x": 1}}
    other = b'{ "id":"q",  "text":"caf\\u00e9", "annotations":[], "n": 1.50 }\n\n'
    path.write_bytes(other + json.dumps(line).encode())
    store = AuditStore(path)
    store.mark(OTHERS[1], "Person", 0, 3, is_right=False)
    store.mark(OTHERS[1], "Person", 0, 3)
    assert path.read_bytes().startswith(other)
    audit = {"version": 1, "finished": True}
    assert json.loads(path.read_bytes()[len(other) :]) == line | {
        "templates": [line["templates"]],
        "ruledsl_audit": audit,
    }


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (b'{"id": "b", "text": "cut', "audit.jsonl:2: expected one JSON object a line"),
        (b'{"text": "b", "annotations": [{"type": "A", "start": 0, "end": 9}]}', "audit.jsonl:2: annotation 1"),
        (b'{"text": "b", "ruledsl_audit": {"version": 2}}', "its version is 2"),
        (b'{"text": "b", "ruledsl_audit": {"version": 1, "rejected": {"annotations": [3]}}}', "audit.jsonl:2"),
        (b"\0\1\2\0\0\0", "audit.jsonl"),
    ],
)
def test_a_damaged_file_is_reported_and_left(path, damage, message):
    store = AuditStore(path)
    store.mark(STORY, "A", 2, 5)
    good = path.read_bytes()
    path.write_bytes(good + damage)
    with pytest.raises(ruledsl.Error, match=message):
        store.mark(STORY, "A", 10, 13)
    assert path.read_bytes() == good + damage
    path.write_bytes(good)
    store.mark(STORY, "A", 10, 13)
    assert len(records(path)[0]["annotations"]) == 2


def test_a_changed_text_loses_nothing(path):
    store = AuditStore(path)
    store.mark(STORY, "Person", 2, 5)
    store.mark(STORY, "Place", 17, 21, is_right=False)
    job = Label("templates", {"type": "Job", "slots": {"who": [{"value": "Bob", "start": 10, "end": 13}]}})
    store.edit(STORY, lambda sheet: sheet.decide([(job, "accepted")]))
    [earlier] = records(path)
    changed = Document("a", "News: " + STORY.text.replace("Ana", "Eve"))
    store.mark(changed, "Person", 8, 11)
    assert records(path)[0] == earlier
    assert store.carry_over(changed) == 2
    [line] = records(path)
    assert [each["text"] for each in line["annotations"]] == ["Eve"]
    assert line["templates"][0]["slots"]["who"] == [{"value": "Bob", "start": 16, "end": 19}]
    assert line["ruledsl_audit"]["rejected"]["annotations"] == [
        {"type": "Place", "start": 23, "end": 27, "text": "Lima"}
    ]
    assert line["ruledsl_audit"]["earlier"] == [earlier]


def test_a_file_of_version_0_4_0_opens_whole(path):
    path.write_bytes(FIXTURE.read_bytes())
    store = AuditStore(path)
    sheets = [store.sheet(each.as_document()) for each in store.labelled()]
    assert [(it.is_finished, len(it.accepted), len(it.rejected), len(it.pending)) for it in sheets] == [
        (True, 2, 2, 0),
        (False, 1, 1, 2),
    ]
    first = store.labelled()[0]
    assert (first.metadata, first.zones) == ({"date": "2021-03-04"}, [("Headline", 0, 9, {})])
    for sheet in sheets:
        store.edit(sheet.document, lambda _: None)
    assert records(path) == records(FIXTURE)


WRITER = """
import itertools, pathlib, sys
from ruledsl.documents import Document
from ruledsl.workbench.audit import AuditStore
store = AuditStore(pathlib.Path(sys.argv[1]))
for number in itertools.count(int(sys.argv[2])):
    store.mark(Document(number, "word " * 20000), "A", 0, 4)
    print(number, flush=True)
"""


@pytest.mark.slow
def test_a_killed_writer_leaves_every_acknowledged_decision(path):
    acknowledged = set()
    for first, count in ((0, 3), (1000, 11), (2000, 24)):
        with subprocess.Popen([sys.executable, "-P", "-c", WRITER, path, str(first)], stdout=subprocess.PIPE) as writer:
            acknowledged |= {int(writer.stdout.readline()) for _ in range(count)}
            os.kill(writer.pid, signal.SIGKILL)
            acknowledged |= set(map(int, writer.stdout))
        assert acknowledged <= {each.id for each in read_gold(path) if each.spans}
    AuditStore(path).mark(STORY, "A", 2, 5)
    assert os.listdir(path.parent) == [path.name]
