"""Finds the columns of a CoNLL-style file, and reads spans from its tags."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruledsl.evaluate.gold.file import LabelError

TAG = re.compile(r"O|[BIESLUM]-\S+")
_BARE_TAG = re.compile(r"(?![BIESLUM]_)[^\W\d]\w*")
_COMMENT = re.compile(r"#\s*([\w.:]+(?: id)?\s*=|new(doc|par)\b|(begin|end) document)")
_HEADING = re.compile(r"(ner|ne|iob2?|bio)?[ _]?(tags?|labels?)?", re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")++"')
_SAMPLE_ROWS = 5_000


class Columns(NamedTuple):
    token: int
    tag: int
    has_prefixes: bool  # or each tag is just a type, as in Stanford's files

    def is_tag(self, field: str) -> bool:
        return (TAG if self.has_prefixes else _BARE_TAG).fullmatch(field) is not None

    def is_heading(self, fields: list[str]) -> bool:
        return len(fields) > self.tag and fields[self.tag] != "" and _HEADING.fullmatch(fields[self.tag]) is not None

    def is_comment(self, line: str) -> bool:
        """`#` is also a token: the pound sign, or the start of a hashtag."""
        if not line.startswith("#"):
            return False
        fields = fields_of(line)
        is_row = self.token == 0 and len(fields) > self.tag and self.is_tag(fields[self.tag])
        return not is_row or _COMMENT.match(line) is not None


def fields_of(line: str) -> list[str]:
    """A token may hold spaces if tabs separate the columns."""
    line = line.strip(" \t")
    if "\t" not in line:
        return [*filter(None, line.split(" "))]
    fields = [each.strip(" ") for each in line.split("\t")]
    return [_unquoted(each) for each in fields] if '"' in line else fields


def _unquoted(field: str) -> str:
    """A spreadsheet saves the token `"` as four of them."""
    return field[1:-1].replace('""', '"') if _QUOTED.fullmatch(field) else field


def sample_rows(lines: Sequence[str]) -> list[list[str]]:
    rows = (fields_of(line) for line in lines[:_SAMPLE_ROWS] if not line.startswith(("#", "-DOCSTART-")))
    return [row for row in rows if row]


def find_columns(rows: Sequence[list[str]]) -> Columns | None:
    """The tags are in the last column that has tags, since names follow chunks in CoNLL-2003."""
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 0  # more than half of the rows are this wide
    for tag in range(width - 1, 0, -1):
        fields = [row[tag] for row in rows if len(row) > tag]
        tags = [field for field in fields if TAG.fullmatch(field)]
        is_bare = len(tags) * 4 >= len(rows) and all(map(_BARE_TAG.fullmatch, fields))
        if is_bare or len(tags) * 2 >= len(rows):
            has_prefixes = len(tags) == len(fields) or any(each != "O" for each in tags)
            token = next((column + 1 for column in range(tag - 1) if _counts(rows, column)), 0)
            return Columns(token, tag, has_prefixes)
    return None


def _counts(rows: Sequence[list[str]], column: int) -> bool:
    numbers = [row[column] for row in rows if len(row) > column]
    steps = [
        b in ("0", "1") or (a.isdecimal() and b == str(int(a[:9]) + 1))
        for a, b in zip(["", *numbers], numbers, strict=False)
    ]
    return sum(steps) * 2 > len(steps) and (len(numbers) == 1 or len(set(numbers)) > 1)


def chunks(tags: Sequence[str], has_prefixes: bool = True) -> Iterator[tuple[str, int, int]]:
    """Each span's type, first token and last token. One reading serves IO, IOB1, IOB2, BIOES and BILOU."""
    kind, first = "", 0
    for index, tag in enumerate([*tags, "O"]):
        prefix, name = ("O", "") if tag == "O" else (tag[0], tag[2:]) if has_prefixes else ("I", tag)
        if kind and (name != kind or prefix in "BSU"):
            yield kind, first, index - 1
            kind = ""
        if name and not kind:
            kind, first = name, index
        if prefix in "ELSU":
            yield kind, first, index
            kind = ""


def checked_row(fields: list[str], columns: Columns) -> tuple[str, str]:
    if len(fields) <= columns.tag:
        raise LabelError(f"expected a token in column {columns.token + 1} and a tag in column {columns.tag + 1}")
    if not columns.is_tag(fields[columns.tag]):
        raise LabelError(
            f"expected a tag such as B-PER, I-PER or O in column {columns.tag + 1}, not `{fields[columns.tag]}`"
        )
    return fields[columns.token], fields[columns.tag]
