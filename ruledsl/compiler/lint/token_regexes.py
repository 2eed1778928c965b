"""Finds the tokens that a regex could match, by running it over a small model of the tokenizer.

The model reads a character at a time, and the regex is run on all its states at once. Lookarounds count
as true, and syntax that only the `regex` module has gives no answer, so no match is ever missed. The one
exception is a symbol with a combining mark on it: `/#\\w+/` is not written to find those.
"""

from __future__ import annotations

import re
import string
import warnings
from functools import lru_cache
from re import _parser
from typing import Any, NamedTuple

from ruledsl.text import characters
from ruledsl.text.lexicon import NUMBER, PUNCT, TOKEN, WORD

_FLAG_HALF = "\U0001f1eb"  # stands for the symbols that join into one grapheme
_ALPHABET = f"{string.ascii_letters}1234567890{string.punctuation} \u00e9\u0663\u00a7{_FLAG_HALF}"
_KINDS = {characters.LETTER: "a", characters.DIGIT: "0", characters.APOSTROPHE: "'", characters.SYMBOL: "$"}
_OWN_KINDS = {"s": "s", "S": "s", ".": ".", ",": ",", _FLAG_HALF: "+"}
_LETTERS = {"a": "word", "s": "word"}
_MOVES = {
    "start": {**_LETTERS, "0": "number", ".": "stop", "'": "quote", ",": "symbol", "$": "symbol", "+": "emoji"},
    "word": {**_LETTERS, "0": "word0", "'": "word'"},
    "word0": {**_LETTERS, "0": "word0"},
    "word'": {"a": "word", "s": "word's"},
    "word's": {**_LETTERS, "0": "word0"},
    "number": {"0": "number", ".": "number.", ",": "number."},
    "number.": {"0": "number"},
    "stop": {"0": "number"},
    "quote": {"s": "'s"},
    "emoji": {"+": "emoji"},
}
_SHAPES = {"word": WORD, "word0": WORD, "number": NUMBER, "'s": TOKEN}
_SHAPES |= dict.fromkeys(("stop", "quote", "symbol", "emoji"), PUNCT)
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}
_READ_DIFFERENTLY = re.compile(r"\[:|(?<!\\)\{(?![\d,]+\})")  # POSIX classes and fuzzy matching
_MOST_STEPS = 5_000

_Texts = dict[str, str]  # by state of the model: a text that leads there


class Matches(NamedTuple):
    samples: list[str]  # one for each way in which a token may match; none if no token can
    shape: int  # which every match has


class _UnknownError(Exception):
    pass


@lru_cache(maxsize=4096)
def token_matches(pattern: str) -> Matches | None:
    """None if the regex is beyond the model."""
    if _READ_DIFFERENTLY.search(pattern):
        return None
    run = _Run()
    try:
        with warnings.catch_warnings(action="ignore"):
            ends = run.sequence(_parser.parse(pattern), {"start": ""})
    except (re.error, OverflowError, _UnknownError):
        return None
    shapes = {_SHAPES[state] for state in ends if state in _SHAPES}
    shape = shapes.pop() if len(shapes) == 1 and not run.has_open_class else TOKEN
    return Matches([text for state, text in ends.items() if state in _SHAPES], TOKEN | shape)


class _Run:
    def __init__(self) -> None:
        self.has_open_class = False  # one with members that the alphabet does not stand for
        self._steps = 0

    def sequence(self, parts: Any, texts: _Texts) -> _Texts:
        self._steps += 1 + len(parts)
        if self._steps > _MOST_STEPS:
            raise _UnknownError
        for operator, argument in parts:
            texts = self._part(str(operator), argument, texts)
        return texts

    def _part(self, operator: str, argument: Any, texts: _Texts) -> _Texts:
        match operator:
            case "LITERAL":
                return self._class(((operator, argument),), texts)
            case "NOT_LITERAL":
                return self._class((("NEGATE", None), ("LITERAL", argument)), texts)
            case "ANY":
                return self._class((("NEGATE", None),), texts)
            case "IN":
                return self._class(tuple((str(kind), value) for kind, value in argument), texts)
            case "BRANCH":
                return {state: text for each in argument[1][::-1] for state, text in self.sequence(each, texts).items()}
            case "SUBPATTERN":
                return self.sequence(argument[3], texts)
            case "ATOMIC_GROUP":
                return self.sequence(argument, texts)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                return self._repeat(argument[2], argument[0], argument[1], texts)
            case "AT" | "ASSERT" | "ASSERT_NOT":
                return texts
        raise _UnknownError

    def _repeat(self, parts: Any, least: int, most: int, texts: _Texts) -> _Texts:
        for _ in range(least):
            texts = self.sequence(parts, texts)
        for _ in range(most - least):
            known, texts = len(texts), texts | (self.sequence(parts, texts) | texts)
            if len(texts) == known:
                break
        return texts

    def _class(self, members: tuple[tuple[str, Any], ...], texts: _Texts) -> _Texts:
        by_kind, is_open = _characters_of(members)
        self.has_open_class |= is_open
        following: _Texts = {}
        for state, text in texts.items():
            moves = _MOVES.get(state, {})
            for kind, character in by_kind.items():
                if kind in moves:
                    following.setdefault(moves[kind], text + character)
        return following


@lru_cache(maxsize=1024)
def _characters_of(members: tuple[tuple[str, Any], ...]) -> tuple[dict[str, str], bool]:
    """A character of each kind that the class holds, and whether the class is open."""
    alphabet, written, is_open = _ALPHABET, "", False
    for kind, value in members:
        if kind == "LITERAL" and (value < 0x300 or 0x2010 <= value <= 0x2027 or 0x20A0 <= value <= 0x20BF):
            alphabet += chr(value)
            written += re.escape(chr(value))
        elif kind == "RANGE" and value[1] < 0x80:
            written += "-".join(re.escape(chr(end)) for end in value)
        elif kind == "CATEGORY":
            written += _CATEGORIES[str(value).removeprefix("CATEGORY_")]
            is_open |= not written.endswith(r"\d")
        elif kind != "NEGATE":
            raise _UnknownError
    is_negated = members[0][0] == "NEGATE"
    by_kind: dict[str, str] = {}
    for character in re.findall(f"[{'^' * is_negated}{written}]", alphabet) if written else alphabet:
        code = characters.kind_of(ord(character))
        if code == characters.INVISIBLE:
            raise _UnknownError
        by_kind.setdefault(_OWN_KINDS.get(character) or _KINDS.get(code, " "), character)
    return by_kind, is_open or is_negated
