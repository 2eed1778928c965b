"""TIPSTER SGML and MUC message files."""

import io

import pytest
from document_samples import read, read_one, refusal, zones

from ruledsl.formats.readers.sgml import read_tagged_sgml
from ruledsl.formats.readers.source import Source
from ruledsl.limits import Limits

BODY = "The mill\nshut.\n\nNobody came."
INDENTED = "\n   The mill\nshut.\n   Nobody came.\n"
MARKED = "\n<P>\nThe mill\nshut.\n</P>\n<P>\nNobody came.\n</P>\n"
# The id, and a record whose date is 4 March 1994.
VARIANTS = [
    (
        "AP940304-0001",
        f"<DOC>\n<DOCNO> AP940304-0001 </DOCNO>\n<FIRST>r a</FIRST>\n<HEAD>Shut</HEAD><TEXT>{INDENTED}</TEXT>",
    ),
    ("W1", f"<DOC>\n<DOCNO>\nW1\n</DOCNO>\n<DD> = 940304 </DD>\n<HL> Shut\n</HL>\n<TEXT>{INDENTED}</TEXT>"),
    (
        "W2",
        "<DOC><DOCID> w </DOCID><DOCNO> W2 </DOCNO><HL>Shut</HL><DD> 03/04/94 </DD>"
        "<TXT>\n<p>\n<s> The mill\nshut. </s>\n</p>\n<p><s>Nobody came.</s></p></TXT>",
    ),
    (
        "nyt940304.1",
        "<DOC><DOCID> nyt940304.1 </DOCID><DATE> 03-04 </DATE><HL>Shut"
        "<TEXT>\n<p>\nThe mill\nshut.\n<p>\nNobody came.</TEXT>",
    ),
    ("X_ENG_19940304.1", f'<DOC id="X_ENG_19940304.1" type="story" >\n<HEADLINE>Shut</HEADLINE><TEXT>{MARKED}</TEXT>'),
    (
        "F1",
        "<DOC><DOCNO>F1</DOCNO><HEADER><DATE1>4 March 1994</DATE1><H3><TI>Shut</TI></H3></HEADER>"
        f"<TEXT><F P=100>{INDENTED}</F></TEXT>",
    ),
    (
        "L1",
        "<doc><docno>L1</docno><date><p>March 4, 1994, Friday</p></date><headline><p>Shut</p></headline>"
        f"<text>{MARKED}</text>",
    ),
]


@pytest.mark.parametrize(("document_id", "record"), VARIANTS, ids=range(len(VARIANTS)))
def test_the_collections_variants(document_id, record, tmp_path):
    document = read_one(tmp_path, "file", f"{record}\n</DOC>\n")
    assert (document.id, document.text, document.metadata["date"]) == (document_id, f"Shut\n\n{BODY}", "1994-03-04")
    assert (zones(document, "headline"), zones(document, "body")) == (["Shut"], [BODY])


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("AT&amp;T AT&AMP;T R&D &Eacute;&#233; &amp;lt; &odd; a&hyph;b&LR;", "AT&T AT&T R&D Éé &lt; &odd; a-b"),
        ("1 < 2 > 0, <IBM> and <a@example.com>", "1 < 2 > 0, <IBM> and <a@example.com>"),
        ("a<!-- note -->b <DATE>today</DATE>", "ab today"),
        ("\n  Every line of this\n  is indented.\n", "Every line of this\nis indented."),
        ("\n  One.\n  Two.\n", "One.\n\nTwo."),
    ],
)
def test_text(written, text, tmp_path):
    assert read_one(tmp_path, "a.sgml", f"<DOC><TEXT>{written}</TEXT></DOC>").text == text


def test_unknown_tags_are_fields_unless_they_stand_among_words(tmp_path):
    record = "<DOC><META><SO>Gazette</SO><CO>MILL</CO></META>\n<WHO>Ana</WHO> left <FIRM>Acme</FIRM>\ntoday.</DOC>"
    document = read_one(tmp_path, "a.sgml", record)
    assert (zones(document, "so"), zones(document, "co")) == (["Gazette"], ["MILL"])
    assert zones(document, "body") == ["Ana left Acme\ntoday."]


