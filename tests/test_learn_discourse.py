"""Wrap-Up and Kehler's weights, learned from reports in which the habits are known."""

import json
import random
import re

import numpy
import pytest

import ruledsl
from ruledsl.learn import learn
from ruledsl.learn.discourse.trees import Grower

RULES = """
template Crew { name: text }
template Fire { place: text  cause: text  crews: many Crew }
phase fires {
  rule fire: "fire" ("in" p:TitleWord | "from" c:Word) ["with" w:TitleWord]
    -> Fire{place = p, cause = c, crews = Crew{name = w}}
}
"""
TOWNS = ["Bodo", "Alta", "Molde", "Hamar", "Moss", "Voss", "Skien", "Narvik"]
CAUSES = ["lightning", "candles", "welding", "arson", "sparks", "grease"]


def report(rng):
    """A drill is no fire, "another" opens an incident, and Nobody is no crew."""
    towns, causes, sentences, keys = rng.sample(TOWNS, 4), rng.sample(CAUSES, 3), [], []
    for number in range(rng.randint(1, 3)):
        crew = rng.choice(["Nobody", "Ada", "Bo", "Cy"])
        slots = {"place": towns[number], "cause": causes[number]}
        said = [f"fire in {towns[number]} with {crew}", f"fire from {causes[number]}"]
        if rng.random() < 0.5:
            index = rng.randrange(2)
            del said[index], slots[["place", "cause"][index]]
        if "place" in slots and crew != "Nobody":
            slots["crews"] = [crew]
        rng.shuffle(said)
        sentences += [f"We saw {'the' if n else 'another'} {each}." for n, each in enumerate(said)]
        keys.append({"type": "Fire", "slots": slots})
    if rng.random() < 0.5:
        sentences.append(f"We saw another fire in {towns[3]} as a drill.")
    return {"text": " ".join(sentences), "templates": keys}


def reports(seed, count):
    rng = random.Random(seed)
    return [{"id": number, **report(rng)} for number in range(count)]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    path = tmp_path_factory.mktemp("discourse") / "fires.rules"
    path.write_text(RULES)
    return path


@pytest.fixture(scope="module")
def wrap_up(base):
    return learn(reports(1, 60), method="wrap-up", rules=base)


def test_wrap_up_finds_the_habits(base, wrap_up):
    unseen = reports(2, 40)
    assert ruledsl.score(ruledsl.compile(f"{RULES} merge Fire"), unseen).micro.f1 < 85
    assert ruledsl.score(wrap_up.ruleset, unseen).micro.f1 == 100


def test_a_clause_has_the_support_that_the_engine_finds(base, wrap_up):
    text = wrap_up.save(base.with_name("learned.rules"))[0].read_text()
    [support] = re.findall(r'support (\d+), precision 1.00\n.*drill.*\n  drop T :- T: Fire, says\(T, "\w+"\)', text)
    unmerged = base.with_name("unmerged.rules")
    unmerged.write_text(text.replace("merge Fire where same", ""))
    counts = [
        sum(each.type == "Fire" for it in reports(1, 60) for each in rules.extract(it["text"]).templates)
        for rules in map(ruledsl.compile_file, (base, unmerged))
    ]
    assert int(support) == counts[0] - counts[1]


def test_a_small_tree_is_the_start_of_a_large_one():
    rng = numpy.random.default_rng(0)
    matrix = rng.random((600, 6)) < 0.5
    labels, folds = matrix @ numpy.arange(6) + rng.normal(0, 2, 600) > 7, numpy.arange(600) % 2
    grower = Grower({n: numpy.flatnonzero(column) for n, column in enumerate(matrix.T)}, labels, 0)
    chances = grower.held_out_chances(folds)
    for size in (2, 4, 9):
        tree = grower.grown(size, numpy.flatnonzero(folds))
        assert chances[size][::2] == pytest.approx(tree.predict_proba(matrix[::2])[:, 1])


def test_kehler_learns_which_way_each_cue_points(base):
    learned = learn(reports(1, 60), method="kehler", rules=base)
    weights = learned.ruleset.program.stages[-1].model.cues
    assert weights["definite"] > 1.5
    assert weights["indefinite"] < -2
    assert weights["same place"] == 1.5  # which no pair had
    unseen = [each for each in reports(2, 40) if "drill" not in each["text"]]
    assert ruledsl.score(learned.ruleset, unseen, ignore=["Fire.crews"]).micro.f1 == 100


@pytest.mark.parametrize("method", ["wrap-up", "kehler"])
def test_the_command_writes_clean_rules(cli, base, tmp_path, method):
    gold, output = tmp_path / "gold.jsonl", tmp_path / "learned.rules"
    gold.write_text("\n".join(map(json.dumps, reports(3, 20))))
    assert cli("learn", gold, "--method", method, "--with", base, "--folds", 2, "-o", output).exit_code == 0
    assert ruledsl.compile_file(output).warnings == []
    assert cli("fmt", "--check", output).exit_code == 0


@pytest.mark.parametrize("method", ["wrap-up", "kehler"])
@pytest.mark.parametrize(
    ("gold", "has_base", "message"),
    [
        (reports(1, 9), False, "name the rules that start them with `--with`"),
        (reports(1, 1), True, "5 are needed"),
        ([{"text": "a", "annotations": [{"type": "A", "start": 0, "end": 1}]}], True, "the gold has no templates"),
        ([{"text": "a", "templates": [{"type": "Flood", "slots": {"at": "a"}}]}], True, "which has Flood{at}"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(base, method, gold, has_base, message):
    with pytest.raises(ruledsl.UsageError, match=re.escape(message)):
        learn(gold, method=method, rules=base if has_base else None)
