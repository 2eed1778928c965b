"""Learning resolvers. The gold has a habit that no built-in sieve has: "she" is the object of the sentence before."""

import itertools
import json

import pytest

import ruledsl
from ruledsl.learn import learn
from ruledsl.program.models import read_model

pytest.importorskip("lightgbm")
pytest.importorskip("sklearn")

NAMES = ["Ana", "Mary", "Susan", "Laura", "Helen", "Alice", "Julia"]
PLAIN = f"""
gazetteer @Woman {{ {", ".join(f'"{name}"' for name in NAMES)} }}
phase people {{ rule woman: @Woman -> Person{{gender = "f"}} }}
coref Person
"""
UNSEEN = "Julia met Ana and left with Mary. She smiled."


def labelled(number, first, second, third):
    text = f"{first} met {second} and left with {third}. She smiled."
    chain = [[text.index(word), text.index(word) + len(word)] for word in (second, "She")]
    return {"id": f"d{number}", "text": text, "entities": [{"mentions": chain}]}


GOLD = [labelled(number, *names) for number, names in enumerate(itertools.permutations(NAMES[:4], 3))]


def chains(rules, text):
    found = [[text[start:end] for start, end in each.mentions] for each in rules.extract(text).entities]
    return [each for each in found if len(each) > 1]


@pytest.fixture
def files(cli, tmp_path):
    (tmp_path / "gold.jsonl").write_text("".join(json.dumps(each) + "\n" for each in GOLD))
    (tmp_path / "plain.rules").write_text(PLAIN)
    return tmp_path


def learn_plain(cli, *arguments):
    return cli("learn", "gold.jsonl", "--method", "coref", "--with", "plain.rules", *arguments)


@pytest.mark.parametrize("resolver", ["ranker", "ng-cardie"])
def test_the_written_ruleset_has_the_habit_of_its_gold(cli, files, resolver):
    (files / "out").mkdir()
    outcome = learn_plain(cli, "--resolver", resolver, "-o", "out/my.rules")
    assert (outcome.exit_code, outcome.stdout) == (0, "")
    assert chains(ruledsl.load("plain.rules"), UNSEEN) == [["Julia", "She"]]
    assert chains(ruledsl.load("out/my.rules"), UNSEEN) == [["Ana", "She"]]
    assert cli("fmt", "--check", "out/my.rules").exit_code == 0
    assert cli("tree", "out/my.rules").stdout == cli("tree", "out/my.model.json").stdout


def test_soon_learns_agreement_from_its_twelve_features(cli, files):
    (files / "plain.rules").write_text(
        PLAIN.replace("phase people {", 'phase people { rule man: "Tom" -> Person{gender = "m"}\n')
    )
    gold = [labelled(number, NAMES[number], NAMES[number + 1], "Tom") for number in range(6)]
    learn(gold, method="coref", resolver="soon", rules="plain.rules").save("soon.json")
    assert cli("tree", "soon.json").stdout.splitlines() == [
        "For pronouns: the closest candidate, if it scores above 0.5",
        "gender_match = clash or unknown: no link (0)",
        "gender_match = same: link (1)",
    ]


def test_judged_pairs_teach_pronouns_and_leave_nouns_to_a_sieve(files):
    header = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL"
    rows = [header.split()]
    for each in GOLD:
        text, ((start, end), (pronoun, _)) = each["text"], each["entities"][0]["mentions"]
        rows.append(
            [each["id"], text, "She", pronoun, text.split()[0], 0, "FALSE", text[start:end], start, "TRUE", "-"]
        )
    (files / "gap.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    rules = learn("gap.tsv", method="coref").ruleset
    assert chains(rules, UNSEEN) == [["Ana", "She"]]
    assert chains(rules, "A mill burned. The mill was old.") == [["A mill", "The mill"]]


def test_a_seed_gives_one_model(cli, files):
    for name in ("a.json", "b.json"):
        learn_plain(cli, "-o", name)
    assert read_model((files / "a.json").read_text()) == read_model((files / "b.json").read_text())


def test_folds_are_scored_by_what_has_not_seen_them(files):
    assert learn(GOLD, method="coref", rules="plain.rules", folds=2).scores.coreference.conll == pytest.approx(100)
    with pytest.raises(ruledsl.UsageError, match="without fold 1 of 2, too few labels"):
        learn(GOLD[:6], method="coref", rules="plain.rules", folds=2)


@pytest.mark.parametrize(
    ("gold", "arguments", "message"),
    [
        (GOLD[:2], ["-o", "my.rules"], "too few labels: the gold gives 2 links"),
        ([{"text": "Ana left.", "entities": []}], ["-o", "my.rules"], "the gold labels no coreference"),
        (GOLD, [], "say where the result goes"),
        (GOLD, ["-o", "my.txt"], "must end in .rules"),
        (GOLD, ["-o", "nowhere/my.rules"], "its folder is not there"),
        (GOLD, ["-o", "plain.rules"], "the learned rules build on that file"),
        (GOLD, ["-o", "my.rules", "--resolver", "hobbs"], "`hobbs` is not a resolver"),
        (GOLD, ["-o", "my.rules", "--folds", "99"], "24 documents cannot be divided into 99 folds"),
        (GOLD, ["-o", "my.rules", "--with", "std.contact"], "has no `coref` statement"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, files, gold, arguments, message):
    (files / "gold.jsonl").write_text("".join(json.dumps(each) + "\n" for each in gold))
    before = {file: file.read_bytes() for file in files.iterdir()}
    outcome = learn_plain(cli, *arguments)
    assert outcome.exit_code == 2
    assert message in outcome.stderr
    assert {file: file.read_bytes() for file in files.iterdir()} == before
