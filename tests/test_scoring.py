"""What counts as right, through the API."""

import subprocess
import sys

import pytest

import ruledsl
from ruledsl.evaluate import crowds

TEXT = "Dr. Ana Ruiz met Lee. Ana  Ruiz left Acme Corp."


def span(written, text=TEXT):
    """`Person Ana`, with `?` before an optional one, and `#` after one that is the last occurrence."""
    kind, _, words = written.partition(" ")
    start = (text.rindex if words.endswith("#") else text.index)(words.rstrip("#"))
    return {"type": kind.lstrip("?"), "start": start, "end": start + len(words.rstrip("#")), "optional": kind[0] == "?"}


def spans(*written, id=1, text=TEXT):
    return {"id": id, "text": text, "annotations": [span(each, text) for each in written]}


def jobs(*slots, id=1):
    return {"id": id, "templates": [{"type": "Job", **each} for each in slots]}


def counts(each):
    return each.correct, each.missed, each.false_hits


# found, gold, options, and the correct, missed and false
SPAN_CASES = {
    "padding is wrong": (["Person Dr. Ana Ruiz"], ["Person Ana Ruiz"], {}, (0, 1, 1)),
    "padding is contained": (["Person Dr. Ana Ruiz"], ["Person Ana Ruiz"], {"match": "contained"}, (1, 0, 0)),
    "a part is not": (["Person Ana"], ["Person Ana Ruiz"], {"match": "contained"}, (0, 1, 1)),
    "a part overlaps": (["Person Ana"], ["Person Ana Ruiz"], {"match": "overlap"}, (1, 0, 0)),
    "two parts, one credit": (["Person Ana", "Person Ruiz"], ["Person Ana Ruiz"], {"match": "overlap"}, (1, 0, 1)),
    "one span twice is one": (["Person Lee", "Person Lee"], ["Person Lee"], {}, (1, 0, 0)),
    "white space in a label": (["Person Lee"], ["Person  Lee"], {}, (1, 0, 0)),
    "optional, not found": (["Person Lee"], ["Person Lee", "?Person Ana"], {}, (1, 0, 0)),
    "optional, found": (["Person Lee", "Person Ana"], ["Person Lee", "?Person Ana"], {}, (2, 0, 0)),
    "every occurrence": (["Person Ana Ruiz"], ["Person Ana Ruiz", "Person Ana  Ruiz"], {}, (1, 1, 0)),
    "once": (["Person Ana Ruiz"], ["Person Ana Ruiz", "Person Ana  Ruiz"], {"once": True}, (1, 0, 0)),
    "once, false": (["Person Ana", "Person Ana#"], ["Person Lee"], {"once": True}, (0, 1, 1)),
    "once, any occurrence overlaps": (
        ["Person Ruiz left"],
        ["Person Ana Ruiz", "Person Ana  Ruiz"],
        {"once": True, "match": "overlap"},
        (1, 0, 0),
    ),
    "case": (["Person Lee"], ["PERSON Lee", "person Ana"], {}, (1, 1, 0)),
    "usual tags": (["Person Lee", "Organisation Acme"], ["PER Lee", "ORG Acme"], {}, (2, 0, 0)),
    "a type that has its own is taken": (["Location Acme"], ["place Acme", "location Lee"], {}, (0, 2, 1)),
    "a helper type": (["Person Lee", "Title Dr."], ["Person Lee"], {}, (1, 0, 0)),
    "a helper type, asked for": (["Person Lee", "Title Dr."], ["Person Lee"], {"types": "per,title"}, (1, 0, 1)),
    "a type that is never made": (["Person Lee"], ["Person Lee", "ORG Acme"], {}, (1, 1, 0)),
    "ignored": (["Person Lee"], ["Person Lee", "ORG Acme"], {"ignore": ["org"]}, (1, 0, 0)),
    "mapped": (["Company Acme"], ["ORG Acme"], {"map": {"org": "Company"}}, (1, 0, 0)),
    "two to one": (["Name Acme", "Name Lee"], ["A Acme", "B Lee"], {"map": {"A": "Name", "B": "Name"}}, (2, 0, 0)),
    "one to two": (["A Acme", "B Lee"], ["Name Acme", "Name Lee"], {"map": [("Name", "A"), ("Name", "B")]}, (2, 0, 0)),
}


