"""Reads texts that are only sorted into relevant and irrelevant ones, as gold."""

from __future__ import annotations

import os
import re
from pathlib import Path

import msgspec

from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.labels import Labelled, LabelledFill, LabelledTemplate, Value
from ruledsl.evaluate.pairing import Note
from ruledsl.evaluate.scoring import documents_of
from ruledsl.evaluate.sides import Labels, as_paths, labels_from
from ruledsl.limits import Limits

# A relevant text that has no other labels gets this template, so that there is something to score.
TEMPLATE, SLOT, FILL = "Relevance", "relevant", "yes"

_KEYS = ("relevant", "relevance", "is_relevant", "label")
_YES = re.compile(r"true|yes|y|1(\.0)?|rel(evant)?|pos(itive)?", re.IGNORECASE)
_NO = re.compile(r"false|no|n|0(\.0)?|(ir|non|not|un)[-_ ]?rel(evant)?|neg(ative)?|other", re.IGNORECASE)


def read_relevance(
    gold: Labels, side: str, format: str | None, known: Inventory, limits: Limits, note: Note
) -> list[Labelled]:
    """Afterwards `is_relevant` can be asked of each."""
    paths = as_paths(list(gold) if isinstance(gold, list | tuple) else [gold])
    folders = _sorted_folders(paths)
    try:
        documents = labels_from(gold, side, format, known, limits, note)
    except DocumentError as error:
        if folders is None or "found no labels" not in str(error):
            raise
        documents = []
    if folders is not None and not any(map(_has_labels, documents)):
        documents = [each for path, truth in folders for each in _texts(path, truth, limits, note)]
    if any(map(_has_labels, documents)):
        return documents
    if unsaid := next((each for each in documents if _stated(each) is None), None):
        raise UsageError(
            f"{unsaid.place or unsaid.id}: nothing says whether this text is relevant. "
            'Give each `"relevant": true` or `false`, or name two folders: the relevant texts, then the others'
        )
    template = LabelledTemplate(TEMPLATE, {SLOT: [LabelledFill([Value(FILL, is_quoted=False)])]})
    return [msgspec.structs.replace(each, templates=[template] if _stated(each) else []) for each in documents]


def is_relevant(document: Labelled) -> bool:
    stated = _stated(document)
    return _has_labels(document) if stated is None else stated


def _has_labels(document: Labelled) -> bool:
    return bool(document.templates or document.spans)


def _stated(document: Labelled) -> bool | None:
    values = {key.lower(): value for key, value in document.metadata.items()}
    return next((truth for key in _KEYS if key in values and (truth := _truth(values[key])) is not None), None)


def _truth(value: object) -> bool | None:
    return True if _YES.fullmatch(text := str(value).strip()) else False if _NO.fullmatch(text) else None


def _sorted_folders(paths: list[str]) -> list[tuple[str, bool]] | None:
    """Two paths, or one folder that holds two. Their names say which is relevant, or else the first is."""
    is_within = len(paths) == 1 and os.path.isdir(paths[0])
    if is_within:
        paths = [str(each) for each in sorted(Path(paths[0]).iterdir()) if each.is_dir() and each.name[0] != "."]
    if len(paths) != 2:
        return None
    first, second = (_truth_of_name(Path(each).stem) for each in paths)
    if first == second and (is_within or first is not None):
        return None
    is_first = first if first is not None else not second
    return [(paths[0], is_first), (paths[1], not is_first)]


def _truth_of_name(name: str) -> bool | None:
    """`not_relevant`, `irrelevant-texts`; but a digit or letter in a name is only a number."""
    words = [each for each in re.findall(r"(?:no[nt][-_ ]?)?[a-z]+", name.lower()) if len(each) > 1]
    return next((truth for each in words if (truth := _truth(each)) is not None), None)


def _texts(path: str, truth: bool, limits: Limits, note: Note) -> list[Labelled]:
    texts = []
    for each in documents_of([path], limits, note):
        if isinstance(each, DocumentError):
            raise each
        metadata, zones = {**each.metadata, _KEYS[0]: truth}, list(each.annotations)
        texts.append(Labelled(f"{path}/{each.id}", each.text, metadata=metadata, place=each.place, zones=zones))
    return texts
