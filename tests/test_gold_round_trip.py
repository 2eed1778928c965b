"""What the writers write is read back as the same labels."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ruledsl
from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.labels import labelled_result

RULES = """
template Pay { amount: number }
template Job { who: Person, posts: many text, pay: Pay, kind: one of "FULL TIME", CASUAL, note1: text }
phase names { rule person: ("Ana" "Ruiz" | "Zoë") -> Person }
phase jobs {
  rule job: p:Person "is" a:Word "and" b:Word "for" n:Number
    -> Job{who = p, posts = a, posts = b, pay = Pay{amount = n}, kind = "FULL TIME", note1 = "a \\"b\\"; c / d"}
}
"""
CROSSING = 'phase more { rule crossing: "Ruiz" Word -> Crossing }'
TEXT = "😀 R&D <b> # 1.\n\nAna\nRuiz is cook and clerk for 12. Zoë left."


def saved_and_read(rules, text, format):
    [result] = rules.extract_many([{"id": "a-1/b", "text": text}])
    with tempfile.TemporaryDirectory() as folder:
        rules.write([result], Path(folder, "saved"), format=format)
        [document] = read_gold(Path(folder, "saved"))
    assert document.id == "a-1/b"
    return labelled_result(result, text), document


def words(document):
    """Each span by the characters before and in it, since some formats change white space."""
    text = document.text
    return sorted(
        (each.type.upper(), "".join(text[: each.start].split()), "".join(text[each.start : each.end].split()))
        for each in document.spans
    )


def plain(template):
    firsts = {name: [fill.alternatives[0] for fill in fills] for name, fills in template.slots.items()}
    slots = {name: [plain(each.nested) if each.nested else each.value for each in firsts[name]] for name in firsts}
    return template.type.upper(), slots


@pytest.fixture(scope="module")
def rules():
    return ruledsl.compile(RULES)


@pytest.fixture(scope="module")
def crossing():
    return ruledsl.compile(RULES + CROSSING)


@pytest.mark.parametrize("format", ["jsonl", "muc", "brat"])
def test_templates(rules, format):
    expected, document = saved_and_read(rules, TEXT, format)
    assert len(expected.templates) == 2
    assert list(map(plain, document.templates)) == list(map(plain, expected.templates))


def test_saved_spans_keep_their_rule(rules):
    _, document = saved_and_read(rules, TEXT, "jsonl")
    assert [(TEXT[each.start : each.end], each.rule) for each in document.spans] == [
        ("Ana\nRuiz", "names.person"),
        ("Zoë", "names.person"),
    ]


PIECES = ["Ana Ruiz", "Ana\r\nRuiz is", "Zoë", "&amp;", "<x>", "</x>", "#", "O", "B-X", "😀", '"', ".", "\n\n", TEXT]


@pytest.mark.parametrize("format", ["inline", "xml", "conll", "brat"])
@settings(max_examples=25)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=6))
def test_spans(rules, crossing, format, pieces):
    expected, document = saved_and_read(rules if format == "conll" else crossing, " ".join([*pieces, "Zoë"]), format)
    assert words(document) == words(expected)


def test_brat_relations_and_events_are_templates(tmp_path):
    (tmp_path / "a.txt").write_text("Ana met Bo and Cy.")
    spans = "T1\tP 0 3\tAna\nT2\tMeet 4 7\tmet\nT3\tP 8 10\tBo\nT4\tP 15 17\tCy\n"
    links = "E1\tMeet:T2 Who:T1 Who2:T3\nA1\tNegated E1\nR1\tKnows Arg1:T3 Arg2:T4\t\n#1\tAnnotatorNotes E1\t{sic}\n"
    (tmp_path / "a.ann").write_text(spans + links)
    [document] = read_gold(tmp_path)
    assert [each.type for each in document.spans] == ["P", "Meet", "P", "P"]
    assert list(map(plain, document.templates)) == [
        ("MEET", {"Who": ["Ana", "Bo"], "Negated": [True]}),
        ("KNOWS", {"Arg1": ["Bo"], "Arg2": ["Cy"]}),
    ]
