"""Writes all the tables as an SQLite database."""

from __future__ import annotations

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from ruledsl.collector import collector_paused
from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.formats.arrow import as_double, exact_column
from ruledsl.formats.atomic import atomic_path, write_errors
from ruledsl.formats.encoding import as_json, json_bytes
from ruledsl.formats.rows import Column, KeptTable, Names, Row, table_of, template_tables
from ruledsl.formats.writers.base import PackedWriter, WriterOptions, batched
from ruledsl.program.program import Program
from ruledsl.results import Result

_APPLICATION_ID = b"RULE"
_APPLICATION_ID_OFFSET = 68
_INTEGERS = range(-(2**63), 2**63)
_TYPES = {"text": "TEXT", "integer": "INTEGER", "number": "NUMERIC", "mixed": "", "json": "TEXT"}
_INDEXES = {
    "annotations": ["document_id, start", "type"],
    "entities": ["document_id, entity", "name"],
    "mentions": ["document_id, entity"],
    "facts": ["document_id", "relation"],
}


class SqliteWriter(PackedWriter):
    takes = ("keep",)

    def __init__(self, program: Program, options: WriterOptions) -> None:
        super().__init__(program)
        names = Names()
        self._tables = [_Table(KeptTable(table_of(program, "documents"), options.keep), names, ["document_id"])]
        for name, indexes in _INDEXES.items():
            self._tables.append(_Table(KeptTable(table_of(program, name), ()), names, indexes))
        for table in template_tables(program):
            self._tables.append(_Table(KeptTable(table, ()), names, ["document_id, template_id"]))

    def render(self, document: Document, result: Result) -> bytes:
        return json_bytes([table.rows(document, result) for table in self._tables])

    def check(self, destination: Path) -> None:
        with _sqlite_errors(destination):
            with closing(sqlite3.connect(":memory:")) as database:
                self._create(database)
            if cause := _why_not_replace(destination):
                raise UsageError(f"will not replace {destination}: {cause}. Choose another output, or remove it")

    def pack(self, pieces: Iterator[bytes], destination: Path) -> None:
        self.check(destination)
        with (
            _sqlite_errors(destination),
            atomic_path(destination) as draft,
            closing(sqlite3.connect(draft)) as database,
        ):
            # The draft is thrown away if anything fails.
            database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            self._create(database)
            for batch in batched(pieces):
                with collector_paused():
                    self._insert(database, batch)
            for table in self._tables:
                for statement in table.indexes:
                    database.execute(statement)
            database.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
            database.execute(f"PRAGMA user_version = {_schema_checksum(database)}")
            database.commit()

    def _insert(self, database: sqlite3.Connection, pieces: list[bytes]) -> None:
        documents = [msgspec.json.decode(piece) for piece in pieces]
        for index, table in enumerate(self._tables):
            database.executemany(table.insertion, [row for tables in documents for row in tables[index]])

    def _create(self, database: sqlite3.Connection) -> None:
        for table in self._tables:
            database.execute(table.creation)


class _Table:
    def __init__(self, table: KeptTable, names: Names, indexes: list[str]) -> None:
        self._table = table
        exact = exact_column(table.columns)
        self._has_exact = bool(exact)
        self._unfit = [(n, c) for n, c in enumerate(table.columns) if c.is_list or c.kind in ("number", "mixed")]
        columns = [*table.columns, *exact]
        name = names.claim("_" * table.name.lower().startswith("sqlite_") + table.name)  # the prefix is reserved
        self.creation = f"CREATE TABLE {_quoted(name)} ({', '.join(map(_declaration, columns))})"
        self.insertion = f"INSERT INTO {_quoted(name)} VALUES ({', '.join('?' * len(columns))})"
        self.indexes = [
            f"CREATE INDEX {_quoted(f'{name} by {index}')} ON {_quoted(name)} ({index})" for index in indexes
        ]

    def rows(self, document: Document, result: Result) -> list[Row]:
        """With only values that SQLite can hold."""
        rows = self._table.rows(document, result)
        for row in rows if self._unfit else ():
            exact: dict[str, Any] = {}
            for index, column in self._unfit:
                value = row[index]
                if type(value) is list:
                    row[index] = as_json(value)
                elif type(value) is int and value not in _INTEGERS:
                    if column.kind == "number":
                        exact[column.name] = value
                    row[index] = as_double(value) if column.kind == "number" else str(value)
            if self._has_exact:
                row.append(as_json(exact) if exact else None)
        return rows


def _why_not_replace(path: Path) -> str:
    if not path.exists():
        return ""
    if not path.is_file():
        return "it is no ordinary file"
    with path.open("rb") as file:
        header = file.read(_APPLICATION_ID_OFFSET + len(_APPLICATION_ID))
    if not header:
        return ""
    if header[_APPLICATION_ID_OFFSET:] != _APPLICATION_ID:
        return "ruledsl did not make it"
    with closing(sqlite3.connect(path, timeout=0)) as database:
        if database.execute("PRAGMA user_version").fetchone() != (_schema_checksum(database),):
            return "tables, columns or views were changed in it after ruledsl made it"
    # SQLite would apply such a file to the new database.
    is_busy = any(os.path.exists(os.path.realpath(path) + suffix) for suffix in ("-wal", "-journal"))
    return "another program is using it" if is_busy else ""


def _schema_checksum(database: sqlite3.Connection) -> int:
    query = "SELECT sql FROM sqlite_master WHERE type != 'index' AND name NOT GLOB 'sqlite_*' ORDER BY name"
    return zlib.crc32(json_bytes(database.execute(query).fetchall())) >> 1


def _declaration(column: Column) -> str:
    return f"{_quoted(column.name)} {'TEXT' if column.is_list else _TYPES[column.kind]}".rstrip()


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def _sqlite_errors(path: Path) -> Iterator[None]:
    try:
        with write_errors(path):
            yield
    except sqlite3.Error as error:
        raise UsageError(f"cannot write {path}: {error}") from None
