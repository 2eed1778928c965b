"""Finding gold, and the formats that label spans."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ruledsl
from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.gold.iob_columns import chunks
from ruledsl.evaluate.gold.token_text import extents_in, rebuilt


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Writes files to an empty folder, and reads the folder."""
    monkeypatch.chdir(tmp_path)

    def write_and_read(files, *arguments, **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_gold(".", *arguments, **options))

    return write_and_read


def covered(document):
    return [(span.type, document.text[span.start : span.end]) for span in document.spans]


def line(**record):
    return json.dumps(record, ensure_ascii=False) + "\n"


SPANS = [{"type": "PER", "start": 0, "end": 8}, {"type": "LOC", "start": 14, "end": 20}]
SAME_LABELS = {
    "jsonl": line(text="Zoë Ruiz left Málaga.", annotations=SPANS),
    "enamex": '<ENAMEX TYPE="PER">Zoë Ruiz</ENAMEX> left <enamex type=LOC>Málaga</enamex>.',
    "ieer": '<b_enamex type="PER">Zoë Ruiz<e_enamex> left <b_enamex type="LOC">Málaga<e_enamex>.',
    "plain": "<sentence><PER>Zoë Ruiz </PER>left <LOC>Málaga</LOC>.</paragraph>",
    "doc": "<DOC>\n<DOCNO> 1 </DOCNO>\n<TEXT>\n<PER>Zoë Ruiz</PER> left <LOC>Málaga</LOC>.\n</TEXT>\n</DOC>\n",
    "iob1": "Zoë I-PER\nRuiz I-PER\nleft O\nMálaga I-LOC\n. O\n",
    "iob2": "Zoë\tB-PER\nRuiz\tI-PER\nleft\tO\nMálaga\tB-LOC\n.\tO\n",
    "bioes": "Zoë B-PER\nRuiz E-PER\nleft O\nMálaga S-LOC\n. O",
    "bilou": "1 Zoë B-PER -\n2 Ruiz L-PER -\n3 left O\n4 Málaga U-LOC x\n5 . O -\n",
    "sheet": '"word"\t"tag"\n"Zoë"\t"B-PER"\nRuiz\tI-PER\nleft\tO\nMálaga\tB-LOC\n.\tO\n\t\n',
    "bare": "Zoë\tPER\nRuiz\tPER\nleft\tO\nMálaga\tLOC\n.\tO\n",
    "conll03": "-DOCSTART- -X- O O\n\nZoë N B-NP B-PER\nRuiz N I-NP I-PER\nleft V B-VP O\nMálaga N B-NP B-LOC\n. . O O",
}
SAVINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", SAME_LABELS)
def test_every_form_is_recognised_and_gives_the_same_labels(read, form, saving):
    [document] = read({"gold.txt": SAVINGS[saving](SAME_LABELS[form])})
    assert document.text == "Zoë Ruiz left Málaga."
    assert covered(document) == [("PER", "Zoë Ruiz"), ("LOC", "Málaga")]


def span(start, end, text=None):
    return [{"type": "P", "start": start, "end": end, "text": text}]


