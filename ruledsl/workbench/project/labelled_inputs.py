"""Tells which inputs are gold as well."""

from __future__ import annotations

import os
from itertools import islice
from typing import Any

import msgspec

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold.jsonl import read_record
from ruledsl.evaluate.gold.recognition import extension_of
from ruledsl.formats.decoding import decoding_stream
from ruledsl.formats.inputs import Inputs
from ruledsl.formats.opening import Progress, open_input
from ruledsl.formats.readers.source import HEAD_BYTES, READ_ERRORS

_JSONL = (".jsonl", ".ndjson", ".json")
_SAMPLE_FILES = 20
_SAMPLE_LINES = 200
_LONGEST_LINE = 5_000_000


def gold_among(inputs: Inputs) -> list[str]:
    """The JSONL files that have labels in one of their first lines, if one of the first such files has."""
    paths = [file.path for file in inputs if extension_of(file.path) in _JSONL and os.path.isfile(file.path)]
    return list(filter(_is_gold, paths)) if any(map(_is_gold, paths[:_SAMPLE_FILES])) else []


def _is_gold(path: str) -> bool:
    try:
        with open_input(path, Progress()) as stream:
            text = decoding_stream(stream, stream.peek(HEAD_BYTES), None)
            return any(map(_has_labels, islice(iter(lambda: text.readline(_LONGEST_LINE), ""), _SAMPLE_LINES)))
    except READ_ERRORS:  # reading its documents reports why
        return False


def _has_labels(line: str) -> bool:
    try:
        labelled = read_record(msgspec.json.decode(line, type=dict[str, Any]), "")
    except (ValueError, RecursionError, DocumentError):
        return False
    return bool(labelled.spans or labelled.templates or labelled.chains) and not labelled.is_result
