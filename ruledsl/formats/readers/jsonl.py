"""JSONL: a record a line."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ruledsl.documents import Document, as_document
from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.source import Source

_NOT_LINES = re.compile(r"\ufeff?\s*(\[\s*(\{|$)|\{\s*$)")


def read_jsonl(source: Source) -> Iterator[Document | DocumentError]:
    lines, place, most = source.text_stream(), source.place, source.most_bytes
    for number, line in enumerate(iter(lambda: lines.readline(most), ""), 1):
        if len(line) == most:
            raise NotTextError(f"line {number}: {source.too_long()}")
        if "\0" in line:
            raise NotTextError(f"line {number} is binary, not text")
        if number == 1 and _NOT_LINES.match(line):
            raise NotTextError('it is a JSON array or is indented, but JSONL has one {"id": ..., "text": ...} a line')
        if line.isspace():
            continue
        try:
            record = msgspec.json.decode(line.removeprefix("\ufeff"), type=dict[str, Any])
        except UnicodeError:
            yield DocumentError(
                f"{place}:{number}: this line is not in {lines.encoding}, as the file's first lines are"
            )
        except (ValueError, RecursionError) as error:
            yield DocumentError(f'{place}:{number}: expected one {{"id": ..., "text": ...}} a line: {error}')
        else:
            yield as_document(record, f"{source.id}-{number}", f"{place}:{number}")
