"""Inline tags, brat and CoNLL."""

import io
import re
import tempfile
import warnings
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ruledsl
from ruledsl.evaluate.gold import read_gold

SUPPLIED = ruledsl.compile("input Person, Date, Money  phase p { rule r: Person Date Money -> skip }")
SOURCE = """
template Visit { who: many Person  day: text  mood: one of GLAD, "NOT GLAD" default "NOT GLAD"  stay: Stay }
template Stay { nights: number }
phase names { rule name: ("Ana" | "Eva") TitleWord -> Person{gender = "f", age = 30} }
coref Person
phase visits {
  rule visit: p:Person "and" p:Person "came" d:Word "for" n:Number -> Visit{who = p, day = d, stay = Stay{nights = n}}
}
"""
RULES = ruledsl.compile(SOURCE)


def marked(text, *spans, id="d"):
    annotations = [ruledsl.Annotation(kind, start, end, text[start:end], "r", {}) for kind, start, end in spans]
    result = ruledsl.Result(id, annotations, [], [], [])
    result.text = text
    return result


def written(result, form):
    SUPPLIED.write(result, stream := io.StringIO(), format=form)
    return stream.getvalue()


@st.composite
def marked_texts(draw, alphabet='ab.é😀&<>"; \n\r\t'):
    text = draw(st.text(alphabet, min_size=1, max_size=12))
    extents = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = draw(st.lists(st.tuples(st.sampled_from(["Person", "Date", "Money"]), extents), max_size=6))
    return marked(text, *[(kind, *extent) for kind, extent in spans])


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([("Date", 0, 1), ("Money", 4, 5)], '<TIMEX TYPE="DATE">a</TIMEX> &amp; <NUMEX TYPE="MONEY">b</NUMEX>'),
        ([("Drug", 0, 1), ("Person", 0, 5)], '<ENAMEX TYPE="PERSON"><ENAMEX TYPE="DRUG">a</ENAMEX> &amp; b</ENAMEX>'),
        (
            [("Date", 0, 3), ("Money", 2, 5)],
            '<TIMEX TYPE="DATE">a <NUMEX TYPE="MONEY" JOIN="1">&amp;</NUMEX></TIMEX>'
            '<NUMEX TYPE="MONEY" JOIN="1"> b</NUMEX>',
        ),
    ],
)
def test_inline_tags(spans, expected):
    document = written(marked("a & b", *spans, id="<1>"), "inline")
    assert document == f"<DOC>\n<DOCNO>&lt;1&gt;</DOCNO>\n<TEXT>\n{expected}\n</TEXT>\n</DOC>\n"


@given(marked_texts())
def test_an_xml_parser_finds_the_text_and_every_span(result):
    spans = {}

    def walk(element, start):
        end = start + len(element.text or "")
        for child in element:
            end = walk(child, end) + len(child.tail or "")
        if element.get("TYPE"):
            spans.setdefault(element.get("JOIN", element), [element.get("TYPE").title(), start, end])[2] = end
        return end

    text = ElementTree.fromstring(written(result, "xml")).find("DOC/TEXT")
    walk(text, -1)
    assert "".join(text.itertext()) == f"\n{result.text}\n"
    assert sorted(spans.values()) == sorted([each.type, each.start, each.end] for each in result.annotations)


def test_xml_replaces_what_it_cannot_hold():
    assert ElementTree.fromstring(written(marked("a\0\f\ud800"), "xml")).findtext("DOC/TEXT") == "\na\ufffd \ufffd\n"


def test_conll_has_sentences_that_cut_no_span():
    result = marked("Dr. Li left. Wham! Ltd sank2day.", ("Person", 4, 6), ("Band", 13, 22), ("Date", 27, 31), id="a b")
    assert written(result, "conll").split("\n\n") == [
        "-DOCSTART- a%20b O",
        "Dr O\n. O\nLi B-Person\nleft O\n. O",
        "Wham B-Band\n! I-Band\nLtd I-Band\nsank O\n2day B-Date\n. O",
        "",
    ]


