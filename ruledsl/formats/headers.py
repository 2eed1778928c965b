"""Tells a table's header from a title above it, and from a row of data."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from ruledsl.formats.columns import is_number

_USUAL_HEADINGS = """
    abbreviation address alias amount area brand canonical category child city class code company concept country
    currency date description drug entity entry expression family feature first form from full gender given group id
    item key keyword kind label language last lemma list location meaning name note number organisation organization
    parent pattern person phrase place product region role sex source state status string surface surname symbol
    synonym tag target term text title to token type unit value variant word year
"""
# Usual headings that are as likely to be an entry.
_ALSO_NAMES = ("Child", "First", "Full", "Given", "Key", "Last", "Target")
_ACRONYM = 5
_MOST_TITLE_ROWS = 20
_LONGEST_HEADING = 200


class Row(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at the end
    written: str  # its first line

    @property
    def width(self) -> int:
        return len(self.cells) - self.cells.count("")


class Headings:
    """The words that headings are made of: the usual ones, and those of `subject`, such as the file's name."""

    def __init__(self, subject: str) -> None:
        self._words = set(_stems(f"{_USUAL_HEADINGS} {subject}"))

    def header_among(self, rows: list[Row], separator: str) -> Row:
        """The first of the rows, unless it begins a title."""
        first = rows[0]
        remarks = len(list(takewhile(lambda row: row.cells[0].startswith("# "), rows[:_MOST_TITLE_ROWS])))
        if 0 < remarks < len(rows) and (rows[remarks - 1].width == 1 or self.names_any(rows[remarks])):
            return self.header_among(rows[remarks:], separator)
        for index in range(1, min(len(rows), _MOST_TITLE_ROWS)):
            above, row = rows[index - 1], rows[index]
            is_set_apart = row.line > above.line + 1
            if row.width > max(each.width for each in rows[:index]):
                return row if self._is_under_title(rows, index, separator) else first
            if is_set_apart and row.width >= above.width and all(map(self._is_known, row.cells)):
                return row if not self.names_any(first) or (first.width == 1 and " " in first.cells[0]) else first
        return first

    def sign_of_data(self, header: Row, rows: list[Row]) -> str | None:
        """Why the header is clearly a row of data, if it is."""
        for heading in header.cells:
            if is_number(heading):
                return f"`{heading}` is a number"
        repeated = [
            heading
            for column, heading in enumerate(header.cells)
            if column and heading and any(row.cells[column : column + 1] == [heading] for row in rows)
        ]
        if repeated and not any(self._is_known(heading) for heading in header.cells if heading not in repeated):
            return f"`{repeated[0]}` is also a value in its column"
        return None

    def could_be_data(self, header: Row, rows: list[Row]) -> bool:
        """Whether nothing marks the header as one: neither its words, nor their case, nor numbers below them."""
        known = [cell for cell in header.cells if self._is_known(cell)]
        if not rows or len(known) > 1 or (known and known[0] not in _ALSO_NAMES):
            return False
        columns = [[row.cells[n] for row in rows if n < len(row.cells)] for n in range(len(header.cells))]
        named = [(heading, cells) for heading, cells in zip(header.cells, columns, strict=True) if heading]
        if any(any(map(is_number, cells)) and all(map(is_number, filter(None, cells))) for _, cells in named):
            return False
        # One acronym, or one word such as `eBay`, is no style.
        cases = {_case_of(heading) for heading, _ in named}
        if cases not in ({"lower"}, {"upper"}) or (cases == {"upper"} and max(map(len, header.cells)) <= _ACRONYM):
            return True
        return all(cases & set(map(_case_of, cells)) for _, cells in named)

    def _is_under_title(self, rows: list[Row], index: int, separator: str) -> bool:
        """Whether a row that is wider than all above it is the header, and not an entry that holds the separator."""
        first, above, row = rows[0], rows[index - 1], rows[index]
        if all(self._is_known(cell) for cell in row.cells if cell):
            return True
        is_prose = row.written.count(separator + " ") == row.written.count(separator)
        is_set_apart = row.line > above.line + 1
        wide = sum(each.width > 1 for each in rows[index:])
        could_be_header = first.width > 1 and "" not in first.cells and not is_set_apart
        if is_prose or could_be_header or wide <= len(rows[index:]) / 2:
            return False
        if self.names_any(row):
            return first.width == 1 or is_set_apart or not self.names_any(first)
        is_padded = first.width == 1 and above.written.endswith(separator)
        is_phrase = first.width == 1 and " " in first.cells[-1] and wide > index
        return not self.names_any(first) and (is_set_apart or is_padded or is_phrase)

    def names_any(self, row: Row) -> bool:
        return any(map(self._is_known, row.cells))

    def _is_known(self, heading: str) -> bool:
        words = _stems(heading[:_LONGEST_HEADING])
        return bool(words) and (self._words.issuperset(words) or (len(words) <= 3 and words[-1] == "name"))


def feature_name(heading: str) -> str:
    """`Brand Name` is the feature `brand_name`. A heading such as `icdCode` stays as it is."""
    name = "_".join(re.findall(r"\w+", heading))
    return name if name[:1].islower() else name.lower()


def trimmed(row: list[str]) -> list[str]:
    """The cells without the space around them, and without the empty ones at the end."""
    cells = list(map(str.strip, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _stems(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return [re.sub(r"ies$", "y", word).removesuffix("s") for word in words]


def _case_of(cell: str) -> str:
    return "other" if not cell[:1].isalpha() else "lower" if cell.islower() else "upper" if cell.isupper() else ""
