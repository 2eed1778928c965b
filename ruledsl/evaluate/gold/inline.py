"""Labels as tags in the text: `<ENAMEX TYPE="PERSON">`, `<b_enamex type="PERSON">` or plain `<speaker>`."""

from __future__ import annotations

import html
import io
import re
from collections.abc import Iterator, Mapping, Set

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold.chains import linked_chains
from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.gold.inline_tags import (
    COREF,
    DOC,
    FORMATTING,
    MUC_TAGS,
    STRUCTURE,
    Tag,
    all_tags,
    label_names,
    label_tags,
)
from ruledsl.evaluate.labels import Chain, Extent, Labelled, LabelledSpan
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
    has_chains = _has_chains(file, markup, tags)
    for each in records:
        document = each.document
        spans = [
            _span(spellings.get(mark.name, mark.name), mark.features, document.text, mark.start, mark.end)
            for mark in each.tags
            if mark.name not in no_labels
        ]
        metadata, zones = dict(document.metadata), list(document.annotations)
        labelled = Labelled(document.id, document.text, _in_order(spans), None, metadata, document.place, zones)
        if has_chains:
            marks = [mark for mark in each.tags if mark.name == "coref"]
            mentions = [_span(mark.name, mark.features, document.text, mark.start, mark.end) for mark in marks]
            labelled.chains = _chains(file, mentions, document.place)
        yield labelled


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
    labelled = Labelled(file.source.id, text, _in_order(spans), place=file.source.place)
    if _has_chains(file, markup, tags):
        mentions = [
            _span(start.name, attributes_in(start.attributes), text, places[start], places[end])
            for start, end in _pairs(file, markup, tags, {"coref"})
        ]
        labelled.chains = _chains(file, mentions, file.source.place)
    return labelled


def _has_chains(file: GoldFile, markup: str, tags: list[Tag]) -> bool:
    """Beside other labels, broken COREF tags do not stop the reading."""
    if not COREF.search(markup):
        return False
    try:
        _pairs(file, markup, tags, {"coref"})
    except DocumentError as error:
        if not any(label_tags(markup, file.tags)):
            raise
        file.source.warn(f"{error}, so the file's chains are left out")
        return False
    return True


def _chains(file: GoldFile, spans: list[LabelledSpan], place: str) -> list[Chain]:
    """MUC's `<COREF ID="2" REF="1">`. A TYPE other than IDENT is no identity."""
    mentions: dict[object, Extent] = {}
    links: list[tuple[object, object]] = []
    for span in spans:
        features = span.features or {}
        if "id" in features and span.start < span.end:
            name = features["id"]
            if name in mentions:  # some tools give every mention its chain's number
                links.append((len(mentions), name))
                name = len(mentions)
            mentions[name] = span.start, span.end
            if str(features.get("type", "ident")).lower() == "ident":
                links += [(name, target) for target in str(features.get("ref", "")).split()]
    if unknown := [target for _, target in links if target not in mentions]:
        file.source.warn(f'{place}: no COREF has the ID of REF="{unknown[0]}", so that link is left out')
    return linked_chains(mentions, [link for link in links if link[1] in mentions])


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
