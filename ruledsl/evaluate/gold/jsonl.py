"""Gold as JSONL, whether a person wrote it or `--format jsonl` saved it, and GTT's five-role form of MUC-4."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from ruledsl.documents import Supplied
from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold.chains import in_order
from ruledsl.evaluate.gold.fields import has_fields, read_fields
from ruledsl.evaluate.gold.file import GoldFile, LabelError
from ruledsl.evaluate.gold.muc4 import TEMPLATE_TYPE
from ruledsl.evaluate.gold.offsets import check_extent, check_on_words
from ruledsl.evaluate.labels import Chain, Labelled, LabelledFill, LabelledSpan, LabelledTemplate, Value
from ruledsl.limits import Limits
from ruledsl.program.forms import slot_name
from ruledsl.results import Result, Scalar

_SHAPE = '{"id": ..., "text": ..., "annotations": [...], "templates": [...]}'
_TEMPLATE_SHAPE = '{"type": "Job", "slots": {"post": "cook"}}'
AUDIT_KEY, AUDIT_VERSION = "ruledsl_audit", 1
NOT_METADATA = {"text", "doctext", AUDIT_KEY, *Result.__struct_fields__}
GTT_SLOTS = {  # as in the answer keys, so that one ruleset scores against both
    "incident_type": (4, "INCIDENT: TYPE"),
    "PerpInd": (9, "PERP: INDIVIDUAL ID"),
    "PerpOrg": (10, "PERP: ORGANIZATION ID"),
    "Target": (12, "PHYS TGT: ID"),
    "Victim": (18, "HUM TGT: NAME"),
    "Weapon": (6, "INCIDENT: INSTRUMENT ID"),
}
GTT_LAYOUT = dict(GTT_SLOTS.values())


class _Span(msgspec.Struct, gc=False):
    type: str
    start: int
    end: int
    text: str | None = None
    optional: bool = False
    rule: str = ""
    features: dict[str, Any] | None = None


class _Record(msgspec.Struct):
    text: str | None = None
    annotations: list[_Span] | None = None
    templates: list[dict[str, Any]] | dict[str, Any] | None = None


class _Mention(msgspec.Struct, gc=False):
    start: int
    end: int
    text: str | None = None


class _Template(msgspec.Struct):
    type: str
    slots: dict[str, Any] | None = None
    optional: bool = False


class _Fill(msgspec.Struct, forbid_unknown_fields=True):
    value: Scalar | None = None
    any_of: list[Any] = []
    start: int | None = None
    end: int | None = None
    text: str | None = None
    refers_to: list[str] | str = []
    optional: bool = False


class _Audit(msgspec.Struct):
    finished: bool = False
    rejected: dict[str, Any] = {}
    pending: dict[str, Any] = {}
    input: list[Supplied] = []


class _GttRecord(msgspec.Struct):
    docid: str
    doctext: str
    templates: list[dict[str, str | list[list[tuple[str, int]]]]]


def read_jsonl(file: GoldFile) -> Iterator[Labelled]:
    has_labels, keys = False, None
    for number, line in file.lines():
        if not line.strip():
            continue
        try:
            record = msgspec.json.decode(line, type=dict[str, Any])
        except (ValueError, RecursionError) as error:
            raise file.fault(number, f"expected one {_SHAPE} a line, and not an array or indented: {error}") from None
        if has_fields(record):
            source, folder = file.source, os.path.dirname(file.path)
            read = read_fields(record, f"{source.id}-{number}", file.place(number), folder, source.limits, source.warn)
            has_labels = True
            if isinstance(read, DocumentError):
                source.warn(f"{read}; it is left out")
            else:
                yield read
            continue
        document, keys = read_record(record, f"{file.source.id}-{number}", file.place(number)), list(record)
        has_labels = has_labels or (document.spans, document.templates, document.chains) != (None, None, None)
        yield document
    if keys is not None and not has_labels:
        found = ", ".join(map(repr, keys))
        raise DocumentError(
            f'{file.source.place}: no line has "annotations" or "templates", or "entities" with "mentions"; '
            f"the last has {found}"
        )


def read_record(record: Mapping[str, Any], default_id: str, place: str = "") -> Labelled:
    """What one line holds."""
    if has_fields(record):
        if isinstance(read := read_fields(record, default_id, place, "", Limits(), lambda _: None), DocumentError):
            raise read
        return read
    try:
        document = _gtt(dict(record)) if "doctext" in record else _document(dict(record), default_id)
    except (LabelError, msgspec.ValidationError, RecursionError) as error:
        raise DocumentError(f"{place or default_id}: {error}") from None
    document.place = place
    return document


def _document(record: dict[str, Any], default_id: str) -> Labelled:
    parts = msgspec.convert(record, _Record, strict=False)
    document_id = record.get("id")
    if not isinstance(document_id, str | int):
        document_id = default_id if document_id is None else str(document_id)
    metadata = {key: value for key, value in record.items() if key not in NOT_METADATA}
    document = Labelled(document_id, parts.text, metadata=metadata)
    if parts.annotations is not None:
        document.spans = []
        for number, span in enumerate(parts.annotations, 1):
            check_extent(parts.text, span.start, span.end, span.text, f"annotation {number}")
            document.spans.append(
                LabelledSpan(span.type, span.start, span.end, span.optional, span.rule, (), span.text, span.features)
            )
    if parts.templates is not None:
        document.templates = []
        for number, template in enumerate(_as_list(parts.templates), 1):
            try:
                document.templates.append(_template(template, parts.text))
            except (LabelError, msgspec.ValidationError) as error:
                raise LabelError(f"template {number}: {error}") from None
    document.chains = _chains(record.get("entities"), parts.text)
    document.is_result = "facts" in record
    if AUDIT_KEY in record:
        try:
            _add_audit(document, record[AUDIT_KEY])
        except (LabelError, msgspec.ValidationError) as error:
            raise LabelError(f"`{AUDIT_KEY}`: {error}") from None
    return document


def _add_audit(document: Labelled, written: Any) -> None:
    if (version := msgspec.convert(written, dict[str, Any]).get("version")) != AUDIT_VERSION:
        raise LabelError(f"its version is {version}, but this ruledsl reads version {AUDIT_VERSION}")
    audit = msgspec.convert(written, _Audit)
    document.is_partial = not audit.finished
    document.rejected, document.pending = (
        _document(each | {"text": document.text}, "") for each in (audit.rejected, audit.pending)
    )
    document.zones = [(each.type, each.start, each.end, each.features) for each in audit.input]


def _chains(entities: Any, text: str | None) -> list[Chain] | None:
    """Other tools keep other things under `entities`, which are passed over."""
    if not isinstance(entities, list):
        return None
    if entities and not any(isinstance(each, dict) and "mentions" in each for each in entities):
        return None
    chains = []
    for number, entity in enumerate(entities, 1):
        try:
            items = msgspec.convert(entity["mentions"], list[tuple[int, int] | _Mention], strict=False)
        except (TypeError, KeyError, msgspec.ValidationError):
            raise LabelError(f'entity {number}: expected {{"mentions": [[start, end], ...]}}') from None
        mentions = [_Mention(*each) if isinstance(each, tuple) else each for each in items]
        for each in mentions:
            check_extent(text, each.start, each.end, each.text, f"a mention of entity {number}")
        chains.append(in_order((each.start, each.end) for each in mentions))
    check_on_words(text or "", chains)
    return [chain for chain in chains if chain]


def _template(record: dict[str, Any], text: str | None) -> LabelledTemplate:
    if "type" not in record:
        raise LabelError(f"it has no `type`; expected {_TEMPLATE_SHAPE}")
    head = msgspec.convert(record, _Template)
    slots = head.slots
    if slots is None:
        slots = {name: slot for name, slot in record.items() if name not in _Template.__struct_fields__}
        if re.fullmatch(rf"{re.escape(head.type)}-\d+", str(slots.get("id"))):
            del slots["id"]  # the template's own, where any other is a slot
    template = LabelledTemplate(head.type, {}, head.optional)
    for name, slot in slots.items():
        try:
            fills = [_fill(each, text) for each in _as_list(slot)]
        except (LabelError, msgspec.ValidationError) as error:
            raise LabelError(f"slot `{name}`: {error}") from None
        if fills := [fill for fill in fills if fill.alternatives]:
            template.slots[name] = fills
    return template


def _fill(item: Any, text: str | None) -> LabelledFill:
    if isinstance(item, list):
        return LabelledFill([value for each in item for value in _fill(each, text).alternatives])
    if not isinstance(item, dict):
        return LabelledFill([] if item in (None, "") else [Value(item)])
    if "type" in item and ("slots" in item or "value" not in item):
        nested = _template(item, text)
        name = item.get("value") if "slots" in item else None
        return LabelledFill([Value(str(name or nested.type), nested=nested)], nested.is_optional)
    fill = msgspec.convert({key: value for key, value in item.items() if key != "type"}, _Fill)
    value = fill.text if fill.value is None else fill.value
    if fill.start is not None and fill.end is not None:
        check_extent(text, fill.start, fill.end, fill.text, "its evidence")
        value = text[fill.start : fill.end] if value is None and text else value
    values = [] if value is None or value == "" else [Value(value, fill.start, fill.end)]
    values += _fill(fill.any_of, text).alternatives
    for each in values:
        each.refers_to = each.refers_to or _as_list(fill.refers_to)
    return LabelledFill(values, fill.optional)


def _gtt(record: dict[str, Any]) -> Labelled:
    """A mention's offset is only that of its string's first occurrence, so it is no evidence and is dropped."""
    parts = msgspec.convert(record, _GttRecord)
    templates = []
    for roles in parts.templates:
        slots = {}
        for role, given in roles.items():
            if isinstance(given, str):
                fills = [LabelledFill([Value(kind.upper(), is_quoted=False) for kind in given.split(" / ")])]
            else:
                fills = [
                    LabelledFill([Value(mention, is_quoted=True) for mention, _ in entity])
                    for entity in given
                    if entity
                ]
            if fills:
                slots[slot_name(GTT_SLOTS[role][1]) if role in GTT_SLOTS else role] = fills
        templates.append(LabelledTemplate(TEMPLATE_TYPE, slots))
    return Labelled(parts.docid, parts.doctext, templates=templates, form=GTT_LAYOUT)


def _as_list(item: Any) -> list[Any]:
    return item if isinstance(item, list) else [item]
