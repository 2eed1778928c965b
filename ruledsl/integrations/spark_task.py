"""A ruleset applied to Arrow batches: the part that runs on Spark's executors.

The compiled rules travel inside the task, which Spark broadcasts to each executor once. That needs no SparkContext.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any

from ruledsl.errors import DocumentError
from ruledsl.formats.arrow import arrow_batch, arrow_schema, import_pyarrow
from ruledsl.formats.encoding import encodable
from ruledsl.formats.rows import Row, table_of
from ruledsl.integrations.frames import Sources
from ruledsl.integrations.input_types import InputTypes, Labels
from ruledsl.limits import Limits
from ruledsl.loading import load
from ruledsl.program.program import Program
from ruledsl.results import Result
from ruledsl.ruleset import Functions, Ruleset

_NESTED_TABLES = ("templates", "annotations", "facts", "entities", "mentions")
_ROWS_READ_AT_ONCE = 64
_BATCH_BYTES = 4_000_000
_ROW_BYTES = 1_000  # a guess at what a row takes as Python objects


class Layout:
    """The columns of one table, or for `documents` a column for each table, with its rows as an array of structs."""

    def __init__(self, program: Program, name: str | None) -> None:
        self.is_nested = name == "documents"
        self._tables = [table_of(program, each) for each in (_NESTED_TABLES if self.is_nested else [name])]

    def schema(self) -> Any:
        return self.batch([]).schema if self.is_nested else arrow_schema(self._tables[0].columns[1:])

    def rows(self, result: Result) -> list[Row]:
        tables = [[row[1:] for row in table.rows(result)] for table in self._tables]
        return [tables] if self.is_nested else tables[0]

    def null_row(self) -> Row:
        return [None] * (len(self._tables) if self.is_nested else len(self._tables[0].columns) - 1)

    def batch(self, rows: list[Row]) -> Any:
        if not self.is_nested:
            return arrow_batch(self._tables[0].columns[1:], rows)
        arrow, arrays = import_pyarrow(), {}
        for index, table in enumerate(self._tables):
            cells = [row[index] or () for row in rows]
            items = arrow_batch(table.columns[1:], list(chain.from_iterable(cells))).to_struct_array()
            offsets = arrow.array(accumulate(map(len, cells), initial=0), arrow.int32())
            nulls = arrow.array([row[index] is None for row in rows], arrow.bool_())
            arrays[table.name] = arrow.ListArray.from_arrays(offsets, items, mask=nulls)
        return arrow.record_batch(arrays)


@dataclass(frozen=True)
class Task:
    """Spark unpickles one for each partition. Those of one call have the same `key`, and so are equal."""

    key: str
    compiled: bytes = field(compare=False, repr=False)
    functions: Functions = field(compare=False)
    limits: Limits = field(compare=False)
    labels: Labels | None = field(compare=False)
    table: str | None = field(compare=False)
    columns: list[str] = field(compare=False)
    sources: Sources = field(compare=False)
    keeps_errors: bool = field(compare=False)

    def run(self, batches: Iterable[Any]) -> Iterator[Any]:
        """One batch may give many, so that none is large."""
        rules = _loaded(self)
        layout = Layout(rules.program, self.table)
        for unnamed in batches:
            batch = unnamed.rename_columns(self.columns)
            made: list[tuple[int, Row, str | None]] = []
            size = 0
            for position, row, error, weight in self._rows(rules, layout, batch):
                made.append((position, row, error))
                size += weight
                if size >= _BATCH_BYTES:
                    yield self._output(layout, batch, made)
                    made, size = [], 0
            if made:
                yield self._output(layout, batch, made)

    def _rows(self, rules: Ruleset, layout: Layout, batch: Any) -> Iterator[tuple[int, Row, str | None, int]]:
        """Each with the position of its document, any error, and roughly its bytes."""
        sources, types = self.sources, InputTypes(rules, self.labels)
        read, carried = batch.select(sources.read()), batch.select(sources.carried)
        for first in range(0, len(batch), _ROWS_READ_AT_ONCE):
            usual = _ROW_BYTES + carried.slice(first, _ROWS_READ_AT_ONCE).nbytes // _ROWS_READ_AT_ONCE
            for position, record in enumerate(read.slice(first, _ROWS_READ_AT_ONCE).to_pylist(), first):
                if (text := record[sources.text]) is None:
                    if layout.is_nested:
                        yield position, layout.null_row(), None, usual
                    continue
                weight = usual + (len(text) if layout.is_nested or sources.text in sources.carried else 0)
                try:
                    document = sources.document(record, "with no id", types)
                    if isinstance(document, DocumentError):
                        raise document
                    rows = layout.rows(rules.process(document))
                except DocumentError as error:
                    if not self.keeps_errors:
                        raise
                    yield position, layout.null_row(), encodable(str(error)), weight
                else:
                    yield from ((position, row, None, weight) for row in rows)

    def _output(self, layout: Layout, batch: Any, made: list[tuple[int, Row, str | None]]) -> Any:
        arrow = import_pyarrow()
        positions, rows, errors = zip(*made, strict=True)
        arrays = [*batch.select(self.sources.carried).take(list(positions)).columns, *layout.batch(list(rows)).columns]
        if self.keeps_errors:
            arrays.append(arrow.array(errors, arrow.string()))
        return arrow.record_batch(arrays, names=[f"c{index}" for index in range(len(arrays))])


@lru_cache(maxsize=4)
def _loaded(task: Task) -> Ruleset:
    """Spark keeps its Python workers between tasks, and a ruleset gets quicker as it reads."""
    return load(task.compiled, functions=task.functions, limits=task.limits)
