"""Tables and JSON give the same documents however they were saved, and a bad record costs only itself."""

import csv
import gzip
import io
import json
import tracemalloc
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_tables import parquet, workbook

import ruledsl
from ruledsl.formats.readers import jsonl

FIRST, SECOND = 'Zoë said "yes", and left.', "Lark hired Noor; it was\nnews to us."
ROWS = [["id", "text", "year"], ["007", FIRST, 2020], ["b", SECOND, 2021]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
DOCUMENTS = [("007", FIRST, {"year": 2020}), ("b", SECOND, {"year": 2021})]


def table(rows, separator=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def documents_and_errors(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        errors = []
        documents = [(d.id, d.text, d.metadata) for d in ruledsl.read(name, on_error=errors.append, **options)]
        return documents, list(map(str, errors))

    return documents_and_errors


SAME = {
    "commas.csv": table(ROWS),
    "semicolons.CSV": table(ROWS, ";"),
    "tabs.tsv": table(ROWS, "\t"),
    "windows.csv": table(ROWS, end="\r\n").encode("cp1252"),
    "marked.csv": table(ROWS).encode("utf-8-sig"),
    "unicode.tsv": table(ROWS, "\t").encode("utf-16"),
    "declared.csv": "sep=;\n" + table(ROWS, ";"),
    "title.csv": "Our reports\n\n" + table(ROWS),
    "wide-title.csv": "Export,May,final\n" + table(ROWS),
    "empty-rows.csv": table([[], ROWS[0], ["", "", ""], ROWS[1], [], ROWS[2]]),
    "empty-columns.csv": table([["", *row, ""] for row in ROWS]),
    "joined.csv": table([*ROWS[:2], ROWS[0], ROWS[2]]),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "objects.json": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped.json": json.dumps({"count": 2, "data": RECORDS}),
    "wrapped-indented.json": json.dumps({"data": RECORDS}, indent=2),
    "rows.parquet": parquet({name: [record[name] for record in RECORDS] for name in ROWS[0]}, row_group_size=1),
    "sheet.xlsx": workbook(S=ROWS),
    "title.xlsx": workbook(Empty=[], S=[[], [None, "Our reports"], *[[None, *row] for row in ROWS]]),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_documents_however_they_were_saved(read, name):
    content = SAME[name] if isinstance(SAME[name], bytes) else SAME[name].encode()
    assert read(name, content) == (DOCUMENTS, [])
    assert read(name + ".GZ", gzip.compress(content)) == (DOCUMENTS, [])


@pytest.mark.parametrize(
    "name", ["commas.csv", "unicode.tsv", "lines.jsonl", "array.json", "rows.parquet", "sheet.xlsx"]
)
def test_a_format_is_known_without_its_extension(read, cli, name):
    assert read("data", SAME[name]) == (DOCUMENTS, [])
    assert cli("grep", '"Noor"', "-", stdin=SAME[name]).stdout.startswith("b:1 ")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.txt", table(ROWS)),
        ("x.txt", SAME["lines.jsonl"]),
        ("x", "Dear all, text, please\nBye"),
        ("x", "[1] Notes\n"),
    ],
)
def test_text_stays_text(read, name, content):
    assert read(name, content) == ([("x", content, {})], [])


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        (["Doc ID", "TEXT", "Body"], ["1", "a", FIRST], ("1", "a")),
        (["title", "Content"], ["Zoë leaves for good today", FIRST], ("x-2", FIRST)),
        (["ticket_id", "What happened", "user"], ["T1", FIRST, "Ana Ruiz"], ("T1", FIRST)),
        (["document", "comment", "story"], ["d1", "ok", FIRST], ("x-2", FIRST)),
        (["headline", "words"], ["Zoë leaves for good", FIRST], ("x-2", FIRST)),
        (["", "text", "user_id"], ["0", FIRST, "u1"], ("x-2", FIRST)),
        (["id", "text", "2024"], ["", FIRST, "3"], ("x-2", FIRST)),
        (["id", "text"], ["1", "  spaced "], ("1", "  spaced ")),
    ],
)
def test_columns_are_found(read, header, row, expected):
    [document], errors = read("x.csv", table([header, row]))
    assert (document[:2], errors) == (expected, [])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([["question", "answer"], [FIRST, SECOND]], {}, "could be in `question` or `answer`; name it with `--text"),
        ([["a", "b"], ["1", "2"]], {}, "no column looks like the text"),
        ([["id", "source", "n"], ["a", "Wire", "1"], ["b", "Daily Post", "2"]], {}, "no column looks like the text"),
        (ROWS, {"text_column": "body"}, "no column `body`. The columns are `id`, `text` and `year`"),
        (ROWS, {"id_column": "key"}, "no column `key`"),
        ([["1", FIRST], ["2", SECOND]], {}, "line 1 seems not to be a header"),
        ([[FIRST], [SECOND]], {}, "line 1 seems not to be a header"),
        ([["text", "text"], [FIRST, SECOND]], {}, "two columns are named `text`"),
    ],
)
def test_doubt_about_the_columns_is_one_message(read, rows, options, message):
    documents, [error] = read("x.csv", table(rows), **options)
    assert not documents
    assert message in error


