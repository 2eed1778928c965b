"""A document as it goes into a ruleset, and the checks on what a caller supplies with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import msgspec

from ruledsl.errors import DocumentError
from ruledsl.program.layout import RUN
from ruledsl.results import Annotation

InputAnnotation: TypeAlias = (
    Mapping[str, Any] | Annotation | tuple[str, int, int] | tuple[str, int, int, Mapping[str, Any]]
)


class Document(msgspec.Struct):
    id: str | int
    text: str
    metadata: Mapping[str, object] = {}
    annotations: Iterable[InputAnnotation] = ()
    place: str = ""  # the file, and the line if it holds several documents

    def has_pages(self) -> bool:
        """Whether a reader found its layout, in which case the last of its annotations is the last run."""
        last = self.annotations[-1] if isinstance(self.annotations, list) and self.annotations else None
        return isinstance(last, tuple) and last[0] == RUN

    def label(self) -> str:
        return f"{self.place} (document {self.id})" if self.place else f"document {self.id}"


class Unread(msgspec.Struct):
    """A file of one document that is slow to read, and so is left to a worker process."""

    place: str
    read: Callable[[], Document | DocumentError]

    def label(self) -> str:
        return self.place


class Supplied(msgspec.Struct, gc=False):
    type: str
    start: int
    end: int
    features: dict[str, Any] = {}


def as_document(item: object, default_id: str, place: str) -> Document | DocumentError:
    """A text, or a record with `text`, `id` and `annotations`, whose other keys are metadata."""
    if isinstance(item, str):
        return Document(default_id, item, place=place)
    if isinstance(item, Document):
        return item
    if not isinstance(item, Mapping):
        return DocumentError(
            f'{place}: expected an object such as {{"id": ..., "text": ...}}, not {type(item).__name__}'
        )
    metadata = dict(item)
    text, document_id = metadata.pop("text", None), metadata.pop("id", None)
    if not isinstance(text, str):
        cause = '"text" is not a string' if "text" in item else f'there is no "text", only {", ".join(map(repr, item))}'
        return DocumentError(f"{place}: {cause}")
    if not isinstance(document_id, str | int):
        document_id = default_id if document_id is None else str(document_id)
    return Document(document_id, text, metadata, metadata.pop("annotations", None) or (), place)


def supplied_annotations(document: Document) -> list[Supplied]:
    """Each has its own copy of its features."""
    if not isinstance(document.annotations, Iterable):
        raise DocumentError("its annotations are not a list")
    items = list(document.annotations)
    with suppress(msgspec.ValidationError):  # all at once is quickest
        if not (items and isinstance(items[0], tuple | list)):
            return msgspec.convert(items, list[Supplied], from_attributes=True)
        return [Supplied(*row) for row in msgspec.convert(items, list[tuple[str, int, int, dict[str, Any]]])]
    return [_supplied(number, item) for number, item in enumerate(items, 1)]


def _supplied(number: int, item: object) -> Supplied:
    record = dict(zip(Supplied.__struct_fields__, item, strict=False)) if isinstance(item, tuple | list) else item
    try:
        return msgspec.convert(record, Supplied, from_attributes=True)
    except msgspec.ValidationError as error:
        raise DocumentError(f"annotation {number} needs a `type`, a `start` and an `end`: {error}") from None
