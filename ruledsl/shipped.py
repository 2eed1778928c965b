"""Finds the rulesets that come with the package."""

import os
import re
from importlib import import_module
from pathlib import Path

# How the names of shipped files begin, in messages and compiled rulesets.
SHIPPED = "<ruledsl>/"


def shipped_file(path: str) -> Path:
    return Path(import_module("ruledsl.rulesets").__path__[0], path)


def precompiled_file(path: str) -> Path:
    """Only the build writes there. Beside its source, a file could be left over from `ruledsl compile`."""
    return shipped_file(f"compiled/{path}").with_suffix(".rulec")


def shipped_path(name: str) -> str | None:
    """`business` is `business/main.rules`, and `std.names.lists` would be `std/names/lists.rules`."""
    if re.fullmatch(r"\w{1,50}(\.\w{1,50}){0,5}", name):
        for path in candidate_paths(name):
            if shipped_file(path).is_file():
                return path
    return None


def shipped_by_name(rules: object) -> str | None:
    """The path of the shipped ruleset that a user means. A file of that name comes first."""
    return shipped_path(rules) if isinstance(rules, str) and not os.path.isfile(rules) else None


def candidate_paths(name: str) -> list[str]:
    stem = name.replace(".", "/")
    return [f"{stem}.rules", f"{stem}/main.rules"]


def shipped_names() -> list[str]:
    root = shipped_file("")
    return sorted(file.parent.name for file in root.glob("*/main.rules")) + sorted(
        f"std.{file.parent.name}" for file in root.glob("std/*/main.rules")
    )
