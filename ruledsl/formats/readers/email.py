"""E-mail: one message to a file, or many in an mbox."""

from __future__ import annotations

import codecs
import email
import email.policy
import email.utils
import io
import re
from collections.abc import Iterator
from email.message import Message
from itertools import chain

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import NotTextError, decode, with_plain_newlines
from ruledsl.formats.readers.charsets import decode_declared
from ruledsl.formats.readers.email_text import write_plain
from ruledsl.formats.readers.html import parse_html, write_html
from ruledsl.formats.readers.source import Source
from ruledsl.formats.readers.zones import PARAGRAPH, ZonedText

# A time is required, since not every program escapes a "From " that begins a line of the body.
_SEPARATOR = re.compile(rb"From \S+ .{0,80}\d:\d\d.{0,30}\d{4}")
_ESCAPED_FROM = re.compile(rb">+From ")
_HEADERS = ("from", "to", "cc", "subject", "date", "message-id")
_LONGEST_ENCODED = 20_000
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_email(source: Source) -> Iterator[Document]:
    data = source.whole_bytes()
    if data.startswith(_UTF16):
        data = decode(data).encode()
    message = _parse(data.removeprefix(codecs.BOM_UTF8).lstrip())
    yield _document(message, _headers(message), source.id, source.place)


def read_mbox(source: Source) -> Iterator[Document | DocumentError]:
    for count, (line, data) in enumerate(_messages(source), 1):
        message_id, place = f"{source.id}-{count}", f"{source.place}:{line}"
        try:
            if data is None:
                raise NotTextError(source.too_long())
            message = _parse(data)
            yield _document(message, _headers(message), message_id, place)
        except NotTextError as error:
            yield DocumentError(f"{place} (document {message_id}): {error}")


def _messages(source: Source) -> Iterator[tuple[int, bytes | None]]:
    """Each with the number of its first line. One that is too long is None."""
    lines = _lines(source)
    message, first, most = bytearray(), 1, source.most_bytes
    opening = next(lines, b"").removeprefix(codecs.BOM_UTF8)
    for number, line in enumerate(chain([opening], lines, [b"From - 0:00 0000"]), 1):
        if _SEPARATOR.match(line) or (number == 1 and line.startswith(b"From ")):
            if message.strip():
                yield first, bytes(message) if len(message) <= most else None
            message, first = bytearray(), number
        elif len(message) <= most:
            message += line[1:] if _ESCAPED_FROM.match(line) else line


def _lines(source: Source) -> Iterator[bytes]:
    """Latin-1 leaves each byte as it is, for messages to decode by their own character sets."""
    read_as, written_as = ("utf-16", "utf-8") if source.stream.peek(2).startswith(_UTF16) else ("latin-1", "latin-1")
    with io.TextIOWrapper(source.stream, read_as, newline="") as stream:
        while line := stream.readline(1 << 20):
            yield line.encode(written_as)


def _parse(data: bytes) -> Message:
    try:
        message = email.message_from_bytes(data)
    except RecursionError:
        raise NotTextError("its parts are nested too deeply") from None
    if not message.keys():
        raise NotTextError("it is not an e-mail message: it does not begin with headers such as `From:`")
    return message


def _headers(message: Message) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in message.raw_items():
        if name.lower() in _HEADERS:
            found.setdefault(name.lower().replace("-", "_"), _header_text(value))
    if parts := email.utils.parsedate_tz(found.get("date", "")):
        found["date"] = "{:04}-{:02}-{:02}".format(*parts)  # the sender's own day
    return found


def _header_text(value: str) -> str:
    if not value.isascii():
        value = decode(value.encode(errors="surrogateescape"))
    value = " ".join(value.split())
    if "=?" not in value:
        return value
    pieces = value.split(", ")  # the library's time grows with the square of a header's length
    if max(map(len, pieces)) > _LONGEST_ENCODED:
        raise NotTextError(f"it has an encoded header of more than {_LONGEST_ENCODED:,} characters")
    return ", ".join(" ".join(email.policy.default.header_factory("subject", each).split()) for each in pieces)


def _document(message: Message, headers: dict[str, str], document_id: str, place: str) -> Document:
    text = ZonedText()
    text.write_zone("headline", headers.get("subject", ""))
    text.enter_body()
    for part in _body_parts(message):
        words = with_plain_newlines(decode_declared(_content(part), part.get_content_charset()))
        text.separate(PARAGRAPH)
        if part.get_content_subtype() == "html":
            write_html(parse_html(words), text, is_email=True)
        else:
            is_flowed = str(part.get_param("format")).lower() == "flowed"
            write_plain(words, text, is_flowed, deletes_space=str(part.get_param("delsp")).lower() == "yes")
    return text.document(document_id, place, headers)


def _body_parts(part: Message) -> list[Message]:
    """What a mail program shows as the message, in order."""
    kind = part.get_content_type()
    if kind == "multipart/encrypted" or (kind.endswith("pkcs7-mime") and part.get_param("smime-type") != "certs-only"):
        raise NotTextError("its body is encrypted or sealed (PGP or S/MIME)")
    if kind in ("text/plain", "text/html"):
        return [part] if _content(part).strip() else []
    if kind == "message/rfc822" or kind.startswith("multipart/"):
        children = part.get_payload()
        if not isinstance(children, list):
            raise NotTextError("it is damaged: the boundary between its parts is missing")
        inline = [each for each in children if isinstance(each, Message) and not _is_attachment(each)]
        if kind == "multipart/alternative":
            inline.sort(key=lambda each: each.get_content_type() != "text/plain")
            return next(filter(None, map(_body_parts, inline)), [])
        return [each for child in inline[: 1 if kind == "multipart/related" else None] for each in _body_parts(child)]
    return []


def _is_attachment(part: Message) -> bool:
    return part.get_content_disposition() == "attachment" or bool(part.get_filename())


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    if any(type(defect).__name__ == "InvalidBase64LengthDefect" for defect in part.defects):
        raise NotTextError("it is damaged: its base64 text is cut short")
    return content if isinstance(content, bytes) else b""
