"""PDF: the text of each page, from PDFium."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from math import pi
from statistics import mode
from typing import Any

from ruledsl.documents import Document
from ruledsl.extras import import_extra
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.pdf_layout import BROKEN, Line, Mender, paragraphs_of
from ruledsl.formats.readers.source import Source
from ruledsl.formats.readers.zones import PARAGRAPH, ZonedText

# PDFium puts `BROKEN` in the place of a hyphen and the line break after it.
_LINE = re.compile(rf"[^\s{BROKEN}](?:[^\r\n{BROKEN}]*[^\s{BROKEN}])?{BROKEN}?")
_MOST_PAGES_NAMED = 10


def read_pdf(source: Source) -> Iterator[Document]:
    pdfium = import_extra("pypdfium2", "pdf", "reading PDF")
    try:
        with source.seekable() as file, closing(pdfium.PdfDocument(file)) as pdf:
            pages, scans = _pages(pdfium, pdf, source)
            metadata = {name.lower(): _property(pdf, name) for name in ("Title", "Author")}
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise NotTextError("it is encrypted and needs a password; save a copy without one") from None
        raise NotTextError("it is damaged, or is not a PDF") from None
    if scans and not any(pages):
        raise NotTextError("it has only images and no text, as a scan has; run OCR on it first")
    if scans:
        numbers = ", ".join(map(str, scans[:_MOST_PAGES_NAMED])) + (", ..." if scans[_MOST_PAGES_NAMED:] else "")
        source.warn(f"{source.place}: only images and no text on page {numbers}; a scan needs OCR")
    text, mender = ZonedText(), Mender(paragraph for page in pages for paragraph in page)
    text.enter_body()
    for number, paragraphs in enumerate(pages, 1):
        with text.zone("page", number=number):
            text.write(PARAGRAPH.join(map(mender.mended, paragraphs)))
    yield text.document(source.id, source.place, {**metadata, "pages": len(pages)})


def _pages(pdfium: Any, pdf: Any, source: Source) -> tuple[list[list[str]], list[int]]:
    """The paragraphs of each page, and the numbers of those that show something but have no text."""
    pages, scans, size = [], [], 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            lines = _page_lines(pdfium, page)
            size += sum(len(line.text) for line in lines)
            if size > source.limits.document_characters:
                raise NotTextError(source.too_long())
            pages.append(paragraphs_of(lines))
            if not pages[-1] and pdfium.raw.FPDFPage_CountObjects(page):
                scans.append(index + 1)
    return pages, scans


def _page_lines(pdfium: Any, page: Any) -> list[Line]:
    """PDFium orders text as the page is shown, so a page whose text is sideways is turned first."""
    with closing(page.get_textpage()) as characters:
        count = characters.count_chars()
        angles = (pdfium.raw.FPDFText_GetCharAngle(characters, index) for index in range(0, count, count // 30 + 1))
        turns = mode(-round(angle / (pi / 2)) % 4 for angle in angles) if count else 0
        if page.get_rotation() == 90 * turns:
            return list(_lines(pdfium, characters, turns))
    page.set_rotation(90 * turns)
    with closing(page.get_textpage()) as characters:
        return list(_lines(pdfium, characters, turns))


def _lines(pdfium: Any, characters: Any, turns: int) -> Iterator[Line]:
    text, count = characters.get_text_range(), characters.count_chars()
    if len(text) != count:  # places in the text must be those of the characters
        codes = (pdfium.raw.FPDFText_GetUnicode(characters, index) for index in range(count))
        text = "".join(BROKEN if code == 2 else chr(code) if 0 < code < 0x110000 else " " for code in codes)
    for line in _LINE.finditer(text):
        first, last = (
            _upright(characters.get_charbox(index, loose=True), turns) for index in (line.start(), line.end() - 1)
        )
        _, bottom, _, top = max(first, last, key=lambda box: box[3] - box[1])  # not a superscript's
        words = line[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        yield Line(words, min(first[0], last[0]), bottom, max(first[2], last[2]), top)


def _upright(box: tuple[float, float, float, float], turns: int) -> tuple[float, float, float, float]:
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = bottom, -right, top, -left
    return left, bottom, right, top


def _property(pdf: Any, name: str) -> str:
    try:
        return str(pdf.get_metadata_value(name)).strip()
    except UnicodeDecodeError:
        return ""
