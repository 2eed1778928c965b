"""The metrics against their definitions, and what `score` makes of chains."""

import json
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ruledsl
from ruledsl.errors import UsageError
from ruledsl.evaluate.coreference.heads import head_words
from ruledsl.evaluate.labels import JudgedPair, Labelled

RULES = 'phase p { rule r: "Ana" | "Eva" | "Bob" -> Person }\ncoref Person'


def recall_of_muc(key, response):
    pieces = [{next((frozenset(it) for it in response if each in it), each) for each in chain} for chain in key]
    return sum(map(len, key)) - sum(map(len, pieces)), sum(len(chain) - 1 for chain in key)


def recall_of_b_cubed(key, response):
    shares = [len(chain & it) / len(chain) for chain in key for each in chain for it in response if each in it]
    return sum(shares), sum(map(len, key))


def best_alignment(key, response, similarity):
    few, many = sorted([key, response], key=len)
    return max(sum(map(similarity, few, chosen)) for chosen in permutations(many, len(few)))


def recall_of_ceaf_m(key, response):
    return best_alignment(key, response, lambda a, b: len(a & b)), sum(map(len, key))


def recall_of_ceaf_e(key, response):
    return best_alignment(key, response, lambda a, b: 2 * len(a & b) / (len(a) + len(b))), len(key)


def pairs_in(chains, is_link):
    pairs = combinations(sorted(set().union(*chains)), 2)
    return {pair for pair in pairs if any(set(pair) <= chain for chain in chains) == is_link}


def recall_of_pairs(is_link):
    return lambda key, response: (
        len(pairs_in(key, is_link) & pairs_in(response, is_link)),
        len(pairs_in(key, is_link)),
    )


def measures(recall_of, documents):
    def ratio(sides):
        part, whole = map(sum, zip(*[recall_of(*each) for each in sides], strict=True))
        return 100 * part / whole if whole else 0

    precision, recall = ratio([each[::-1] for each in documents]), ratio(documents)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def labelled(name, chains):
    return Labelled(name, chains=[[(each, each + 1) for each in sorted(chain)] for chain in chains])


partitions = st.dictionaries(st.integers(0, 11), st.integers(0, 4), min_size=1).map(
    lambda owners: [{each for each in owners if owners[each] == chain} for chain in sorted(set(owners.values()))]
)


@given(st.lists(st.tuples(partitions, partitions), min_size=1, max_size=3))
def test_metrics_agree_with_their_definitions(documents):
    key, response = ([labelled(n, each[side]) for n, each in enumerate(documents)] for side in (0, 1))
    scores = ruledsl.score(response, key)
    oracles = {
        "muc": recall_of_muc,
        "b_cubed": recall_of_b_cubed,
        "ceaf_m": recall_of_ceaf_m,
        "ceaf_e": recall_of_ceaf_e,
    }
    expected = {name: measures(oracle, documents) for name, oracle in oracles.items()}
    kinds = [kind for kind in (True, False) if any(pairs_in(each, kind) for each, _ in documents)]
    halves = [measures(recall_of_pairs(kind), documents) for kind in kinds] or [(0, 0, 0)]
    expected["blanc"] = [sum(column) / len(halves) for column in zip(*halves, strict=True)]
    for name, values in expected.items():
        found = getattr(scores.coreference, name)
        assert (found.precision, found.recall, found.f1) == pytest.approx(values), name
    assert scores.coreference.conll == pytest.approx(sum(expected[it][2] for it in ("muc", "b_cubed", "ceaf_e")) / 3)
    missing_links = sum(whole - part for part, whole in (recall_of_muc(*each) for each in documents))
    assert sum(each.kind == "miss" for each in scores.mistakes) == missing_links


def test_one_tangle_of_thousands_of_chains_is_aligned():
    key, response = ([{2 * n + shift, 2 * n + shift + 1} for n in range(5000)] for shift in (0, 1))
    scores = ruledsl.score([labelled("a", response)], [labelled("a", key)], mistakes=False).coreference
    assert (scores.ceaf_m.f1, scores.ceaf_e.f1) == pytest.approx((50, 50))


def test_a_repeated_mention_stays_in_its_first_chain():
    scores = ruledsl.score([labelled("a", [{0, 1}, {1, 2, 3}])], [labelled("a", [{0, 1}, {2, 3}])])
    assert scores.coreference.conll == 100


