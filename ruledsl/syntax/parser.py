"""Parses one file."""

from __future__ import annotations

import threading
from contextlib import suppress
from functools import cache

from lark import Lark, Token, UnexpectedInput

from ruledsl.diagnostics import Report, Source
from ruledsl.syntax import tree
from ruledsl.syntax.builder import TreeBuilder
from ruledsl.syntax.grammar import make_parser
from ruledsl.syntax.recogniser import Recogniser

_builder = TreeBuilder()
_builder_lock = threading.Lock()


@cache
def _parser() -> Lark:
    return make_parser(_builder)


@cache
def recogniser() -> Recogniser:
    return Recogniser(_parser())


def parse(source: Source, report: Report) -> list[tree.Statement]:
    """The file's statements. After syntax errors, they are those of the file as it was probably meant."""
    with _builder_lock:
        _builder.source, _builder.report = source, report
        with suppress(UnexpectedInput):
            return _parser().parse(source.text)  # type: ignore[return-value]
        from ruledsl.syntax.recovery import Recovery

        parser = _parser().parse_interactive("")
        for token in Recovery(recogniser(), source, report).tokens():
            parser.feed_token(Token(token.symbol, token.text, token.start, end_pos=token.end))
        statements: list[tree.Statement] = parser.feed_eof()  # type: ignore[no-untyped-call]
        return statements
