"""The `pos`, `tag` and `lemma` of a document's tokens, worked out when a rule first asks for one."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.sets import lower_bound
from ruledsl.text.english import english
from ruledsl.text.pair_map import ABSENT, PairMap
from ruledsl.text.tagger import NO_LABEL, Tagger
from ruledsl.text.tokenizer import NO_GAP, Tokens


@final
class Tags:
    """Serves one document after another."""

    def __init__(self) -> None:
        self._tagger: Tagger | None = None
        self._tokens: Tokens | None = None
        self._labels = vec[i64]()
        self._lemma_numbers = PairMap()  # by word and label
        self._lemmas: list[str] = []

    def labels_of(self, tokens: Tokens, sentences: vec[i64], first: i64, last: i64) -> vec[i64]:
        """By token. Only those from `first` to `last` are sure to be there."""
        if self._tagger is None:
            self._tagger = Tagger(english())
        if tokens is not self._tokens:
            if self._tokens is None or tokens.lexicon is not self._tokens.lexicon:
                self._lemma_numbers, self._lemmas = PairMap(), []
            self._tokens, self._labels = tokens, vec[i64]([NO_LABEL] * tokens.count)
        for token in range(first, last):
            if self._labels[token] == NO_LABEL:
                end = lower_bound(sentences, 0, len(sentences), token + 1)
                self._tagger.label(tokens, sentences[end - 1], sentences[end], self._labels)
        return self._labels

    def feature(self, name: str, tokens: Tokens, sentences: vec[i64], first: i64, last: i64) -> str | None:
        """Several tokens have only a lemma: that of each in turn."""
        if last > first + 1 and name != "lemma":
            return None
        labels = self.labels_of(tokens, sentences, first, last)
        assert self._tagger is not None
        if name != "lemma":
            model = self._tagger.model
            return (model.tags if name == "tag" else model.parts_of_speech)[labels[first]]
        if last == first + 1:
            return self._lemma(tokens, first)
        spaces = ["" if tokens.gaps[token] == NO_GAP or token == first else " " for token in range(first, last)]
        return "".join([spaces[token - first] + self._lemma(tokens, token) for token in range(first, last)])

    def _lemma(self, tokens: Tokens, token: i64) -> str:
        word, label = tokens.words[token], self._labels[token]
        number = self._lemma_numbers.get(word, label)
        if number == ABSENT:
            number = len(self._lemmas)
            self._lemmas.append(english().lemma_of(tokens.spelling(token), tokens.key(token), label))
            self._lemma_numbers.put(word, label, number)
        return self._lemmas[number]