def test_columns_are_named(read):
    content = table([["Ref", "Question", "My Answer"], ["01", "Why?", "Because."]])
    options = {"text_column": ["question", "my_answer"], "id_column": "ref"}
    assert read("x.csv", content, **options)[0][0][:2] == ("01", "Why?\n\nBecause.")
    nested = json.dumps({"key": 7, "post": {"words": "Hi"}})
    assert read("x.jsonl", nested, text_column="post.words", id_column="key")[0][0][:2] == (7, "Hi")


def test_metadata_reaches_the_rules(tmp_path):
    header = ["text", "Source Name", "Zip", "Score", "Seen", "Date"]
    (tmp_path / "x.csv").write_text(table([header, ["Hi", "Wire", "02134", "0,5", "FALSE", ""]], ";"))
    copied = ", ".join(f"{name} = document.{name}" for name in ["source_name", "zip", "score", "seen", "date"])
    [result] = ruledsl.compile(f'phase p {{ rule r: "hi" -> Hit{{{copied}}} }}').extract_many(ruledsl.read(tmp_path))
    assert result.annotations[0].features == {"source_name": "Wire", "zip": "02134", "score": 0.5, "seen": False}


def test_parquet_values(read):
    import pyarrow

    columns = {
        "id": [1.0, 2.0],
        "text": [FIRST.encode(), None],
        "day": [date(2024, 1, 5), None],
        "at": pyarrow.array([1_000_000_001, None], pyarrow.timestamp("ns")),
        "price": [Decimal("1.50"), None],
        "none": [float("nan"), None],
    }
    metadata = {"day": date(2024, 1, 5), "at": datetime(1970, 1, 1, 0, 0, 1), "price": 1.5, "none": None}
    errors = ['x.parquet:2 (document 2): "text" is not a string, but null']
    assert read("x.parquet", parquet(columns)) == ([("1", FIRST, metadata)], errors)


