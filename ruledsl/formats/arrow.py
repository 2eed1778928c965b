"""Tables of results as Apache Arrow data.

A `number` is a double. A table that has one ends in `exact_numbers`, which is null unless a row holds an integer that a
double cannot: then it has that column's true value, as JSON. A `mixed` or `json` column is text.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ruledsl.extras import import_extra
from ruledsl.formats.encoding import as_json, encodable
from ruledsl.formats.rows import Column, Names, Row, as_text


def import_pyarrow(module: str = "pyarrow") -> Any:
    return import_extra(module, "parquet", "writing Arrow or Parquet")


def arrow_schema(columns: Sequence[Column]) -> Any:
    arrow = import_pyarrow()
    types = {"integer": arrow.int64(), "number": arrow.float64()}
    fields = []
    for column in [*columns, *exact_column(columns)]:
        item = types.get(column.kind, arrow.string())
        fields.append((column.name, arrow.list_(item) if column.is_list else item))
    return arrow.schema(fields)


def arrow_batch(columns: Sequence[Column], rows: Sequence[Row]) -> Any:
    """A `RecordBatch` with the schema that `arrow_schema` gives."""
    arrow, schema = import_pyarrow(), arrow_schema(columns)
    exact: dict[int, dict[str, object]] = {}
    lists: list[Sequence[Any]] = list(zip(*rows, strict=True)) if rows else [() for _ in columns]
    for index, column in enumerate(columns):
        if column.kind in ("number", "mixed"):
            convert = as_double if column.kind == "number" else as_text
            given = lists[index]
            lists[index] = [list(map(convert, cell)) if type(cell) is list else convert(cell) for cell in given]
            if column.kind == "number":
                for number, (cell, double) in enumerate(zip(given, lists[index], strict=True)):
                    if cell != double:
                        exact.setdefault(number, {})[column.name] = cell
    if len(schema) > len(columns):
        lists.append([as_json(exact[number]) if number in exact else None for number in range(len(rows))])
    try:
        return arrow.record_batch(lists, schema=schema)
    except UnicodeEncodeError:
        return arrow.record_batch(encodable(lists), schema=schema)


def exact_column(columns: Sequence[Column]) -> list[Column]:
    name = Names(column.name for column in columns).claim("exact_numbers")
    return [Column(name, "json")] if any(column.kind == "number" for column in columns) else []


def as_double(number: float | None) -> float | None:
    if number is None:
        return None
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
