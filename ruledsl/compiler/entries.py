"""Puts the entries of a ruleset's lists into one trie."""

from __future__ import annotations

from functools import lru_cache

import msgspec

from ruledsl.compiler.list_files import Listing
from ruledsl.compiler.memo import Memo, recalled
from ruledsl.program.program import Entries, Gazetteer
from ruledsl.shipped import SHIPPED
from ruledsl.text.folding import collapse, join_key
from ruledsl.text.inflection import other_forms
from ruledsl.text.phrases import PhraseTrie

_LONG = 1_000  # entries
_LONG_IF_SHIPPED = 20

forms_of = lru_cache(maxsize=50_000)(other_forms)


class _Builder:
    def __init__(self, base: _Builder | None = None) -> None:
        self._pack = msgspec.msgpack.Encoder().encode
        self.trie: PhraseTrie = base.trie.without_entries() if base else PhraseTrie()
        self.features: dict[bytes, int] = base.features.copy() if base else {self._pack({}): 0}  # with their numbers
        self.ends = [0]  # of each listing's entries

    def add(self, listing: Listing, case: int, list_id: int) -> None:
        features, pack = self.features, self._pack
        numbers = [features.setdefault(pack(values), len(features)) if values else 0 for values in listing.features]
        self.trie.add_texts(listing.texts, numbers, case, list_id)
        self.ends.append(len(self.trie.entry_lists))


def build_entries(
    lists: list[Gazetteer], listings: list[list[Listing]], memo: Memo | None
) -> tuple[Entries, PhraseTrie]:
    contents = [[_content(listing) for listing in each] for each in listings] if memo else []
    return recalled(memo, "entries", (lists, contents), lambda: _build(lists, listings, memo))


def _content(listing: Listing) -> object:
    """Not where it is written. Features count as text, since `1`, `1.0` and `true` are equal in Python."""
    is_written_out = isinstance(listing.features, list) and any(listing.features)
    return listing.texts, repr(listing.features) if is_written_out else listing.features


def _build(lists: list[Gazetteer], listings: list[list[Listing]], memo: Memo | None) -> tuple[Entries, PhraseTrie]:
    base, kept = _long_listings(lists, listings, memo) if memo else (None, {})
    builder = _Builder(base)
    trie = builder.trie
    texts: dict[int, str] = {}
    for list_id, options in enumerate(lists):
        for place, each in enumerate(listings[list_id]):
            if options.is_loose:
                # A line of invisible characters makes no entry.
                texts.update(enumerate(map(collapse, filter(join_key, each.texts)), len(trie.entry_lists)))
            if base and (number := kept.get((list_id, place))) is not None:
                trie.take(base.trie, base.ends[number], base.ends[number + 1], list_id)
            else:
                builder.add(each, options.case, list_id)
    forms = {key: forms_of(key) for key in trie.keys_in([options.is_lemma for options in lists]).values()}
    return Entries(trie.to_columns(), list(builder.features), texts, forms), trie


def _is_settled(listing: Listing) -> bool:
    return len(listing.texts) >= (_LONG_IF_SHIPPED if listing.source.name.startswith(SHIPPED) else _LONG)


def _long_listings(
    lists: list[Gazetteer], listings: list[list[Listing]], memo: Memo
) -> tuple[_Builder, dict[tuple[int, int], int]]:
    """A trie of the long listings alone, which are seldom edited; and by list and place, each one's number in it."""
    long = [(n, place) for n, each in enumerate(listings) for place, one in enumerate(each) if _is_settled(one)]
    long.sort(key=lambda each: lists[each[0]].name)
    parts = [(listings[list_id][place], lists[list_id].case) for list_id, place in long]

    def build() -> _Builder:
        builder = _Builder()
        for listing, case in parts:
            builder.add(listing, case, 0)
        return builder

    base = recalled(memo, "long listings", [(_content(listing), case) for listing, case in parts], build)
    return base, {each: number for number, each in enumerate(long)}
