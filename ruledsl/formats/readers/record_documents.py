"""Makes documents of records, whether they were rows or objects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, TypeAlias, TypeVar

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.headers import feature_name
from ruledsl.formats.readers.fields import Sample, id_column, text_columns
from ruledsl.formats.readers.muc import as_message
from ruledsl.formats.readers.source import READ_ERRORS, Source

# A record by its line or row. It is the reader's no longer, and becomes the document's metadata.
Numbered: TypeAlias = tuple[int, dict[str, Any] | DocumentError]
Item = TypeVar("Item")

_SAMPLE_RECORDS = 200
_SAMPLE_CHARACTERS = 2_000_000
_FEWEST_SAMPLED = 4
_MOST_NAMES = 10_000


class ColumnRoles:
    """What a file's columns are for."""

    def __init__(self, sample: Sample, source: Source, may_guess_id: bool = True) -> None:
        self.id = id_column(sample, source.options.id_column, may_guess_id) or "id"
        self.texts = text_columns(sample, source.options.text_columns, self.id)
        self._source = source
        self._only_text = self.texts[0] if len(self.texts) == 1 else None
        self._seen: set[str] = set()
        self._aliases: dict[str, str] = {}

    def documents(self, records: Iterable[Numbered]) -> Iterator[Document | DocumentError]:
        file_id, file_place = self._source.id, self._source.place
        for number, record in records:
            if isinstance(record, DocumentError):
                yield record
                continue
            if not self._seen.issuperset(record):
                self._add_aliases(record)
            if self._aliases:
                record = {self._aliases[name]: record[name] for name in record if name in self._aliases} | record
            own_id = record.pop("id", None) if self.id == "id" else record.get(self.id)
            has_own_id = own_id is not None and own_id != ""
            if not has_own_id:
                own_id = f"{file_id}-{number}"
            elif not isinstance(own_id, (str, int)):
                own_id = written(own_id)
            text = record.get(self._only_text) if self._only_text else self._joined(record)
            if not isinstance(text, str):
                yield DocumentError(f"{file_place}:{number} (document {own_id}): {self._lack_of_text(record)}")
                continue
            if self._only_text:
                del record[self._only_text]
            else:
                record = {name: value for name, value in record.items() if name not in self.texts}
            annotations = record.pop("annotations", None) or ()
            yield as_message(Document(own_id, text, record, annotations, f"{file_place}:{number}"), has_own_id)

    def _add_aliases(self, names: Iterable[str]) -> None:
        """Rules can write `document.source_name`, but not `document.Source Name`."""
        if len(self._seen) > _MOST_NAMES:  # some files have new keys in every record
            self._seen, self._aliases = set(), {}
        for name in names:
            if name not in self._seen and name not in self.texts and feature_name(name) not in (name, "id", ""):
                self._aliases[name] = feature_name(name)
            self._seen.add(name)

    def _joined(self, record: dict[str, Any]) -> str | None:
        """Each column is a paragraph."""
        parts = [record[name] for name in self.texts if record.get(name) is not None]
        if not parts or any(isinstance(part, list | dict) for part in parts):
            return None
        return "\n\n".join(filter(None, map(written, parts)))

    def _lack_of_text(self, record: dict[str, Any]) -> str:
        name = next((name for name in self.texts if isinstance(record.get(name), list | dict)), self.texts[0])
        if name in record:
            return f'"{name}" is not a string' + ", but null" * (record[name] is None)
        return f'there is no "{name}"' + f", only {', '.join(map(repr, record))}" * bool(record)


def documents_of_objects(records: Iterator[Numbered], source: Source) -> Iterator[Document | DocumentError]:
    """For records that each have their own keys, and may be nested."""
    options = source.options
    if paths := [name for name in (*options.text_columns, options.id_column) if name and "." in name]:
        records = _with_nested(records, paths)
    first, records = sampled(records, 1)
    needed = {*(options.text_columns or ["text"]), *filter(None, [options.id_column])}
    if not any(isinstance(record, dict) and needed <= record.keys() for _, record in first):
        first, records = sampled(records)  # only now, since records from a pipe may be slow to come
    objects = [record for _, record in first if isinstance(record, dict)]
    sample: dict[str, list[object]] = {}
    for record in objects:
        for name, value in record.items():
            sample.setdefault(name, []).append(value)
    if not objects:  # nothing to go by
        sample = {name: [] for name in (*(options.text_columns or ["text"]), options.id_column or "id")}
    return ColumnRoles(sample, source, may_guess_id="text" not in sample).documents(records)


def sampled(
    records: Iterator[tuple[int, Item]], most: int = _SAMPLE_RECORDS
) -> tuple[list[tuple[int, Item]], Iterator[tuple[int, Item]]]:
    """The first records (fewer if they are large), and all of them. If the file breaks off, those before still come."""
    first: list[tuple[int, Item]] = []
    size = 0
    try:
        for number, record in records:
            first.append((number, record))
            values = record.values() if isinstance(record, dict) else record if isinstance(record, list) else ()
            size += sum(len(value) for value in values if isinstance(value, str))
            if len(first) == most or (size > _SAMPLE_CHARACTERS and len(first) > _FEWEST_SAMPLED):
                break
    except READ_ERRORS as error:
        if not first:
            raise
        return first, _ending_in(error, first)
    return first, chain(first, records)


def _ending_in(error: Exception, records: list[Item]) -> Iterator[Item]:
    yield from records
    raise error


def written(value: object) -> str:
    """Spreadsheets and data frames hold the number 7 as 7.0."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _with_nested(records: Iterator[Numbered], paths: list[str]) -> Iterator[Numbered]:
    for number, record in records:
        for path in paths:
            value: object = record
            for name in path.split("."):
                value = value.get(name) if isinstance(value, Mapping) else None
            if value is not None and isinstance(record, dict):
                record.setdefault(path, value)
        yield number, record
