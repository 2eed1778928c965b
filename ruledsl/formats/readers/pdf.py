"""PDF: the text of each page, from PDFium, and the objects that it is grouped into."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from ruledsl.documents import Document
from ruledsl.extras import import_extra
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.pdf_characters import Characters
from ruledsl.formats.readers.pdf_pieces import sheet_of
from ruledsl.formats.readers.source import Source
from ruledsl.formats.readers.zones import with_page_zones
from ruledsl.layout.grouping.pieces import Sheet
from ruledsl.layout.grouping.tree import tree_of

_MOST_PAGES_NAMED = 10


def read_pdf(source: Source) -> Iterator[Document]:
    pdfium = import_extra("pypdfium2", "pdf", "reading PDF")
    scans: list[int] = []
    try:
        with source.seekable() as file, closing(pdfium.PdfDocument(file)) as pdf:
            text, objects = tree_of(_sheets(pdfium, pdf, source, scans))
            metadata = {name.lower(): _property(pdf, name) for name in ("Title", "Author")} | {"pages": len(pdf)}
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise NotTextError("it is encrypted and needs a password; save a copy without one") from None
        raise NotTextError("it is damaged, or is not a PDF") from None
    if scans and not text:
        raise NotTextError("it has only images and no text, as a scan has; run OCR on it first")
    if scans:
        numbers = ", ".join(map(str, scans[:_MOST_PAGES_NAMED])) + (", ..." if scans[_MOST_PAGES_NAMED:] else "")
        source.warn(f"{source.place}: only images and no text on page {numbers}; a scan needs OCR")
    known = {name: value for name, value in metadata.items() if value}
    yield Document(source.id, text, known, with_page_zones(objects, len(text)), source.place)


def _sheets(pdfium: Any, pdf: Any, source: Source, scans: list[int]) -> Iterator[Sheet]:
    """Adds to `scans` the numbers of the pages that show something but have no text."""
    characters, size = Characters(pdfium.raw), 0
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text_page:
            size += text_page.count_chars()
            if size > source.limits.document_characters:
                raise NotTextError(source.too_long())
            characters.turn_to(text_page)
            sheet = sheet_of(characters, number, page.get_bbox())
            if not sheet.layers and pdfium.raw.FPDFPage_CountObjects(page):
                scans.append(number)
        yield sheet


def _property(pdf: Any, name: str) -> str:
    try:
        return str(pdf.get_metadata_value(name)).strip()
    except UnicodeDecodeError:
        return ""
