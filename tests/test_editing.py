import json
import random
import re
from contextlib import suppress

import pytest
from editing_samples import FILES, offset_of, write_files

from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, BUILT_IN_SIEVES
from ruledsl.editing.completion import complete
from ruledsl.editing.help import FUNCTIONS, WORDS
from ruledsl.editing.hover import hover
from ruledsl.editing.index import index_of
from ruledsl.editing.navigation import definition, references
from ruledsl.editing.occurrences import occurrences_in
from ruledsl.editing.outline import outline
from ruledsl.editing.rename import RenameError, applied, renamable, rename
from ruledsl.functions import BUILTINS
from ruledsl.session import Session
from ruledsl.shipped import shipped_file

MAIN, NAMES, DEALS = "main.rules", "parts/names.rules", "deals.rules"
TEXT = "Acme buys the Lark for 5 euros. Acme buys Lark. Wren meets Acme. IBM and Owl quietly left."


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    return Session(write_files(tmp_path_factory.mktemp("rules")) / MAIN)


@pytest.fixture(scope="module")
def build(session):
    built = session.compile()
    assert [str(each) for each in built.diagnostics] == []
    return built


def renamed(session, build, name, marked, new):
    return applied(rename(build, name, offset_of(FILES[name], marked), new, session.compile))


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("pha|", "phase gazetteer use", "Company rule"),
        ("phase p |", "each within", "phase"),
        ("phase p within |", "paragraph Company", "each"),
        ("phase p {\n  |", "rule", "phase Company"),
        ("phase p { rule r: @F|", "@Firm", "Company"),
        ('phase p { rule r: "a#" /"/ (Co|', "Company Sum Word @Firm inside Gap", "Deal lower"),
        ("phase p { rule r: Company{|", "land text contains", "buyer"),
        ("phase p { rule r: c:Company Sum where |", "c amount lower", "r Word"),
        ("phase p { rule r: c:(@Firm | Word) where c.|", "land lemma", "c"),
        ("phase p { rule r: c:Word where (c as Company).|", "land text", "c"),
        ("phase p { rule r: c:Company -> |", "Deal Company owns skip", "Word Sum"),
        ("phase p { rule r: c:Company -> Company on |", "c", "Deal"),
        ("phase p { rule r: c:Company -> Deal{buyer = c, |", "target stage", "land c"),
        ("phase p { rule r: c:Company -> Deal{stage = |}\n}", "OPEN DONE c", "target"),
        ("phase p { rule r: c:Company -> Deal{price = Price{|", "amount", "buyer"),
        ("phase p { rule q: z:(Word -> \n  rule r: c:Company -> Deal{buyer = |", "c", "z"),
        ("define D<test> = |", "test Company", "phase"),
        ("template T { a: |", "text many Company Deal", "required"),
        ("template T { a: one of X, Y default |", "X Y", "text of"),
        ("infer { a(Z) :- paid(Z).\n b(Who) :- |", "owns Deal Who", "Z"),
        ("infer { b(|) :- owns(Who, _). }", "Who", "Deal"),
        ("infer { b(X) :- D: Deal, D.price.|", "amount", "buyer"),
        ("infer { D{|} :- D: Deal. }", "buyer", "land"),
        ("merge |", "Deal", "Company"),
        ("merge Deal on buyer, |", "target", "Deal"),
        ("coref Company { sieves |", "pronouns", "Company"),
        ("extend phase |", "naming deals", "Deal"),
        ("disable naming.f|", "naming.firm deals", "Deal"),
        ("use std.n|", "std.names business", "phase"),
        ('use "|', "deals.rules parts/", "main.rules"),
        ('use "parts/n|"', "names.rules", "firms.csv"),
        ('gazetteer @G from "parts/|', "firms.csv", "names.rules"),
        ('test "t" { text "a" expect |', "Company Deal owns no", "Word"),
        ("# about |", "", "phase"),
        ('phase p { rule r: "Co|" -> A }', "", "Company"),
    ],
)
def test_completion_fits_the_place(build, typed, offered, not_offered):
    before, _, after = typed.rpartition("|")
    text = FILES[MAIN] + before
    found = complete(build, MAIN, text + after, len(text))
    labels = {each.label for each in found}
    assert set(offered.split()) <= labels
    assert not labels & set(not_offered.split())
    if offered:
        assert offered.startswith(text[found[0].start :])


