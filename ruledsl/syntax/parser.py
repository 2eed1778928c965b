"""Parses one file. After a syntax error it blanks out the faulty part and starts again, to find the next."""

from __future__ import annotations

import re
import threading
from functools import cache
from importlib.resources import files

from lark import Lark, UnexpectedInput

from ruledsl.diagnostics import Report, Source
from ruledsl.syntax import tree
from ruledsl.syntax.builder import TreeBuilder
from ruledsl.syntax.mistakes import explain

_MOST_SYNTAX_ERRORS = 20
_STATEMENTS = (
    "use|private|gazetteer|define|template|input|function|facts|hidden|extend|disable|phase|coref|infer|merge|test"
)
_STATEMENT_START = re.compile(rf"^[ \t]*(?:{_STATEMENTS})\b(?!\s*[:(=.,])", re.MULTILINE)
_RULE_START = re.compile(r"^[ \t]*rule\b", re.MULTILINE)
_PHASE_END = re.compile(r"\}\s*(?:#[^\n]*\s*)*\Z")

_builder = TreeBuilder()
_builder_lock = threading.Lock()


def grammar() -> str:
    return files("ruledsl.grammars").joinpath("rules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> Lark:
    return Lark(grammar(), parser="lalr", transformer=_builder)


def parse(source: Source, report: Report) -> list[tree.Statement]:
    """The file's statements. If it reports an error, they are only those that could be read."""
    text = source.text
    with _builder_lock:
        _builder.source, _builder.report = source, report
        for _ in range(_MOST_SYNTAX_ERRORS):
            try:
                statements: list[tree.Statement] = _parser().parse(text)  # type: ignore[assignment]
                return statements
            except UnexpectedInput as error:
                offset = explain(error, source, text, report)
                start, end = _faulty_part(text, offset)
                if not text[start:end].strip():
                    break
                text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    return []


def _faulty_part(text: str, offset: int) -> tuple[int, int]:
    """The rule, or else the statement, that holds the offset, as far as the starts of lines can tell."""
    start, end = _between(_STATEMENT_START, text, offset, 0, len(text))
    rule_start, rule_end = _between(_RULE_START, text, offset, start, end)
    if rule_start > start and (closing := _PHASE_END.search(text, rule_start, end)):
        return rule_start, min(rule_end, closing.start())
    return start, end


def _between(opener: re.Pattern[str], text: str, offset: int, start: int, end: int) -> tuple[int, int]:
    for found in opener.finditer(text, start, end):
        if found.start() > offset:
            return start, found.start()
        start = found.start()
    return start, end
