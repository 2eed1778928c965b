"""From a name to its declaration, and to its other uses."""

from __future__ import annotations

from ruledsl.diagnostics import Location
from ruledsl.editing.index import Index, Occurrence, Symbol, index_of
from ruledsl.editing.occurrences import occurrences_in
from ruledsl.session import Build
from ruledsl.syntax import tree


def occurrence_at(build: Build, name: str, offset: int) -> Occurrence | None:
    """The name that the cursor is in, or else just after."""
    touching = [each for each in occurrences_in(index_of(build), name) if each.at.start <= offset <= each.at.end]
    return touching[-1] if touching else None


def occurrences_of(index: Index, symbol: Symbol) -> list[Occurrence]:
    files = [name for name in index.rule_files() if symbol.kind == "file" or symbol.name in index.sources[name].text]
    return [each for name in files for each in occurrences_in(index, name) if each.symbol == symbol]


def references(build: Build, name: str, offset: int) -> list[Occurrence]:
    """Declarations included."""
    found = occurrence_at(build, name, offset)
    return occurrences_of(index_of(build), found.symbol) if found else []


def definitions(build: Build, name: str, offset: int) -> list[Location]:
    """A type or a relation has one for each rule or clause that makes it."""
    found, index = occurrence_at(build, name, offset), index_of(build)
    if found is None:
        return []
    kind, text, owner = found.symbol
    if kind == "file":
        return [Location(build.sources[text], 0, 0)] if text in build.sources else []
    if kind == "type":
        made = [maker.record.name.at for maker in index.makers.get(text, [])]
        return [found.node.at, *made] if found.node else made
    if kind == "relation":
        return [each.name.at for each in index.relations.get(text, [])]
    if found.node and kind != "choice":
        return [found.node.name.at if isinstance(found.node, tree.Capture) else found.node.at]
    same = occurrences_of(index, found.symbol)
    declared = [each.at for each in same if each.declares]
    if not declared and kind == "feature" and isinstance(owner, str):
        source = found.at.source
        listed = index.find(owner, source) if text in index.features(owner, source) else None
        return [listed.at] if listed else []
    return declared or [each.at for each in same[:1] if kind == "variable"]


def definition(build: Build, name: str, offset: int) -> Location | None:
    return next(iter(definitions(build, name, offset)), None)
