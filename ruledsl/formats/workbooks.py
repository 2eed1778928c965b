"""Reads a spreadsheet's sheets as rows of text, as they would be saved in CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import IO, Any

from ruledsl.extras import import_extra
from ruledsl.formats.decoding import NotTextError

EXTENSIONS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SHOWN_DIGITS = 15


class Workbook:
    def __init__(self, file: IO[bytes]) -> None:
        calamine = import_extra("python_calamine", "excel", "reading spreadsheets")
        with _explaining_damage():
            self._book = calamine.CalamineWorkbook.from_filelike(file)
        sheets = [each for each in self._book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        self.names: list[str] = [each.name for each in sheets]
        self._visible = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]

    def filled_sheets(self) -> dict[str, Iterator[list[str]]]:
        """The rows of each that is neither hidden nor empty."""
        sheets = {name: self._sheet(name) for name in self._visible}
        return {name: _rows(sheet) for name, sheet in sheets.items() if sheet.height}

    def rows(self, name: str) -> Iterator[list[str]]:
        return _rows(self._sheet(name))

    def _sheet(self, name: str) -> Any:
        with _explaining_damage():
            return self._book.get_sheet_by_name(name, load_merged_cells=False)


def split_sheet(name: str) -> tuple[str, str | None]:
    """`drugs.xlsx#Brands` names a file and one of its sheets."""
    for found in re.finditer("#", name):
        if name[: found.start()].lower().endswith(EXTENSIONS):
            return name[: found.start()], name[found.end() :]
    return name, None


def sheet_as_csv(data: bytes, name: str | None) -> str:
    """The named sheet, or the only one, with a line for each row so that messages give the row's number."""
    book = Workbook(io.BytesIO(data))
    if name and name not in book.names:
        raise NotTextError(f"it has no sheet `{name}`, only {', '.join(book.names)}")
    sheets = {name: book.rows(name)} if name else book.filled_sheets()
    if len(sheets) > 1:
        example = f"#{next(iter(sheets))}"
        raise NotTextError(
            f"it has several sheets ({', '.join(sheets)}); put one after the file's name, as in `{example}`"
        )
    text = io.StringIO()
    for rows in sheets.values():
        csv.writer(text, lineterminator="\n").writerows([" ".join(cell.splitlines()) for cell in row] for row in rows)
    return text.getvalue()


def _rows(sheet: Any) -> Iterator[list[str]]:
    """From the sheet's first row, even if that is empty."""
    if sheet.height:
        for row in sheet.iter_rows():
            yield [cell if isinstance(cell, str) else _shown(cell) for cell in row]


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.{_SHOWN_DIGITS}g}"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # the library's panics are not `Exception`s
        raise NotTextError(f"it is damaged, has a password or is not a spreadsheet ({error})") from None
