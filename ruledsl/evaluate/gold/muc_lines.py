"""What the two MUC formats share. Each is cut into lines first, so that a fault has a line and a parse stays short."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ruledsl.evaluate.gold.file import GoldFile, LabelError

if TYPE_CHECKING:
    from pyparsing import ParserElement

STRING = r'"(?:[^"\\]|\\.)*+"|“[^”]*+”'
# A lone quote that ends a line opens nothing: it is a slip, for the grammar to judge.
_CLOSED = re.compile(rf'((?:[^"“;]++|(?<=\S);|{STRING}|(?<=\w)"$)*+)(?:;.*)?')
_MOST_LINES_A_STRING = 50


class Quoted(str):
    """A string from the text, where a bare word is one of a set."""


def logical_lines(file: GoldFile, opener: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Without comments and empty lines. A string may run on over lines, but not into one that `opener` matches."""
    first, held = 0, ""
    for number, line in file.lines():
        if not held:
            first = number
            if line.lstrip().startswith("#"):
                continue
        elif opener.match(line) or number - first > _MOST_LINES_A_STRING:
            break
        line = f"{held} {line.strip()}" if held else line.rstrip()
        closed = _CLOSED.fullmatch(line)
        held = "" if closed else line
        if closed and closed[1].strip():
            yield first, closed[1].rstrip()
    if held:
        raise file.fault(first, 'a string has no closing quote (write a quote inside one as \\")')


def parse(grammar: ParserElement, written: str, example: str) -> list[Any]:
    import pyparsing as pp

    try:
        return grammar.parse_with_tabs().parse_string(written, parse_all=True).as_list()
    except pp.ParseBaseException as error:
        rest = written[error.loc :].strip()
        raise LabelError(f"cannot read the fill at `{rest[:60] or written[-60:]}`; a fill is like {example}") from None
    except RecursionError:
        raise LabelError("the fill has too many brackets") from None