@given(marked_texts())
def test_conll_keeps_the_leftmost_longest_spans(result):
    expected, reach = [], 0
    for span in sorted(result.annotations, key=lambda each: (each.start, -each.end)):
        if span.start >= reach:
            expected.append((span.type, "".join(span.text.split())))
            reach = span.end
    with warnings.catch_warnings(record=True, action="always") as caught:
        rows = [line.split(" ") for line in written(result, "conll").splitlines()[1:] if line]
    found = []
    for (token, tag), (_, previous) in zip(rows, [("", "O"), *rows], strict=False):
        if tag[0] == "I":
            assert previous[2:] == tag[2:]
        if tag != "O":
            found.append((tag[2:], (found.pop()[1] if tag[0] == "I" else "") + token))
    assert "".join(token for token, _ in rows) == "".join(result.text.split())
    assert found == [each for each in expected if each[1]]
    assert bool(caught) == (len(expected) < len(result.annotations))


@pytest.mark.filterwarnings("error")
def test_conll_does_not_tag_a_pronoun_as_a_name():
    result = RULES.extract("Ana Li came. She left.")
    assert [span.text for span in result.annotations] == ["Ana Li", "She"]
    assert re.findall(r"(\S+) [BI]-", written(result, "conll")) == ["Ana", "Li"]


def test_the_summary_counts_what_conll_leaves_out(cli):
    Path("r.rules").write_text('phase p { rule r: n:"New" "York" -> City, Age on n }')
    result = cli("run", "r.rules", "-", "--format", "conll", stdin="New York")
    assert "New B-City\nYork I-City" in result.stdout
    assert "1 annotation left out" in result.stderr


def test_brat_has_spans_attributes_chains_and_events(tmp_path):
    text = "Ana\r\nLi and Eva Ek came today for 2 nights. She left."
    RULES.write(RULES.extract(text, id="d"), tmp_path / "out", format="brat")
    assert (tmp_path / "out/d.txt").read_bytes() == text.encode()
    lines = (tmp_path / "out/d.ann").read_text().splitlines()
    assert {
        "T1\tPerson 0 3;5 7\tAna Li",
        "T2\tPerson 12 18\tEva Ek",
        "A1\tgender T1 f",
        '#2\tAnnotatorNotes T2\t{"rule":"names.name","features":{"gender":"f","age":30}}',
    } <= set(lines)
    content = "\n".join(lines)
    assert re.search(r"\*\tCoreference T[12] T3\n", content)
    event, day, stay = re.search(r"(E\d)\tVisit:T\d who:T1 who2:T2 day:(T\d) stay:(E\d)", content).groups()
    for part in (f"{day}\tEvidence 24 29\ttoday", f"{stay}\tStay:", f"\tmood {event} NOT_GLAD"):
        assert part in content
    configuration = (tmp_path / "out/annotation.conf").read_text()
    assert "Visit\twho*:<ENTITY>, day?:<ENTITY>, mood?:<ENTITY>, stay?:Stay\n" in configuration
    assert "gender\tArg:<ENTITY>, Value:f\nmood\tArg:<EVENT>, Value:NOT_GLAD\n" in configuration


def test_every_id_gets_its_own_file_in_the_folder(tmp_path):
    ids = ["a", "A", "a", "a~2", "../up", "/root", "a/b", "a%2Fb", "", ".", "..", "CON", "a\0", 1, "1", "\ud800"]
    ids += ["é" * 300, "é" * 301]
    RULES.write([marked(f"text {n}", id=each) for n, each in enumerate(ids)], tmp_path / "out.brat")
    texts = {path.stem: path.read_text() for path in tmp_path.glob("out.brat/[!.]*.txt")}
    assert sorted(texts.values()) == sorted(f"text {n}" for n in range(len(ids)))
    assert len({stem.lower() for stem in texts}) == len(ids)
    assert {"a", "A~2", "a~3", "%2E.%2Fup", "%43ON"} <= set(texts)
    assert [path.name for path in tmp_path.iterdir()] == ["out.brat"]


def test_a_folder_loses_no_file_and_no_correction(tmp_path):
    def write(*spans):
        SUPPLIED.write([marked("new", id="first"), marked("Ana", *spans)], tmp_path, format="brat")

    def files():
        return {path.name: path.read_text() for path in tmp_path.iterdir()}

    own = {"notes.md": "mine", "annotation.conf": "mine", "d.txt": "Ana"}
    for name, content in own.items():
        (tmp_path / name).write_text(content)
    write()
    write(("Person", 0, 3))
    assert own.items() <= files().items()
    assert files()["d.ann"].startswith("T1\tPerson 0 3\tAna\n")
    (tmp_path / "d.ann").write_text("corrected")
    (tmp_path / "first.txt").unlink()
    before = files()
    with pytest.raises(ruledsl.UsageError, match=r"will not replace .*d\.ann"):
        write()
    assert files() == before


