"""JSON: an object a line, an array of objects, or indented objects one after another."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, TextIO

import msgspec

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.fields import TEXT_NAMES, plain
from ruledsl.formats.readers.ocr_records import boxes_key
from ruledsl.formats.readers.record_documents import Numbered, documents_of_objects, sampled
from ruledsl.formats.readers.source import HEAD_BYTES, Source, as_characters

_NOT_LINES = re.compile(r'\s*(?:\[\s*(?:[{"]|\]?\s*$)|\{(?:[^\n]*,)?[ \t\r]*\n\s*"|\{[^\n]*[\[{][ \t\r]*\n\s)')
_SPACE = re.compile(r"[\s\ufeff]*")
_PIECE = 1 << 18
_LONGEST_LITERAL = 16  # an error nearer than this to the buffer's end may only mean that the value goes on
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode


def read_json(source: Source) -> Iterator[Document | DocumentError]:
    has_lines = not _NOT_LINES.match(as_characters(source.stream.peek(HEAD_BYTES)))
    records = _lines(source) if has_lines else _values(source)
    first, records = sampled(records, 1)
    if not any(_has_boxes(record, source) for _, record in first):
        records = _unwrapped(records, source)
    return documents_of_objects(_with_boxes_read(records, source), source)


def _has_boxes(record: object, source: Source) -> bool:
    return isinstance(record, dict) and not source.options.text_columns and boxes_key(record) is not None


def _with_boxes_read(records: Iterator[Numbered], source: Source) -> Iterator[Numbered]:
    """A record of OCR boxes becomes one of text and annotations."""
    for number, record in records:
        if isinstance(record, dict) and "text" not in record and _has_boxes(record, source):
            from ruledsl.formats.readers.ocr import document_of_boxes

            try:
                document = document_of_boxes(record, f"{source.id}-{number}", f"{source.place}:{number}")
            except DocumentError as error:
                yield number, error
                continue
            own = {"id": record["id"]} if "id" in record else {}
            yield number, {**own, **document.metadata, "text": document.text, "annotations": document.annotations}
        else:
            yield number, record


def _lines(source: Source) -> Iterator[Numbered]:
    lines, most = source.text_stream(), source.most_bytes
    for number, line in enumerate(iter(partial(lines.readline, most), ""), 1):
        if len(line) == most:
            while line and not line.endswith("\n"):
                line = lines.readline(most)
            yield number, DocumentError(f"{source.place}:{number}: {source.too_long()}")
            continue
        try:
            record = _decode_object(line)
        except (ValueError, RecursionError):
            if "\0" in line:
                yield number, _binary(source, number)
            elif line := line.removeprefix("\ufeff").strip():
                yield number, _record(line, f"{source.place}:{number}", lines.encoding, " a line")
        else:
            yield number, record


def _binary(source: Source, number: int) -> DocumentError:
    if number == 1:
        raise NotTextError("line 1 is binary, not text")
    return DocumentError(f"{source.place}:{number}: this line is binary, not text")


def _record(written: str, place: str, encoding: str, manner: str = "") -> dict[str, Any] | DocumentError:
    try:
        return _decode_object(written)
    except UnicodeError:
        return DocumentError(
            f"{_with_id(place, written)}: this line is not in {encoding}, as the file's first lines are"
        )
    except (ValueError, RecursionError) as error:
        return DocumentError(f'{_with_id(place, written)}: expected one {{"id": ..., "text": ...}}{manner}: {error}')


def _with_id(place: str, damaged: str) -> str:
    found = re.match(r'\{\s*"id"\s*:\s*"?([^"\s,\ud800-\udfff]{1,200})[",]', damaged)
    return f"{place} (document {found.group(1)})" if found else place


def _values(source: Source) -> Iterator[Numbered]:
    """Numbered by their place in the array, which unlike their line is the same however the file is indented."""
    stream = source.text_stream()
    for number, written in enumerate(_Scanner(stream, source).items(), 1):
        written = f'{{"text": {written}}}' if written.startswith('"') else written
        yield number, _record(written, f"{source.place}:{number}", stream.encoding)


def _unwrapped(records: Iterator[Numbered], source: Source) -> Iterator[Numbered]:
    """The records of a file that is all one object such as {"count": 2, "data": [...]}."""
    first, records = sampled(records, 1)
    if first and isinstance(whole := first[0][1], dict):
        lists = [each for each in whole.values() if isinstance(each, list) and each]
        lists = [each for each in lists if all(isinstance(item, dict) for item in each)]
        names = list(map(plain, [name.partition(".")[0] for name in source.options.text_columns] or TEXT_NAMES))
        is_wrapper = len(lists) == 1 and not any(
            plain(name) in names and value is not lists[0] for name, value in whole.items()
        )
        if rows := lists[0] if is_wrapper else _rows_of_frame(whole):
            first, records = sampled(records, 2)
            if len(first) == 1:
                return enumerate(rows, 1)
    return records


def _rows_of_frame(whole: dict[str, Any]) -> list[dict[str, Any]]:
    """pandas writes a column at a time unless told otherwise: {"text": {"0": "...", "1": "..."}}."""
    columns = list(whole.values())
    if not columns or not all(isinstance(each, dict) and each.keys() == columns[0].keys() for each in columns):
        return []
    if not all(map(str.isdecimal, columns[0])):
        return []
    return [{name: column[row] for name, column in whole.items()} for row in columns[0]]


class _Scanner:
    """Cuts JSON into the items of its arrays and the objects between them, holding one at a time."""

    def __init__(self, stream: TextIO, source: Source) -> None:
        self._stream = stream
        self._source = source
        self._decoder = json.JSONDecoder(parse_int=str, strict=False)
        self._buffer = ""
        self._position = 0
        self._lines_passed = 0

    def items(self) -> Iterator[str]:
        while character := self._next_character():
            if character != "[":
                yield self._value()
                continue
            self._position += 1
            while self._next_character() != "]":
                yield self._value()
                if self._next_character() not in (",", "]"):
                    raise self._fault("expecting ',' or ']'", self._position)
                self._position += self._next_character() == ","
            self._position += 1

    def _next_character(self) -> str:
        while True:
            space = _SPACE.match(self._buffer, self._position)
            self._position = space.end() if space else self._position
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def _value(self) -> str:
        while True:
            try:
                end = self._decoder.raw_decode(self._buffer, self._position)[1]
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _LONGEST_LITERAL
                if not may_go_on or not self._read_more():
                    raise self._fault(error.msg.lower().removesuffix(" starting at"), error.pos) from None
            except RecursionError:
                raise self._fault("it is nested too deeply", self._position) from None
            else:
                if end < len(self._buffer) or not self._read_more():
                    start, self._position = self._position, end
                    return self._buffer[start:end]

    def _read_more(self) -> bool:
        """Doubles what is held, so that a large value is parsed only a few times."""
        held = len(self._buffer) - self._position
        if held > self._source.most_bytes:
            raise self._fault(self._source.too_long(), self._position)
        more = self._stream.read(max(_PIECE, held))
        if more:
            self._lines_passed += self._buffer.count("\n", 0, self._position)
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)

    def _fault(self, cause: str, position: int) -> NotTextError:
        line = self._lines_passed + self._buffer.count("\n", 0, position) + 1
        return NotTextError(f"the JSON cannot be followed past line {line}: {cause}")
