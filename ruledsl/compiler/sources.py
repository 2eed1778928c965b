"""Gives the compiler its files, and remembers them for the `.rulec`.

Files are named relative to the main file, so that a compiled ruleset is the same wherever it was compiled.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable
from pathlib import Path

from ruledsl.compiler.memo import Memo, recalled
from ruledsl.diagnostics import Source
from ruledsl.errors import cause_of
from ruledsl.formats.decoding import NotTextError, decode, with_plain_newlines
from ruledsl.formats.workbooks import EXTENSIONS, sheet_as_csv, split_sheet
from ruledsl.limits import how_to_raise
from ruledsl.shipped import SHIPPED, candidate_paths, shipped_file, shipped_path


class UnreadableError(Exception):
    """The message completes "cannot read FILE: "."""


class SourceStore:
    def __init__(self, folder: Path | None, files: dict[str, bytes], most_bytes: int, memo: Memo | None = None) -> None:
        """Reads from `files` first, and then, if there is one, from `folder`."""
        self.files_read: dict[str, bytes] = {}
        self.memo = memo
        self.folder = folder
        self.cause_to_refuse: Callable[[str], str | None] = lambda name: None  # asked before the disk is touched
        self._given = files
        self._on_disk: dict[str, bytes] = {}
        self._bytes_left = most_bytes
        self.sources: dict[str, Source] = {}

    def name_beside(self, source: Source, written: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(source.name), written.replace("\\", "/")))

    def name_of_shipped(self, ruleset: str) -> str | None:
        carried = (SHIPPED + path for path in candidate_paths(ruleset) if SHIPPED + path in self._given)
        installed = shipped_path(ruleset)
        return next(carried, installed and SHIPPED + installed)

    def has_shipped(self, name: str) -> bool:
        return name in self._given or os.path.isfile(shipped_file(name.removeprefix(SHIPPED)))

    def path_of(self, name: str) -> str:
        return name if name.startswith(SHIPPED) or self.folder is None else os.path.normpath(self.folder / name)

    def siblings_of(self, name: str) -> list[str]:
        try:
            return os.listdir(Path(self.path_of(name)).parent) if self.folder and not self.cause_to_refuse(name) else []
        except (OSError, ValueError):
            return []

    def source(self, name: str) -> Source:
        if name not in self.sources:
            data = self.read(split_sheet(name)[0])
            self.sources[name] = recalled(self.memo, ("source", name), data, lambda: self._decoded(name, data))
        return self.sources[name]

    def _decoded(self, name: str, data: bytes) -> Source:
        file, sheet = split_sheet(name)
        try:
            text = sheet_as_csv(data, sheet) if file.lower().endswith(EXTENSIONS) else with_plain_newlines(decode(data))
        except NotTextError as error:
            raise UnreadableError(error) from None
        return Source(name, self.path_of(name), text)

    def read(self, name: str) -> bytes:
        if name not in self.files_read:
            data = self._bytes_of(name)
            self._bytes_left -= len(data)
            if self._bytes_left < 0:
                raise UnreadableError(
                    f"the ruleset's files exceed the limit `source_bytes`; {how_to_raise('source_bytes')}"
                )
            self.files_read[name] = data
        return self.files_read[name]

    def agrees_with(self, earlier: SourceStore) -> bool:
        """Whether each file that the earlier store read is the same in this one."""
        drafts_first = sorted(earlier.files_read, key=lambda name: name not in self._given)
        try:
            return all(self._bytes_of(name) == earlier.files_read[name] for name in drafts_first)
        except UnreadableError:
            return False

    def _bytes_of(self, name: str) -> bytes:
        if name in self._given:
            return self._given[name]
        if name not in self._on_disk:
            self._on_disk[name] = self._read_file(name)
        return self._on_disk[name]

    def _read_file(self, name: str) -> bytes:
        if cause := self.cause_to_refuse(name):
            raise UnreadableError(cause)
        if self.folder is None and not name.startswith(SHIPPED):
            raise UnreadableError("there is no such file")
        file = shipped_file(name.removeprefix(SHIPPED)) if name.startswith(SHIPPED) else Path(self.path_of(name))
        try:
            if not file.is_file():
                raise UnreadableError("it is a folder" if file.is_dir() else "there is no such file")
            with file.open("rb") as stream:
                return stream.read(min(self._bytes_left, file.stat().st_size) + 1)
        except OSError as error:
            raise UnreadableError(cause_of(error)) from None


def as_file(text: str) -> bytes:
    """The byte order mark leaves no doubt about the encoding."""
    return text.removeprefix("\ufeff").encode("utf-8-sig", "replace")
