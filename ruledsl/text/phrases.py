"""One trie for the entries of all lists.

The trie branches on caseless keys, so an entry is one path however its tokens may be cased.
Case is checked only where a path ends.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_i32_le, write_i32_le
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from ruledsl.text.lexicon import ANY_CASE, Lexicon
from ruledsl.text.pair_map import ABSENT, PairMap
from ruledsl.text.tokenizer import Tokens, tokenize

ROOT: Final = 0
_CASES: Final = 4


@final
class Hits:
    """Entries found in a text: by first token, then shorter first, then the later entry first."""

    def __init__(self, room: i64 = 0) -> None:
        self.firsts = vec[i64](capacity=room)
        self.lasts = vec[i64](capacity=room)  # exclusive
        self.entries = vec[i64](capacity=room)
        self.lists = vec[i64](capacity=room)

    def add(self, first: i64, last: i64, entry: i64, list_id: i64) -> None:
        self.lists = append(self.lists, list_id)
        self.firsts = append(self.firsts, first)
        self.lasts = append(self.lasts, last)
        self.entries = append(self.entries, entry)


@final
class PhraseTrie:
    """Each entry carries two numbers that are the caller's own: its list and its features."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.symbols: dict[str, int] = {}
        self.children = PairMap()
        self.entry_lists = vec[i64]()
        self.entry_features = vec[i64]()
        self._parents = vec[i64]([ROOT])
        self._labels = vec[i64]([0])
        self._is_parent = vec[bool]([False])
        self._last_entries = vec[i64]([ABSENT])  # by node
        self._earlier_entries = vec[i64]()  # by entry: the one before it at the same node
        self._entry_nodes = vec[i64]()
        self._token_ends = vec[i64]([0])  # by entry, into `_written`
        self._written = vec[i64]()  # by token of an entry: its spelling's symbol and its case

    def add(self, tokens: Tokens, first: i64, last: i64, case: i64, list_id: i64, features: i64) -> None:
        node: i64 = ROOT
        for token in range(first, last):
            symbol = self._intern(tokens.key(token))
            child = self.children.get(node, symbol)
            node = self._add_node(node, symbol) if child == ABSENT else child
            token_case = tokens.lexicon.case_of(tokens.words[token], case)
            if token_case != ANY_CASE:
                symbol = self._intern(tokens.spelling(token))
            self._written = append(self._written, symbol * _CASES + token_case)
        self._end_entry(node, list_id, features)

    def add_texts(self, texts: list[str], features: list[int], case: i64, list_id: i64, lexicon: Lexicon) -> None:
        for index, text in enumerate(texts):
            tokens = tokenize(text, lexicon)
            if tokens.count:
                self.add(tokens, 0, tokens.count, case, list_id, features[index])

    def without_entries(self) -> "PhraseTrie":
        """A copy of its words and paths, to which `take` can quickly add its entries in another order."""
        trie = PhraseTrie()
        trie.names, trie.symbols, trie.children = self.names.copy(), self.symbols.copy(), self.children.copy()
        trie._parents, trie._labels, trie._is_parent = self._parents[:], self._labels[:], self._is_parent[:]
        trie._last_entries = vec[i64]([ABSENT] * len(self._parents))
        return trie

    def take(self, original: "PhraseTrie", first: i64, last: i64, list_id: i64) -> None:
        for entry in range(first, last):
            for token in range(original._token_ends[entry], original._token_ends[entry + 1]):
                self._written = append(self._written, original._written[token])
            self._end_entry(original._entry_nodes[entry], list_id, original.entry_features[entry])

    def symbol_of(self, key: str) -> i64:
        return self.symbols.get(key, ABSENT)

    def has_children(self, node: i64) -> bool:
        return self._is_parent[node]

    def collect(self, node: i64, tokens: Tokens, first: i64, last: i64, hits: Hits) -> None:
        """Add to `hits` the entries that end at `node` and whose case these tokens fit."""
        entry = self._last_entries[node]
        while entry != ABSENT:
            if self._fits_case(entry, tokens, first):
                hits.add(first, last, entry, self.entry_lists[entry])
            entry = self._earlier_entries[entry]

    def find_at(self, tokens: Tokens, first: i64, last: i64) -> Hits:
        """The entries that are exactly these tokens."""
        hits = Hits()
        node: i64 = ROOT
        for token in range(first, last):
            symbol = self.symbol_of(tokens.key(token))
            node = ABSENT if symbol == ABSENT else self.children.get(node, symbol)
            if node == ABSENT:
                return hits
        self.collect(node, tokens, first, last, hits)
        return hits

    def holds(self, tokens: Tokens, first: i64, last: i64, list_id: i64) -> bool:
        return list_id in self.find_at(tokens, first, last).lists

    def symbols_in(self, lists: list[bool]) -> list[int]:
        """Those of the keys that the entries of the marked lists are made of."""
        symbols: set[int] = set()
        for entry in range(i64(len(self.entry_lists))):
            node = self._entry_nodes[entry] if lists[self.entry_lists[entry]] else ROOT
            while node != ROOT:
                symbols.add(self._labels[node])
                node = self._parents[node]
        return sorted(symbols)

    def last_entry_at(self, node: i64) -> i64:
        return self._last_entries[node]

    def entry_before(self, entry: i64) -> i64:
        """At the same node."""
        return self._earlier_entries[entry]

    def case_at(self, entry: i64, index: i64) -> i64:
        return self._written[self._token_ends[entry] + index] % _CASES

    def written_at(self, entry: i64, index: i64) -> str:
        return self.names[self._written[self._token_ends[entry] + index] // _CASES]

    def written_tokens(self, entry: i64) -> list[str]:
        written = self._written[self._token_ends[entry] : self._token_ends[entry + 1]]
        return [self.names[token // _CASES] for token in written]

    def to_columns(self) -> list[bytes]:
        columns = [self._parents, self._labels, self._entry_nodes, self.entry_lists, self.entry_features]
        return [_pack(column) for column in [*columns, self._token_ends, self._written]]

    @staticmethod
    def from_columns(names: list[str], columns: list[bytes], list_count: i64, feature_count: i64) -> "PhraseTrie":
        """The inverse of `to_columns`. Raises ValueError or IndexError if they describe no trie."""
        packed_parents, labels, nodes, lists, features, token_ends, written = columns
        trie = PhraseTrie()
        for name in names:
            trie._intern(name)
        parents = _unpack(packed_parents, len(packed_parents) // 4)
        symbols = _unpack(labels, max(len(trie.names), 1))
        trie.children = PairMap(len(parents) + 1)
        depths = vec[i64]([0])
        for node in range(i64(1), len(parents)):
            depths = append(depths, depths[parents[node]] + 1)
            trie._add_node(parents[node], symbols[node])
        trie.entry_lists = _unpack(lists, list_count)
        trie.entry_features = _unpack(features, feature_count)
        trie._written = _unpack(written, len(trie.names) * _CASES)
        trie._token_ends = _unpack(token_ends, len(trie._written) + 1)
        if not len(nodes) == len(lists) == len(features):
            raise ValueError("the entries' columns differ in length")
        for entry, node in enumerate(_unpack(nodes, len(parents))):
            if trie._token_ends[entry + 1] - trie._token_ends[entry] != depths[node]:
                raise ValueError("an entry does not fit its path")
            trie._attach(node)
        return trie

    def _fits_case(self, entry: i64, tokens: Tokens, first: i64) -> bool:
        for index in range(self._token_ends[entry + 1] - self._token_ends[entry]):
            case = self.case_at(entry, index)
            if case != ANY_CASE:
                word = tokens.words[first + index]
                if not tokens.lexicon.fits_case(word, self.written_at(entry, index), case):
                    return False
        return True

    def _intern(self, name: str) -> i64:
        symbol = self.symbol_of(name)
        if symbol == ABSENT:
            symbol = len(self.names)
            self.symbols[name] = symbol
            self.names.append(name)
        return symbol

    def _add_node(self, parent: i64, symbol: i64) -> i64:
        node: i64 = len(self._parents)
        self._parents = append(self._parents, parent)
        self._is_parent = append(self._is_parent, False)
        self._is_parent[parent] = True
        self._labels = append(self._labels, symbol)
        self._last_entries = append(self._last_entries, ABSENT)
        self.children.put(parent, symbol, node)
        return node

    def _end_entry(self, node: i64, list_id: i64, features: i64) -> None:
        self._token_ends = append(self._token_ends, len(self._written))
        self.entry_lists = append(self.entry_lists, list_id)
        self.entry_features = append(self.entry_features, features)
        self._attach(node)

    def _attach(self, node: i64) -> None:
        self._earlier_entries = append(self._earlier_entries, self._last_entries[node])
        self._last_entries[node] = len(self._entry_nodes)
        self._entry_nodes = append(self._entry_nodes, node)


def _pack(numbers: vec[i64]) -> bytes:
    writer = BytesWriter()
    for number in numbers:
        write_i32_le(writer, i32(number))
    return writer.getvalue()


def _unpack(packed: bytes, bound: i64) -> vec[i64]:
    numbers = vec[i64](capacity=len(packed) // 4)
    for offset in range(i64(0), len(packed), 4):
        number = i64(read_i32_le(packed, offset))
        if not 0 <= number < bound:
            raise ValueError("a number is out of range")
        numbers = append(numbers, number)
    return numbers
