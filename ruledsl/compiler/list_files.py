"""Reads the files that hold a list's entries or a relation's facts."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from ruledsl.compiler.modules import read_named
from ruledsl.compiler.sources import SourceStore
from ruledsl.diagnostics import Location, Report, Source
from ruledsl.formats.tables import Table, TableError, read_table
from ruledsl.results import Scalar
from ruledsl.syntax import tree

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


class Listing(NamedTuple):
    """Entries from one place. `lines` says where in `source` each is written."""

    source: Source
    texts: list[str]
    features: list[dict[str, Scalar]]
    lines: list[int]


def read_entries(file: tree.String, store: SourceStore, report: Report) -> Listing | None:
    source = _read(file, (".txt", *_SEPARATORS), store, report)
    if source is None:
        return None
    if _extension(source.name) == ".txt":
        lines = source.text.split("\n")
        numbers = [number for number, line in enumerate(lines, 1) if line and not line.isspace()]
        return Listing(source, [lines[number - 1] for number in numbers], [{}] * len(numbers), numbers)
    try:
        return _entries_of(source, _table(source))
    except TableError as error:
        _report_fault(error, source, report)
        return None


def read_facts(file: tree.String, store: SourceStore, report: Report) -> tuple[int, list[tuple[Scalar, ...]]] | None:
    """The number of columns, and the rows."""
    source = _read(file, tuple(_SEPARATORS), store, report)
    if source is None:
        return None
    try:
        table = _table(source)
        for row in table.rows:
            if "" in row.cells:
                raise TableError(
                    row.line,
                    f"the column `{table.header.cells[row.cells.index('')]}` is empty",
                    "a fact needs every argument: fill the cell or remove the row",
                )
        columns = [[cell for cell in table.typed_column(n) if cell is not None] for n in range(len(table.header.cells))]
        return len(columns), list(zip(*columns, strict=True))
    except TableError as error:
        _report_fault(error, source, report)
        return None


def _read(file: tree.String, extensions: tuple[str, ...], store: SourceStore, report: Report) -> Source | None:
    if _extension(file.value) not in extensions:
        help = f"save it as {' or '.join(extensions)}"
        report.error("unreadable-file", f"cannot tell how to read `{file.value}` from its extension", file.at, help)
        return None
    return read_named(store, store.name_beside(file.at.source, file.value), file.at, report)


def _extension(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def _table(source: Source) -> Table:
    return read_table(source.text, _SEPARATORS[_extension(source.name)])


def _entries_of(source: Source, table: Table) -> Listing:
    names = [feature_name(heading) for heading in table.header.cells[1:]]
    for name in names:
        if names.count(name) > 1:
            raise TableError(table.header.line, f"two columns are named `{name}`", "rename one")
    for row in table.rows:
        if not row.cells[0]:
            raise TableError(row.line, "this row has no entry in its first column", "fill the cell or remove the row")
    columns = [table.typed_column(column) for column in range(1, len(table.header.cells))]
    rows = list(zip(*columns, strict=True)) if columns else [()] * len(table.rows)
    features = {row: {n: cell for n, cell in zip(names, row, strict=True) if cell is not None} for row in set(rows)}
    texts, lines = [row.cells[0] for row in table.rows], [row.line for row in table.rows]
    return Listing(source, texts, [features[row] for row in rows], lines)


def feature_name(heading: str) -> str:
    """`Brand Name` is the feature `brand_name`. A heading such as `icdCode` stays as it is."""
    name = "_".join(re.findall(r"\w+", heading))
    return name if name[:1].islower() else name.lower()


def _report_fault(error: TableError, source: Source, report: Report) -> None:
    start = source.line_starts[error.line - 1]
    report.error("bad-table", str(error), Location(source, start, start + len(source.line(error.line))), error.help)
