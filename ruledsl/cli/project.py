"""The project file, which supplies the arguments that a command is not given."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import click
import msgspec

from ruledsl.cli.terminal import show_diagnostics
from ruledsl.errors import UsageError
from ruledsl.formats.decoding import decode
from ruledsl.formats.finding import names_input
from ruledsl.formats.readers.source import InputOptions
from ruledsl.limits import Limits, as_limits
from ruledsl.loading import is_up_to_date, load
from ruledsl.ruleset import Ruleset
from ruledsl.shipped import shipped_by_name

Command = TypeVar("Command", bound=Callable[..., object])


class Project(msgspec.Struct, forbid_unknown_fields=True):
    """Paths are relative to the project file until `find_project` has resolved them."""

    rules: str
    compiled: str | None = None
    input: str | list[str] = []
    input_format: str | None = None
    text_column: str | list[str] = []
    id_column: str | None = None
    gold: str | list[str] = []
    output: str | None = None
    format: str | None = None
    table: str | None = None
    keep: str | list[str] = []
    jobs: int = 1
    limits: dict[str, int | float] = {}

    def inputs(self) -> list[str]:
        return [self.input] if isinstance(self.input, str) else self.input

    def gold_paths(self) -> list[str]:
        return [self.gold] if isinstance(self.gold, str) else self.gold

    def input_options(self, given: InputOptions) -> InputOptions:
        """Its own, and over them those of the command line."""
        columns = [self.text_column] if isinstance(self.text_column, str) else self.text_column
        return InputOptions(
            given.format or self.input_format, given.text_columns or tuple(columns), given.id_column or self.id_column
        )

    def compiled_path(self) -> Path:
        if self.compiled:
            return Path(self.compiled)
        return Path(f"{self.rules}.rulec") if shipped_by_name(self.rules) else Path(self.rules).with_suffix(".rulec")

    def limits_with(self, settings: Sequence[str]) -> Limits:
        """Its own limits, and over them those of `--limit`."""
        pairs = [setting.partition("=") for setting in settings]
        return as_limits(
            self.limits | {name.strip(): value.replace("_", "").replace(",", "") for name, _, value in pairs}
        )

    def open_rules(self, limits: Limits, may_reuse: bool = True) -> Ruleset:
        """With `may_reuse`, the compiled file serves if the rules are unchanged, or were not deployed."""
        if may_reuse and self.compiled:
            compiled, rules = Path(self.compiled), Path(self.rules)
            is_alone = compiled.exists() and not rules.exists() and not shipped_by_name(self.rules)
            if is_alone or is_up_to_date(compiled, rules, limits):
                return load(compiled, limits=limits)
        ruleset = load(self.rules, limits=limits)
        show_diagnostics(ruleset.warnings)
        return ruleset


def project_for(rules: str | None) -> Project:
    """That of the RULES argument alone if there is one, else the nearest project file's."""
    project = Project(rules) if rules else find_project()
    if project is None:
        raise UsageError("no RULES were given, and there is no ruledsl.toml here or above. `ruledsl init` makes one")
    return project


def split_arguments(arguments: Sequence[str]) -> tuple[Project, list[str]]:
    """`[RULES] [INPUT...]`: in a project, a first argument that is plainly not rules is an input."""
    if arguments and not arguments[0].lower().endswith((".rules", ".rulec")) and not shipped_by_name(arguments[0]):
        project = find_project() if names_input(arguments[0]) else None
        if project:
            return msgspec.structs.replace(project, output=None), list(arguments)
    project = project_for(arguments[0] if arguments else None)
    return project, inputs_for(arguments[1:], project)


def inputs_for(given: Sequence[str], project: Project | None) -> list[str]:
    """Those that were given, or else the project's."""
    inputs = list(given) or (project.inputs() if project else [])
    if not inputs:
        raise UsageError("no INPUT was given: name a file, a folder, or `-` for standard input")
    return inputs


def find_project(start: Path | None = None) -> Project | None:
    file = project_file(start)
    return _read(file) if file else None


def project_file(start: Path | None = None) -> Path | None:
    start = start or Path.cwd()
    for folder in (start, *start.parents):
        for name in ("ruledsl.toml", "pyproject.toml"):
            if (folder / name).is_file() and _read(file := Path(os.path.relpath(folder / name))):
                return file
    return None


def limit_option(command: Command) -> Command:
    help = "Raise or lower a limit, as in facts=5000000. May be repeated."
    return click.option("--limit", "limit_settings", metavar="NAME=N", multiple=True, help=help)(command)


def _read(file: Path) -> Project | None:
    try:
        settings = msgspec.toml.decode(decode(file.read_bytes()))
        if file.name == "pyproject.toml" and (settings := settings.get("tool", {}).get("ruledsl")) is None:
            return None
        project = msgspec.convert(settings, Project)
    except msgspec.ValidationError as error:
        raise UsageError(f"{file}: {error}. The settings are {', '.join(Project.__struct_fields__)}") from None
    except ValueError as error:
        raise UsageError(f"cannot read {file}: {error}") from None

    def beside(path: str) -> str:
        return path if path == "-" else os.path.normpath(file.parent / path)

    project.compiled = beside(str(project.compiled_path()))
    project.rules = project.rules if shipped_by_name(project.rules) else beside(project.rules)
    project.input = [beside(path) for path in project.inputs()]
    project.gold = [beside(path) for path in project.gold_paths()]
    project.output = project.output and beside(project.output)
    return project
