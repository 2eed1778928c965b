"""What the highlighters take each piece of a line to be. The first pattern that matches wins.

The keywords come from rules.lark. The parser knows from its state whether `text` or `form` is a keyword; here the
neighbouring characters decide. Patterns keep to what Python, Oniguruma and JavaScript share. A string or regex that is
not closed runs to the end of its line, so no text is scanned twice.
"""

import re
from importlib.resources import files
from typing import NamedTuple

MODES = ("all", "each", "first", "longest")
LIST_OPTIONS = ("anycase", "exact", "fuzzy", "lemma", "unaccented")

_NAME = r"[^\W\d]\w*"
_END = r"(?!\w)"
_SPACE = r"[ \t]"
_CONNECTIVES = ("and", "by", "inside", "not", "or", "where")  # keywords even before a bracket


class Kind(NamedTuple):
    name: str
    textmate: str
    pygments: str


COMMENT = Kind("comment", "comment.line.number-sign", "Comment.Single")
STRING = Kind("string", "string.quoted.double", "Literal.String.Double")
REGEX = Kind("regex", "string.regexp", "Literal.String.Regex")
NUMBER = Kind("number", "constant.numeric", "Literal.Number")
CONSTANT = Kind("constant", "constant.language", "Keyword.Constant")
KEYWORD = Kind("keyword", "keyword.control", "Keyword")
LIST = Kind("list", "variable.other.constant", "Name.Decorator")
DECLARED = Kind("declared", "entity.name.function", "Name.Function")
LABEL = Kind("label", "variable.parameter", "Name.Variable")
FEATURE = Kind("feature", "variable.other.property", "Name.Attribute")
CALL = Kind("call", "support.function", "Name.Builtin")
TYPE = Kind("type", "entity.name.type", "Name.Class")
NAME = Kind("name", "variable.other", "Name")
OPERATOR = Kind("operator", "keyword.operator", "Operator")
PUNCTUATION = Kind("punctuation", "punctuation.other", "Punctuation")


def keywords() -> list[str]:
    """The words with which the grammar's terminals begin."""
    grammar = files("ruledsl.grammars").joinpath("rules.lark").read_text(encoding="utf-8")
    words: set[str] = set()
    for choices, last_is_optional in re.findall(r"^[A-Z_]+[-.\d]*: /\(?([a-z|]+)(\??)", grammar, re.MULTILINE):
        words.update(choices.split("|"), [choices[:-1]] if last_is_optional else [])
    return sorted(words.union(LIST_OPTIONS))


def token_patterns() -> list[tuple[Kind, str]]:
    def one_of(*words: str) -> str:
        return f"(?:{'|'.join(words)}){_END}"

    after_declaring = "|".join(rf"(?<={word} )(?<!\w{word} )" for word in ("phase", "rule", "sieve"))
    regex_body = r"(?:\\.|\[(?:\\.|[^\]\\\n])*\]?|[^/\\\n\[])+/?"
    return [
        (COMMENT, r"#[^\n]*"),
        (STRING, r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'),
        # Division has a space after it, or an operand right before it.
        (REGEX, rf"(?:(?<=text)|(?<=text )(?<!\.text ))/{regex_body}"),
        (REGEX, rf"(?<!\w)(?<!\))/(?!\s|[0-9.]+(?:[\s,)}}]|$)){regex_body}"),
        (NUMBER, r"[0-9]+(?:\.[0-9]+)?"),
        (LIST, f"@{_NAME}"),
        (OPERATOR, r"\.\.\.|->|:-|[!<>]=|[-+*/?!|=<>~^$]"),
        (FEATURE, rf"\.{_NAME}"),
        (DECLARED, f"(?:{after_declaring}){_NAME}"),
        (LABEL, f"{_NAME}(?={_SPACE}*:(?!-))"),
        (KEYWORD, one_of(*_CONNECTIVES, "required", "skip")),
        (KEYWORD, one_of(*MODES) + rf"(?={_SPACE}*(?:\{{|within{_END}))"),
        (CONSTANT, one_of("false", "true")),
        (TYPE, r"[A-Z]\w*"),
        (CALL, rf"{_NAME}(?=\()"),
        (FEATURE, f"{_NAME}(?={_SPACE}*(?:[!<>]?=|<|>))"),
        (KEYWORD, one_of(*keywords()) + f"(?!{_SPACE}*[,)}}]|{_SPACE}+(?:in|is|not in){_END})"),
        (NAME, _NAME),
        (PUNCTUATION, r"[()\[\]{},:.]"),
    ]
