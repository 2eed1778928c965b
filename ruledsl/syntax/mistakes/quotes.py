"""Text and regexes whose quotes are wrong, unclosed or missing."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice

from ruledsl.syntax.fault import Edit, Fault, Repair

_QUOTED = re.compile(
    r"""[“”„«](?:[^"“”»\n]*)[“”»"]|"[^"“”\n]*[“”](?!\w)|[‘’'`´](?:[^‘’'`´\n]|(?<=\w)[’'](?=\w))+[‘’'`´]"""
)
_PLACE_TO_CLOSE = re.compile(r"(?<=\S)(?=[\s,)\]}]|\Z)")
_MOST_PLACES = 30


def wrong_quotes(fault: Fault) -> Iterator[Repair]:
    for start in _suspect_quotes(fault):
        if written := fault.match(_QUOTED, start):
            kind = "single quotes" if written[0] == "'" else "backticks" if written[0] == "`" else "curly quotes"
            right = '"' + re.sub(r'(?<!\\)"', r'\\"', written[1:-1]) + '"'
            help = f"write `{right}`" + "; a word processor curls quotes, so use a text editor" * ("curly" in kind)
            edit = Edit(start, start + len(written), right)
            yield fault.fix("wrong-quotes", f"text goes in straight double quotes, not {kind}", edit, help, True)


def unclosed_string(fault: Fault) -> Iterator[Repair]:
    for start in _suspect_quotes(fault):
        if fault.text[start : start + 1] != '"':
            continue
        line = fault.match(r".{0,2000}", start)
        at = fault.at(start, start + 1)
        if len(re.findall(r'(?<!\\)"', line)) % 2 == 0:
            for inner in islice(re.finditer(r'(?<!\\)"(?!\w)', line[1:]), _MOST_PLACES if start < fault.offset else 0):
                right = '"' + re.sub(r'(?<!\\)"', r'\\"', line[1 : inner.end()]) + '"'
                edit, help = Edit(start, start + inner.end() + 1, right), r"write `\"` for each quote inside the text"
                yield fault.fix("unclosed-string", "a quote inside this text ends it early", edit, help)
            continue
        if re.fullmatch(r'"[^"]*\\"[^"]*', line):
            help = r"`\"` is a quote inside the text; for a backslash, write `\\`"
        else:
            help = 'close it with `"` on the same line'
        if fault.inside("_TEXT"):
            help += "; a long `text` is several strings, one after another"
            if lines := fault.match(r'"[^"]*"(?=[^\S\n]*(\n|\}))', start):
                edit = Edit(start, start + len(lines), '"?"')
                yield fault.error("unclosed-string", "this text has no closing quote", at, help, edit)
        for end in _places_to_close(line):
            yield fault.error(
                "unclosed-string", "this text has no closing quote", at, help, Edit(start, start + end, '"?"')
            )
    for _, start, text in fault.recent(4):
        if (rest := fault.match(r'[\w.][^",\n]{0,200}(?<=\S)"(?!\w)', start)) and not text.startswith('"'):
            edit = Edit(start, start + len(rest), '"' + rest)
            yield fault.fix("unclosed-string", "this text has no opening quote", edit, f'write `"{rest}`')


def unclosed_regex(fault: Fault) -> Iterator[Repair]:
    if fault.word == "/" and fault.is_in_pattern:
        line = fault.match(r".{0,2000}")
        bracket = re.match(r"/(\\.|\[(\\.|[^\]\\])*+\]|[^\[\\])*+\[", line)
        offset = fault.offset + (bracket.end() - 1 if bracket else 0)
        message = "this `[` in a regex is never closed" if bracket else "this regex has no closing `/`"
        help = r"close it with `]`, or write `\[`" if bracket else 'close it on the same line; a plain slash is `"/"`'
        for end in _places_to_close(line):
            edit = Edit(fault.offset, fault.offset + end, "/x/")
            yield fault.error("unclosed-regex", message, fault.at(offset, offset + 1), help, edit)
    for _, start, text in fault.recent(4):
        whole = fault.match(r"/\S{1,200}/(?=[\s)\]]|\Z)", start)
        if len(text) > 2 and whole.startswith(text) and start + len(whole) > fault.offset and text.endswith("/"):
            edit = Edit(start, start + len(whole), "/" + re.sub(r"(?<!\\)/", r"\\/", whole[1:-1]) + "/")
            yield fault.fix(
                "unclosed-regex", "a slash inside this regex ends it early", edit, f"write `{edit.text}`", True
            )


def unquoted_in_pattern(fault: Fault) -> Iterator[Repair]:
    if not fault.is_in_pattern or fault.word in ("", "->", *'()[]{}|"/'):
        return
    is_joined = fault.last.symbol == "REFERENCE" and fault.last.end == fault.offset and fault.word != ","
    start = fault.last.start if is_joined else fault.offset
    written = fault.match(r"\w+(-(?!>)\w*|[.'’&]\w*)+|[0-9]+([.,][0-9]+)*|'?\w+|\S", start)
    if start + len(written) <= fault.offset:
        start, written = fault.offset, fault.word
    edit = _quoted(start, written)
    help = f"to match it, put it in quotes: `{edit.text}`"
    if written in (",", "."):
        other = "a sequence needs no commas, and choices take `|`" if written == "," else "any token is `Token`"
        at = fault.at(edit.start, edit.end)
        yield fault.error(
            "unquoted-text", f"`{written}` means nothing in a pattern", at, f"{help}; {other}", edit, sure=True
        )
    else:
        yield fault.fix("unquoted-text", f"`{written}` means nothing in a pattern", edit, help, written[-1].isalnum())


def unquoted_value(fault: Fault) -> Iterator[Repair]:
    """As in `{city = New York}`."""
    if fault.last.symbol in ("NAME", "NUMBER") and fault.read[-2].text == "=":
        written = fault.match(r"[\w%][\w %]{0,200}(?<=\S)(?= *[,}])", fault.last.start)
        if fault.last.start + len(written) > fault.offset:
            yield _needs_quotes(fault, fault.last.start, written)


def unquoted_text(fault: Fault) -> Iterator[Repair]:
    """An entry, a file's name, or the name or text of a test."""
    if fault.inside("_USE") and not fault.begins_line(fault.offset):
        start = next(start for before, start, _ in fault.recent(len(fault.read)) if before.symbol == "_USE")
        yield _needs_quotes(fault, start, fault.match(r"\S*", start))
    elif "STRING" in fault.expected and not fault.is_in_pattern and "LPAR" not in fault.expected:
        is_entry = fault.last.text in ("{", ",")
        pattern = r'[^"\s,{}#][^"\n,{}#]*' if is_entry else r'[^"\s{}#][^"\n{}#]*'
        if (is_entry or not fault.begins_line(fault.offset)) and (written := fault.match(pattern).rstrip()):
            yield _needs_quotes(fault, fault.offset, written)._replace(is_sure=is_entry and written[0].isalnum())


def _needs_quotes(fault: Fault, start: int, written: str) -> Repair:
    edit = _quoted(start, written)
    return fault.fix("unquoted-text", "this text needs quotes", edit, f"write `{edit.text}`")


def _quoted(start: int, written: str) -> Edit:
    return Edit(start, start + len(written), json.dumps(written, ensure_ascii=False))


def _suspect_quotes(fault: Fault) -> list[int]:
    """Where a faulty string may start: at one on this line whose closing quote seems to open the next, or here."""
    line = fault.line_start(fault.offset)
    strings = [(start, text) for _, start, text in fault.recent(12) if line <= start < fault.offset and text[0] == '"']
    early = [start for start, text in strings if fault.match(r"[\w.$]", start + len(text)) or text[-2] == " "]
    return [*early[::-1], fault.offset]


def _places_to_close(line: str) -> list[int]:
    return [*(found.start() for found in islice(_PLACE_TO_CLOSE.finditer(line), _MOST_PLACES)), len(line)]
