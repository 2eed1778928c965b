"""The place where parsing stopped, and the form of a guess at why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ruledsl.diagnostics import Diagnostic, Label, Location, Source
from ruledsl.syntax.recogniser import Frame, Recogniser

STATEMENT_KEYWORDS = (
    *("phase", "gazetteer", "define", "template", "use", "coref", "infer", "merge", "test", "summed"),
    *("input", "function", "facts", "hidden", "parallel", "extend", "disable", "private", "form", "sieve", "layout"),
)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
ROUGH_TOKEN = re.compile(r'#.*|"(?:\\.|[^"\\\n])*+"?|@?\w+|->|:-|\S')


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Repair(NamedTuple):
    """A guess is believed if the parser gets well on after its edit; a sure one, if it gets on at all."""

    diagnostic: Diagnostic | None  # none, if it only completes an earlier repair
    edit: Edit | None  # none, if the faulty part must be left out
    is_sure: bool
    loses_a_name: bool = False  # that other statements may use


class Fault:
    def __init__(self, recogniser: Recogniser, source: Source, read: list[Frame], offset: int) -> None:
        """`read` holds the parser's first state and then the tokens so far. The one at `offset` does not fit."""
        self.recogniser = recogniser
        self.source = source
        self.text = source.text
        self.read = read
        self.last = read[-1]
        self.offset = offset
        self.word = self.match(ROUGH_TOKEN)
        self.end = offset + len(self.word)
        self.expected = recogniser.expected(self.last)

    @cached_property
    def open_brackets(self) -> list[Frame]:
        """Innermost first."""
        brackets = [frame for frame in self.last.stack() if frame.text in CLOSERS]
        return brackets[1:] if self.last.text in CLOSERS.values() else brackets

    @property
    def is_in_pattern(self) -> bool:
        return "REGEX" in self.expected

    @cached_property
    def _unfinished(self) -> dict[str, Frame]:
        return {frame.symbol: frame for frame in self.last.stack()}

    def inside(self, symbol: str) -> Frame | None:
        """The outermost such token whose rule or statement is not finished."""
        return self._unfinished.get(symbol)

    def recent(self, count: int) -> Iterator[tuple[Frame, int, str]]:
        """The faulty token and `count` before it, nearest first: the token before each, its start and its text."""
        yield self.last, self.offset, self.word
        for index in islice(range(len(self.read) - 1, 0, -1), count):
            yield self.read[index - 1], self.read[index].start, self.read[index].text

    def accepts(self, after: Frame, symbol: str) -> bool:
        return self.recogniser.accepts(after, symbol)

    def match(self, pattern: str | re.Pattern[str], start: int | None = None) -> str:
        found = re.compile(pattern).match(self.text, self.offset if start is None else start)
        return found[0] if found else ""

    def line_start(self, offset: int) -> int:
        return offset - self.source.line_and_column(offset)[1] + 1

    def indent(self, offset: int) -> int:
        return len(self.match(r"[^\S\n]*", self.line_start(offset)))

    def begins_line(self, offset: int) -> bool:
        return self.line_start(offset) + self.indent(offset) == offset

    def is_written(self, token: Frame) -> bool:
        """As opposed to put in by a repair."""
        return self.text[token.start : token.end] == token.text

    def at(self, start: int, end: int) -> Location:
        return Location(self.source, start, end)

    def here(self, text: str) -> Edit:
        """Puts the text in place of the faulty token."""
        return Edit(self.offset, self.end, text)

    def after_last(self, text: str) -> Edit:
        return Edit(self.last.end, self.last.end, text)

    def fix(self, code: str, message: str, edit: Edit, help: str, is_sure: bool = False) -> Repair:
        """A repair whose edit is what the author should write."""
        at = self.at(edit.start, edit.end)
        return Repair(Diagnostic("error", code, message, at, help, (), edit.text), edit, is_sure)

    def error(
        self, code: str, message: str, at: Location, help: str, edit: Edit | None, *related: Label, sure: bool = False
    ) -> Repair:
        """A repair whose edit serves only to let parsing go on."""
        return Repair(Diagnostic("error", code, message, at, help, related), edit, sure)
