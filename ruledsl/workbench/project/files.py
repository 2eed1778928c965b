"""Reads and saves the files of the rules."""

from __future__ import annotations

import hashlib
import os
import posixpath
import re
import threading
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec
from rapidfuzz.distance import Levenshtein

from ruledsl.errors import UsageError, cause_of
from ruledsl.formats.atomic import atomic_output
from ruledsl.formats.decoding import NotTextError, decode, encoding_of, with_plain_newlines
from ruledsl.formats.encoding import encoded_like
from ruledsl.formats.workbooks import EXTENSIONS, split_sheet
from ruledsl.session import Session
from ruledsl.shipped import SHIPPED
from ruledsl.workbench.errors import ConflictError, RefusedError
from ruledsl.workbench.project.fence import Fence, is_shipped

MOST_FILE_BYTES = 20_000_000
_EDITED = (".rules", ".txt", ".csv", ".tsv")


class File(msgspec.Struct):
    name: str
    text: str  # with plain line ends
    version: str  # what a save must quote
    read_only: str | None  # why it cannot be saved


class Files:
    """Names are as in `Session`. Only `.rules` files, and files that the rules have named, can be opened."""

    def __init__(self, session: Session, fence: Fence) -> None:
        self._session = session
        self._fence = fence
        self._named = set(fence.named_at_start)
        self._saving = threading.Lock()
        self._versions: dict[str, tuple[object, str]] = {}

    def admit(self, names: Iterable[str]) -> None:
        """The compiler has read these."""
        self._named.update(names)

    def read(self, name: str) -> File:
        data = self._bytes_of(name)
        if data is None:
            raise UsageError(f"cannot read {name}: there is no such file")
        return self._as_file(name, data)

    def version_of(self, name: str) -> str | None:
        """None if it is gone. The file is read again only if it shows signs of a change."""
        try:
            status = self._path_of(name).stat()
        except OSError:
            return None
        signs = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if name not in self._versions or self._versions[name][0] != signs:
            self._versions[name] = signs, _version(self._bytes_of(name) or b"")
        return self._versions[name][1]

    def save(self, name: str, text: str, version: str | None) -> File:
        """`version` is that of the file from which the text was edited, or None to make a new file."""
        path = self._path_of(name)
        if cause := self.why_read_only(name):
            raise RefusedError(f"cannot save {name}: {cause}")
        with self._saving:
            earlier, text = self._unchanged(name, version), with_plain_newlines(text).removeprefix("\ufeff")
            if earlier is not None and (same := self._as_file(name, earlier)).text == text:
                return same
            data = _encoded(name, text, earlier or b"")
            if len(data) > MOST_FILE_BYTES:
                raise UsageError(f"{name} was not saved: the workbench edits at most {MOST_FILE_BYTES:,} bytes")
            saved = self._as_file(name, data)
            with atomic_output(path) as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
                self._unchanged(name, version)  # again, since writing takes far longer than the renaming that follows
        return saved

    def why_read_only(self, name: str) -> str | None:
        path = self._session.path_of(name)
        if is_shipped(name, self._session):
            return (
                "it comes with ruledsl. Try changes here, and keep them in a .rules file of your own "
                "that has `use` for this ruleset, and then `extend`, `disable` or new phases"
            )
        if name != self._session.main and not name.lower().endswith(_EDITED):
            return f"the workbench saves only {', '.join(_EDITED)} files"
        return "its permissions forbid writing" if os.path.exists(path) and not os.access(path, os.W_OK) else None

    def _path_of(self, name: str) -> Path:
        if cause := self._fence.cause_to_refuse(name):
            raise RefusedError(f"cannot open {name}: {cause}")
        is_plain = name == posixpath.normpath(name) and not Path(name).anchor and ".." not in Path(name).parts
        if name not in self._named and not (is_plain and (name.endswith(".rules") or name.startswith(SHIPPED))):
            raise RefusedError(f"cannot open {name}: it is not a file of these rules")
        return self._session.path_of(name)

    def _bytes_of(self, name: str) -> bytes | None:
        path = self._path_of(name)
        if split_sheet(name)[0].lower().endswith(EXTENSIONS):
            raise UsageError(f"{name} is a workbook: edit it in a spreadsheet program")
        try:
            if not os.path.exists(path):
                return None
            if not path.is_file():
                raise UsageError(f"cannot read {name}: it is not a file")
            if path.stat().st_size > MOST_FILE_BYTES:
                raise UsageError(f"{name} has more than {MOST_FILE_BYTES:,} bytes, which is too large to edit here")
            return path.read_bytes()
        except OSError as error:
            raise UsageError(f"cannot read {name}: {cause_of(error)}") from None

    def _as_file(self, name: str, data: bytes) -> File:
        try:
            return File(name, with_plain_newlines(decode(data)), _version(data), self.why_read_only(name))
        except NotTextError as error:
            raise UsageError(f"cannot use {name}: {error}") from None

    def _unchanged(self, name: str, version: str | None) -> bytes | None:
        data = self._bytes_of(name)
        if data is None and version is not None:
            raise ConflictError(f"{name} was not saved: it has been removed from the disk")
        if data is not None and _version(data) != version:
            raise ConflictError(f"{name} was not saved: it has changed on disk", self._as_file(name, data))
        return data


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _encoded(name: str, text: str, earlier: bytes) -> bytes:
    """In the encoding of the earlier file, and with its line ends."""
    try:
        return encoded_like(earlier, _with_line_ends(text, decode(earlier)))
    except UnicodeEncodeError as error:
        raise UsageError(
            f"{name} was not saved: its encoding, {encoding_of(earlier)}, has no `{error.object[error.start]}`. "
            "Remove that, or convert the file to UTF-8"
        ) from None


def _with_line_ends(text: str, earlier: str) -> str:
    """Where the file mixes them, a line that it already had keeps its own, and the others get the commonest."""
    pieces = re.split(r"(\r\n?|\n)", earlier)
    old_lines, old_ends = pieces[:-1:2], pieces[1::2]
    counts = Counter(old_ends)
    *lines, rest = text.split("\n")
    ends = [max(counts, key=counts.__getitem__, default="\n")] * len(lines)
    if set(counts) == {"\r\n", "\n"}:  # a lone \r could join with the next line's \n
        for old, new, size in Levenshtein.editops(old_lines, lines, score_hint=64).as_matching_blocks():
            ends[new : new + size] = old_ends[old : old + size]
    return "".join(map(str.__add__, lines, ends)) + rest
