"""Finds the entries of a `lemma`, `unaccented` or `fuzzy` list where the text does not spell them as they are written.

It walks the same trie as the exact search, trying at each token every word that the token may stand for.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.text.lexicon import ANY_CASE, Lexicon
from ruledsl.text.pair_map import ABSENT
from ruledsl.text.phrases import ROOT, PhraseTrie
from ruledsl.text.tokenizer import Tokens
from ruledsl.text.variants import EDIT, Variant, Vocabulary, combined, is_cased_like


@final
class LooseHit:
    def __init__(self, first: i64, last: i64, entry: i64, cost: i64) -> None:
        self.first = first
        self.last = last
        self.entry = entry
        self.cost = cost


@final
class LooseList:
    """Stands for all the lists that are loose in the same way. It looks each word up once, so it serves one thread."""

    def __init__(
        self, trie: PhraseTrie, lists: list[bool], forms: dict[str, list[str]], is_unaccented: bool, most_edits: i64
    ) -> None:
        self._trie = trie
        self._lists = lists
        self._most_edits = most_edits
        self._vocabulary = Vocabulary(trie.keys_in(lists), forms, is_unaccented, most_edits)
        self._by_word: dict[int, list[Variant]] = {}
        self._begins_none = vec[bool]()
        self._lexicon: Lexicon | None = None  # whose words those are

    def find(self, tokens: Tokens, firsts_from: i64, firsts_to: i64, hits: list[LooseHit]) -> None:
        """Add those that start in this range of tokens."""
        if tokens.lexicon is not self._lexicon:
            self._lexicon, self._by_word, self._begins_none = tokens.lexicon, {}, vec[bool]()
        for _ in range(len(self._begins_none), len(tokens.lexicon.keys)):
            self._begins_none = append(self._begins_none, False)
        pending: list[tuple[i64, i64, i64]] = []
        for first in range(firsts_from, firsts_to):
            if not self._begins_none[tokens.words[first]]:
                self._step(ROOT, first, 0, tokens, pending)
                self._begins_none[tokens.words[first]] = not pending
            while pending:
                node, last, cost = pending.pop()
                entry = self._trie.last_entry_at(node) if cost else ABSENT
                while entry != ABSENT:
                    if self._lists[self._trie.list_of(entry)] and self._fits_case(entry, tokens, first, last):
                        hits.append(LooseHit(first, last, entry, cost))
                    entry = self._trie.entry_before(entry)
                if last < tokens.count:
                    self._step(node, last, cost, tokens, pending)

    def _step(self, node: i64, token: i64, cost: i64, tokens: Tokens, pending: list[tuple[i64, i64, i64]]) -> None:
        variants = self._by_word.get(tokens.words[token])
        if variants is None:
            variants = self._by_word[tokens.words[token]] = self._vocabulary.variants(tokens.key(token))
        for variant in variants:
            child = self._trie.child(node, variant.symbol)
            total = combined(cost, variant.cost)
            if child != ABSENT and total // EDIT <= self._most_edits:
                pending.append((child, token + 1, total))

    def _fits_case(self, entry: i64, tokens: Tokens, first: i64, last: i64) -> bool:
        for token in range(first, last):
            case = self._trie.case_at(entry, token - first)
            if case != ANY_CASE:
                written = self._trie.written_at(entry, token - first)
                if not (
                    tokens.lexicon.fits_case(tokens.words[token], written, case)
                    or is_cased_like(tokens.spelling(token), written)
                ):
                    return False
        return True
