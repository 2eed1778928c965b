"""Lays a file of rules out in the standard way. Only white space changes, and the author's line breaks are kept."""

from __future__ import annotations

from ruledsl.diagnostics import Report, Source
from ruledsl.errors import CompileError, UsageError
from ruledsl.syntax.formatter.alignment import render
from ruledsl.syntax.formatter.lines import lay_out
from ruledsl.syntax.formatter.pieces import pieces_of
from ruledsl.syntax.parser import parse


def format_rules(source: Source) -> str:
    """Raises CompileError if there are syntax errors."""
    report = Report()
    parse(source, report)
    if report.error_count:
        raise CompileError(report.diagnostics())
    pieces = pieces_of(source.text)
    formatted = render(lay_out(pieces))
    if formatted != source.text:
        before, after = ([(piece.symbol, piece.text) for piece in each] for each in (pieces, pieces_of(formatted)))
        if before != after:
            raise UsageError(f"{source.path} is left as it is: formatting would change its meaning, which is a bug")
    return formatted
