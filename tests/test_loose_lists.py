"""`lemma`, `unaccented` and `fuzzy`, on literals and lists."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import loose_lists as oracle

import ruledsl
from ruledsl.text.near_words import NearWords


def annotations(source, text):
    """From the saved and loaded rules, which must agree with the compiled ones."""
    rules = ruledsl.compile(source)
    result = rules.extract(text)
    assert ruledsl.load(rules.to_bytes()).extract(text).to_dict() == result.to_dict()
    assert "unknown-feature" not in [warning.code for warning in rules.warnings]
    return result.annotations


def texts(source, text):
    return [each.text for each in annotations(source, text) if each.type == "Hit"]


def listed(options, *entries):
    return f"gazetteer @L {options} {{ {', '.join(map(json.dumps, entries))} }} "


# The options, an entry, the texts that it finds, and some that it does not.
LEMMAS = [
    ("lemma", "appoint", "appoint, appointed, Appoints, APPOINTING", "appointment, reappointed"),
    ("lemma", "take over", "took over, taken over, takes over", "took, overtook"),
    ("lemma", "be", "is, was, were, been", "bee"),
    ("lemma", "chief executive", "chief executives", "chief executor"),
    ("lemma", "attorney general", "attorneys general", "attorney"),
    ("lemma", "child", "children", "childish"),
    ("lemma", "shoot", "shot, shooting", "shots"),
    ("lemma", "found", "found, founded", "find"),
    ("lemma", "acquired", "acquire, acquires, acquired", "acquirer"),
    ("lemma", "rebrand", "rebranded, rebrands", "brand"),
    ("lemma", "the", "the", "thing"),
    ("lemma", "a 5", "a 5", "as 5"),
    ("lemma", "Take", "Took, TOOK", "took"),
    ("lemma", "CEO", "CEOs, CEOS", "ceos, Ceos"),
    ("lemma exact", "take", "took", "Took, TOOK"),
    ("exact lemma", "Take", "Took", "took, TOOK"),
    ("anycase lemma", "Take", "took, TOOK", "token"),
    ("lemma", "visit Yahoo! Inc", "visited Yahoo! Inc", "visited yahoo! inc"),
]
OTHERS = [
    ("unaccented", "São Paulo", "Sao Paulo, SAO PAULO, Sa\u0303o Paulo, Sáo Páulo", "sao paulo, Sao paulo"),
    ("unaccented", "Lodz", "Łódź, ŁÓDŹ", "łódź, Ladz"),
    ("unaccented", "tromsø", "Tromso", "tromse"),
    ("unaccented", "Αθήνα", "Αθηνα, ΑΘΗΝΑ", "αθηνα"),
    ("unaccented exact", "Perú", "Peru", "PERU, peru"),
    ("unaccented", "が", "が", "か"),
    ("unaccented", "=", "=", "≠"),
    ("", "Perú", "Perú", "Peru"),
    ("fuzzy", "metformin", "metformn, metfromin, Metforminn, netformin", "metfrmn, met formin"),
    ("fuzzy 2", "metformin", "metfrmn, mteformni", "mtfrmn"),
    ("fuzzy 2", "aspirin", "asprin", "asprn"),
    ("fuzzy 2", "iron", "iron", "icon, irons"),
    ("fuzzy", "forum", "forums", "form"),
    ("fuzzy 2", "100000", "100000", "100001"),
    ("fuzzy 2", "interleukin2", "interleukin2", "interleukin6, interleukin"),
    ("fuzzy", "vitamin b12", "vitamn b12", "vitamin b13"),
    ("fuzzy", "insulin glargine", "insuln glargine, insulin glargin", "insuln glargin"),
    ("fuzzy 2", "insulin glargine", "insuln glargin", "insuln glrgin"),
    ("fuzzy", "Boston", "Bostn, BOSTN", "bostn, boston"),
    ("fuzzy exact", "Boston", "Bostn", "BOSTN"),
    ("fuzzy anycase", "Boston", "bostn", "bstn"),
    ("fuzzy", "Yahoo! Finance", "Yahoo! Finanse", "Yahoo? Finance"),
    ("fuzzy unaccented", "Córdoba", "Cordova", "Cordva"),
    ("fuzzy lemma", "acquire", "aquired, acquirng", "aquird"),
    ("lemma unaccented", "café", "cafes, cafés", "cafs"),
]


@pytest.mark.parametrize(("options", "entry", "found", "missed"), LEMMAS)
def test_literal(options, entry, found, missed):
    source = f"phase p {{ rule r: {options} {json.dumps(entry)} -> Hit }}"
    assert texts(source, f"{found}, {missed}") == found.split(", ")


@pytest.mark.parametrize(("options", "entry", "found", "missed"), LEMMAS + OTHERS)
def test_list(options, entry, found, missed):
    assert texts(listed(options, entry) + "phase p { rule r: @L -> Hit }", f"{found}, {missed}") == found.split(", ")


@pytest.mark.parametrize(
    "phases",
    [
        "phase p { rule r: w:Word where w in @L -> Hit }",
        "phase p { rule r: Word{text in @L} -> Hit }",
        "phase p { rule r: Word -> W } phase q { rule r: W{contains @L} -> Hit }",
        "phase p { rule r: (inside @L) Word -> Hit }",
    ],
)
@pytest.mark.parametrize("is_added", [False, True])
def test_every_use_of_a_list_follows_its_options(phases, is_added):
    source = listed("lemma unaccented fuzzy", *([] if is_added else ["acquire"]))
    if is_added:
        source += 'phase first { rule r: ":" w:Word -> add w to @L }'
    found = texts(source + phases, "Word: acquire, acquíres, aquired, require")
    assert found == ["acquire", "acquíres", "aquired"]


SHOW = "phase p { rule r: x:@L -> Hit{entry = x.entry, distance = x.distance} }"


@pytest.mark.parametrize(
    ("source", "text", "entry", "distance"),
    [
        (listed("fuzzy 2", "prednisolone", "prednisone"), "prednisone", "prednisone", 0),
        (listed("fuzzy 2", "prednisone", "prednisolone"), "prednisolon", "prednisolone", 1),
        (listed("fuzzy", "Marian", "Marion"), "Marien", "Marian", 1),
        (listed("fuzzy", "Marian") + 'extend @L { "Marion" }', "Marien", "Marion", 1),
        (listed("fuzzy", "insulin", "insulin  glargine"), "insulin glargin", "insulin glargine", 1),
        (listed("unaccented", "Córdoba", "Cordoba"), "Cordoba", "Cordoba", 0),
        (listed("unaccented fuzzy", "Cordova", "Córdoba"), "Cordoba", "Córdoba", 0),
        (listed("lemma", "find", "found"), "found", "found", 0),
        (listed("lemma", "take over"), "Took over", "take over", 0),
    ],
)
def test_the_nearest_entry_is_the_one_shown(source, text, entry, distance):
    assert [each.features for each in annotations(source + SHOW, text)] == [{"entry": entry, "distance": distance}]


def test_an_exact_entry_leaves_no_near_one_for_a_feature_test_to_pick():
    source = 'gazetteer @L fuzzy { "Austria"{k = 1}, "Austrian"{k = 2} } phase p { rule r: @L{k = 2} -> Hit }'
    assert texts(source, "Austria, Austrain") == ["Austrain"]


@pytest.mark.parametrize("use", ["@L", "Word{text in @L}"])
def test_an_exact_entry_of_another_list_beats_a_near_one(use):
    source = listed("fuzzy", "president") + 'gazetteer @Other { "resident" }'
    source += f"phase p {{ rule a: {use} -> Hit  rule b: @Other -> Other }}"
    assert texts(source, "resident, presidnt") == ["presidnt"]


def test_an_added_entry_beats_a_near_one_in_its_own_document_only():
    rules = ruledsl.compile(listed("fuzzy", "Marian") + 'phase a { rule r: ":" w:Word -> add w to @L }' + SHOW)
    shown = [[each.features["entry"] for each in rules.extract(text).annotations] for text in (": Marion", "Marion")]
    assert shown == [["Marion"], ["Marian"]]


def test_a_lists_own_features_come_with_a_near_hit_and_win_over_the_added_ones():
    source = 'gazetteer @L fuzzy { "marathon"{distance = 42} }' + SHOW
    assert annotations(source, "marathn")[0].features == {"entry": "marathon", "distance": 42}


def test_an_invisible_line_does_not_shift_the_entries(tmp_path):
    (tmp_path / "x.txt").write_text("Lisbon\n\u200b \u200b\nBoston\n", encoding="utf-8")
    rules = ruledsl.compile('gazetteer @L fuzzy from "x.txt"' + SHOW, folder=tmp_path)
    assert rules.extract("Bostn").annotations[0].features["entry"] == "Boston"


@pytest.mark.parametrize(("options", "imported"), [("", []), ("lemma unaccented", []), ("fuzzy", ["rapidfuzz"])])
def test_running_imports_only_what_the_options_need(tmp_path, options, imported):
    ruledsl.compile(listed(options, "take") + "phase p { rule r: @L -> Hit }").save(tmp_path / "x.rulec")
    script = """if True:
        import sys, ruledsl
        assert ruledsl.load("x.rulec").extract("take").annotations
        print(*sorted({"lark", "lemminflect", "numpy", "rapidfuzz"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split() == imported


@st.composite
def misspelt(draw, words, letters):
    word = draw(words)
    for _ in range(draw(st.integers(0, 3))):
        at, letter = draw(st.integers(0, len(word))), draw(st.sampled_from(letters))
        head, tail = word[:at], word[at:]
        edited = [head + letter + tail, head + tail[1:], head + letter + tail[1:], head + tail[:2][::-1] + tail[2:]]
        word = draw(st.sampled_from(edited)) or word
    return word


@settings(max_examples=300)
@given(st.lists(st.text("abcd", min_size=3, max_size=13), min_size=1, max_size=6), st.integers(1, 2), st.data())
def test_the_index_agrees_with_measuring_every_word(vocabulary, most, data):
    index = NearWords(vocabulary, most)
    for word in data.draw(st.lists(misspelt(st.sampled_from(vocabulary), "abcd"), min_size=3, max_size=3)):
        distances = {other: oracle.edit_distance(word, other) for other in vocabulary}
        assert index.near(word) == {
            other: edits for other, edits in distances.items() if 0 < edits <= oracle.edits_allowed(word, other, most)
        }


WORDS = st.sampled_from(["find", "found", "sound", "résumé", "resume", "consider", "considers", "b12", "of"])


@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=2).map(" ".join), min_size=1, max_size=4, unique=True),
    st.tuples(st.booleans(), st.booleans(), st.integers(0, 2)).filter(any),
    st.data(),
)
def test_lists_agree_with_the_oracle(entries, options, data):
    lemma, unaccented, most = options
    words = [
        data.draw(misspelt(st.sampled_from([word, *oracle.forms_of(word)]), "eés") | st.just(word))
        for entry in entries
        for word in entry.split()
    ]
    words = [word for word in words if word[0].isalpha()]
    source = listed("lemma " * lemma + "unaccented " * unaccented + f"fuzzy {most}" * bool(most), *entries)
    rules = [
        f"rule r{n}: x:@L{{entry = {json.dumps(entry)}}} -> Hit{{entry = x.entry, distance = x.distance}}"
        for n, entry in enumerate(entries)
    ]
    text = " ".join(words)
    found = {
        (text.count(" ", 0, each.start), text.count(" ", 0, each.end) + 1, *each.features.values())
        for each in ruledsl.compile(f"{source} phase p all {{ {' '.join(rules)} }}").extract(text).annotations
    }
    assert found == oracle.hits(entries, words, lemma, unaccented, most)


def test_damaged_features_fail_the_document_that_reads_them():
    rules = ruledsl.compile('gazetteer @L { "a"{k = 1} } phase p { rule r: @L{k = 1} -> Hit }')
    rules.program.entries.features[-1] = b"\x81\xa1k\x90"  # {"k": []}
    with pytest.raises(ruledsl.DocumentError, match="damaged"):
        rules.extract("a")
