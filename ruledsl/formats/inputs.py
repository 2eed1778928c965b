"""Reads the documents in a command's inputs."""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from typing import cast

from ruledsl.documents import Document, Unread
from ruledsl.errors import DocumentError, MissingExtraError, cause_of
from ruledsl.formats.earlier_results import are_results, is_answer_key
from ruledsl.formats.finding import STANDARD_INPUT, InputFile, Inputs, find_inputs
from ruledsl.formats.opening import Progress, open_input
from ruledsl.formats.readers.choice import check_format, format_of, reader_for
from ruledsl.formats.readers.source import HEAD_BYTES, READ_ERRORS, InputOptions, Source
from ruledsl.limits import Limits

__all__ = ["InputFile", "InputOptions", "Inputs", "Progress", "find_inputs", "read_documents", "read_or_leave"]

_RECOGNISED = InputOptions()
_SLOW_FORMATS = ("email", "html", "pdf", "word")  # each file is exactly one document
_RUN_ITEMS = 64
_RUN_CHARACTERS = 50_000


def read_documents(
    files: Iterable[InputFile],
    limits: Limits,
    warn: Callable[[str], object],
    options: InputOptions = _RECOGNISED,
    progress: Progress | None = None,
) -> Iterator[Document | DocumentError]:
    """The same inputs always give the same items in the same order."""
    return cast("Iterator[Document | DocumentError]", read_or_leave(files, limits, warn, options, progress, ()))


def read_or_leave(
    files: Iterable[InputFile],
    limits: Limits,
    warn: Callable[[str], object],
    options: InputOptions,
    progress: Progress | None,
    left_formats: Container[str] = _SLOW_FORMATS,
) -> Iterator[Document | DocumentError | Unread]:
    """For workers to share the reading. `warn` must be picklable."""
    check_format(options.format)
    progress = progress or Progress()
    proven: set[str] = set()  # a format is left to workers only once it is known that no extra is missing
    lacking: dict[str, tuple[str, int]] = {}  # for each missing extra, the first file that needs it and how many do
    unrecognised = "csv" if options.text_columns else "text"
    for file in files:
        place = file.place
        try:
            with open_input(file.path, progress) as stream:
                head = stream.peek(HEAD_BYTES)
                if not file.is_named and (are_results(head, file.path) or is_answer_key(head)):
                    warn(f"{place} is passed over, since it seems to hold results or answers; name it to read it")
                    continue
                is_stored = stream.seekable() or (file.path != STANDARD_INPUT and os.path.isfile(file.path))
                name = options.format or format_of(file.path, head, unrecognised)
                if name in left_formats and name in proven and is_stored:
                    yield Unread(place, partial(_only_document, file, limits, warn, options._replace(format=name)))
                    continue
                last = None
                items = reader_for(name)(Source(stream, file.id, place, limits, warn, options))
                for run in _runs(items, _RUN_ITEMS if is_stored else 1):
                    proven.add(name)
                    last = run[-1]
                    yield from run
            if last is None or (isinstance(last, Document) and last.place == place and not last.text.strip()):
                warn(f"{place} is empty")
        except MissingExtraError as error:
            first, count = lacking.get(str(error), (place, 0))
            lacking[str(error)] = first, count + 1
        except READ_ERRORS as error:
            yield DocumentError(f"cannot read {place}: {cause_of(error) if isinstance(error, OSError) else error}")
    messages = [f"cannot read {_several(*files)}: {cause}" for cause, files in lacking.items()]
    if messages and not proven:
        raise MissingExtraError("\n".join(messages))
    yield from map(DocumentError, messages)


def _runs(items: Iterator[Document | DocumentError], most: int) -> Iterator[list[Document | DocumentError]]:
    """Short documents cost less if many are read in a row, while the reader is in the processor's cache."""
    run: list[Document | DocumentError] = []
    size = 0
    try:
        for item in items:
            run.append(item)
            size += len(item.text) if isinstance(item, Document) else 0
            if len(run) == most or size > _RUN_CHARACTERS:
                yield run
                run, size = [], 0
    except READ_ERRORS:
        yield from [run] * bool(run)
        raise
    yield from [run] * bool(run)


def _only_document(
    file: InputFile, limits: Limits, warn: Callable[[str], object], options: InputOptions
) -> Document | DocumentError:
    [item] = read_documents([file._replace(is_named=True)], limits, warn, options)
    return item


def _several(first: str, count: int) -> str:
    return first if count == 1 else f"{first} and {count - 1:,} more"
