"""The plain text of an e-mail: flowed lines (RFC 3676), quotations and signatures."""

from __future__ import annotations

import re
from itertools import groupby

from ruledsl.formats.readers.zones import ZonedText

_QUOTE_MARKS = re.compile(r"(?: ?>)*+ ?")
_EARLIER_MESSAGE = re.compile(r"^ ?-{2,20} ?(?:Original|Forwarded) message ?-{2,20} *$", re.IGNORECASE | re.MULTILINE)
_SIGNATURE_LINE = "-- "


def write_plain(words: str, text: ZonedText, is_flowed: bool, deletes_space: bool) -> None:
    earlier = _EARLIER_MESSAGE.search(words)
    if earlier:
        write_plain(words[: earlier.start()], text, is_flowed, deletes_space)
        with text.zone("quoted"):
            _write_lines(words[earlier.start() :], text, is_flowed, deletes_space)
    else:
        _write_lines(words, text, is_flowed, deletes_space)


def _write_lines(words: str, text: ZonedText, is_flowed: bool, deletes_space: bool) -> None:
    for depth, group in groupby(map(_unquoted, words.split("\n")), key=lambda each: each[0]):
        lines = [line for _, line in group]
        if depth:
            text.write_zone("quoted", _joined(lines, is_flowed, deletes_space))
            continue
        cut = lines.index(_SIGNATURE_LINE) if _SIGNATURE_LINE in lines else len(lines)
        text.write(_joined(lines[:cut], is_flowed, deletes_space))
        text.write_zone("signature", _joined(lines[cut + 1 :], is_flowed, deletes_space))


def _unquoted(line: str) -> tuple[int, str]:
    """A line that begins with a space is no quotation: flowed text puts one before a `>` that is text."""
    marks = _QUOTE_MARKS.match(line) if line.startswith(">") else None
    return (marks[0].count(">"), line[marks.end() :]) if marks else (0, line)


def _joined(lines: list[str], is_flowed: bool, deletes_space: bool) -> str:
    if not is_flowed:
        return "\n".join(lines)
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        line = line.removeprefix(" ")
        if line.endswith(" ") and line != _SIGNATURE_LINE and following:
            pieces.append(line[:-1] if deletes_space else line)
        else:
            pieces.append(f"{line}\n")
    return "".join(pieces)
