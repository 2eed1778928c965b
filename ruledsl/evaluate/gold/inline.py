"""Labels as tags in the text: `<ENAMEX TYPE="PERSON">`, `<b_enamex type="PERSON">` or plain `<speaker>`."""

from __future__ import annotations

import html
import io
import re
from collections.abc import Iterator, Mapping, Set

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.gold.inline_tags import DOC, FORMATTING, MUC_TAGS, STRUCTURE, Tag, all_tags, label_names
from ruledsl.evaluate.labels import Labelled, LabelledSpan
from ruledsl.formats.decoding import decode
from ruledsl.formats.readers.sgml import read_tagged_sgml
from ruledsl.formats.readers.sgml_fields import attributes_in
from ruledsl.formats.readers.source import HEAD_BYTES

_TYPED_TAGS = MUC_TAGS | {"entity", "ne", "name", "rs", "span"}
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


def read_inline(file: GoldFile) -> Iterator[Labelled]:
    data = file.source.whole_bytes()
    markup = decode(data)
    tags = all_tags(markup)
    if DOC.search(markup):
        yield from _records(file, data, markup, tags)
    else:
        yield _plain(file, markup, tags)


def _records(file: GoldFile, data: bytes, markup: str, tags: list[Tag]) -> Iterator[Labelled]:
    """The reader of inputs gives the text, so that rules see what they see in `run`."""
    spellings = {tag.key: tag.name for tag in tags}
    no_labels = STRUCTURE | (FORMATTING - file.tags)
    records = []
    for each in read_tagged_sgml(file.source._replace(stream=io.BufferedReader(io.BytesIO(data), HEAD_BYTES))):
        if isinstance(each, DocumentError):
            raise each
        records.append(each)
    names = {mark.name for each in records for mark in each.tags} - no_labels
    _pairs(file, markup, tags, MUC_TAGS | names)  # that reader passes over a broken tag
    for each in records:
        document = each.document
        spans = [
            _span(spellings.get(mark.name, mark.name), mark.features, document.text, mark.start, mark.end)
            for mark in each.tags
            if mark.name not in no_labels
        ]
        metadata, zones = dict(document.metadata), list(document.annotations)
        yield Labelled(document.id, document.text, _in_order(spans), None, metadata, document.place, zones)


def _plain(file: GoldFile, markup: str, tags: list[Tag]) -> Labelled:
    names = label_names(tags, file.tags)
    file.tags.update(names)
    is_escaped = "&" not in _ESCAPE.sub("", markup)
    pieces, places, position, length = [], {}, 0, 0
    for tag in [*tags, Tag("p", True, "", len(markup), len(markup))]:
        if tag.key in names or tag.key in STRUCTURE:
            piece = markup[position : tag.start]
            pieces.append(_ESCAPE.sub(lambda found: html.unescape(found[0]), piece) if is_escaped else piece)
            position, length = tag.end, length + len(pieces[-1])
            places[tag] = length
        elif tag.key not in file.stray_tags:
            file.stray_tags[tag.key] = file.place(_line(markup, tag))
    text = "".join(pieces)
    spans = [
        _span(start.name, attributes_in(start.attributes), text, places[start], places[end])
        for start, end in _pairs(file, markup, tags, names)
    ]
    return Labelled(file.source.id, text, _in_order(spans), place=file.source.place)


def _pairs(file: GoldFile, markup: str, tags: list[Tag], names: Set[str]) -> list[tuple[Tag, Tag]]:
    """Tags of different names may cross."""
    pairs = []
    opened: dict[str, list[Tag]] = {name: [] for name in names}
    for tag in tags:
        if tag.key == "doc" and any(opened.values()):
            break
        if tag.key not in names:
            continue
        if tag.is_end and not opened[tag.key]:
            raise file.fault(_line(markup, tag), f"{markup[tag.start : tag.end]} closes a tag that is not open")
        if tag.is_end:
            pairs.append((opened[tag.key].pop(), tag))
        elif tag.key.endswith("mex") and not attributes_in(tag.attributes).get("type"):
            raise file.fault(_line(markup, tag), f'{markup[tag.start : tag.end]} needs a type, as in TYPE="PERSON"')
        elif markup[tag.end - 2] != "/":
            opened[tag.key].append(tag)
    if unclosed := [tag for stack in opened.values() for tag in stack]:
        tag = min(unclosed, key=lambda each: each.start)
        raise file.fault(_line(markup, tag), f"{markup[tag.start : tag.end]} is never closed")
    return pairs


def _span(name: str, attributes: Mapping[str, str], text: str, start: int, end: int) -> LabelledSpan:
    covered = text[start:end]
    start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
    features: dict[str, object] = dict(attributes)
    kind = str(features.pop("type", name)) if name.lower() in _TYPED_TAGS else name
    is_optional = str(features.pop("status", "")).lower().startswith("opt")
    words = str(features.pop("alt", "")).split()
    found = re.finditer(r"\s+".join(map(re.escape, words)), text[start:end]) if words else ()
    alternatives = tuple((start + each.start(), start + each.end()) for each in found)
    return LabelledSpan(kind, start, end, is_optional, alternatives=alternatives, features=features or None)


def _in_order(spans: list[LabelledSpan]) -> list[LabelledSpan]:
    """`--format inline` cuts a span that crosses another into parts with the same JOIN."""
    joined: dict[object, LabelledSpan] = {}
    for number, span in enumerate(span for span in spans if span.start < span.end):
        whole = joined.setdefault(span.features.pop("join", number) if span.features else number, span)
        whole.start, whole.end = min(whole.start, span.start), max(whole.end, span.end)
    return sorted(joined.values(), key=lambda span: (span.start, -span.end))


def _line(markup: str, tag: Tag) -> int:
    return markup.count("\n", 0, tag.start) + 1
