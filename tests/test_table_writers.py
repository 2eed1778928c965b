"""CSV, TSV, SQLite, Parquet and JSONL, and how a format is chosen."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow.parquet
import pytest

import ruledsl
from ruledsl.formats.writers.choice import FORMATS, format_for

SOURCE = """
template Order { from: Name  change: number  items: many text  note: text }
template Facts { select: text }
phase names { rule name: "Ana" | "Zoë" -> Name{known = true} }
coref Name { people Name }
phase orders {
  rule order: n:Name "returns" s:Number (i:LowerWord [","])+
    -> Order{from = n, change = 0 - s.value, items = i, note = document.note}, returns(n, s.value)
  rule remark: "remark" w:Word -> Facts{select = w}
}
"""
RULES = ruledsl.compile(SOURCE)
RECORDS = [
    {"id": 7, "text": "Zoë returns 3 pens, ink. She returns 2.5 rope. Remark this.", "date": "2024-05-01"},
    {"id": "empty", "text": "Nothing.", "tags": ["a", 1]},
]


@pytest.fixture
def run(cli):
    Path("r.rules").write_text(SOURCE, encoding="utf-8")
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    return lambda *more: cli("run", "r.rules", "in.jsonl", *more)


def sheet(results, rules=RULES, format="csv", **options):
    rules.write(results, stream := io.BytesIO(), format=format, **options)
    assert stream.getvalue().startswith(b"\xef\xbb\xbf")
    lines = io.StringIO(stream.getvalue().decode("utf-8-sig"), newline="")
    return list(csv.DictReader(lines, delimiter="," if format == "csv" else "\t"))


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize("form", ["csv", "tsv"])
def test_a_sheet_has_a_row_a_template(form):
    rows = sheet(RULES.extract_many(RECORDS), format=form)
    names = ["document_id", "template", "from", "change", "items", "items_start", "select"]
    assert [[row[name] for name in names] for row in rows] == [
        ["7", "Order", "Zoë", "-3", "pens; ink", "14; 20", ""],
        ["7", "Order", "Zoë", "-2.5", "rope", "41", ""],
        ["7", "Facts", "", "", "", "", "this"],
    ]


@pytest.mark.parametrize("start", [*"=+-@\t\r\n＝＋－＠", " =", "\xa0+", "\0=", "\ufeff@"])
def test_text_never_becomes_a_formula(start):
    text = start + '1+"2",3'
    result = RULES.extract("Ana returns 1 pen", id=text)
    slots = result.templates[0].slots
    slots["note"], slots["items"] = ruledsl.Fill(text), [ruledsl.Fill(text), ruledsl.Fill("a;b")]
    [row] = sheet((result, {"=key": text}), keep=["=key"])
    assert [row["document_id"], row["note"], row["'=key"]] == ["'" + text] * 3
    assert (row["items"], row["change"]) == (f'\'{text}; "a;b"', "-1")


@pytest.mark.parametrize(("action", "column"), [("Name", "text"), ("Name, seen(n)", "arg1")])
def test_without_templates_a_sheet_has_what_the_rules_make(action, column):
    rules = ruledsl.compile(f'phase p {{ rule r: n:"Ana" -> {action} }}')
    assert [row[column] for row in sheet(rules.extract("Hi Ana"), rules)] == ["Ana"]


def test_a_database_has_every_table(run):
    assert run("-o", "out.db", "--keep", "date,tags", "--keep", "text").exit_code == 0
    assert query("out.db", "SELECT * FROM documents") == [
        ("7", "2024-05-01", None, RECORDS[0]["text"]),
        ("empty", None, '["a",1]', "Nothing."),
    ]
    assert query("out.db", 'SELECT change, value FROM "Order", json_each(items)') == [
        (-3, "pens"),
        (-3, "ink"),
        (-2.5, "rope"),
    ]
    assert query("out.db", 'SELECT "select" FROM Facts_2') == [("this",)]
    assert query("out.db", "SELECT arg1, arg2 FROM facts") == [("Zoë", 3), ("Zoë", 2.5)]
    assert query("out.db", "SELECT text FROM annotations WHERE json_extract(features, '$.anaphor') > ''") == [("She",)]
    joined = "SELECT entities.name, text FROM entities JOIN mentions USING (document_id, entity)"
    assert query("out.db", joined) == [("Zoë", "Zoë"), ("Zoë", "She")]
    assert "INDEX" in query("out.db", "EXPLAIN QUERY PLAN SELECT * FROM facts WHERE document_id = '7'")[0][-1]


def test_a_database_keeps_long_integers_and_odd_text(tmp_path):
    number = 10**25 + 1
    result = RULES.extract(f"Ana returns {number} pens", id="a\0\ud800")
    result.templates[0].slots["change"].value = -number
    RULES.write(result, path := tmp_path / "out.db")
    assert query(path, 'SELECT document_id, change, exact_numbers FROM "Order"') == [
        ("a\0\ufffd", -float(number), f'{{"change":{-number}}}')
    ]
    assert query(path, "SELECT arg2 FROM facts") == [(str(number),)]


@pytest.mark.parametrize(
    ("is_ours", "change", "is_replaced"),
    [
        (False, "CREATE TABLE documents (id)", False),
        (True, "CREATE TABLE mine (id)", False),
        (True, "ALTER TABLE facts ADD checked", False),
        (True, "CREATE INDEX mine ON facts (arg1)", True),
        (True, "ANALYZE", True),
    ],
)
def test_only_a_database_of_our_own_is_replaced(run, is_ours, change, is_replaced):
    if is_ours:
        run("-o", "out.db")
    query("out.db", change)
    before = Path("out.db").read_bytes()
    result = run("-o", "out.db")
    assert (result.exit_code, "will not replace out.db" in result.stderr) == ((0, False) if is_replaced else (2, True))
    assert (Path("out.db").read_bytes() != before) == is_replaced


def test_a_database_with_a_live_log_is_not_replaced(run):
    run("-o", "out.db")
    with closing(sqlite3.connect("out.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL; DELETE FROM facts")
        assert "another program" in run("-o", "out.db").stderr


def test_parquet_is_typed(run):
    run("-o", "out.parquet", "--table", "Order", "--keep", "date")
    first, _ = pyarrow.parquet.read_table("out.parquet").to_pylist()
    assert (first["change"], first["items"], first["items_end"]) == (-3.0, ["pens", "ink"], [18, 23])
    assert (first["document_id"], first["note"], first["date"]) == ("7", None, "2024-05-01")


def test_parquet_has_row_groups_and_its_columns_when_empty(tmp_path):
    result = RULES.extract("Ana returns 1 pen")
    result.text = "x" * 100_000
    RULES.write([result] * 100, tmp_path / "big.pq", keep="text")
    RULES.write([], tmp_path / "none.pq", keep="text")
    big, none = (pyarrow.parquet.ParquetFile(tmp_path / name) for name in ("big.pq", "none.pq"))
    assert (big.metadata.num_rows, big.num_row_groups, none.metadata.num_rows) == (100, 9, 0)
    assert big.schema_arrow == none.schema_arrow


@pytest.mark.parametrize("more", ["--format jsonl", "-o out.csv", "-o out.db --jobs 2"])
def test_a_name_to_keep_that_no_document_has_is_reported(run, more):
    assert "warning: no document has `daet` to keep" in run("--keep", "text,tags,daet", *more.split()).stderr
    assert "warning" not in run("--keep", "text,tags,date", *more.split()).stderr


def test_the_library_warns_of_a_name_that_it_never_kept():
    with pytest.warns(UserWarning, match="no document has `daet` to keep"):
        sheet(zip(RULES.extract_many(RECORDS), RECORDS, strict=True), keep="tags,daet")


def test_jsonl_keeps_what_a_document_has(run):
    lines = [json.loads(line) for line in run("--format", "jsonl", "--keep", "text,date,tags").stdout.splitlines()]
    assert lines == [
        result.to_dict() | record for result, record in zip(RULES.extract_many(RECORDS), RECORDS, strict=True)
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_jobs_and_the_library_give_the_same_bytes(run, form):
    def contents(path):
        return {file.name: file.read_bytes() for file in path.iterdir()} if path.is_dir() else path.read_bytes()

    assert run("-o", f"jobs.{form}", "--jobs", "2").exit_code == 0
    RULES.write(RULES.extract_many(RECORDS), "library", format=form)
    assert contents(Path(f"jobs.{form}")) == contents(Path("library"))


@pytest.mark.parametrize("form", FORMATS)
def test_a_failure_leaves_nothing_behind(tmp_path, form):
    with pytest.raises(ruledsl.DocumentError):
        RULES.write(RULES.extract_many([*RECORDS, {}]), tmp_path / "out", format=form)
    assert not list(tmp_path.iterdir())
    with pytest.raises(ruledsl.UsageError, match=r"cannot write .*no such file"):
        RULES.write([], tmp_path / "no" / "out", format=form)


@pytest.mark.parametrize(
    ("name", "form"),
    {
        "a.CSV": "csv",
        "a.ndjson.GZ": "jsonl",
        "a.htm": "html",
        "a.b.db": "sqlite",
        "a.txt": "muc",
        "a.gz": "muc",
    }.items(),
)
def test_the_extension_gives_the_format(name, form):
    assert format_for(Path(name)) == form


def test_gzip_has_no_name_or_time(run):
    run("-o", "out.csv.gz")
    packed = Path("out.csv.gz").read_bytes()
    assert (gzip.decompress(packed), packed[3:8]) == (run("--format", "csv").stdout_bytes, bytes(5))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o out.xlsx", "the nearest is .csv"),
        ("-o out.jsonl.bz2", "the nearest is .jsonl.gz"),
        ("-o out.db.gz", "cannot be gzipped"),
        ("-o out.muc --table facts", "only to csv, tsv, parquet"),
        ("-o out.csv --table fact", "no table `fact`"),
        ("-o out.jsonl --keep facts", "cannot keep `facts`"),
        ("--format parquet", "-o"),
    ],
)
def test_what_cannot_be_written_is_refused(run, arguments, message):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout, message in result.stderr) == (2, "", True)
    assert not list(Path().glob("*out*"))


def test_the_library_writes_to_text_streams(tmp_path):
    result = RULES.extract("Zoë returns 1 pen")
    RULES.write(result, tmp_path / "named.csv")
    with open(tmp_path / "opened.csv", "w", encoding="ascii", newline="\r\n") as file:
        RULES.write(result, file, format="csv")
    RULES.write(result, stream := io.StringIO(), format="csv")
    assert stream.getvalue().encode() == (tmp_path / "opened.csv").read_bytes() == (tmp_path / "named.csv").read_bytes()


@pytest.mark.parametrize(
    ("item", "options", "message"),
    [
        ("text", {}, "not str"),
        (ruledsl.Result("a", [], [], [], []), {"format": "inline"}, "has no text"),
        (ruledsl.Result("a", [], [], [], []), {"format": "csv", "keep": "date"}, "no metadata"),
        (ruledsl.Result("a", [], [], [], [ruledsl.Template("Other", "Other-1", {})]), {}, "do not declare"),
    ],
)
def test_the_library_refuses_what_it_cannot_write(item, options, message):
    with pytest.raises(ruledsl.UsageError, match=message):
        RULES.write([item], io.BytesIO(), **options)