def test_every_sheet_of_texts_is_read(read):
    content = workbook(A=[["text", "day"], ["One", date(2024, 1, 5)]], Sums=[["n", "m"], [1, 2]], B=[["text"], ["Two"]])
    with pytest.warns(UserWarning, match="x.xlsx#Sums is passed over"):
        assert read("x.xlsx", content) == ([("x-A-2", "One", {"day": "2024-01-05"}), ("x-B-2", "Two", {})], [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.csv", "id,text\na,One\nb,Two, three\nc,Four\n", "x.csv:3 (document b): this row has 3 cells"),
        ("x.csv", 'id,text\na,One\nb,"Two\nc,Four\n', "x.csv:3 (document b): this row cannot be read"),
        ("x.csv", 'id,text\na,One\nb,"Two\nc,"Four"\n', "x.csv:3 (document b): this row cannot be read"),
        ("x.csv", "id,text\na,One\nb\nc,Four\n", 'x.csv:3 (document b): there is no "text"'),
        ("x.csv", f"id,text\na,One\nb,{'x' * 500}\nc,Four\n", "limit `document_characters`"),
        ("x.jsonl", '{"id":"a","text":"One"}\n{"id":"b","te\n{"id":"c","text":"Four"}', "x.jsonl:2 (document b)"),
        ("x.jsonl", '{"id":"b","text":"x",\n{"id":"a","text":"One"}\n{"id":"c","text":"Four"}', "x.jsonl:1"),
        ("x.jsonl", f'{{"id":"a","text":"One"}}\n"{"x" * 900}"\n{{"id":"c","text":"Four"}}', "x.jsonl:2: it has more"),
        ("x.json", '[{"id":"a","text":"One"}, {"id":"b"}, {"id":"c","text":"Four"}]', "x.json:2 (document b)"),
        ("x.json", '[{"id":"a","text":"One"},\n{"id":"c","text":"Four"},\n{"id', "cannot be followed past line 3"),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_are_read(read, name, content, message):
    documents, [error] = read(name, content, limits={"document_characters": 100})
    assert documents == [("a", "One", {}), ("c", "Four", {})]
    assert message in error


@pytest.mark.parametrize("name", ["lines.jsonl", "commas.csv"])
def test_the_records_before_the_break_in_a_gzipped_file_are_read(read, name):
    rows = [["id", "text"], *[[f"d{n}", f"Text {n * 7919}."] for n in range(100)]]
    content = table(rows) if name.endswith("csv") else "".join(json.dumps({"text": t}) + "\n" for _, t in rows[1:])
    documents, [error] = read(name + ".gz", gzip.compress(content.encode())[:-30])
    assert [text for _, text, _ in documents] == [text for _, text in rows[1 : len(documents) + 1]]
    assert len(documents) > 80
    assert "ended before" in error


@pytest.mark.parametrize("name", ["x.parquet", "x.xlsx"])
def test_a_damaged_file(read, name):
    documents, [error] = read(name, SAME["rows.parquet" if name == "x.parquet" else "sheet.xlsx"][:200])
    assert (documents, "damaged" in error) == ([], True)


def test_quotes_between_tabs_may_be_just_characters(read):
    texts = ['"Go," he said', '"Open', 'shut"', "plain"]
    assert read("x.tsv", "id\ttext\n" + "".join(f"a\t{text}\n" for text in texts)) == (
        [("a", t, {}) for t in texts],
        [],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("name", "header", "form"), [("x.csv", "id,text\n", "a,%s\n"), ("x.jsonl", "", '{"text": "%s"}\n')]
)
def test_a_long_ascii_beginning_does_not_settle_the_encoding(read, name, header, form, encoding):
    documents, errors = read(name, (header + form % ("word " * 100) * 600 + form % "Zoë’s café").encode(encoding))
    assert (documents[-1][1], errors) == ("Zoë’s café", [])


@pytest.mark.parametrize("name", ["x.csv", "x.json"])
def test_a_cell_of_megabytes(read, name):
    text = 'Zoë said "so", twice.\n' * 100_000
    content = table([["id", "text"], ["a", text]]) if name == "x.csv" else json.dumps([{"id": "a", "text": text}])
    assert read(name, content) == ([("a", text, {})], [])


@pytest.mark.parametrize("name", ["x.csv", "x.json", "x.jsonl"])
def test_memory_does_not_grow_with_the_file(tmp_path, name):
    def peak(count):
        lines = [f'{{"id": {n}, "text": "{"word " * 400}"}}' for n in range(count)]
        forms = {"x.csv": "id,text\n" + f"a,{'word ' * 400}\n" * count, "x.json": f"[{','.join(lines)}]"}
        (tmp_path / name).write_text(forms.get(name, "\n".join(lines)))
        tracemalloc.start()
        assert sum(1 for _ in ruledsl.read(tmp_path / name)) == count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(500) * 1.2 > peak(4000)


TEXTS = st.lists(st.text('ab é,;"\t\n\\[]{}', max_size=12), min_size=1, max_size=5)


@settings(max_examples=60)
@given(TEXTS, st.sampled_from(",;"))
@pytest.mark.filterwarnings("ignore:.*is empty in the first rows")
def test_any_texts_survive_csv(read, texts, separator):
    rows = [[f"d{number}", text] for number, text in enumerate(texts)]
    assert read("x.csv", table([["id", "text"], *rows], separator)) == ([(*row, {}) for row in rows], [])


@settings(max_examples=60)
@given(TEXTS, st.integers(1, 9), st.sampled_from([None, 1]))
def test_an_array_may_be_cut_anywhere(read, monkeypatch, texts, piece, indent):
    monkeypatch.setattr(jsonl, "_PIECE", piece)
    content = json.dumps([{"id": 12345, "text": text, "on": False} for text in texts], indent=indent)
    assert read("x.json", content) == ([(12345, text, {"on": False}) for text in texts], [])


@pytest.mark.parametrize("ids", [[5, 7, 9], [5, 7, 8]])
def test_ids_that_pandas_holds_as_an_index_are_kept(read, ids):
    frame = pytest.importorskip("pandas").DataFrame({"id": ids, "text": list("abc")}).set_index("id")
    assert read("f.parquet", frame.to_parquet()) == ([(id, text, {}) for id, text in zip(ids, "abc", strict=True)], [])


def test_an_index_noted_for_other_rows_is_not_used(read):
    pandas, arrow = pytest.importorskip("pandas"), pytest.importorskip("pyarrow.parquet")
    frame = pandas.DataFrame({"text": list("abc")}, index=pandas.RangeIndex(5, 8, name="id"))
    arrow.write_table(arrow.read_table(io.BytesIO(frame.to_parquet())).slice(2), cut := io.BytesIO())
    assert read("f.parquet", cut.getvalue()) == ([("f-1", "c", {})], [])


@pytest.mark.parametrize("indent", [0, 2])
def test_json_as_pandas_writes_it_by_default(read, indent):
    assert read("f.json", pytest.importorskip("pandas").DataFrame(RECORDS).to_json(indent=indent)) == (DOCUMENTS, [])
