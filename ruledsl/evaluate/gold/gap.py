"""GAP's table: each passage has one pronoun and two names, and says of each name whether the pronoun stands for it."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator

from ruledsl.evaluate.gold.file import GoldFile, LabelError
from ruledsl.evaluate.gold.offsets import check_extent
from ruledsl.evaluate.labels import Extent, JudgedPair, Labelled

HEADER = re.compile(r"\s*[^\n]*\bPronoun-offset\b[^\n]*\bA-offset\b", re.IGNORECASE)

_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}


def read_gap(file: GoldFile) -> Iterator[Labelled]:
    lines = [(number, line) for number, line in file.lines() if line.strip()]
    first, header = lines[0] if lines else (1, "")
    delimiter = max("\t,;", key=header.count)
    names = [name.strip().lower() for name in _cells(header, delimiter)]
    if lacking := [name for name in _COLUMNS if name.lower() not in names]:
        raise file.fault(first, f"GAP's header has {', '.join(_COLUMNS)}; this one lacks {', '.join(lacking)}")
    for number, line in lines[1:]:
        try:
            cells = _cells(line, delimiter)
            if any(cells[len(names) :]) or len(cells) <= max(names.index(name.lower()) for name in _COLUMNS):
                raise LabelError(f"it has {len(cells)} columns, and the header has {len(names)}")
            if any(cells):
                yield _passage({name: cells[names.index(name.lower())] for name in _COLUMNS}, file.place(number))
        except (LabelError, csv.Error) as error:
            raise file.fault(number, error) from None


def _cells(line: str, delimiter: str) -> list[str]:
    """GAP itself quotes no cell, but a spreadsheet that saves it does."""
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
    offset = row[f"{name}-offset"].strip()
    if not offset.isdecimal() or len(offset) > 15:
        raise LabelError(f"{name}-offset is `{offset}`, and must be a whole number")
    start, end = int(offset), int(offset) + len(row[name])
    check_extent(row["Text"], start, end, row[name], name)
    return start, end
