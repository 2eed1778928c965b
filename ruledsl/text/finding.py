"""Finds every entry of a trie at every token."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from ruledsl.text.lexicon import KEY_MARKS, Lexicon, key_mark
from ruledsl.text.pair_map import ABSENT
from ruledsl.text.phrases import ROOT, Hits, PhraseTrie
from ruledsl.text.tokenizer import Tokens

_UNSEEN: Final = -2


@final
class EntryFinder:
    """Looks each distinct word up once, so it serves one thread."""

    def __init__(self, trie: PhraseTrie) -> None:
        self._trie = trie
        self._lexicon: Lexicon | None = None
        # Four numbers a word: its symbol, the node from which longer entries go on, and its range in `_singles`.
        self._words = vec[i32]()
        self._singles = vec[i32]()  # the entries of one token, each with its list

    def find(self, tokens: Tokens) -> Hits:
        hits, trie = Hits(tokens.count if self._trie.symbols.count else 0), self._trie
        if not trie.symbols.count:
            return hits
        self._learn_words(tokens)
        words, known, singles = tokens.words, self._words, self._singles
        for first in range(tokens.count):
            row = 4 * words[first]
            for single in range(i64(known[row + 2]), i64(known[row + 3]), 2):
                hits.add(first, first + 1, i64(singles[single]), i64(singles[single + 1]))
            node, last = i64(known[row + 1]), first + 1
            while node != ABSENT and last < tokens.count and i64(known[4 * words[last]]) != ABSENT:
                node = trie.child(node, i64(known[4 * words[last]]))
                last += 1
                if node != ABSENT:
                    trie.collect(node, tokens, first, last, hits)
        return hits

    def _learn_words(self, tokens: Tokens) -> None:
        if tokens.lexicon is not self._lexicon:
            self._lexicon, self._words, self._singles = tokens.lexicon, vec[i32](), vec[i32]()
        for _ in range(i64(len(self._words)), 4 * i64(len(tokens.lexicon.keys))):
            self._words = append(self._words, _UNSEEN)
        for token in range(tokens.count):
            row = 4 * tokens.words[token]
            if self._words[row] == _UNSEEN:
                symbol = self._trie.symbol_of(tokens.key(token))
                node = ABSENT if symbol == ABSENT else self._trie.child(ROOT, symbol)
                self._words[row] = i32(symbol)
                self._words[row + 1] = i32(node if node != ABSENT and self._trie.has_children(node) else ABSENT)
                self._words[row + 2] = i32(len(self._singles))
                if node != ABSENT:
                    own = Hits()
                    self._trie.collect(node, tokens, token, token + 1, own)
                    for hit in range(i64(len(own.entries))):
                        self._singles = append(append(self._singles, i32(own.entries[hit])), i32(own.lists[hit]))
                self._words[row + 3] = i32(len(self._singles))


def find_few(trie: PhraseTrie, tokens: Tokens) -> Hits:
    """For a small trie that serves one text, and so is not worth an `EntryFinder`."""
    is_marked = vec[bool]([False] * KEY_MARKS)
    for symbol in range(trie.symbols.count):
        is_marked[key_mark(trie.symbols.word(symbol))] = True
    hits, words, marks = Hits(), tokens.words, tokens.lexicon.key_marks
    for first in range(tokens.count):
        node: i64 = ROOT
        last = first
        while node != ABSENT and last < tokens.count and is_marked[marks[words[last]]]:
            symbol = trie.symbol_of(tokens.key(last))
            node = ABSENT if symbol == ABSENT else trie.child(node, symbol)
            last += 1
            if node != ABSENT:
                trie.collect(node, tokens, first, last, hits)
    return hits