@pytest.mark.parametrize(("found", "gold", "options", "expected"), SPAN_CASES.values(), ids=SPAN_CASES)
def test_spans(found, gold, options, expected):
    assert counts(ruledsl.score([spans(*found)], [spans(*gold)], **options).micro) == expected


ANA, LEE = ({"type": "Who", "slots": {"name": name, "age": 30}} for name in ("Ana", "Lee"))
DEATH_OF = {name: {"value": "DEATH", "refers_to": name} for name in ("Ana", "Lee")}
TEMPLATE_CASES = {
    "greed would lose": (
        [{"a": 1, "b": 1, "c": 1, "d": 1, "e": 1}, {"a": 1, "b": 1}],
        [{"a": 1, "b": 1, "c": 1}, {"d": 1, "e": 1}],
        {},
        (4, 1, 3),
    ),
    "case and spacing": ([{"a": "ANA  RUIZ"}], [{"A": "Ana Ruiz"}], {}, (1, 0, 0)),
    "a wrong value is missed and false": ([{"a": "x", "b": "y"}], [{"a": "x", "b": "z"}], {}, (1, 1, 1)),
    "a slot that the gold never fills": ([{"a": "x", "b": "y"}], [{"a": "x"}], {}, (1, 0, 1)),
    "a slot ignored": ([{"a": "x", "b": "y"}], [{"a": "x"}], {"ignore": ["Job.b"]}, (1, 0, 0)),
    "a slot chosen": ([{"a": "x", "b": "y"}], [{"a": "x", "c": "z"}], {"types": ["Job.a"]}, (1, 0, 0)),
    "a slot mapped": ([{"post": "x"}], [{"title": "x"}], {"map": {"Job.title": "post"}}, (1, 0, 0)),
    "a slot with its template's name": ([{"date": "x"}], [{"job_date": "x"}], {}, (1, 0, 0)),
    "many": ([{"a": ["y", "x", "w"]}], [{"a": ["x", "y", "z"]}], {}, (2, 1, 1)),
    "alternatives are one fill": ([{"a": ["x", "y"]}], [{"a": {"any_of": ["x", "y"]}}], {}, (1, 0, 1)),
    "an optional template": ([{"a": "x"}], [{"a": "x"}, {"a": "y", "optional": True}], {}, (1, 0, 0)),
    "once begun, it counts": ([{"a": "x"}], [{"a": "x", "b": "y", "optional": True}], {}, (1, 1, 0)),
    "numbers": ([{"a": 1250, "b": 2.0}], [{"a": "1,250", "b": 2}], {}, (2, 0, 0)),
    "text is not a number": ([{"a": "007"}], [{"a": "7"}], {}, (0, 1, 1)),
    "true is not 1": ([{"a": True}], [{"a": 1}], {}, (0, 1, 1)),
    "set fills": ([{"a": "NO_INJURY"}], [{"a": "NO INJURY"}], {}, (1, 0, 0)),
    "set fills are exact": ([{"a": "NO INJURY"}], [{"a": "INJURY"}], {"match": "overlap"}, (0, 1, 1)),
    "whole words are contained": (
        [{"a": "Dr. Lee", "b": "Leeds"}],
        [{"a": "Lee", "b": "Lee"}],
        {"match": "contained"},
        (1, 1, 1),
    ),
    "tied to the same": ([{"a": DEATH_OF["Ana"]}], [{"a": DEATH_OF["Ana"]}], {}, (1, 0, 0)),
    "tied to another": ([{"a": DEATH_OF["Lee"]}], [{"a": DEATH_OF["Ana"]}], {}, (0, 1, 1)),
    "nested": ([{"a": [LEE, ANA]}], [{"a": ANA}], {}, (2, 0, 2)),
    "nested and listed too": ([{"a": ANA}, ANA], [{"a": ANA}], {}, (2, 0, 0)),
    "nested in the wrong holder": ([{"a": ANA}], [{"b": ANA}], {}, (0, 2, 1)),
    "only the nested type": ([{"a": ANA}, ANA], [{"a": ANA}], {"types": ["Who"]}, (2, 0, 0)),
    "a name for a nested template": ([{"a": "Ana"}], [{"a": ANA}], {}, (1, 1, 0)),
    "a nested template for a name": ([{"a": ANA}, ANA], [{"a": "Ana"}], {}, (1, 0, 0)),
    "gold without slots": ([{"a": "x"}, {"a": "y"}], [{}], {}, (1, 0, 1)),
    "twice": ([{"a": "x"}, {"a": "x"}], [{"a": "x"}], {}, (1, 0, 1)),
    "once": ([{"a": "x"}, {"a": "x"}], [{"a": "x"}], {"once": True}, (1, 0, 0)),
}


