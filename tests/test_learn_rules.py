"""What all rule learners share, through WHISK: the command, the printer, the checks and the review."""

import json
import os
import random
import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ruledsl
from ruledsl.diagnostics import Source
from ruledsl.learn import learn
from ruledsl.syntax.formatter import format_rules

NAMES = ["Ana Ruiz", "Olu Bello", "Ines Vik", "Teo Marsh", "Kai Lund", "Eva Paz", "Jon Arne Moe", "Li Wen"]


def marked(text, id=None):
    """`<type:words>` is a label."""
    plain, spans = "", []
    for number, piece in enumerate(re.split(r"<([^:<>]+):([^<>]*)>", text)):
        if number % 3 == 1:
            kind = piece
            continue
        if number % 3 == 2:
            spans.append({"type": kind, "start": len(plain), "end": len(plain) + len(piece)})
        plain += piece
    return {"text": plain, "annotations": spans} | ({"id": id} if id else {})


TALKS = [
    marked(f"Host: {NAMES[n - 1]}\nWho: <speaker:{name}>\nThe talk is in room <room:{n}1>, on floor {n}.", f"t{n}")
    for n, name in enumerate(NAMES)
]
NEW_TALK = "Host: Per Dahl\nWho: Mia Roth\nThe talk is in room 905, on floor 9."


def write(name, documents):
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in documents))


def found(rules, text):
    return [(each.type, each.text) for each in rules.extract(text).annotations]


def slots(rules, text):
    return [
        {name: [it.value for it in fill] if isinstance(fill, list) else fill.value for name, fill in each.slots.items()}
        for each in rules.extract(text).templates
    ]


def assert_clean(learned):
    assert learned.ruleset.warnings == []
    assert format_rules(Source("x", "x", learned.source)) == learned.source


def test_the_command_writes_an_ordinary_ruleset(cli):
    write("gold.jsonl", TALKS)
    outcome = cli("learn", "gold.jsonl", "--method", "WHISK", "-o", "my.rules", "--folds", "4")
    assert outcome.exit_code == 0
    assert re.findall(r"Total \(micro\) +(\S+)|; (every occurrence|once a document)", outcome.stdout) == [
        ("100.0", ""),
        ("", "every occurrence"),
        ("100.0", ""),
        ("", "once a document"),
    ]
    assert "fold 4 of 4" in outcome.stderr
    assert "# support 8, precision 1.00\n  # example: " in Path("my.rules").read_text()
    assert cli("fmt", "--check", "my.rules").exit_code == 0
    assert found(ruledsl.load("my.rules"), NEW_TALK) == [("speaker", "Mia Roth"), ("room", "905")]


def test_folds_score_only_unseen_documents():
    gold = [
        marked(f"is <code:{word}> is x is <code:{word}> is y is z is z is <code:{word}> is x is y", "same")
        for word in "abc"
    ]
    learned = learn(gold, method="whisk", folds=3)
    assert ruledsl.score(learned.ruleset, gold).micro.f1 == 100
    assert learned.scores.micro.f1 < 100
    assert (learned.scores.micro.gold, learned.scores_once.micro.gold) == (9, 3)


def test_folds_score_a_form_as_score_does(cli):
    rules = """
        template Crew { name: text }
        template Incident { crews: many Crew }
        form Incident { "HUM TGT: NAME" = crews.name }
        phase p { rule r: "fire" "with" w:TitleWord -> Incident{crews = Crew{name = w}} }
    """
    Path("all.rules").write_text(rules)
    texts = [{"id": f"m{n}", "text": f"A fire with Al{'a' * n}. A mock fire with Bo was a drill."} for n in range(24)]
    write("texts.jsonl", texts)
    key = '0.  MESSAGE: ID  m{}\n1.  MESSAGE: TEMPLATE  1\n2.  HUM TGT: NAME  "Al{}"\n\n'
    Path("key.muc4").write_text("".join(key.format(n, "a" * n) for n in range(24)))
    outcome = cli(
        "learn", "key.muc4", "--input", "texts.jsonl", "--method", "wrap-up", "--with", "all.rules", "--folds", 2
    )
    assert re.search(r"All templates .* 100\.0 +100\.0 +100\.0", outcome.stdout), outcome.output


