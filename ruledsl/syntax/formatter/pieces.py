"""A file as tokens and comments, each with what the grammar and the author's layout say about it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ruledsl.syntax.parser import recogniser
from ruledsl.syntax.recogniser import END, Frame

COMMENT = "COMMENT"
_COMMENT = re.compile(r"#.*")
_BLOCKS = ("rules", "slots", "form", "entries", "infer", "test", "coref_options", "weights")
_ITEMS = ("_statement", "rule", "slot", "form_slot", "entry", "clause", "_test_step", "coref_option", "weight")
_COREF_OPTIONS = ("sieves", "add_sieves", "mentions", "algorithm", "model", "people", "nouns")
_ITEM_ALIASES = {"choice_slot": "slot"} | dict.fromkeys(_COREF_OPTIONS, "coref_option")
_ANGLED = ("application", "parameters")


@dataclass(slots=True, eq=False)
class Piece:
    symbol: str
    text: str
    newlines: int  # before it
    gap: int  # the white space before it on its line
    column: int
    role: str = ""  # the rule of the grammar that it stands in
    item: str = ""  # the kind of statement or member of a block that it starts
    starts_element: bool = False  # of a sequence in a pattern
    members: list[Piece] = field(default_factory=list)  # for a block's `{`: the starts of its items, and its `}`

    @property
    def opens(self) -> bool:
        return self.text in ("(", "[", "{") or (self.text == "<" and self.role in _ANGLED)

    @property
    def closes(self) -> bool:
        return self.text in (")", "]", "}") or (self.text == ">" and self.role in _ANGLED)

    @property
    def is_block_brace(self) -> bool:
        return self.role in _BLOCKS and self.text in ("{", "}")

    @property
    def clings(self) -> bool:
        """Whether it is written straight after the piece before it."""
        if self.text in ("(", "{"):
            return self.role in ("call", "function", "choice", "fields")
        if self.text in ("}", ":"):
            return self.role != "aggregate" and not self.is_block_brace
        is_suffix = self.symbol in ("ATTRIBUTE", "BOUNDS") or self.role == "repeat"
        return is_suffix or self.text in (")", "]", ",", ".") or (self.role in _ANGLED and self.text in ("<", ">"))

    def is_spaced_from(self, before: Piece) -> bool:
        if self.symbol == COMMENT:
            return True
        if before.text == "{":
            return before.role != "fields" and self.text != "}"
        is_prefix = before.opens or before.role in ("negation", "negative", "capture")
        return not is_prefix and not self.clings


def pieces_of(text: str) -> list[Piece]:
    """As far as the first syntax error, if there is one."""
    pieces: list[Piece] = []
    by_start: dict[int, Piece] = {}
    end = line_start = 0

    def add(symbol: str, start: int, written: str) -> None:
        nonlocal end, line_start
        newlines = text.count("\n", end, start)
        line_start = text.rfind("\n", end, start) + 1 if newlines else line_start
        plain = "".join(written.split()) if symbol == "BOUNDS" else written.rstrip()
        by_start[start] = Piece(symbol, plain, newlines, start - max(end, line_start), start - line_start)
        pieces.append(by_start[start])
        end = start + len(written)

    def reduced(name: str, parts: list[Frame]) -> None:
        for part in parts:
            if part.text:
                by_start[part.start].role = name
        if name in _ITEMS or name in _ITEM_ALIASES:
            by_start[parts[0].start].item = _ITEM_ALIASES.get(name, name)
        elif name in ("item", "capture", "gap"):
            by_start[parts[0].start].starts_element = True

    for token in recogniser().tokens(recogniser().start, text, 0, reduced):
        for comment in _COMMENT.finditer(text, end, token.start):
            add(COMMENT, comment.start(), comment[0])
        if token.symbol != END:
            add(token.symbol, token.start, token.text)
    _find_members(pieces)
    return pieces


def _find_members(pieces: list[Piece]) -> None:
    blocks: list[Piece] = []
    for piece in pieces:
        if piece.is_block_brace and piece.opens:
            blocks.append(piece)
        elif piece.is_block_brace:
            blocks.pop().members.append(piece)
        elif piece.item and blocks:
            blocks[-1].members.append(piece)
