"""Reads either side of a score, from files or from what a program already holds."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import msgspec

from ruledsl.errors import UsageError
from ruledsl.evaluate.gold import read_gold, read_record
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.labels import Labelled, labelled_result
from ruledsl.evaluate.pairing import Note, some_of
from ruledsl.evaluate.texts import file_of
from ruledsl.limits import Limits
from ruledsl.loading import load
from ruledsl.results import Result
from ruledsl.ruleset import Ruleset
from ruledsl.shipped import shipped_by_name

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Labels: TypeAlias = Paths | Iterable[Labelled | Result | Mapping[str, Any]]


def is_rules(name: str) -> bool:
    return name.lower().endswith((".rules", ".rulec")) or shipped_by_name(name) is not None


def loaded_if_rules(found: Ruleset | Labels) -> Ruleset | Labels:
    return load(found) if isinstance(found, str | os.PathLike) and is_rules(os.fspath(found)) else found


def as_paths(items: list[Any]) -> list[str]:
    """None of them, unless all are paths."""
    return [os.fspath(each) for each in items] if all(isinstance(each, str | os.PathLike) for each in items) else []


def labels_from(
    source: Labels, side: str, format: str | None, known: Inventory, limits: Limits, note: Note
) -> list[Labelled]:
    """`known` is the other side's names, which help a reader to tell tags from text."""
    items: list[Any] = [source] if isinstance(source, str | os.PathLike | Result | Labelled | Mapping) else list(source)
    if paths := as_paths(items):
        documents = list(
            read_gold(paths, format, types=known.annotations, templates=known.templates, limits=limits, warn=note)
        )
    else:
        documents = [_labelled(item, number, side) for number, item in enumerate(items, 1)]
    audited = {file_of(each) for each in documents if each.rejected and each.place}
    for number, each in enumerate(documents if audited else ()):
        if each.spans is None and each.templates is None and file_of(each) in audited:  # no one has come to it yet
            documents[number] = msgspec.structs.replace(each, spans=[], templates=[], is_partial=True)
    parts = [("spans", "annotations"), ("templates", "templates")]
    for part, key in parts + [("chains", "entities")] * any(each.chains for each in documents):
        if silent := _silent(documents, part):
            note(
                f'in {side}, no "{key}" is taken to mean that there are none: {some_of([documents[n] for n in silent])}'
            )
        for number in silent:
            documents[number] = msgspec.structs.replace(documents[number], **{part: []})
    return documents


def _labelled(item: object, number: int, side: str) -> Labelled:
    if isinstance(item, Labelled):
        return item
    if isinstance(item, Result):
        return labelled_result(item, item.text)
    if isinstance(item, Mapping):
        return read_record(item, str(number))
    raise UsageError(f"item {number} of {side} is a {type(item).__name__}, not a Result or a dict like a line of JSONL")


def _silent(documents: list[Labelled], part: str) -> list[int]:
    """Those that say nothing of a part, in a file whose other documents do."""
    silent: defaultdict[str, list[int]] = defaultdict(list)
    speaking: set[str] = set()
    if all(getattr(each, part) is None for each in documents):
        return []
    for number, document in enumerate(documents):
        if getattr(document, part) is None:
            silent[file_of(document)].append(number)
        else:
            speaking.add(file_of(document))
    return [number for file, numbers in silent.items() if file in speaking for number in numbers]
