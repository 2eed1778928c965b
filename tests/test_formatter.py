import random
import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sample_rules import EVERYTHING, derivation, tree_of

import ruledsl
from ruledsl.diagnostics import Source
from ruledsl.syntax import formatter

MESSY, TIDY = 'phase p{\nrule a:"é"->A}', 'phase p {\n  rule a: "é" -> A\n}\n'
LONG = '"' + "x" * 50 + '"'
CASES = {
    "nothing": ("\n\n", ""),
    "spacing": (
        'phase  p  each{rule a :n : ( "a"|! B ) + ... { 0 , 5 } L < C >where n .x>-1->T { a=f ( n,1 ) }}',
        'phase p each { rule a: n:("a" | !B)+ ...{0,5} L<C> where n.x > -1 -> T{a = f(n, 1)} }\n',
    ),
    "one item a line": (
        "input A hidden A infer{p(1).q(X):-X:A,N=count{Y:p(Y)}.}",
        "input A\nhidden A\ninfer {\n  p(1).\n  q(X) :- X: A, N = count { Y : p(Y) }.\n}\n",
    ),
    "blank lines": (
        "\n\ninput A\n\n\n\ntemplate T\n{\n\n a:text\n\n\n b:text\n\n}\n\nphase p {\n}",
        "input A\n\ntemplate T {\n  a: text\n\n  b: text\n}\n\nphase p {}\n",
    ),
    "the author's breaks": (
        'phase p {\nrule a: (\n"a"\n| "b"\n) "c"\n-> T{\na = 1\n, b = 2\n}\n}',
        'phase p {\n  rule a: (\n    "a"\n    | "b"\n  ) "c"\n    -> T{\n      a = 1, b = 2\n    }\n}\n',
    ),
    "a choice that goes on": (
        'define D = "a"\n| "b"\n"c"\n| "d"\ndefine E = "a"\n"b"',
        'define D = "a"\n  | "b"\n    "c"\n  | "d"\ndefine E = "a"\n  "b"\n',
    ),
    "comments": (
        '  # top  \nphase p { # why\n# first\nrule a: "#"     # far\n# then\n-> A# near\n      # last\n}\n # end',
        '# top\nphase p {  # why\n  # first\n  rule a: "#"   # far\n    # then\n    -> A  # near\n  # last\n}\n# end\n',
    ),
    "columns that the author began": (
        'phase p {\nrule a:  "x"  -> A\nrule long: "yyy" -> B\n\nrule b: "x" -> A\nrule cc: "y" -> B\n}',
        'phase p {\n  rule a:    "x"   -> A\n  rule long: "yyy" -> B\n\n  rule b: "x" -> A\n  rule cc: "y" -> B\n}\n',
    ),
    "a long list": (
        f"gazetteer @L {{ {LONG}, {LONG}, {LONG} }}",
        f"gazetteer @L {{\n  {LONG}, {LONG},\n  {LONG}\n}}\n",
    ),
    "a long rule": (
        f"phase p {{ rule a: {LONG} ({LONG} | {LONG}) -> A }}",
        f"phase p {{\n  rule a: {LONG}\n    ({LONG} | {LONG})\n    -> A\n}}\n",
    ),
    "a long clause": (
        f"infer {{\np({LONG}) :- q({LONG}), r({LONG}). }}",
        f"infer {{\n  p({LONG}) :-\n    q({LONG}), r({LONG}).\n}}\n",
    ),
}


def formatted(text):
    return formatter.format_rules(Source("a", "a", text))


@pytest.mark.parametrize(("written", "expected"), CASES.values(), ids=CASES)
def test_layout(written, expected):
    assert formatted(written) == expected
    assert formatted(expected) == expected


def test_tidy_files_are_left_alone():
    starter = (Path(__file__).parent.parent / "rulesets/starter/hires.rules").read_text("utf-8")
    assert [formatted(starter), formatted(EVERYTHING)] == [starter, EVERYTHING]


@settings(max_examples=settings().max_examples * 2)
@given(st.integers().map(random.Random))
def test_only_white_space_changes_and_only_once(chance):
    gaps = [" "] * chance.choice([2, 20, 200]) + ["   ", "\n", "\n\n\n\t", " #c{}\n", "     #c{} }}\n  #c{}\n\n"]
    tokens = [token for _ in range(3) for token in derivation(chance)]
    text = "".join(token + chance.choice(gaps).format(n, -n) for n, token in enumerate(tokens))
    try:
        once = formatted(text)
    except ruledsl.CompileError:
        assume(False)
    assert formatted(once) == once
    assert "".join(once.split()) == "".join(text.split())
    assert re.findall("#c.*", once) == re.findall("#c.*", text)
    assert not re.search(r" $|\n\n\n|\t", once, re.MULTILINE)
    if not re.search(r"\{[\d, ]* [\d, ]*\}", text):  # counts are kept in the tree as they were written
        assert tree_of(once) == tree_of(text)


def test_a_change_of_meaning_is_never_written(cli, monkeypatch):
    Path("a.rules").write_text(MESSY)
    monkeypatch.setattr(formatter, "render", lambda lines: TIDY.replace("A", "B"))
    assert cli("fmt", "a.rules").exit_code == 2
    assert Path("a.rules").read_text() == MESSY


def test_check_lists_files_and_changes_none(cli):
    Path("a.rules").write_text(MESSY)
    Path("b.rules").write_text(TIDY)
    result = cli("fmt", "--check", ".")
    assert (result.exit_code, result.stdout, Path("a.rules").read_text()) == (1, "a.rules\n", MESSY)
    assert '+  rule a: "é" -> A\n' in cli("fmt", "--diff", "a.rules").stdout
    assert [cli("fmt", ".").exit_code, cli("fmt", "--check", ".").exit_code] == [0, 0]


def test_faulty_files_are_refused_and_the_others_formatted(cli):
    Path("a.rules").write_text("phase  p {")
    Path("b.rules").write_bytes(b"\0\1\2")
    Path("c.rules").write_text(MESSY)
    result = cli("fmt", ".")
    assert result.exit_code == 1
    assert "unclosed-bracket" in result.stderr
    assert "cannot read b.rules" in result.stderr
    assert [Path("a.rules").read_text(), Path("c.rules").read_text()] == ["phase  p {", TIDY]
    assert cli("fmt", "missing.rules").exit_code == 2


def test_standard_input(cli):
    result = cli("fmt", "-", stdin=MESSY)
    assert (result.exit_code, result.stdout, result.stderr) == (0, TIDY, "")
    assert cli("fmt", "-", stdin="phase p {").stdout == ""


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r\n")])
def test_encodings_and_line_endings_are_kept(cli, encoding, ending):
    Path("a.rules").write_text(MESSY, encoding, newline=ending)
    assert cli("fmt", "a.rules").exit_code == 0
    assert Path("a.rules").read_bytes() == TIDY.replace("\n", ending).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
def test_the_byte_order_is_kept(cli, encoding):
    Path("a.rules").write_text("\ufeff" + MESSY, encoding, newline="\n")
    assert cli("fmt", "a.rules").exit_code == 0
    assert Path("a.rules").read_bytes() == ("\ufeff" + TIDY).encode(encoding)


def test_the_default_is_the_files_that_the_project_uses(cli):
    assert cli("fmt").exit_code == 2
    Path("ruledsl.toml").write_text('rules = "main.rules"')
    Path("main.rules").write_text('use   "used.rules"')
    for name in ("used.rules", "other.rules"):
        Path(name).write_text(MESSY)
    assert cli("fmt", "--check").stdout.split() == ["main.rules", "used.rules"]
