"""Which files belong to the project."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from ruledsl.compiler.driver import deep_stack
from ruledsl.compiler.sources import SourceStore, UnreadableError
from ruledsl.diagnostics import Report
from ruledsl.errors import CompileError
from ruledsl.formats.workbooks import split_sheet
from ruledsl.session import Session
from ruledsl.shipped import SHIPPED, shipped_file
from ruledsl.syntax import tree
from ruledsl.syntax.parser import parse

OUTSIDE = (
    "the workbench opens only the project's files; "
    "to use one from elsewhere, name it in the saved rules and start the workbench again"
)


class Fence:
    """Inside are shipped files, the project's folder but for hidden files, and what the rules named at the start.

    That last set never grows, or saving a `use` would open any file. A fence can be pickled.
    """

    def __init__(self, session: Session, root: Path | None) -> None:
        self._folder = session.folder
        self._root = root and _real(root)
        self.named_at_start = set(_named_files(session))
        self._named_paths = {_real(session.path_of(name)) for name in self.named_at_start}

    def cause_to_refuse(self, name: str) -> str | None:
        return None if "\0" not in name and self._holds(name) else OUTSIDE

    def _holds(self, name: str) -> bool:
        if name.startswith(SHIPPED):
            return ".." not in Path(name).parts and not Path(name.removeprefix(SHIPPED)).anchor
        if self._folder is None or self._root is None:
            return False
        path = _real(Path(os.path.normpath(self._folder / name)))
        if path in self._named_paths:
            return True
        return path.is_relative_to(self._root) and not any(
            part.startswith(".") for part in path.relative_to(self._root).parts
        )


def is_shipped(name: str, session: Session) -> bool:
    """By its name, or through a link or a path, unless the rules themselves were opened there by their path."""
    shipped = _real(shipped_file(""))
    is_own = session.folder is not None and _real(session.folder).is_relative_to(shipped)
    return name.startswith(SHIPPED) or (_real(session.path_of(name)).is_relative_to(shipped) and not is_own)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _named_files(session: Session) -> Iterator[str]:
    """Found by parsing alone, so that a fault in the rules hides none of them."""
    store = SourceStore(session.folder, {}, session.limits.source_bytes)
    pending, seen = [session.main] * bool(session.folder), set()
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        yield name
        try:
            source = store.source(name)
            with deep_stack():
                statements = parse(source, Report())
        except (UnreadableError, RecursionError, CompileError):
            continue
        for statement in statements:
            for file in _files_in(statement):
                if "\0" in file.value:
                    continue
                if isinstance(statement, tree.Use):
                    pending.append(store.name_beside(source, file.value))
                else:
                    yield split_sheet(store.name_beside(source, file.value))[0]


def _files_in(statement: tree.Statement) -> list[tree.String]:
    holders = [statement, *statement.options] if isinstance(statement, tree.Coref | tree.ExtendCoref) else [statement]
    fields = [getattr(holder, field, None) for holder in holders for field in ("target", "entries", "file")]
    return [each for each in fields if isinstance(each, tree.String)]
