"""Writes all of each result as a line of JSON."""

import msgspec

from ruledsl.documents import Document
from ruledsl.formats.writers.base import Writer
from ruledsl.results import Result


class JsonlWriter(Writer):
    def render(self, document: Document, result: Result) -> bytes:
        return msgspec.json.encode(result) + b"\n"
