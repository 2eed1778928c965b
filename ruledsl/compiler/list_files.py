"""Reads the files that hold a list's entries or a relation's facts."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from ruledsl.compiler.memo import recalled
from ruledsl.compiler.modules import read_named
from ruledsl.compiler.sources import SourceStore
from ruledsl.diagnostics import Location, Report, Source
from ruledsl.formats.headers import feature_name
from ruledsl.formats.tables import Table, TableError, read_table
from ruledsl.formats.workbooks import EXTENSIONS, split_sheet
from ruledsl.results import Scalar
from ruledsl.syntax import tree

_SEPARATORS = {".csv": ",", ".tsv": "\t"} | dict.fromkeys(EXTENSIONS, ",")
_FEATURE = re.compile(r"(?<=\w\.)[a-z]\w*|(?<=\{)[a-z]\w*(?=\s*[=!<>}])")
_ROW_NUMBER_HEADINGS = ("", "id", "index", "no", "row")


class Listing(NamedTuple):
    """Entries from one place. `lines` says where in `source` each is written."""

    source: Source
    texts: list[str]
    features: Iterable[dict[str, Scalar]]
    lines: list[int]

    def feature_names(self) -> set[str]:
        if isinstance(self.features, _RowFeatures):
            return self.features.names_in_use()
        return set().union(*filter(None, self.features))


class _RowFeatures:
    """Makes each row's features as they are read, since a million dicts would double the compiler's memory."""

    def __init__(self, names: list[str], columns: list[list[Scalar | None]]) -> None:
        self._names = names
        self._columns = columns

    def names_in_use(self) -> set[str]:
        columns = zip(self._names, self._columns, strict=True)
        return {name for name, column in columns if any(cell is not None for cell in column)}

    def __iter__(self) -> Iterator[dict[str, Scalar]]:
        for row in zip(*self._columns, strict=True):
            yield {name: cell for name, cell in zip(self._names, row, strict=True) if cell is not None}


def read_entries(file: tree.String, subject: str, store: SourceStore, report: Report) -> Listing | None:
    """`subject` is the name of what is listed, by which a header may be known."""
    source = _read(file, (".txt", *_SEPARATORS), store, report)
    if source is None:
        return None
    part = ("list", source.name, subject)
    if _extension(source.name) == ".txt":
        return recalled(store.memo, part, source, lambda: _lines_of(source, report), report)
    clues = f"{subject} {_features_used(file)}"
    try:
        return recalled(store.memo, part, (source, clues), lambda: _entries_of(source, clues, report), report)
    except TableError as error:
        _report_fault(error, source, report)
        return None


def read_facts(file: tree.String, store: SourceStore, report: Report) -> tuple[int, list[tuple[Scalar, ...]]] | None:
    """The number of columns, and the rows."""
    source = _read(file, tuple(_SEPARATORS), store, report)
    if source is None:
        return None
    try:
        arity, facts = recalled(store.memo, ("facts", source.name), source, lambda: _facts_of(source, report), report)
    except TableError as error:
        _report_fault(error, source, report)
        return None
    if not facts:
        report.warning("empty-list", f"{source.path} has no facts", file.at, "a table has a header row first")
    return arity, facts


def _facts_of(source: Source, report: Report) -> tuple[int, list[tuple[Scalar, ...]]]:
    table = _table(source, "", report)
    columns = table.typed()
    for heading, column in zip(table.header.cells, columns, strict=True):
        if None in column:
            help = "a fact needs every argument: fill the cell or remove the row"
            raise TableError(table.lines[column.index(None)], f"the column `{heading}` is empty", help)
    return len(columns), list(zip(*cast("list[list[Scalar]]", columns), strict=True))


def _read(file: tree.String, extensions: tuple[str, ...], store: SourceStore, report: Report) -> Source | None:
    if _extension(file.value) not in extensions:
        help = f"save it as {' or '.join(each for each in extensions if each not in EXTENSIONS[1:])}"
        report.error("unreadable-file", f"cannot tell how to read `{file.value}` from its extension", file.at, help)
        return None
    return read_named(store, store.name_beside(file.at.source, file.value), file.at, report)


def _extension(name: str) -> str:
    return posixpath.splitext(split_sheet(name)[0])[1].lower()


def _lines_of(source: Source, report: Report) -> Listing:
    lines = list(map(str.strip, source.text.split("\n")))
    numbers = [number for number, line in enumerate(lines, 1) if line]
    texts = list(filter(None, lines))
    if "\t" in source.text or '"' in source.text:
        for number, text in zip(numbers, texts, strict=True):
            if "\t" in text or (len(text) > 2 and text[0] == text[-1] == '"'):
                what = "tab" if "\t" in text else "quotes"
                message = f"this whole line is one entry, its {what} included"
                help = f"remove the {what}; or, if the file is a table, name it .tsv and give it a header row"
                report.warning("doubtful-table", message, _line(source, number), help)
                break
    return Listing(source, texts, [{}] * len(texts), numbers)


def _table(source: Source, subject: str, report: Report) -> Table:
    stem = posixpath.splitext(posixpath.basename(source.name))[0]
    extension, sheet = _extension(source.name), split_sheet(source.name)[1] or ""
    table = read_table(source.text, _SEPARATORS[extension], f"{stem} {sheet} {subject}", extension in EXTENSIONS)
    if table.may_lack_header:
        message = "this row is taken as the header, but looks like the rows below it"
        help = "if it is data, add a header row above it; if it is the header, call a column `name`"
        report.warning("doubtful-table", message, _line(source, table.header.line), help)
    return table


def _features_used(file: tree.String) -> str:
    """The rules beside a list name its columns, and so show which row is the header."""
    return " ".join(_FEATURE.findall(file.at.source.text))


def _entries_of(source: Source, subject: str, report: Report) -> Listing:
    table = _table(source, subject, report)
    first, *names = [feature_name(heading) for heading in table.header.cells]
    for name, count in Counter(names).items():
        if count > 1:
            raise TableError(table.header.line, f"two columns are named `{name}`", "rename one")
    texts = table.columns[0]
    if "" in texts:
        line = table.lines[texts.index("")]
        raise TableError(line, "this row has no entry in its first column", "fill the cell or remove the row")
    if names and texts and first in _ROW_NUMBER_HEADINGS and all(map(str.isdigit, texts)):
        message = "the first column holds the entries, but this one seems to number the rows"
        help = "move the column of entries to the front; or, if these are the entries, call the column `entry`"
        report.warning("doubtful-table", message, _line(source, table.header.line), help)
    if not names:
        return Listing(source, texts, [{}] * len(texts), table.lines)
    return Listing(source, texts, _RowFeatures(names, table.typed(first_column=1)), table.lines)


def _report_fault(error: TableError, source: Source, report: Report) -> None:
    report.error("bad-table", str(error), _line(source, error.line), error.help)


def _line(source: Source, number: int) -> Location:
    start = source.line_starts[number - 1]
    return Location(source, start, start + len(source.line(number)))
