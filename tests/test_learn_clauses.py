"""The learners over clause structure. Compiling the parser is slow, so their outputs are compiled as one ruleset."""

import itertools
import json
import re
import runpy
from pathlib import Path

import pytest

import ruledsl
from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.inventory import Inventory
from ruledsl.learn import learn
from ruledsl.learn.clauses import learner
from ruledsl.learn.clauses.relevance import is_relevant, read_relevance
from ruledsl.limits import Limits

STD = Path(__file__).parent.parent / "rulesets" / "std"
ATTACKERS = ["rebels", "soldiers", "pirates"]
TARGETS = ["truck", "tractor", "boat"]
ATTACKS = ["The {0} burned a {1}.", "A {1} was wrecked by the {0}.", "On Monday the {0} bombed a {1} near the river."]
PEACE = [
    "The farmers sold a truck.",
    "A tractor was repaired by the soldiers.",
    "The pirates painted a boat.",
    "The runners burned some energy.",
    "The news wrecked the plan.",
]
UNSEEN = "A wagon was burned by the bandits. The bandits washed a van."


def attacks():
    for form, (who, what) in itertools.product(ATTACKS, zip(ATTACKERS, TARGETS, strict=True)):
        yield form.format(who, what), who, what


def keyed(kind):
    gold = [
        {"text": text, "templates": [{"type": kind, "by": who, "target": what, "stage": "DONE"}]}
        for text, who, what in attacks()
    ]
    return gold + [{"text": text, "templates": []} for text in PEACE]


def tagged(*kinds):
    def span(kind, text, word):
        return {"type": kind, "start": text.index(word), "end": text.index(word) + len(word)}

    gold = [
        {"text": text, "annotations": [span(kind, text, word) for kind, word in zip(kinds, words, strict=True)]}
        for text, *words in attacks()
    ]
    return gold + [{"text": text, "annotations": []} for text in PEACE]


SORTED = [{"text": each["text"], "relevant": bool(each["templates"])} for each in keyed("Any")]
CASES = {
    "autoslog": ("autoslog", keyed("Slog")),
    "autoslog-ts": ("autoslog-ts", keyed("Ts")),
    "crystal": ("crystal", keyed("Crystal")),
    "palka": ("palka", keyed("Palka")),
    "liep": ("liep", keyed("Liep")),
    "spans": ("autoslog", tagged("raider", "wreck")),
    "sorted": ("autoslog-ts", SORTED),
}


@pytest.fixture(scope="module", autouse=True)
def one_parser():
    parser = ruledsl.load("std.constituents")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learner, "load", lambda *_, **__: parser)
        yield


@pytest.fixture(scope="module")
def sources(one_parser):
    return {name: learn(gold, method=method).source for name, (method, gold) in CASES.items()}


@pytest.fixture(scope="module")
def claims(sources):
    """Each rule's pattern and values, and the number of hits that its comment claims."""
    found = re.findall(
        r"# support (\d+), precision ([\d.]+).*?rule \w+:(.*?)->(.*?)\n(?:\n|})", "".join(sources.values()), re.S
    )
    return [(pattern, action, round(int(right) / float(share))) for right, share, pattern, action in found]


@pytest.fixture(scope="module")
def together(sources, claims):
    counters = []
    for number, (pattern, action, _) in enumerate(claims):
        values = re.findall(r"\b[abc]\b[.\w]*", re.sub(r'"[^"]*"', "", action))
        counters.append(
            f'rule r{number}: {pattern} -> hit({number}, join(" ", {", ".join(f"{it}.end" for it in values)}))'
        )
    renamed = [text.replace("_patterns ", f"_patterns{number} ") for number, text in enumerate(sources.values())]
    return ruledsl.compile("\n".join([*renamed, "phase counters all {", *counters, "}"]))


def templates(result, kind):
    return [{name: fill.value for name, fill in each.slots.items()} for each in result.templates if each.type == kind]


@pytest.mark.parametrize("kind", ["Slog", "Ts", "Crystal", "Palka", "Liep"])
def test_a_template_is_found_in_a_voice_and_with_words_that_the_gold_lacks(together, kind):
    assert templates(together.extract(UNSEEN), kind) == [{"by": "bandits", "target": "wagon", "stage": "DONE"}]


@pytest.mark.parametrize("kind", ["Slog", "Crystal", "Palka", "Liep"])
def test_classes_keep_a_verb_from_its_other_senses(together, kind):
    assert not any("target" in each for each in templates(together.extract("The dancers burned some energy."), kind))


