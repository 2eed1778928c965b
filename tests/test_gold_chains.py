"""The formats of gold that label coreference."""

import gzip
import json

import pytest

import ruledsl
from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold import read_gold

TEXT = "Zoë Ruiz met her father. He didn't smile."
CHAINS = [["Zoë Ruiz", "her"], ["her father", "He"]]
WORDS = "Zoë Ruiz met her father . He did n't smile .".split(" ")  # noqa: SIM905
CELLS = ["(1", "1)", "-", "(2|(1)", "2)", "-", "(2)", "-", "-", "-", "-"]
GAP_HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
GAP_ROW = "t-1\tZoë met Ana, and she smiled.\tshe\t17\tZoë\t0\tTRUE\tAna\t8\tFALSE\tnone\n"


def columns(row, cells=CELLS):
    return "".join(row.format(n=n, word=word, cell=cell) + "\n" for n, (word, cell) in enumerate(zip(WORDS, cells)))  # noqa: B905


def conllu(*rows):
    """Each row is a comment, a blank, or a number, a word and the last column."""
    lines = [row.split(" ") if row[:1].isdigit() else row for row in rows]
    return "".join((it if isinstance(it, str) else "\t".join([*it[:2], *"_" * 7, it[2]])) + "\n" for it in lines)


SAME_CHAINS = {
    "a.v4_gold_conll": "#begin document (a); part 000\n"
    + columns("a   0   {n}   {word}   NN   *   -   -   -   Speaker#1   *   {cell}")
    + "\n#end document\n",
    "ontogum.conll": "# begin document \n"
    + columns("{n}\t{word}\t{cell}", [cell.replace("|", "").replace("-", "_") for cell in CELLS])
    + "# end document\n",
    "litbank.conll": "#begin document (a); part 0\n"
    + columns("a\t0\t{n}\t{word}\t_\t_\t{cell}", [cell.replace("-", "") for cell in CELLS]),
    "bare.txt": columns("{word} {cell}"),
    "a.conllu": conllu(
        *["1 Zoë Entity=(e1-person-1", "2 Ruiz Entity=e1)", "3 met _", "4 her Entity=(e2-person-2(e1-person-1)"],
        *["5 father Entity=e2)|SpaceAfter=No", "6 . _", "", "1 He Entity=(e2-person-1)", "2-3 didn't _", "2 did _"],
        *["3 n't _", "4 smile SpaceAfter=No", "4.1 he Entity=(e2-person-1)", "5 . _"],
    ),
    "a.jsonl": json.dumps(
        {
            "text": TEXT,
            "entities": [{"mentions": [[13, 16], [0, 8]]}, {"mentions": [[13, 23], {"start": 25, "end": 27}]}],
        }
    ),
    "a.sgml": '<COREF ID="1" MIN="Ruiz">Zoë Ruiz</COREF> met <COREF ID="2"><COREF ID="3" TYPE="IDENT" REF="1">'
    'her</COREF> father</COREF>. <COREF ID="4" REF="2">He</COREF> didn\'t smile.',
    "a.ann": "T1\tPER 0 8\tZoë Ruiz\nT2\tPER 13 16\ther\nT3\tPER 13 23\ther father\nT4\tPER 25 27\tHe\n"
    "*\tCoreference T1 T2\nR1\tCoref Arg1:T4 Arg2:T3\n*\tOverlap T1 T3\n",
}
SAME_CHAINS["records.sgml"] = f"<DOC>\n<DOCNO>a</DOCNO>\n<TEXT>\n{SAME_CHAINS['a.sgml']}\n</TEXT>\n</DOC>\n"
SAVED_AS = {
    "utf-8": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_gold(tmp_path / name, **options))

    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    return write_and_read


def covered(document):
    return [[document.text[start:end] for start, end in chain] for chain in document.chains]


@pytest.mark.parametrize("saving", SAVED_AS)
@pytest.mark.parametrize("name", SAME_CHAINS)
def test_every_format_gives_the_same_chains(read, name, saving):
    [document] = read(name + ".gz" * (saving == "gzip"), SAVED_AS[saving](SAME_CHAINS[name]))
    assert document.text.strip() == TEXT
    assert covered(document) == CHAINS


def test_parts_are_documents_and_sentences_stay_apart(read):
    part = "#begin document (x/y); part {}\nx 0 0 Well (0\nx 0 1 - -\nx 0 2 known 0)\nx 0 3 /. -\n"
    part += "\nx 0 0 # (0)\n#end document\n"
    documents = read("a.conll", part.format("000") + part.format("001"))
    assert [each.id for each in documents] == ["x/y", "x/y-part-1"]
    assert documents[1].text == "Well-known.\n\n#"
    assert covered(documents[1]) == [["Well-known", "#"]]


