import pytest

from ruledsl.limits import Limits
from ruledsl.shipped import shipped_file


def test_run_gives_what_the_rules_find(workbench):
    ran = workbench().call("run", index=0)
    assert ran["diagnostics"] == []
    assert [each["name"] for each in ran["files"] if not each["is_shipped"]] == ["main.rules", "posts.txt"]
    [mark] = ran["result"]["annotations"]
    assert (mark["type"], mark["text"], mark["rule"], mark["stage"]) == ("Person", "Ana Reyes", "names.person", "names")
    [job] = ran["result"]["templates"]
    assert job["slots"]["post"] == {"value": "treasurer", "start": 20, "end": 29}
    assert ran["template_types"] == [{"name": "Job", "is_hidden": False, "slots": ["person", "post"]}]


def test_drafts_count_and_are_not_kept(workbench):
    server = workbench()
    saved = (server.folder / "main.rules").read_text()
    drafts = {"main.rules": saved.replace('"named"', '("named" | "made")')}
    assert len(server.call("run", index=1, drafts=drafts)["result"]["templates"]) == 1
    assert server.call("run", index=1, drafts=drafts | {"posts.txt": "cook\n"})["result"]["templates"] == []
    assert server.call("run", index=1)["result"]["templates"] == []


def test_a_diagnostic_has_its_place_in_code_points_and_its_fix(workbench):
    server = workbench()
    draft = "# 🙂\n" + (server.folder / "main.rules").read_text().replace("post:@Post", "post:@Posts")
    ran = server.call("run", index=0, drafts={"main.rules": draft})
    [problem] = [each for each in ran["diagnostics"] if each["severity"] == "error"]
    assert (problem["file"], draft[problem["start"] : problem["end"]], problem["fix"]) == (
        "main.rules",
        "@Posts",
        "@Post",
    )
    assert "@Posts" in draft.split("\n")[problem["line"] - 1]
    assert ran["result"] is None
    assert "have errors" in server.post("explain", index=0, kind="link", drafts={"main.rules": draft})[1]["error"]


def test_hidden_types_come_on_request(workbench):
    server = workbench('hidden Part\nphase a { rule r: w:"Ana" -> Part{of = w} }\nphase b { rule r: Part -> Whole }')
    assert [each["type"] for each in server.call("run", index=0)["result"]["annotations"]] == ["Whole"]
    marks = server.call("run", index=0, hidden=True)["result"]["annotations"]
    assert [(each["type"], each["is_hidden"], each["features"]) for each in marks] == [
        ("Part", True, {"of": "Ana"}),
        ("Whole", False, {}),
    ]


def test_a_document_that_fails_is_a_message(workbench):
    server = workbench("phase p all { rule r: Word+ -> Stretch }", limits=Limits(annotations=5))
    ran = server.call("run", index=0)
    assert (ran["result"], "more than 5 annotations" in ran["error"]) == (None, True)
    assert len(server.call("run", index=2)["result"]["annotations"]) == 3


@pytest.mark.slow
def test_a_huge_document_is_a_message(workbench):
    server = workbench(documents=["word " * 100_001])
    shown = server.call("document", index=0)
    assert "500,005 characters" in shown["error"]
    assert len(shown["text"]) < 100_000
    assert server.call("run", index=0)["error"] == shown["error"]


def test_rules_that_need_functions_are_a_message(workbench):
    server = workbench("function odd(x)\nphase p { rule r: w:Word where odd(w) -> Odd }")
    assert "declare functions (odd)" in server.call("run", index=0)["error"]


STORY = "Lark Corp. hired Noor Haddad as chief executive. She succeeds Oskar Lind. Noor Haddad replaces Noor Berg."


def _at(piece, after=0):
    start = STORY.index(piece, after)
    return {"start": start, "end": start + len(piece)}


def _steps(reason):
    return [reason, *(step for each in reason.get("because", []) for step in _steps(each))]


@pytest.fixture
def starter(workbench):
    files = {each.name: each.read_bytes() for each in shipped_file("starter").iterdir() if each.is_file()}
    return workbench(files["hires.rules"], [STORY], files)


