"""The entries of the lists that one document holds, compiled or added by its own rules."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from ruledsl.engine.entries import EntrySet, Found, settle
from ruledsl.engine.values import Span
from ruledsl.program.program import Gazetteer
from ruledsl.text.finding import find_few
from ruledsl.text.inflection import other_forms
from ruledsl.text.loose import LooseHit
from ruledsl.text.phrases import Hits, PhraseTrie
from ruledsl.text.tokenizer import NO_GAP, Tokens, tokenize


@final
class Lists:
    def __init__(self, tokens: Tokens, gazetteers: list[Gazetteer], compiled: EntrySet, exact: Hits) -> None:
        self.is_fixed = compiled.is_fixed
        self.found = [_with_loose_hits(compiled, tokens, exact)]  # in the order of their claims to a tie
        self._tokens = tokens
        self._gazetteers = gazetteers
        self._added: EntrySet | None = None
        self._added_forms: dict[str, list[str]] = {}
        self._known: set[object] = set()
        self._is_stale = False
        settle(self.found, gazetteers)

    def add(
        self,
        tokens: Tokens,
        first: i64,
        last: i64,
        list_id: i64,
        case: i64,
        features: dict[str, object],
        features_key: object,
    ) -> None:
        gazetteer = self._gazetteers[list_id]
        spelling = " ".join([tokens.spelling(token) for token in range(first, last)])
        if (list_id, spelling, features_key) in self._known:
            return
        self._known.add((list_id, spelling, features_key))
        if self._added is None:
            self._added = EntrySet(PhraseTrie(), [], {})
        entry = len(self._added.trie.entry_lists)
        self._added.trie.add(tokens, first, last, case, list_id, entry)
        self._added.features[entry] = features
        if gazetteer.is_loose:
            self._added.texts[entry] = _text_of(tokens, first, last)
        if gazetteer.is_lemma:
            for token in range(first, last):
                if tokens.key(token) not in self._added_forms:
                    self._added_forms[tokens.key(token)] = other_forms(tokens.key(token))
        self._is_stale = True

    def refresh(self) -> None:
        """Find what `add` added, wherever it occurs."""
        if self._is_stale and self._added is not None:
            trie, tokens = self._added.trie, self._tokens
            self._added.index_loose_lists(self._gazetteers, self._added_forms)
            self.found = [self.found[0], _with_loose_hits(self._added, tokens, find_few(trie, tokens))]
            settle(self.found, self._gazetteers)
            self._is_stale = False

    def holds_span(self, list_id: i64, span: Span) -> bool:
        return self._holds(list_id, self._tokens, span.first, span.last)

    def holding(self, text: str) -> list[int]:
        return self.found[0].entries.lists_holding(text, self._tokens.lexicon)

    def holds_text(self, list_id: i64, text: str) -> bool:
        tokens = tokenize(text, self._tokens.lexicon)
        return self._holds(list_id, tokens, 0, tokens.count)

    def _holds(self, list_id: i64, tokens: Tokens, first: i64, last: i64) -> bool:
        if first == last:
            return False
        if any(found.trie.holds(tokens, first, last, list_id) for found in self.found):
            return True
        if not self._gazetteers[list_id].is_loose:
            return False
        founds = [_found_at(found.entries, tokens, first, last) for found in self.found]
        settle(founds, self._gazetteers)
        return any(list_id in found.hits.lists for found in founds)


def _with_loose_hits(entries: EntrySet, tokens: Tokens, exact: Hits) -> Found:
    loose: list[LooseHit] = []
    for each in entries.loose_lists:
        each.find(tokens, 0, tokens.count, loose)
    return Found(entries, exact, loose)


def _found_at(entries: EntrySet, tokens: Tokens, first: i64, last: i64) -> Found:
    loose: list[LooseHit] = []
    for each in entries.loose_lists:
        each.find(tokens, first, first + 1, loose)
    return Found(entries, entries.trie.find_at(tokens, first, last), [hit for hit in loose if hit.last == last])


def _text_of(tokens: Tokens, first: i64, last: i64) -> str:
    texts = tokens.lexicon.texts
    spaced = [("" if tokens.gaps[n] == NO_GAP else " ") + texts[tokens.words[n]] for n in range(first, last)]
    return "".join(spaced).lstrip()
