"""Gold that gives a file, or OCR boxes, and the values of its fields: one template, with a slot for each."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from ruledsl.documents import Document
from ruledsl.errors import DocumentError, MissingExtraError, UsageError
from ruledsl.evaluate.gold.file import LabelError
from ruledsl.evaluate.labels import Labelled, LabelledFill, LabelledTemplate, Value
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.formats.readers.ocr_records import boxes_key
from ruledsl.limits import Limits

TEMPLATE_TYPE = "Fields"
_FIELD_KEYS = ("fields", "key")
_NOT_FIELDS = ("file", "id", "layout", "split")  # beside `file`, these are about the example


def has_fields(record: Mapping[str, Any]) -> bool:
    if any(key in record for key in ("text", "annotations", "templates", "entities")):
        return False
    return "file" in record or (any(key in record for key in _FIELD_KEYS) and boxes_key(record) is not None)


def read_fields(
    record: Mapping[str, Any], default_id: str, place: str, folder: str, limits: Limits, warn: Callable[[str], object]
) -> Labelled | DocumentError:
    """A faulty record raises `DocumentError`. For a document that cannot be read, one is returned."""
    key = next((key for key in _FIELD_KEYS if key in record), None)
    fields = record[key] if key else {name: value for name, value in record.items() if name not in _NOT_FIELDS}
    try:
        if not isinstance(fields, Mapping):
            raise LabelError(f'"{key}" is not an object such as {{"title": "..."}}')
        if not isinstance(file := record.get("file", ""), str):
            raise LabelError('"file" is not a path')
    except LabelError as error:
        raise DocumentError(f"{place or default_id}: {error}") from None
    try:
        if boxes_key(record):
            from ruledsl.formats.readers.ocr import document_of_boxes

            document = document_of_boxes({name: it for name, it in record.items() if name != key}, default_id, place)
        else:
            document = _document(os.path.join(folder, os.path.expanduser(file)), limits, warn)
            document.id = record["id"] if isinstance(record.get("id"), str | int) else file
    except MissingExtraError:
        raise
    except (DocumentError, UsageError) as error:
        return DocumentError(f"{place or default_id}: {str(error).removeprefix(place).lstrip(': ')}")
    slots = {name: fills for name, value in fields.items() if (fills := _fills(value))}
    return Labelled(
        document.id,
        document.text,
        templates=[LabelledTemplate(TEMPLATE_TYPE, slots)] if slots else [],
        metadata=dict(document.metadata),
        place=place,
        zones=list(document.annotations),
        list_fields=frozenset(name for name, value in fields.items() if isinstance(value, list)),
    )


def _document(path: str, limits: Limits, warn: Callable[[str], object]) -> Document:
    if not os.path.isfile(path):
        raise DocumentError(f"there is no file {path}")
    documents = list(read_documents(find_inputs([path]), limits, warn))
    if len(documents) != 1:
        raise DocumentError(f"{path} has {len(documents):,} documents, and not one")
    if isinstance(documents[0], DocumentError):
        raise documents[0]
    return documents[0]


def _fills(value: object) -> list[LabelledFill]:
    """A nested object is its JSON, which no page has: it is then reported like any value that is not printed."""
    items = [it for it in (value if isinstance(value, list) else [value]) if it is not None and str(it).strip()]
    return [LabelledFill([Value(it if isinstance(it, str | int | float) else str(it))]) for it in items]
