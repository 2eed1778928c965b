"""Asks PDFium about the characters of a page, many at a time.

A call through pypdfium2 costs about a microsecond, mostly in converting arguments. Mapping the same C function over
ready-made arguments costs a third of that, and leaves the answers in an array.
"""

from __future__ import annotations

import ctypes
import re
import unicodedata
from collections import deque
from functools import cache
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

from ruledsl.layout.grouping.pieces import Style

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

_BATCH = 2048
_MOST_ACCENTS = 1000  # on a page; finding each one's letter is a search of the page
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_SUBSET = re.compile(r"^(?:[A-Z]{6}\+)+")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi)|-Medi(?!um)|[-,]Bd|^(?:CM|SF|EC)(?:SS)?(?:BX|B\d|MIB|BSY|SX)|(?:ine|inum)[TO][BZ]"
)
_ITALIC = re.compile(
    r"(?i:ital|oblique|slant|kursiv)|It$|^(?:CM|SF|EC)(?:BX|SS)?(?:TI|MI|SL|I\d)|(?:ine|inum)[TO][BZ]?I"
)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18


class Characters:
    """One serves all the pages of a document, in turn."""

    def __init__(self, raw: Any) -> None:
        self._raw = raw
        self._answers = (ctypes.c_float * 6 * _BATCH)()
        self._places = [ctypes.byref(self._answers, 24 * index) for index in range(_BATCH)]
        self._page: Any = None
        self._handle = ctypes.c_void_p()

    def turn_to(self, text_page: Any) -> None:
        self._page = text_page
        self._handle = ctypes.cast(text_page.raw, ctypes.c_void_p)

    def codes(self) -> Array:
        """One for each character. An accent that is drawn over a letter joins it, and leaves a zero."""
        text, count = self._page.get_text_range(errors="surrogatepass"), self._page.count_chars()
        if len(text) != count:
            found = self._each("FPDFText_GetUnicode", ctypes.c_uint, np.arange(count))
            text = "".join([chr(code) if code < 0x110000 else " " for code in found])
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy()
        for _, accent in zip(range(_MOST_ACCENTS), _ACCENT.finditer(text), strict=False):
            self._join_accent(codes, accent.start())
        codes[(codes == 2) | (codes == 0xFFFE)] = ord("-")  # PDFium's marks for a hyphen at the end of a line
        return codes

    def _join_accent(self, codes: Array, index: int) -> None:
        left, bottom, right, top = self._page.get_charbox(index)
        mark, reach = _ACCENTS.get(chr(codes[index]), ""), 1.2 * max(right - left, top - bottom)
        y = top + reach if mark in ("\u0327", "\u0328") else bottom - reach
        under = self._raw.FPDFText_GetCharIndexAtPos(self._page, (left + right) / 2, y, reach / 2, reach / 2)
        if under >= 0 and under != index and self._is_beside(index, under):
            letter = unicodedata.normalize("NFC", chr(codes[under]).replace("ı", "i") + mark)
            if len(letter) == 1 and letter.isalpha():
                codes[under], codes[index] = ord(letter), 0

    def _is_beside(self, one: int, other: int) -> bool:
        """Rather than on the next line."""
        (_, bottom, _, top), (_, low, _, high) = (self._page.get_charbox(each, loose=True) for each in (one, other))
        return bool(min(top, high) - max(bottom, low) > 0.4 * (high - low))

    def objects(self, indexes: Array) -> Array:
        """A number for the text object that draws each. An object has one font, size and baseline."""
        return np.array(self._each("FPDFText_GetTextObject", ctypes.c_size_t, indexes), np.uint64)

    def boxes(self, indexes: Array) -> Array:
        """Rows of left, top, right and bottom, with y growing up."""
        return self._filled("FPDFText_GetLooseCharBox", indexes)[:, :4]

    def matrices(self, indexes: Array) -> Array:
        return self._filled("FPDFText_GetMatrix", indexes)

    def sizes(self, indexes: Array) -> Array:
        return np.array(self._each("FPDFText_GetFontSize", ctypes.c_double, indexes))

    def fonts(self, objects: Array) -> list[int]:
        get_font = _quick(self._raw, "FPDFTextObj_GetFont", ctypes.c_size_t)
        return list(map(get_font, map(ctypes.c_void_p, objects.tolist())))

    def style(self, font: int) -> Style:
        """Without its size."""
        raw, handle, buffer = self._raw, ctypes.cast(font, self._raw.FPDF_FONT), ctypes.create_string_buffer(256)
        raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
        return _style(buffer.value, max(raw.FPDFFont_GetFlags(handle), 0), raw.FPDFFont_GetWeight(handle))

    def _each(self, name: str, result: Any, indexes: Array) -> list[Any]:
        return list(map(_quick(self._raw, name, result), repeat(self._handle), indexes.tolist()))

    def _filled(self, name: str, indexes: Array) -> Array:
        function, rows = _quick(self._raw, name, None), np.empty((len(indexes), 6))
        answers = np.frombuffer(memoryview(self._answers), np.float32).reshape(-1, 6)
        for start in range(0, len(indexes), _BATCH):
            batch = indexes[start : start + _BATCH].tolist()
            deque(map(function, repeat(self._handle), batch, self._places), 0)
            rows[start : start + _BATCH] = answers[: len(batch)]
        return np.clip(np.nan_to_num(rows, copy=False), -1e7, 1e7) if not np.abs(rows).sum() < 1e12 else rows


@cache
def _quick(raw: Any, name: str, result: Any) -> Any:
    """The same function, which neither checks its arguments nor gives up the interpreter's lock."""
    function = ctypes.cast(getattr(raw, name), ctypes.PYFUNCTYPE(result))
    function.argtypes = None  # type: ignore[assignment]
    return function


def _style(written: bytes, flags: int, weight: int) -> Style:
    name = _SUBSET.sub("", written.decode("utf-8", "replace"))
    # PDFium guesses the weight from the width of stems, which many writers get wrong, so a name that tells comes first.
    is_heavy = 600 <= weight <= 1000 and not re.search(r"(?i)regu|roman|book|light|^(?:CM|MS[AB]M)", name)
    is_bold = bool(_BOLD.search(name) or flags & _BOLD_FLAG or is_heavy)
    return Style(0.0, name, is_bold, bool(_ITALIC.search(name) or flags & _ITALIC_FLAG))
