"""The names of each kind that completion can offer in a file."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ruledsl.compiler.modules import is_prelude
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, BUILT_IN_SIEVES
from ruledsl.diagnostics import Source
from ruledsl.editing.help import ATTRIBUTES, FUNCTIONS, WORDS
from ruledsl.editing.hover import size_of, slot_type
from ruledsl.editing.index import Index, choices_of
from ruledsl.editing.meanings import KINDS
from ruledsl.formats.workbooks import EXTENSIONS
from ruledsl.shipped import shipped_names
from ruledsl.syntax import tree

Offer = tuple[str, str, str]  # label, kind, detail

_SUFFIXES = {"use": (".rules",), "from": (".txt", ".csv", ".tsv", *EXTENSIONS), "model": (".json",)}
_LONGEST_DETAIL = 80


class Completion(NamedTuple):
    """`insert` replaces the text from `start` to the cursor."""

    label: str
    kind: str
    detail: str
    insert: str
    start: int


def keywords(*words: str) -> Iterator[Offer]:
    return ((word, "keyword", WORDS.get(word, "")) for word in words)


class Offers:
    def __init__(self, index: Index, source: Source) -> None:
        self.index = index
        self.source = source

    def declared(self, kind: type[tree.Node]) -> Iterator[Offer]:
        for name in self.index.symbols.names(self.source, kind):
            found = self.index.find(name, self.source, kind)
            # Of the prelude's names, only the lists are meant for authors.
            if found and type(found) is kind and (kind is tree.Gazetteer or not is_prelude(found.at.source)):
                yield name, KINDS[kind], self._detail(found)

    def lists(self) -> Iterator[Offer]:
        return self.declared(tree.Gazetteer)

    def types(self) -> Iterator[Offer]:
        return ((name, "type", "annotation type") for name in sorted(self.index.types))

    def shapes(self) -> Iterator[Offer]:
        return ((name, "shape", WORDS[name]) for name in BUILT_IN_PATTERNS)

    def relations(self) -> Iterator[Offer]:
        return ((name, "relation", _short(heads[0].at.text)) for name, heads in self.index.relations.items())

    def functions(self) -> Iterator[Offer]:
        yield from self.declared(tree.Function)
        yield from ((name, "function", help[0]) for name, help in FUNCTIONS.items())

    def slots(self, template: tree.Template | None) -> Iterator[Offer]:
        return ((slot.name.text, "slot", _short(slot_type(slot))) for slot in (template.slots if template else []))

    def features(self, names: list[str], with_built_in: bool = True) -> Iterator[Offer]:
        owners = self.index.holdings(names, self.source)
        for owner in owners:
            yield from ((name, "feature", f"of {owner}") for name in sorted(self.index.features(owner, self.source)))
        if with_built_in:
            yield from ((name, "feature", ATTRIBUTES[name]) for name in self.index.built_in_features(owners))

    def values(self, owner: str, slot: tree.Slot | None, field: str) -> Iterator[Offer]:
        """A slot's set fills or template, or the strings to which rules set a feature."""
        yield from ((choice.at.text, "choice", f"a value of {field}") for choice in choices_of(slot))
        if nested := self.index.nested(slot):
            yield nested.name.text, "template", self._detail(nested)
        for each in (each for maker in self.index.makers.get(owner, []) for each in maker.record.fields if not slot):
            if isinstance(each, tree.FieldTest) and each.name.text == field and isinstance(each.value, tree.String):
                yield each.value.at.text, "choice", f"a value of {field}"

    def switches(self) -> Iterator[Offer]:
        """What `disable` takes."""
        for phase in self.index.symbols.all_of(tree.Phase):
            yield phase.full_name, KINDS[type(phase)], ""
            yield from ((f"{phase.full_name}.{rule.name.text}", "rule", "") for rule in phase.rules)
        if any(isinstance(each, tree.Coref) for each in self.index.statements):
            yield from ((f"coref.{name}", "sieve", WORDS[name]) for name in BUILT_IN_SIEVES)

    def rulesets(self) -> Iterator[Offer]:
        yield from ((name, "ruleset", "shipped") for name in shipped_names())
        yield from ((f'"{name}"', kind, "") for name, kind, _ in self.paths("use", "") if kind == "file")

    def paths(self, keyword: str, folder: str) -> Iterator[Offer]:
        """What the folder holds that may follow the keyword."""
        store = self.index.store
        if keyword not in _SUFFIXES:
            return
        for entry in sorted(store.siblings_of(store.name_beside(self.source, posixpath.join(folder, "any")))):
            name = store.name_beside(self.source, posixpath.join(folder, entry))
            with suppress(OSError):
                if entry.startswith((".", "__")) or name == self.source.name or store.cause_to_refuse(name):
                    continue
                if Path(store.path_of(name)).is_dir():
                    yield f"{entry}/", "folder", ""
                elif entry.lower().endswith(_SUFFIXES[keyword]):
                    yield entry, "file", ""

    def _detail(self, declared: tree.Node) -> str:
        match declared:
            case tree.Gazetteer():
                return size_of(self.index, declared)
            case tree.Define():
                return _short(declared.pattern.at.text)
            case tree.Template():
                return _short(", ".join(slot.name.text for slot in declared.slots))
            case tree.Function():
                return f"{declared.name.text}({', '.join(each.text for each in declared.parameters)})"
        return ""


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_DETAIL else line[:_LONGEST_DETAIL] + "…"
