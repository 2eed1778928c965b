"""Times each integration beside `extract_many`, on the same texts and freshly loaded rules.

Times are wall-clock, since Spark works in other processes. It runs on one core, and its start-up is left out.
"""

import argparse
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec

import pandas as pd
import spacy
from measure import print_header, print_row, read_texts

import ruledsl
from ruledsl.integrations import extract_pandas, extract_spark, to_pandas

# Each counts the annotations, so that all are seen to do the same work.
Run = Callable[[ruledsl.Ruleset], int]


def runs(texts: list[str]) -> Iterator[tuple[str, Run]]:
    yield "`extract_many`", lambda rules: sum(len(result.annotations) for result in rules.extract_many(texts))
    yield "`to_pandas`", lambda rules: len(to_pandas(rules.extract_many(texts), "annotations", rules=rules))
    frame = pd.DataFrame({"text": texts})
    yield "`extract_pandas`", lambda rules: len(extract_pandas(rules, frame, table="annotations"))

    nlp = spacy.blank("en")
    component = nlp.add_pipe("ruledsl", config={"overwrite": True})
    docs = [nlp.make_doc(text) for text in texts]

    def in_spacy(rules: ruledsl.Ruleset, given: list) -> int:
        component.ruleset = rules
        return sum(len(doc.spans["ruledsl"]) for doc in nlp.pipe(given))

    yield "spaCy, with its tokenizer", lambda rules: in_spacy(rules, texts)
    yield "spaCy, the component alone", lambda rules: in_spacy(rules, docs)
    if find_spec("pyspark"):
        yield from spark_runs(texts)
    else:
        print('Spark is left out: pip install ".[spark]"', file=sys.stderr)


def spark_runs(texts: list[str]) -> Iterator[tuple[str, Run]]:
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.driver.host": "127.0.0.1"}
    with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as spark:
        frame = spark.createDataFrame(list(enumerate(texts)), "id long, text string").cache()
        extract_spark(ruledsl.compile("phase p { rule r: Number -> N }"), frame).count()
        yield "Spark, a row an annotation", lambda rules: extract_spark(rules, frame, table="annotations").count()
        yield (
            "Spark, a row a document",
            lambda rules: extract_spark(rules, frame, table="documents").selectExpr("sum(size(annotations))").head()[0],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--rules", default="business")
    parser.add_argument("--documents", type=int, default=2_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    texts = read_texts(options.corpus, options.documents)
    print(f"{len(texts):,} documents, {sum(map(len, texts)):,} characters")
    print_header("Call", "Documents/s", "Share of `extract_many`", "Annotations")
    plain = None
    for name, run in runs(texts):
        times = []
        for _ in range(options.repeats):
            rules = ruledsl.load(options.rules)
            started = time.perf_counter()
            count = run(rules)
            times.append(time.perf_counter() - started)
        speed = len(texts) / statistics.median(times)
        plain = plain or speed
        print_row([name, f"{speed:,.0f}", f"{speed / plain:.0%}", f"{count:,}"])


if __name__ == "__main__":
    main()
