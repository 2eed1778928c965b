"""Gathers the entries of lists, and builds one trie of those that the rules use."""

from __future__ import annotations

from typing import Literal, TypeAlias

from ruledsl.compiler.constants import constant_fields
from ruledsl.compiler.list_files import Listing, read_entries
from ruledsl.compiler.sources import SourceStore
from ruledsl.compiler.symbols import Symbols
from ruledsl.diagnostics import Location, Report, listing
from ruledsl.program.program import Entries, Gazetteer
from ruledsl.results import Scalar
from ruledsl.syntax import tree
from ruledsl.text.folding import join_key
from ruledsl.text.lexicon import ANY_CASE, AS_WRITTEN_OR_CAPITALS, EXACT_CASE, Lexicon
from ruledsl.text.phrases import PhraseTrie
from ruledsl.text.tokenizer import tokenize

Case: TypeAlias = Literal[0, 1, 2]
CASES: dict[str, Case] = {"exact": EXACT_CASE, "anycase": ANY_CASE}


class EntryList:
    def __init__(self, name: str, case: Case, listings: list[Listing]) -> None:
        self.name = name
        self.case = case
        self.listings = listings  # the latest extension first, so that it wins ties

    def entries(self) -> list[tuple[str, dict[str, Scalar]]]:
        return [entry for each in self.listings for entry in zip(each.texts, each.features, strict=True)]


class Gazetteers:
    def __init__(self, symbols: Symbols, store: SourceStore, report: Report) -> None:
        self.lexicon = Lexicon()
        self.in_use: dict[EntryList, int] = {}  # with their ids
        self._symbols = symbols
        self._store = store
        self._report = report
        self._unbroken: dict[Case, EntryList] = {}
        for phase in symbols.all_of(tree.Phase):
            for action in (action for rule in phase.rules for action in rule.actions):
                if isinstance(action, tree.Add) and not symbols.is_declared(action.entry.name):
                    symbols.declare_list(action.entry.name)
        self.lists = {declared.at: self._gather(declared) for declared in symbols.all_of(tree.Gazetteer)}

    def require(self, name: tree.Name) -> int | None:
        declared = self._symbols.require(name, tree.Gazetteer)
        return None if declared is None else self.in_use.setdefault(self.lists[declared.at], len(self.in_use))

    def name_of(self, list_id: int) -> str:
        return list(self.in_use)[list_id].name

    def from_prelude(self, name: str) -> EntryList:
        return self.lists[self._symbols.from_prelude(name, tree.Gazetteer).at]

    def keep_in_one_sentence(self, literal: tree.Literal, case: Case) -> None:
        """Make the literal an entry of an unnamed list, since no sentence ends inside an entry."""
        if case not in self._unbroken:
            self._unbroken[case] = EntryList("", case, [])
            self.in_use[self._unbroken[case]] = len(self.in_use)
        listings = self._unbroken[case].listings
        if all(each.texts != [literal.text] for each in listings):
            listings.append(Listing(literal.at.source, [literal.text], [{}], [literal.at.line]))

    def read(self, entries: tree.Entries, at: Location, subject: str = "") -> Listing:
        if isinstance(entries, tree.String):
            found = read_entries(entries, subject, self._store, self._report)
            if found and not found.texts:
                help = "a .txt list has one entry a line; a .csv or .tsv list has a header row first"
                self._report.warning("empty-list", f"{found.source.path} has no entries", entries.at, help)
            return found or Listing(at.source, [], [], [])
        for entry in entries:
            if not join_key(entry.text):
                self._report.error("empty-literal", "this entry has no tokens", entry.at, "remove it")
        features = [constant_fields(entry.fields, self._report) for entry in entries]
        return Listing(at.source, [entry.text for entry in entries], features, [entry.at.line for entry in entries])

    def build(self) -> tuple[list[Gazetteer], Entries, PhraseTrie]:
        trie = PhraseTrie()
        ids: dict[str, int] = {"{}": 0}
        features: list[dict[str, Scalar]] = [{}]
        for entry_list, list_id in self.in_use.items():
            for each in entry_list.listings:
                numbers = [ids.setdefault(repr(values), len(ids)) if values else 0 for values in each.features]
                for number, values in zip(numbers, each.features, strict=True):
                    if number == len(features):
                        features.append(values)
                trie.add_texts(each.texts, numbers, entry_list.case, list_id, self.lexicon)
        gazetteers = [Gazetteer(entry_list.name, entry_list.case) for entry_list in self.in_use]
        return gazetteers, Entries(trie.names, trie.to_columns(), features), trie

    def _gather(self, declared: tree.Gazetteer) -> EntryList:
        listings = [self.read(declared.entries, declared.at, declared.name.text)]
        for change in self._symbols.list_changes.get(declared.at, []):
            changed = self.read(change.entries, change.at, declared.name.text)
            listings = self._without(listings, changed, change) if change.is_removal else [changed, *listings]
        return EntryList(declared.name.text, self._case(declared), listings)

    def _case(self, declared: tree.Gazetteer) -> Case:
        case: Case = AS_WRITTEN_OR_CAPITALS
        for option in declared.matching:
            if option.at.text in CASES:
                case = CASES[option.at.text]
            else:
                message = f"`{option.at.text}` is not a way to match a list"
                self._report.unknown(
                    "unknown-option", message, option.at, [*CASES, "from"], f"write {listing(CASES, 'or')}"
                )
        return case

    def _without(self, listings: list[Listing], unwanted: Listing, change: tree.ExtendList) -> list[Listing]:
        keys = {self._key(text) for text in unwanted.texts}
        removed: set[tuple[str, ...]] = set()
        remaining: list[Listing] = []
        for each in listings:
            entry_keys = [self._key(text) for text in each.texts]
            removed.update(keys.intersection(entry_keys))
            kept = [index for index, key in enumerate(entry_keys) if key not in keys]
            texts, features = [each.texts[n] for n in kept], [each.features[n] for n in kept]
            remaining.append(Listing(each.source, texts, features, [each.lines[n] for n in kept]))
        for entry in change.entries if isinstance(change.entries, list) else []:
            if self._key(entry.text) not in removed:
                self._report.warning(
                    "not-an-entry",
                    f"`{change.name.text}` has no such entry",
                    entry.at,
                    "check its spelling, or remove it",
                )
        return remaining

    def _key(self, text: str) -> tuple[str, ...]:
        tokens = tokenize(text, self.lexicon)
        return tuple(tokens.key(token) for token in range(tokens.count))
