"""The Pygments lexer, which Pygments finds through an entry point."""

from pygments.lexer import RegexLexer
from pygments.token import Text, Whitespace, string_to_tokentype

from ruledsl.highlighting.tokens import token_patterns


class RulesLexer(RegexLexer):
    name = "ruledsl"
    aliases = ("rules", "ruledsl")
    filenames = ("*.rules",)
    mimetypes = ("text/x-ruledsl",)
    tokens = {
        "root": [
            (r"\s+", Whitespace),
            *((pattern, string_to_tokentype(kind.pygments)) for kind, pattern in token_patterns()),
            (r".", Text),
        ]
    }
