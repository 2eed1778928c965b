"""Writes all of each result as a line of JSON."""

from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.formats.encoding import json_bytes
from ruledsl.formats.writers.base import Writer, WriterOptions
from ruledsl.program.program import Program
from ruledsl.results import Result


class JsonlWriter(Writer):
    takes = ("keep",)

    def __init__(self, program: Program, options: WriterOptions) -> None:
        super().__init__(program)
        self._keep = options.keep
        for name in options.keep:
            if name in Result.__struct_fields__:
                raise UsageError(f"cannot keep `{name}`: each result has a key of that name already")

    def render(self, document: Document, result: Result) -> bytes:
        line = json_bytes(result)
        if self._keep:
            known = {**document.metadata, "text": document.text}
            if kept := {name: known[name] for name in self._keep if name in known}:
                line = line[:-1] + b"," + json_bytes(kept)[1:]
        return line + b"\n"