BRAT_TEXT = {"a.txt": "Ana met Bo."}
FAULTS = [
    ({"g.jsonl": "\n" + line(text="😀 Ana.", annotations=span(3, 6, "Ana"))}, r"g.jsonl:2: annotation 1.*UTF-16 units"),
    ({"g.jsonl": line(text="é Ana", annotations=span(3, 6))}, "outside the text's 5 characters.*UTF-8 bytes"),
    ({"g.jsonl": line(text="a Ana.", annotations=span(2, 4, "Ana"))}, "covers 'An', not 'Ana'.*include the end"),
    ({"g.jsonl": line(text="a Ana.", annotations=span(3, 6, "Ana"))}, "count from 1"),
    ({"g.jsonl": line(text="a\nAna.", annotations=span(3, 6, "Ana"))}, "two characters for a line end"),
    ({"g.jsonl": line(text="Zoe\u0308.", annotations=span(0, 3, "Zoë"))}, "accents as composed"),
    ({"g.sgml": "<DOC><TEXT>\n<who>Ana</who> and\n<who>Bo</TEXT></DOC>"}, "g.sgml:3: <who> is never closed"),
    ({"g.jsonl": line(text="Ana", annotations=span(2, 2))}, "covers nothing"),
    ({"g.jsonl": line(text="Ana", annotations=[{"label": "P"}])}, "g.jsonl:1: .*`type`"),
    ({"g.jsonl": line(text="Ana", templates={"Job": []})}, 'template 1: it has no `type`; expected {"type"'),
    ({"g.jsonl": line(text="Ana", spans=[])}, "no line has \"annotations\".*'spans'"),
    ({"g.jsonl": '{"text": "Ana"\n'}, "g.jsonl:1: expected one"),
    ({"g.txt": "Talk\n<who>Ana</who> and\n<who>Bo"}, "g.txt:3: <who> is never closed"),
    ({"g.txt": "<who>Ana</who></who>"}, "g.txt:1: </who> closes a tag that is not open"),
    ({"a.txt": "\n<who>Bo", "b.txt": "<who>Ana</who>"}, "a.txt:2: <who> is never closed"),
    ({"a.txt": "<at>3</at>\n<who>Bo", "b.txt": "<who>Ana</who>"}, "a.txt:2: <who> is a label in other files"),
    ({"g.txt": "<ENAMEX>Ana</ENAMEX>"}, "needs a type"),
    ({"g.sgml": '<DOC>\n<TEXT>\n<b_enamex type="P">Ana\n</TEXT>\n</DOC>'}, "g.sgml:3: .* is never closed"),
    ({"g.iob": "Ana B-P\nmet O\nBo B_P\n"}, "g.iob:3: expected a tag.*`B_P`"),
    ({"g.iob": "Ana B-P\nmet O\nBo\n"}, "g.iob:3: expected a token in column 1 and a tag in column 2"),
    ({"g.iob": "Ana,B-P\nmet,O\n"}, "no column"),
    ({"g.txt": "Ana met Bo."}, "g.txt: found no labels"),
    ({"g.jsonl.gz": gzip.compress(b"{}\n" * 99)[:-9]}, "cannot read .*g.jsonl.gz"),
    ({"a.ann": "T1\tP 0 3\tAna\n"}, "a.txt, is not beside it"),
    ({**BRAT_TEXT, "a.ann": "T1\tP 0 3\tAna\nT2\tP 7 9\tBo\n"}, "a.ann:2: T2, from 7 to 9, covers ' B', not 'Bo'"),
    ({**BRAT_TEXT, "a.ann": "T1\tP 0\tAna\n"}, "a.ann:1: expected an id"),
    ({**BRAT_TEXT, "a.ann": "T1\tP 0 3\tAna\nR1\tMet A:T1 B:T2\n"}, "a.ann:2: there is no T2"),
    ({**BRAT_TEXT, "a.ann": "T1\tP 0 3\tAna\nE1\tMet:T1 A:E1\n"}, "a.ann:2: an event holds itself"),
]


@pytest.mark.parametrize(("files", "message"), FAULTS)
def test_a_fault_names_its_place_and_cause(read, files, message):
    with pytest.raises(DocumentError, match=message):
        read(files)


def test_a_format_can_be_named(read):
    assert [each.spans for each in read({"g.txt": "Nobody came."}, "inline")] == [[]]
    with pytest.raises(UsageError, match="jsonl, inline"):
        read({}, "xml")


def test_jsonl_keeps_metadata_apart_and_leaves_what_is_unsaid_open(read):
    first, second = read({"g.jsonl": line(id=7, text="a", date="2024-01-02", templates=[]) + line(annotations=[])})
    assert (first.id, first.metadata, first.spans, first.templates) == (7, {"date": "2024-01-02"}, None, [])
    assert (second.id, second.text, second.spans, second.templates) == ("g-2", None, [], None)


def test_angle_brackets_that_are_no_labels_stay_text(read):
    post = "<0.1.ab+@example.org.0>\nQ&A, x < 3, <ana@example.org> <grin> &amp; <who>Ana</who>"
    untagged, tagged = sorted(read({"b.txt": post, "a.txt": "None.", "README.md": "<x>y</x>"}), key=lambda d: d.id)
    assert tagged.text == post.replace("<who>", "").replace("</who>", "")
    assert covered(tagged) == [("who", "Ana")]
    assert (untagged.text, untagged.spans) == ("None.", [])


def test_muc_tags_nest_and_may_be_optional_or_have_another_extent(read):
    markup = '<ENAMEX TYPE="ORG" STATUS="OPT" ALT="B&amp;Q">the <ENAMEX TYPE="X">B</ENAMEX>&amp;Q</ENAMEX>'
    [document] = read({"g.txt": markup})
    assert covered(document) == [("ORG", "the B&Q"), ("X", "B")]
    assert [(each.is_optional, each.alternatives) for each in document.spans] == [(True, ((4, 7),)), (False, ())]


def test_a_doc_has_its_zones_and_metadata_but_no_labels_for_the_rules(read):
    markup = (
        '<DOC>\n<DOCNO> N1 </DOCNO>\n<DATE>1998-03-04</DATE>\n<HEADLINE>\n<b_enamex type="LOC">Oslo<e_enamex> votes\n'
        '</HEADLINE>\n<TEXT>\nIt is <b_timex type="DATE" status="opt">late\nMay<e_timex>.\n</TEXT>\n</DOC>\n'
    )
    first, second = read({"g.sgml": markup + markup.replace("N1", "N2")})
    assert (first.id, second.id, first.metadata["date"]) == ("N1", "N2", "1998-03-04")
    assert covered(first) == [("LOC", "Oslo"), ("DATE", "late\nMay")]
    supplied = {kind: first.text[start:end] for kind, start, end, _ in first.as_document().annotations}
    assert supplied["Headline"] == "Oslo votes"
    assert "LOC" not in supplied


