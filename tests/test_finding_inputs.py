"""Folders, globs, ids, earlier results, progress and missing extras."""

import bz2
import gzip
import lzma
import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
from sample_tables import parquet

import ruledsl
from ruledsl.documents import Unread
from ruledsl.formats.inputs import InputOptions, Progress, find_inputs, read_documents, read_or_leave

RULES = 'template Seen { word: text } phase p { rule r: w:"lark" -> Organization, Seen{word = w} }'


@pytest.fixture
def write(cli):
    def files(contents):
        for name, content in contents.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())

    files({"r.rules": RULES})
    return files


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        (["in"], ["a", "b[1]", "b1", "sub/a", "sub/deep/c"]),
        (["in/*.txt"], ["a", "b1", "b[1]"]),
        (["in/**/*.txt"], ["a", "b1", "b[1]", "sub/a"]),
        (["in/**"], ["a", "b1", "b[1]", "sub/a", "sub/deep/c"]),
        (["in/s*"], ["sub/a", "sub/deep/c"]),
        (["in/b[1].txt"], ["b[1]"]),
        (["in/b[0-9].txt"], ["b1"]),
        (["odd[1]/*.txt"], ["d"]),
        (["in/a.txt", "in/sub"], ["in/a.txt", "in/sub/a.txt", "deep/c"]),
        (["in/a.txt", "in/a*"], ["in/a.txt"]),
    ],
)
def test_what_arguments_give(write, arguments, ids):
    names = [
        "a.txt",
        "b[1].txt",
        "b1.txt",
        "sub/a.txt",
        "sub/deep/c.TXT.GZ",
        ".hidden",
        "~$a.docx",
        "_SUCCESS",
        "x.rules",
        "a.ann",
        "annotation.conf",
    ]
    write({f"in/{name}": "Lark" for name in names} | {"odd[1]/d.txt": "Lark"})
    assert sorted(document.id for document in ruledsl.read(arguments)) == sorted(ids)


def test_a_glob_that_matches_nothing(write, cli):
    write({"a.txt": "Lark"})
    assert cli("run", "r.rules", "*.csv").exit_code == 2
    ran = cli("run", "r.rules", "a.txt", "*.csv")
    assert (ran.exit_code, "cannot read *.csv" in ran.stderr) == (1, True)


def test_the_project_file_has_globs_and_columns(write, cli):
    settings = 'rules = "r.rules"\ninput = "in/**/*.txt"\ninput_format = "csv"\ntext_column = "b"\nid_column = "k"'
    write({"ruledsl.toml": settings, "in/x/a.txt": "k,a,b\nK1,no,Lark\n"})
    assert "<SEEN-K1-1>" in cli("run").stdout
    assert cli("grep", '"lark"').stdout.startswith("K1:1")
    assert cli("run", "--text-column", "a").stdout == ""


@pytest.mark.parametrize(
    "name", ["o.jsonl", "o.jsonl.gz", "o.txt", "o.csv", "o.html", "o.parquet", "o.sqlite", "o.xml"]
)
def test_a_second_run_does_not_read_the_first_one(write, cli, name):
    write({"in/a.txt": "Lark"})
    for _ in range(2):
        ran = cli("run", "r.rules", "in", "-o", f"in/{name}")
        assert (ran.exit_code, ran.stderr.count("1 document in"), "warning" in ran.stderr) == (0, 1, False)
    if name != "o.xml":
        ran = cli("run", "r.rules", "in", "-o", "in/other.jsonl")
        assert (ran.exit_code, "1 document in" in ran.stderr, f"{name} is passed over" in ran.stderr) == (0, True, True)


def test_documents_in_the_folder_are_never_overwritten(write, cli):
    write({"in/a.txt": "Lark", "in/b.csv": "\ufeffdocument_id,text\n1,Lark\n"})
    assert cli("run", "r.rules", "in", "-o", "in/b.csv").exit_code == 2
    assert [document.id for document in ruledsl.read("in")] == ["a", "1"]


