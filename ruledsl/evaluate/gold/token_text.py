"""Gives a sentence of tokens a text, and each token its extent in it."""

from __future__ import annotations

import re
from collections.abc import Sequence

Extents = list[tuple[int, int]]

SENTENCE_BREAK = "\n\n"  # the one gap at which a sentence always ends

_TREEBANK_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}”’»]+|''?|n['’]t|['’](?:s|d|m|re|ve|ll)|[\"'][.,;:)]+", re.IGNORECASE)
_JOINS_RIGHT = re.compile(r"[(\[{“‘«¿¡`]+\"?")
_BEFORE_NUMBER = re.compile(r"[A-Z]{0,2}\$|[#£€¥]")
_SPACE = re.compile(r"\s*")


def extents_in(text: str, tokens: Sequence[str]) -> Extents | None:
    """None unless the text is these tokens and white space."""
    extents, end = [], 0
    for token in tokens:
        start = space.end() if (space := _SPACE.match(text, end)) else end
        if not text.startswith(token, start):
            return None
        end = start + len(token)
        extents.append((start, end))
    return extents


def rebuilt(tokens: Sequence[str], joins_hyphens: bool = False) -> tuple[str, Extents]:
    """Spaced as a writer would, since rules can tell `$5` from `$ 5`. Newer treebanks split words at hyphens."""
    pieces: list[str] = []
    extents: Extents = []
    before, end, is_quoting, is_open = "", 0, False, True
    for written in tokens:
        token = _TREEBANK_ESCAPES.get(written) or written.replace("\\/", "/")
        is_hyphen = joins_hyphens and token == "-" and before[-1:].isalnum()
        if is_hyphen:
            joins = True
        elif token == '"':
            joins = is_quoting
        elif token.startswith("."):  # after an abbreviation it would make ".."
            joins = token == "." and not before.endswith(".")
        else:
            joins = bool(_JOINS_LEFT.fullmatch(token) or (token[0].isdigit() and _BEFORE_NUMBER.fullmatch(before)))
        gap = "" if joins or is_open else " "
        pieces += gap, token
        end += len(gap) + len(token)
        extents.append((end - len(token), end))
        is_quoting ^= token.count('"') % 2 == 1
        before, is_open = token, is_quoting if token == '"' else is_hyphen or bool(_JOINS_RIGHT.fullmatch(token))
    return "".join(pieces), extents
