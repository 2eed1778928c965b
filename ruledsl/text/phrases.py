"""One trie for the entries of all lists.

The trie branches on caseless keys, so an entry is one path however its tokens may be cased.
Case is checked only where a path ends.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_i32_le, write_i32_le
from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from ruledsl.text.lexicon import ANY_CASE, Lexicon
from ruledsl.text.pair_map import ABSENT, PairMap, absent_cells
from ruledsl.text.symbols import Symbols
from ruledsl.text.tokenizer import Tokens, tokenize

ROOT: Final = 0
_CASES: Final = 4
_MOST_WORDS: Final = 20_000  # most words of a long list occur once, so a larger lexicon would only miss the cache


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
        self.symbols = Symbols()
        self.entry_lists = vec[i32]()
        self.entry_features = vec[i32]()
        self._first_nodes = vec[i32]()  # by symbol: the root's child, since half of all nodes are
        self._children = PairMap()  # of the other nodes
        self._parents = vec[i32]([ROOT])
        self._labels = vec[i32]([0])
        self._is_parent = vec[bool]([False])
        self._last_entries = vec[i32]([ABSENT])  # by node
        self._earlier_entries = vec[i32]()  # by entry: the one before it at the same node
        self._entry_nodes = vec[i32]()
        self._token_ends = vec[i32]([0])  # by entry, into `_written`
        self._written = vec[i32]()  # by token of an entry: its spelling's symbol and its case

    def add(self, tokens: Tokens, first: i64, last: i64, case: i64, list_id: i64, features: i64) -> None:
        node: i64 = ROOT
        for token in range(first, last):
            symbol = self._intern(tokens.key(token))
            child = self.child(node, symbol)
            node = self._add_node(node, symbol) if child == ABSENT else child
            token_case = tokens.lexicon.case_of(tokens.words[token], case)
            if token_case != ANY_CASE:
                symbol = self._intern(tokens.spelling(token))
            self._written = append(self._written, i32(symbol * _CASES + token_case))
        self._end_entry(node, list_id, features)

    def add_texts(self, texts: list[str], features: list[int], case: i64, list_id: i64) -> None:
        lexicon = Lexicon()
        for index, text in enumerate(texts):
            if len(lexicon.texts) > _MOST_WORDS:
                lexicon = Lexicon()
            tokens = tokenize(text, lexicon)
            if tokens.count:
                self.add(tokens, 0, tokens.count, case, list_id, features[index])

    def without_entries(self) -> "PhraseTrie":
        """A copy of its words and paths, to which `take` can quickly add its entries in another order."""
        trie = PhraseTrie()
        trie.symbols, trie._first_nodes = self.symbols.copy(), self._first_nodes[:]
        trie._parents, trie._labels, trie._is_parent = self._parents[:], self._labels[:], self._is_parent[:]
        trie._children, trie._last_entries = self._children.copy(), absent_cells(len(self._parents))
        return trie

    def take(self, original: "PhraseTrie", first: i64, last: i64, list_id: i64) -> None:
        for entry in range(first, last):
            for token in range(i64(original._token_ends[entry]), i64(original._token_ends[entry + 1])):
                self._written = append(self._written, original._written[token])
            self._end_entry(i64(original._entry_nodes[entry]), list_id, i64(original.entry_features[entry]))

    def symbol_of(self, key: str) -> i64:
        return self.symbols.find(key)

    def child(self, node: i64, symbol: i64) -> i64:
        if node == ROOT:
            return i64(self._first_nodes[symbol])
        return self._children.get(node, symbol) if self._is_parent[node] else ABSENT

    def has_children(self, node: i64) -> bool:
        return self._is_parent[node]

    def list_of(self, entry: i64) -> i64:
        return i64(self.entry_lists[entry])

    def features_of(self, entry: i64) -> i64:
        return i64(self.entry_features[entry])

    def collect(self, node: i64, tokens: Tokens, first: i64, last: i64, hits: Hits) -> None:
        """Add to `hits` the entries that end at `node` and whose case these tokens fit."""
        entry = self.last_entry_at(node)
        while entry != ABSENT:
            if self._fits_case(entry, tokens, first):
                hits.add(first, last, entry, self.list_of(entry))
            entry = self.entry_before(entry)

    def find_at(self, tokens: Tokens, first: i64, last: i64) -> Hits:
        """The entries that are exactly these tokens."""
        hits = Hits()
        node: i64 = ROOT
        for token in range(first, last):
            symbol = self.symbol_of(tokens.key(token))
            node = ABSENT if symbol == ABSENT else self.child(node, symbol)
            if node == ABSENT:
                return hits
        self.collect(node, tokens, first, last, hits)
        return hits

    def holds(self, tokens: Tokens, first: i64, last: i64, list_id: i64) -> bool:
        return list_id in self.find_at(tokens, first, last).lists

    def keys_in(self, lists: list[bool]) -> dict[int, str]:
        """By symbol, in order: the keys that the entries of the marked lists are made of."""
        symbols: set[int] = set()
        is_marked = vec[bool](lists)
        for entry in range(i64(len(self.entry_lists)) if True in lists else i64(0)):
            node = i64(self._entry_nodes[entry]) if is_marked[self.list_of(entry)] else i64(ROOT)
            while node != ROOT:
                symbols.add(self._labels[node])
                node = i64(self._parents[node])
        return {symbol: self.symbols.word(symbol) for symbol in sorted(symbols)}

    def last_entry_at(self, node: i64) -> i64:
        return i64(self._last_entries[node])

    def entry_before(self, entry: i64) -> i64:
        """At the same node."""
        return i64(self._earlier_entries[entry])

    def case_at(self, entry: i64, index: i64) -> i64:
        return i64(self._written[i64(self._token_ends[entry]) + index]) % _CASES

    def written_at(self, entry: i64, index: i64) -> str:
        return self.symbols.word(i64(self._written[i64(self._token_ends[entry]) + index]) // _CASES)

    def written_tokens(self, entry: i64) -> list[str]:
        return [self.written_at(entry, index) for index in range(self._length(entry))]

    def to_columns(self) -> list[bytes]:
        columns = [self.symbols.ends, self._parents, self._labels, self._entry_nodes, self.entry_lists]
        numbers = [_pack(column) for column in [*columns, self.entry_features, self._token_ends, self._written]]
        return [bytes(self.symbols.letters), *numbers]

    @staticmethod
    def from_columns(columns: list[bytes], list_count: i64, feature_count: i64) -> "PhraseTrie":
        """The inverse of `to_columns`. Raises ValueError or IndexError if they describe no trie."""
        letters, word_ends, parents, labels, nodes, lists, features, token_ends, written = columns
        trie = PhraseTrie()
        trie.symbols = Symbols.of_columns(vec[u8](letters), _unpack(word_ends, len(letters) + 1))
        trie._parents = _unpack(parents, len(parents) // 4)
        trie._labels = _unpack(labels, max(trie.symbols.count, 1))
        trie._entry_nodes = _unpack(nodes, len(trie._parents))
        trie.entry_lists = _unpack(lists, list_count)
        trie.entry_features = _unpack(features, feature_count)
        trie._written = _unpack(written, trie.symbols.count * _CASES)
        trie._token_ends = _unpack(token_ends, len(trie._written) + 1)
        if not (len(nodes) == len(lists) == len(features) and len(parents) == len(labels) > 0):
            raise ValueError("the columns differ in length")
        trie._link()
        return trie

    def _link(self) -> None:
        """Works out what the columns leave unsaid."""
        parents, count = self._parents, i64(len(self._parents))
        inner: i64 = 0
        for parent in parents:
            inner += i64(parent != ROOT)
        self._first_nodes, self._children = absent_cells(self.symbols.count), PairMap(inner + 1)
        self._is_parent = vec[bool]([False] * count)
        self._last_entries, self._earlier_entries = absent_cells(count), absent_cells(len(self._entry_nodes))
        depths = absent_cells(count)
        depths[ROOT] = 0
        for node in range(i64(1), count):
            if i64(parents[node]) >= node:
                raise ValueError("a node comes before its parent")
            depths[node] = depths[i64(parents[node])] + 1
            self._adopt(node)
        for entry in range(i64(len(self._entry_nodes))):
            if self._length(entry) != i64(depths[i64(self._entry_nodes[entry])]):
                raise ValueError("an entry does not fit its path")
            self._attach(entry)

    def _length(self, entry: i64) -> i64:
        return i64(self._token_ends[entry + 1] - self._token_ends[entry])

    def _fits_case(self, entry: i64, tokens: Tokens, first: i64) -> bool:
        start = i64(self._token_ends[entry])
        for index in range(self._length(entry)):
            written, word = i64(self._written[start + index]), tokens.words[first + index]
            if not tokens.lexicon.suits_any_spelling(word, written % _CASES) and not self.symbols.spells(
                written // _CASES, tokens.lexicon.spellings[word]
            ):
                return False
        return True

    def _intern(self, name: str) -> i64:
        symbol = self.symbols.intern(name)
        if symbol == len(self._first_nodes):
            self._first_nodes = append(self._first_nodes, ABSENT)
        return symbol

    def _add_node(self, parent: i64, symbol: i64) -> i64:
        node: i64 = len(self._parents)
        self._parents = append(self._parents, i32(parent))
        self._labels = append(self._labels, i32(symbol))
        self._is_parent = append(self._is_parent, False)
        self._last_entries = append(self._last_entries, ABSENT)
        self._adopt(node)
        return node

    def _adopt(self, node: i64) -> None:
        parent, symbol = i64(self._parents[node]), i64(self._labels[node])
        self._is_parent[parent] = True
        if parent == ROOT:
            self._first_nodes[symbol] = i32(node)
        else:
            self._children.put(parent, symbol, node)

    def _end_entry(self, node: i64, list_id: i64, features: i64) -> None:
        self._token_ends = append(self._token_ends, i32(len(self._written)))
        self.entry_lists = append(self.entry_lists, i32(list_id))
        self.entry_features = append(self.entry_features, i32(features))
        self._entry_nodes = append(self._entry_nodes, i32(node))
        self._earlier_entries = append(self._earlier_entries, ABSENT)
        self._attach(len(self._entry_nodes) - 1)

    def _attach(self, entry: i64) -> None:
        node = i64(self._entry_nodes[entry])
        self._earlier_entries[entry] = self._last_entries[node]
        self._last_entries[node] = i32(entry)


def _pack(numbers: vec[i32]) -> bytes:
    writer = BytesWriter()
    for number in numbers:
        write_i32_le(writer, number)
    return writer.getvalue()


def _unpack(packed: bytes, bound: i64) -> vec[i32]:
    numbers = vec[i32](capacity=len(packed) // 4)
    for offset in range(i64(0), len(packed), 4):
        number = read_i32_le(packed, offset)
        if not 0 <= i64(number) < bound:
            raise ValueError("a number is out of range")
        numbers = append(numbers, number)
    return numbers
