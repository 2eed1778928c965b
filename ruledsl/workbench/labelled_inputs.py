"""Tells which inputs are gold as well."""

from __future__ import annotations

import os
from itertools import islice

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold import read_gold
from ruledsl.formats.inputs import Inputs

_SAMPLE = 200


def gold_among(inputs: Inputs) -> list[str]:
    """The named JSONL files that have labels in one of their first lines."""
    return [file.path for file in inputs if file.is_named and os.path.isfile(file.path) and _is_gold(file.path)]


def _is_gold(path: str) -> bool:
    try:
        sample = islice(read_gold(path, "jsonl"), _SAMPLE)
        return any((each.spans or each.templates or each.chains) and not each.is_result for each in sample)
    except DocumentError:
        return False
