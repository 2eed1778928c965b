"""One `<DOC>` record. It is not XML: tags may stay open, `&` and `<` may be text, and case does not matter."""

from __future__ import annotations

import html
import re
from functools import cached_property
from html.entities import html5
from typing import NamedTuple

from ruledsl.documents import Document
from ruledsl.formats.readers.records import wire_date
from ruledsl.formats.readers.zones import PARAGRAPH, SPACE, TYPED_ZONES, Mark, ZonedText

ATTRIBUTES = r"""((?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+)\s*/?"""
_TAG = re.compile(rf"<(/?)([A-Za-z][\w:.-]*+){ATTRIBUTES}>")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))""")
_COMMENT = re.compile(r"<!--[^<>]*-->(?:[ \t]*\n)?|<!\[CDATA\[|\]\]>")
_END_TAG = re.compile(r"</([A-Za-z][\w:.-]*)\s*>")
_TAG_AMONG_WORDS = re.compile(r"</([\w:.-]++)>[ \t]*+[^\s<]|[^\s>][ \t]*+<([A-Za-z][\w:.-]*+)")
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_INDENT = re.compile(r"\n(?:\t| {2})[ \t]*")
_FLUSH_LINE = re.compile(r"\n ?[^\s]")
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n[ \t]*")

_ZONES = {
    **dict.fromkeys(["hl", "head", "headline", "title", "ti", "ttl", "doctitle"], "headline"),
    **dict.fromkeys(["text", "txt", "lp", "leadpara"], "body"),
    **dict.fromkeys(["byline", "author"], "byline"),
    **{name: name for name in ["dateline", "annotation", "preamble", "trailer", "turn", "post", "quote", "table"]},
}
_DATE_FIELDS = ["date_time", "datetime", "date", "dd", "date1", "pubdate"]
# These are about the record, not part of the story, so they are metadata alone.
_BOOKKEEPING = {"docno", "docid", "docoldno", "dochdr", "doctype", "fileid", "storyid", "first", "second", "an", "ht"}
_BOOKKEEPING |= {"profile", "nwords", "length", "slug", "end_time", "parent", *_DATE_FIELDS}
_CONTAINERS = {"doc", "body", "header"}
_BREAKS = {"p", "para", "br", "hr", "li", "tr", "td", "tablerow", "tablecell", "h1", "h2", "h3", "h4", "h5", "h6"}
_NAME_TAGS = {"enamex", "timex", "numex", "timex2", "timex3", "coref"}
_ALWAYS_TAGS = {*_ZONES, *_BOOKKEEPING, *_CONTAINERS, *_BREAKS, *_NAME_TAGS, "s"}
# The wire services' own: dashes, and typesetting codes that stand for no character.
_WIRE_ENTITIES = {"hyph": "-", "blank": " ", "md": "—", **dict.fromkeys(["lr", "ur", "ql", "qr", "qc", "ht", "tl"], "")}

_DASH = re.compile(r"\s(?:_|--?|—|–|&MD;)\s")
_DATELINE = re.compile(r"[A-Z][A-Z.'`-]+(?: [A-Z.'`-]+){0,3}(?:, [A-Z][\w. ]{1,25}){0,2}(?: \([A-Za-z -]{2,20}\))?")
_DATE_IN_ID = re.compile(r"(?:[A-Z_]+_|APW|NYT|XIE|AFE)(\d{8})\b|(?:AP|WSJ|NYT)(\d{6})\b", re.IGNORECASE)
_WRITTEN_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d\d(?:\d\d)?|[A-Za-z]{3,9}\.? \d\d?, \d{4}|\d\d? [A-Za-z]{3,9} \d{4}"
)
_LONGEST_FIELD_KEPT = 500
_DEEPEST_FIELD = 20


class TaggedDocument(NamedTuple):
    document: Document
    tags: list[Mark]  # inline tags in order: a name such as "enamex", and attributes, both in lower case


class _Field(NamedTuple):
    tag: str
    text: ZonedText  # the document's, or one of its own if it is bookkeeping
    mark: Mark


def id_in(markup: str) -> str | None:
    docno, docid = (re.search(rf"<{name}>\s*([^<\n]*)", markup, re.IGNORECASE) for name in ("docno", "docid"))
    opening = _TAG.match(markup)
    given = attributes_in(opening[3]) if opening else {}
    ids = [_unescape(found[1]) for found in (docno, docid) if found]
    ids += [given.get(name, "") for name in ("id", "docid", "docno")]
    return next((each.strip() for each in ids if each and each.strip()), None)


def parse_doc(markup: str, document_id: str, place: str) -> TaggedDocument:
    parser = _Parser(_COMMENT.sub("", markup))
    parser.run()
    text, metadata = parser.text.text(), parser.metadata
    for mark in parser.zones:
        if mark.has_text() and mark.name != "body" and mark.end - mark.start <= _LONGEST_FIELD_KEPT:
            metadata.setdefault(mark.name, " ".join(text[mark.start : mark.end].split()))
    metadata["date"] = _date_of(metadata, document_id) or metadata.get("date", "")
    for name in ("id", "docno"):
        metadata.pop(name, None)
    return TaggedDocument(parser.text.document(document_id, place, metadata), list(filter(Mark.has_text, parser.tags)))


class _Parser:
    def __init__(self, markup: str) -> None:
        self.text = ZonedText()
        self.tags: list[Mark] = []
        self.zones: list[Mark] = []
        self.metadata: dict[str, str] = {}
        self._markup = markup
        self._closed = {name.lower() for name in _END_TAG.findall(markup)}
        self._fields: list[_Field] = []
        self._open_tags: dict[str, list[Mark]] = {}
        self._indents_are_paragraphs = False
        self._seeks_dateline = "dateline" not in self._closed
        self._dateline: tuple[Mark, re.Match[str]] | None = None  # with the dash that will end it

    def run(self) -> None:
        position = 0
        for tag in _TAG.finditer(self._markup):
            name, is_end = tag[2].lower(), bool(tag[1])
            if is_marker := name.startswith(("b_", "e_")):
                name, is_end = name[2:], name[0] == "e"
            elif name not in self._closed and name not in _ALWAYS_TAGS and not tag[3] and tag[0][-2] != "/":
                continue  # text, such as the ticker <IBM>
            self._write(position, tag.start())
            position = tag.end()
            if is_marker or self._is_inline(name):
                self._inline(name, is_end, tag[3])
            elif name in _BREAKS or name in _CONTAINERS:
                self._target().separate(PARAGRAPH)
                if name == "doc":
                    self.metadata.update(attributes_in(tag[3]))
            elif is_end:
                self._close(name)
            elif tag[0][-2] != "/":
                self._open(name, position)
        self._write(position, len(self._markup))
        while self._fields:
            self._close(self._fields[0].tag)

    def _is_inline(self, name: str) -> bool:
        if name in _NAME_TAGS or name == "s":
            return True
        if name in _BREAKS or name in _CONTAINERS or any(field.tag == name for field in self._fields):
            return False
        if any(field.mark.name == "body" for field in self._fields):
            # Within a story, <DATE> or <TITLE> marks words as <PERSON> does.
            return name not in _ZONES or name in ("title", "author")
        if name in _ZONES or (self._fields and self._fields[-1].tag not in self._closed):
            return False  # the next field ends one that is never closed
        if len(self._fields) > _DEEPEST_FIELD or any(field.tag in _ZONES for field in self._fields):
            return True
        return name not in _BOOKKEEPING and name in self._among_words

    @cached_property
    def _among_words(self) -> set[str]:
        """A field has only tags or the ends of lines beside it."""
        return {(after or before).lower() for after, before in _TAG_AMONG_WORDS.findall(self._markup)}

    def _inline(self, name: str, is_end: bool, attributes: str) -> None:
        if name == "s":
            self._target().separate(SPACE)
        elif not is_end and self._target() is self.text:
            self.tags.append(self.text.open_span(name, attributes_in(attributes)))
            self._open_tags.setdefault(name, []).append(self.tags[-1])
        elif is_end and self._open_tags.get(name):
            self.text.close_span(self._open_tags[name].pop())

    def _open(self, name: str, position: int) -> None:
        if self._fields and self._fields[-1].tag not in self._closed and self._fields[-1].mark.name != "body":
            self._close(self._fields[-1].tag)
        if any(field.tag == name for field in self._fields):
            self._close(name)
        self.text.leave_body()
        text = ZonedText() if name in _BOOKKEEPING else self._target()
        zone = _ZONES.get(name, f"{name}_field" if name in TYPED_ZONES else name)
        self._fields.append(_Field(name, text, text.open_zone(zone)))
        if text is self.text:
            self.zones.append(self._fields[-1].mark)
        if zone == "body":
            sample = _TAG.sub("", self._markup[position : position + 4000].split(f"</{name.upper()}")[0])
            self._indents_are_paragraphs = "p" not in self._closed and _indents_mark_paragraphs(sample)
            if self._seeks_dateline and text is self.text:
                self._seek_dateline(position)

    def _close(self, name: str) -> None:
        while any(field.tag == name for field in self._fields):
            field = self._fields.pop()
            field.text.close_zone(field.mark)
            if field.text is not self.text:
                self.metadata.setdefault(field.tag, " ".join(field.text.text().split()))

    def _seek_dateline(self, position: int) -> None:
        """A story may begin with its dateline: `OSLO, Norway (AP) _ The`."""
        self._seeks_dateline = False
        if dash := _DASH.search(self._markup, position, position + 600):
            words = " ".join(_TAG.sub("", self._markup[position : dash.start()]).split())
            if _DATELINE.fullmatch(words) and (dash[0].strip() != "-" or "(" in words or "," in words):
                self.zones.append(self.text.open_zone("dateline"))
                self._dateline = self.zones[-1], dash

    def _write(self, start: int, end: int) -> None:
        if self._dateline and self._dateline[1].start() < end:
            (dateline, dash), self._dateline = self._dateline, None
            self._write(start, dash.start())
            self.text.close_span(dateline)
            self._write(dash.start(), dash.end())
            if self._fields:  # the body begins again, after the dateline
                self._fields[-1] = self._fields[-1]._replace(mark=self.text.open_zone("body"))
            start = dash.end()
        words = self._markup[start:end]
        if "\n" in words:
            if self._indents_are_paragraphs and self._fields and self._fields[-1].mark.name == "body":
                words = _INDENT.sub(PARAGRAPH, words)
            words = _LINE_BREAK.sub("\n", words)
        if not self._fields and words.strip():
            self.text.enter_body()
        if start and self._markup[start - 1] == ">" and words == "\n":
            self._target().separate("\n")  # tags on lines of their own leave no blank line
        else:
            self._target().write(_unescape(words))

    def _target(self) -> ZonedText:
        return self._fields[-1].text if self._fields else self.text


def _indents_mark_paragraphs(sample: str) -> bool:
    """Not if every line is indented, unless each of them is a paragraph."""
    lines = [line.rstrip("\"' ") for line in sample.split("\n")[:-1] if line.strip()]
    return bool(_FLUSH_LINE.search(sample)) or all(line.endswith((".", "?", "!")) for line in lines)


def attributes_in(written: str) -> dict[str, str]:
    return {name.lower(): _unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(written)}


def _unescape(words: str) -> str:
    return _ENTITY.sub(_entity, words) if "&" in words else words


def _entity(found: re.Match[str]) -> str:
    name = found[1]
    if name[0] == "#":
        return html.unescape(found[0])
    return _WIRE_ENTITIES.get(name.lower(), html5.get(f"{name};") or html5.get(f"{name.lower()};", found[0]))


def _date_of(metadata: dict[str, str], document_id: str) -> str | None:
    """These collections are American: 03/04/98 is in March."""
    for written in filter(None, map(metadata.get, _DATE_FIELDS)):
        if (found := _WRITTEN_DATE.search(written)) and (date := wire_date(found[0], "MDY")):
            return date
        if (found := re.search(r"\b\d{6}(?:\d\d)?\b", written)) and (date := _compact_date(found[0])):
            return date
    return _compact_date(found[1] or found[2]) if (found := _DATE_IN_ID.match(document_id)) else None


def _compact_date(digits: str) -> str | None:
    return wire_date(f"{digits[:-4]}/{digits[-4:-2]}/{digits[-2:]}", "YMD")
