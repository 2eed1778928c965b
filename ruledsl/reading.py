"""`ruledsl.read`: the command line's inputs, for programs."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.limits import Limits, as_limits


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    format: str | None = None,
    text_column: str | Iterable[str] = (),
    id_column: str | None = None,
    limits: Limits | Mapping[str, object] | None = None,
    on_error: Callable[[DocumentError], object] | None = None,
) -> Iterator[Document]:
    """The documents in files, folders and globs, one at a time, as `Ruleset.extract_many` takes them.

    A file or record that cannot be read raises `DocumentError`, unless `on_error` takes it instead.
    """
    from ruledsl.formats.inputs import InputOptions, find_inputs, read_documents
    from ruledsl.formats.readers.choice import check_format

    check_format(format)
    files = find_inputs([os.fspath(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)])
    options = InputOptions(format, (text_column,) if isinstance(text_column, str) else tuple(text_column), id_column)
    return _readable(read_documents(files, as_limits(limits), warnings.warn, options), on_error)


def _readable(
    items: Iterator[Document | DocumentError], on_error: Callable[[DocumentError], object] | None
) -> Iterator[Document]:
    for item in items:
        if isinstance(item, Document):
            yield item
        elif on_error is None:
            raise item
        else:
            on_error(item)
