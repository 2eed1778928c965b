"""The files that the editor has open, and the files of rules around them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from ruledsl.compiler.driver import deep_stack
from ruledsl.compiler.sources import SourceStore, UnreadableError
from ruledsl.diagnostics import Report, Source
from ruledsl.editing.outline import Heading, outline
from ruledsl.editing.passages import layout_of
from ruledsl.errors import CompileError
from ruledsl.formats.decoding import with_plain_newlines
from ruledsl.limits import Limits
from ruledsl.lsp.positions import BOM
from ruledsl.syntax.parser import parse

_MOST_FOLDERS = 5_000  # searched in each of the editor's folders
_LEVELS_ABOVE = 3  # searched for a file's users, besides the editor's folders
_NOT_SEARCHED = re.compile(r"\..*|node_modules|site-packages|__pycache__")

Stamp = tuple[int, ...] | None


@dataclass
class Buffer:
    uri: str
    path: Path  # made up, if it was never saved
    text: str  # as the editor has it
    version: int
    is_rules: bool


class RulesFile:
    """One state of a file, read by itself."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.source = Source(path.name, str(path), text)

    @cached_property
    def named(self) -> set[Path]:
        """The files that it names by path."""
        tokens = [token for passage in layout_of(self.source.text).passages for token in passage.tokens]
        quoted = [each for each in tokens if each.before and each.before.text in ("use", "from", "model")]
        written = [each.text.strip('"').replace("\\\\", "/") for each in quoted if each.text[0] == '"']
        return {Path(os.path.normpath(self.path.parent / each)) for each in written}

    @cached_property
    def headings(self) -> list[Heading]:
        with deep_stack(), suppress(CompileError, RecursionError):
            return outline(parse(self.source, Report()))
        return []


class Files:
    def __init__(self) -> None:
        self.folders: list[Path] = []
        self.buffers: dict[Path, Buffer] = {}
        self._found: set[Path] | None = None
        self._read: dict[Path, tuple[Stamp | str, RulesFile]] = {}

    def state(self, path: Path) -> Stamp | str:
        """Differs whenever the file's content may."""
        return self.buffers[path].text if path in self.buffers else stamp(path)

    def read(self, path: Path) -> RulesFile:
        state = self.state(path)
        if path not in self._read or self._read[path][0] != state:
            text = with_plain_newlines(state.removeprefix(BOM)) if isinstance(state, str) else _text_on_disk(path)
            self._read[path] = state, RulesFile(path, text)
        return self._read[path][1]

    def search_again(self) -> None:
        self._found = None

    def all_rules(self) -> set[Path]:
        """Those that are open, in the editor's folders, or beside or above an open file."""
        if self._found is None:
            self._found = {path for folder in self.folders for path in _rules_below(folder)}
        near = {folder for path in self.buffers for folder in islice(path.parents, _LEVELS_ABOVE + 1)}
        found = self._found | {path for path, buffer in self.buffers.items() if buffer.is_rules}
        for folder in near:
            with suppress(OSError, ValueError):
                found.update(folder / name for name in os.listdir(folder) if is_rules(name))
        return found

    def reached_from(self, main: Path) -> set[Path]:
        """Itself, and all that it names by path, directly or not."""
        pending, reached = [main], {main}
        for path in pending:
            fresh = self.read(path).named - reached
            reached |= fresh
            pending += [each for each in fresh if is_rules(each.name)]
        return reached


def is_rules(name: str) -> bool:
    return name.lower().endswith(".rules")


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _text_on_disk(path: Path) -> str:
    """A file that cannot be read names nothing. The compiler says why, to the file that uses it."""
    try:
        return SourceStore(path.parent, {}, Limits().source_bytes).source(path.name).text
    except (UnreadableError, ValueError):
        return ""


def _rules_below(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in islice(os.walk(top), _MOST_FOLDERS):
        subfolders[:] = sorted(name for name in subfolders if not _NOT_SEARCHED.fullmatch(name))
        yield from (Path(folder, name) for name in names if is_rules(name))
