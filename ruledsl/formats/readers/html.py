"""HTML: the text that a browser would show. Nothing is fetched and no script runs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ruledsl.documents import Document
from ruledsl.extras import import_extra
from ruledsl.formats.decoding import with_plain_newlines
from ruledsl.formats.readers.charsets import decode_declared
from ruledsl.formats.readers.html_styles import HIDING_STYLE, StyleSheet
from ruledsl.formats.readers.source import Source
from ruledsl.formats.readers.zones import PARAGRAPH, SPACE, Mark, ZonedText


def _names(written: str) -> frozenset[str]:
    return frozenset(written.split())


_UNSEEN = _names(
    "head title script style template noscript noembed noframes iframe object audio video canvas datalist select rp rt"
    " desc metadata defs annotation annotation-xml"
)
_BLOCKS = _names(
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption figure footer"
    " form header hgroup hr legend li main menu nav ol p section summary table td th textarea ul pre listing xmp"
)
_BOXES = _names("button img input select text svg")  # in a line, but no part of the word beside them
_PREFORMATTED = _names("pre listing xmp plaintext textarea")
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_METADATA = {"author": "author", "date": "date", "article:published_time": "date", "dc.date": "date"}

_CHARSET = re.compile(rb"""<(?:meta|\?xml)\s[^<>]{0,300}?(?:charset|encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
_TAG = re.compile(r"""<(/?)([A-Za-z][\w:-]*+)(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>""")
_HIDING_TAG = re.compile(rf"\shidden\b|{HIDING_STYLE.pattern}", re.IGNORECASE)
_NEVER_DEEP = _UNSEEN | _names("p br hr img input meta link td th tr table tbody option wbr col area source")
_DEEPEST = 256


def read_html(source: Source) -> Iterator[Document]:
    data = source.whole_bytes()
    declared = _CHARSET.search(data, 0, 1 << 16)
    page = parse_html(decode_declared(data, declared[1].decode() if declared else None))
    text = ZonedText()
    write_html(page, text)
    yield text.document(source.id, source.place, _metadata(page))


def parse_html(markup: str) -> Any:
    lexbor = import_extra("selectolax.lexbor", "html", "reading HTML")
    return lexbor.LexborHTMLParser(_flattened(markup) if markup.count("<") > 10 * _DEEPEST else markup)


def write_html(page: Any, text: ZonedText, is_email: bool = False) -> None:
    """Walks with a stack of its own, since a page may be deeper than Python's."""
    writer = _Writer(text, StyleSheet(node.text() for node in page.css("style:not([media=print])")), is_email)
    text.enter_body()
    entered: list[tuple[Any, str, Mark | None]] = []
    node = page.body.first_child if page.body else None
    while node is not None or entered:
        if node is None:
            node, tag, zone = entered.pop()
            writer.leave(tag, zone)
        elif (tag := node.tag) == "-text":
            writer.write(node.text_content)
        elif node.is_element_node and writer.shows(tag, attributes := node.attributes):
            entered.append((node, tag, writer.enter(tag, attributes)))
            node = node.first_child
            continue
        node = node.next


class _Writer:
    def __init__(self, text: ZonedText, styles: StyleSheet, is_email: bool) -> None:
        self._text = text
        self._styles = styles
        self._is_email = is_email
        self._preformatted = 0
        self._headline: Mark | None = None

    def shows(self, tag: str, attributes: dict[str, str | None]) -> bool:
        if tag in _BOXES:
            self._text.separate(SPACE)
        if tag in _UNSEEN or (tag == "dialog" and "open" not in attributes):
            return False
        return not (attributes and self._styles.hides(attributes))

    def write(self, words: str) -> None:
        words = words.replace("\xad", "")
        if self._preformatted:
            self._text.write(with_plain_newlines(words))
        else:
            self._text.flow(words)

    def enter(self, tag: str, attributes: dict[str, str | None]) -> Mark | None:
        self._preformatted += tag in _PREFORMATTED
        if tag == "br":
            self._text.break_line()
        elif tag == "h1" and not self._is_email and self._lacks_headline():
            self._text.leave_body()
            self._headline = self._text.open_zone("headline")
            return self._headline
        elif tag in _HEADINGS:
            return self._text.open_zone("heading", level=int(tag[1]))
        elif tag == "tr":
            return self._text.open_zone("row")
        elif tag == "blockquote":
            return self._text.open_zone("quoted")
        elif tag in _BLOCKS:
            if self._is_email and "signature" in f"{attributes.get('class')} {attributes.get('id')}".lower():
                return self._text.open_zone("signature")
            self._text.separate(PARAGRAPH)
        return None

    def _lacks_headline(self) -> bool:
        """The first `h1` may hold only a logo."""
        return self._headline is None or (self._headline.end >= 0 and not self._headline.has_text())

    def leave(self, tag: str, zone: Mark | None) -> None:
        self._preformatted -= tag in _PREFORMATTED
        if zone:
            self._text.close_zone(zone)
            self._text.enter_body()
        elif tag in _BLOCKS:
            self._text.separate(PARAGRAPH)
        elif tag in _BOXES:
            self._text.separate(SPACE)


def _flattened(markup: str) -> str:
    """The parser's time grows with the square of the depth. Browsers, too, stop nesting at a few hundred levels."""
    kept: dict[str, list[bool]] = {}

    def flatten(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name in _NEVER_DEEP:
            return tag[0]
        if name not in kept and name not in _BLOCKS and len(kept) > _DEEPEST:
            return ""
        open_tags = kept.setdefault(name, [])
        if tag[1]:
            is_kept = open_tags.pop() if open_tags else True
        else:
            is_kept = len(open_tags) < _DEEPEST or bool(_HIDING_TAG.search(tag[0]))
            open_tags.append(is_kept)
        return tag[0] if is_kept else "<hr>" if name in _BLOCKS or name in _HEADINGS else ""

    return _TAG.sub(flatten, markup)


def _metadata(page: Any) -> dict[str, str]:
    title = page.css_first("head > title")
    found = {"title": title.text() if title else ""}
    for node in page.css("meta[content]"):
        given = node.attributes
        if name := _METADATA.get((given.get("name") or given.get("property") or "").lower()):
            found.setdefault(name, given["content"] or "")
    return {name: " ".join(value.split()) for name, value in found.items()}
