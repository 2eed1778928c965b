"""Splits rules into statements and their items without parsing, so that half-typed text is no obstacle."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ruledsl.diagnostics import Location
from ruledsl.syntax.fault import CLOSERS, ROUGH_TOKEN, STATEMENT_KEYWORDS

_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\n])*+/?")
_USED_AS_NAME = re.compile(r"[ \t]*[:(=.,)>]")
_TEST_STEPS = ("text", "given", "expect")
_ATTRIBUTE = re.compile(r"\w+(?![\w({])")


class Piece(NamedTuple):
    """A token. `opener` is the innermost bracket that is open after it, and `before` the token before it."""

    text: str
    start: int
    opener: Piece | None
    before: Piece | None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def __repr__(self) -> str:
        return f"Piece({self.text!r}, {self.start})"


class Passage:
    """A statement."""

    def __init__(self) -> None:
        self.tokens: list[Piece] = []
        self.items: list[int] = []  # the token at which each rule, clause or step of a test starts

    @property
    def keyword(self) -> str:
        """`phase` for `extend phase` too. For `extend @List`, it is `extend`."""
        words = [token.text for token in self.tokens[:2]]
        return words[-1] if words[0] in ("extend", "private") and words[-1] in STATEMENT_KEYWORDS else words[0]

    def item_at(self, offset: int) -> list[Piece]:
        """The tokens of the last item that starts by then."""
        starts = [first for first in self.items if self.tokens[first].start <= offset]
        following = self.items[len(starts) :] or [len(self.tokens)]
        return self.tokens[starts[-1] : following[0]] if starts else []


class Layout(NamedTuple):
    passages: list[Passage]
    comments: list[tuple[int, int]]

    def passage_at(self, offset: int) -> Passage | None:
        """The last that starts by then."""
        return next((each for each in reversed(self.passages) if each.tokens[0].start <= offset), None)


@lru_cache(maxsize=8)
def layout_of(text: str) -> Layout:
    layout, passage = Layout([], []), Passage()
    brackets: list[Piece] = []
    in_pattern, offset = False, 0
    while found := ROUGH_TOKEN.search(text, offset):
        word, start = found[0], found.start()
        if word == "/" and in_pattern and (regex := _REGEX.match(text, start)):
            word = regex[0]
        offset = start + len(word)
        if word[0] == "#":
            layout.comments.append((start, offset))
            continue
        if not passage.tokens or _starts_statement(text, word, start, passage, bool(brackets)):
            passage, brackets, in_pattern = Passage(), [], False
            layout.passages.append(passage)
        elif brackets and _starts_item(text, word, start, passage, len(brackets)):
            passage.items.append(len(passage.tokens))
            del brackets[1:]
            in_pattern = word == "rule"
        in_pattern = word not in ("->", "where") and (in_pattern or (word == "define" and len(passage.tokens) < 2))
        before = passage.tokens[-1] if passage.tokens else None
        if word in CLOSERS:
            brackets.append(Piece(word, start, brackets[-1] if brackets else None, before))
        elif word in CLOSERS.values():
            _close(brackets, word)
        passage.tokens.append(Piece(word, start, brackets[-1] if brackets else None, before))
    return layout


def extent(name: Location, of_item: bool = True) -> Location:
    """The whole of the rule or clause that holds the name, or else of its statement."""
    passage = layout_of(name.source.text).passage_at(name.start)
    if passage is None:
        return name
    item = [token for token in passage.item_at(name.start) if token.opener] if of_item else []
    tokens = item or passage.tokens
    return Location(name.source, min(tokens[0].start, name.start), max(tokens[-1].end, name.end))


def begins_line(text: str, offset: int) -> bool:
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return not offset or text[offset - 1] == "\n"


def _close(brackets: list[Piece], closer: str) -> None:
    """A brace also closes the other brackets that were left open inside it."""
    while closer == "}" and brackets and brackets[-1].text != "{":
        brackets.pop()
    if brackets and CLOSERS[brackets[-1].text] == closer:
        brackets.pop()


def _starts_statement(text: str, word: str, start: int, passage: Passage, is_inside: bool) -> bool:
    if word not in STATEMENT_KEYWORDS or _USED_AS_NAME.match(text, start + len(word)):
        return False
    last = passage.tokens[-1]
    if last.text in ("extend", "private") and len(passage.tokens) == 1:
        return False
    if text[start - 1] == "\n":
        return True
    return not is_inside and last.text not in (".", "=", ",", "|", "<", *STATEMENT_KEYWORDS)


def _starts_item(text: str, word: str, start: int, passage: Passage, depth: int) -> bool:
    keyword, last = passage.keyword, passage.tokens[-1]
    if keyword == "infer":
        ends_clause = last.text == "." and (last.end < start or not _ATTRIBUTE.match(text, start))
        return word != "}" and (ends_clause or len(passage.tokens) == 2)
    is_keyword = word in _TEST_STEPS if keyword == "test" else word == "rule" and keyword in ("phase", "sieve")
    is_placed = is_keyword and last.text not in ("rule", ".") and (depth == 1 or begins_line(text, start))
    return is_placed and not _USED_AS_NAME.match(text, start + len(word))
