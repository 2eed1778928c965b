"""Finds the files that a command's INPUT names, and reads the documents in them."""

from __future__ import annotations

import gzip
import io
import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ruledsl.documents import Document, as_document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.formats.decoding import NotTextError, decode, encoding_of
from ruledsl.limits import Limits, how_to_raise

STANDARD_INPUT = "-"
_JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
_RECORD_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*("[^\n]*)?"text"\s*:')
_NOT_LINES = re.compile(r"\ufeff?\s*(\[\s*(\{|$)|\{\s*$)")
_OWN_SUFFIXES = (".rules", ".rulec", ".muc")
_HEAD_BYTES = 1 << 18
_BYTES_A_CHARACTER = 4


class InputFile(NamedTuple):
    path: str
    id: str


def find_inputs(arguments: Sequence[str]) -> list[InputFile]:
    """A folder gives its files by name, at any depth, but not hidden ones or rules."""
    if not any(each == STANDARD_INPUT or os.path.exists(each) for each in arguments):
        raise UsageError(f"cannot read {', '.join(arguments)}: no such file or folder")
    found: list[InputFile] = []
    for argument in arguments:
        if argument == STANDARD_INPUT:
            found.append(InputFile(argument, "stdin"))
        elif os.path.isdir(argument):
            found += [InputFile(path, _stem(os.path.relpath(path, argument))) for path in _files_under(argument)]
        else:
            found.append(InputFile(argument, _stem(os.path.basename(argument))))
    if not found:
        raise UsageError(f"there are no documents in {', '.join(arguments)}")
    counts = Counter(file.id for file in found)
    return [InputFile(file.path, _printable(file.path if counts[file.id] > 1 else file.id)) for file in found]


def read_documents(
    files: Sequence[InputFile], limits: Limits, warn: Callable[[str], object]
) -> Iterator[Document | DocumentError]:
    for file in files:
        place = "standard input" if file.path == STANDARD_INPUT else _printable(file.path)
        try:
            is_empty = True
            for document in _read(file, place, limits):
                is_empty = isinstance(document, Document) and document.place == place and not document.text.strip()
                yield document
            if is_empty:
                warn(f"{place} is empty")
        except (NotTextError, OSError, EOFError, UnicodeError, zlib.error) as error:
            cause = error.strerror.lower() if isinstance(error, OSError) and error.strerror else error
            yield DocumentError(f"cannot read {place}: {cause}")


def _files_under(folder: str) -> Iterator[str]:
    unreadable: list[OSError] = []
    for root, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith(".") and not name.lower().endswith(_OWN_SUFFIXES):
                yield os.path.join(root, name)
    yield from (error.filename for error in unreadable)  # reading them reports why


def _stem(path: str) -> str:
    return Path(os.path.splitext(path.removesuffix(".gz"))[0]).as_posix()


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")


def _read(file: InputFile, place: str, limits: Limits) -> Iterator[Document | DocumentError]:
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if file.path == STANDARD_INPUT else stack.enter_context(open(file.path, "rb", 0))
        stream = io.BufferedReader(raw, _HEAD_BYTES)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(stack.enter_context(gzip.open(stream)), _HEAD_BYTES)
        head = stream.peek(_HEAD_BYTES)
        most = limits.document_characters * _BYTES_A_CHARACTER
        if file.path.lower().removesuffix(".gz").endswith(_JSONL_SUFFIXES) or _looks_like_jsonl(head, file.path):
            lines = io.TextIOWrapper(stream, encoding_of(head), errors="surrogateescape")
            yield from _records(lines, file, place, most)
            return
        data = stream.read(most + 1)
        if len(data) > most:
            raise NotTextError(_too_long(limits.document_characters))
        yield Document(file.id, decode(data), place=place)


def _looks_like_jsonl(head: bytes, path: str) -> bool:
    return _RECORD_START.match(head) is not None and not path.lower().endswith(".txt")


def _records(lines: io.TextIOWrapper, file: InputFile, place: str, most: int) -> Iterator[Document | DocumentError]:
    for number, line in enumerate(iter(lambda: lines.readline(most), ""), 1):
        if len(line) == most:
            raise NotTextError(f"line {number}: {_too_long(most // _BYTES_A_CHARACTER)}")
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
            yield as_document(record, f"{file.id}-{number}", f"{place}:{number}")


def _too_long(characters: int) -> str:
    limit = "document_characters"
    return f"it has more than {characters:,} characters, the limit `{limit}`; {how_to_raise(limit)}"