def test_explain_traces_the_one_thing_that_was_clicked(starter):
    lines = (starter.folder / "main.rules").read_text().split("\n")
    cases = [
        ({"kind": "annotation", "name": "Person", **_at("Noor Haddad", 30)}, "annotation", "rule person"),
        ({"kind": "template", "name": "Job-1"}, "template", "rule hired"),
        ({"kind": "slot", "name": "Job-1.post", **_at("chief executive")}, "slot", "rule hired"),
        ({"kind": "link", **_at("She")}, "entity", "coref Person"),
        ({"kind": "fact", "name": "replaces", "nth": 1}, "fact", "rule replaces"),
    ]
    for ask, kind, written in cases:
        [reason] = starter.call("explain", index=0, **ask)["found"]
        assert reason["kind"] == kind
        sources = [step["source"] for step in _steps(reason) if "source" in step]
        assert any(written in lines[each["line"] - 1] for each in sources if each["file"] == "main.rules"), ask
    assert "Noor Berg" in reason["says"]
    there = starter.call("explain", index=0, kind="text", **_at("Lark"))["found"]
    assert {"template", "annotation"} <= {each["kind"] for each in there}


@pytest.mark.slow
def test_why_not_suggests_names_that_it_can_answer(starter):
    names = [each["name"] for each in starter.call("why-not", index=0, **_at("She"))["suggestions"]]
    assert names[:4] == ["Job", "Company", "Person", "coref"]
    assert {"events.hired", "Job.post", "replaces", "merge.Job"} <= set(names)
    for name in names:
        assert starter.call("why-not", index=0, name=name, **_at("She"))["answers"]


def test_why_not_says_where_a_rule_stopped(workbench):
    server = workbench()
    [answer] = server.call("why-not", index=1, name="Job", start=6, end=35)["answers"]
    assert answer["source"]["file"] == "main.rules"
    assert (answer["misses"][0]["stopped_at"]["text"], answer["misses"][0]["expected"]) == ("made", ['"named"'])
    assert "did you mean `Job`" in server.post("why-not", index=1, name="Jobs")[1]["error"]


@pytest.mark.slow
def test_why_not_says_when_time_ran_out(starter, monkeypatch):
    monkeypatch.setattr("ruledsl.workbench.api.explain.MOST_SECONDS", -1)
    missed = starter.call("why-not", index=0, name="Job")
    assert (len(missed["answers"]), missed["untried"]) == (1, 1)
    assert "time ran out" in missed["answers"][0]["notes"][-1]


def test_the_editor_is_helped_with_drafts(workbench):
    server = workbench()
    draft = "# 🙂\n" + (server.folder / "main.rules").read_text()
    at = {"name": "main.rules", "offset": draft.index("post:@Post") + 7, "drafts": {"main.rules": draft}}
    assert "treasurer" in str(server.call("hover", **at)["lines"])
    assert server.call("definition", **at)["line"] == 2
    assert server.call("hover", **at | {"offset": 10**6}) is server.call("definition", **at | {"name": "no"}) is None
    typed = draft + "phase more { rule r: @Po"
    offered = server.call("complete", name="main.rules", text=typed, offset=len(typed))
    assert ("@Post", len(typed) - 3) in [(each["label"], each["start"]) for each in offered]


def test_format_lays_rules_out_or_names_the_fault(workbench):
    server = workbench()
    assert server.call("format", name="a.rules", text='define   A="a"') == {"text": 'define A = "a"\n'}
    assert "line 2" in server.post("format", name="a.rules", text="\nphase {")[1]["error"]


def test_bad_requests_are_messages(workbench):
    server = workbench()
    cases = [
        ("nothing", {}, 404),
        ("document", {}, 400),
        ("document", {"index": -1}, 400),
        ("document", {"index": 10**30}, 400),
        ("documents", {"limit": 10**6}, 400),
        ("run", {"drafts": {"main.rules": 1}}, 400),
        ("run", {"drafts": {"main.rules": "\ud800"}}, 400),
        ("explain", {"index": 0, "kind": "link", "start": 5, "end": 500}, 400),
        ("explain", {"index": 0, "kind": "annotation", "name": "Nothing"}, 400),
    ]
    for name, ask, expected in cases:
        status, answer = server.post(name, **ask)
        assert (status, bool(answer["error"])) == (expected, True), (name, ask)
