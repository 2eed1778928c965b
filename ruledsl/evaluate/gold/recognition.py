"""Tells a file's format of gold from its name and its beginning."""

from __future__ import annotations

import os
import re
from collections.abc import Set

from ruledsl.evaluate.gold import conll2012, conllu, gap, muc, muc4, semeval
from ruledsl.evaluate.gold.inline_tags import COREF, label_tags
from ruledsl.evaluate.gold.iob_columns import find_columns, sample_rows

_EXTENSIONS = {
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "iob": (".iob", ".iob1", ".iob2", ".bio", ".bioes", ".bilou", ".conll"),
    "brat": (".ann",),
    "muc": (".muc",),
    "muc4": (".muc4",),
}
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')


def extension_of(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def format_of(path: str, head: str, tags: Set[str]) -> str | None:
    """None for a file that shows no labels."""
    if _JSON.match(head):
        return "jsonl"
    if muc4.FIRST_SLOT.search(head):
        return "muc4"
    if muc.HEADER.search(head):
        return "muc"
    if gap.HEADER.search(head):
        return "gap"
    if semeval.FIRST_RECORD.search(head):
        return "semeval"
    if conllu.HAS_ENTITIES.search(head):
        return "conllu"
    columns = find_columns(sample_rows(head.splitlines()))
    if not (columns and columns.has_prefixes) and conll2012.is_bracketed(head):
        return "conll2012"
    for name, extensions in _EXTENSIONS.items():
        if extension_of(path) in extensions:
            return name
    if columns:
        return "iob"
    if extension_of(path) == ".conllu":
        return "conllu"
    return "inline" if COREF.search(head) or any(label_tags(head, tags)) else None
