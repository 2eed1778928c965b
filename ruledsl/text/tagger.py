"""Gives each token its part of speech, from the left, with a linear model of the words around it.

A feature is hashed to a place in the table of weights, where the weights of the labels lie side by side. Any change to
the features needs the model to be trained again.
"""

import re
from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from ruledsl.text.english import UNKNOWN_WORD, English
from ruledsl.text.lexicon import CAPITAL_LETTER, LOWER_WORD, NUMBER, PUNCT, TITLE_WORD, UPPER_WORD, Lexicon
from ruledsl.text.tokenizer import NO_GAP, Tokens

TABLE_BITS: Final = 21
FEATURE_COUNT: Final = 34
WORD_FEATURES: Final = 6  # the first so many name the token's own word
NO_LABEL: Final = 255
ANY_NUMBER: Final = "<number>"  # the words that stand for those too rare to be in the model
ANY_MARK: Final = "<mark>"

# What is kept for each word: its profile, its shape, and hashes of the rest.
_PROFILE: Final = 0
_SHAPE: Final = 1
_KEY: Final = 2
_USUAL: Final = 3
_LISTED: Final = 4
_SUFFIX: Final = 5  # of one to four letters
_PREFIX: Final = 9  # of two and three
_TRAITS: Final = 11

_DIGIT: Final = re.compile(r"\d")
_LONGEST_NUMBER: Final = 6
_LEAST_SHOUTED: Final = 2  # words, for a sentence to count as written in capitals


def dictionary_key(key: str, shape: i64) -> str:
    """All numbers of one form are one word."""
    return str(_DIGIT.sub("0", key[-_LONGEST_NUMBER:])) if shape & NUMBER and len(key) > 1 else key


