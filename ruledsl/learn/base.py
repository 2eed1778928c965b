"""The ruleset that learned rules build on."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from ruledsl.errors import UsageError
from ruledsl.limits import Limits
from ruledsl.loading import compile_sources, load
from ruledsl.ruleset import Functions, Ruleset
from ruledsl.shipped import shipped_by_name

BaseRules: TypeAlias = str | os.PathLike[str] | Ruleset | None

DRAFT = "(learned).rules"  # the name of learned rules that are not saved


class Base:
    def __init__(self, rules: BaseRules, functions: Functions | None, limits: Limits) -> None:
        """`rules` is a .rules file, a shipped name, or rules that are being edited. With None, a method has its own."""
        self._loaded = rules if isinstance(rules, Ruleset) else None
        self._carried = rules.sources() if isinstance(rules, Ruleset) else None
        self.name = None if rules is None or isinstance(rules, Ruleset) else os.fspath(rules)
        self.limits = limits
        is_shipped = self.name is None or shipped_by_name(self.name) is not None
        self.file = None if is_shipped else Path(self.name or "").resolve()
        self._functions = functions
        if self.file is not None and self.file.suffix.lower() == ".rulec":
            raise UsageError(f"learned rules cannot `use` the compiled {self.name}: name its .rules file")

    def load(self) -> Ruleset | None:
        if self._loaded is None and self.name is not None:
            self._loaded = load(self.name, functions=self._functions, limits=self.limits)
        return self._loaded

    def files(self) -> list[Path]:
        """Its own, and those that it uses."""
        rules = None if self.file is None else self.load()
        return [self.file.parent / name for name in rules.sources().files] if self.file and rules else []

    def use(self, folder: Path | None = None) -> str:
        """The statement that takes it in, for a file in this folder or else for `compile`. Empty if there is none."""
        if self._carried:
            return f"use {quoted(self._carried.main)}"
        if self.file is None:
            return f"use {self.name}" if self.name else ""
        path = self.file.name if folder is None else os.path.relpath(self.file, folder.resolve())
        return f"use {quoted(Path(path).as_posix())}"

    def compile(self, files: Mapping[str, str]) -> Ruleset:
        """`files` has `DRAFT`, and whatever that names besides the base."""
        sources = {name: text.encode() for name, text in files.items()}
        if self._carried:
            return compile_sources(DRAFT, None, self._carried.files | sources, self._functions, self.limits)
        folder = Path() if self.file is None else self.file.parent
        return compile_sources(DRAFT, folder, sources, self._functions, self.limits)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