@pytest.mark.parametrize(
    ("name", "marked", "said"),
    [
        (MAIN, "@F|irm", ['3 entries: "Acme", "Lark", "Wren"', "Features: land", "Firms that we follow."]),
        (MAIN, '"Owl" G|ap', ['private define Gap = "quietly"']),
        (MAIN, "expect |Deal", ["template Deal", "stage: one of OPEN, DONE default OPEN"]),
        (MAIN, "expect |Company", ["Made by naming.spare, naming.firm, naming.loud", "Features: land"]),
        (MAIN, "naming.|loud", ["rule loud: UpperWord -> Company"]),
        (MAIN, "|owns", ["relation owns(A, B)"]),
        (DEALS, "|lower", ["lower(t)", "in small letters"]),
        (NAMES, "|UpperWord", [WORDS["UpperWord"]]),
    ],
)
def test_hover(build, name, marked, said):
    found = hover(build, name, offset_of(FILES[name], marked))
    assert set(said) <= {found.title, *found.lines}


def test_every_built_in_has_help():
    assert set(FUNCTIONS) == {*BUILTINS, "count"}
    assert {*BUILT_IN_PATTERNS, *BUILT_IN_SIEVES} <= set(WORDS)


@pytest.mark.parametrize(
    ("name", "marked", "file", "place"),
    [
        (MAIN, "@F|irm", NAMES, "|@Firm"),
        (MAIN, '"Owl" |Gap', MAIN, "define |Gap"),
        (NAMES, "[|Gap]", NAMES, "define |Gap"),
        (MAIN, 'use "d|eals', DEALS, "|template Price"),
        (NAMES, '"f|irms', "parts/firms.csv", "|name"),
        (MAIN, "Price{|amount", DEALS, "{ |amount"),
        (MAIN, "= |DONE", DEALS, "OPEN, |DONE"),
        (MAIN, "{|land", NAMES, "{|land"),
        (MAIN, "hidden |rival", DEALS, "-> |rival"),
        (DEALS, "paid(|amount", NAMES, "|amount:"),
        (DEALS, "P.|amount", DEALS, "{ |amount"),
    ],
)
def test_definition(build, name, marked, file, place):
    at = definition(build, name, offset_of(FILES[name], marked))
    assert (at.source.name, at.start) == (file, offset_of(FILES[file], place))


@pytest.mark.parametrize(
    ("name", "marked", "count"),
    [
        (DEALS, "|buyer: Company req", 7),
        (DEALS, "buys: |buyer", 2),
        (NAMES, "|amount:", 4),
        (NAMES, "[|Gap]", 2),
        (DEALS, "{ |X : owns", 2),
        (DEALS, "not rival(|A", 3),
    ],
)
def test_references_keep_to_their_scope(build, name, marked, count):
    assert len(references(build, name, offset_of(FILES[name], marked))) == count


def test_rename_spells_shorthand_out(session, build):
    assert "Deal{taker = buyer, " in renamed(session, build, DEALS, "|buyer: Company req", "taker")[DEALS]
    assert "Deal{buyer = b, " in renamed(session, build, DEALS, "buys: |buyer", "b")[DEALS]