def test_an_accent_long_after_the_beginning(tmp_path):
    documents, errors, _ = read(tmp_path, "x.sgml", f"<DOC>{'word ' * 60_000}</DOC>\n<DOC>Zoë</DOC>")
    assert (documents[1].text, errors) == ("Zoë", [])


def test_inline_tags_are_spans_and_a_dateline_is_set_apart():
    story = (
        '<DOC><TEXT>\n\t<b_enamex type="LOCATION">OSLO<e_enamex>, Norway (AP) _ <ENAMEX TYPE="ORG">Bank of\n'
        '<ENAMEX TYPE="LOCATION">Mo</ENAMEX></ENAMEX>\'s mill shut.</TEXT></DOC>'
    )
    [(document, tags)] = read_tagged_sgml(
        Source(io.BufferedReader(io.BytesIO(story.encode())), "a", "a", Limits(), print)
    )
    assert document.text == "OSLO, Norway (AP) _\n\nBank of\nMo's mill shut."
    assert (zones(document, "dateline"), zones(document, "body")) == (
        ["OSLO, Norway (AP)"],
        ["Bank of\nMo's mill shut."],
    )
    spans = [(tag.features["type"], document.text[tag.start : tag.end]) for tag in tags]
    assert spans == [("LOCATION", "OSLO"), ("ORG", "Bank of\nMo"), ("LOCATION", "Mo")]


def test_bad_records_are_named_and_the_rest_are_read(tmp_path):
    lines = [
        "<DOC><DOCNO>a</DOCNO>Fine.</DOC>",
        "<DOC><DOCNO>b</DOCNO>Never ended.",
        "<DOC><DOCNO>c</DOCNO>" + "long\n" * 100 + "</DOC>",
        "<DOCNO>d</DOCNO>Never begun.</DOC>",
        "Stray.",
        "<DOC>No id.</DOC>",
        "<DOC><DOCNO>f</DOCNO>Cut",
    ]
    documents, errors, [warning] = read(tmp_path, "x.sgml", "\n".join(lines), document_characters=50)
    assert [(each.id, each.text) for each in documents] == [("a", "Fine."), ("x-5", "No id.")]
    causes = [
        ":2 (document b): it has no </DOC>",
        "c): it has more than 50",
        "d): it has no <DOC>",
        "f): the file ends",
    ]
    assert all(cause in error for cause, error in zip(causes, errors, strict=True))
    assert ":105: text outside" in warning
    assert "no <DOC>" in refusal(tmp_path, "x.sgml", "Only words.")


def test_a_file_on_one_line(tmp_path):
    documents, errors, _ = read(tmp_path, "x.sgml", f"<DOC><TEXT>{'word ' * 999}</TEXT></DOC>" * 500)
    assert ([len(each.text) for each in documents], errors) == ([4994] * 500, [])


@pytest.mark.parametrize(
    ("dateline", "metadata"),
    [
        ("LIMA, 3 JAN 90", {"place": "LIMA", "date": "1990-01-03"}),
        (
            "OSLO (NORWAY), JUNE 11 89 (RADIO\nONE)",
            {"place": "OSLO", "country": "NORWAY", "date": "1989-06-11", "source": "RADIO ONE"},
        ),
        ("NO CITY (PERU), NO DATE", {"country": "PERU"}),
        ("CLANDESTINE, 9 OCT (WIRE [W])", {"source": "WIRE [W]"}),
    ],
)
def test_muc_messages(dateline, metadata, tmp_path):
    file = (
        f"DEV-MUC3-0001 (SITE)\n\n   {dateline} -- [REPORT] [TEXT] A MILL\nSHUT.\n\n\nTST2-MUC4-0002\n\n   NO HEADER.\n"
    )
    [first, second], errors, warnings = read(tmp_path, "messages", file)
    assert (first.id, second.id, second.text, errors, warnings) == (
        "DEV-MUC3-0001",
        "TST2-MUC4-0002",
        "NO HEADER.",
        [],
        [],
    )
    assert first.text == f"{dateline} -- [REPORT] [TEXT]\n\nA MILL\nSHUT."
    assert (zones(first, "dateline"), zones(first, "body"), first.metadata) == ([dateline], ["A MILL\nSHUT."], metadata)
