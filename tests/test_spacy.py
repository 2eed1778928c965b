"""The pipeline component, and spaCy's and other models' output as `input` annotations."""

import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

import ruledsl
from ruledsl.integrations import from_model, from_spacy

SOURCE = """
input Person, Organization, Location
phase p {
  rule joined: p:Person "joined" o:Organization -> joined(p, o)
  rule office: Location "office" -> Office{day = document.date}
  rule price: "$" n:Number -> Money{amount = n.value}
}
"""
TEXT = "Ines Vik joined Acme at its Oslo office for $5."
PATTERNS = {"Ines Vik": "PERSON", "Acme": "ORG", "Oslo": "GPE"}
FOUND = [("Ines Vik", "PERSON"), ("Acme", "ORG"), ("Oslo", "GPE")]


@pytest.fixture(scope="module")
def rules():
    return ruledsl.compile(SOURCE)


def with_ruler():
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": text} for text, label in PATTERNS.items()])
    return nlp


def pipeline(rules, **config):
    nlp = with_ruler()
    nlp.add_pipe("ruledsl", config=config).ruleset = ruledsl.compile(rules) if isinstance(rules, str) else rules
    return nlp


def labelled(spans):
    return [(span.text, span.label_) for span in spans]


def test_component_gives_the_result_and_spans(rules):
    nlp = pipeline(rules)
    doc = nlp.make_doc(TEXT)
    assert doc._.ruledsl is None
    doc.user_data.update(id=7, date="2024-01-05")
    doc = nlp(doc)
    assert doc._.ruledsl == rules.extract(TEXT, id=7, metadata=doc.user_data, annotations=from_spacy(rules, doc))
    assert doc._.ruledsl.facts == [ruledsl.Fact("joined", ["Ines Vik", "Acme"])]
    assert [span._.ruledsl for span in doc.spans["ruledsl"]] == doc._.ruledsl.annotations
    features = {span.text: span._.ruledsl.features for span in doc.spans["ruledsl"]}
    assert (features["Oslo office"], features["Oslo"]) == ({"day": "2024-01-05"}, {"label": "GPE"})
    assert nlp("")._.ruledsl.annotations == []


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, [*FOUND, ("$5", "Money")]),
        ({"ents": False}, FOUND),
        ({"overwrite": True}, [*FOUND[:2], ("Oslo office", "Office"), ("$5", "Money")]),
        ({"overwrite": True, "ents": ["Money"]}, [*FOUND, ("$5", "Money")]),
        ({"overwrite": True, "labels": {"GPE": None}}, [*FOUND, ("$5", "Money")]),
    ],
)
def test_entities(rules, config, expected):
    assert labelled(pipeline(rules, **config)(TEXT).ents) == expected


def test_an_overwritten_entity_leaves_no_part_behind():
    nlp = pipeline('phase p { rule r: "Ines" -> Given }', overwrite=True)
    assert labelled(nlp("Ines Vik left").ents) == [("Ines", "Given")]


def test_spans_that_cut_tokens_are_kept():
    doc = pipeline("phase p { rule r: Number -> N }")("😀 see 12/34 now")
    assert labelled(doc.spans["ruledsl"])[0] == ("12/34", "N")
    assert doc.spans["ruledsl"][0]._.ruledsl.text == "12"
    assert labelled(doc.ents) == [("12/34", "N")]


def test_two_components():
    nlp = pipeline("phase p { rule r: Number -> N }")
    second = nlp.add_pipe("ruledsl", "second", config={"key": "pairs", "spans": ["ruledsl"]})
    second.ruleset = ruledsl.compile("input N  phase p { rule r: a:N b:N -> pair(a, b) }")
    doc = nlp("1 2")
    assert (len(doc._.ruledsl.facts), len(doc._.pairs.facts)) == (0, 1)


