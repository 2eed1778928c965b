"""Every diagnostic has a snapshot and a row in the manual. `snapshots.py` describes the files."""

import ast
import json
import os
import re
from functools import cache
from pathlib import Path

import pytest
from snapshots import FILES, diagnostics_of, read_cases, refresh

ROOT = Path(__file__).parent.parent
if os.environ.get("UPDATE_SNAPSHOTS"):
    for each in FILES:
        refresh(each)
CASES = [pytest.param(case, id=f"{file.stem}: {case.name}") for file in FILES for case in read_cases(file)]


@cache
def codes_in_source():
    """Those that are passed to a call that makes a diagnostic, or kept in a table named *_CODES."""
    written = []
    for file in (ROOT / "ruledsl").rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)) if re.search(r"[Rr]eport\b|Fault|Diagnostic", text) else []:
            match node:
                case ast.Call(func=ast.Attribute(attr="error" | "warning" | "unknown" | "fix"), args=[code, _, _, *_]):
                    written.append(code)
                case ast.Call(func=ast.Name(id="Diagnostic"), args=[_, code, *_]):
                    written.append(code)
                case ast.AnnAssign(target=ast.Name(id=name), value=ast.Dict(values=codes)) if name.endswith("_CODES"):
                    written += codes
    return {
        re.sub(r"^f?'|'$", "", ast.unparse(code)) for code in written if isinstance(code, ast.Constant | ast.JoinedStr)
    }


def missing_from(found):
    """A code with a `{part}` that varies needs at least one match."""
    patterns = {code: re.sub(r"\{.*?\}", ".+", code) for code in codes_in_source()}
    return sorted(code for code, pattern in patterns.items() if not any(re.fullmatch(pattern, each) for each in found))


def codes_in_snapshots():
    return set(re.findall(r"(?m)^(?:error|warning)\[(.+?)\]", "".join(case.values[0].says for case in CASES)))


@pytest.mark.parametrize("case", CASES)
def test_snapshot(case):
    assert case.says.strip(), "a case must give a diagnostic"
    assert case.rendered() == case.says, "if the change is right, run this again with UPDATE_SNAPSHOTS=1"


@pytest.mark.parametrize("case", [case for case in CASES if case.id.startswith("syntax")])
def test_replacements_mend_the_rules(case):
    errors = [each for each in case.diagnostics() if each.severity == "error"]
    text = errors[0].at.source.text
    for error in reversed(errors):
        if error.replacement is not None:
            text = text[: error.at.start] + error.replacement + text[error.at.end :]
    left = [each.code for each in case.diagnostics(text) if each.severity == "error" and each.code != "unreadable-file"]
    assert left == [error.code for error in errors if error.replacement is None]


def test_every_code_has_a_snapshot():
    assert missing_from(codes_in_snapshots()) == []


def test_the_manual_lists_exactly_the_codes_there_are():
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| (?:error|warning)", (ROOT / "docs/diagnostics.md").read_text("utf-8"))
    assert missing_from(rows) == []
    assert sorted(rows) == sorted(codes_in_snapshots())


def test_underlines_allow_for_wide_characters_and_long_lines():
    [error] = diagnostics_of("phase p { rule a: " + '"東京" ' * 100 + "Persn -> A }")
    _, _, _, excerpt, underline, _ = error.render().splitlines()
    before = excerpt[: excerpt.index("Persn")]
    assert before.startswith("1 | …")
    assert underline.index("^^^^^") == len(before) + before.count("東") + before.count("京")


def test_messages_quote_neither_control_characters_nor_whole_pages():
    [error] = diagnostics_of('gazetteer @A { "a" "\x1b[2J' + "b" * 9_000 + '" }')
    assert "\x1b" not in error.render()
    assert len(error.render()) < 1_500


def test_check_writes_json(cli):
    Path("a.rules").write_text('phase p {\n  rule a: "x" => A\n}\n')
    result = cli("check", "a.rules", "--format", "json")
    [found] = json.loads(result.stdout)
    place = [found[key] for key in ("file", "line", "column", "end_line", "end_column")]
    assert (result.exit_code, result.stderr) == (1, "")
    assert (found["code"], found["replacement"], place) == ("wrong-symbol", "->", ["a.rules", 2, 15, 2, 17])


def test_check_fails_on_warnings_only_if_strict(cli):
    Path("a.rules").write_text('infer { q("a", "b"). p(X) :- q(X, Y). }')
    assert cli("check", "a.rules").exit_code == 0
    assert cli("check", "a.rules", "--strict").exit_code == 1
