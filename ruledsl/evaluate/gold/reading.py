"""Finds the files of gold, and hands each to the reader of its format."""

from __future__ import annotations

import gzip
import os
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ruledsl.errors import UsageError
from ruledsl.evaluate.gold.file import GoldFile, Warn
from ruledsl.evaluate.gold.jsonl import read_jsonl
from ruledsl.evaluate.labels import Labelled
from ruledsl.formats.inputs import find_inputs
from ruledsl.formats.readers.source import Source
from ruledsl.limits import Limits

GOLD_FORMATS = ("jsonl",)


def read_gold(
    paths: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    format: str | None = None,
    *,
    types: Collection[str] = (),
    limits: Limits | None = None,
    warn: Warn = lambda message: None,
) -> Iterator[Labelled]:
    """The first fault raises `DocumentError`, since a score against part of the gold would mislead."""
    if format not in (None, *GOLD_FORMATS):
        raise UsageError(f"there is no gold format `{format}`; the formats are {', '.join(GOLD_FORMATS)}")
    for file in find_inputs([os.fspath(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]):
        opener: Any = gzip.open if file.path.endswith(".gz") else open
        with opener(file.path, "rb") as stream:
            yield from read_jsonl(GoldFile(file.path, Source(stream, file.id, file.path, limits or Limits(), warn)))
