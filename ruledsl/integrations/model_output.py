"""Any model's entities or tags as `input` annotations."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from statistics import fmean
from typing import Any, NamedTuple

from ruledsl.errors import DocumentError, UsageError
from ruledsl.integrations.input_types import InputTypes, Labels, Supplied
from ruledsl.ruleset import Ruleset

# Best first: a spaCy span's `label` is a hash, and its `start` counts tokens.
_LABELS = ("entity_group", "entity", "label_", "type", "entity_type", "label", "tag")
_STARTS = ("start_char", "start_position", "start", "begin")
_ENDS = ("end_char", "end_position", "end")
_PREFIXES = ("B-", "I-", "E-", "S-", "L-", "U-")


class _Found(NamedTuple):
    label: str
    start: int
    end: int
    features: dict[str, Any]


def from_model(
    rules: Ruleset, text: str, found: Iterable[object], *, labels: Labels | None = None, tag: str | None = None
) -> list[Supplied]:
    """What a model found in `text`, for `annotations=`. With `tag`, each label is that feature of a `Token`."""
    types = InputTypes(rules, labels)
    if not isinstance(text, str):
        raise UsageError(f"`text` must be the str that the model read, not {type(text).__name__}")
    if tag is None:
        return entities_of(types, text, found)
    if "Token" not in types.declared:
        raise UsageError("tags reach only rules that declare `input Token`")
    return [("Token", each.start, each.end, {tag: each.label}) for each in _read_all(text, found)]


def entities_of(types: InputTypes, text: str, found: Iterable[object]) -> list[Supplied]:
    return [
        (name, each.start, each.end, each.features if name == each.label else {"label": each.label, **each.features})
        for each in _joined(text, _read_all(text, found))
        if (name := types.of(each.label))
    ]


def plain(value: Any) -> Any:
    """A NumPy, PyTorch or decimal number as Python's own, since rules see no other."""
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    return value.item() if getattr(value, "ndim", None) == 0 else value


def _read_all(text: str, found: Iterable[object]) -> Iterator[_Found]:
    if isinstance(found, str | Mapping) or not isinstance(found, Iterable):
        raise DocumentError(f"expected a list of what the model found in one text, not {type(found).__name__}")
    for number, item in enumerate(found, 1):
        try:
            each = _read(item)
        except (TypeError, ValueError):
            raise DocumentError(
                f"annotation {number} needs a label, and a start and an end in characters, but is {item!r:.200}"
            ) from None
        if not 0 <= each.start <= each.end <= len(text):
            raise DocumentError(
                f"annotation {number}, from {each.start} to {each.end}, is no part of {len(text)} characters"
            )
        # SentencePiece counts the space before a word as part of it.
        covered = text[each.start : each.end]
        if covered.strip():
            yield each._replace(start=each.end - len(covered.lstrip()), end=each.start + len(covered.rstrip()))


def _read(item: Any) -> _Found:
    if isinstance(item, tuple | list) and not hasattr(item, "_fields"):
        names = ("type", "start", "end") if item and isinstance(item[0], str) else ("start", "end", "type")
        item = dict(zip((*names, "features"), item, strict=False))
    label = _field(item, _LABELS)
    if not isinstance(label, str):
        raise TypeError
    given = _field(item, ("features",)) or {}
    pairs = json.loads(given) if isinstance(given, str) else given  # as in ruledsl's own Arrow tables
    features = {name: plain(value) for name, value in dict(pairs).items()}
    if (score := _field(item, ("score", "confidence"))) is not None:
        features["score"] = float(score)
    start, end = operator.index(_field(item, _STARTS)), operator.index(_field(item, _ENDS))
    return _Found(label, start, end, features)


def _field(item: object, names: tuple[str, ...]) -> Any:
    for name in names:
        if (value := item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)) is not None:
            return value
    return None


def _joined(text: str, found: Iterable[_Found]) -> Iterator[_Found]:
    """Pieces tagged B-PER, I-PER and so on become whole entities, with their mean score."""
    groups: list[list[_Found]] = []
    for each in found:
        if groups and _continues(text, groups[-1][-1], each):
            groups[-1].append(each)
        else:
            groups.append([each])
    for group in groups:
        first = group[0]
        if first.label.startswith(_PREFIXES):
            scores = [piece.features["score"] for piece in group if "score" in piece.features]
            features = first.features | ({"score": fmean(scores)} if scores else {})
            yield _Found(first.label[2:], first.start, group[-1].end, features)
        else:
            yield first


def _continues(text: str, last: _Found, piece: _Found) -> bool:
    if not last.label.startswith(("B-", "I-")) or piece.label[1:] != last.label[1:] or piece.start < last.start:
        return False
    between = text[last.end : piece.start]
    if piece.label.startswith("B-"):
        # Many models repeat B- on each piece of a word. In scripts without case or spaces, it does begin a new name.
        first = text[piece.start]
        return not between and (first.lower() != first.upper() or not first.isalpha())
    return piece.label.startswith(("I-", "E-", "L-")) and not between.strip()
