"""Times each output format on the same results, against JSONL and against the bare library on the same rows.

python benchmarks/writers.py [INPUT] [--rules business] [--sizes 10 10000]
"""

import argparse
import csv
import sqlite3
import tempfile
from contextlib import closing
from itertools import count, cycle, islice
from pathlib import Path

import msgspec
import pyarrow.parquet
from measure import first_pass, print_header, print_row, read_texts

import ruledsl
from ruledsl.formats.arrow import arrow_batch
from ruledsl.formats.rows import TABLES, as_text, table_of, template_tables
from ruledsl.formats.writers.choice import FORMATS


def bare_writers(program, results):
    """Each is handed its rows ready made, and checks, escapes, indexes and syncs nothing."""

    def rows_of(table):
        return [row for result in results for row in table.rows(result)]

    usual = table_of(program)
    rows = rows_of(usual)
    batch = arrow_batch(usual.columns, rows)
    columns = batch.to_pydict()
    tables = [table_of(program, name) for name in TABLES if name != "templates"] + template_tables(program)
    flat = [[[as_text(cell) if type(cell) is list else cell for cell in row] for row in rows_of(t)] for t in tables]

    def write_csv(path):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    def write_sqlite(path):
        with closing(sqlite3.connect(path)) as database, database:
            for number, (table, values) in enumerate(zip(tables, flat, strict=True)):
                width = range(len(table.columns))
                database.execute(f"CREATE TABLE t{number} ({', '.join(f'c{n}' for n in width)})")
                database.executemany(f"INSERT INTO t{number} VALUES ({', '.join('?' for _ in width)})", values)

    return {
        "jsonl": lambda path: path.write_bytes(msgspec.json.Encoder().encode_lines(results)),
        "csv": write_csv,
        "sqlite": write_sqlite,
        "parquet": lambda path: pyarrow.parquet.write_table(
            pyarrow.table(columns, batch.schema), path, compression="zstd"
        ),
    }


def report(rules, texts, repeats):
    extraction, results = first_pass(lambda: rules, lambda rules: list(rules.extract_many(texts)), 1)
    bare = bare_writers(rules.program, results)

    def seconds(write):
        with tempfile.TemporaryDirectory() as folder:
            paths = (Path(folder, str(number)) for number in count())
            return first_pass(lambda: next(paths), write, repeats)[0]

    times = {form: seconds(lambda path, form=form: rules.write(results, path, format=form)) for form in FORMATS}
    for form, time in times.items():
        against_library = f"{time / seconds(bare[form]):.1f}" if form in bare else ""
        ratios = [f"{time / times['jsonl']:.1f}", against_library, f"{time / extraction:.1%}"]
        print_row([f"{len(texts):,}", form, f"{time * 1000:,.1f}", *ratios])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", nargs="?", default=str(Path(__file__).parent.parent / "examples/news"))
    parser.add_argument("--rules", default="business")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 10_000], help="numbers of documents")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    rules, texts = ruledsl.load(arguments.rules), read_texts(arguments.input, max(arguments.sizes))
    print_header("Documents", "Format", "CPU ms", "Times JSONL", "Times the bare library", "Share of extraction")
    for size in arguments.sizes:
        report(rules, list(islice(cycle(texts), size)), arguments.repeats)


if __name__ == "__main__":
    main()
