"""Keeps a run's results beside its output until they are complete, so that an interrupted run can be continued.

The file is a row of blocks, each with its length and checksum: first the run's settings, then lists of entries.
A block that was cut short when the process or the machine died is dropped, and its documents are done again.
"""

from __future__ import annotations

import os
import struct
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError, cause_of

_BLOCK_HEAD = struct.Struct("<QI")
_BLOCK_SECONDS = 0.2
_BLOCK_BYTES = 1 << 17
_ENTRY_BYTES = 100
_PACKER = msgspec.msgpack.Encoder()
START_AGAIN = "Run without --resume to start again"


class Entry(msgspec.Struct, array_like=True, gc=False):
    """What came of one document: its piece of the output, or else why it failed."""

    checksum: int = 0
    piece: bytes = b""
    annotations: int = 0
    facts: int = 0
    templates: int = 0
    dropped: int = 0
    unfit: int = 0
    left_out: int = 0
    failure: str = ""
    kept: tuple[str, ...] = ()  # the names to keep that its metadata has

    def is_of(self, item: Document | DocumentError) -> bool:
        if isinstance(item, DocumentError):
            return bool(self.failure)
        return self.failure.startswith(item.label()) if self.failure else self.checksum == checksum_of(item)


def checksum_of(document: Document) -> int:
    others = (document.id, document.metadata, document.annotations)
    try:
        return zlib.crc32(_PACKER.encode((document.text, others)))
    except (ValueError, OverflowError, TypeError):  # such as a lone surrogate, or a huge integer
        return zlib.crc32(ascii((document.text, others)).encode())


class Journal:
    def __init__(self, file: BinaryIO, output: Path) -> None:
        self._file = file
        self._output = output
        self._pending: list[Entry] = []
        self._pending_bytes = 0
        self._due = 0.0

    def begin(self, settings: dict[str, str], resumes: bool) -> bool:
        """Whether an earlier run left something, which `resumes` keeps. Each name says what another value means."""
        first = next(self._blocks(), None)
        if first is None or not resumes:
            self._file.truncate(0)
            self._write(settings)
            return first is not None
        earlier = msgspec.msgpack.decode(first)
        for name, value in settings.items():
            if earlier.get(name) != value:
                raise UsageError(f"cannot resume: the run that was writing {self._output} had {name}. {START_AGAIN}")
        return True

    def entries(self) -> Iterator[Entry]:
        """All that was added. Only after its end may more be added."""
        self.flush()
        blocks = self._blocks()
        next(blocks)
        for block in blocks:
            yield from msgspec.msgpack.decode(block, type=list[Entry])

    def add(self, entry: Entry) -> None:
        self._pending.append(entry)
        self._pending_bytes += _ENTRY_BYTES + len(entry.piece)
        if self._pending_bytes > _BLOCK_BYTES or time.monotonic() > self._due:
            self.flush()

    def flush(self) -> None:
        # Taken first, so that Ctrl-C in between loses the block rather than writing it twice.
        pending, self._pending, self._pending_bytes = self._pending, [], 0
        if pending:
            self._write(pending)
            self._due = time.monotonic() + _BLOCK_SECONDS

    def holds_results(self) -> bool:
        return any(not entry.failure for entry in self.entries())

    def _write(self, value: object) -> None:
        block = msgspec.msgpack.encode(value)
        self._file.write(_BLOCK_HEAD.pack(len(block), zlib.crc32(block)) + block)
        self._file.flush()

    def _blocks(self) -> Iterator[bytes]:
        size = self._file.seek(0, os.SEEK_END)
        sound = self._file.seek(0)
        while len(head := self._file.read(_BLOCK_HEAD.size)) == _BLOCK_HEAD.size:
            length, checksum = _BLOCK_HEAD.unpack(head)
            if not 0 < length <= size - sound or zlib.crc32(block := self._file.read(length)) != checksum:
                break
            sound += len(head) + length
            yield block
        self._file.truncate(sound)


def journal_path(output: Path) -> Path:
    target = Path(os.path.realpath(output))
    return target.with_name(f".{target.name[:100]}.partial")


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """The file is removed afterwards, unless the block raises and there are results to continue from."""
    path = journal_path(output)
    try:
        with open(path, "a+b", opener=_private) as file:
            _lock(file, output)
            journal = Journal(file, output)
            try:
                yield journal
            except BaseException:
                if not journal.holds_results():
                    _remove(file, path)
                raise
            _remove(file, path)
    except OSError as error:
        raise UsageError(f"cannot write {output}: {cause_of(error)}") from None


def _private(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)


def _lock(file: BinaryIO, output: Path) -> None:
    """With a lock that worker processes do not inherit, and that ends with this one."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise UsageError(f"another run is writing {output}") from None
        except OSError:
            pass  # some network file systems have no locks


def _remove(file: BinaryIO, path: Path) -> None:
    file.close()
    path.unlink(missing_ok=True)