def test_iob_uses_the_raw_text_and_the_documents_that_comments_give(read):
    rows = "# newdoc id = d1\n# text = Al-Amin  can't\n1\tAl\tB-P\n2\t-\tI-P\n3\tAmin\tI-P\n4-5\tcan't\t_\n4\tca\tO\n"
    first, second = read({"g.iob2": rows + "5\tn't\tO\n\n# newdoc id = d2\n1\t#\tO\n2\tNew York\tB-L\n"})
    assert (first.id, first.text, covered(first)) == ("d1", "Al-Amin  can't", [("P", "Al-Amin")])
    assert (second.id, second.text, covered(second)) == ("d2", "# New York", [("L", "New York")])


def test_a_hash_is_a_token_if_it_has_a_tag(read):
    [document] = read({"g.iob": "# a remark\n# # B-NP\n5 CD I-NP\n#tag NN O\n"})
    assert (document.text, covered(document)) == ("#5 #tag", [("NP", "#5")])


def test_oth_is_a_type_except_in_universal_ner_s_pre_release(read):
    assert covered(read({"g.iob": "Thai B-OTH\nfood O\n"})[0]) == [("OTH", "Thai")]
    warnings = []
    assert read({"g.iob": "Thai B-OTH\nfood B-O\n"}, warn=warnings.append)[0].spans == []
    assert len(warnings) == 1


@pytest.mark.parametrize(("sentences", "documents"), [(200, 1), (201, 201)])
def test_a_long_file_without_marks_is_a_document_a_sentence(read, sentences, documents):
    assert len(read({"g.iob": "Ana B-P\nleft O\n\n" * sentences})) == documents


def test_the_splitter_keeps_the_sentences_of_iob(read):
    [document] = read({"g.iob": "see O\nDr. O\n\nAna B-P\n\nleft O\n"})
    rules = ruledsl.compile("phase p { rule r: ^ Token -> First }")
    assert [each.text for each in rules.extract(document.text).annotations] == ["see", "Ana", "left"]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("\" It is n't Bo 's , \" she said .", "\"It isn't Bo's,\" she said."),
        ("-LRB- US$ 5 , or 3 % -RRB- of 1\\/2", "(US$5, or 3%) of 1/2"),
        ('the (" Bank ") of Acme Inc. .', 'the ("Bank") of Acme Inc. .'),
    ],
)
def test_text_is_rebuilt_as_a_writer_spaces_it(tokens, text):
    assert rebuilt(tokens.split())[0] == text


@given(st.lists(st.text("a1.,\"'($#", min_size=1, max_size=3), max_size=8))
def test_rebuilt_text_has_each_token_at_its_extent(tokens):
    text, extents = rebuilt(tokens)
    assert [text[start:end] for start, end in extents] == tokens
    assert extents_in(text, tokens) == extents


@given(
    st.lists(st.tuples(st.sampled_from(["", "A", "B-C"]), st.integers(1, 3)), max_size=6),
    st.sampled_from(["IIII", "BIIB", "BIES", "BILU", "BMES"]),
)
def test_every_tag_scheme_gives_back_its_spans(runs, scheme):
    begin, inside, end, single = scheme
    tags, spans = [], []
    for kind, length in runs:
        prefixes = [single] if length == 1 else [begin, *inside * (length - 2), end]
        if scheme == "IIII" and tags and tags[-1][2:] == kind:
            prefixes[0] = "B"
        if kind:
            spans.append((kind, len(tags), len(tags) + length - 1))
        tags += [f"{prefix}-{kind}" if kind else "O" for prefix in prefixes]
    assert list(chunks(tags)) == spans


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("counted", [1, 2])
def test_brat_offsets_fit_however_line_ends_were_counted(read, line_end, counted):
    labels = f"T1\tP {3 + counted} {6 + counted};{6 + 2 * counted} {10 + 2 * counted}\tAna Ruiz\r\n"
    [document] = read({"a.txt": line_end.join(["Hi.", "Ana", "Ruiz"]), "a.ann": labels})
    assert document.text == line_end.join(["Hi.", "Ana", "Ruiz"])
    assert (document.id, covered(document)) == ("a", [("P", f"Ana{line_end}Ruiz")])


def test_a_brat_text_without_labels_is_left_out_with_a_warning(read):
    warnings = []
    files = {"a.txt": "Hi.", "a.ann": "", "b.txt": "Ana.", "annotation.conf": "[entities]"}
    assert [(each.id, each.spans) for each in read(files, warn=warnings.append)] == [("a", [])]
    assert warnings == ["./b.txt has no .ann file, so it is left out"]
    assert [each.id for each in read_gold("a.txt")] == ["a"]