def test_a_rules_figures_are_its_hits_on_the_engine():
    choose = random.Random(1).choice
    pieces = [
        "at <t:3:30>",
        "at <t:4 pm>\n",
        "at 5",
        "by <t:noon>,",
        "by Ana,",
        "\n",
        "Ana",
        "from <t:10>.",
        "10 at",
        ".",
    ]
    gold = [marked(" ".join(choose(pieces) for _ in range(12)), f"d{n}") for n in range(12)]
    proposals = learn(gold, method="whisk").review().proposals
    assert len(proposals) > 3
    for each in proposals:
        assert (len(each.hits), sum(hit.is_right for hit in each.hits)) == (each.rule.hits, each.rule.support)


def advertisement(*offers, words=("BR", "bdrm", "bed")):
    parts = [
        f"{rooms} {words[(rooms + price) % len(words)]}, {'near 2 parks, ' * (price % 2)}gas incl ${price}."
        for rooms, price in offers
    ]
    templates = [{"type": "Rental", "bedrooms": rooms, "price": price} for rooms, price in offers]
    return {"text": " ".join([*parts, "Call 555 0100, fee $25."]), "templates": templates}


ADS = [advertisement(*[(1 + (n + k) % 4, 700 + 37 * n + 101 * k) for k in range(1 + n % 2)]) for n in range(10)]


def test_one_rule_fills_several_slots_and_uses_a_semantic_class(cli):
    Path("words.rules").write_text('gazetteer @Bedroom { "br", "bdrm", "bed", "bds" }')
    learned = learn(ADS, method="whisk", rules="words.rules")
    assert_clean(learned)
    assert learned.summary.startswith("1 rule ")
    text = advertisement((5, 1301), (2, 640), words=["bds"])["text"]
    assert slots(learned.ruleset, text) == [{"bedrooms": 5, "price": 1301}, {"bedrooms": 2, "price": 640}]


def test_records_that_several_rules_find_are_reported_once():
    learned = learn(ADS, method="whisk")
    assert_clean(learned)
    assert ruledsl.score(learned.ruleset, ADS).micro.f1 == 100
    assert all(len(each.hits) == each.rule.hits for each in learned.review().proposals)


def receipt(n):
    total, items = f"{n + 2}.50", ["rope", "tar", "oil", "wax"][n % 3 :][:2]
    lines = [f"Shop: {NAMES[n]}", *["thank you for your visit"] * 9, *[f"item {it} {total}" for it in items]]
    values = {"shop name": NAMES[n].upper(), "total": total, "items": items, "paid": "CASH"}
    return {
        "text": "\n".join([*lines, f"Total {total}", "Total 0.00 off"]),
        "templates": [{"type": "Receipt", **values}],
    }


def test_values_without_offsets_are_located():
    learned = learn([receipt(n) for n in range(7)], method="whisk")
    assert_clean(learned)
    assert slots(learned.ruleset, receipt(7)["text"]) == [
        {"shop_name": "Li Wen", "total": "9.50", "items": ["tar", "oil"]}
    ]
    assert found(learned.ruleset, receipt(7)["text"]) == []
    assert learned.warnings == [
        "`Receipt.paid`: 7 of 7 values cannot be found in the text, so the slot is left out; "
        'the first is "CASH" in document 1'
    ]


