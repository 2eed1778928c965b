"""A document as a reader gave it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.debugging.showing import as_json, on_one_line, shortened, table, visible
from ruledsl.documents import Document, Supplied, supplied_annotations
from ruledsl.errors import DocumentError
from ruledsl.program.layout import OBJECT_TYPES

_LONGEST_EXCERPT = 60


class DocumentView(NamedTuple):
    document: Document
    annotations: list[Supplied]

    def record(self) -> dict[str, object]:
        """A line of JSONL input that gives the same results."""
        own = {"id": self.document.id, "text": self.document.text, "annotations": self.annotations}
        return own | {name: value for name, value in self.document.metadata.items() if name not in own}

    def lines(self) -> Iterator[str]:
        yield f"document {visible(str(self.document.id))}"
        for name, value in self.document.metadata.items():
            yield f"  document.{visible(name)} = {as_json(value)}"
        left_out = OBJECT_TYPES[1:] if self.document.has_pages() else ()
        shown = [each for each in self.annotations if each.type not in left_out]
        yield from (f"  {row}" for row in table(map(self._row, shown), ">><<"))
        if count := len(self.annotations) - len(shown):
            yield f"  and {count:,} columns, blocks, lines and runs, which --format jsonl gives"
        yield from (f"  | {visible(line.expandtabs())}".rstrip() for line in self.document.text.splitlines())

    def _row(self, each: Supplied) -> tuple[str, ...]:
        features = ", ".join(f"{name} = {as_json(value)}" for name, value in each.features.items())
        excerpt = on_one_line(shortened(self.document.text[each.start : each.end], _LONGEST_EXCERPT))
        return str(each.start), str(each.end), visible(each.type + (features and f"{{{features}}}")), excerpt


def view_of(document: Document) -> DocumentView:
    """A task."""
    try:
        return DocumentView(document, supplied_annotations(document))
    except DocumentError as error:
        raise DocumentError(f"{document.label()}: {error}") from None