@pytest.mark.slow
def test_any_rename_changes_nothing_in_the_results_but_the_name(session, build):
    expected = json.dumps(build.ruleset.extract(TEXT).to_dict())
    assert all(f'"{name}"' in expected for name in ("dear", "tally", "naming.spare"))
    kinds = set()
    for name in (MAIN, NAMES, DEALS):
        for each in occurrences_in(index_of(build), name):
            if each.symbol.kind in ("file", "built-in", "built-in function", "feature", "choice"):
                continue
            new = each.symbol.name + "Zz"
            after = session.compile(applied(rename(build, name, each.at.start, new, session.compile)))
            assert after.diagnostics == [], each
            assert new in after.sources[name].text
            assert json.dumps(after.ruleset.extract(TEXT).to_dict()).replace("Zz", "") == expected, each
            kinds.add(each.symbol.kind)
    assert kinds == {
        *["list", "define", "parameter", "type", "template", "slot", "relation", "phase", "rule", "capture", "variable"]
    }


@pytest.mark.parametrize(
    ("name", "marked", "new", "cause"),
    [
        (MAIN, "@|Firm", "two words", "is not a name"),
        (MAIN, "expect |Company", "Sum", "already the name|would name|already means"),
        (MAIN, "expect |Company", "Word", "already the name|would name"),
        (NAMES, "define |Sum", "Gap", "already means"),
        (NAMES, "|amount:", "t", "already the name of the capture"),
        (NAMES, "rule |firm", "spare", "already the name of the rule"),
        (DEALS, "|paid(", "dear", "already the name of the relation"),
        (DEALS, "|target:", "price", "already means"),
        (DEALS, "owns(|A", "B", "already the name of the variable"),
        (DEALS, "owns(|A", "a", "starts with a capital"),
        (DEALS, "|lower", "small", "built in"),
    ],
)
def test_rename_refuses(session, build, name, marked, new, cause):
    with pytest.raises(RenameError, match=cause):
        renamed(session, build, name, marked, new)


@pytest.mark.parametrize(
    ("added", "marked", "cause"),
    [
        ("phase p { rule r: @Abbreviation -> A }", "@|Abbreviation", "shipped file"),
        ("coref Company", "expect |Company", "`coref` knows by this name"),
        ("phase p { rule r: @Firm ] ) = -> }", "extend @|Firm", "errors? "),
    ],
)
def test_rename_leaves_shipped_names_and_unreadable_rules(session, added, marked, cause):
    text = FILES[MAIN] + added
    with pytest.raises(RenameError, match=cause):
        rename(session.compile({MAIN: text}), MAIN, offset_of(text, marked), "New", session.compile)


def test_outline(build):
    headings = outline(build.parsed(DEALS))
    assert [each.name for each in headings] == ["Price", "Deal", "deals", "merge Deal", "infer", "form Deal"]
    assert headings[0].whole.text == "template Price { amount: number }"
    assert headings[2].children[2].whole.text == 'rule meets: buyer:Company "meets" t:Company -> rival(buyer, t)'
    assert [each.whole.text[-3:] for each in headings[4].children] == ["B).", 'E".', " }."]


@pytest.mark.slow
def test_no_text_is_too_broken_to_ask_about(tmp_path):
    chance, session = random.Random(9), Session(tmp_path / MAIN)
    shipped = [file.read_text(encoding="utf-8") for file in sorted(shipped_file("").glob("*/*.rules"))]
    texts = [re.sub(r"(?m)^use .*", "", text)[:2500] for text in shipped] + [*FILES.values()] * 10
    for text in texts:
        cut = chance.randrange(len(text))
        text = text[:cut] + chance.choice(
            ["", "", text[cut + chance.randrange(9) :], chance.choice('{("/.@') + text[cut:]]
        )
        build = session.compile({MAIN: text})
        for offset in [0, cut, *chance.choices(range(len(text) + 1), k=40)]:
            assert all(0 <= each.start <= offset for each in complete(build, MAIN, text, offset))
            assert (said := hover(build, MAIN, offset)) is None or said.start <= offset <= said.end
            definition(build, MAIN, offset)
            with suppress(RenameError):
                renamable(build, MAIN, offset)
        for heading in outline(build.parsed(MAIN)):
            for each in (heading, *heading.children):
                assert heading.whole.start <= each.whole.start <= each.at.start <= each.at.end <= each.whole.end