def test_a_type_of_the_base_is_evidence_and_not_a_result(cli):
    Path("base.rules").write_text(
        "define room = Number\nphase whisk_speaker { rule any: TitleWord{2,3} -> speaker\nrule r: room -> skip }\n"
    )
    learned = learn(TALKS, method="whisk", rules="base.rules")
    assert_clean(learned)
    assert found(learned.ruleset, NEW_TALK) == [("speaker", "Mia Roth"), ("room_", "905")]
    assert learned.warnings == ["the gold's `room` cannot be a name in these rules, so it is `room_`"]


@pytest.mark.slow
def test_every_keyword_serves_as_a_name():
    grammar = (Path(__file__).parents[1] / "grammars" / "rules.lark").read_text()
    words = sorted(
        {
            *re.findall(r"(?<=[/(|])[a-z]{2,}(?=[\\(|)])", grammar),
            "Token",
            "LineStart",
            "true",
            "it",
            "B-x",
            "2nd",
            "²",
            "number",
        }
    )
    text = " ".join(f"k{number} <{word}:{number}>" for number, word in enumerate(words))
    pairs = [{"type": it, it: f"k{number}", "z": number} for number, it in enumerate(words) if it != "type"]
    for gold in ([marked(text)] * 3, [{"text": marked(text)["text"], "templates": pairs}] * 3):
        learned = learn(gold, method="whisk")
        assert_clean(learned)
        assert ruledsl.score(learned.ruleset, gold).micro.recall == 100


HOSTILE = st.lists(
    st.sampled_from(['"', "\\", "#", "\n", "\r", "}", "->", "/", "\x00", "\x1b", "\u2028", "\u202e", " ", "'s"])
    | st.text(max_size=2),
    max_size=4,
).map("".join)


@settings(max_examples=15)
@given(HOSTILE, HOSTILE, HOSTILE)
@example('"\n} phase evil { rule x: Token -> Evil } #', "\\", "İ\u13a0")
def test_corpus_text_stays_text(before, inside, kind):
    value = f"q {inside} q"
    span = {"type": f"a{kind}", "start": len(before) + 3, "end": len(before) + 3 + len(value)}
    gold = [{"text": f"{before} = {value} {before} {n}", "annotations": [span]} for n in range(3)]
    learned = learn(gold, method="whisk")
    assert_clean(learned)
    assert all(line.isprintable() for line in learned.source.split("\n"))
    assert [(it.start, it.end) for it in learned.ruleset.extract(gold[0]["text"]).annotations] == [
        (span["start"], span["end"])
    ]


NOISE = [
    marked("a a a <x:a> a a a a a a a", f"n{n}") if n % 3 == 0 else marked("a a a a a a a a a a a") for n in range(9)
]


@pytest.mark.parametrize(
    ("gold", "arguments", "message"),
    [
        ([{"text": "Ana left.", "annotations": []}], [], "the gold has no labels"),
        (TALKS[:2], [], "too few labels: `room` has 2, `speaker` has 2"),
        (NOISE, [], "too few or too inconsistent"),
        ([marked("Who: A<x:na> Ruiz")] * 3, [], "3 of 3 labels do not fall on token boundaries"),
        (
            [{"text": "Ana left.", "templates": [{"type": "T", "a": "Eva"}]}],
            [],
            "templates are not in its text",
        ),
        ([{"text": "Ana hid. She ran.", "entities": [{"mentions": [[0, 3], [9, 12]]}]}], [], "use `--method coref`"),
        (TALKS, ["--method", "wisk"], "`wisk` is not a method of learning"),
        (TALKS, ["--resolver", "soon"], "only for the method `coref`"),
        (TALKS, ["-o", "my.json"], "must end in .rules"),
        (TALKS, ["--with", "base.rules", "-o", "used.rules"], "it is also to be read"),
        (TALKS, ["-o", "link.rules"], "it is also to be read"),
        (TALKS, ["--method", "coref", "--review"], "learns a model"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, gold, arguments, message):
    write("gold.jsonl", gold)
    os.link("gold.jsonl", "link.rules")
    Path("base.rules").write_text('use "used.rules"\n')
    Path("used.rules").write_text("phase p { rule r: Number -> Figure }\n")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    outcome = cli("learn", "gold.jsonl", "--method", "whisk", "-o", "my.rules", *arguments)
    assert (outcome.exit_code, message in outcome.stderr) == (2, True), outcome.stderr
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def with_span(document, kind, start, end):
    return document | {"annotations": [*document["annotations"], {"type": kind, "start": start, "end": end}]}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (marked("At <time:noon>."), "fewer than 3 labels is left out: `time` has 1"),
        (marked("Who: <speaker:Ana Ru>iz"), "1 of 17 labels do not fall on token boundaries"),
        (with_span(marked("Who: <speaker:Ana Ruiz>"), "speaker", 9, 13), "`speaker` has 1 label overlapping another"),
        (with_span(marked("Who: <speaker:Ana Ruiz>"), "room", 5, 13), "1 span labelled with more than one type"),
        (TALKS[0] | {"id": "bare", "annotations": []}, "`speaker` is labelled inconsistently in 1 place"),
    ],
)
def test_doubtful_labels_give_a_warning(cli, more, message):
    write("gold.jsonl", [*TALKS, more])
    outcome = cli("learn", "gold.jsonl", "--method", "whisk", "-q", "-o", "my.rules")
    assert (outcome.exit_code, message in outcome.stderr) == (0, True), outcome.stderr


