"""(LP)² and RAPIER, on small corpora that are made here."""

import random
import re

import msgspec
import pytest
from msgspec.structs import replace

from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.scoring import Scoring
from ruledsl.evaluate.sides import labels_from
from ruledsl.learn import learn
from ruledsl.learn.base import DRAFT, Base
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Draft, LearnedPhase
from ruledsl.learn.lp2 import learner as lp2
from ruledsl.learn.methods import Example, Task
from ruledsl.learn.rapier import learner as rapier
from ruledsl.limits import Limits

METHODS = {"lp2": lp2, "rapier": rapier}
FORMS = [
    "Guide: [{name}]\nFee: {number} euros",
    "Our guide is [{name}], who lives in {word}.",
    "Ask {name} for {number} tickets.",
    "[Dr. {name}] leads the walk to {word}",
    "{word} and {word} are closed.",
]


def word(chance):
    return "".join(chance.choice("bdklmnrst") + chance.choice("aeiou") for _ in range(3)).title()


def notices(count, seed):
    chance = random.Random(seed)

    def filled(slot):
        sizes = {"name": chance.choice([2, 2, 3]), "word": 1}
        return " ".join(word(chance) for _ in range(sizes[slot[1]])) if slot[1] in sizes else str(chance.randrange(99))

    return [re.sub(r"{(\w+)}", filled, "\n\n".join(chance.sample(FORMS, 3))) for _ in range(count)]


def jumbles(count, seed):
    """Loosely regular text with faulty labels, which calls for every kind of rule."""
    chance = random.Random(seed)
    others = ["at", "by", "to", ",", ".", "-", "7", "Ana", "Bo", "pm", "\n", "\n\n", "in", "of"]
    parts = ["at [4 pm]", "by [Ana Bo] ,", "[7 - 4] to", "by [Bo]", "in [4 . 7 pm] .", "at 4 pm", "at [4] to"]
    return [
        " ".join(chance.choice(parts if chance.random() < 0.2 else others) for _ in range(30)) for _ in range(count)
    ]


def labelled(marked):
    spans = [
        {"type": "guide", "start": each.start() - 2 * number, "end": each.end() - 2 * number - 2}
        for number, each in enumerate(re.finditer(r"\[.*?\]", marked, re.DOTALL))
    ]
    return {"text": re.sub(r"[][]", "", marked), "annotations": spans}


@pytest.fixture
def gold(tmp_path):
    def written(texts):
        path = tmp_path / "gold.jsonl"
        path.write_bytes(b"\n".join(msgspec.json.encode(labelled(each)) for each in texts))
        return path

    return written


def fitted(method, path):
    """The base, the index of the gold, and what is learned from it."""
    base = Base(None, None, Limits())
    documents = labels_from(path, "the gold", None, Inventory(), base.limits, print)
    learner = METHODS[method].Learner(Task(base=base, resolver=None, seed=0, progress=print), documents)
    scoring = Scoring(learner.rules, documents)
    passages = [learner.reader.read(Example(each, scoring.document_of(each))) for each in scoring.gold]
    corpus = Corpus(learner.reader, passages)
    return base, corpus, learner.learn_field(corpus, "guide")


def compiled(base, corpus, parts):
    rules = base.compile(Draft(corpus.names, parts, "").files(DRAFT, base.use()))
    assert not rules.warnings
    return rules


def run(base, corpus, parts):
    rules = compiled(base, corpus, parts)
    return sorted(
        tuple(int(offset) + token for token in passage.extent_of(each.start, each.end))
        for offset, passage in zip(corpus.offsets, corpus.passages, strict=False)
        for each in rules.extract(passage.text).annotations
        if each.type in ("guide", "Hit")
    )


def found(rules, text):
    return [each.text for each in rules.extract(text).annotations if each.type == "guide"]


@pytest.mark.parametrize("method", METHODS)
def test_finds_new_names_in_unseen_notices(method, gold):
    rules = learn(gold(notices(20, 1)), method=method).ruleset
    for marked in notices(10, 2):
        assert found(rules, labelled(marked)["text"]) == re.findall(r"\[(.*?)\]", marked)