@pytest.mark.slow
def test_a_saved_pipeline_needs_neither_its_source_nor_an_import(tmp_path):
    source = tmp_path / "main.rules"
    source.write_text(SOURCE)
    nlp = with_ruler()
    nlp.add_pipe("ruledsl", config={"rules": str(source)})
    nlp.to_disk(tmp_path / "model")
    source.unlink()
    script = f"import spacy; print(spacy.load('model')({TEXT!r})._.ruledsl.facts[0].args)"
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout == "['Ines Vik', 'Acme']\n", ran.stderr
    twin = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert twin.get_pipe("ruledsl")(nlp(TEXT, disable=["ruledsl"]))._.ruledsl == nlp(TEXT)._.ruledsl
    assert nlp(TEXT)._.ruledsl == pickle.loads(pickle.dumps(nlp))(TEXT)._.ruledsl


def test_documents_cross_processes_and_files(rules):
    nlp, texts = pipeline(rules), [TEXT, "", "It cost $9."] * 3

    def seen(docs):
        return [(doc._.ruledsl, labelled(doc.ents), [s._.ruledsl for s in doc.spans["ruledsl"]]) for doc in docs]

    expected = seen(map(nlp, texts))
    assert seen(nlp.pipe(texts, n_process=2, batch_size=2)) == expected
    saved = DocBin(docs=nlp.pipe(texts), store_user_data=True).to_bytes()
    assert seen(DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)) == expected


def test_host_functions_come_from_the_registry(tmp_path):
    spacy.registry.misc("ruledsl_test_functions")(lambda: {"is_odd": lambda number: number % 2 == 1})
    (tmp_path / "a.rules").write_text("function is_odd(n)  phase p { rule r: n:Number where is_odd(n.value) -> Odd }")
    nlp = spacy.blank("xx")
    nlp.add_pipe(
        "ruledsl", config={"rules": str(tmp_path / "a.rules"), "functions": {"@misc": "ruledsl_test_functions"}}
    )
    nlp.to_disk(tmp_path / "model")
    assert labelled(spacy.load(tmp_path / "model")("2 or 3").ents) == [("3", "Odd")]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({}, "has no rules"),
        ({"rules": "absent.rules"}, "cannot read absent.rules"),
        ({"ents": "Money"}, "bad setting of the component `ruledsl`.*ents"),
        ({"limits": {"step": 1}}, "bad limit"),
    ],
)
def test_wrong_settings(config, message):
    with pytest.raises(ruledsl.Error, match=message):  # noqa: PT012
        nlp = spacy.blank("xx")
        nlp.add_pipe("ruledsl", config=config)
        nlp("text")


def test_tags_and_noun_chunks():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["The", "dogs", "barked"],
        pos=["DET", "NOUN", "VERB"],
        tags=["DT", "NNS", "VBD"],
        lemmas=["the", "dog", "bark"],
        deps=["det", "nsubj", "ROOT"],
        heads=[1, 2, 2],
    )
    rules = ruledsl.compile("""input Token, NounChunk
        phase p { rule r: n:NounChunk{dep = "nsubj"} v:Token{pos = "VERB"} -> did(n.root, v.lemma, v.tag, v.dep) }""")
    assert rules.extract(doc.text, annotations=from_spacy(rules, doc)).facts[0].args == ["dogs", "bark", "VBD", "ROOT"]
    assert from_spacy(ruledsl.compile("input Person"), doc) == []
    with pytest.raises(ruledsl.UsageError, match="needs spaCy's parser"):
        from_spacy(rules, Doc(doc.vocab, words=["Dogs"]))
    with pytest.raises(ruledsl.UsageError, match="must be a spaCy Doc"):
        from_spacy(rules, "Dogs")


@pytest.mark.parametrize(
    ("declared", "label", "labels", "expected"),
    [
        ("Person", "PER", None, ["Person"]),
        ("PERSON", "PERSON", None, ["PERSON"]),
        ("Organisation", "ORG", None, ["Organisation"]),
        ("WorkOfArt", "WORK_OF_ART", None, ["WorkOfArt"]),
        ("Location, Gpe", "GPE", None, ["Gpe"]),
        ("Location, City", "GPE", {"GPE": "City"}, ["City"]),
        ("Location", "GPE", {"GPE": None}, []),
        ("Location", "DATE", None, []),
    ],
)
def test_labels(declared, label, labels, expected):
    supplied = from_model(ruledsl.compile(f"input {declared}"), "word", [(label, 0, 4)], labels=labels)
    assert [each[0] for each in supplied] == expected


