"""The message for a syntax error that no guess explains: what stands there, and what could."""

from __future__ import annotations

from ruledsl.diagnostics import Diagnostic
from ruledsl.syntax.fault import STATEMENT_KEYWORDS, Fault
from ruledsl.syntax.recogniser import END

_PATTERN_PARTS = "REFERENCE LIST STRING LABEL ANCHOR BOUNDS ( [ { < ! ... ? * + | text exact anycase lemma"
# If the first is possible, the description stands for it and for the spellings after it.
_GROUPS = (
    (END, "a statement such as `phase`, `gazetteer`, `define` or `template`", " ".join(STATEMENT_KEYWORDS)),
    ("REGEX", "a pattern", _PATTERN_PARTS),
    ("AGGREGATOR", "a value", "NAME NUMBER STRING LABEL ( - not count sum min max"),
    ("SLASH", "an operator", "ATTRIBUTE = != < <= > >= + - * / ( { and or not in"),
    ("SKIP", "an action", "NAME skip remove link add"),
    ("_DROP", "a clause", "NAME drop"),
)
_DESCRIPTIONS = {
    "NAME": "a name",
    "REFERENCE": "a name",
    "LABEL": "a name and `:`",
    "LIST": "a `@List`",
    "STRING": "text in double quotes",
    "NUMBER": "a number",
    "BOUNDS": "counts in braces",
    "ATTRIBUTE": "`.name`",
}


def unexplained(fault: Fault) -> Diagnostic:
    spellings, keywords = fault.recogniser.spellings, fault.recogniser.keywords
    rest = {word for symbol in fault.expected for word in keywords.get(symbol, [spellings.get(symbol, symbol)])}
    choices = []
    for symbol, description, covered in _GROUPS:
        if symbol in fault.expected:
            choices.append(description)
            rest -= {symbol, *covered.split()}
    choices = [*sorted({_DESCRIPTIONS.get(each, f"`{each}`") for each in rest}), *choices]
    help = "expected " + " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))
    if fault.word:
        message, at = f"unexpected `{fault.word}`", fault.at(fault.offset, fault.end)
    else:
        message, at = "the file ends too soon", fault.at(fault.last.end, fault.last.end)
    return Diagnostic("error", "syntax", message, at, help)
