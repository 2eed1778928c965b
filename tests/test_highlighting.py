import json
import re
import shutil
import subprocess
from pathlib import Path

import lark
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename

from ruledsl.compiler.list_options import _OPTIONS
from ruledsl.highlighting import tokens
from ruledsl.highlighting.generate import generated_files
from ruledsl.highlighting.lexer import RulesLexer
from ruledsl.syntax.grammar import grammar

ROOT = Path(__file__).parent.parent
RULE_FILES = sorted([*ROOT.glob("rulesets/**/*.rules"), *ROOT.glob("examples/**/*.rules")])
KINDS = [kind for kind, _ in tokens.token_patterns()]
KIND_OF_PYGMENTS = {f"Token.{kind.pygments}": kind.name for kind in KINDS}
KIND_OF_TEXTMATE = {f"{kind.textmate}.ruledsl": kind.name for kind in KINDS}

CASES = [
    ("phase names each {", "keyword declared keyword punctuation"),
    ("rule a: x:Größe+ -> Big", "keyword declared punctuation label punctuation type operator operator type"),
    ('"#" "a\\"b" # "c"', "string string comment"),
    ('"😀 open', "string"),
    ('/a#[/"]\\// Word', "regex type"),
    ("text / +/", "keyword regex"),
    ("a.n / 2 / b", "name feature operator number operator name"),
    ("a/b/c", "name operator name operator name"),
    ("a.text / 2", "name feature operator number"),
    ("{form = true, not people}", "punctuation feature operator constant punctuation keyword name punctuation"),
    ("text in @Città", "name keyword list"),
    (
        "before(a) :- not(b).",
        "call punctuation name punctuation operator keyword punctuation name punctuation punctuation",
    ),
    ("A ...{0} ruler", "type operator punctuation number punctuation name"),
    ("within 1 sentence", "keyword number keyword"),
]


def pieces(text):
    """(offset, text, kind), as Pygments sees them."""
    found = RulesLexer().get_tokens_unprocessed(text)
    return [(at, piece, KIND_OF_PYGMENTS.get(str(token), str(token))) for at, token, piece in found if piece.strip()]


@pytest.mark.parametrize(("line", "kinds"), CASES)
def test_kinds(line, kinds):
    assert [kind for _, _, kind in pieces(line)] == kinds.split()


def test_pygments_finds_the_lexer():
    found = [get_lexer_by_name("rules"), get_lexer_by_name("ruledsl"), get_lexer_for_filename("main.rules")]
    assert {type(lexer) for lexer in found} == {RulesLexer}


@pytest.mark.parametrize(("path", "text"), generated_files().items(), ids=generated_files())
def test_generated_files_are_current(path, text):
    assert (ROOT / path).read_text(encoding="utf-8") == text, "run `python -m ruledsl.highlighting.generate`"


def test_every_word_of_the_grammar_is_a_keyword():
    terminals = re.findall(r"^[A-Z_]+\S*: (/.*/|\".*\")", grammar(), re.MULTILINE)
    words = set(re.findall(r"[a-z]{2,}", re.sub(r"\\.", " ", " ".join(terminals))))
    assert words | {"sentence", *_OPTIONS} == set(tokens.keywords())


@given(st.text('ab"/\\[]#@.:1 \n(é'))
def test_any_text_is_kept_and_none_is_an_error(text):
    found = list(RulesLexer().get_tokens_unprocessed(text))
    assert "".join(piece for _, _, piece in found) == text
    assert "Token.Error" not in {str(token) for _, token, _ in found}


@pytest.mark.parametrize("unit", ["/[ ", '"\\', "/\\", "a"])
def test_what_is_not_closed_is_read_once(unit):
    assert len(pieces(unit * 20_000 + "x")) == 1


@pytest.mark.slow
def test_the_shipped_rules_are_cut_as_the_parser_cuts_them():
    parser = lark.Lark(grammar(), parser="lalr")
    exact = {"STRING": "string", "REGEX": "regex", "LIST": "list", "NUMBER": "number", "SLASH": "operator"}
    keywords, misjudged = set(tokens.keywords()) - set(tokens.LIST_OPTIONS), []
    for path in RULE_FILES:
        text = path.read_text(encoding="utf-8")
        found = {at: (piece, kind) for at, piece, kind in pieces(text)}
        assert {kind for _, kind in found.values()} <= set(KIND_OF_PYGMENTS.values()), path
        for token in parser.parse_interactive(text).iter_parse():
            if token.type in exact:
                assert found.get(token.start_pos) == (token, exact[token.type]), f"{path}:{token.line}"
            elif token in keywords:
                is_keyword = token.type not in ("NAME", "LABEL", "REFERENCE")
                misjudged.append(is_keyword != (found[token.start_pos][1] == "keyword"))
    assert sum(misjudged) < len(misjudged) / 100


def in_node(*arguments):
    """Gives the cases and every fifth distinct line of the shipped rules to a script, with what it should answer."""
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    shipped = {line for path in RULE_FILES for line in path.read_text(encoding="utf-8").splitlines()}
    lines = [line for line, _ in CASES] + sorted(shipped)[::5]
    output = subprocess.check_output(["node", *arguments], input=json.dumps(lines).encode(), timeout=100)
    return json.loads(output), [[[piece, kind] for _, piece, kind in pieces(line)] for line in lines]


@pytest.mark.slow
def test_the_engine_of_vs_code_agrees():
    if not (ROOT / "grammars/vscode/node_modules").is_dir():
        pytest.skip("run `npm ci` in grammars/vscode")
    found, expected = in_node(ROOT / "grammars/vscode/tokenize.js")
    assert [[[piece, KIND_OF_TEXTMATE[scope]] for piece, scope in line] for line in found] == expected


@pytest.mark.slow
def test_the_editors_table_agrees(tmp_path):
    script = tmp_path / "tokenize.mjs"
    script.write_text(
        generated_files()["ruledsl/workbench/static/editor/tokens.js"]
        + """
        import { readFileSync } from "node:fs";
        const any = new RegExp(TOKENS.map(([, pattern]) => `(${pattern.source})`).join("|"), "gu");
        const pair = ([piece, ...groups]) => [piece, TOKENS[groups.findIndex(Boolean)][0]];
        const lines = JSON.parse(readFileSync(0, "utf8"));
        console.log(JSON.stringify(lines.map((line) => [...line.matchAll(any)].map(pair))));
        """,
        encoding="utf-8",
    )
    found, expected = in_node(script)
    assert found == expected
