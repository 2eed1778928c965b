"""A document as it goes into a ruleset, and the checks on what a caller supplies with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import msgspec

from ruledsl.engine.evaluator import as_scalar
from ruledsl.errors import DocumentError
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

    def label(self) -> str:
        return f"{self.place} (document {self.id})" if self.place else f"document {self.id}"


class Unread(msgspec.Struct):
    """A file of one document that is slow to read, and so is left to a worker process."""

    place: str
    read: Callable[[], Document | DocumentError]

    def label(self) -> str:
        return self.place


class Supplied(msgspec.Struct):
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


def supplied_annotations(document: Document) -> Iterator[Supplied]:
    if not isinstance(document.annotations, Iterable):
        raise DocumentError("its annotations are not a list")
    for number, item in enumerate(document.annotations, 1):
        record = dict(zip(Supplied.__struct_fields__, item, strict=False)) if isinstance(item, tuple | list) else item
        try:
            supplied = msgspec.convert(record, Supplied, from_attributes=True)
        except msgspec.ValidationError as error:
            raise DocumentError(f"annotation {number} needs a `type`, a `start` and an `end`: {error}") from None
        yield supplied


def checked_annotations(
    document: Document, input_types: dict[str, int]
) -> list[tuple[int, int, int, dict[str, object]]]:
    """Those of the `input` types. A model's other types are no concern of the rules."""
    checked: list[tuple[int, int, int, dict[str, object]]] = []
    if not input_types:
        return checked
    for number, supplied in enumerate(supplied_annotations(document), 1):
        if supplied.type in input_types:
            if not 0 <= supplied.start < supplied.end <= len(document.text):
                extent = f"{supplied.start} to {supplied.end}"
                raise DocumentError(
                    f"annotation {number}, from {extent}, is no part of {len(document.text)} characters"
                )
            features = {name: as_scalar(value) for name, value in supplied.features.items()}
            features = {name: value for name, value in features.items() if value is not None}
            checked.append((input_types[supplied.type], supplied.start, supplied.end, features))
        elif twin := next((name for name in input_types if name.lower() == supplied.type.lower()), None):
            raise DocumentError(f"annotation {number} is a `{supplied.type}`, but the rules declare `input {twin}`")
    return checked