def test_mentions_of_one_chain_nest_and_those_of_two_cross(read):
    [document] = read("a.conll", "a (1\nb (1|(2\nc 1)\nd 1)\ne 2)\n")
    assert covered(document) == [["a b c d", "b c"], ["b c d e"]]


def test_tags_beside_a_document_mark_are_still_iob(read):
    [document] = read("a.conll", "#begin document a\nAna B-PER -\nleft O -\n")
    assert (len(document.spans), document.chains) == (1, None)


def test_conllu_has_paragraphs_contractions_and_mentions_in_pieces(read):
    rows = ["# newdoc id = one", "# global.Entity = entity-GRP", "1 Ana Entity=(person-1[1/2])", "2 y _"]
    rows += ["3 Eva Entity=(person-1[2/2])", "", "# newpar", "1-2 del _", "1 de _", "2 el Entity=(place-2"]
    rows += ["3 sur Entity=place-2)", "", "# newdoc id = two", "1 Fin _"]
    one, two = read("a.conllu", conllu(*rows))
    assert (one.id, one.text, covered(one)) == ("one", "Ana y Eva\n\ndel sur", [["Ana y Eva"], ["del sur"]])
    assert (two.id, two.chains) == ("two", [])


@pytest.mark.parametrize(
    "table",
    [
        GAP_HEADER + GAP_ROW,
        "Pronouns of May\n\n" + GAP_HEADER.replace("-", " ").lower() + GAP_ROW.replace("17", "17.0"),
        "".join(",".join(f'"{it}"' for it in reversed(row[:-1].split("\t"))) + "\n" for row in (GAP_HEADER, GAP_ROW)),
    ],
)
def test_gap_judges_two_pairs(read, table):
    [document] = read("a.tsv", table)
    assert (document.id, document.chains) == ("t-1", None)
    assert [(it.pronoun, it.name, it.corefers) for it in document.pairs] == [
        ((17, 20), (0, 3), True),
        ((17, 20), (8, 11), False),
    ]


def test_entities_of_other_tools_are_passed_over(read):
    [document] = read("a.jsonl", json.dumps({"text": "Ana", "annotations": [], "entities": [[0, 3, "PER"]]}))
    assert document.chains is None


def test_a_reference_to_nothing_is_left_out_with_a_warning(read):
    warnings = []
    [document] = read("a.sgml", '<COREF ID="1" REF="9">Ana</COREF> left.', warn=warnings.append)
    assert covered(document) == [["Ana"]]
    assert 'REF="9"' in warnings[0]


@pytest.mark.parametrize("format", ["jsonl", "brat"])
def test_results_read_back_with_their_chains(tmp_path, format):
    rules = ruledsl.compile('phase p { rule r: "Ana"? "Ruiz" -> Person }\ncoref Person')
    rules.write(rules.extract("Ana Ruiz left. Ruiz said that she was ill."), tmp_path / "out", format=format)
    [document] = read_gold(tmp_path / "out")
    assert document.chains == [[(0, 8), (15, 19), (30, 33)]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", "a (1)\nb (2\nc -\n", r"a.conll:2: the mention that `\(2` opens is never closed"),
        ("a.conll", "a (1)\nb 1)\nc -\n", r"a.conll:2: `1\)` closes a mention that is not open"),
        ("a.conll", "a (1)\nb -\nc 1\nd -\ne -\n", "a.conll:3: expected brackets"),
        ("a.conllu", conllu("1 a _"), "no word has `Entity=`"),
        ("a.conllu", conllu("1 a Entity=(e1)") + "2\tb\n", "a.conllu:2: expected a word's number and nine more"),
        ("a.conllu", conllu("1 a Entity=(e1)", "2 b Entity=e1"), "a.conllu:2: expected brackets"),
        ("a.tsv", GAP_HEADER + GAP_ROW.replace("17", "18"), "a.tsv:2: Pronoun, from 18 to 21, .* not 'she'"),
        ("a.tsv", GAP_HEADER + GAP_ROW.replace("TRUE", "maybe"), "a.tsv:2: A-coref is `maybe`"),
        ("a.tsv", GAP_HEADER + "t-1\tHi\n", "a.tsv:2: it has 2 columns"),
        ("a.tsv", GAP_HEADER.replace("B-coref\t", ""), "a.tsv:1: .* lacks B-coref"),
        ("a.jsonl", '{"text": "Ana", "entities": [{"mentions": [0, 3]}]}', "a.jsonl:1: entity 1: expected"),
        ("a.jsonl", '{"text": "Ana", "entities": [{"mentions": [[0, 9]]}]}', "outside the text"),
        ("a.jsonl", '{"text": " Ana left", "entities": [{"mentions": [[0, 3]]}]}', "inside a word"),
        ("a.sgml", 'Hi.\n<COREF ID="1">Ana left.', "a.sgml:2: .* is never closed"),
    ],
)
def test_a_fault_names_its_place_and_cause(read, name, content, message):
    with pytest.raises(DocumentError, match=message):
        read(name, content)
