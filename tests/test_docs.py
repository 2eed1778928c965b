"""Runs every code block of the manual: each page from the top, in a folder of its own.

`rules` blocks must compile cleanly and pass their tests, `file=NAME` blocks are written out, `console`
blocks are run and compared (`...` matches anything), and `python` blocks are executed. `text` is for
diagrams, and `sh` for installing and benchmarking, which `.ci/run` and the benchmarks cover.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ruledsl
from ruledsl.testing import run_tests

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def check_rules(source):
    rules = ruledsl.compile(source)
    assert not rules.warnings, "\n".join(map(str, rules.warnings))
    assert [verdict for verdict in run_tests(rules) if not verdict.has_passed] == []


def check_session(session):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, expected = step.partition("\n")
        script = ["bash", "-c", f"exec 2>&1; {command}\npwd > {Path.cwd().resolve() / '.folder'}"]
        output = subprocess.run(script, env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
        os.chdir(Path(".folder").read_text().strip())
        output = re.sub(r"note: the engine is uncompiled.*\n", "", output)
        pattern = ".*".join(map(re.escape, tidy(expected).split("...")))
        assert re.fullmatch(pattern, tidy(output), re.DOTALL), f"$ {command}\n{output}"


def tidy(output):
    return "\n".join(line.rstrip() for line in output.strip().splitlines())


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_blocks(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for info, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        language, *options = info.split()
        names = [option.removeprefix("file=") for option in options if option.startswith("file=")]
        for name in names:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(body, encoding="utf-8")
        if language == "rules":
            if "faulty" not in options:
                check_rules(body)
        elif language == "console":
            check_session(body)
        elif language == "python":
            exec(body, namespace)
        else:
            assert names or language in ("text", "sh"), f"nothing runs a `{info}` block"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#`\s]+)(?:#[^)]*)?\)", re.sub(r"`[^`\n]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []
