"""Selections become tests and entries, and marks become rules."""

import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from ruledsl.text.folding import collapse, join_key

LISTS = """\
use starter.hires
gazetteer @Short { "a" }
gazetteer @Tall {
  "a"{n = 1},  # first
  "b"{n = 2}   # last
}
gazetteer @Empty {}
gazetteer @Lines from "lines.txt"
gazetteer @Table from "table.csv"
phase p all { rule r: @Short | @Tall | @Empty | @Lines | @Table -> Hit }
"""
FILES = {"lines.txt": "a\n", "table.csv": "name;size\na;1\nb;2\n"}


@pytest.mark.parametrize(
    ("name", "entry", "file", "expected"),
    [
        ("@Short", "new\n one", "main.rules", '{ "a", "new one" }'),
        ("Tall", "c", "main.rules", '"b"{n = 2},\n  "c"   # last'),
        ("@Empty", "c", "main.rules", '{ "c"}'),
        ("@Lines", "c, d", "lines.txt", "a\nc, d\n"),
        ("@Table", "c; d", "table.csv", 'b;2\n"c; d";\n'),
        ("@Table", "=1+1", "main.rules", 'extend @Table { "=1+1" }'),
        ("@New", 'a "b"', "main.rules", 'gazetteer @New { "a \\"b\\"" }'),
    ],
)
def test_an_entry_goes_where_its_list_is(workbench, name, entry, file, expected):
    edit = workbench(LISTS, files=FILES).call("add-entry", list=name, entry=entry)
    assert (edit["file"], expected in edit["text"]) == (file, True)


def test_an_entry_that_is_there_is_refused(workbench):
    assert workbench().post("add-entry", list="@Post", entry="chairman") == (
        400,
        {"error": '`@Post` already has "chairman"'},
    )


@pytest.mark.slow
def test_any_text_stays_text(workbench):
    w = workbench(LISTS, files=FILES)

    @settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.text("ab \"\\#=,;{}/'\t\n\x1b😀", min_size=1, max_size=8), st.sampled_from(["@Tall", "@Lines", "@Table"]))
    @example('x" } phase evil { rule r: "y', "@Tall")
    def check(entry, name):
        assume(join_key(entry).strip("\x1b ") not in ("", "a", "b"))
        edit = w.call("add-entry", list=name, entry=entry)
        rules = w.bench.ruleset({edit["file"]: edit["text"]})
        assert len(rules.program.stages) == len(w.bench.ruleset({}).program.stages)
        assert join_key(entry) in [join_key(each.text) for each in rules.extract(collapse(entry)).annotations]

    check()


def test_a_selection_becomes_a_test_that_passes_and_can_fail(workbench):
    rules = 'input Zone\nphase p { rule r: "on" d:TitleWord (inside Zone) -> Day{said = document.date} on d }'
    text = 'First this. He said "go\\" on\nMonday # now. Then more.'
    record = {"id": "a", "text": text, "date": "2020-01-02", "other": 1}
    w = workbench(rules, [record | {"annotations": [{"type": "Zone", "start": 0, "end": len(text)}]}])
    sample = w.call("sample", index=0, start=text.index("Monday"), end=text.index(" #"))
    assert sample["text"] == 'He said "go\\" on\nMonday # now.'
    assert sample["givens"][0] == 'given date = "2020-01-02"'
    day = 'Day{said = "2020-01-02"} "Monday"'
    assert {"written": day, "is_selected": True} in sample["findings"]
    edit = w.call("add-test", name='a "day"', text=sample["text"], steps=[*sample["givens"], f"expect {day}"])
    assert [each["failures"] for each in w.call("tests", drafts={"main.rules": edit["text"]})] == [[]]
    [broken] = w.call("tests", drafts={"main.rules": edit["text"].replace('r: "on"', 'r: "in"')})
    assert broken["failures"][0]["actual"][0] == "found no Day at all"


NOTES = [
    "Take 20 mg of lisinopril for 30 days.\nAlso 5 mg of amlodipine.",
    "She is 64 and takes 500 mg of metformin.",
    "Room 12 got 2 visits. Give 75 mg at 8.",
    "Start 10 mg tonight, and call in 3 weeks.",
]


def proposed(w, **ask):
    job = w.call("learn", type="Dose", **ask)
    while (news := w.call("learn-status", **job))["status"]["state"] == "running":
        pass
    return news["status"]["error"] or news["found"]["rules"]


@pytest.mark.slow
def test_three_marks_give_a_rule_that_finds_the_unmarked(workbench):
    w = workbench(documents=NOTES)
    for index, dose in enumerate(["20 mg", "500 mg", "75 mg"]):
        w.call("mark", index=index, type="Dose", start=(start := NOTES[index].index(dose)), end=start + len(dose))
    rule = proposed(w)[0]
    assert (rule["right"], rule["wrong"]) == (3, 0)
    assert [(hit["index"], hit["text"]) for hit in rule["hits"] if hit["verdict"] == "new"] == [
        (0, "5 mg"),
        (3, "10 mg"),
    ]

    drafts = {"main.rules": w.call("add-rule", type="Dose", pattern=rule["pattern"], note="a\nb")["text"]}
    drafts = {"main.rules": w.call("add-rule", type="Dose", pattern='it:(Number "weeks")', drafts=drafts)["text"]}
    assert drafts["main.rules"].count("phase learned_Dose") == 1
    found = w.call("run", index=3, drafts=drafts)["result"]["annotations"]
    assert [each["text"] for each in found if each["type"] == "Dose"] == ["10 mg", "3 weeks"]
    assert proposed(w, drafts=drafts) == []
    assert "captures nothing as `it`" in proposed(w, patterns=["Number"])
