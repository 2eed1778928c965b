"""Says what a syntax error means, in a rule author's terms."""

from __future__ import annotations

import re

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from ruledsl.diagnostics import Location, Report, Source, listing, nearest

_DESCRIPTIONS = {
    "NAME": "a name",
    "LABEL": "a name and `:`",
    "LIST": "a `@List`",
    "STRING": "text in double quotes",
    "NUMBER": "a number",
    "LBRACE": "`{`",
    "RBRACE": "`}`",
    "LPAR": "`(`",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "COMMA": "`,`",
    "COLON": "`:`",
    "DOT": "`.`",
    "EQUAL": "`=`",
    "_ARROW": "`->`",
    "_IF": "`:-`",
}
_KEYWORD = re.compile(
    r"_?(ADD|AND|COREF|DEFAULT|DEFINE|DISABLE|EXPECT|EXTEND|FACTS|FROM|FUNCTION|GAZETTEER|GIVEN|HIDDEN"
    r"|IN|INFER|INPUT|MERGE|NOUNS|ON|PEOPLE|PHASE|PRIVATE|REQUIRED|RULE|SENTENCES|SIEVES|TEMPLATE|TEST|TEXT|TO|USE|WHERE"
    r"|WITHIN|WITHOUT)"
)
_WORD = re.compile(r"\w+|\S")


def explain(error: UnexpectedInput, source: Source, text: str, report: Report) -> int:
    """Report the error in `text`, and give an offset within the part of it that is at fault."""
    assert isinstance(error, UnexpectedCharacters | UnexpectedToken)
    expected = set(error.interactive_parser.accepts()) if error.interactive_parser else set()  # type: ignore[no-untyped-call]
    is_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    word = None if is_end else _WORD.match(text, error.pos_in_stream or 0)
    end = len(text.rstrip())
    at = Location(source, *word.span()) if word else Location(source, end, end)
    keywords = sorted(found.group(1).lower() for name in expected if (found := _KEYWORD.fullmatch(name)))
    choices = sorted(_DESCRIPTIONS[name] for name in expected if name in _DESCRIPTIONS)
    near = nearest(at.text, keywords) if word else None
    help = (
        f"did you mean `{near}`?" if near else f"expected {', '.join([*choices, listing(keywords, 'or')]).strip(', ')}"
    )
    report.error("syntax", f"unexpected `{at.text}`" if word else "unexpected end of the file", at, help, fix=near)
    return at.start
