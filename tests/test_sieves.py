"""The language of `coref`: its options, rule sieves and stages, and how the tools show them."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

import ruledsl
from ruledsl.program.models import Forest, Split
from ruledsl.program.program import Coref

BASE = """
gazetteer @First { "Ana"{gender = "f"}, "Eve"{gender = "f"}, "Tom"{gender = "m"} }
phase people { rule name: f:@First -> Person{gender = f.gender}  rule firm: "Lark" | "Wren" -> Firm }
sieve renamed {
  rule formerly: new:Firm "formerly" old:Firm -> link old to new
  rule now: old:Firm "now" new:Firm -> link old to new
}
"""
MODEL = '{"format": 1, "search": "best", "forests": [{"anaphors": ["pronoun"], "threshold": 0.5, "trees": [[%s]]}]}'


def outline(rules):
    return " ".join(
        f"{'<' * stage.is_first}[{' '.join(stage.sieves)}]{'>' * stage.is_last}"
        if isinstance(stage, Coref)
        else stage.name
        for stage in rules.program.stages[1:]
    )


def chains(rules, text):
    entities = rules.extract(text).entities
    return [[text[start:end] for start, end in each.mentions] for each in entities if len(each.mentions) > 1]


@pytest.mark.parametrize(
    ("source", "stages"),
    [
        ("coref Firm", "<[names acronyms descriptions pronouns]>"),
        ("coref Firm { sieves renamed }", "<[] renamed []>"),
        ("coref Firm { sieves names, renamed, acronyms, pronouns }", "<[names] renamed [acronyms pronouns]>"),
        ("coref Firm { add renamed after names }", "<[names] renamed [acronyms descriptions pronouns]>"),
        ("coref Firm extend coref { add pronouns before names }", "<[pronouns names acronyms descriptions]>"),
        ("coref Firm { add renamed } extend coref { sieves names }", "<[names]>"),
        ("coref Firm { sieves names, renamed, pronouns } disable renamed", "<[names pronouns]>"),
        ("disable coref.renamed, coref.names coref Firm { sieves names, renamed }", "<[]>"),
        ("coref Firm { sieves names } coref Person extend coref { sieves pronouns }", "<[names]> <[pronouns]>"),
        ("coref Firm { sieves renamed } phase renamed {}", "<[] coref.renamed []> renamed"),
    ],
)
def test_a_statement_is_flattened_into_stages(source, stages):
    rules = ruledsl.compile(BASE + source)
    assert outline(rules) == outline(ruledsl.load(rules.to_bytes())) == stages


@pytest.mark.parametrize(
    ("change", "linked"),
    [
        ("", {"formerly", "now"}),
        ("disable renamed.now", {"formerly"}),
        ("disable coref.renamed.now phase renamed {}", {"formerly"}),
        ("disable renamed phase renamed {}", {"formerly", "now"}),
        ('extend sieve renamed { rule aka: a:Firm "aka" b:Firm -> link b to a }', {"formerly", "now", "aka"}),
        ('extend phase renamed { rule not_so: Firm "now" Firm -> skip }', {"formerly"}),
    ],
)
def test_a_sieve_is_adapted_as_a_phase_is(change, linked):
    rules = ruledsl.compile(f"{BASE} coref Firm {{ add renamed }} {change}")
    assert {word for word in ("formerly", "now", "aka") if chains(rules, f"Lark {word} Wren")} == linked


def test_an_extension_adds_types_people_and_nouns():
    library = f"{BASE} coref Person {{ add renamed }}"
    text = "Tom left. Lark hired Ana. He sued the outfit."
    assert chains(ruledsl.compile(library), text) == [["Tom", "He"]]
    extended = ruledsl.compile(library + 'extend coref Firm { nouns Firm { "outfit" } }')
    assert chains(extended, text) == [["Tom", "He"], ["Lark", "the outfit"]]
    [stage, *_] = ruledsl.compile(library + "extend coref Firm { people Firm }").program.stages[1:]
    assert len(stage.people) == 2


@pytest.mark.parametrize("name", ["s", "coref.s"])
def test_what_a_disabled_sieve_makes_and_uses_gives_no_warning(name):
    rules = ruledsl.compile(
        'input A gazetteer @L { "x" } sieve s { rule r: @L -> B } coref A { add s } phase p { rule r: B -> C } '
        f"disable {name}"
    )
    assert (rules.extract("x").annotations, rules.warnings) == ([], [])


def test_a_library_may_offer_sieves_that_nothing_lists(tmp_path):
    (tmp_path / "offer.rules").write_text('sieve s { rule r: a:A "is" b:A -> link a to b }')
    assert ruledsl.compile('input A use "offer.rules" coref A', folder=tmp_path).warnings == []


def test_a_compiled_file_carries_its_model(tmp_path):
    source = 'input A, M coref A { mentions M add learned model "m.json" }'
    for leaf in (1.0, 0.25):
        (tmp_path / "m.json").write_text(MODEL % leaf, encoding="utf-16")
        rules = ruledsl.load(ruledsl.compile(source, folder=tmp_path).to_bytes())
        assert rules.program.stages[0].model.forests[0].trees == [[leaf]]
        assert "m.json" in rules.sources().files


LOOP = Forest(["pronoun"], 0.5, [[Split(feature="sentences", at_most=1, yes=0, no=9)]])


@pytest.mark.parametrize(
    ("index", "forge", "cause"),
    [
        (0, lambda _: {"mentions": 99}, "a type is named that does not exist"),
        (0, lambda _: {"part_of": 99}, "a relation is named that does not exist"),
        (0, lambda _: {"part_of": 0}, "wrong arity"),
        (0, lambda _: {"part_of": None}, "do not pair up"),
        (0, lambda _: {"is_first": False}, "out of order"),
        (2, lambda _: {"is_last": False}, "not finished"),
        (2, lambda _: {"mentions": None}, "disagree"),
        (2, lambda _: {"model": None}, "has no model"),
        (2, lambda stage: {"model": replace(stage.model, forests=[LOOP])}, "leads to no later node"),
    ],
)
def test_a_forged_stage_is_refused(index, forge, cause, tmp_path):
    (tmp_path / "m.json").write_text(MODEL % 1.0)
    source = (
        'input A, M sieve s { rule r: a:A -> seen(a) } coref A { mentions M sieves parts, s, learned model "m.json" }'
    )
    rules = ruledsl.compile(source, folder=tmp_path)
    stages = rules.program.stages
    stages[index] = replace(stages[index], **forge(stages[index]))
    with pytest.raises(ruledsl.LoadError, match=f"damaged: .*{cause}"):
        ruledsl.load(rules.to_bytes())


def test_profiles_coverage_and_grep_see_a_rule_sieve(cli):
    test = 'test "t" { text "Lark now Wren" expect Firm "Lark" }'
    Path("r.rules").write_text(f"{BASE} coref Firm {{ sieves names, renamed, pronouns }} {test}")
    Path("t.txt").write_text("Lark now Wren. It grew.")
    rows = [
        line.split("  ")[0] or line.split()[0]
        for line in cli("run", "r.rules", "t.txt", "--profile").stderr.splitlines()
    ]
    start = rows.index("coref: mentions, names")
    assert [rows[start + 1], rows[start + 4]] == ["phase renamed", "coref: pronouns, results"]
    shown = cli("test", "r.rules", "--coverage").output
    assert "no test fires rule renamed.formerly" in shown
    assert "renamed.now" not in shown
    assert "[It]" in cli("grep", "Firm{anaphor}", "t.txt", "--rules", "r.rules").stdout


def test_diff_compares_links(cli):
    Path("old.rules").write_text(f"{BASE} coref Person, Firm {{ add renamed }} disable coref.pronouns")
    Path("new.rules").write_text(f"{BASE} coref Person, Firm {{ add renamed }} disable renamed")
    Path("t.txt").write_text("Lark formerly Wren hired Ana. She left.")
    lines = cli("diff", "old.rules", "new.rules", "t.txt", "--only", "links", "--format", "jsonl").stdout.splitlines()
    found = [(each["change"], each["rule"], (each["new"] or each["old"])["args"]) for each in map(json.loads, lines)]
    assert found == [("lost", "renamed.formerly", ["Wren", "Lark"]), ("gained", "coref.pronouns", ["She", "Ana"])]


def test_a_mention_that_is_no_annotation_has_its_text_in_tables_and_pages(cli):
    Path("r.rules").write_text(
        'coref A { sieves s } input A sieve s { rule r: a:("a" Word) "," b:Word -> link b to a }'
    )
    Path("t.txt").write_text("a mill, Lark")
    rows = cli("run", "r.rules", "t.txt", "--format", "csv", "--table", "mentions").stdout.splitlines()
    assert [row.rpartition(",")[2] for row in rows[1:]] == ["a mill", "Lark"]
    assert "1 chain<" in cli("run", "r.rules", "t.txt", "--format", "html").stdout
