import datetime
import subprocess
import sys
from decimal import Decimal

import pandas as pd
import pytest
from integration_samples import FAILING, SOURCE, TEXTS, functions

import ruledsl
from ruledsl.formats.rows import TABLES
from ruledsl.integrations import extract_pandas, extract_spark, from_spacy, to_pandas


@pytest.fixture(scope="module")
def rules():
    return ruledsl.compile(SOURCE, functions=functions())


def test_one_result(rules):
    result = rules.extract(TEXTS[0], id="memo", annotations=[("Person", 0, 4)])
    [row] = result.to_pandas().to_dict("records")
    assert (row["document_id"], row["payer"], row["amount"], row["codes"]) == ("memo", "Ines", 1200, ["B52"])
    assert TEXTS[0][row["amount_start"] : row["amount_end"]] == "1,200"
    assert result.to_pandas("annotations").features.tolist() == [{}, {"size": 3}]
    assert result.to_pandas("facts").to_numpy().tolist() == [["memo", "paid", 1200, "USD"]]


def test_many_results_keep_numeric_ids(rules):
    frame = to_pandas(rules.extract_many({"id": n, "text": text} for n, text in enumerate(TEXTS)))
    assert frame[["document_id", "amount"]].to_numpy().tolist() == [[0, 1200], [2, 2.5], [2, 7]]
    assert frame.dtypes[["document_id", "amount", "amount_start"]].tolist() == ["Int64", "Float64", "Int64"]


def test_entities():
    result = ruledsl.load("business").extract("Ines Vik resigned. She was tired.")
    assert result.to_pandas("entities")[["name", "mentions"]].to_numpy().tolist() == [["Ines Vik", 2]]


@pytest.mark.parametrize("table", [*TABLES, "Payment"])
def test_empty_tables_have_the_same_columns_and_types(rules, table):
    assert to_pandas([], table, rules=rules).dtypes.equals(
        to_pandas(rules.extract_many(TEXTS), table, rules=rules).dtypes
    )
    frame = pd.DataFrame({"text": TEXTS})
    empty = extract_pandas(rules, frame[:0], table=table)
    assert empty.empty
    assert empty.dtypes.equals(extract_pandas(rules, frame, table=table).dtypes)
    assert to_pandas([], table).empty


def test_values_that_a_column_type_would_alter():
    big = ruledsl.Template("T", "T-1", {"n": ruledsl.Fill(2**53 + 1), "s": ruledsl.Fill("a\ud800")})
    frame = ruledsl.Result("a", [], [], [], [big]).to_pandas()
    assert frame.n[0] == 2**53 + 1
    assert frame.s[0] in ("a\ud800", "a\ufffd")


@pytest.mark.parametrize(
    "index", [[7, 3, 3, 9], list("wxyz"), pd.MultiIndex.from_tuples([(1, "a"), (1, "b"), (2, "a"), (2, "b")])]
)
def test_rows_keep_their_index(rules, index):
    frame = pd.DataFrame({"body": TEXTS, "n": range(4)}, index=index)
    found = extract_pandas(rules, frame, "body", keep="n")
    assert found.index.equals(frame.index[[0, 2, 2]])
    assert found[["n", "amount"]].to_numpy().tolist() == [[0, 1200], [2, 2.5], [2, 7]]
    assert extract_pandas(rules, frame.body).equals(found.drop(columns="n"))


@pytest.mark.parametrize("dtype", [object, "string", "category", "string[pyarrow]"])
def test_missing_texts_give_no_rows(rules, dtype):
    texts = pd.Series([None, "We paid $4.", float("nan"), pd.NA], dtype=dtype)
    assert extract_pandas(rules, texts).amount.to_dict() == {1: 4}


def test_columns_give_ids_metadata_and_annotations(rules):
    frame = pd.DataFrame(
        {
            "id": [10, 11],
            "text": [TEXTS[0]] * 2,
            "date": pd.to_datetime(["2024-01-05", None]),
            "sent": [None, datetime.date(2020, 2, 3)],
            "annotations": [[{"entity_group": "PER", "start": 0, "end": 4}], float("nan")],
        }
    )
    found = extract_pandas(rules, frame)
    assert found[["id", "payer", "day"]].fillna("").to_numpy().tolist() == [[10, "Ines", "2024-01-05"], [11, "", ""]]
    assert extract_pandas(rules, frame, metadata={"date": "sent"}).day.dropna().to_dict() == {1: "2020-02-03"}
    assert extract_pandas(rules, frame, table="documents").result[1].id == 11
    annotations = extract_pandas(rules, frame, table="annotations", keep=["text"])
    assert annotations[["document_text", "text"]].iloc[0].tolist() == [TEXTS[0], "Ines"]


def test_decimal_metadata_is_a_number():
    rules = ruledsl.compile('phase p { rule r: "x" where document.rate > 1 -> X }')
    frame = pd.DataFrame({"text": ["x", "x"], "rate": [Decimal("0.5"), Decimal("1.5")]})
    assert extract_pandas(rules, frame).index.tolist() == [1]


def test_failing_documents(rules):
    frame = pd.DataFrame({"text": [FAILING, 5, "We paid $4."]}, index=["a", "b", "c"])
    with pytest.raises(ruledsl.DocumentError, match=r"document a: .*no such code"):
        extract_pandas(rules, frame)
    found = extract_pandas(rules, frame, errors="keep")
    assert found.error.isna().tolist() == [False, False, True]
    assert found.error["b"] == "document b: the text must be a str, not int"
    assert found.amount["c"] == 4


def test_jobs_change_nothing():
    rules, texts = ruledsl.compile("phase p { rule r: Number -> N }"), pd.Series([*TEXTS, None] * 5)
    pd.testing.assert_frame_equal(extract_pandas(rules, texts, jobs=2), extract_pandas(rules, texts))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": "body"}, "`text`: 'body' is not the name of a column; the columns are 'text', 'n', 'n'"),
        ({"id": "key"}, "`id`: 'key' is not"),
        ({"keep": ["n"]}, "`keep`: 'n' is the name of several"),
        ({"metadata": {"date": "sent"}}, "`metadata`: 'sent' is not"),
        ({"metadata": ["date"]}, "`metadata` must map"),
        ({"table": "payments"}, "there is no table `payments`"),
        ({"errors": "ignore"}, "`errors` must be"),
        ({"labels": {"PER": "Human"}}, "no `input` type"),
        ({"frame": ["text"]}, "must be a pandas DataFrame"),
        ({"rules": "business"}, "must be a Ruleset"),
    ],
)
def test_wrong_arguments(rules, arguments, message):
    frame = pd.DataFrame([["a", 1, 2]], columns=["text", "n", "n"])
    with pytest.raises(ruledsl.UsageError, match=message):
        extract_pandas(**{"rules": rules, "frame": frame, **arguments})


@pytest.mark.parametrize(
    ("call", "module", "extra"),
    [
        (extract_pandas, "pandas", "pandas"),
        (extract_spark, "pyspark.sql", "spark"),
        (from_spacy, "spacy.tokens", "spacy"),
    ],
)
def test_a_missing_extra_gives_its_command(rules, monkeypatch, call, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ruledsl.UsageError, match=rf'pip install "\.\[{extra}\]"'):
        call(rules, None)


def test_importing_loads_no_heavy_library():
    check = "import sys, ruledsl.integrations; assert not {'pandas', 'pyarrow', 'pyspark', 'spacy'} & {*sys.modules}"
    subprocess.run([sys.executable, "-P", "-c", check], check=True)