@pytest.mark.parametrize(("found", "gold", "options", "expected"), TEMPLATE_CASES.values(), ids=TEMPLATE_CASES)
def test_templates(found, gold, options, expected):
    assert counts(ruledsl.score([jobs(*found)], [jobs(*gold)], **options).micro) == expected


def test_measures():
    scores = ruledsl.score([spans("A Ana", "A Lee", "B Acme")], [spans("A Ana", "B Acme", "B Dr.", "B met")])
    assert (scores.annotations["A"].precision, scores.annotations["A"].recall) == (50, 100)
    assert scores.micro.f1 == pytest.approx(400 / 7)
    assert (scores.macro.precision, scores.macro.f1) == (75, pytest.approx((200 / 3 + 50) / 2))


def test_whole_templates():
    scores = ruledsl.score([jobs({"a": 1}, {"a": 2, "b": 3}, {"a": 9})], [jobs({"a": 1}, {"a": 2, "b": 4})])
    assert counts(scores.whole_templates["Job"]) == (1, 1, 2)


def test_thousands_of_templates_that_share_a_value(monkeypatch):
    monkeypatch.setattr(crowds, "MOST_PAIRS", 4_000)
    gold = jobs(*[{"who": f"p{n}", "status": "IN"} for n in range(2_000)])
    found = jobs(*[{"who": f"p{n}", "status": "IN"} for n in range(1_000, 3_000)])
    assert counts(ruledsl.score([found], [gold]).micro) == (3_000, 1_000, 1_000)
    monkeypatch.setattr(crowds, "MOST_PAIRS", 10)
    scores = ruledsl.score([found], [gold])
    assert "pairs of its templates" in scores.failures[0]
    assert counts(scores.micro) == (0, 4_000, 0)


LEE_1, LEE_2 = spans("A Lee"), spans("A Lee", id=2)
WITHOUT_TEXT = {"id": 1, "annotations": [{"type": "A", "start": 0, "end": 3, "text": "Lee"}]}
PAIRING_CASES = {
    "7 is '7'": ([spans("A Lee", id="2"), spans("A Lee", id="1")], [LEE_1, LEE_2], (2, 0, 0), None),
    "only in the gold": ([LEE_1], [LEE_1, LEE_2], (1, 1, 0), "nothing for 1 document (2)"),
    "only in the results": ([LEE_1, LEE_2], [LEE_1], (1, 0, 0), "left out"),
    "no results": ([], [LEE_1], (0, 1, 0), "nothing for 1 document"),
    "other ids, same texts": ([LEE_2], [LEE_1], (1, 0, 0), "paired in order"),
    "ids repeated alike": ([LEE_1, LEE_1], [LEE_1, LEE_1], (2, 0, 0), "repeated"),
    "other spacing": ([spans("A Lee", text=TEXT.replace(".", " . "))], [LEE_1], (1, 0, 0), None),
    "another text": ([spans("A Lee", text=TEXT.replace("met", "saw"))], [LEE_1], (0, 1, 0), "not of the same text"),
    "a quote that differs": ([WITHOUT_TEXT], [LEE_1], (0, 1, 0), "where the text has 'Dr.'"),
    "a line without labels": ([LEE_1, LEE_2], [LEE_1, {"id": 2, "text": TEXT}], (1, 0, 1), "there are none"),
}


