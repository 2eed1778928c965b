"""Runs Lark's tables without building a tree, from any point and as often as needed.

The parser's stack is a linked list that is never changed, so every token keeps the state of the parse
just after it, and trying another way on from there costs nothing to set up.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lark import Lark
from lark.grammar import Rule

END = "$END"
_BLANK = re.compile(r"(?:\s+|#.*)*+")
_SPELLING = re.compile(r"\(?([a-z][a-z|]+)")


class Frame(NamedTuple):
    """A token, or a finished rule of the grammar, on top of all that is still open before it."""

    symbol: str
    start: int
    end: int
    text: str
    state: int
    below: Frame | None

    def stack(self) -> Iterator[Frame]:
        frame = self
        while frame.below is not None:
            yield frame
            frame = frame.below


Reduced = Callable[[str, list[Frame]], None]  # is told each rule's name and parts


class Recogniser:
    def __init__(self, parser: Lark) -> None:
        interactive: Any = parser.parse_interactive("")
        tables = interactive.parser_state.parse_conf
        self.start = Frame("", 0, 0, "", tables.start_state, None)
        self._actions = tables.states
        self._end_state = tables.end_state
        self._lexers = interactive.lexer_thread.lexer.lexers
        self._scanners: dict[int, re.Pattern[str]] = {}
        self.spellings = {each.name: each.pattern.value for each in parser.terminals if each.pattern.type == "str"}
        self.keywords = {
            each.name: found[1].split("|")
            for each in parser.terminals
            if (found := _SPELLING.match(each.pattern.value))
        }

    def tokens(self, after: Frame, text: str, offset: int, reduced: Reduced | None = None) -> Iterator[Frame]:
        """Reads from `offset`. The last token is END, unless there is a syntax error."""
        frame: Frame | None = after
        while frame and frame.symbol != END:
            offset = skip_blank(text, offset)
            if offset == len(text):
                frame = self._shift(frame, END, offset, "", reduced)
            elif found := self._scanner(frame.state).match(text, offset):
                frame = self._shift(frame, found.lastgroup or "", offset, found[0], reduced)
                offset = found.end()
            else:
                return
            if frame:
                yield frame

    def accepts(self, after: Frame, symbol: str) -> bool:
        return self._shift(after, symbol, 0, "", None) is not None

    def expected(self, after: Frame) -> set[str]:
        return {symbol for symbol in self._actions[after.state] if symbol.isupper() and self.accepts(after, symbol)}

    def _shift(self, top: Frame, symbol: str, start: int, text: str, reduced: Reduced | None) -> Frame | None:
        while symbol != END or top.state != self._end_state:
            _, action = self._actions[top.state].get(symbol, (None, None))
            if not isinstance(action, Rule):
                return None if action is None else Frame(symbol, start, start + len(text), text, action, top)
            parts = []
            for _ in action.expansion:
                parts.append(top)
                top = top.below or top
            name = str(action.origin.name)
            if reduced:
                reduced(action.alias or name, parts[::-1])
            first, last = (parts[-1].start, parts[0].end) if parts else (start, top.end)
            top = Frame(name, first, last, "", self._actions[top.state][name][1], top)
        return Frame(END, start, start, "", top.state, top)

    def _scanner(self, state: int) -> re.Pattern[str]:
        if state not in self._scanners:
            choices = [f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in self._lexers[state].terminals]
            self._scanners[state] = re.compile("|".join(choices))
        return self._scanners[state]


def skip_blank(text: str, offset: int) -> int:
    """Past any white space and comments."""
    found = _BLANK.match(text, offset)
    return found.end() if found else offset
