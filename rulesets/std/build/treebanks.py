"""Lays the labels of CoNLL-U treebanks over ruledsl's own tokens."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.evaluate.gold.treebank import by_document, open_treebank
from ruledsl.text.lexicon import PUNCT
from ruledsl.text.tokenizer import Tokens

Label = tuple[str, str]  # the part of speech and the Penn tag


class Word(NamedTuple):
    text: str
    lemma: str
    label: Label
    space: str  # what follows it


class Sentence(NamedTuple):
    document: str
    words: list[Word]


def read_treebank(path: str) -> Iterator[Sentence]:
    for sentences in by_document(open_treebank(path)):
        for sentence in sentences:
            words = [Word(word.text, word.lemma, (word.pos, word.tag), word.space) for word in sentence.words]
            yield Sentence(sentences[0].settings.get("newdoc", ""), words)


def written(words: list[Word], is_spaced: bool, is_upper: bool) -> tuple[str, list[int]]:
    """The sentence's text, and where each word starts in it."""
    text, starts = "", []
    for word in words:
        starts.append(len(text))
        text += (word.text.upper() if is_upper else word.text) + (" " if is_spaced else word.space)
    return text, starts


def labels_over(tokens: Tokens, words: list[Word], starts: list[int]) -> list[Label]:
    """A token has the label of the word in which it starts, but the stops of "U.S." are punctuation."""
    labels = []
    for token in range(tokens.count):
        index = bisect_right(starts, tokens.starts[token]) - 1
        is_inner_mark = tokens.starts[token] > starts[index] and tokens.has_shape(token, PUNCT)
        is_inner_mark &= any(map(str.isalnum, words[index].text))
        mark = ("PUNCT", {"-": "HYPH", ".": "."}.get(tokens.key(token), ","))
        labels.append(mark if is_inner_mark else words[index].label)
    return labels
