"""Compiles one ruleset again and again while it is being edited."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from ruledsl.collector import collector_paused
from ruledsl.compiler.context import Context
from ruledsl.compiler.driver import Compilation, attempt_ruleset, deep_stack
from ruledsl.compiler.memo import Memo
from ruledsl.compiler.modules import parsed
from ruledsl.compiler.sources import SourceStore, as_file
from ruledsl.diagnostics import Diagnostic, Report, Source
from ruledsl.limits import Limits
from ruledsl.loading import as_ruleset
from ruledsl.ruleset import Ruleset
from ruledsl.shipped import SHIPPED, shipped_by_name, shipped_file
from ruledsl.syntax import tree

_RECENT_BUILDS = 2  # the saved rules and a draft


class Build:
    """What one state of the files gave. Nothing in it may be changed."""

    def __init__(self, main: str, store: SourceStore, compilation: Compilation, limits: Limits) -> None:
        self.ruleset: Ruleset | None = as_ruleset(compilation, main, store, {}, limits) if compilation.program else None
        self.diagnostics: list[Diagnostic] = compilation.diagnostics
        self.sources: dict[str, Source] = store.sources
        self.own_files: set[str] = compilation.own_files
        self.statements: list[tree.Statement] = compilation.statements
        self.context: Context | None = compilation.context
        self.store = store

    def parsed(self, name: str) -> list[tree.Statement]:
        """One file's statements as they are written, `use` included."""
        with deep_stack():
            return parsed(self.sources[name], self.store, Report()) if name in self.sources else []


class Session:
    """`rules` is a `.rules` file or the name of a shipped ruleset. Threads may share a session."""

    def __init__(self, rules: str | os.PathLike[str], limits: Limits | None = None) -> None:
        shipped = shipped_by_name(rules)
        self.main = SHIPPED + shipped if shipped else Path(rules).name
        self.folder = None if shipped else Path(rules).parent
        self.limits = limits or Limits()
        self.cause_to_refuse: Callable[[str], str | None] = lambda name: None  # why a file may not be read
        self._memo = Memo()
        self._lock = threading.Lock()
        self._recent: list[Build] = []  # of those without errors, the latest first
        self._saved: list[Build] = []  # the latest of them that had no drafts: an editor compares its draft with it

    def path_of(self, name: str) -> Path:
        if name.startswith(SHIPPED):
            return shipped_file(name.removeprefix(SHIPPED))
        return Path(os.path.normpath((self.folder or Path()) / name))

    def name_of(self, path: str | os.PathLike[str]) -> str:
        file, shipped = Path(os.path.abspath(path)), shipped_file("")
        if file.is_relative_to(shipped) and not (self.folder and file.is_relative_to(os.path.abspath(self.folder))):
            return SHIPPED + file.relative_to(shipped).as_posix()
        return Path(os.path.relpath(file, self.folder or Path())).as_posix()

    def compile(self, drafts: Mapping[str, str] | None = None) -> Build:
        """`drafts` has the unsaved text of files, by their names. The other files are read as they are now."""
        files = {name: as_file(text) for name, text in (drafts or {}).items()}
        store = SourceStore(self.folder, files, self.limits.source_bytes, self._memo)
        store.cause_to_refuse = self.cause_to_refuse
        with self._lock, collector_paused():
            build = next((each for each in self._recent + self._saved if store.agrees_with(each.store)), None)
            if build is None:
                build = Build(self.main, store, attempt_ruleset(store, self.main, self.limits), self.limits)
                if build.ruleset and self._recent and self._recent[0].ruleset:
                    build.ruleset.take_over(self._recent[0].ruleset)
            if build.ruleset:
                self._recent = [build, *[each for each in self._recent if each is not build]][:_RECENT_BUILDS]
                self._saved = self._saved if files else [build]
            return build
