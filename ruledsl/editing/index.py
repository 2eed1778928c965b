"""What a build declares and makes, for looking names up. It works on rules with errors too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, ref

from ruledsl.compiler.driver import deep_stack
from ruledsl.compiler.features import BUILT_IN_ATTRIBUTES
from ruledsl.compiler.gazetteers import EntryList
from ruledsl.compiler.modules import is_prelude, own_copy
from ruledsl.compiler.symbols import SHAPES, Declared, Symbols
from ruledsl.diagnostics import Location, Report, Source
from ruledsl.errors import CompileError
from ruledsl.program.expressions import TOKEN_FEATURES
from ruledsl.session import Build
from ruledsl.syntax import tree
from ruledsl.syntax.parser import parse

_indexes: WeakKeyDictionary[Build, Index] = WeakKeyDictionary()


class Symbol(NamedTuple):
    """Two names mean the same thing if their symbols are equal. `owner` tells apart those of one kind and spelling."""

    kind: str
    name: str
    owner: Hashable = None


class Occurrence(NamedTuple):
    symbol: Symbol
    at: Location
    declares: bool
    node: tree.Node | None = None  # what it is known to name: a declaration, a slot or a rule


class Maker(NamedTuple):
    """An action that makes an annotation or a template."""

    phase: tree.Phase
    rule: tree.Rule
    record: tree.Record


class _Silent(Report):
    def error(self, *arguments: Any, **options: Any) -> None:
        pass


def index_of(build: Build) -> Index:
    if build not in _indexes:
        _indexes[build] = Index(build)
    return _indexes[build]


class Index:
    def __init__(self, build: Build) -> None:
        self.sources, self.store, self.statements = build.sources, build.store, build.statements
        self.symbols = (
            build.context.symbols if build.context else Symbols([*map(own_copy, build.statements)], _Silent())
        )
        self.lists: dict[Location, EntryList] = build.context.gazetteers.lists if build.context else {}
        self.occurrences: dict[str, list[Occurrence]] = {}  # by file, as they are asked for
        self._rule_files = {*build.own_files, *(each.at.source.name for each in build.statements)}
        self._build = ref(build)  # or the cache would keep every build
        self._parsed: dict[str, list[tree.Statement]] = {}

    def rule_files(self) -> list[str]:
        return [name for name in self.sources if name in self._rule_files or name.endswith(".rules")]

    def parsed(self, name: str) -> list[tree.Statement]:
        if name not in self._parsed:
            self._parsed[name] = []
            if (build := self._build()) and name in self.rule_files():
                with suppress(CompileError, RecursionError):
                    self._parsed[name] = build.parsed(name)
        return self._parsed[name]

    def syntax_error(self, name: str) -> Location | None:
        report = Report()
        with deep_stack(), suppress(CompileError, RecursionError):
            parse(self.sources[name], report)
        return next((each.at for each in report.diagnostics()), None)

    def find(self, name: str, source: Source, kind: type[tree.Node] = tree.Define) -> Declared | None:
        return self.symbols.find(tree.Name(Location(source, 0, 0), name), kind)

    def template(self, name: str, source: Source) -> tree.Template | None:
        found = self.find(name, source)
        return found if isinstance(found, tree.Template) else None

    def slot(self, template: tree.Template | None, name: str) -> tree.Slot | None:
        return next((slot for slot in template.slots if slot.name.text == name), None) if template else None

    def nested(self, slot: tree.Slot | None) -> tree.Template | None:
        """The template that the slot holds."""
        return self.template(slot.type.text, slot.at.source) if slot and isinstance(slot.type, tree.Name) else None

    @cached_property
    def makers(self) -> dict[str, list[Maker]]:
        found = defaultdict(list)
        for phase in self.symbols.all_of(tree.Phase):
            for rule in phase.rules:
                for action in rule.actions:
                    if isinstance(action, tree.Make | tree.Add) and not is_prelude(rule.at.source):
                        record = action.record if isinstance(action, tree.Make) else action.entry
                        found[record.name.text].append(Maker(phase, rule, record))
        return dict(found)

    @cached_property
    def types(self) -> set[str]:
        made = {name for name, (first, *_) in self.makers.items() if not self.symbols.is_declared(first.record.name)}
        inputs = {each.names[0].text for each in self.symbols.all_of(tree.Input)}
        return {name for name in made | inputs if name[0] != "@"}

    @cached_property
    def relations(self) -> dict[str, list[tree.Call | tree.Facts]]:
        """With what asserts each."""
        heads: list[tree.Node] = [each for each in self.statements if isinstance(each, tree.Facts)]
        heads += [action for each in self.symbols.all_of(tree.Phase) for rule in each.rules for action in rule.actions]
        heads += [clause.head for each in self.statements if isinstance(each, tree.Infer) for clause in each.clauses]
        found = defaultdict(list)
        for head in heads:
            if isinstance(head, tree.Call | tree.Facts):
                found[head.name.text].append(head)
        return dict(found)

    def features(self, owner: str, source: Source) -> set[str]:
        """Those that rules or entries give to a type or a list."""
        fields = [field for maker in self.makers.get(owner, []) for field in maker.record.fields]
        found = {field.name.text for field in fields if not isinstance(field, tree.FieldContains)}
        if (declared := self.find(owner, source)) and declared.at in self.lists:
            found.update(*(listing.feature_names() for listing in self.lists[declared.at].listings))
        linking = (each for each in self.statements if isinstance(each, tree.Coref | tree.ExtendCoref))
        if any(name.text == owner for each in linking for name in each.types):
            found |= {"anaphor", "gender"}
        return found

    def built_in_features(self, owners: Iterable[str]) -> list[str]:
        is_tokens = any(owner in SHAPES or owner[0] == "@" for owner in list(owners) or ["Token"])
        return [*BUILT_IN_ATTRIBUTES, *sorted(TOKEN_FEATURES if is_tokens else ())]

    def holdings(self, names: Iterable[str], source: Source) -> list[str]:
        """The types, lists and shapes that these names in a pattern stand for."""
        pending, seen, found = [(name, source) for name in names], set(), []
        for name, place in pending:
            if not isinstance(declared := self.find(name, place), tree.Define):
                found.append(name)
            elif declared.at not in seen:
                seen.add(declared.at)
                pending += [(each.text, each.at.source) for each in references_in(declared.pattern)]
        return list(dict.fromkeys(found))


def children(node: tree.Node) -> Iterator[tree.Node]:
    for field in node.__struct_fields__[1:]:
        value = getattr(node, field)
        yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, tree.Node))


def descendants(nodes: Iterable[tree.Node], closed: tuple[type, ...] = ()) -> Iterator[tree.Node]:
    """The nodes and all below them, in the order written, but nothing below those of the `closed` classes."""
    pending = list(nodes)[::-1]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, closed):
            pending += list(children(node))[::-1]


def references_in(pattern: tree.Pattern) -> list[tree.Name]:
    nodes = descendants([pattern], (tree.Record, tree.Context, tree.Negation))
    return [node.name for node in nodes if isinstance(node, tree.Record | tree.Application)]


def choices_of(slot: tree.Slot | None) -> list[tree.Choice]:
    written = descendants(slot.type) if slot and isinstance(slot.type, list) else ()
    return [each for each in written if isinstance(each, tree.Choice)]