def test_progress_ends_at_the_stored_size(write):
    write({"in/a.txt": "Lark", "in/b.jsonl.gz": gzip.compress(b'{"text": "Lark"}\n' * 99)})
    write({"in/c.parquet": parquet({"text": ["Lark"]})})
    files, progress = find_inputs(["in"]), Progress()
    seen = [progress.bytes_read for _ in read_documents(files, ruledsl.Limits(), print, progress=progress)]
    assert (seen == sorted(seen), seen[0], max(seen)) == (True, 4, files.total_bytes())
    assert progress.bytes_read == files.total_bytes() == sum(file.stat().st_size for file in Path("in").iterdir())


def test_a_missing_extra_is_said_once(write, cli, monkeypatch):
    write({f"in/{number}.xlsx": "x" for number in range(30)})
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    ran = cli("run", "r.rules", "in")
    assert (ran.exit_code, ran.stderr.count('pip install ".[excel]"'), "and 29 more" in ran.stderr) == (2, 1, True)
    write({"in/a.txt": "Lark"})
    ran = cli("run", "r.rules", "in")
    assert (ran.exit_code, ran.stderr.count("pip install"), "<SEEN-a-1>" in ran.stdout) == (1, 1, True)


def test_read_raises_unless_told_otherwise(write):
    write({"a.jsonl": '{"text": 5}'})
    with pytest.raises(ruledsl.DocumentError, match=r"a\.jsonl:1"):
        list(ruledsl.read(Path("a.jsonl")))
    with pytest.raises(ruledsl.UsageError, match="no input format `xls`"):
        ruledsl.read("a.jsonl", format="xls")


def test_workers_share_the_reading_of_slow_formats(write, cli):
    write({f"in/{number:02}.html": f"<p>Lark {number}</p>" for number in range(30)} | {"in/15.html": b"\0\1\2" * 99})
    left = read_or_leave(find_inputs(["in"]), ruledsl.Limits(), print, InputOptions(), None)
    assert sum(isinstance(item, Unread) for item in left) == 29
    alone, shared = (cli("run", "r.rules", "in", "--jobs", jobs) for jobs in (1, 2))
    assert (shared.exit_code, shared.stdout, shared.stdout.count("<SEEN")) == (1, alone.stdout, 29)
    assert "cannot read in/15.html" in shared.stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_line_from_a_pipe_is_read_before_the_next_is_written(write):
    os.mkfifo("pipe")
    was_read, waits = threading.Event(), []

    def feed():
        with open("pipe", "wb", 0) as pipe:
            pipe.write(b'{"text": "One"}\n')
            waits.append(was_read.wait(20))
            pipe.write('{"text": "Zoë"}\n'.encode())

    threading.Thread(target=feed, daemon=True).start()
    documents = ruledsl.read("pipe")
    assert next(documents).text == "One"
    was_read.set()
    assert ([document.text for document in documents], waits) == (["Zoë"], [True])


def test_an_answer_key_beside_its_texts_is_no_document(write, cli):
    key = ";;; a remark\n\n0.  MESSAGE: ID    DEV-MUC3-9001\n"
    write({"in/texts": "DEV-MUC3-9001 (X)\n\nA lark.\n", "in/key.v1.gz": gzip.compress(key.encode())})
    ran = cli("run", "r.rules", "in")
    assert "key.v1.gz is passed over" in ran.stderr
    assert "1 document in" in ran.stderr
    assert "would destroy it" in cli("run", "r.rules", "in", "-o", "in/key.v1.gz").stderr


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.rtf", "is RTF"), ("a.bz2", "not by gzip"), ("a.xz", "not by gzip"), ("a.zip", "a zip"), ("a.tar.gz", "a tar")],
)
def test_a_format_that_is_not_read_is_named(write, cli, name, cause):
    write(
        {"in/a.txt": "lark", "a.rtf": r"{\rtf1 lark}", "a.bz2": bz2.compress(b"lark"), "a.xz": lzma.compress(b"lark")}
    )
    for kind in ("zip", "gztar"):
        shutil.make_archive("a", kind, "in")
    ran = cli("run", "r.rules", name)
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert cause in ran.stderr
