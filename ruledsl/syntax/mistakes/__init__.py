"""Guesses at what a syntax error means. Each comes with an edit, which `recovery` tries out."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.syntax.fault import Fault, Repair
from ruledsl.syntax.mistakes import blocks, omissions, quotes, symbols, words

# Of two guesses that let the parser get equally far, the earlier is taken.
_GUESSERS = (
    symbols.foreign_comment,
    symbols.invisible_character,
    quotes.wrong_quotes,
    quotes.unclosed_string,
    quotes.unclosed_regex,
    words.misspelt_keyword,
    blocks.outside_its_block,
    blocks.inside_another_block,
    blocks.wrong_brackets,
    blocks.unclosed_bracket,
    words.bad_number,
    words.bad_name,
    symbols.wrong_symbol,
    omissions.rule_heading,
    omissions.missing_name,
    omissions.missing_arrow,
    words.list_without_sign,
    symbols.trailing_comma,
    quotes.unquoted_in_pattern,
    quotes.unquoted_value,
    omissions.missing_separator,
    omissions.missing_keyword,
    quotes.unquoted_text,
    omissions.missing_part,
    blocks.unmatched_bracket,
    symbols.stray_symbol,
)


def guesses(fault: Fault) -> Iterator[Repair]:
    for guesser in _GUESSERS:
        yield from guesser(fault)
