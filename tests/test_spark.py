"""Spark on two executor processes. With RULEDSL_REQUIRE_SPARK set, these fail where they would be skipped."""

import datetime
import os
import re
import shutil
import sys
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

import pytest
from integration_samples import FAILING, SOURCE, TEXTS, functions

import ruledsl
from ruledsl.formats.arrow import arrow_batch
from ruledsl.formats.rows import table_of
from ruledsl.integrations import extract_spark

ROOT = Path(__file__).parent.parent
TABLES = ("templates", "annotations", "facts", "entities", "mentions")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    has_java = shutil.which("java") or os.environ.get("JAVA_HOME")
    if not (find_spec("pyspark") and has_java):
        give_up = pytest.fail if os.environ.get("RULEDSL_REQUIRE_SPARK") else pytest.skip
        give_up('pyspark is absent: pip install ".[spark]"' if has_java else "Java is absent")
    import pyspark

    folder, installed = tmp_path_factory.mktemp("spark"), Path(pyspark.__file__).parent
    home = folder / "home"  # workers write their logs in SPARK_HOME
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(installed / name)
    [scala] = (installed / "jars").glob("scala-library-*.jar")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.master.rest.enabled": "false",
        "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "3",
        "spark.task.maxFailures": "1",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", re.search(r"\d+\.\d+", scala.name)[0])
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        yield session
        session.stop()


@pytest.fixture(scope="module")
def rules():
    return ruledsl.compile(SOURCE, functions=functions())


def local_rows(rules, table, result):
    chosen = table_of(rules.program, table)
    return arrow_batch(chosen.columns[1:], [row[1:] for row in chosen.rows(result)]).to_pylist()


def records(frame):
    return [row.asDict(recursive=True) for row in frame.collect()]


def test_results_equal_a_local_run(spark):
    rules = ruledsl.load("business")
    texts = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("examples/news/*.txt"))] * 3 + TEXTS
    frame = spark.createDataFrame([*enumerate(texts), (99, None)], "id long, text string")
    results = [rules.extract(text, id=number) for number, text in enumerate(texts)]
    nested = [{"id": r.id, **{name: local_rows(rules, name, r) for name in TABLES}, "error": None} for r in results]
    assert all(any(document[name] for document in nested) for name in TABLES)
    nothing = {"id": 99, **dict.fromkeys(TABLES), "error": None}
    assert records(extract_spark(rules, frame, table="documents")) == [*nested, nothing]
    for name in ("templates", "annotations", "facts"):
        flat = [{"id": document["id"], **row, "error": None} for document in nested for row in document[name]]
        assert records(extract_spark(rules, frame, table=name)) == flat


@pytest.mark.parametrize("has_large_strings", ["false", "true"])
def test_columns(spark, rules, has_large_strings):
    spark.conf.set("spark.sql.execution.arrow.useLargeVarTypes", has_large_strings)
    carried = {"amount": Decimal("1.50"), "a`b": {"k": [1]}, "at": datetime.datetime(2024, 1, 5, 9, 30)}
    frame = spark.createDataFrame(
        [("a", TEXTS[0], datetime.date(2024, 1, 5), [("PER", 0, 4)], *carried.values()), ("b", *[None] * 6)],
        "`doc id` string, `the.body` string, date date, annotations array<struct<label string, start int, end int>>,"
        "amount decimal(4, 2), `a``b` map<string, array<int>>, at timestamp",
    )
    found = extract_spark(rules, frame.repartition(4), "the.body", id="doc id", keep=[*carried, "the.body"])
    [row] = records(found)
    spark.conf.unset("spark.sql.execution.arrow.useLargeVarTypes")
    assert list(row.values())[:5] == ["a", *carried.values(), TEXTS[0]]
    assert found.columns[:5] == ["doc id", "document_amount", "a`b", "at", "the.body"]
    assert [row[name] for name in ("payer", "amount", "day", "codes")] == ["Ines", 1200, "2024-01-05", ["B52"]]
    assert [dict(found.dtypes)[name] for name in ("amount", "codes", "day_end")] == [
        "double",
        "array<string>",
        "bigint",
    ]


def test_no_rows_and_no_ids(spark, rules):
    frame = spark.createDataFrame([[text] for text in TEXTS], "text string")
    found = extract_spark(rules, frame).collect()
    assert [row.amount for row in found] == [1200, 2.5, 7]
    assert found[0].document_id != found[1].document_id == found[2].document_id
    assert extract_spark(rules, frame.where("length(text) > 99"), table="documents").collect() == []


def test_failing_documents_are_reported_by_id(spark, rules):
    frame = spark.createDataFrame([("bad", FAILING), ("good", TEXTS[0])], "id string, text string").coalesce(1)
    bad, good = extract_spark(rules, frame).collect()
    assert (bad.id, bad.template, good.amount, good.error) == ("bad", None, 1200, None)
    assert re.match("document bad: .*no such code", bad.error)
    with pytest.raises(Exception, match=r"DocumentError: document bad: .*no such code"):
        extract_spark(rules, frame, errors="raise").collect()


def test_each_worker_loads_the_rules_once(spark):
    calls = []

    def where(_):  # a worker that loaded the rules again would begin a new list
        calls.append(None)
        return f"{os.getpid()} {len(calls)}"

    source = 'function where_am_i(x)  phase p { rule r: x:"x" -> ran(where_am_i(x)) }'
    rules = ruledsl.compile(source, functions={"where_am_i": where})
    frame = spark.range(0, 48, numPartitions=8).selectExpr("id", "'x' as text")
    places = [row.arg1 for row in extract_spark(rules, frame).collect()]
    assert len(set(places)) == 48
    workers = {int(place.split()[0]) for place in places}
    assert os.getpid() not in workers
    assert len(workers) < 8


def test_many_rows_leave_in_small_batches(spark, monkeypatch):
    import pyarrow

    frame, tasks = spark.createDataFrame([(1, "")], "id long, text string"), []
    original = type(frame).mapInArrow
    monkeypatch.setattr(
        type(frame), "mapInArrow", lambda self, run, schema: tasks.append(run) or original(self, run, schema)
    )
    extract_spark(ruledsl.compile("phase p { rule r: Number -> N }"), frame, keep="text")
    batches = list(tasks[0]([pyarrow.record_batch([["1 x " * 2_500], [1]], names=["c0", "c1"])]))
    assert sum(map(len, batches)) == 2_500
    assert max(batch.nbytes for batch in batches) < 5_000_000 < sum(batch.nbytes for batch in batches)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": "body"}, "'body' is not the name of a column; the columns are 'id', 'text'"),
        ({"text": "id"}, "holds bigint, not strings"),
        ({"table": "payments"}, "there is no table"),
        ({"frame": []}, "must be a Spark DataFrame"),
    ],
)
def test_wrong_arguments(spark, rules, arguments, message):
    frame = spark.range(1).selectExpr("id", "'x' as text")
    with pytest.raises(ruledsl.UsageError, match=message):
        extract_spark(**{"rules": rules, "frame": frame, **arguments})


def test_the_manuals_example(spark):
    page = (ROOT / "docs/integrations.md").read_text(encoding="utf-8")
    for name, body in re.findall(r"^```\w+ file=(\S+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        Path(name).write_text(body, encoding="utf-8")
    exec(Path("job.py").read_text(encoding="utf-8"), {})
