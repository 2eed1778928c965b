"""Gathers the entries of lists, and builds one trie of those that the rules use."""

from __future__ import annotations

from itertools import compress

from ruledsl.compiler.constants import constant_fields
from ruledsl.compiler.entries import build_entries, forms_of
from ruledsl.compiler.list_files import Listing, read_entries
from ruledsl.compiler.list_options import list_options
from ruledsl.compiler.memo import recalled
from ruledsl.compiler.sources import SourceStore
from ruledsl.compiler.symbols import Symbols
from ruledsl.diagnostics import Location, Report, nearest
from ruledsl.program.program import Entries, Gazetteer
from ruledsl.results import Scalar
from ruledsl.syntax import tree
from ruledsl.text.folding import join_key
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import PhraseTrie
from ruledsl.text.tokenizer import tokenize

_LOOSE_FEATURES = ("entry", "distance")


class EntryList:
    def __init__(self, options: Gazetteer, listings: list[Listing]) -> None:
        self.name = options.name
        self.options = options
        self.listings = listings  # the latest extension first, so that it wins ties

    def entries(self) -> list[tuple[str, dict[str, Scalar]]]:
        return [entry for each in self.listings for entry in zip(each.texts, each.features, strict=True)]


class Gazetteers:
    def __init__(self, symbols: Symbols, store: SourceStore, report: Report) -> None:
        self._lexicon = Lexicon()
        self.in_use: dict[EntryList, int] = {}  # with their ids
        self._symbols = symbols
        self._store = store
        self._report = report
        self._unbroken: dict[Gazetteer, EntryList] = {}
        self._unbroken_texts: set[tuple[Gazetteer, str]] = set()
        self._by_id: list[EntryList] = []
        declared_names = [each.name.text for each in symbols.all_of(tree.Gazetteer)]
        for phase in symbols.all_of(tree.Phase):
            for action in (action for rule in phase.rules for action in rule.actions):
                if isinstance(action, tree.Add) and not symbols.is_declared(action.entry.name):
                    is_misspelt = nearest(action.entry.name.text, declared_names, cutoff=0.85) is not None
                    if not is_misspelt:
                        symbols.declare_list(action.entry.name)
        self.lists = {declared.at: self._gather(declared) for declared in symbols.all_of(tree.Gazetteer)}

    def require(self, name: tree.Name) -> int | None:
        declared = self._symbols.require(name, tree.Gazetteer)
        return None if declared is None else self._use(self.lists[declared.at])

    def name_of(self, list_id: int) -> str:
        return self._by_id[list_id].name

    def other_forms(self, key: str) -> list[str]:
        return forms_of(key)

    def features_added_to(self, list_id: int) -> tuple[str, ...]:
        """Those that its hits have without any entry listing them."""
        return _LOOSE_FEATURES if self._by_id[list_id].options.is_loose else ()

    def from_prelude(self, name: str) -> EntryList:
        return self.lists[self._symbols.from_prelude(name, tree.Gazetteer).at]

    def keep_in_one_sentence(self, literal: tree.Literal, options: Gazetteer) -> None:
        """Make the literal an entry of an unnamed list, since no sentence ends inside an entry."""
        if (options, literal.text) not in self._unbroken_texts:
            self._unbroken_texts.add((options, literal.text))
            unnamed = self._unbroken.setdefault(options, EntryList(options, []))
            unnamed.listings.append(Listing(literal.at.source, [literal.text], [{}], [literal.at.line]))
            self._use(unnamed)

    def read(self, entries: tree.Entries, at: Location, subject: str = "") -> Listing:
        if isinstance(entries, tree.String):
            found = read_entries(entries, subject, self._store, self._report)
            if found and not found.texts:
                help = "a .txt list has one entry a line; a .csv or .tsv list has a header row first"
                self._report.warning("empty-list", f"{found.source.path} has no entries", entries.at, help)
            return found or Listing(at.source, [], [], [])
        part = ("entries", at.source.name, at.line)
        return recalled(self._store.memo, part, (at, entries), lambda: self._written_out(entries, at), self._report)

    def _written_out(self, entries: list[tree.Entry], at: Location) -> Listing:
        for entry in entries:
            if not join_key(entry.text):
                self._report.error("empty-literal", "this entry has no tokens", entry.at, "remove it")
        features = [constant_fields(entry.fields, self._report) for entry in entries]
        return Listing(at.source, [entry.text for entry in entries], features, [entry.at.line for entry in entries])

    def build(self) -> tuple[list[Gazetteer], Entries, PhraseTrie]:
        options = [each.options for each in self._by_id]
        return options, *build_entries(options, [each.listings for each in self._by_id], self._store.memo)

    def _use(self, entry_list: EntryList) -> int:
        if entry_list not in self.in_use:
            self.in_use[entry_list] = len(self._by_id)
            self._by_id.append(entry_list)
        return self.in_use[entry_list]

    def _gather(self, declared: tree.Gazetteer) -> EntryList:
        listings = [self.read(declared.entries, declared.at, declared.name.text)]
        for change in self._symbols.list_changes.get(declared.at, []):
            changed = self.read(change.entries, change.at, declared.name.text)
            listings = self._without(listings, changed, change) if change.is_removal else [changed, *listings]
        return EntryList(list_options(declared, self._report), listings)

    def _without(self, listings: list[Listing], unwanted: Listing, change: tree.ExtendList) -> list[Listing]:
        keys = {self._key(text) for text in unwanted.texts}
        letters = set(map(_letters, unwanted.texts))  # a quicker test, which most entries fail
        removed: set[tuple[str, ...]] = set()
        remaining: list[Listing] = []
        for each in listings:
            suspects = {text: self._key(text) for text in each.texts if _letters(text) in letters}
            removed.update(keys.intersection(suspects.values()))
            kept = [suspects.get(text) not in keys for text in each.texts]
            texts, lines = list(compress(each.texts, kept)), list(compress(each.lines, kept))
            remaining.append(Listing(each.source, texts, list(compress(each.features, kept)), lines))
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
        tokens = tokenize(text, self._lexicon)
        return tuple(tokens.key(token) for token in range(tokens.count))


def _letters(text: str) -> str:
    return join_key(text).replace(" ", "")
