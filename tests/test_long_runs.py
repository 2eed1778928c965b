"""Runs that are interrupted, resumed, watched on a terminal, or that lose a worker."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import ruledsl
from ruledsl.formats.writers.choice import FORMATS

RULES = 'template Sale { item: text }  phase p { rule r: "sold" i:Word -> Sale{item = i}, Item on i }'
JOURNAL = Path(".out.partial")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, terminals and /proc")


def records(first, last):
    return "".join(json.dumps({"id": n, "text": f"We sold item{n}."}) + "\n" for n in range(first, last))


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()} if path.is_dir() else path.read_bytes()


@pytest.fixture
def run(cli):
    Path("r.rules").write_text(RULES)
    Path("in.jsonl").write_text(records(0, 5) + "{broken\n" + records(5, 30))
    return lambda *more: cli("run", "r.rules", "in.jsonl", "-o", "out", *more)


@pytest.fixture
def interrupt(run, monkeypatch):
    """Runs until Ctrl-C comes at the document with this id."""

    def until(last, *more):
        process = ruledsl.Ruleset.process

        def interrupted(rules, document):
            if document.id == last:
                raise KeyboardInterrupt
            return process(rules, document)

        with monkeypatch.context() as patch:
            patch.setattr(ruledsl.Ruleset, "process", interrupted)
            result = run(*more)
        assert result.exit_code == 130
        return result

    return until


@pytest.mark.parametrize("form", FORMATS)
def test_a_resumed_run_gives_what_a_whole_one_does(run, interrupt, cli, form):
    assert "--resume" in interrupt(10, "--format", form).stderr
    interrupt(20, "--format", form, "--resume")
    assert not Path("out").exists()
    resumed = run("--format", form, "--resume")
    assert (resumed.exit_code, resumed.stderr.count("in.jsonl:6")) == (1, 1)
    assert re.search(r"30 documents \(20 resumed\) in .*: 30 annotations, 0 facts, 30 templates", resumed.stderr)
    cli("run", "r.rules", "in.jsonl", "-o", "whole", "--format", form)
    assert contents(Path("out")) == contents(Path("whole"))
    assert not JOURNAL.exists()


def test_a_journal_cut_anywhere_loses_and_doubles_nothing(run, interrupt):
    run()
    expected = Path("out").read_bytes()
    interrupt(20)
    journal = JOURNAL.read_bytes()
    for size in range(0, len(journal), 97):
        JOURNAL.write_bytes(journal[:size] + b"\0" * (size % 2 * 50))
        run("--resume")
        assert Path("out").read_bytes() == expected


@pytest.mark.parametrize(
    ("name", "old", "new", "more", "message"),
    [
        ("r.rules", "sold", "bought", [], "other rules"),
        ("r.rules", "", "", ["--format", "jsonl"], "another format"),
        ("in.jsonl", "item3", "item4", [], "changed, at in.jsonl:4"),
        ("in.jsonl", "{broken", '{"text": ""}', [], "changed, at in.jsonl:6"),
        ("in.jsonl", records(8, 30), "", [], "changed, at its end"),
    ],
)
def test_another_run_is_not_resumed(run, interrupt, name, old, new, more, message):
    interrupt(10)
    journal = JOURNAL.read_bytes()
    Path(name).write_text(Path(name).read_text().replace(old, new))
    result = run("--resume", *more)
    assert (result.exit_code, JOURNAL.read_bytes(), Path("out").exists()) == (2, journal, False)
    assert message in result.stderr
    assert "resumed" not in run(*more).stderr


def test_resume_needs_a_file_but_no_earlier_run(run, cli):
    assert cli("run", "r.rules", "in.jsonl", "--resume").exit_code == 2
    assert "no interrupted run" in run("--resume").stderr
    assert Path("out").read_text().count("<SALE") == 30


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job ignores it


@pytest.fixture
def start(run):
    """Starts a run on standard input, and returns once it has done some documents and is waiting for more."""
    started = []

    def starting(*more, **streams):
        command = [sys.executable, "-m", "ruledsl", "run", "r.rules", "-", "-o", "out", *more]
        streams = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        started.append(process := subprocess.Popen(command, start_new_session=True, preexec_fn=heed_ctrl_c, **streams))
        process.stdin.write(PADDED.encode())
        process.stdin.flush()
        wait_until(lambda: JOURNAL.exists() and b"item0" in JOURNAL.read_bytes())
        return process

    yield starting
    for process in started:
        with suppress(ProcessLookupError), process:
            os.killpg(process.pid, signal.SIGKILL)


PADDED = records(0, 1000).replace('."', "." + " " * 1500 + '"')


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def workers_of(process):
    found = [process.pid]
    for pid in found:  # where they are started by a server, they are its children
        found += map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
    return found[-2:]


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    return False


@on_linux
@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, getattr(signal, "SIGKILL", 0))])
def test_a_stopped_process_leaves_no_workers_and_is_resumed(start, cli, send, number):
    process = start("--jobs", "2")
    workers = workers_of(process)
    assert "another run" in cli("run", "r.rules", "in.jsonl", "-o", "out").stderr
    send(process.pid, number)
    assert b"Traceback" not in process.stderr.read()
    process.wait()
    wait_until(lambda: not any(map(is_running, workers)))
    assert "resumed)" in cli("run", "r.rules", "-", "-o", "out", "--resume", stdin=PADDED).stderr
    assert Path("out").read_text() == cli("run", "r.rules", "-", stdin=PADDED).stdout


@on_linux
def test_a_killed_worker_is_reported_and_costs_no_document(start, cli):
    process = start("--jobs", "2")
    os.kill(workers_of(process)[0], signal.SIGKILL)
    _, errors = process.communicate(PADDED.encode())
    assert re.search(rb"a worker process died; .*\(document \d+\)", errors)
    assert Path("out").read_text() == cli("run", "r.rules", "-", stdin=PADDED * 2).stdout


@on_linux
def test_a_terminal_shows_progress_and_then_the_summary(start, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = os.openpty()
    process = start(stderr=terminal)
    os.close(terminal)
    count = 1000
    while not select.select([screen], [], [], 0.1)[0] and count < 1300:  # until the bar appears
        process.stdin.write(b'{"text": "One more."}\n')
        process.stdin.flush()
        count += 1
    process.stdin.close()
    shown = b""
    with suppress(OSError), open(screen, "rb", 0) as reader:
        while more := reader.read(4096):
            shown += more
    assert re.search(rb"documents, [\d,]+ a second.*%b documents in" % f"{count:,}".encode(), shown, re.DOTALL)


def test_results_do_not_change_when_the_words_are_forgotten():
    rules = ruledsl.compile('gazetteer @Fruit fuzzy 1 { "apple" }  phase p { rule r: "ripe" @Fruit /\\d+/ -> Order }')
    before = rules.extract("Send ripe appel 3 and ripe apple 4.")
    rules.extract(" ".join(f"w{n}" for n in range(21_000)))
    assert rules.extract("Send ripe appel 3 and ripe apple 4.") == before
    assert [each.text for each in rules.extract("4 apple 3 ripe ripe appel 7").annotations] == ["ripe appel 7"]
