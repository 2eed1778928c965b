"""Tells which inputs are gold as well."""

from __future__ import annotations

import os
from itertools import islice

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.gold.recognition import extension_of
from ruledsl.formats.inputs import Inputs

_JSONL = (".jsonl", ".ndjson", ".json")
_SAMPLE_FILES = 20
_SAMPLE_LINES = 200


def gold_among(inputs: Inputs) -> list[str]:
    """The JSONL files that have labels in one of their first lines, if one of the first such files has."""
    paths = [file.path for file in inputs if extension_of(file.path) in _JSONL and os.path.isfile(file.path)]
    return list(filter(_is_gold, paths)) if any(map(_is_gold, paths[:_SAMPLE_FILES])) else []


def _is_gold(path: str) -> bool:
    try:
        sample = islice(read_gold(path, "jsonl"), _SAMPLE_LINES)
        return any((each.spans or each.templates or each.chains) and not each.is_result for each in sample)
    except DocumentError:
        return False