@pytest.mark.parametrize(
    ("mention", "counts"),
    [
        *[(each, True) for each in ["Bob", "Bob's", "Dr. Bob van Lee", "her brother Bob", "Ana's friend Bob"]],
        *[(each, True) for each in ["Bob, the cook and clerk", "the cook, Bob", "Bob of York", "cook and clerk Bob"]],
        *[(each, False) for each in ["Bob's mother", "Bob 's Mother", "the mother of Bob", "the Bob affair"]],
        *[(each, False) for each in ["Bob and Ana", "Ana and Bob", "Bob, Eva and Ana", "a man who met Bob"]],
        *[
            (each, False)
            for each in ["Ana, Bob's mother", "Ana, a friend of Bob", "his wife and Bob", "Bob and his wife"]
        ],
    ],
)
def test_a_mention_counts_as_a_name_only_by_its_head(mention, counts):
    text = f"{mention} said he left."
    pronoun, name = (len(mention) + 6, len(mention) + 8), (text.index("Bob"), text.index("Bob") + 3)
    gold = Labelled("a", text, pairs=[JudgedPair(pronoun, name, True)])
    scores = ruledsl.score([Labelled("a", chains=[[(0, len(mention)), pronoun]])], [gold]).gap
    assert (scores.overall.correct, scores.overall.missed, scores.any_overlap.correct) == (counts, not counts, 1)


@given(st.text("aB ,'s(&", max_size=12))
def test_any_text_has_head_words_within_it(text):
    assert head_words(text, (0, len(text))) <= set(range(len(text)))


def marked(text):
    """`she/1` is a mention of chain 1, and `_` is a space within a mention."""
    chains, words = {}, []
    for word, _, chain in [each.partition("/") for each in text.split()]:
        start = len(" ".join([*words, ""]))
        words.append(word.replace("_", " "))
        if chain:
            chains.setdefault(chain, []).append([start, start + len(word)])
    return {"id": "a", "text": " ".join(words), "entities": [{"mentions": each} for each in chains.values()]}


def test_precision_counts_attempts_and_success_rate_counts_anaphors():
    gold = marked("Dr._Ana/1 met Bob/2 as it rained . She/1 saw him/2 and his/2 dog/3 and its/3 toy and I/4 hid me/4")
    found = marked("Dr. Ana/1 met Bob/2 as it/2 rained . She/1 saw him/1 and his dog and its toy and I/4 hid me/4")
    scores = ruledsl.score([found], [gold]).coreference
    assert (scores.pronouns.correct, scores.pronouns.found, scores.pronouns.gold) == (1, 3, 4)
    assert (scores.pronouns.precision, scores.success_rate) == pytest.approx((100 / 3, 25))


def test_entities_mentioned_once_count_only_if_the_gold_has_such():
    rules = ruledsl.compile(RULES)
    assert ruledsl.score(rules, [marked("Bob left . Ana/1 said she/1 stayed")]).coreference.conll == 100
    gold = [marked("Bob left home/2 . Ana/1 said she/1 stayed")]
    assert ruledsl.score(rules, gold).coreference.mentions.precision == pytest.approx(200 / 3)
    assert ruledsl.score(rules, gold, singletons=False).coreference.conll == 100


def test_rules_without_coref_are_told_so():
    with pytest.raises(UsageError, match="no `coref` statement"):
        ruledsl.score(ruledsl.compile(RULES.splitlines()[0]), [marked("Ana/1 said she/1 left")])


KEY = "#begin document (a);\n0 Ana (1)\n1 -LRB- -\n2 Eva -\n3 -RRB- -\n4 said -\n5 she (1)\n6 left -\n#end document\n"


@pytest.mark.parametrize(
    "response",
    [
        KEY.replace("-LRB-", "<"),
        "#begin document (a);\na (7)\na -\na -\na -\na -\na (7)\na -\n#end document\n",
        json.dumps(marked("Ana/1 ( Eva ) said she/1 left")),
        '{"id": "a", "entities": [{"mentions": [[0, 3], [15, 18]]}]}',
    ],
)
def test_a_response_scores_against_a_key(cli, tmp_path, response):
    (tmp_path / "key").write_text(KEY)
    (tmp_path / "response").write_text(response)
    result = cli("score", "./response", "key", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["coreference"]["conll"]) == (0, 100)


def test_offsets_in_another_text_fail_the_document(cli, tmp_path):
    (tmp_path / "key").write_text(KEY)
    (tmp_path / "response.jsonl").write_text('{"id": "a", "entities": [{"mentions": [[0, 3], [17, 20]]}]}')
    result = cli("score", "response.jsonl", "key")
    assert result.exit_code == 1
    assert "not of the same text" in result.stderr


def test_the_command_lists_wrong_links_and_fails_under_the_conll_mean(cli, tmp_path):
    (tmp_path / "a.rules").write_text(RULES)
    (tmp_path / "gold.jsonl").write_text(json.dumps(marked("Ana/1 thanked Eva/2 . She/2 had helped Ana/1")))
    result = cli("score", "a.rules", "gold.jsonl", "--fail-under", "90")
    assert 'missed "She -> Eva": found "Ana" instead' in result.stdout
    assert 'false  "She -> Ana": the gold has "Eva"' in result.stdout
    assert (result.exit_code, "the CoNLL F1, " in result.stderr) == (1, True)


def test_chains_move_to_an_input_that_is_spaced_differently():
    gold = [marked("Well , Ana/1 said she/1 left")]
    scores = ruledsl.score(ruledsl.compile(RULES), gold, inputs=[{"id": "a", "text": "Well, Ana said\n  she left"}])
    assert scores.coreference.conll == 100
