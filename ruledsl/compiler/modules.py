"""Follows `use`, and gives all the statements of a ruleset in the order in which they take effect."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from msgspec.structs import replace

from ruledsl.compiler.memo import recalled
from ruledsl.compiler.sources import SourceStore, UnreadableError
from ruledsl.diagnostics import Label, Location, Report, Source, listing, nearest
from ruledsl.shipped import SHIPPED, shipped_names
from ruledsl.syntax import tree
from ruledsl.syntax.parser import parse

# Every ruleset has the first; the others come with `coref` and `merge ... by probability`. Its own names hide theirs.
SENTENCE_PRELUDE = SHIPPED + "prelude/sentences.rules"
COREF_PRELUDE = SHIPPED + "prelude/coref.rules"
MERGE_PRELUDE = SHIPPED + "prelude/merge.rules"


class Modules:
    def __init__(self, store: SourceStore, report: Report) -> None:
        self.own_files: set[str] = set()  # the main file, and those that it uses by path
        self._store = store
        self._report = report
        self._seen: set[str] = set()
        self._uses: dict[str, list[tuple[str, tree.Name | None]]] = {}  # by file: each that it uses, and the gate

    @property
    def is_complete(self) -> bool:
        """Whether every declaration could be read, so that names can be checked."""
        return not self._report.is_incomplete

    def statements(self, main: Source) -> list[tree.Statement]:
        statements: list[tree.Statement] = []
        self.own_files.add(main.name)
        open_files = [(main, self._parsed(main))]
        while open_files:
            statement = next(open_files[-1][1], None)
            if statement is None:
                open_files.pop()
            elif not isinstance(statement, tree.Use):
                statements.append(statement)
            elif used := self._used(statement, [source for source, _ in open_files]):
                open_files.append((used, self._parsed(used)))
        gates = self._gates(main.name)
        statements = [
            replace(each, gates=gates[each.at.source.name]) if isinstance(each, tree.Phase) else each
            for each in statements
        ]
        preludes = [SENTENCE_PRELUDE, *[COREF_PRELUDE] * any(isinstance(each, tree.Coref) for each in statements)]
        preludes += [MERGE_PRELUDE] * any(isinstance(each, tree.Merge) and each.method for each in statements)
        return [each for name in preludes for each in self._parsed(self._store.source(name))] + statements

    def _gates(self, main: str) -> dict[str, tuple[tree.Name, ...]]:
        """By file: the types after `where` in the ways that it is used, or none if one of those ways has none."""
        found: dict[str, dict[str, tree.Name | None]] = {}
        pending: list[tuple[str, tree.Name | None]] = [(main, None)]
        while pending:
            name, gate = pending.pop()
            key = gate.text if gate else ""
            if key not in found.setdefault(name, {}):
                found[name][key] = gate
                pending += [(used, own or gate) for used, own in reversed(self._uses.get(name, []))]
        return {name: () if "" in gates else tuple(filter(None, gates.values())) for name, gates in found.items()}

    def _parsed(self, source: Source) -> Iterator[tree.Statement]:
        self._seen.add(source.name)
        return map(own_copy, parsed(source, self._store, self._report))

    def _used(self, use: tree.Use, chain: list[Source]) -> Source | None:
        if isinstance(use.target, tree.String):
            name = self._store.name_beside(use.at.source, use.target.value)
            if use.at.source.name in self.own_files:
                self.own_files.add(name)
        elif shipped := self._store.name_of_shipped(use.target.text):
            name = shipped
        else:
            help = f'the shipped ones are {listing(shipped_names())}; your own file goes in quotes: `use "x.rules"`'
            message = f"no shipped ruleset is named `{use.target.text}`"
            if use.target.text.endswith(".rules"):
                fix = f'"{use.target.text}"'
                self._report.error("unquoted-text", "a file's name needs quotes", use.at, f"write `{fix}`", fix=fix)
            else:
                self._report.unknown("unknown-ruleset", message, use.at, shipped_names(), help)
            self._report.is_incomplete = True
            return None
        if any(source.name == name for source in chain):
            route = " -> ".join([*(source.path for source in chain), self._store.path_of(name)])
            self._report.error(
                "circular-use",
                f"files use each other: {route}",
                use.at,
                "move what they share into a file that both use",
            )
        self._uses.setdefault(use.at.source.name, []).append((name, use.gate))
        if name in self._seen:
            return None
        used = read_named(self._store, name, use.at, self._report)
        self._report.is_incomplete |= used is None
        return used


def parsed(source: Source, store: SourceStore, report: Report) -> list[tree.Statement]:
    return recalled(store.memo, ("tree", source.name), source, lambda: parse(source, report), report)


def own_copy(statement: tree.Statement) -> tree.Statement:
    """`extend` sets the fields of a declaration, and a later compilation may be given the same tree."""
    if isinstance(statement, tree.Private):
        return replace(statement, declaration=replace(statement.declaration))
    return replace(statement) if isinstance(statement, tree.Phase | tree.Define | tree.Template) else statement


def read_named(store: SourceStore, name: str, at: Location, report: Report) -> Source | None:
    """The file that the rules name at `at`, or None and an error."""
    try:
        return store.source(name)
    except UnreadableError as error:
        near = nearest(posixpath.basename(name), store.siblings_of(name), cutoff=0.8)
        help = (
            f"did you mean `{near}`?"
            if near
            else "a path is relative to the file that holds it, and the file must be text"
        )
        report.error("unreadable-file", f"cannot read {store.path_of(name)}: {error}", at, help)
        return None


def is_prelude(source: Source) -> bool:
    return source.name in (SENTENCE_PRELUDE, COREF_PRELUDE, MERGE_PRELUDE)


def first_here(at: Location) -> Label:
    return Label(at, "first here")
