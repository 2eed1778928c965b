"""Writes results as one page."""

from ruledsl.documents import Document
from ruledsl.formats.writers.base import Writer
from ruledsl.formats.writers.html.page import TAIL, Page
from ruledsl.program.program import Program
from ruledsl.results import Result


class HtmlWriter(Writer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._page = Page(each.name for each in program.types if not each.is_hidden)

    def head(self) -> bytes:
        return self._page.head().encode()

    def render(self, document: Document, result: Result) -> bytes:
        return self._page.article(result, document.text, document.annotations or result.layout).encode()

    def tail(self) -> bytes:
        return TAIL.encode()
