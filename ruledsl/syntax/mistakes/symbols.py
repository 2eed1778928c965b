"""Symbols from other languages and from word processors, and those that are not needed."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from ruledsl.syntax.fault import Edit, Fault, Repair

_LOOKALIKES = (
    ("->", "=> --> ==> → ⟶ ⇒ ➔ –> —> > = :- - <-", "it leads from a rule's pattern to its actions"),
    ("=", "== === := :", "one `=` both compares and gives a value"),
    ("!=", "<> !== \\= ≠ ~= =/=", "it means “differs from”"),
    ("<=", "=< ≤", "it means “at most”"),
    (">=", "=> ≥", "it means “at least”"),
    (":", "= :: := -> :-", "a colon follows the name of a rule, a capture or a slot"),
    (":-", "<- : := = <= -> ←", "a clause is `head :- goal, goal.`"),
    ("...", "… .. ....", "a gap is three full stops"),
    ("|", "|| /", "one bar separates choices"),
    ("and", "&& &", "tests are joined by words"),
    ("or", "|| |", "tests are joined by words"),
    ("not", "! \\+ ¬ ~", "`!` is for patterns, and `not` for tests and goals"),
    (",", "; | && &", "commas separate the items here"),
    (".", ";", "a full stop ends a clause"),
    ("-", "− – —", "a minus sign is the plain hyphen"),
)


def foreign_comment(fault: Fault) -> Iterator[Repair]:
    for _, start, _ in fault.recent(2):
        if block := fault.match(r"/\*((?s:.*?)\*/|.*)", start):
            edit, help = Edit(start, start + len(block), ""), "start each line of the comment with `#`"
            yield fault.error(
                "wrong-comment", "`/*` does not start a comment", fault.at(start, start + 2), help, edit, sure=True
            )
        elif marker := fault.match(r"//+|--+(?![->])" + "|%+|;+" * fault.begins_line(start), start):
            message = f"`{marker[:3]}` does not start a comment"
            repair = fault.fix("wrong-comment", message, Edit(start, start + len(marker), "#"), "write `#`", True)
            yield repair._replace(edit=Edit(start, start + len(fault.match(".*", start)), ""))


def invisible_character(fault: Fault) -> Iterator[Repair]:
    if len(fault.word) == 1 and not fault.word.isprintable():
        name = f"U+{ord(fault.word):04X} {unicodedata.name(fault.word, '')}".strip()
        help = "delete it: such characters come with text that is pasted from elsewhere"
        repair = fault.fix("invisible-character", f"there is an invisible {name} here", fault.here(""), help, True)
        if (
            fault.last.end == fault.offset
            and fault.last.text[-1:].isalnum()
            and (rest := fault.match(r"\w+", fault.end))
        ):
            yield repair._replace(edit=Edit(fault.last.start, fault.end + len(rest), fault.last.text + rest))
        yield repair


def wrong_symbol(fault: Fault) -> Iterator[Repair]:
    plain = unicodedata.normalize("NFKC", fault.word)
    if len(fault.word) == len(plain) == 1 and plain != fault.word and not plain.isalnum():
        yield fault.fix(
            "wrong-symbol", f"`{fault.word}` only looks like `{plain}`", fault.here(plain), f"write `{plain}`"
        )
    if fault.word == ";" and fault.inside("_IF") and not fault.match(r";[^\S\n]*(\n|#|\})"):
        help = "write one clause for each alternative, or `,` if both must hold"
        at = fault.at(fault.offset, fault.end)
        yield fault.error("wrong-symbol", "`;` does not join goals", at, help, fault.here(","))
    for before, start, _ in reversed(list(fault.recent(1))):
        if split := fault.match(r"- +>|: +-|[<>!] +=", start):
            right = split.replace(" ", "")
            edit = Edit(start, start + len(split), right)
            yield fault.fix("wrong-symbol", f"`{right}` cannot have a space in it", edit, f"write `{right}`")
        found = [
            (wrong, right, reason)
            for right, wrongs, reason in _LOOKALIKES
            for wrong in wrongs.split()
            if fault.text.startswith(wrong, start) and start + len(wrong) > fault.offset
        ]
        for wrong, right, reason in sorted(found, key=lambda each: -len(each[0])):
            end = start + len(wrong)
            is_tight = right.isalpha() and not fault.text[end : end + 1].isspace()
            lead = " " * (right.isalpha() and before.end == start and before.text[-1:].isalnum())
            edit = Edit(start, end, lead + right + " " * is_tight)
            is_sure = len(wrong) > 1 and right not in (":", ":-")
            yield fault.fix(
                "wrong-symbol", f"`{wrong}` should be `{right}`", edit, f"write `{right}`: {reason}", is_sure
            )


def trailing_comma(fault: Fault) -> Iterator[Repair]:
    for _, start, text in fault.recent(2):
        if text == "," and fault.match(r",\s*([)\]}.,]|->|rule\s+\w+\s*:|\Z)", start):
            yield fault.fix("stray-symbol", "nothing follows this comma", Edit(start, start + 1, ""), "remove it")


def stray_symbol(fault: Fault) -> Iterator[Repair]:
    if fault.word.startswith("@") and "NAME" in fault.expected:
        edit, help = Edit(fault.offset, fault.offset + 1, ""), "remove it: only a list's name starts with `@`"
        yield fault.fix("stray-symbol", "`@` does not belong here", edit, help)
    elif fault.word in (";", ",", ".", ":", "=", "\\", "->", "|"):
        why = {";": ": nothing needs a semicolon", "\\": ": a rule can go on over any number of lines"}
        message = f"`{fault.word}` does not belong here"
        yield fault.fix("stray-symbol", message, fault.here(""), "remove it" + why.get(fault.word, ""))
