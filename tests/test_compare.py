"""The workbench, whose resolvers must be what an author would get by writing them."""

import json

import pytest

import ruledsl
from ruledsl.evaluate.coreference.resolvers import ALGORITHMS, with_resolver
from ruledsl.program.models import read_model
from ruledsl.program.program import Coref

NAMES = 'phase p { rule r: "Ana" | "Eva" -> Person }\n'
MENTIONS = """
phase m {
  rule name: n:Person -> Mention{form = "name", name = n, head = n}
  rule pronoun: "she" -> Mention{form = "pronoun", person = 3, gender = "f", number = "singular"}
}
"""
SIEVE = 'sieve twins { rule r: a:Person "alias" b:Person -> link a to b }\n'
TEXT = "Ana met Eva. She left. Ana stayed."
GOLD = {"id": "a", "text": TEXT, "entities": [{"mentions": [[0, 3], [13, 16], [23, 26]]}]}


def model(search, *anaphors, leaf=1.0):
    forest = {"anaphors": anaphors, "threshold": 0.5, "trees": [[leaf]]}
    return json.dumps({"format": 1, "search": search, "forests": [forest]})


def outline(program):
    def kinds(stage):
        return [stage.model.search, *stage.model.forests[0].anaphors] if stage.model else []

    return [
        " ".join([*stage.sieves, "/", stage.algorithm, *kinds(stage)]) if isinstance(stage, Coref) else "rules"
        for stage in program.stages[2:]
    ]


@pytest.mark.parametrize(
    ("options", "resolver", "expected"),
    [
        ("sieves names, twins, pronouns", "hobbs", ["names / hobbs", "rules", "pronouns / hobbs"]),
        ("sieves names", "hobbs", ["names pronouns / hobbs"]),
        ('sieves names, learned model "all.json"', "mitkov", ["names pronouns learned / mitkov ranked noun"]),
        ('sieves learned, pronouns model "some.json"', "mitkov", ["pronouns / mitkov"]),
        ('sieves pronouns algorithm learned model "all.json"', "cogniac", ["pronouns / cogniac"]),
        ("sieves names, twins, pronouns", model("closest", "name"), ["learned / nearest closest name"]),
        ("sieves names, pronouns", model("ranked", "name"), ["names learned pronouns / nearest ranked name"]),
        (
            'sieves pronouns algorithm learned model "all.json"',
            model("ranked", "name"),
            ["pronouns / learned ranked name"],
        ),
    ],
)
def test_a_resolver_changes_only_the_coref_stages(tmp_path, options, resolver, expected):
    (tmp_path / "all.json").write_text(model("ranked", "pronoun", "noun"))
    (tmp_path / "some.json").write_text(model("ranked", "pronoun"))
    source = NAMES + MENTIONS + SIEVE * ("twins" in options) + f"coref Person {{ mentions Mention {options} }}"
    program = ruledsl.compile(source, folder=tmp_path).program
    varied = with_resolver(program, resolver if resolver in ALGORITHMS else read_model(resolver))
    assert outline(varied) == expected
    assert varied.stages[:2] == program.stages[:2]
    assert (varied.stages[2].is_first, varied.stages[-1].is_last) == (True, True)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "names.rules").write_text(NAMES)
    (tmp_path / "plain.rules").write_text(NAMES + "coref Person")
    (tmp_path / "whole.rules").write_text(NAMES + MENTIONS + "coref Person { mentions Mention }")
    (tmp_path / "gold.jsonl").write_text(json.dumps(GOLD))
    (tmp_path / "spans.jsonl").write_text(
        json.dumps({"text": "Ana", "annotations": [{"type": "Person", "start": 0, "end": 3}]})
    )
    (tmp_path / "never.json").write_text(model("closest", "pronoun", "name", leaf=0.0))


def test_the_row_as_written_is_what_score_gives(cli, files):
    table = json.loads(cli("compare", "plain.rules", "gold.jsonl", "--format", "json", "--jobs", 2).stdout)
    scores = json.loads(cli("score", "plain.rules", "gold.jsonl", "--format", "json").stdout)
    assert list(table["resolvers"]) == ["as_written", *ALGORITHMS]
    assert table["resolvers"]["as_written"] == {"coreference": scores["coreference"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plain.rules", "no GOLD"),
        ("names.rules gold.jsonl", "no `coref` statement"),
        ("plain.rules spans.jsonl", "labels no coreference"),
        ("plain.rules gold.jsonl --resolvers hobs", "no resolver `hobs`; choose from `as_written`"),
        ("plain.rules gold.jsonl --model never.json", "needs the `mentions` option"),
        ("whole.rules gold.jsonl --model gold.jsonl", "cannot use gold.jsonl as a model"),
        ("whole.rules gold.jsonl --model none.json", "cannot use none.json as a model"),
    ],
)
def test_what_cannot_be_compared_is_refused(cli, files, arguments, message):
    result = cli("compare", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_each_row_scores_as_the_rules_that_name_its_algorithm():
    text = "Ana met Eva. She left. Eva stayed and Ana waved at Eva as she ran."
    gold = [{"text": text, "entities": [{"mentions": [[0, 3], [13, 16], [38, 41]]}, {"mentions": [[8, 11], [58, 61]]}]}]
    source = NAMES + MENTIONS + "coref Person { mentions Mention algorithm %s }"
    rows = ruledsl.compare(gold, ruledsl.compile(source % "nearest"), resolvers=ALGORITHMS).resolvers
    for name, row in rows.items():
        assert row.coreference == ruledsl.score(ruledsl.compile(source % name), gold).coreference
    assert len({row.coreference.conll for row in rows.values()}) > 1
