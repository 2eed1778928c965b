"""Renames a name everywhere that it means the same thing.

The renamed rules are compiled before they are offered. If any name in them then means something else than it did, as
when the new name is taken or hides another, the rename is refused.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from ruledsl.diagnostics import Location
from ruledsl.editing.index import Index, Occurrence, Symbol, index_of
from ruledsl.editing.navigation import occurrence_at, occurrences_of
from ruledsl.editing.occurrences import occurrences_in
from ruledsl.errors import UsageError
from ruledsl.session import Build
from ruledsl.shipped import SHIPPED
from ruledsl.syntax import tree

_NAME = re.compile(r"[^\W\d]\w*")
_FIXED = {
    "built-in": "it is built in",
    "built-in function": "it is built in",
    "file": "it names a file",
    "feature": "features also come from list files and callers, where a rename cannot follow",
    "choice": "a set fill may also be computed or read from a list, where a rename cannot follow",
}


class RenameError(UsageError):
    def __init__(self, found: Occurrence, cause: str) -> None:
        super().__init__(f"cannot rename `{found.at.text}`: {cause}")


class Edit(NamedTuple):
    at: Location
    text: str


def renamable(build: Build, name: str, offset: int) -> Occurrence | None:
    """The name at the cursor, if there is one. Raises RenameError if it must stay as it is."""
    if (found := occurrence_at(build, name, offset)) is None:
        return None
    if found.symbol.kind in _FIXED:
        raise RenameError(found, _FIXED[found.symbol.kind])
    same = occurrences_of(index_of(build), found.symbol)
    shipped = [each for each in same if each.at.source.name.startswith(SHIPPED)]
    if shipped:
        first = max(shipped, key=lambda each: each.declares)
        raise RenameError(found, f"it belongs to the shipped file {first.at.source.name}")
    if found.symbol.kind != "variable" and not any(each.declares for each in same):
        raise RenameError(found, "these rules do not declare it")
    if _is_linked(build, found.symbol) and found.symbol.name in _known_to_coref(build):
        raise RenameError(found, "`coref` knows by this name which pronouns and nouns stand for the type")
    return found


def rename(build: Build, name: str, offset: int, new: str, compile: Callable[[dict[str, str]], Build]) -> list[Edit]:
    """`compile` builds the ruleset with the given texts in place of those files'."""
    if (found := renamable(build, name, offset)) is None:
        raise UsageError("there is no name here to rename")
    index, new = index_of(build), _spelt(found, new)
    if new == found.symbol.name:
        return []
    _require_readable(build, found)
    edits = [_edit(index, each, new) for each in occurrences_of(index, found.symbol)]
    after = compile(applied(edits))
    _require_same_meanings(index, index_of(after), found, new)
    known = Counter(each.code for each in build.diagnostics)
    for each in after.diagnostics:
        known[each.code] -= 1
        if each.severity == "error" and known[each.code] < 0:
            raise RenameError(found, f"with the name `{new}`, {each.message}")
    return edits


def caution(build: Build, symbol: Symbol) -> str | None:
    """What else changes with the name."""
    if _is_linked(build, symbol):
        return f"`coref` takes a type's name as a noun for it. To keep `{symbol.name}` as one, give the option `nouns`."
    return None


def applied(edits: list[Edit]) -> dict[str, str]:
    """The new text of each file that the edits change."""
    parts: defaultdict[str, list[str]] = defaultdict(list)
    done: dict[str, Location] = {}
    for at, text in sorted(edits, key=lambda edit: edit.at.start):
        name = at.source.name
        parts[name] += [at.source.text[done[name].end if name in done else 0 : at.start], text]
        done[name] = at
    return {name: "".join(parts[name]) + last.source.text[last.end :] for name, last in done.items()}


def _is_linked(build: Build, symbol: Symbol) -> bool:
    stages = (each for each in build.statements if isinstance(each, tree.Coref | tree.ExtendCoref))
    return symbol.kind == "type" and any(name.text == symbol.name for each in stages for name in each.types)


def _known_to_coref(build: Build) -> set[str]:
    """The types that the prelude's lists name."""
    if build.context is None:
        return set()
    people, nouns = map(build.context.gazetteers.from_prelude, ("@PersonType", "@TypeNoun"))
    shipped = [each for each in nouns.listings if each.source.name.startswith(SHIPPED)]
    described = [str(features.get("type", "")).split() for each in shipped for features in each.features]
    return {text for text, _ in people.entries()}.union(*described)


def _spelt(found: Occurrence, new: str) -> str:
    """A list's name may be given with or without its `@`."""
    kind = found.symbol.kind
    word = new.strip().removeprefix("@" * (kind == "list"))
    if not _NAME.fullmatch(word):
        raise RenameError(found, f"`{new}` is not a name: use letters, digits and `_`, and no digit first")
    if kind == "variable" and (word == "_" or not (word[0].isupper() or word[0] == "_")):
        raise RenameError(found, "a variable starts with a capital or `_`, and is not `_` alone")
    return "@" * (kind == "list") + word


def _require_readable(build: Build, found: Occurrence) -> None:
    """A use in a part that the parser left out would keep the old name."""
    index, word = index_of(build), re.compile(rf"(?<![\w@]){found.symbol.name}\b")
    is_local = found.symbol.kind in ("variable", "parameter")
    if build.context is None and not is_local:
        raise RenameError(found, "some of the rules cannot be read; mend their errors first")
    for name in {each.at.source.name for each in build.diagnostics if each.severity == "error"} & {*index.rule_files()}:
        if word.search(index.sources[name].text) and (fault := index.syntax_error(name)):
            raise RenameError(found, f"mend the syntax error at {fault} first")


def _edit(index: Index, occurrence: Occurrence, new: str) -> Edit:
    """`{buyer}` names both a slot and a capture, and only one of them changes."""
    at, old = occurrence.at, occurrence.symbol.name
    here = [each for each in occurrences_in(index, at.source.name) if each.at.start == at.start]
    return Edit(at, new if len(here) == 1 else f"{new} = {old}" if here[0] is occurrence else f"{old} = {new}")


def _require_same_meanings(before: Index, after: Index, found: Occurrence, new: str) -> None:
    pairing: dict[Symbol, Symbol] = {}
    sources: dict[Symbol, Occurrence] = {}
    for name in before.rule_files():
        if found.symbol.name not in before.sources[name].text and new not in before.sources[name].text:
            continue
        old_ones, new_ones = occurrences_in(before, name), occurrences_in(after, name)
        if len(old_ones) != len(new_ones):
            raise RenameError(found, f"`{new}` already means something else there")
        for old, renamed in zip(old_ones, new_ones, strict=True):
            if renamed.symbol.name != new:
                continue
            first = sources.setdefault(renamed.symbol, old)
            if first.symbol != old.symbol:
                rival = old if first.symbol == found.symbol else first
                raise RenameError(found, f"`{new}` is already the name of the {rival.symbol.kind} at {rival.at}")
            if (
                old.symbol.kind != renamed.symbol.kind
                or pairing.setdefault(old.symbol, renamed.symbol) != renamed.symbol
            ):
                raise RenameError(found, f"`{new}` would name a {renamed.symbol.kind} at {old.at}")