def test_a_corpus_that_gains_annotations_is_still_read(cli):
    Path("r.rules").write_text(SOURCE)
    Path("all/corpus").mkdir(parents=True)
    Path("all/corpus/a.txt").write_text("Ana Li")
    assert cli("run", "r.rules", "all/corpus", "-o", "all/corpus", "--format", "brat").exit_code == 0
    assert "Ana B-Person\nLi I-Person" in cli("run", "r.rules", "all", "--format", "conll").stdout.split("\n\n")


def test_one_document_may_go_to_an_ann_file(cli):
    Path("r.rules").write_text(SOURCE)
    Path("a.txt").write_text("Ana Li")
    Path("b.txt").write_text("Eva Ek")
    for name in ("a", "copy"):
        assert cli("run", "r.rules", "a.txt", "-o", f"{name}.ann").exit_code == 0
        assert (Path(f"{name}.txt").read_text(), Path(f"{name}.ann").read_text()[:13]) == ("Ana Li", "T1\tPerson 0 6")
    assert "holds another text" in cli("run", "r.rules", "a.txt", "-o", "b.ann").stderr
    assert "exactly one document" in cli("run", "r.rules", "a.txt", "b.txt", "-o", "c.ann").stderr
    assert "needs a folder" in cli("run", "r.rules", "a.txt", "-o", "b.txt", "--format", "brat").stderr
    assert (Path("b.txt").read_text(), Path("b.ann").exists(), Path("c.ann").exists()) == ("Eva Ek", False, False)


PROSE = st.lists(
    st.sampled_from(["Ana", "é😀", "<b>", "&amp;", "#", "-", "Ltd.", "O", "</TEXT>"]), min_size=1, max_size=6
)


@st.composite
def marked_words(draw):
    words, text, extents = draw(PROSE), "", []
    for word in words:
        text += draw(st.sampled_from([" ", "  ", "\n", "\r\n", "\n\n", "\t"])) if text else ""
        extents.append((len(text), len(text := text + word)))
    pairs = st.tuples(st.sampled_from(extents), st.sampled_from(extents)).map(sorted)
    spans = draw(st.lists(st.tuples(st.sampled_from(["Person", "Date"]), pairs), min_size=1, max_size=4))
    unique = dict.fromkeys((kind, first[0], last[1]) for kind, (first, last) in spans)
    return marked(text, *unique, id=draw(st.sampled_from(["d", "a b/c", "é&<1>", "50%"])))


def read_back(results, form, rules=SUPPLIED, **options):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        rules.write(results, path := Path(folder, f"out.{form}"), **options)
        return list(read_gold([str(path)]))


@pytest.mark.parametrize("form", ["jsonl", "inline", "xml", "brat", "conll"])
@settings(max_examples=30)
@given(marked_words())
def test_what_is_written_reads_as_gold(form, result):
    def kept(text):
        """CoNLL has no white space, and the reader of <DOC> files tidies it."""
        return text if form in ("jsonl", "brat") else "".join(text.split())

    def placed(text, spans):
        return sorted(
            (each.type.title(), kept(text[: each.start]), kept(text[each.start : each.end])) for each in spans
        )

    result.annotations = result.annotations[: 1 if form == "conll" else None]
    [gold] = read_back(result, form, keep="text" if form == "jsonl" else ())
    assert (gold.id, kept(gold.text)) == (result.id, kept(result.text))
    assert placed(gold.text, gold.spans) == placed(result.text, result.annotations)


@pytest.mark.parametrize("form", ["muc", "brat", "jsonl"])
def test_templates_read_as_gold(form):
    result = RULES.extract("Ana Li and Eva Ek came today for 2 nights.")
    [gold] = read_back(result, form, RULES)
    [visit] = [each for each in gold.templates if each.type.lower() == "visit"]
    values = {name: [fill.alternatives[0] for fill in fills] for name, fills in visit.slots.items()}
    assert [each.value for each in values["who"] + values["day"]] == ["Ana Li", "Eva Ek", "today"]
    assert values["mood"][0].value.replace("_", " ") == "NOT GLAD"
    assert str(values["stay"][0].nested.slots["nights"][0].alternatives[0].value) == "2"
    assert form == "muc" or [each.type for each in gold.spans] == ["Person", "Person"]
