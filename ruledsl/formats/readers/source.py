"""What a reader is given."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.limits import Limits


class Source(NamedTuple):
    stream: io.BufferedReader  # already unzipped; it may be a pipe
    id: str  # for its document, or for numbering those that have none
    place: str  # how messages name it
    limits: Limits
    warn: Callable[[str], object]


# It yields an error for a bad record and goes on, or raises `NotTextError` to give up the rest of the file.
Reader: TypeAlias = Callable[[Source], Iterator[Document | DocumentError]]