@pytest.mark.parametrize("method", METHODS)
def test_three_labels_are_enough(method, gold):
    texts = [
        "Tour 4 of Oslo\nGuide: [Ana Ruiz]\nDriver: Per Vik",
        "The harbour tour\nGuide: [Li Na Wong]\nBring a coat.",
        "Driver: Eva Paz\nGuide: [Omar Said]\nIt may rain.",
    ]
    rules = learn(gold(texts), method=method).ruleset
    assert found(rules, "A walk in Bergen\nGuide: Ines Hale\nDriver: Bo Lund") == ["Ines Hale"]


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_fixes_the_rules(method, gold):
    path = gold(notices(4, 3))
    assert learn(path, method=method, seed=5).source == learn(path, method=method, seed=5).source


@pytest.mark.parametrize("method", METHODS)
def test_uses_a_list_whose_entries_have_several_tokens(method, gold, tmp_path):
    chance = random.Random(4)
    guides, others = ([f"{word(chance)} {word(chance)}" for _ in range(13)] for _ in range(2))
    base = tmp_path / "base.rules"
    entries = ", ".join(f'"{each}"' for each in guides)
    base.write_text(f"gazetteer @Guide {{ {entries} }}\nphase known {{ rule listed: @Guide -> Known }}")
    texts = [
        " and ".join(chance.sample([f"[{one}]", other], 2)) for one, other in zip(guides[1:], others, strict=False)
    ]
    rules = learn(gold(texts), method=method, rules=base).ruleset
    assert found(rules, f"{others[-1]} and {guides[0]}") == [guides[0]]


@pytest.mark.parametrize("method", METHODS)
def test_a_rules_figures_are_those_of_its_hits(method, gold):
    base, corpus, parts = fitted(method, gold(jumbles(6, 7)))
    phase = next(each for each in parts if isinstance(each, LearnedPhase))
    labels = corpus.fields["guide"]
    for rule in phase.rules[::5]:
        place = re.search(r" on \w+|$", rule.actions)[0]
        hits = run(base, corpus, [replace(phase, rules=[replace(rule, actions=f"Hit{place}")])])
        ends = {" on first": slice(1), " on last": slice(1, 2), "": slice(2)}[place]
        right = {each[ends] for each in hits} & {each[ends] for each in labels}
        assert (rule.support, rule.hits) == (len(right), len(hits))


def rules_by_phase(parts):
    return {each.name: each.rules for each in parts if isinstance(each, LearnedPhase)}


def test_a_contextual_rule_closes_what_no_tagging_rule_can(gold):
    chance = random.Random(1)

    def words():
        return " ".join(word(chance) for _ in range(chance.randint(5, 8)))

    texts = [f"{words()}, with [{words()}], {words()}, {words()}, {words()}" for _ in range(40)]
    base, corpus, parts = fitted("lp2", gold(texts[:30]))
    assert any(rule.name.startswith("close") for rule in rules_by_phase(parts)["guide_contexts"])
    rules = compiled(base, corpus, parts)
    assert [found(rules, labelled(each)["text"]) for each in texts] == [
        re.findall(r"\[(.*?)\]", each) for each in texts
    ]


def test_a_correction_rule_shifts_an_end_tag(gold):
    after = [first + second for first in "bcdfghjk" for second in "lmnrt"]
    texts = [f"at [7] {each} x" for each in after] + ["at [7 pm] x"] * 3
    base, corpus, parts = fitted("lp2", gold(texts))
    assert any(rule.name.startswith("shift_end") for rule in rules_by_phase(parts)["guide_corrections"])
    assert run(base, corpus, parts) == corpus.fields["guide"]


def test_rapier_compresses_fillers_of_any_length_into_a_list(gold):
    chance = random.Random(2)
    texts = [f"Route: [{' '.join(word(chance) for _ in range(1 + each % 6))}]\n{word(chance)}" for each in range(18)]
    *_, parts = fitted("rapier", gold(texts))
    [rule] = rules_by_phase(parts)["guide_fillers"]
    assert (rule.support, rule.hits) == (18, 18)
    assert re.search(r"{\d,\d+}", rule.pattern)
