import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.rules", "texts"], "cannot read none.rules"),
        (["busines", "texts"], "business"),
        (["hires.rulec", "texts"], "cannot be edited"),
        (["hires.rules"], "no INPUT"),
        (["hires.rules", "texts", "nowhere"], "cannot read nowhere"),
        (["hires.rules", "empty.jsonl"], "no documents"),
        (["--gold", "nowhere"], "cannot read nowhere"),
        (["--audit", "nowhere/audit.jsonl"], "no folder nowhere"),
        (["--limit", "steps=0"], "bad limit"),
    ],
)
def test_it_says_why_it_cannot_start(cli, arguments, message):
    cli("init")
    Path("empty.jsonl").touch()
    result = cli("workbench", "--no-browser", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_busy_port_is_an_error(cli):
    cli("init")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = cli("workbench", "--no-browser", "--port", busy.getsockname()[1])
    assert (result.exit_code, "it is in use" in result.stderr) == (2, True)


def test_a_missing_extra_is_an_error(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = cli("workbench", "a.rules", "a.txt")
    assert (result.exit_code, "needs the `workbench` extra" in result.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it sends SIGINT, and its browser is a shell script")
def test_it_serves_a_project_whose_rules_have_errors_until_ctrl_c(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/main.rules").write_text("phase {")
    (tmp_path / "shared.rules").write_text('phase p { rule r: "mill" -> Place }')
    (tmp_path / "rows.csv").write_text("key,story,other\nk1,the mill,x\n")
    (tmp_path / "ruledsl.toml").write_text('rules = "rules/main.rules"\ninput = "rows.csv"\ntext_column = "story"\n')
    (tmp_path / "browser").write_text('#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    (tmp_path / "browser").chmod(0o755)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(
        [sys.executable, "-m", "ruledsl", "workbench", "--id-column", "key"],
        cwd=tmp_path,
        env=os.environ | {"BROWSER": str(tmp_path / "browser")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")

            def call(name, **ask):
                return json.load(opener.open(url.replace("/?", f"/api/{name}?"), json.dumps(ask).encode(), 20))

            assert call("document", index=0)["id"] == "k1"
            assert call("run", index=0)["diagnostics"]
            mended = call("run", index=0, drafts={"main.rules": 'use "../shared.rules"'})
            assert mended["result"]["annotations"][0]["text"] == "mill"
            deadline = time.monotonic() + 10
            while not (tmp_path / "opened").exists() and time.monotonic() < deadline:
                time.sleep(0.05)
            assert opener.open((tmp_path / "opened").read_text().strip(), timeout=20).url == url
            process.send_signal(signal.SIGINT)
            output, errors = process.communicate(timeout=20)
        finally:
            process.kill()
    assert (process.returncode, output, len(errors.splitlines())) == (0, "", 1)
