"""Writes a folder for the brat annotation tool, or one `.ann` file and its text.

People correct annotations in such a folder. So the checksums of the files written are kept in it, and a file is
replaced only if it still has its checksum. All is written aside first, and moved in once nothing is in the way.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.formats.atomic import atomic_output, draft_beside, write_errors
from ruledsl.formats.encoding import encodable, utf8
from ruledsl.formats.writers.base import PackedWriter
from ruledsl.formats.writers.standoff import Attribute, Standoff, configuration
from ruledsl.program.program import Program
from ruledsl.results import Result

# A run over a parent folder skips one with the first of these, so a folder that was someone's own gets the second.
_CHECKSUMS = ".ruledsl-written"
_GUEST_CHECKSUMS = ".ruledsl-added"
_CONFIGURATION = "annotation.conf"
_LONGEST_NAME = 200  # bytes
# With the names that hide a file, look like an option, or mean a device on Windows.
_UNSAFE = re.compile(r"[^\w.-]|^[.-]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).", re.IGNORECASE)
# These are on disk, so that memory does not grow with the documents.
_LEDGER = """
    CREATE TABLE stems (stem TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID;
    CREATE TABLE earlier (name TEXT PRIMARY KEY, checksum TEXT) WITHOUT ROWID;
    CREATE TABLE staged (name TEXT PRIMARY KEY, checksum TEXT) WITHOUT ROWID;
    CREATE TABLE attributes (name TEXT, scope TEXT, value TEXT, PRIMARY KEY (name, scope, value)) WITHOUT ROWID;
"""


class _Piece(msgspec.Struct, array_like=True):
    stem: str
    text: bytes
    annotations: bytes
    attributes: list[Attribute]


class BratWriter(PackedWriter):
    needs_text = True

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._choices = frozenset(
            (each.name, slot.name) for each in program.templates for slot in each.slots if slot.kind == "choice"
        )

    def render(self, document: Document, result: Result) -> bytes:
        standoff = Standoff(document.text, result, self._choices)
        piece = _Piece(_stem(result.id), utf8(document.text), utf8(standoff.content()), sorted(standoff.attributes))
        return msgspec.msgpack.encode(piece)

    def check(self, destination: Path) -> None:
        if os.path.exists(destination) and not os.path.isdir(destination) and not _is_one_file(destination):
            raise UsageError(f"cannot write {destination}: the format `brat` needs a folder, and this is a file")

    def pack(self, pieces: Iterator[bytes], destination: Path) -> None:
        self.check(destination)
        documents = map(msgspec.msgpack.Decoder(_Piece).decode, pieces)
        with write_errors(destination):
            if _is_one_file(destination):
                _write_pair(documents, destination)
                return
            with closing(sqlite3.connect("")) as ledger, closing(_Folder(destination, ledger)) as folder:
                for document in documents:
                    stem = folder.claim(document.stem)
                    folder.stage(f"{stem}.txt", document.text)
                    folder.stage(f"{stem}.ann", document.annotations)
                    ledger.executemany("INSERT OR IGNORE INTO attributes VALUES (?, ?, ?)", document.attributes)
                if folder.is_free(_CONFIGURATION):
                    lines = configuration(self.program, ledger.execute("SELECT * FROM attributes ORDER BY 1, 2, 3"))
                    folder.stage(_CONFIGURATION, utf8("\n".join([*lines, ""])))
                folder.commit()


class _Folder:
    def __init__(self, path: Path, ledger: sqlite3.Connection) -> None:
        self._path = path
        self._target = Path(os.path.realpath(path))
        self._is_new = not self._target.exists()
        is_ours = self._is_new or (self._target / _CHECKSUMS).exists() or not any(self._target.iterdir())
        self._checksums = _CHECKSUMS if is_ours else _GUEST_CHECKSUMS
        self._ledger = ledger
        ledger.executescript(_LEDGER)
        if (self._target / self._checksums).is_file():
            with (self._target / self._checksums).open(encoding="utf-8", errors="replace") as lines:
                entries = (line.rstrip("\n").partition("  ")[::-2] for line in lines)
                ledger.executemany("INSERT OR REPLACE INTO earlier VALUES (?, ?)", entries)
        self._draft = draft_beside(self._target if self._is_new else self._target / "draft")
        self._draft.mkdir()

    def claim(self, stem: str) -> str:
        """Some file systems ignore case, and how an accent is encoded."""
        key = unicodedata.normalize("NFD", stem).casefold()
        (uses,) = self._ledger.execute("SELECT uses FROM stems WHERE stem = ?", (key,)).fetchone() or (0,)
        self._ledger.execute("INSERT OR REPLACE INTO stems VALUES (?, ?)", (key, uses + 1))
        return f"{stem}~{uses + 1}" if uses else stem

    def is_free(self, name: str) -> bool:
        """Whether there is no such file, or it is as an earlier run left it."""
        if self._is_new or not os.path.lexists(path := self._target / name):
            return True
        earlier = self._ledger.execute("SELECT checksum FROM earlier WHERE name = ?", (name,)).fetchone()
        return bool(earlier) and path.is_file() and earlier == (_checksum(path.read_bytes()),)

    def stage(self, name: str, content: bytes) -> None:
        if not self.is_free(name):
            if _holds(self._target / name, content):
                return
            raise UsageError(
                f"will not replace {self._path / name}: ruledsl did not write it, or it has been edited since. "
                "Choose another folder, or remove the file"
            )
        with open(os.path.join(self._draft, name), "xb") as file:
            file.write(content)
        self._ledger.execute("INSERT INTO staged VALUES (?, ?)", (name, _checksum(content)))

    def commit(self) -> None:
        self._ledger.execute("INSERT OR REPLACE INTO earlier SELECT * FROM staged")
        with (self._draft / self._checksums).open("w", encoding="utf-8", newline="") as file:
            entries = self._ledger.execute("SELECT * FROM earlier ORDER BY name")
            file.writelines(f"{checksum}  {name}\n" for name, checksum in entries)
        if self._is_new:
            self._draft.rename(self._target)
            return
        for (name,) in self._ledger.execute("SELECT name FROM staged UNION ALL SELECT ?", (self._checksums,)):
            os.replace(self._draft / name, self._target / name)

    def close(self) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)


def _is_one_file(destination: Path) -> bool:
    return destination.suffix.lower() == ".ann" and not os.path.isdir(destination)


def _write_pair(documents: Iterator[_Piece], destination: Path) -> None:
    document, text = next(documents, None), destination.with_suffix(".txt")
    if document is None or next(documents, None):
        raise UsageError(
            f"cannot write {destination}: an .ann file holds exactly one document. "
            f"For a folder, name it {destination.with_suffix('.brat')}"
        )
    is_there = _holds(text, document.text)
    if not is_there and os.path.lexists(text):
        raise UsageError(
            f"cannot write {destination}: its text belongs in {text}, which holds another text or is not plain UTF-8. "
            "Choose another name"
        )
    with atomic_output(destination) as annotations:
        annotations.write(document.annotations)
        if not is_there:
            with atomic_output(text) as stream:
                stream.write(document.text)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _stem(document_id: str | int) -> str:
    stem = _UNSAFE.sub(lambda match: "%" + match[0].encode().hex("%").upper(), encodable(str(document_id))) or "_"
    if len(encoded := stem.encode()) <= _LONGEST_NAME:
        return stem
    return f"{encoded[: _LONGEST_NAME - 20].decode(errors='ignore')}-{_checksum(encoded)[:16]}"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
