"""Parquet: a document a row."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.extras import import_extra
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.record_documents import Numbered, documents_of_objects
from ruledsl.formats.readers.source import HEAD_BYTES, Source

_BATCH_BYTES = 1 << 20
_MOST_BATCH_ROWS = 2048


def read_parquet(source: Source) -> Iterator[Document | DocumentError]:
    parquet = import_extra("pyarrow.parquet", "parquet", "reading Parquet")
    arrow = import_extra("pyarrow", "parquet", "reading Parquet")
    with source.seekable() as file:
        try:
            # Without a buffer, a whole row group is read at once, and that may be the whole file.
            table = parquet.ParquetFile(file, buffer_size=HEAD_BYTES, pre_buffer=False)
            yield from documents_of_objects(_records(table, arrow), source)
        except (arrow.ArrowException, OverflowError) as error:
            raise NotTextError(f"it is damaged or is not Parquet ({str(error).strip()})") from None


def _records(table: Any, arrow: Any) -> Iterator[Numbered]:
    number, ranges = 0, _index_ranges(table)
    for index in range(table.num_row_groups):
        group = table.metadata.row_group(index)
        rows = min(_MOST_BATCH_ROWS, _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1) + 1)
        for batch in table.iter_batches(rows, row_groups=[index], use_threads=False):
            arrow.default_memory_pool().release_unused()  # or it holds on to the pages already read
            names = batch.schema.names
            for row in zip(*[_values(column, arrow) for column in batch.columns], strict=True):
                record = dict(zip(names, row, strict=True))
                if ranges:
                    record = {name: values[number] for name, values in ranges.items()} | record
                number += 1
                yield number, record


def _index_ranges(table: Any) -> dict[str, range]:
    """pandas stores an index of evenly spaced integers, such as ids 1, 2, 3, as a note and not as a column."""
    try:
        indexes = table.schema_arrow.pandas_metadata["index_columns"]
        named = [each for each in indexes if isinstance(each, dict) and each["name"]]
        ranges = {str(each["name"]): range(each["start"], each["stop"], each["step"]) for each in named}
    except (LookupError, TypeError, ValueError):  # pandas did not write it
        return {}
    # The note outlives a filter by another program, and then says nothing about these rows.
    return {name: values for name, values in ranges.items() if len(values) == table.metadata.num_rows}


def _values(column: Any, arrow: Any) -> list[Any]:
    """As JSON would have them, but for dates."""
    kind, types = column.type, arrow.types
    if types.is_timestamp(kind):  # Python has no nanoseconds
        column = column.cast(arrow.timestamp("us", kind.tz), safe=False)
    elif types.is_time(kind) or types.is_duration(kind):
        column = column.cast(arrow.string())
    elif types.is_decimal(kind):
        return _each(column, _number)
    elif types.is_floating(kind):
        return _each(column, lambda value: value if value == value else None)
    elif types.is_binary(kind) or types.is_large_binary(kind):
        return _each(column, _text)
    with suppress(UnicodeError):
        return list(column.to_pylist())
    return _each(column.cast(arrow.large_binary()), _text)


def _each(column: Any, convert: Callable[[Any], object]) -> list[Any]:
    return [None if value is None else convert(value) for value in column.to_pylist()]


def _number(decimal: Any) -> int | float:
    return int(decimal) if decimal == int(decimal) else float(decimal)


def _text(data: bytes) -> str | bytes:
    """Some writers do not mark their strings as such."""
    try:
        return data.decode()
    except UnicodeError:
        return data
