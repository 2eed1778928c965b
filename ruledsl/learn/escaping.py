"""Puts corpus text into rules, where it must stay text."""

from __future__ import annotations

import json
import re

from ruledsl.text.folding import collapse
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

_CONTEXT_CHARACTERS = 30
_SHOWN_CHARACTERS = 60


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


def in_brackets(text: str, start: int, end: int) -> str:
    before, inner, after = (
        text[max(start - _CONTEXT_CHARACTERS, 0) : start],
        text[start:end],
        text[end : end + _CONTEXT_CHARACTERS],
    )
    if start > _CONTEXT_CHARACTERS:
        before = re.sub(r"^\S*\s", "", before)
    if end + _CONTEXT_CHARACTERS < len(text):
        after = re.sub(r"\s\S*$", "", after)
    if len(inner := collapse(inner)) > _SHOWN_CHARACTERS:
        inner = f"{inner[: _SHOWN_CHARACTERS // 2]} ... {inner[-_SHOWN_CHARACTERS // 2 :]}"
    return collapse(f"{before}[{inner}]{after}")
