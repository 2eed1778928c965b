"""Things that were left out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.syntax.fault import Edit, Fault, Repair
from ruledsl.syntax.recogniser import skip_blank

_SHAPE = re.compile(r"\w*Word|Token|Number|Punct|CapitalLetter")
_RULE_FORM = "a rule is `rule NAME: pattern -> action`"
_NAMED = {
    "_PHASE": "phase_{}",
    "_PLAIN_SIEVE": "sieve_{}",
    "_TEMPLATE": "T{}",
    "_DEFINE": "D{}",
    "_GAZETTEER": "@L{}",
    "_TEST": '"{}"',
}
_LEFT_OUT = (
    ("LBRACE", " {"),
    ("COLON", ":"),
    ("EQUAL", " ="),
    ("_FROM", " from"),
    ("_SENTENCES", " sentences"),
    ("_PHASE", " phase"),
    ("_TEMPLATE", " template"),
    ("_DEFINE", " define"),
    ("_GAZETTEER", " gazetteer"),
    ("EXPECT", " expect"),
    ("_TEXT", " text"),
    ("_TO", " to"),
    ("_ON", " on"),
    ("_WITHIN", " within"),
    ("_ONE", " one of"),
)


def rule_heading(fault: Fault) -> Iterator[Repair]:
    """The keyword, the name or the colon of `rule NAME:`; and the colon of a slot."""
    heading = f"rule rule_{fault.offset}:"
    for before, start, word in fault.recent(1):
        if word == "rule" and fault.accepts(before, "_RULE"):
            name_start = skip_blank(fault.text, start + len(word))
            name = fault.match(r"[^\W\d]\w*", name_start)
            end = name_start + 1 if fault.match(":", name_start) else start + len(word)
            at = fault.at(start, start + len(word))
            unnamed = fault.error("missing-name", "this rule has no name", at, _RULE_FORM, Edit(start, end, heading))
            if not name or _SHAPE.fullmatch(name):
                yield unnamed
            if name:
                yield from _colon_after(fault, start, name_start, name, "rule ")
                yield unnamed
    if (
        "LABEL" in fault.expected
        and "RBRACE" in fault.expected
        and fault.inside("_TEMPLATE")
        and fault.word.isidentifier()
    ):
        yield from _colon_after(fault, fault.offset, fault.offset, fault.word, "")
    if "_RULE" in fault.expected and fault.word and (fault.begins_line(fault.offset) or fault.last.text == "{"):
        if fault.match(r"\w+\s*:\s"):
            edit = Edit(fault.offset, fault.offset, "rule ")
            yield fault.fix(
                "missing-keyword", "this rule does not start with `rule`", edit, f"write `rule {fault.word}:`"
            )
        edit, at = Edit(fault.offset, fault.offset, heading), fault.at(fault.offset, fault.end)
        yield fault.error("missing-name", "this rule does not start with `rule NAME:`", at, _RULE_FORM, edit)


def _colon_after(fault: Fault, start: int, name_start: int, name: str, keyword: str) -> Iterator[Repair]:
    """The name is read again with its colon, since only then is it a label."""
    end = name_start + len(name)
    if wrong := fault.match(r" *(:?=|->|:-)", end):
        message = f"`{wrong.strip()}` should be `:`"
        repair = fault.fix("wrong-symbol", message, Edit(end, end + len(wrong), ":"), f"write `{keyword}{name}:`")
    else:
        repair = fault.fix(
            "missing-colon", f"`:` is missing after `{name}`", Edit(end, end, ":"), f"write `{keyword}{name}:`"
        )
    yield repair._replace(edit=Edit(start, end + len(wrong), f"{keyword}{name}:"))


def missing_name(fault: Fault) -> Iterator[Repair]:
    last = fault.last
    if last.symbol in _NAMED and fault.word in ("{", "=", "from"):
        form = {"_GAZETTEER": "@Name", "_TEST": '"what it shows"'}.get(last.symbol, "NAME")
        edit, help = fault.after_last(_NAMED[last.symbol].format(last.end)), f"write `{last.text} {form} {fault.word}`"
        repair = fault.error(
            "missing-name", f"this `{last.text}` has no name", fault.at(last.start, last.end), help, edit
        )
        yield repair._replace(loses_a_name=last.symbol not in ("_PHASE", "_TEST"))


def missing_arrow(fault: Fault) -> Iterator[Repair]:
    """Without its arrow, an action reads as more of the pattern, and the parser stops only after it."""
    rule = fault.inside("_RULE")
    if rule is None or fault.inside("_ARROW"):
        return
    for before, start, word in fault.recent(60):
        if start <= rule.start:
            break
        is_action = word.isidentifier() and not _SHAPE.fullmatch(word) and not fault.match(r"rule\s+\w+\s*:", start)
        is_within_action = word in ("on", "to") or before.text in ("on", "to", "add", "link", "remove")
        if is_action and not is_within_action and fault.accepts(before, "_ARROW"):
            help = f"write `-> {word}`: an arrow leads from a rule's pattern to its actions"
            edit = Edit(start, start + len(word), f"-> {word}")
            yield fault.fix("missing-arrow", f"`->` is missing before `{word}`", edit, help)
    if "_ARROW" in fault.expected:
        help = "end it with `->` and what it makes, as in `-> Person`"
        at, edit = fault.at(fault.last.end, fault.last.end), fault.after_last("-> skip")
        yield fault.error("missing-arrow", "this rule has no `->` and no action", at, help, edit)


def missing_separator(fault: Fault) -> Iterator[Repair]:
    stop = fault.fix("missing-full-stop", "this clause does not end with `.`", fault.after_last("."), "add a full stop")
    block = fault.inside("INFER")
    # A new clause starts no further in than the first did; a further goal is indented more.
    first = block and skip_blank(fault.text, skip_blank(fault.text, block.end) + 1)
    if first and fault.begins_line(fault.offset) and fault.indent(fault.offset) <= fault.indent(first):
        yield stop
    if "_IF" in fault.expected:
        help = "a clause is `head :- goal, goal.`"
        yield fault.fix("missing-symbol", "`:-` is missing after the head", fault.after_last(" :-"), help)
    if "_ON" in fault.expected and fault.match(r"[a-z]\w*+(?!\s*\()") and fault.word != "skip":
        yield fault.fix("missing-keyword", "`on` is missing", fault.after_last(" on"), f"write `on {fault.word}`")
    if "COMMA" in fault.expected and fault.match(r'[\w"@(]'):
        is_entry = fault.word[0] == '"' and fault.last.symbol in ("STRING", "RBRACE")
        help = f"put a comma before `{fault.word}`"
        yield fault.fix("missing-comma", "a comma is missing", fault.after_last(","), help, is_entry)
    if "DOT" in fault.expected:
        yield stop


def missing_keyword(fault: Fault) -> Iterator[Repair]:
    for symbol, text in _LEFT_OUT:
        if symbol in fault.expected:
            word = text.strip()
            is_opening = word.isalpha() and fault.word and (fault.begins_line(fault.offset) or fault.last.text == "{")
            edit = (
                Edit(fault.offset, fault.offset, word + " ")
                if is_opening and word != "sentences"
                else fault.after_last(text)
            )
            help = f"write it before `{fault.word}`" if edit.text[-1] == " " else f"write it after `{fault.last.text}`"
            if word[0].isalpha():
                yield fault.fix("missing-keyword", f"`{word}` is missing", edit, help)
            else:
                yield fault.fix("missing-symbol", f"`{word}` is missing", edit, help)


def missing_part(fault: Fault) -> Iterator[Repair]:
    for before, _, _ in fault.recent(1):
        if before.symbol == "_ARROW":
            what, stand_in, help = (
                "an action",
                "skip",
                "name what the rule makes, as in `-> Person`, or write `-> skip`",
            )
        elif before.text == ":" and fault.inside("_TEMPLATE"):
            what, stand_in, help = "a type", "text", "write `text`, `number`, a type's name, or `one of A, B`"
        elif before is not fault.last:
            continue
        elif fault.is_in_pattern and "VBAR" not in fault.expected:
            what, stand_in, help = "a pattern", "Token", 'write what to match, such as `"text"`, `@List` or `Word`'
            help = "remove the `|`; an optional part goes in `[ ]`" if before.text == "|" else help
        elif {"NUMBER", "NAME"} <= fault.expected and "RBRACE" not in fault.expected:
            what, stand_in, help = "a value", '"?"', "write text in quotes, a number or a name"
        else:
            continue
        edit, at = Edit(before.end, before.end, stand_in), fault.at(before.start, before.end)
        yield fault.error("missing-part", f"{what} must follow `{before.text}`", at, help, edit)