def test_spans_keep_their_types_and_the_parse_is_hidden(together):
    found = {(each.type, each.text) for each in together.extract(UNSEEN).annotations if each.type != "Extracted"}
    assert found == {("raider", "bandits"), ("wreck", "wagon")}


def test_relevance_alone_gives_ranked_patterns(together, sources):
    scores = [float(each) for each in re.findall(r"score ([\d.]+)", sources["sorted"])]
    assert scores == sorted(scores, reverse=True)
    assert "paint" not in sources["sorted"]
    result = together.extract("The bandits bombed a wagon.")
    assert {each.text for each in result.annotations if each.type == "Extracted"} == {"The bandits", "a wagon"}
    assert templates(result, "Relevance") == [{"relevant": "yes"}]


def test_the_engine_finds_what_each_comment_claims(together, claims):
    hits = [fact.args[0] for each in SORTED for fact in together.extract(each["text"]).facts]
    assert len(claims) > 20
    assert [hits.count(number) for number in range(len(claims))] == [claim for _, _, claim in claims]
    assert not together.warnings


def test_liep_joins_verbs_into_a_list(sources):
    assert re.search(r'gazetteer @\w+ { "bomb", "burn", "wreck" }', sources["liep"])


def test_learning_is_repeatable(sources):
    assert learn(keyed("Crystal"), method="crystal").source == sources["crystal"]


@pytest.mark.parametrize(
    ("method", "gold", "message"),
    [
        ("crystal", [{"text": "Rain fell.", "templates": [{"type": "T", "what": "snow"}]}], "is a noun phrase"),
        ("liep", [{"text": "The rain fell.", "templates": [{"type": "T", "what": "rain"}]}], "learns relations"),
        ("autoslog-ts", [each for each in SORTED if each["relevant"]], "all of these are relevant"),
        ("autoslog-ts", [{"text": "Rain fell."}], "nothing says whether this text is relevant"),
        ("palka", SORTED, "no spans or templates"),
    ],
)
def test_gold_that_teaches_nothing(method, gold, message):
    with pytest.raises(UsageError, match=message):
        learn(gold, method=method)


@pytest.mark.parametrize(
    ("folders", "arguments"),
    [
        (("a", "b"), ["a", "b"]),
        (("relevant", "not_relevant"), ["not_relevant", "relevant"]),
        (("storms", "irrelevant"), ["."]),
    ],
)
def test_two_folders(tmp_path, folders, arguments):
    for folder, text in zip(folders, ["Yes.", "No."], strict=True):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.txt").write_text(text)
    gold = read_relevance([tmp_path / each for each in arguments], "the gold", None, Inventory(), Limits(), print)
    assert {each.text: is_relevant(each) for each in gold} == {"Yes.": True, "No.": False}


def test_the_class_lists_are_up_to_date():
    for name, text in runpy.run_path(str(STD / "build" / "noun_classes.py"))["lists"]().items():
        assert (STD / "constituents" / "built" / name).read_text(encoding="utf-8") == text


SEMEVAL = '1\t"The <e1>smoke</e1> came from a <e2>"wet" fire</e2>."\r\nCause-Effect(e2,e1)\r\nComment:\r\n\r\n'


def test_semeval_is_read(tmp_path):
    (tmp_path / "train.txt").write_text(SEMEVAL + '2\t"<e1>Cats</e1> like <e2>boxes</e2>."\nOther\n', newline="")
    first, second = read_gold(tmp_path / "train.txt")
    fills = {name: fill.alternatives[0] for name, [fill] in first.templates[0].slots.items()}
    assert {name: first.text[it.start : it.end] for name, it in fills.items()} == {
        "cause": '"wet" fire',
        "effect": "smoke",
    }
    assert json.dumps(second.zones[0]) == '{"type": "Marked", "start": 0, "end": 4}'
    assert second.templates == []


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('2\t"<e1>Cats</e1> nap."\nOther', ":5: the sentence must have"),
        ('2\t"<e1>A</e1> <e2>b</e2>"\n', ":5: a relation"),
    ],
)
def test_a_faulty_semeval_record(tmp_path, record, message):
    (tmp_path / "train.txt").write_text(SEMEVAL + record, newline="")
    with pytest.raises(DocumentError, match=message):
        list(read_gold(tmp_path / "train.txt"))
