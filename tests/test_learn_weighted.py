"""BWI, weighted rules and the default method, on small corpora that are made here."""

import random
import re
from itertools import product

import numpy as np
import pytest
from scipy import sparse

import ruledsl
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.sides import labels_from
from ruledsl.learn import learn
from ruledsl.learn.base import Base
from ruledsl.learn.best import learner as best
from ruledsl.learn.best.racing import race
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Draft
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.methods import Example
from ruledsl.learn.names import Names
from ruledsl.learn.passages import PassageReader
from ruledsl.learn.weighted import model
from ruledsl.learn.weighted.candidates import Candidates
from ruledsl.learn.weighted.labels import Labels
from ruledsl.learn.weighted.logistic import Fit, Rows, Settings, fitted
from ruledsl.learn.weighted.overlaps import contest, winners
from ruledsl.learn.weighted.printing import weighted_parts
from ruledsl.learn.weighted.tables import Index
from ruledsl.limits import Limits

MARKED = re.compile(r"\[(\w+) (.*?)\]", re.DOTALL)
FIRST_NAMES = ["Maria", "Peter", "Anna", "James", "Laura", "David", "Susan", "Thomas", "Helen", "Robert", "Karen"]


def labelled(marked):
    spans, lost = [], 0
    for each in MARKED.finditer(marked):
        spans.append({"type": each[1], "start": each.start() - lost, "end": each.start() - lost + len(each[2])})
        lost += len(each[1]) + 3
    return {"text": MARKED.sub(r"\2", marked), "annotations": spans}


def gold_of(texts):
    return [{"id": number, **labelled(text)} for number, text in enumerate(texts)]


def word(chance):
    return "".join(chance.choice("bdklmnrst") + chance.choice("aeiou") for _ in range(3)).title()


def walks(count, seed):
    chance = random.Random(seed)
    lines = ["Guide: [guide {} {}]", "Ask {} {} for tickets.", "Fee: [fee {n}] euros", "It takes {n} minutes to {}."]
    return [
        "\n".join(it.format(word(chance), word(chance), n=chance.randrange(99)) for it in chance.sample(lines, 4))
        for _ in range(count)
    ]


def jumbles(count, seed):
    """Loosely regular text with faulty labels."""
    chance = random.Random(seed)
    others = ["at", "by", "to", ",", ".", "-", "7", "Ana", "BO", "pm", "\n", "\n\n", "\nWho:", '"', "\\", "Zoë"]
    parts = ["at [time 4 pm]", "by [who Ana Bo] ,", "[time 7-4] to", "\nWho: [who Bo\nLund]", "at 4 pm", "[who Ana]"]
    return [
        " ".join(chance.choice(parts if chance.random() < 0.25 else others) for _ in range(30)) for _ in range(count)
    ]


def found_by(rules, text):
    return [(each.type, each.text) for each in rules.extract(text).annotations]


def assert_figures_are_the_engines(learned, least):
    proposals = learned.review().proposals
    assert len(proposals) >= least
    assert [(it.source, len(it.hits)) for it in proposals] == [(it.source, it.rule.hits) for it in proposals]
    judged = [it for it in proposals if it.hits[0].is_right is not None]
    assert judged
    assert [sum(hit.is_right for hit in it.hits) for it in judged] == [it.rule.support for it in judged]


class Learner(FieldLearner):
    """Weighted rules with some cues of every kind, whether or not they are of any use."""

    def learn(self, corpus):
        index, models, chance = Index(corpus, has_tags=False), {}, random.Random(1)
        for field in corpus.fields:
            training = np.ones(len(corpus.passages), dtype=bool)
            fit = model.fit_model(Labels(index, field, training, is_learning=True), 0)[0]
            spans = Candidates(Labels(index, field, training, is_learning=False), fit.starts, fit.ends)
            table, matrix = spans.with_echoes(spans.is_right)
            terms = {}
            for start, end in zip(table.starts, table.starts[1:], strict=False) if field == "who" else ():
                if rows := np.flatnonzero(matrix[:, start:end].sum(axis=1)).tolist():
                    row = matrix[[chance.choice(rows)]].indices.tolist()
                    own = chance.choice([each for each in row if start <= each < end])
                    terms[tuple(sorted({own, chance.choice(row)}))] = 0.01
            models[field] = model.Model(fit.starts, fit.ends, fit.spans, Fit(0.0, {**terms, **fit.echoes.terms}))
        return weighted_parts(index, models, dict.fromkeys(models, -0.749))


def test_weighted_rules_do_in_the_engine_what_their_figures_say(tmp_path, monkeypatch):
    monkeypatch.setattr("ruledsl.learn.learning.method_named", lambda _: Learner)
    monkeypatch.setattr(model, "_END_RULES", Settings(3, 1, 1.0, 30.0, is_positive=True))
    base = tmp_path / "base.rules"
    base.write_text('gazetteer @Link { "at", "by Ana" }\nphase p { rule r: CapitalizedWord+ -> Run }')
    learned = learn(gold_of(jumbles(10, 0)), rules=base)
    assert not learned.ruleset.warnings
    assert_figures_are_the_engines(learned, 40)


def test_bwi_does_in_the_engine_what_its_figures_say():
    assert_figures_are_the_engines(learn(gold_of(jumbles(4, 1)), method="bwi"), 10)


