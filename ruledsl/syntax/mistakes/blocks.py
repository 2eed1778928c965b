"""Brackets that do not pair up, and things in the wrong block."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ruledsl.diagnostics import Label
from ruledsl.syntax.fault import CLOSERS, ROUGH_TOKEN, STATEMENT_KEYWORDS, Edit, Fault, Repair
from ruledsl.syntax.recogniser import END, Frame

_RULE = r"rule\s+\w+\s*:"
_CLAUSE = r"\w+ *(\([^()\n]*\)\s*(:-|\.)|\{[^{}]{0,500}\}\s*:-)"
_HOMES = (
    (_RULE, "_PHASE", "a rule", "a `phase`", "phase NAME { ... }", "phase phase_{} {{"),
    (_CLAUSE, "INFER", "a clause", "an `infer` block", "infer { ... }", "infer {{"),
    (r'expect\s+\w|text\s+"', "_TEST", "this", "a `test`", 'test "NAME" { ... }', 'test "" {{'),
)


def outside_its_block(fault: Fault) -> Iterator[Repair]:
    for before, start, word in fault.recent(3):
        for pattern, keyword, what, home, form, opening in _HOMES:
            if fault.match(pattern, start) and (start == fault.offset or fault.begins_line(start)):
                message, at = f"{what} must be inside {home}", fault.at(start, start + len(word))
                if fault.accepts(before, END):
                    help = f"put it in `{form}`"
                    if before.text == "}" and fault.indent(start) > 0:
                        help += ", or remove the `}` before it if that ends its block too soon"
                    yield fault.error(
                        "misplaced", message, at, help, Edit(start, start, opening.format(start)), sure=True
                    )
                elif start == fault.offset and _is_meant_inside(fault) and not fault.inside(keyword):
                    yield fault.error("misplaced", message, at, f"move it to `{form}`", None)


def inside_another_block(fault: Fault) -> Iterator[Repair]:
    if fault.word in STATEMENT_KEYWORDS and fault.match(r'\w+\s+["@\w{]') and _is_meant_inside(fault):
        block = fault.open_brackets[0]
        label = Label(fault.at(block.start, block.end), "the block opens here")
        at, help = fault.at(fault.offset, fault.end), "move it out, to before or after the block"
        yield fault.error("misplaced", f"`{fault.word}` cannot stand inside a block", at, help, None, label)


def wrong_brackets(fault: Fault) -> Iterator[Repair]:
    """As in `gazetteer @Post ["chair"]`, or `Person[gender = "f"]` in a pattern."""
    if "LBRACE" in fault.expected and (written := fault.match(r'(= *)?[\[(]("[^"\n]*"|[^"\[\]()])*+[\])]')):
        start = fault.offset + len(fault.match(r"(= *)?"))
        edit = Edit(fault.offset, fault.offset + len(written), "{" + written.lstrip("= ")[1:-1] + "}")
        message = f"this needs braces, not `{fault.text[start]}`"
        yield fault.error("wrong-symbol", message, fault.at(start, start + 1), "write `{ ... }`", edit)
    for before, start, _ in fault.recent(2):
        if before.symbol in ("REFERENCE", "LIST") and (
            written := fault.match(r"[\[(]\w+ *[=<>!][^\[\]()\n]*[\])]", start)
        ):
            edit = Edit(start, start + len(written), "{" + written[1:-1] + "}")
            yield fault.fix("wrong-symbol", "feature tests go in braces", edit, f"write `{edit.text}`")


def unclosed_bracket(fault: Fault) -> Iterator[Repair]:
    brackets = fault.open_brackets
    if fault.last.text == "}" and fault.begins_line(fault.last.start) and brackets:
        # The `}` that was meant for the block has gone to a brace within it.
        robber = next(frame for frame in fault.last.stack() if frame.text == "{")
        if fault.indent(robber.start) > fault.indent(fault.last.start) == fault.indent(brackets[0].start):
            yield _unclosed(fault, [robber], fault.read[-2].end)
    if brackets and fault.is_written(opener := brackets[0]) and fault.word in set(")]}") - {CLOSERS[opener.text]}:
        edit = fault.here(CLOSERS[opener.text])
        message, help = (
            f"this `{opener.text}` is closed by the wrong bracket",
            f"write `{edit.text}` for `{fault.word}`",
        )
        label = Label(fault.at(fault.offset, fault.end), "this does not match it")
        yield fault.error("unclosed-bracket", message, fault.at(opener.start, opener.end), help, edit, label)
    for before, start, _ in fault.recent(3):
        if start == fault.offset or fault.begins_line(start):
            still_open = [each for each in brackets if each.start < start]
            depth = len(still_open)
            ends_item = fault.word in ("", "->", "}", ".", "where", "rule", *STATEMENT_KEYWORDS)
            for count in sorted({1, 2, 3, *[depth - 1, depth] * ends_item}):
                if 0 < count <= depth:
                    yield _unclosed(fault, still_open[:count], before.end)
    if angle := fault.inside("LESSTHAN"):
        yield _unclosed(fault, [angle], fault.last.end)


def unmatched_bracket(fault: Fault) -> Iterator[Repair]:
    if fault.word in CLOSERS.values():
        opener = next(opener for opener, closer in CLOSERS.items() if closer == fault.word)
        help = f"remove it, or add the `{opener}` that it should close"
        yield fault.fix("unmatched-bracket", f"this `{fault.word}` closes nothing", fault.here(""), help)


def _unclosed(fault: Fault, brackets: list[Frame], offset: int) -> Repair:
    edit = Edit(offset, offset, "".join(CLOSERS.get(each.text, ">") for each in brackets))
    written = [each for each in brackets if fault.is_written(each)]
    if not written:
        return Repair(None, edit, fault.word in STATEMENT_KEYWORDS)
    opener = written[0]
    help = f"add `{edit.text}`" if len(brackets) <= 10 else f"close all the {len(brackets):,} brackets that are open"
    label = Label(fault.at(offset, offset), "it should be closed by here")
    message = f"this `{opener.text}` is never closed"
    return fault.error("unclosed-bracket", message, fault.at(opener.start, opener.end), help, edit, label)


def _is_meant_inside(fault: Fault) -> bool:
    """Whether the block around the fault is closed further on, so that its `}` is not what is missing."""
    if len(fault.open_brackets) != 1 or "RBRACE" not in fault.expected or not fault.is_written(fault.open_brackets[0]):
        return False
    depth = 1
    for token in islice(ROUGH_TOKEN.finditer(fault.text, fault.offset), 20_000):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return True
    return False
