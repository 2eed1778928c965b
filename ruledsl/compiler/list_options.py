"""How a list or literal matches: its case rule, and `lemma`, `unaccented` and `fuzzy`."""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec.structs import replace

from ruledsl.diagnostics import Label, Location, Report, listing
from ruledsl.program.program import Gazetteer
from ruledsl.syntax import tree
from ruledsl.text.lexicon import ANY_CASE, AS_WRITTEN_OR_CAPITALS, EXACT_CASE
from ruledsl.text.near_words import MOST_EDITS

Case: TypeAlias = Literal[0, 1, 2]
CASES: dict[str, Case] = {"exact": EXACT_CASE, "anycase": ANY_CASE}
_OPTIONS = (*CASES, "lemma", "unaccented", "fuzzy")


def list_options(declared: tree.Gazetteer, report: Report) -> Gazetteer:
    given: dict[str, Location] = {}
    edits: int | float = 1
    previous = ""
    for option in declared.matching:
        if isinstance(option, tree.Number):
            if previous == "fuzzy" and option.value in range(1, MOST_EDITS + 1):
                edits = option.value
            elif previous in _OPTIONS:
                help = "only `fuzzy` takes a number, its most edits: write `fuzzy 1` or `fuzzy 2`"
                report.error("bad-option", f"a list cannot be `{previous} {option.at.text}`", option.at, help)
            continue
        previous = option.text
        rival = next((given[word] for word in given if word == option.text or {word, option.text} == set(CASES)), None)
        if option.text not in _OPTIONS:
            message = f"`{option.text}` is not a way to match a list"
            report.unknown(
                "unknown-option", message, option.at, [*_OPTIONS, "from"], f"write {listing(_OPTIONS, 'or')}"
            )
        elif rival:
            message = f"this list is already `{rival.text}`"
            report.error("bad-option", message, option.at, "remove one of them", Label(rival, "said here"))
        else:
            given[option.text] = option.at
    most_edits: Literal[0, 1, 2] = 0 if "fuzzy" not in given else 1 if edits == 1 else 2
    options = _options(declared.name.text, list(given))
    return replace(options, is_unaccented="unaccented" in given, most_edits=most_edits)


def literal_options(literal: tree.Literal, report: Report) -> Gazetteer:
    """As those of a list without a name."""
    if CASES.keys() <= set(literal.modifiers):
        report.error("bad-option", "a literal cannot be both `exact` and `anycase`", literal.at, "remove one of them")
    return _options("", literal.modifiers)


def _options(name: str, words: list[str]) -> Gazetteer:
    case: Case = AS_WRITTEN_OR_CAPITALS
    for word in words:
        case = CASES.get(word, case)
    return Gazetteer(name, case, is_lemma="lemma" in words)
