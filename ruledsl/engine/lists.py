"""The entries of the lists that one document holds, compiled or added by its own rules."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.values import Span
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import Hits, PhraseTrie
from ruledsl.text.tokenizer import Tokens, tokenize


@final
class Found:
    """A trie, the features that its entries point to, and its hits in the document."""

    def __init__(self, trie: PhraseTrie, features: list[dict[str, object]], hits: Hits) -> None:
        self.trie = trie
        self.features = features
        self.hits = hits

    def list_of(self, hit: i64) -> i64:
        return self.trie.entry_lists[self.hits.entries[hit]]

    def features_of(self, hit: i64) -> dict[str, object]:
        return self.features[self.trie.entry_features[self.hits.entries[hit]]]


@final
class Lists:
    def __init__(self, tokens: Tokens, compiled: list[Found]) -> None:
        self.found = compiled  # in the order of their claims to a tie
        self._tokens = tokens
        self._added: Found | None = None
        self._known: set[object] = set()
        self._is_stale = False

    def add(self, span: Span, list_id: i64, case: i64, features: dict[str, object], features_key: object) -> None:
        spelling = " ".join([self._tokens.spelling(token) for token in range(span.first, span.last)])
        if (list_id, spelling, features_key) in self._known:
            return
        self._known.add((list_id, spelling, features_key))
        if self._added is None:
            self._added = Found(PhraseTrie(), [], Hits())
            self.found.append(self._added)
        self._added.trie.add(self._tokens, span.first, span.last, case, list_id, len(self._added.features))
        self._added.features.append(features)
        self._is_stale = True

    def refresh(self) -> None:
        """Find what `add` added, wherever it occurs."""
        if self._is_stale and self._added is not None:
            trie, tokens = self._added.trie, self._tokens
            symbols = vec[i64]([trie.symbol_of(tokens.key(token)) for token in range(tokens.count)])
            self._added.hits = trie.find(tokens, symbols)
            self._is_stale = False

    def holds_span(self, list_id: i64, span: Span) -> bool:
        return self._holds(list_id, self._tokens, span.first, span.last)

    def holds_text(self, list_id: i64, text: str, lexicon: Lexicon) -> bool:
        tokens = tokenize(text, lexicon)
        return self._holds(list_id, tokens, 0, tokens.count)

    def _holds(self, list_id: i64, tokens: Tokens, first: i64, last: i64) -> bool:
        return any(found.trie.holds(tokens, first, last, list_id) for found in self.found)