def piece(label, start, end, score=0.5):
    return {"entity": label, "start": np.int64(start), "end": np.int64(end), "score": np.float32(score)}


@pytest.mark.parametrize(
    "found",
    [
        [{"entity_group": "PER", "word": "Ines Vik", "start": 3, "end": 11, "score": np.float32(0.5)}],
        [{"entity_group": "PER", "start": 2, "end": 11, "score": 0.5}],
        [piece("B-PER", 3, 5, 0.25), piece("B-PER", 5, 7, 0.75), piece("I-PER", 8, 11), piece("O", 12, 15)],
        [piece("I-PER", 3, 7), piece("E-PER", 7, 11)],
        [{"label": "person", "start": 3, "end": 11, "score": 0.5}],
        [SimpleNamespace(tag="PER", start_position=3, end_position=11, score=0.5)],
        [SimpleNamespace(entity_type="PERSON", start=3, end=11, score=0.5)],
        [{"type": "Person", "start": 3, "end": 11, "features": '{"score":0.5}'}],
        [(3, 11, "PERSON", {"score": np.float32(0.5)})],
    ],
)
def test_shapes_of_model_output(rules, found):
    text = "So Ines Vik won"
    [person] = rules.extract(text, annotations=from_model(rules, text, found)).annotations
    assert (person.type, person.text, person.features["score"]) == ("Person", "Ines Vik", 0.5)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Ines Ola", [piece("B-PER", 0, 4), piece("B-PER", 5, 8)]),
        ("Ines or Ola", [piece("I-PER", 0, 4), piece("I-PER", 8, 11)]),
        ("Ines Oslo", [piece("B-PER", 0, 4), piece("I-LOC", 5, 9)]),
        ("中美", [piece("B-LOC", 0, 1), piece("B-LOC", 1, 2)]),
    ],
)
def test_neighbours_stay_apart(rules, text, found):
    assert [each[1:3] for each in from_model(rules, text, found)] == [(each["start"], each["end"]) for each in found]


def test_spacy_spans_count_characters(rules):
    doc = spacy.blank("xx")("So Ines Vik won")
    assert from_model(rules, doc.text, [Span(doc, 1, 3, "PERSON")]) == [("Person", 3, 11, {"label": "PERSON"})]


def test_a_tagger_gives_token_features():
    rules, text = ruledsl.compile('input Token  phase p { rule r: Token{pos = "NOUN"} -> Noun }'), "Book seats"
    tags = from_model(rules, text, [piece("VERB", 0, 4), piece("NOUN", 5, 10)], tag="pos")
    assert [each.text for each in rules.extract(text, annotations=tags).annotations] == ["seats"]


@pytest.mark.parametrize(
    ("found", "message"),
    [
        ([{"entity": "B-PER", "start": None, "end": None}], "annotation 1 needs a label, and a start"),
        ([[piece("B-PER", 0, 4)]], "annotation 1 needs a label"),
        ([("PER", 0, 4), ("PER", 2, 9)], "annotation 2, from 2 to 9, is no part of 4 characters"),
        (piece("B-PER", 0, 4), "expected a list"),
    ],
)
def test_faulty_model_output(rules, found, message):
    with pytest.raises(ruledsl.DocumentError, match=message):
        from_model(rules, "Ines", found)


def test_chains_are_span_groups():
    sieve = """sieve of { rule r: a:(Person "'s" Word) "," b:Word -> link b to a }"""
    nlp = pipeline(sieve + " input Person coref Person { sieves of }")
    doc = nlp(Doc(nlp.vocab, words=["Ines", "Vik", "'s", "son", ",", "Odd"]))
    assert [span.text for span in doc.spans["ruledsl_clusters_1"]] == ["Ines Vik 's son", "Odd"]
    assert list(pipeline("input Person coref Person")(doc).spans) == ["ruledsl"]
