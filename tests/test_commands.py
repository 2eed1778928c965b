"""`init`, `compile`, `run`, `check` and `test`, with good input and bad."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

STORY = "Lark Corp. hired Noor Renée as chief executive."
MUC = """\
<JOB-story7-1> :=
    PERSON: <PERSON-story7-1>
    COMPANY: <COMPANY-story7-1>
    POST: "chief executive"
    STATUS: CURRENT
<PERSON-story7-1> :=
    NAME: "Noor Renée"
<COMPANY-story7-1> :=
    NAME: "Lark Corp."
"""
RECORD = json.dumps({"id": "story7", "text": STORY}, ensure_ascii=False) + "\n"
BINARY = bytes(range(256)) * 4


@pytest.fixture
def project(cli):
    assert cli("init").exit_code == 0
    return cli


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def ids(result):
    return [json.loads(line)["id"] for line in result.stdout.splitlines()]


def test_a_new_project_compiles_runs_and_passes(project):
    assert [project(command).exit_code for command in ("check", "test", "compile")] == [0, 0, 0]
    assert Path("hires.rulec").exists()
    assert 'NAME: "Marta Oyelaran"' in project("run").stdout


def test_init_replaces_nothing(cli):
    write("hires.rules", "mine")
    assert cli("init").exit_code == 2
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("hires.rules", "mine")]


def test_a_project_never_runs_stale_rules(project):
    project("compile")
    write("first_names.csv", "name,gender\nOskar,m\n")
    assert "Marta" not in project("run").stdout
    Path("hires.rules").unlink()
    assert "Marta" in project("run").stdout


def test_a_project_is_found_from_below_and_in_pyproject(project, monkeypatch):
    expected = project("run").stdout
    write("pyproject.toml", "[tool.ruledsl]\n" + Path("ruledsl.toml").read_text())
    Path("ruledsl.toml").unlink()
    monkeypatch.chdir("texts")
    assert project("run").stdout == project("run", "harbour.txt").stdout == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[("story7.txt", STORY.encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")],
        *[("in.jsonl", RECORD.encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")],
        ("in.jsonl", "\r\n" + RECORD.replace("\n", "\r\n\r\n")),
        ("story7.txt.gz", gzip.compress(STORY.encode())),
        ("in.jsonl.gz", gzip.compress(RECORD.encode())),
    ],
    ids=lambda each: each if isinstance(each, str) and "\n" not in each else "",
)
def test_every_form_of_a_document_gives_the_same_templates(project, name, content):
    write(name, content)
    result = project("run", "hires.rules", name)
    assert (result.exit_code, result.stdout) == (0, MUC)


def test_standard_input(project):
    assert project("run", "hires.rules", "-", stdin=RECORD).stdout == MUC
    assert project("run", "hires.rules", "-", stdin=STORY).stdout == MUC.replace("story7", "stdin")


def test_an_id_cannot_break_the_muc_format(project):
    record = json.dumps({"id": "a>\n\x1b[2J", "text": STORY})
    assert project("run", "hires.rules", "-", stdin=record).stdout == MUC.replace("story7", "a___[2J")


def test_offsets_count_the_text_as_saved(project):
    write("a.txt", "\r\n\r\n" + STORY)
    [company, _] = json.loads(project("run", "hires.rules", "a.txt", "--format", "jsonl").stdout)["annotations"]
    assert (company["start"], company["end"]) == (4, 14)


def test_documents_keep_their_order_and_get_distinct_ids(project):
    for name in ("in/b.txt", "in/a.txt", "in/sub/a.txt", "in/.hidden", "other/b.txt"):
        write(name, STORY)
    assert ids(project("run", "hires.rules", "in", "--format", "jsonl")) == ["a", "b", "sub/a"]
    assert ids(project("run", "hires.rules", "other/b.txt", "in/b.txt", "--format", "jsonl")) == [
        "other/b.txt",
        "in/b.txt",
    ]


def test_jobs_do_not_change_the_output(project):
    write("in.jsonl", RECORD * 900)
    assert project("run", "hires.rules", "in.jsonl", "--jobs", "2").stdout == MUC * 900


def test_bad_documents_are_named_and_the_rest_are_processed(project):
    write("in.jsonl", f'{RECORD}{{"id": 2, "text": \n{{"id": 3}}\n[4]\n{RECORD}')
    write("cut.txt.gz", gzip.compress(STORY.encode())[:-12])
    write("image.txt", BINARY)
    result = project("run", "hires.rules", "missing.txt", "cut.txt.gz", "image.txt", "in.jsonl", "-o", "out.muc")
    assert result.exit_code == 1
    assert Path("out.muc").read_text(encoding="utf-8") == MUC * 2
    for place in (
        "missing.txt",
        "cut.txt.gz",
        "image.txt",
        "in.jsonl:2",
        "in.jsonl:3",
        "in.jsonl:4",
        "6 documents failed",
    ):
        assert place in result.stderr


def test_an_empty_document_is_pointed_out(project):
    write("empty.txt", "")
    result = project("run", "hires.rules", "empty.txt")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "empty.txt is empty" in result.stderr


@pytest.mark.parametrize(
    ("name", "change", "arguments", "exit_code", "message"),
    [
        ("hires.rules", lambda old: old.replace(b"->", b"", 1), ["hires.rules", "texts"], 1, "hires.rules:"),
        ("hires.rules", lambda old: old.replace(b"first_names", b"gone"), ["hires.rules", "texts"], 1, "gone.csv"),
        ("hires.rules", lambda old: b"", ["hires.rules", "texts"], 1, "empty"),
        ("hires.rules", lambda old: BINARY, ["hires.rules", "texts"], 1, "text"),
        ("first_names.csv", lambda old: BINARY, ["hires.rules", "texts"], 1, "first_names.csv"),
        ("hires.rulec", lambda old: old[:-100], ["hires.rulec", "texts"], 2, "truncated"),
        ("hires.rulec", lambda old: old.replace(b"CURRENT", b"CURRANT"), ["hires.rulec", "texts"], 2, "altered"),
        ("hires.rulec", lambda old: b"", ["hires.rulec", "texts"], 2, "empty"),
        ("hires.rulec", lambda old: BINARY, ["hires.rulec", "texts"], 2, "not a compiled ruleset"),
        ("texts/harbour.txt", lambda old: BINARY, [], 1, "harbour.txt"),
        ("ruledsl.toml", lambda old: old.replace(b"input", b"inptu"), [], 2, "inptu"),
        ("ruledsl.toml", lambda old: b"rules = ", [], 2, "ruledsl.toml"),
        ("ruledsl.toml", lambda old: old, ["gone.rules", "texts"], 2, "gone.rules"),
        ("ruledsl.toml", lambda old: old, ["hires.rules", "gone"], 2, "gone"),
        ("ruledsl.toml", lambda old: old, ["hires.rules"], 2, "no INPUT"),
        ("ruledsl.toml", lambda old: old, ["--limit", "annotations=1"], 1, "names."),
    ],
)
def test_a_failed_run_says_why_and_leaves_the_output(project, name, change, arguments, exit_code, message):
    project("compile")
    write(name, change(Path(name).read_bytes()))
    write("out.muc", "precious")
    before = sorted(os.listdir())
    result = project("run", *arguments, "-o", "out.muc")
    assert (result.exit_code, result.stdout) == (exit_code, "")
    assert message in result.stderr
    assert (Path("out.muc").read_text(), sorted(os.listdir())) == ("precious", before)


@pytest.mark.parametrize("command", ["run", "compile"])
@pytest.mark.parametrize("name", ["hires.rules", "first_names.csv", "texts/harbour.txt"])
def test_output_never_replaces_what_is_read(project, command, name):
    before = Path(name).read_bytes()
    assert project(command, "-o", name).exit_code == 2
    assert Path(name).read_bytes() == before


def test_a_failed_test_shows_what_was_found(project):
    write("hires.rules", Path("hires.rules").read_text().replace('replaces("Noor Haddad"', 'replaces("Imani"'))
    result = project("test")
    assert result.exit_code == 1
    assert 'replaces("Noor Haddad", "Oskar Lind")' in result.stdout


def test_a_closed_pipe_ends_quietly(project):
    write("in.jsonl", RECORD * 2_000)
    command = [sys.executable, "-m", "ruledsl", "run", "hires.rules", "in.jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"<JOB-story7-1> :=\n"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0


def test_a_test_sees_hidden_facts(cli):
    rules = 'hidden seen  phase p { rule r: n:Number -> seen(n) }  test "t" { text "7"  expect %s seen("7") }'
    for denial, exit_code in (("", 0), ("no", 1)):
        write("a.rules", rules % denial)
        assert cli("test", "a.rules").exit_code == exit_code