@pytest.mark.parametrize(("found", "gold", "expected", "said"), PAIRING_CASES.values(), ids=PAIRING_CASES)
def test_pairing(found, gold, expected, said):
    scores = ruledsl.score(found, gold)
    assert counts(scores.micro) == expected
    assert said in "\n".join(scores.notes + scores.failures) if said else scores.notes + scores.failures == []


REFUSALS = {
    "no documents": ([LEE_1], [], {}),
    "labels nothing": ([LEE_1], [spans()], {}),
    "occurs twice": ([LEE_1, LEE_1], [LEE_1], {}),
    "no id is on both sides": ([spans("A Lee", id=2, text="Lee")], [LEE_1], {}),
    "no annotations in the format of the results": ([jobs({"a": 1})], [LEE_1], {}),
    "did you mean `Person`": ([spans("Person Lee")], [LEE_1], {"map": {"A": "Persn"}}),
    "cannot score `B`": ([LEE_1], [LEE_1], {"types": ["B"]}),
    "must be `exact`": ([LEE_1], [LEE_1], {"match": "near"}),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    found, gold, options = REFUSALS[message]
    with pytest.raises(ruledsl.UsageError, match=message):
        ruledsl.score(found, gold, **options)


def test_input_types_reach_the_rules_unless_they_are_scored():
    rules = ruledsl.compile('input Person\nphase p { rule r: Person (followed by "met") -> Host }')
    gold = [spans("PER Ana Ruiz", "Host Ana Ruiz")]
    assert {name: each.f1 for name, each in ruledsl.score(rules, gold).annotations.items()} == {"Host": 100}
    assert ruledsl.score(rules, gold, types=["Person", "Host"]).micro.correct == 0


def test_a_type_that_is_given_and_made_is_withheld_even_in_the_input():
    rules = ruledsl.compile('input Person\nphase p { rule r: "Lee" -> Person }')
    gold = [spans("Person Ana Ruiz", "Person Lee")]
    assert counts(ruledsl.score(rules, gold, inputs=gold).micro) == (1, 1, 0)


def test_pronouns_are_no_false_hits_against_gold_of_names():
    rules = ruledsl.compile('phase p { rule r: "Lee" -> Person }\ncoref Person')
    text = "Lee came. He sat, and we saw him."
    names, mentions = [spans("PER Lee", text=text)], [spans("PER Lee", "PER He", text=text)]
    assert counts(ruledsl.score(rules, names).micro) == (1, 0, 0)
    assert "2 resolved pronouns" in ruledsl.score(rules, names).notes[0]
    assert counts(ruledsl.score(rules, mentions).micro) == (2, 0, 0)
    assert counts(ruledsl.score(rules, mentions, anaphors=True).micro) == (2, 0, 1)


def test_a_miss_is_blamed_on_the_rule_that_gave_another_type():
    rules = ruledsl.compile('phase p { rule firm: "Lee" -> Company  rule who: "Paz" -> Person }')
    [miss] = ruledsl.score(rules, [spans("Person Lee")]).mistakes
    assert (miss.rule, miss.instead) == ("p.firm", 'Company "Lee"')


def test_metadata_reaches_the_rules():
    rules = ruledsl.compile("phase p { rule r: n:Word where n.text = document.author -> A }")
    assert ruledsl.score(rules, [LEE_1 | {"author": "Lee"}]).micro.f1 == 100


def test_each_fill_is_blamed_on_what_supplied_it():
    rules = ruledsl.compile("""template Job { who: text  firm: text  status: text }
        phase p { rule who: w:"Lee" -> Job{who = w}  rule firm: f:"Acme" -> Job{firm = f} }
        merge Job
        infer { T{status = "out"} :- T: Job{who = _}. }""")
    gold = jobs({"who": "Lee", "firm": "Apex", "status": "in"}) | {"text": TEXT}
    scores = ruledsl.score(rules, [gold])
    blamed = [(each.kind, each.slot, each.rule.partition(" at ")[0]) for each in scores.mistakes]
    assert blamed == [
        ("miss", "firm", "p.firm"),
        ("false_hit", "firm", "p.firm"),
        ("miss", "status", "the clause"),
        ("false_hit", "status", "the clause"),
    ]
    assert ruledsl.score(rules, [gold], mistakes=False).micro == scores.micro


def test_nested_results_are_scored_once_however_they_were_saved(tmp_path):
    rules = ruledsl.compile("""template Who { name: text  title: text }  template Meeting { people: many Who }
        phase p { rule r: t:"Dr." a:"Ana Ruiz" "met" b:Word
          -> Meeting{people = Who{name = a, title = t}}, Meeting{people = Who{name = b}} }""")
    people = [{"type": "Who", "name": "Ana Ruiz", "title": "Prof."}, {"type": "Who", "name": "Lee"}]
    gold = [{"id": 1, "text": TEXT, "templates": [{"type": "Meeting", "people": each} for each in people]}]
    for name in ("saved.jsonl", "saved.muc"):
        rules.write([rules.extract(TEXT, id=1)], tmp_path / name)
    for found in (rules, tmp_path / "saved.jsonl", tmp_path / "saved.muc"):
        [slots] = ruledsl.score(found, gold).slots.values()
        assert {name: counts(each) for name, each in slots.items()} == {
            "people.name": (2, 0, 0),
            "people.title": (0, 1, 1),
        }


def test_templates_that_point_to_each_other(tmp_path):
    key = tmp_path / "key.muc"
    key.write_text('<A-d-1> :=\n  X: "x"\n  TO: <B-d-1>\n<B-d-1> :=\n  Y: "y"\n  TO: <A-d-1>\n')
    assert ruledsl.score(key, key).micro.f1 == 100


def test_results_in_memory_score_as_their_rules_do():
    rules = ruledsl.compile("phase p { rule r: TitleWord+ -> A }")
    scores = ruledsl.score([rules.extract(TEXT, id=1)], [LEE_1])
    assert scores.mistakes == ruledsl.score(rules, [LEE_1]).mistakes != []


def test_the_scorer_and_scipy_are_imported_only_when_needed():
    script = f"""import sys, ruledsl
assert "ruledsl.evaluate" not in sys.modules
gold = [{jobs({"a": 1, "b": 2}, {"a": 1, "b": 3})!r}]
assert ruledsl.score(gold, gold).micro.f1 == 100 and "scipy" not in sys.modules"""
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


def test_a_gold_template_s_own_id_is_no_slot_unless_the_results_have_one():
    gold = [jobs({"id": "T1", "post": "cook"})]
    scores = ruledsl.score([jobs({"post": "cook"})], gold)
    assert counts(scores.micro) == counts(scores.whole_templates["Job"]) == (1, 0, 0)
    assert "`Job.id`" in scores.notes[0]
    assert counts(ruledsl.score([jobs({"id": "T2", "post": "cook"})], gold).micro) == (1, 1, 1)
    assert counts(ruledsl.score([jobs({"post": "cook"})], gold, types=["Job.id"]).micro) == (0, 1, 0)