def test_bwi_finds_new_values_by_their_boundaries():
    learned = learn(gold_of(walks(12, 0)), method="bwi")
    assert not learned.ruleset.warnings
    text = "Ask Eva Paz for tickets.\nGuide: Olu Bello\nFee: 15 euros\nIt takes 20 minutes to Lund."
    assert found_by(learned.ruleset, text) == [("guide", "Olu Bello"), ("fee", "15")]


@pytest.mark.slow
def test_the_default_takes_up_the_library_where_only_it_tells_the_labels(monkeypatch):
    monkeypatch.setattr(best, "CLASSICS", ("whisk",))
    chance = random.Random(0)
    texts = []
    for name in FIRST_NAMES:
        pair = chance.sample([f"[Person {name} {word(chance)}]", f"{word(chance)} {word(chance)}"], 2)
        texts.append(f"We saw {pair[0]} there. We saw {pair[1]} there.")
    learned = learn(gold_of(texts))
    assert "use std.names" in learned.source
    assert not learned.ruleset.warnings
    text = "We saw Tobuki Ralemo there. We saw Julia Dukesa there, in Peru, on 4 May 2020."
    assert found_by(learned.ruleset, text) == [("Person", "Julia Dukesa")]


def test_the_default_learns_from_three_documents_and_repeats_itself(monkeypatch):
    monkeypatch.setattr(best, "CLASSICS", ("whisk",))
    learned = learn(gold_of(walks(3, 0)))
    assert learn(gold_of(walks(3, 0))).source == learned.source
    text = "Ask Eva Paz for tickets.\nGuide: Olu Bello\nFee: 15 euros\nIt takes 20 minutes to Lund."
    assert found_by(learned.ruleset, text) == [("guide", "Olu Bello"), ("fee", "15")]


class Knowing:
    """A contender that knows the labels of some fields."""

    title, handicap, is_weighted = "", 0.0, False

    def __init__(self, corpus, *known):
        self.corpus, self.known, self.asked = corpus, known, []

    def guesses(self, fields, training):
        self.asked += fields
        unseen = {
            it: [(e, 1.0) for e in self.corpus.fields[it] if not training[self.corpus.document_of(e[0])]]
            for it in self.known
        }
        return {it: unseen.get(it, []) for it in fields}


def test_each_field_has_its_own_winner_and_a_clear_loser_is_spared_the_other_folds():
    base = Base(None, None, Limits())
    reader = PassageReader(base, ["guide", "fee"])
    gold = labels_from(gold_of(walks(9, 0)), "the gold", None, Inventory(), base.limits, print)
    corpus = Corpus(reader, [reader.read(Example(each, each.as_document())) for each in gold])
    guide, fee, both = Knowing(corpus, "guide"), Knowing(corpus, "fee"), Knowing(corpus, "guide", "fee")
    standings = race(corpus, [guide, fee, both], 0, lambda _: None)
    assert [each.contender for each in standings["guide"]] == [guide, both, fee]
    assert [each.contender for each in standings["fee"]] == [fee, both, guide]
    assert sorted(guide.asked) == ["fee", "guide", "guide", "guide"]


def test_the_phases_for_overlaps_keep_what_the_learner_expects():
    names = Names(None, [])
    parts = ["input Likely", *contest(names, "Likely", "Chosen")]
    rules, chance = ruledsl.compile(Draft(names, parts, "").files("a.rules", "")["a.rules"]), random.Random(0)
    for _ in range(20):
        extents = chance.sample([(first, first + size) for first in range(9) for size in (1, 2, 4)], 8)
        weighed = [(extent, chance.randrange(-100, 1000) / 100) for extent in extents]
        given = [
            {"type": "Likely", "start": 2 * first, "end": 2 * end - 1, "features": {"weight": weight}}
            for (first, end), weight in weighed
        ]
        found = [it for it in rules.extract("a " * 12, annotations=given).annotations if it.type == "Chosen"]
        assert [(it.start // 2, (it.end + 1) // 2) for it in found] == sorted(winners({"": weighed})[""])


def test_regression_finds_a_conjunction_and_leaves_out_noise():
    columns = np.array(list(product([False, True], repeat=8)))
    labels, size = columns[:, 2] & columns[:, 5], len(columns)
    rows = Rows(sparse.csr_array(columns), labels, np.ones(size), np.zeros(size), np.arange(size))
    fit = fitted(rows, np.zeros(8), Settings(most_terms=1, rounds=4, cost=2.0, ridge=0.1))
    assert list(fit.terms) == [(2, 5)]
    assert fit.bias < -3 < 3 < fit.bias + fit.terms[2, 5]


def test_explain_lists_each_vote_of_a_sum(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Ana")
    (tmp_path / "a.rules").write_text(
        "summed V phase p { rule a: Word -> V{weight = 2} } phase q { rule b: V -> V{weight = -0.5} }"
    )
    shown = cli("explain", tmp_path / "a.rules", tmp_path / "a.txt", "--why", "V").stdout
    assert "V{weight = 1.5}" in shown
    assert re.findall(r"(\S+) from rule (\S+),", shown) == [("2", "p.a"), ("-0.5", "q.b")]
