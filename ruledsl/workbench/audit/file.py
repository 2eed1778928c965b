"""The audit file as lines, which other programs may change at any time.

Each change replaces the whole file, so a reader or a crash never meets half of one. The lines are held as bytes, and
only those that are new are parsed. Workbenches take turns by a lock on the folder. Other programs know of no lock, so
the file is looked at once more just before it is replaced, and the change starts again if they wrote to it.
"""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ruledsl.errors import DocumentError, UsageError, cause_of
from ruledsl.evaluate.gold import read_record
from ruledsl.formats.atomic import atomic_output, drafts_beside, write_errors
from ruledsl.formats.decoding import NotTextError, decode, with_plain_newlines
from ruledsl.workbench.audit.sheet import is_finished
from ruledsl.workbench.errors import ConflictError

_ATTEMPTS = 5
_BLOCK = 1 << 20


class Line(NamedTuple):
    data: bytes  # with its line end
    id: str | None = None  # None if it names none
    digest: bytes | None = None  # of its text, if it has one
    is_finished: bool = False
    decisions: int = 0
    types: tuple[str, ...] = ()  # of its annotations

    def record(self) -> dict[str, Any]:
        return msgspec.json.decode(self.data, type=dict[str, Any])


def digest_of(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def line_of(data: bytes, place: str) -> Line:
    """Raises `DocumentError` unless `score` can read it."""
    if data.isspace():
        return Line(data)
    try:
        record = Line(data).record()
    except (ValueError, RecursionError) as error:
        raise DocumentError(f"{place}: expected one JSON object a line: {error}") from None
    if "doctext" in record:
        raise DocumentError(f"{place}: decisions cannot be added to GTT's format")
    read = read_record(record, "", place)
    decisions = sum(len(it.spans or ()) + len(it.templates or ()) for it in (read, read.rejected) if it)
    digest = None if read.text is None else digest_of(read.text)
    types = tuple({span.type for span in read.spans or ()})
    return Line(data, str(read.id) or None, digest, is_finished(record), decisions, types)


class _OvertakenError(Exception):
    pass


class AuditFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: list[Line] = []
        self._stamp: tuple[int, ...] | None = None
        self._is_swept = False

    def lines(self) -> list[Line]:
        """As they are on disk now."""
        if (stamp := self._current_stamp()) != self._stamp:
            self._lines = self._read() if stamp else []
            self._stamp = stamp
        return self._lines

    def change(self, changed: Callable[[list[Line]], list[Line]]) -> None:
        """Returns once the new lines are on disk. `changed` may be called again, with newer lines."""
        with write_errors(self.path), self._locked() as sync_folder:
            for _ in range(_ATTEMPTS):
                try:
                    self._write(changed(self.lines()))
                except _OvertakenError:
                    continue
                return sync_folder()
        raise ConflictError(f"another program keeps writing to {self.path}, so the decision is not saved")

    def _read(self) -> list[Line]:
        known = {line.data: line for line in self._lines}
        try:
            pieces = with_plain_newlines(decode(self.path.read_bytes())).split("\n")
            lines = [piece.encode() + b"\n" for piece in (pieces if pieces[-1] else pieces[:-1])]
            return [known.get(data) or line_of(data, f"{self.path}:{n}") for n, data in enumerate(lines, 1)]
        except OSError as error:
            raise UsageError(f"cannot read {self.path}: {cause_of(error)}") from None
        except (NotTextError, DocumentError) as error:
            cause = error if isinstance(error, DocumentError) else f"cannot read {self.path}: {error}"
            raise UsageError(f"{cause}. The file is left as it is: mend it, or name another with `--audit`") from None

    def _write(self, lines: list[Line]) -> None:
        if self._stamp and not os.access(self.path, os.W_OK):
            raise UsageError(f"cannot write {self.path}: it is read-only")
        with atomic_output(self.path) as stream:
            for block in _blocks(lines):
                stream.write(block)
            stream.flush()
            os.fsync(stream.fileno())  # the slow part, so it comes before the last look
            stamp = _stamp_of(os.fstat(stream.fileno()))
            if self._current_stamp() != self._stamp:
                raise _OvertakenError
        self._lines, self._stamp = lines, stamp

    def _current_stamp(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UsageError(f"cannot read {self.path}: {cause_of(error)}") from None
        if not self.path.is_file():
            raise UsageError(f"cannot keep decisions in {self.path}: it is not a file")
        return _stamp_of(status)

    @contextmanager
    def _locked(self) -> Iterator[Callable[[], None]]:
        """Gives what makes a renaming in the folder durable."""
        if sys.platform == "win32":  # which cannot open a folder
            yield lambda: None
            return
        import fcntl

        target = Path(os.path.realpath(self.path))
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            if not self._is_swept:  # of the drafts that a killed workbench left
                for draft in drafts_beside(target):
                    draft.unlink(missing_ok=True)
                self._is_swept = True
            yield lambda: os.fsync(folder)
        finally:
            os.close(folder)


def _stamp_of(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns


def _blocks(lines: list[Line]) -> Iterator[bytearray]:
    block = bytearray()
    for line in lines:
        block += line.data
        if len(block) >= _BLOCK:
            yield block
            block = bytearray()
    yield block
