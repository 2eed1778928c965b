"""Gives the cells of a table their types, a whole column at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Set
from functools import partial
from typing import NamedTuple

from ruledsl.results import Scalar

_NO_NUMBER = re.compile(r"n/?a|nan|null|none|[-\u2013\u2014?]|#[a-z/0]+[!?]?", re.IGNORECASE)
_TRUTHS = {"true": True, "false": False}
_PLAIN_FORMS = str.maketrans(
    "０１２３４５６７８９．，－\u2212\u00a0\u202f\u2009\u2019",
    "0123456789.,--   '",
)
_MOST_DIGITS = 15  # a longer number is an identifier, which a float would alter
_SHORT_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


class _Notation:
    def __init__(self, decimal: str, thousands: str) -> None:
        grouped = rf"[1-9][0-9]{{0,2}}([{thousands} '])[0-9]{{3}}(?:\1[0-9]{{3}}){{0,3}}"
        whole = rf"0|[1-9][0-9]{{0,{_MOST_DIGITS - 1}}}|{grouped}"
        # An exponent needs its sign, since `2E10` is more often a code.
        self._form = re.compile(rf"-?(?:(?:{whole})(?:[{decimal}][0-9]+)?|[{decimal}][0-9]+)(?:[eE][-+][0-9]{{1,2}})?")
        self._plain = str.maketrans(decimal, ".", thousands + " '")

    def read(self, cells: Set[str]) -> dict[str, int | float] | None:
        """The values, if each cell is a number or says that it has none, and no two are alike as 1.1 and 1.10 are."""
        values: dict[str, int | float] = {}
        for cell in cells:
            written = cell if cell.isascii() else cell.translate(_PLAIN_FORMS)
            if self._form.fullmatch(written):
                number = float(written.translate(self._plain))
                values[cell] = int(number) if number.is_integer() and abs(number) < 10**_MOST_DIGITS else number
            elif not _NO_NUMBER.fullmatch(cell):
                return None
        return values if len(set(values.values())) == len(values) else None


_POINT, _COMMA = _Notation(".", ","), _Notation(",", ".")


class AmbiguousNumberError(ValueError):
    def __init__(self, row: int, cell: str) -> None:
        self.row = row
        self.cell = cell


class _Readings(NamedTuple):
    """A column's values if it is written with decimal points, and if with decimal commas."""

    point: Mapping[str, Scalar] | None
    comma: Mapping[str, Scalar] | None


def typed_columns(columns: list[list[str]], separator: str) -> list[list[Scalar | None]]:
    """Numbers or truths where all of a column's cells are such, else text. None stands for no value."""
    readings = [_readings(set(filter(None, cells)), separator) for cells in columns]
    has_points, has_commas = _decimal_marks(readings)
    typed: list[list[Scalar | None]] = []
    for cells, (point, comma) in zip(columns, readings, strict=True):
        values = point or comma
        if point and comma and point is not comma and point != comma:
            if has_points != has_commas:
                values = point if has_points else comma
            elif separator != ",":
                _refuse_doubt(cells, point, comma, trusts_points=separator != ";" and not has_commas)
        typed.append(list(map(values.get, cells)) if values else [cell or None for cell in cells])
    return typed


def cell_readers(samples: list[list[str]], separator: str) -> list[Callable[[str], Scalar | None]]:
    """For columns of which only the beginning is known. A cell that is unlike those, or in doubt, stays text."""
    readings = [_readings(set(filter(None, cells)), separator) for cells in samples]
    has_points, has_commas = _decimal_marks(readings)
    readers: list[Callable[[str], Scalar | None]] = []
    for point, comma in readings:
        notations = [notation for notation, values in ((_POINT, point), (_COMMA, comma)) if values]
        if len(notations) == 2 and (has_points != has_commas or separator != ";"):
            notations = [_COMMA if has_commas and not has_points else _POINT]
        if point and isinstance(next(iter(point.values())), bool):
            readers.append(lambda cell: _TRUTHS.get(cell.lower(), cell))
        else:
            readers.append(partial(_number_or_text, notations) if notations else str)
    return readers


def _number_or_text(notations: list[_Notation], cell: str) -> Scalar | None:
    if _SHORT_INTEGER.fullmatch(cell):
        return int(cell)
    values = {reading.get(cell) for notation in notations if (reading := notation.read({cell})) is not None}
    return values.pop() if len(values) == 1 else cell


def _decimal_marks(readings: list[_Readings]) -> tuple[bool, bool]:
    """Whether some column can only have decimal points, and whether some can only have decimal commas."""
    has_points = any(point and not comma and any("." in cell for cell in point) for point, comma in readings)
    return has_points, any(comma and not point for point, comma in readings)


def is_number(cell: str) -> bool:
    return bool(_POINT.read({cell}) or _COMMA.read({cell}))


def _readings(cells: set[str], separator: str) -> _Readings:
    if all(cell.lower() in _TRUTHS for cell in cells):
        truths = {cell: _TRUTHS[cell.lower()] for cell in cells}
        return _Readings(truths, truths)
    if all(map(_SHORT_INTEGER.fullmatch, cells)):
        integers = dict(zip(cells, map(int, cells), strict=True))
        return _Readings(integers, integers)
    # Between commas, a quoted "1,2" is more often a pair than a number; "0,5" is not.
    may_have_commas = separator != "," or any(cell.startswith("0,") for cell in cells)
    return _Readings(_POINT.read(cells), _COMMA.read(cells) if may_have_commas else None)


def _refuse_doubt(
    cells: list[str], point: Mapping[str, Scalar], comma: Mapping[str, Scalar], trusts_points: bool
) -> None:
    for row, cell in enumerate(cells):
        if point.get(cell) != comma.get(cell) and ("," in cell or not trusts_points):
            raise AmbiguousNumberError(row, cell)
