"""A set of list entries, and their hits in one document."""

from __future__ import annotations

from typing import Any, Final, final

import msgspec
from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.errors import DocumentError
from ruledsl.program.program import Gazetteer
from ruledsl.results import Scalar
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.loose import LooseHit, LooseList
from ruledsl.text.phrases import Hits, PhraseTrie
from ruledsl.text.tokenizer import tokenize
from ruledsl.text.variants import EDIT, OTHER_ACCENTS

_FEATURES: Final[Any] = msgspec.msgpack.Decoder(dict[str, Scalar])
LOOSE_FEATURES: Final = ["entry", "distance"]  # which a hit of a loose list has besides its entry's
_MOST_TEXTS: Final = 20_000
_LONGEST_TEXT: Final = 40


@final
class EntrySet:
    """The compiled entries, or those that a document's rules added. Features are unpacked when first read."""

    def __init__(self, trie: PhraseTrie, packed_features: list[bytes], texts: dict[int, str]) -> None:
        self.trie = trie
        self.texts = texts  # by entry, in loose lists only
        self.features: dict[int, dict[str, object]] = {}
        self.loose_lists: list[LooseList] = []
        self.is_fixed: list[bool] = []  # by list: whether `lists_holding` tells all that it holds
        self._packed_features = packed_features
        self._holders: dict[str, list[int]] = {}

    def index_loose_lists(self, gazetteers: list[Gazetteer], forms: dict[str, list[str]]) -> None:
        if not self.texts:
            return
        ways = [(each.is_lemma, each.is_unaccented, each.most_edits) for each in gazetteers]
        present = {ways[self.trie.list_of(entry)] for entry in self.texts}
        self.loose_lists = [
            LooseList(self.trie, [way == each for way in ways], forms if each[0] else {}, each[1], each[2])
            for each in sorted(present)
        ]

    def lists_holding(self, text: str, lexicon: Lexicon) -> list[int]:
        lists = self._holders.get(text)
        if lists is None:
            tokens = tokenize(text, lexicon)
            entries = [int(entry) for entry in self.trie.find_at(tokens, 0, tokens.count).entries]
            loose: list[LooseHit] = []
            for each in self.loose_lists if tokens.count else []:
                each.find(tokens, 0, 1, loose)
            entries += [int(hit.entry) for hit in loose if hit.last == tokens.count]
            lists = list({int(self.trie.list_of(entry)): None for entry in entries})
            if len(self._holders) > _MOST_TEXTS:
                self._holders = {}
            if len(text) <= _LONGEST_TEXT:
                self._holders[text] = lists
        return lists

    def features_of(self, entry: i64, distance: i64) -> dict[str, object]:
        number = self.trie.features_of(entry)
        features = self.features.get(number)
        if features is None:
            features = self.features[number] = _unpacked(self._packed_features[number])
        text = self.texts.get(entry)
        return features if text is None else {"entry": text, "distance": distance, **features}


@final
class Found:
    """`hits` holds the exact hits, and after `settle` also the loose ones that no better entry beats."""

    def __init__(self, entries: EntrySet, exact: Hits, loose: list[LooseHit]) -> None:
        self.entries = entries
        self.trie = entries.trie
        self.exact = exact
        self.loose = sorted(loose, key=_order)
        self.hits = exact
        self._distances = vec[i64]()  # by hit, if any is loose

    def list_of(self, hit: i64) -> i64:
        return self.hits.lists[hit]

    def features_of(self, hit: i64) -> dict[str, object]:
        return self.entries.features_of(self.hits.entries[hit], self._distances[hit] if len(self._distances) else 0)

    def admit(self, loose: list[LooseHit]) -> None:
        """Merge these of its loose hits with the exact ones, which come last among those of one extent."""
        room = len(self.exact.entries) + len(loose)
        exact, hits, distances = self.exact, Hits(room), vec[i64](capacity=room)
        taken: i64 = 0
        for index in range(i64(len(exact.entries)) + 1):
            is_past_end = index == len(exact.entries)
            while taken < len(loose):
                hit = loose[taken]
                if not is_past_end and _extent(hit.first, hit.last) > _extent(exact.firsts[index], exact.lasts[index]):
                    break
                hits.add(hit.first, hit.last, hit.entry, self.trie.list_of(hit.entry))
                distances = append(distances, hit.cost // EDIT)
                taken += 1
            if not is_past_end:
                hits.add(exact.firsts[index], exact.lasts[index], exact.entries[index], exact.lists[index])
                distances = append(distances, 0)
        self.hits, self._distances = hits, distances


def settle(founds: list[Found], gazetteers: list[Gazetteer]) -> None:
    """Of the entries that claim the same tokens, keep each list's nearest; and no misspelt one if any is not."""
    ranks: dict[int, dict[int, int]] = {}  # by extent, then by list: the least
    for found in founds:
        for hit in found.loose:
            by_list = ranks.setdefault(_extent(hit.first, hit.last), {})
            list_id = found.trie.list_of(hit.entry)
            by_list[list_id] = min(_rank(hit), by_list.get(list_id, _rank(hit)))
    if not ranks:
        return
    for found in founds:
        exact = found.exact
        for index in range(i64(len(exact.entries))):
            rivals = ranks.get(_extent(exact.firsts[index], exact.lasts[index]))
            if rivals is not None:
                rivals[exact.lists[index]] = 0
    for found in [each for each in founds if each.loose]:
        found.admit([hit for hit in found.loose if _is_unbeaten(hit, found, ranks, gazetteers)])


def _is_unbeaten(hit: LooseHit, found: Found, ranks: dict[int, dict[int, int]], gazetteers: list[Gazetteer]) -> bool:
    by_list = ranks[_extent(hit.first, hit.last)]
    if _rank(hit) > by_list[found.trie.list_of(hit.entry)]:
        return False
    # Unnamed lists only keep literals in one sentence.
    return hit.cost < EDIT or not any(rank < EDIT and gazetteers[other].name for other, rank in by_list.items())


def _rank(hit: LooseHit) -> int:
    """An inflected form is as good as the word itself: `found` is both `find` and `found`."""
    return hit.cost - hit.cost % OTHER_ACCENTS


def _order(hit: LooseHit) -> tuple[int, int, int, int]:
    return hit.first, hit.last, -hit.cost, -hit.entry


def _extent(first: i64, last: i64) -> i64:
    return (first << 31) + last


def _unpacked(packed: bytes) -> dict[str, object]:
    try:
        features: dict[str, object] = _FEATURES.decode(packed)
    except ValueError as error:
        raise DocumentError(f"the ruleset is damaged: an entry's features cannot be read ({error})") from None
    return features
