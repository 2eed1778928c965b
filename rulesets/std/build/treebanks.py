"""Reads CoNLL-U treebanks, and lays their labels over ruledsl's own tokens."""

import gzip
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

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
    document, words, glued_until, last_space = "", [], 0, " "
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            cells = line.rstrip("\n").split("\t")
            space = "" if "SpaceAfter=No" in cells[-1] else " "
            if line.startswith("# newdoc"):
                document = line.partition("=")[2].strip()
            elif line.isspace() and words:
                yield Sentence(document, words)
                words, glued_until = [], 0
            elif len(cells) == 10 and "-" in cells[0]:  # one written word that is several, as "don't" is
                glued_until, last_space = int(cells[0].partition("-")[2]), space
            elif len(cells) == 10 and cells[0].isdigit():
                number = int(cells[0])
                space = "" if number < glued_until else last_space if number == glued_until else space
                words.append(Word(cells[1], cells[2], (cells[3], cells[4]), space))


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
