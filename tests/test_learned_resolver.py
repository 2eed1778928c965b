"""Models as files, their evaluation, and what the shipped ranker must get right."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from librt.vecs import vec
from mypy_extensions import i64

import ruledsl
from ruledsl.engine.coref.learned.chooser import Model
from ruledsl.engine.coref.learned.pairs import Pairs
from ruledsl.engine.coref.learned.rows import Row
from ruledsl.program.model_features import COLUMNS, FEATURES, MENTION_NUMBERS, MENTION_WORDS, PAIR_NUMBERS
from ruledsl.program.models import CorefModel, Forest, Split, read_model, write_model

# Each text, and all its chains.
PLAIN_CASES = [
    ("Ana met Tom. She thanked him.", "Ana=She Tom=him"),
    ("Mr. Smith met Mrs. Smith. He smiled at her.", "Mr. Smith=He Mrs. Smith=her"),
    ("Ana Ruiz won a prize. Ruiz said she liked her job.", "Ana Ruiz=Ruiz=she=her"),
    ("Acme Corp bought a mill in Ohio. The company said it would hire staff.", "Acme Corp=The company=it"),
    ("Acme Corp reported a loss. It blamed the weather. The firm will close two plants.", "Acme Corp=It=The firm"),
    ("IBM hired Susan Lee. The company said she will lead its lab.", "IBM=The company=its Susan Lee=she"),
    ("A tornado hit Dallas on Monday. The twister destroyed ten homes.", "A tornado=The twister"),
    ("A truck hit a wall. Police towed the vehicle.", "A truck=the vehicle"),
    ("The workers went on strike. They want more pay, and their union agrees.", "The workers=They=their"),
    ("A man entered the bank. He had a gun. The man fled.", "A man=He=The man"),
    ("Mary saw a dog. The dog barked at her.", "Mary=her a dog=The dog"),
    ("The committee published its report. The report was long.", "The committee=its its report=The report"),
    ("After he was dry, Joe laid the towel in front of his locker.", "he=Joe=his"),
    ("Tom and Ana left. They were tired.", "Tom and Ana=They"),
    ("Tom met Bill. She was late.", ""),
    ("Tom praised him.", ""),
    ("Ana bought a house. Tom bought a house too.", ""),
    ("Rain fell on the small town of Lund. Snow fell on the town of Malmo.", ""),
    ("The red car stopped. The blue car did not.", ""),
]


@pytest.fixture(scope="module")
def rules():
    return ruledsl.load("std.coref")


@pytest.mark.parametrize(("text", "expected"), PLAIN_CASES)
def test_plain_cases(rules, text, expected):
    chains = ["=".join(text[start:end] for start, end in each.mentions) for each in rules.extract(text).entities]
    assert " ".join(chains) == expected


def test_naming_an_algorithm_takes_the_pronouns_from_the_model():
    stages = ruledsl.compile("use std.coref\nextend coref { algorithm hobbs }").program.stages
    (stage,) = [each for each in stages if getattr(each, "model", None)]
    assert stage.sieves.index("pronouns") + 1 == stage.sieves.index("learned")
    assert [forest.anaphors for forest in stage.model.forests] == [["name", "noun"]]


def test_features_are_written_in_the_order_of_their_names(rules):
    with rules.running(ruledsl.Document("d", "Ana met Tom. She left.")) as (runner, arguments):
        evaluator = runner.open(*arguments)
        for stage in runner.stages:
            stage.run(evaluator)
        discourse = evaluator.document.discourse
        ana, _, she = discourse.markables
        pairs = Pairs(discourse, list(Model(CorefModel(1, "best", []), {}).vocabularies.values()))
        profile = Row(len(FEATURES))
        profile.names, pairs.row.names = [], []
        pairs.profiles.write(ana, profile)
        pairs.begin(she, [ana])
        values = dict(zip(FEATURES, pairs.values(she, 0), strict=True))
    assert profile.names == [*MENTION_WORDS, *MENTION_NUMBERS]
    assert pairs.row.names == list(PAIR_NUMBERS)
    wanted = {"anaphor.is_pronoun": 1, "candidate.is_pronoun": 0, "sentences": 1, "mentions": 1, "gender_match": 2}
    assert {name: values[name] for name in wanted} == wanted


WORDS = ["a", "b", "c"]
TESTS = st.builds(dict, feature=st.just("sentences"), at_most=st.integers(-3, 70)) | st.builds(
    dict, feature=st.just("anaphor.head"), among=st.lists(st.sampled_from(WORDS), unique=True)
)
NESTED = st.recursive(st.integers(-9, 9).map(float), lambda inner: st.tuples(TESTS, inner, inner), max_leaves=8)


def flattened(node, tree):
    index = len(tree)
    tree.append(node)
    if isinstance(node, tuple):
        yes = len(tree)
        no = len(flattened(node[1], tree))
        flattened(node[2], tree)
        tree[index] = Split(**node[0], yes=yes, no=no)
    return tree


def leaf_of(node, sentences, head):
    while isinstance(node, tuple):
        test, yes, no = node
        node = yes if (head in test["among"] if "among" in test else sentences <= test["at_most"]) else no
    return node


@given(st.lists(NESTED, min_size=1, max_size=4), st.integers(0, 62), st.sampled_from([*WORDS, "other"]))
def test_a_saved_model_scores_as_its_trees_say(trees, sentences, head):
    saved = read_model(write_model(CorefModel(1, "best", [Forest(["noun"], 0.0, [flattened(it, []) for it in trees])])))
    model, row = Model(saved, saved.vocabularies()), [0] * len(FEATURES)
    row[COLUMNS["sentences"]], row[COLUMNS["anaphor.head"]] = sentences, model.vocabularies["head"].number_of(head)
    assert model.scorers["noun"].trees.score(vec[i64](row)) == sum(leaf_of(it, sentences, head) for it in trees)


def file_of(tree, **changes):
    forest = {"anaphors": ["pronoun"], "threshold": 0.5, "trees": [tree]}
    return json.dumps({"format": 1, "search": "best", "forests": [forest]} | changes)


def split(feature="sentences", yes=1, no=2, **test):
    return {"feature": feature, "yes": yes, "no": no, **(test or {"at_most": 1})}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "truncated"),
        (file_of([1], format=2), "it has format 2"),
        (file_of([1], forests=[]), "must have a forest"),
        (file_of([]), "is empty"),
        (file_of([1.5]).replace("1.5", "1e999"), "out of range"),
        (file_of([split("colour"), 1, 0]), "unknown feature `colour`"),
        (file_of([split(among=["a"]), 1, 0]), "with `at_most` alone"),
        (file_of([split("anaphor.head"), 1, 0]), "with `among` alone"),
        (file_of([split(no=0), 1, 0]), "leads to no later node"),
        (file_of([split(no=3), 1, 0]), "leads to no later node"),
        (file_of([split(no=1), 1, 0]), "no parent, or with two"),
        (file_of([split("anaphor.head", among=list(map(str, range(63)))), 1, 0]), "more than 62 values of `head`"),
    ],
)
def test_a_faulty_model_is_refused_with_its_cause(cli, tmp_path, text, cause):
    (tmp_path / "model.json").write_text(text)
    outcome = cli("tree", "model.json")
    assert outcome.exit_code == 2
    assert cause in outcome.stderr
