"""Finds the ruleset that a file is a part of, and keeps its build current."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ruledsl.editing.index import index_of
from ruledsl.editing.occurrences import occurrences_in
from ruledsl.limits import Limits
from ruledsl.lsp.files import Files, is_rules, stamp
from ruledsl.session import Build, Session

ProjectFinder = Callable[[Path], tuple[Path, Limits] | None]  # from a folder to its project's main file and limits

_PROJECT_FILES = ("ruledsl.toml", "pyproject.toml")
_MAIN = "main.rules"


class OpenRuleset:
    def __init__(self, main: Path, limits: Limits, files: Files) -> None:
        self.main = main
        self.session = Session(main, limits)
        self._files = files
        self._paths: dict[str, Path] = {}  # of the files that it reads, or tried to
        self._states: dict[str, object] = {}
        self._build: Build | None = None

    def build(self) -> Build:
        """Compiles again only if a file has changed."""
        if self._build is None:
            self._paths = {self.session.name_of(path): path for path in self._files.reached_from(self.main)}
            self._paths[self.session.main] = self.main
        while self._build is None or self._states != self._states_now():
            self._states = self._states_now()
            self._build = self.compile({})
            self._note_files(self._build)
        return self._build

    def compile(self, changed: dict[str, str]) -> Build:
        drafts = {name: state for name, state in self._states.items() if isinstance(state, str)}
        return self.session.compile(drafts | changed)

    def path_of(self, name: str) -> Path:
        return Path(os.path.abspath(self.session.path_of(name)))

    def name_of(self, path: Path) -> str:
        sources = self.build().sources
        known = (name for name, each in self._paths.items() if each == path and name in sources)
        return next(known, None) or self.session.name_of(path)

    def _states_now(self) -> dict[str, object]:
        return {name: self._files.state(path) for name, path in self._paths.items()}

    def _note_files(self, build: Build) -> None:
        """A file that was read from disk but is open makes the states differ, so that `build` goes round again."""
        names = {*build.store.files_read, *build.own_files}
        for name in {each.at.source.name for each in build.diagnostics if each.code == "unreadable-file"}:
            names.update(
                each.symbol.name for each in occurrences_in(index_of(build), name) if each.symbol.kind == "file"
            )
        for name in names - self._paths.keys():
            path = self._paths[name] = self.path_of(name)
            self._states[name] = stamp(path)


class Rulesets:
    def __init__(self, files: Files, find_project: ProjectFinder) -> None:
        self._files = files
        self._find_project = find_project
        self._projects: dict[Path, tuple[object, tuple[Path, Limits] | None]] = {}
        self._open: dict[Path, OpenRuleset] = {}

    def of(self, path: Path) -> OpenRuleset | None:
        """The one that the file is checked through. A list that no rules name has none."""
        main = self._main_of(path, self._users())
        return self._opened(main) if main else None

    def of_open_files(self) -> list[OpenRuleset]:
        """The others are forgotten."""
        users = self._users()
        mains = filter(None, (self._main_of(path, users) for path in self._files.buffers))
        self._open = {main: self._opened(main) for main in mains}
        return list(self._open.values())

    def all_with(self, path: Path) -> list[OpenRuleset]:
        """Every ruleset that the file is a part of."""
        users = self._users()
        return [self._opened(each) for each in _above(path, users, lambda _: False) if not users[each]]

    def _opened(self, main: Path) -> OpenRuleset:
        project = self._project(main.parent)
        limits = project[1] if project else Limits()
        if main not in self._open or self._open[main].session.limits != limits:
            self._open[main] = OpenRuleset(main, limits, self._files)
        return self._open[main]

    def _main_of(self, path: Path, users: dict[Path, list[Path]]) -> Path | None:
        """The project's main file if it leads here, else the nearest `main.rules` that does, else the topmost user."""
        project = self._project(path.parent)
        if project and path in self._files.reached_from(project[0]):
            return project[0]
        above = _above(path, users, lambda each: each.name == _MAIN)
        mains = [each for each in above if each.name == _MAIN] or [each for each in above if not users[each]]
        buffer = self._files.buffers.get(path)
        is_ruleset = buffer.is_rules if buffer else is_rules(path.name)
        if mains and mains[0] != path:
            return mains[0]
        return path if is_ruleset else above[-1] if len(above) > 1 else None

    def _users(self) -> dict[Path, list[Path]]:
        users: dict[Path, list[Path]] = defaultdict(list)
        pending = sorted(self._files.all_rules())
        seen = set(pending)
        for user in pending:
            for path in sorted(self._files.read(user).named - {user}):
                users[path].append(user)
                if is_rules(path.name) and path not in seen:
                    seen.add(path)
                    pending.append(path)
        return users

    def _project(self, folder: Path) -> tuple[Path, Limits] | None:
        stamps = [stamp(each / name) for each in (folder, *folder.parents) for name in _PROJECT_FILES]
        if folder not in self._projects or self._projects[folder][0] != stamps:
            self._projects[folder] = stamps, self._find_project(folder)
        return self._projects[folder][1]


def _above(path: Path, users: dict[Path, list[Path]], is_last: Callable[[Path], bool]) -> list[Path]:
    """The file and those that use it, directly or not, the nearest first."""
    found = [path]
    for each in found:
        found += [] if is_last(each) else [user for user in users[each] if user not in found]
    return found
