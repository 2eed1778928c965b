"""Explains lower-case words in a pattern that name nothing: most are text that lacks its quotes."""

from __future__ import annotations

from ruledsl.compiler.context import Context
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS
from ruledsl.diagnostics import Location, nearest
from ruledsl.syntax import tree
from ruledsl.syntax.fault import STATEMENT_KEYWORDS

_CONTEXTS = [f"{denial}{kind}" for denial in ("", "not ") for kind in ("followed by", "preceded by", "inside")]
_MODIFIERS = ("exact", "anycase", "lemma")
_OPERATORS = {"or": "for a choice, write `|`", "not": "for any other token, write `!`", "and": "or leave it out"}


def is_bare_word(node: tree.Pattern, context: Context) -> bool:
    if not isinstance(node, tree.Record) or not node.name.text[0].islower():
        return False
    return not context.types.exists(node.name.text) and not context.symbols.is_declared(node.name)


def report_bare_words(
    words: list[tree.Pattern], before: tree.Pattern | None, after: tree.Pattern | None, context: Context
) -> None:
    """One error for a run of such words, given what stands on either side of it."""
    report = context.report
    at = words[0].at.to(words[-1].at)
    text = " ".join(word.name.text for word in words if isinstance(word, tree.Record))
    if isinstance(before, tree.Regex) and before.at.end == at.start:
        flags = words[0].at
        fix = f"/(?{flags.text}){before.pattern}/"
        report.error("bad-regex", "a regex takes its flags inside", before.at.to(flags), f"write `{fix}`", fix=fix)
    elif at.source.line_and_column(at.start)[1] == 1 and (
        keyword := nearest(words[0].at.text, STATEMENT_KEYWORDS, 0.8)
    ):
        # A statement whose keyword is misspelt reads as more of the `define` before it.
        message = f"`{words[0].at.text}` is not a keyword"
        report.error("misspelt-keyword", message, words[0].at, f"did you mean `{keyword}`?", fix=keyword)
        report.doubt(Location(at.source, at.start, at.start + len(at.source.line(at.line))))
    elif after and (phrase := text if text in _CONTEXTS else nearest(text, _CONTEXTS, cutoff=0.85)):
        if at.source.text[at.start - 1] == "(" and phrase != text:
            report.error("misspelt-keyword", f"`{text}` is not a context", at, f"did you mean `{phrase}`?", fix=phrase)
        else:
            whole = at.to(after.at)
            fix = f"({phrase} {after.at.text})"
            report.error("misplaced", f"`{phrase}` needs brackets of its own", whole, f"write `{fix}`", fix=fix)
    elif after and text in _MODIFIERS:
        help = f"for a list, say so where it is declared: `gazetteer @Name {text} ...`; in a regex, `(?i)` ignores case"
        report.error("misplaced", f"`{text}` can stand only before text in quotes", at, help)
    elif after and text in ("fuzzy", "unaccented"):
        help = f'say so where a list is declared, `gazetteer @Name {text} {{ "..." }}`, and write `@Name` here'
        report.error("misplaced", f"only a whole list can be `{text}`", at, help)
    elif isinstance(after, tree.Literal) and (modifier := nearest(text, _MODIFIERS, cutoff=0.8)):
        report.error("misspelt-keyword", f"`{text}` is not a keyword", at, f"did you mean `{modifier}`?", fix=modifier)
    else:
        _report_text(text, at, context)


def _report_text(text: str, at: Location, context: Context) -> None:
    fix: str | None = f'"{text}"'
    help = f"to match {'the words, put them' if ' ' in text else 'the word, put it'} in quotes: `{fix}`"
    names = [*BUILT_IN_PATTERNS, *context.types.ids, *context.symbols.names(at.source, tree.Define, tree.Gazetteer)]
    if near := nearest(text, names, cutoff=0.85):
        help, fix = f"did you mean `{near}`? Or, {help}", near + at.text.removeprefix(text)
    elif text in _OPERATORS:
        help, fix = f"{help}; {_OPERATORS[text]}", None
    context.report.error("unquoted-word", f"`{text}` is not a type, a `define` or a shape", at, help, fix=fix)
