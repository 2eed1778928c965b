"""Writes one table as Parquet."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec

from ruledsl.documents import Document
from ruledsl.formats.arrow import arrow_batch, arrow_schema, import_pyarrow
from ruledsl.formats.atomic import atomic_output
from ruledsl.formats.encoding import json_bytes
from ruledsl.formats.rows import KeptTable, table_of
from ruledsl.formats.writers.base import PackedWriter, WriterOptions, batched
from ruledsl.program.program import Program
from ruledsl.results import Result

_BATCHES_A_GROUP = 4  # a group is held in memory


class ParquetWriter(PackedWriter):
    takes = ("table", "keep")

    def __init__(self, program: Program, options: WriterOptions) -> None:
        super().__init__(program)
        self._table = KeptTable(table_of(program, options.table), options.keep)

    def render(self, document: Document, result: Result) -> bytes:
        rows = self._table.rows(document, result)
        return json_bytes(rows) if rows else b""

    def check(self, destination: Path) -> None:
        import_pyarrow("pyarrow.parquet")

    def pack(self, pieces: Iterator[bytes], destination: Path) -> None:
        arrow, parquet, columns = import_pyarrow(), import_pyarrow("pyarrow.parquet"), self._table.columns
        schema = arrow_schema(columns).with_metadata({"ruledsl": self._table.name})
        batches = (
            arrow_batch(columns, [row for piece in batch for row in msgspec.json.decode(piece)])
            for batch in batched(pieces)
        )
        with atomic_output(destination) as stream, parquet.ParquetWriter(stream, schema, compression="zstd") as file:
            while group := list(islice(batches, _BATCHES_A_GROUP)):
                file.write_table(arrow.Table.from_batches(group, schema))
