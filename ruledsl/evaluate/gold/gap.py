"""GAP's table: each passage has one pronoun and two names, and says of each name whether the pronoun stands for it."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator

from ruledsl.evaluate.gold.file import GoldFile, LabelError
from ruledsl.evaluate.gold.offsets import check_extent
from ruledsl.evaluate.labels import Extent, JudgedPair, Labelled

HEADER = re.compile(r"^(?=.*\bA[-_ ]?offset\b).*\bPronoun[-_ ]?offset\b", re.IGNORECASE | re.MULTILINE)

_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}
_OFFSET = re.compile(r"\s*(\d{1,15})(?:\.0*)?\s*")


def read_gap(file: GoldFile) -> Iterator[Labelled]:
    lines = [(number, line) for number, line in file.lines() if line.strip()]
    skipped = next((index for index, (_, line) in enumerate(lines) if HEADER.match(line)), 0)
    (first, header), *rows = lines[skipped:] or [(1, "")]
    delimiter = max("\t,;", key=header.count)
    names = list(map(_key, _cells(header, delimiter)))
    if lacking := [name for name in _COLUMNS if _key(name) not in names]:
        raise file.fault(first, f"GAP's header has {', '.join(_COLUMNS)}; this one lacks {', '.join(lacking)}")
    columns = {name: names.index(_key(name)) for name in _COLUMNS}
    for number, line in rows:
        cells = _cells(line, delimiter)
        try:
            if any(cells[len(names) :]) or len(cells) <= max(columns.values()):
                raise LabelError(f"it has {len(cells)} columns, and the header has {len(names)}; a row is one line")
            if any(cells):
                yield _passage({name: cells[column] for name, column in columns.items()}, file.place(number))
        except LabelError as error:
            raise file.fault(number, error) from None


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()


def _cells(line: str, delimiter: str) -> list[str]:
    """A spreadsheet quotes cells, and a script may leave a text's own quotation marks bare."""
    try:
        return next(csv.reader([line], delimiter=delimiter, strict=True), [])
    except csv.Error:
        return line.split(delimiter)


def _passage(row: dict[str, str], place: str) -> Labelled:
    pronoun, pairs = _extent(row, "Pronoun"), []
    for name in "AB":
        truth = _TRUTHS.get(row[f"{name}-coref"].strip().lower())
        if truth is None:
            raise LabelError(f"{name}-coref is `{row[f'{name}-coref']}`, and must be TRUE or FALSE")
        pairs.append(JudgedPair(pronoun, _extent(row, name), truth))
    return Labelled(row["ID"], row["Text"], place=place, pairs=pairs)


def _extent(row: dict[str, str], name: str) -> Extent:
    written = row[f"{name}-offset"]
    if (offset := _OFFSET.fullmatch(written)) is None:
        raise LabelError(f"{name}-offset is `{written}`, and must be a whole number")
    start, end = int(offset[1]), int(offset[1]) + len(row[name])
    check_extent(row["Text"], start, end, row[name], name)
    return start, end