BOTH = [("speaker", "Mia Roth"), ("room", "905")]


@pytest.mark.parametrize(
    ("answers", "results", "summary", "said"),
    [
        ("\ufeffa\r\nYes\r\n", BOTH, "2 accepted", "right  t0: "),
        ("r\na\n", BOTH[:1], "1 accepted, 1 rejected", "Rule 2 of 2: whisk_speaker.r1"),
        ("r\nr\n", [], "2 rejected", "support 8"),
        ("r\nb\nwhat\nm\na\nq\n", BOTH, "1 accepted, 1 not reviewed", "`what` is not an answer"),
        ("r\n", BOTH[:1], "1 rejected, 1 not reviewed", "1 rule kept without a decision"),
        ("", BOTH, "2 not reviewed", "2 rules kept"),
        ('e\n"floor" it:Number\na\n', [BOTH[0], ("room", "9")], "1 accepted, 1 edited", "support 0, precision 0.00"),
        ('e\nrule x: "room" n:Number -> room on n\na\n', BOTH, "1 accepted, 1 edited", "precision 1.00; edited"),
        ("e\nit:Numbr\na\na\n", BOTH, "2 accepted", "Numbr"),
        (
            "e\nit:Number -> room } phase x { rule y: Token -> Y\na\n",
            BOTH,
            "1 accepted, 1 not reviewed",
            "write one rule",
        ),
    ],
)
def test_review_takes_piped_answers(cli, answers, results, summary, said):
    write("gold.jsonl", TALKS)
    outcome = cli("learn", "gold.jsonl", "--method", "whisk", "--review", "-o", "my.rules", stdin=answers)
    assert (outcome.exit_code, outcome.stdout, said in outcome.stderr) == (0, "", True), outcome.stderr
    assert outcome.stderr.endswith(f"documents; {summary}\n")
    rules = ruledsl.load("my.rules")
    assert (found(rules, NEW_TALK), rules.warnings) == (results, [])


def test_an_interrupted_review_keeps_its_decisions(cli, monkeypatch):
    answers = ["r"]

    def piped():
        if not answers:
            raise KeyboardInterrupt
        return answers.pop()

    monkeypatch.setattr("ruledsl.cli.reviewing._piped", piped)
    write("gold.jsonl", TALKS)
    assert cli("learn", "gold.jsonl", "--method", "whisk", "--review", "-o", "my.rules").exit_code == 130
    assert found(ruledsl.load("my.rules"), NEW_TALK) == BOTH[:1]
    assert "-> room" not in Path("my.rules").read_text()
