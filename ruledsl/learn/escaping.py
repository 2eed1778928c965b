"""Puts corpus text into rules, where it must stay text."""

from __future__ import annotations

import json

from ruledsl.text.folding import collapse
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize


def string(text: str) -> str:
    """A string of the rule language, with an escape for all that cannot be seen."""
    return '"' + "".join(json.dumps(each, ensure_ascii=not each.isprintable())[1:-1] for each in text) + '"'


def literal(key: str) -> str | None:
    """The pattern for the tokens that have this caseless key. None if, alone, it would not be read as that token."""
    tokens = tokenize(key, Lexicon())
    if tokens.count != 1 or tokens.key(0) != key or any(0xD800 <= ord(each) <= 0xDFFF for each in key):
        return None
    return string(key) if key == key.lower() else f"anycase {string(key)}"


def comment(text: str) -> str:
    """One line, without the `#`."""
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in collapse(text))