@final
class Tagger:
    """Looks each distinct word up once, so it serves one thread."""

    def __init__(self, model: English) -> None:
        self.model = model
        self.places = vec[i64]([0] * FEATURE_COUNT)  # in the table, of the features of the token last described
        self._is_verb = vec[bool]([part in ("VERB", "AUX") for part in model.parts_of_speech])
        self._candidates = [vec[i64](labels) for labels in model.candidates]
        self._sure_labels = vec[i32]([labels[0] if len(labels) == 1 else NO_LABEL for labels in model.candidates])
        self._lexicon: Lexicon | None = None
        self._traits = vec[i32]()  # first of the edge of the sentence, and then of each word
        self._first: i64 = 0
        self._last: i64 = 0
        self._mode: i64 = 0
        self._verb: i64 = NO_LABEL
        self._previous: i64 = NO_LABEL
        self._earlier: i64 = NO_LABEL

    def label(self, tokens: Tokens, first: i64, last: i64, labels: vec[i64]) -> None:
        """Fill in the labels of one sentence."""
        self.begin(tokens, first, last)
        for token in range(first, last):
            labels[token] = i64(self._sure_labels[self._trait(self._row(tokens, token), _PROFILE)])
            if labels[token] == NO_LABEL:
                self.describe(tokens, token)
                labels[token] = self.best(self.candidates(tokens, token), NO_LABEL, 0)
            self.settle(labels[token])

    def begin(self, tokens: Tokens, first: i64, last: i64) -> None:
        """Start on a sentence."""
        self._learn_words(tokens, first, last)
        shouted: i64 = 0
        others: i64 = 0
        for token in range(first, last):
            shape = tokens.lexicon.shapes[tokens.words[token]]
            shouted += 1 if shape & UPPER_WORD else 0
            others += 1 if shape & (LOWER_WORD | TITLE_WORD) else 0
        self._first, self._last = first, last
        self._mode = 1 if shouted >= _LEAST_SHOUTED and shouted > 4 * others else 0
        self._verb = self._previous = self._earlier = NO_LABEL

    def candidates(self, tokens: Tokens, token: i64) -> vec[i64]:
        return self._candidates[self._trait(self._row(tokens, token), _PROFILE)]

    def best(self, candidates: vec[i64], handicapped: i64, handicap: i64) -> i64:
        """For the token last described. Training handicaps the right label, so that it learns to win by a margin."""
        if len(candidates) == 1:
            return candidates[0]
        weights, places = self.model.weights, self.places
        best: i64 = NO_LABEL
        highest: i64 = 0
        for label in candidates:
            score: i64 = -handicap if label == handicapped else i64(0)
            for feature in range(i64(FEATURE_COUNT)):
                score += i64(weights[places[feature] + label])
            if best == NO_LABEL or score > highest:
                best, highest = label, score
        return best

    def settle(self, label: i64) -> None:
        """Take this as the label of the next token."""
        self._earlier, self._previous = self._previous, label
        if self._is_verb[label]:
            self._verb = label

    def describe(self, tokens: Tokens, token: i64) -> None:
        own, before, after = self._row(tokens, token), self._row(tokens, token - 1), self._row(tokens, token + 1)
        second_before, second_after = self._row(tokens, token - 2), self._row(tokens, token + 2)
        word, listed, previous = self._trait(own, _KEY), self._trait(own, _LISTED), self._previous
        word_before, word_after = self._trait(before, _KEY), self._trait(after, _KEY)
        usual_after = self._trait(after, _USUAL)
        shape = (self._trait(own, _SHAPE) * 2 + self._mode) * 2 + (1 if token == self._first else 0)
        glue: i64 = (2 if tokens.gaps[token] == NO_GAP else 0) + (1 if tokens.gaps[token + 1] == NO_GAP else 0)
        self._put(0, word, 0)
        self._put(1, word, word_before)
        self._put(2, word, word_after)
        self._put(3, word, previous)
        self._put(4, word, usual_after)
        self._put(5, word, shape)
        self._put(6, word_before, 0)
        self._put(7, word_after, 0)
        self._put(8, self._trait(second_before, _KEY), 0)
        self._put(9, self._trait(second_after, _KEY), 0)
        self._put(10, previous, 0)
        self._put(11, previous, self._earlier)
        self._put(12, previous, usual_after)
        self._put(13, usual_after, 0)
        self._put(14, usual_after, self._trait(second_after, _USUAL))
        self._put(15, listed, 0)
        self._put(16, listed, shape)
        self._put(17, listed, previous)
        self._put(18, listed, usual_after)
        self._put(19, listed, self._verb)
        self._put(20, shape, glue)
        self._put(21, shape, self._trait(before, _SHAPE) * 2048 + self._trait(after, _SHAPE))
        self._put(22, shape, previous)
        self._put(23, self._trait(before, _SUFFIX + 2), 0)
        self._put(24, self._trait(after, _SUFFIX + 2), 0)
        self._put(25, self._trait(after, _LISTED), self._trait(after, _SHAPE))
        self._put(26, self._trait(own, _USUAL), self._verb * 256 + previous)
        self._put(27, self._trait(own, _USUAL), word_before)
        for affix in range(i64(_SUFFIX), _TRAITS):
            self._put(28 + affix - _SUFFIX, self._trait(own, affix), 0)

    def _put(self, feature: i64, left: i64, right: i64) -> None:
        mixed = (left * 1_000_003 + right * 92_821 + feature * 7_368_787) & 0x3FFFFFFF
        self.places[feature] = ((mixed * 0x9E3779B1) & 0xFFFFFFFF) >> (32 - TABLE_BITS)

    def _row(self, tokens: Tokens, token: i64) -> i64:
        return (tokens.words[token] + 1) * _TRAITS if self._first <= token < self._last else i64(0)

    def _trait(self, row: i64, trait: i64) -> i64:
        return i64(self._traits[row + trait])

    def _learn_words(self, tokens: Tokens, first: i64, last: i64) -> None:
        lexicon = tokens.lexicon
        if lexicon is not self._lexicon:
            self._lexicon, self._traits = lexicon, vec[i32]([0] * _TRAITS)
        missing = (len(lexicon.keys) + 1) * _TRAITS - len(self._traits)
        if missing:
            self._traits = extend(self._traits, vec[i32]([0] * missing))
        for token in range(first, last):
            word = tokens.words[token]
            if self._trait((word + 1) * _TRAITS, _SHAPE) == 0:
                self._learn_word(lexicon, word, (word + 1) * _TRAITS)

    def _learn_word(self, lexicon: Lexicon, word: i64, row: i64) -> None:
        model, traits, shape = self.model, self._traits, lexicon.shapes[word]
        key = dictionary_key(lexicon.keys[word], shape)
        profile, size = model.profile_of(key), i64(len(key))
        if profile == UNKNOWN_WORD and shape & (NUMBER | PUNCT):
            profile = model.profile_of(ANY_NUMBER if shape & NUMBER else ANY_MARK)
        usual, listed = model.usual_classes[profile], model.listed_classes[profile]
        traits[row + _PROFILE] = i32(profile)
        traits[row + _SHAPE] = i32(_finer(shape, lexicon.spellings[word]))
        traits[row + _KEY] = _hashed(key, 0, size)
        traits[row + _USUAL] = _hashed(usual, 0, len(usual)) if usual else _hashed(key, size - 2, size)
        traits[row + _LISTED] = _hashed(listed, 0, len(listed))
        for length in range(i64(1), 5):
            traits[row + _SUFFIX + length - 1] = _hashed(key, size - length, size)
        traits[row + _PREFIX] = _hashed(key, 0, 2)
        traits[row + _PREFIX + 1] = _hashed(key, 0, 3)


def _hashed(text: str, start: i64, end: i64) -> i32:
    """The same in every process, unlike `hash`."""
    mixed: i64 = 0x811C9DC5
    for offset in range(max(start, 0), min(end, i64(len(text)))):
        mixed = ((mixed ^ ord(text[offset])) * 16777619) & 0xFFFFFFFF
    return i32((mixed ^ (mixed >> 15)) & 0x3FFFFFFF)


def _finer(shape: i64, spelling: str) -> i64:
    has_digit = (
        shape & (NUMBER | CAPITAL_LETTER) == 0 and not spelling.isalpha() and _DIGIT.search(spelling) is not None
    )
    return shape + 1024 if has_digit else shape
