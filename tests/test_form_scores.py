"""MUC-4's all-slots score and the five-role F1."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import form_scoring as oracle

import ruledsl

LABELS = {
    2: "INCIDENT: DATE",
    3: "INCIDENT: LOCATION",
    4: "INCIDENT: TYPE",
    6: "INCIDENT: INSTRUMENT ID",
    7: "INCIDENT: INSTRUMENT TYPE",
    9: "PERP: INDIVIDUAL ID",
    16: "PHYS TGT: EFFECT OF INCIDENT",
    18: "HUM TGT: NAME",
    20: "HUM TGT: TYPE",
}
BASE = {4: "BOMBING", 9: '"REBELS"'}


def forms(*templates):
    """`|` parts the fills of a slot."""
    lines = []
    for template in templates or [{1: "*"}]:
        lines += ["0.  MESSAGE: ID  d1", f"1.  MESSAGE: TEMPLATE  {template.get(1, 1)}"]
        lines += [f"{n}.  {label}  {template.get(n) or '-'}".replace("|", "\n   ") for n, label in LABELS.items()]
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")

    def score(golds, founds, metric="muc4"):
        (folder / "key.muc4").write_text(forms(*golds))
        (folder / "out.muc4").write_text(forms(*founds))
        return ruledsl.score_forms(folder / "out.muc4", folder / "key.muc4", metric=metric).parts[metric]

    return score


def outcomes(score, label):
    return " ".join(sorted(fill.outcome for each in score.alignments for fill in each.fills if fill.slot == label))


@pytest.mark.parametrize(
    ("slot", "gold", "found", "expected"),
    [
        (2, "- 03 JAN 90", "-3 Jan 90", "correct"),
        (2, "- 03 JAN 90", "03 JAN 90", "incorrect"),
        (2, "(- 03 JAN 90) / (10 JAN 90)", "10 JAN 90", "correct"),
        (2, "10 JAN 90", "1 JAN 90", "incorrect"),
        (3, "PERU: ICA (CITY / DEPARTMENT)", "PERU: ICA (CITY)", "correct"),
        (3, "PERU: ICA (CITY)", "PERU", "partial"),
        (3, "PERU: ICA (CITY)", "PERU: LIMA (CITY)", "incorrect"),
        (3, "PERU: LIMA (CITY): SURCO (DISTRICT)", "PERU: LIMA (CITY)", "incorrect"),
        (3, "PERU", "PERU: ICA (CITY)", "incorrect"),
        (4, "BOMBING", "ATTACK", "partial"),
        (4, "ATTACK", "BOMBING", "missing spurious"),
        (6, '"GRENADES"', '"the 3 grenades"', "correct"),
        (6, '"SOME OF THE GRENADES"', '"GRENADES"', "correct"),
        (6, '"TWO"', '"THREE"', "incorrect"),
        (6, '"GRENADES"', '"OLD GRENADES"', "incorrect"),
        (6, r'"\"TNT\""', '"TNT"', "correct"),
        (6, '"BOMB" / "DEVICE"', '"BOMB"|"DEVICE"', "correct spurious"),
        (6, '"BOMB"', '"MINE" / "BOMB"', "incorrect"),
        (6, '"BOMB" / "MINE"|"BOMB"', '"BOMB"|"MINE"', "correct correct"),
        (6, '? "BOMB"', "-", ""),
        (6, '? "BOMB"', '"BOMB"', "correct"),
        (6, '? "BOMB"', '"MINE"', "incorrect"),
        (6, '? "BOMB"|"BOMB"', '"BOMB"', "correct"),
        (6, '? "BOMB"|"ROCKET"', '"MINE"', "incorrect"),
        (6, '"BOMB"|"ROCKET"', '"MINE"', "incorrect missing"),
        (6, "*", '"MINE"', "spurious"),
        (7, 'MINE: "-"', 'MINE: "-"', "correct"),
        (7, 'MINE: "-"', 'MINE: "MINES"', "partial"),
        (7, 'MINE: "MINES"', 'EXPLOSIVE: "TRAPS"', "partial"),
        (7, 'BOMB: "MINES"', 'MINE: "MINES"', "incorrect"),
        (7, 'GRENADE: "IT"', 'BOMB: "IT"', "incorrect"),
        (16, 'SOME DAMAGE: "MILL"', 'DESTROYED: "MILL"', "partial"),
        (16, 'DESTROYED: "MILL"', 'SOME DAMAGE: "MILL"', "incorrect"),
        (20, 'CIVILIAN: "COOKS" / "STAFF"', 'CIVILIAN: "THE STAFF"', "correct"),
        (20, 'CIVILIAN: "ANA"|CIVILIAN: "OLU"', 'CIVILIAN: "IVO"|CIVILIAN: "ANA"', "correct partial"),
    ],
)
def test_fills(scored, slot, gold, found, expected):
    assert outcomes(scored([BASE | {slot: gold}], [BASE | {slot: found}]), LABELS[slot]) == expected


@pytest.mark.parametrize(
    ("golds", "founds", "possible", "actual", "f1"),
    [
        ([BASE], [BASE | {9: '"MEN"'}], 2, 2, 0),
        ([BASE | {20: 'CIVILIAN: "A"'}], [{4: "BOMBING", 20: 'CIVILIAN: "B"'}], 3, 2, 60),
        ([{4: "ARSON"}], [{4: "ARSON"}], 1, 1, 100),
        ([BASE | {1: "1 (OPTIONAL)"}], [], 0, 0, 0),
        ([BASE | {1: "1 (OPTIONAL)", 2: "3 JAN 90"}], [BASE], 3, 2, 80),
        ([BASE | {1: "1 (OPTIONAL)"}, BASE], [BASE], 2, 2, 100),
        ([], [BASE], 0, 2, 0),
    ],
)
def test_templates(scored, golds, founds, possible, actual, f1):
    total = scored(golds, founds).total
    assert (total.possible, total.actual, total.f1) == (possible, actual, f1)


@pytest.mark.parametrize(
    ("gold", "found", "expected"),
    [
        ('"THE U.S. MAYOR"', '"a US mayor"', "correct"),
        ('"ANA PAZ" / "PAZ"', '"PAZ"|"ANA PAZ"', "correct spurious"),
        ('"ANA PAZ" / "PAZ"', '"PAZ" / "ANA PAZ"', "correct"),
        ('"ANA PAZ"|"PAZ"', '"PAZ" / "ANA PAZ"', "missing missing spurious"),
        ('"COOKS"', '"TWO COOKS"', "missing spurious"),
        ('? "ANA"', "-", "missing"),
    ],
)
def test_entities(scored, gold, found, expected):
    assert outcomes(scored([BASE | {18: gold}], [BASE | {18: found}], "roles"), "Victim") == expected


def templates(kind, fill):
    fills = st.lists(fill, max_size=2)
    return st.lists(st.fixed_dictionaries({"type": kind, "perpetrators": fills, "weapons": fills}), max_size=3)


def spelt(template):
    def fill(item, mark):
        return " / ".join(f"{mark}{each}{mark}" for each in (sorted(item) if isinstance(item, set) else [item]))

    slots = {number: template[name] for number, name in ((9, "perpetrators"), (6, "weapons"))}
    return {4: fill(template["type"], "")} | {n: "|".join(fill(it, '"') for it in each) for n, each in slots.items()}


KINDS, WORDS = st.sampled_from(["ATTACK", "BOMBING", "ARSON"]), st.sampled_from(["X", "Y", "Z"])


@given(templates(st.sets(KINDS, min_size=1, max_size=2), st.sets(WORDS, min_size=1)), templates(KINDS, WORDS))
def test_alignment_is_the_best(scored, golds, founds):
    for metric, expected in ("roles", oracle.five_roles), ("muc4", oracle.all_slots):
        total = scored(map(spelt, golds), map(spelt, founds), metric).total
        assert (total.half_points / 2, total.possible, total.actual) == expected(golds, founds)


RULES = """
use "template.rules"
input Body
phase events within Body {
  rule seized: p:Word "SEIZED" v:Word -> Incident{
    type = KIDNAPPING, perpetrators = p, date = document.date, victims = HumanTarget{name = v}
  }
}
infer { T{stage = ACCOMPLISHED} :- T: Incident. }
"""
MESSAGE = "   LIMA, 3 JAN 90 -- [TEXT] REBELS SEIZED OLU."


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "own.rules").write_text(RULES.replace('"template.rules"', "terrorism.template"))
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys/texts").write_text(f"DEV-MUC3-0001 (SITE)\n\n{MESSAGE}\n")
    key = forms({2: "1990-01-03", 4: "KIDNAPPING", 9: '"REBELS"', 18: '"OLU BELLO"'})
    (tmp_path / "keys/key").write_text(key.replace("d1", "DEV-MUC3-0001 (SITE)"))
    roles = {"incident_type": "kidnapping", "PerpInd": [[["rebels", 0]]], "Victim": [[["olu bello", 9]]]}
    gtt = {"docid": "DEV-MUC3-0001", "doctext": "rebels seized olu.", "templates": [roles]}
    (tmp_path / "gtt.jsonl").write_text(json.dumps(gtt))


def figures(result):
    scores = json.loads(result.stdout)
    return {name: round(scores[name]["total"]["f1"]) for name in ("muc4", "roles") if name in scores}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("keys gtt.jsonl", {"muc4": 75, "roles": 67}),
        ("keys", {"muc4": 75}),
        ("keys --metric roles", {"roles": 67}),
        ("gtt.jsonl --input keys/texts", {"roles": 67}),
        ("gtt.jsonl --input keys/texts --map PerpInd=18,Victim=9", {"roles": 33}),
        ("keys --metric slots", {}),
    ],
)
def test_rules_and_their_saved_forms_score_alike(cli, corpus, arguments, expected):
    assert cli("run", "own.rules", "keys/texts", "-o", "out.muc4").exit_code == 0
    for found in ["own.rules", *["out.muc4"] * ("--map" not in arguments)]:
        assert figures(cli("score", found, *arguments.split(), "--format", "json")) == expected


def test_the_listing_names_rules_and_shows_text(cli, corpus):
    result = cli("score", "own.rules", "keys", "gtt.jsonl", "--jobs", 2, "--fail-under", 70)
    assert 'incorrect HUM TGT: NAME  "OLU"; the gold has "OLU BELLO"  by events.seized' in result.stdout
    assert 'missing   Victim  "olu bello"' in result.stdout
    assert "REBELS SEIZED [OLU]." in result.stdout
    assert (result.exit_code, "the five-role F1, 66.6667, is under 70" in result.stderr) == (1, True)


def test_a_fill_is_credited_to_the_clause_that_gave_it(corpus, tmp_path):
    (tmp_path / "keys/key").write_text(forms().replace("d1", "DEV-MUC3-0001") + "5.  INCIDENT: STAGE OF EXECUTION  *")
    rules = ruledsl.score_forms(tmp_path / "own.rules", tmp_path / "keys").muc4.rules
    assert {name: it.spurious for name, it in rules.items()} == {"events.seized": 4, "the clause at own.rules:9": 1}


def test_gtt_alone_gives_its_own_text(cli, corpus):
    assert "GTT's text" in cli("score", "own.rules", "gtt.jsonl").stderr
    assert json.loads(cli("score", "own.rules", "gtt.jsonl", "--dump", "DEV-MUC3-0001").stdout)["text"].islower()


def test_other_labels_are_matched_by_number(cli, corpus, tmp_path):
    (tmp_path / "out.muc4").write_text((tmp_path / "keys/key").read_text().replace("HUM TGT: NAME", "VICTIM"))
    result = cli("score", "out.muc4", "keys", "--metric", "muc4", "--format", "json")
    assert (figures(result), "by number: `18`" in result.stderr) == ({"muc4": 100}, True)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("gtt.jsonl --metric muc4", "needs answer keys"),
        ("keys --metric muc4 --match overlap", "is fixed"),
        ("keys --map 99=4", "the gold has no slot `99`"),
        ("plain.jsonl --metric roles", "layout of the MUC-4 keys"),
    ],
)
def test_refusals(cli, corpus, tmp_path, arguments, says):
    (tmp_path / "plain.jsonl").write_text('{"text": "a", "templates": []}')
    result = cli("score", "own.rules", *arguments.split())
    assert (result.exit_code, says in result.stderr) == (2, True), result.stderr


def test_too_many_templates_fail_their_document(scored):
    assert scored([BASE] * 400, [BASE] * 400).total.to_dict().items() >= {"missing": 800, "actual": 0}.items()


@pytest.mark.parametrize(
    "record",
    [
        {"id": "DEV-MUC3-0001", "text": MESSAGE.strip()},
        {"docid": "DEV-MUC3-0001", "text": f"\r\n{MESSAGE}\r\n"},
        {"text": f"DEV-MUC3-0001 (SITE)\n\n{MESSAGE}"},
        {"text": f"DEV-MUC3-0001 {MESSAGE}"},
    ],
)
def test_a_message_in_jsonl_gives_what_its_file_does(cli, corpus, tmp_path, record):
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    from_record, from_file = (cli("run", "own.rules", it, "--format", "muc4").stdout for it in ("in.jsonl", "keys"))
    assert from_record == from_file
    assert "1990-01-03" in from_file
    [document] = ruledsl.read("in.jsonl")
    assert document.text.replace("\u2029", " ") == record["text"]
