"""MUC-3 and MUC-4 message files: each message follows a line with its id, such as `DEV-MUC3-0001 (NOSC)`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.records import Record, numbered_lines, wire_date
from ruledsl.formats.readers.source import Source
from ruledsl.formats.readers.zones import PARAGRAPH, Mark, ZonedText, zone_annotations

_ID = r"\s*([A-Z][A-Z0-9]*-MUC\d-\d+)\s*"
_ID_LINE = re.compile(rf"{_ID}(?:\(.*\)\s*)?$")
_OPENING_ID = re.compile(rf"{_ID}(?:\([^\n)]*\))?")
_LONGEST_OPENING = 500  # up to the dash after the dateline
_PARAGRAPH_SEPARATOR = "\u2029"  # ends the header's sentence, as a blank line would, in one character
# SAN JOSE (COSTA RICA), 9 JUN 89 (ACAN-EFE) -- [REPORT] [TEXT]
_HEADER = re.compile(
    r"""(?P<dateline>
          (?P<place>[^\n\[]{1,80}?) ,?\s{1,9}
          (?P<date>(?:\d\d?\s{1,9}[A-Z]{3,9}\.? | (?<=,\s)[A-Z]{3,9}\s\d\d?)
                   (?:\s{1,9}(?P<year>\d\d(?:\d\d)?))? | NO\s{1,9}DATE) ,?
          (?:\s{0,9}[(\[](?P<source>(?:[^\[\]]|\[\w{1,20}\]){1,200}?)[)\]]?)?
        )
        (?P<dash>\s{0,9}--)
        (?P<background>(?:\s{0,9}\[[^\[\]]{1,600}\]){0,9}?\s{0,9}\[(?:TEXT|SUMMARY|EXCERPTS?)\])?""",
    re.VERBOSE | re.IGNORECASE,
)


def read_muc(source: Source) -> Iterator[Document | DocumentError]:
    record, message_id, skipped = None, "", 0
    for number, line in numbered_lines(source):
        if found := _ID_LINE.match(line):
            if record:
                yield _message(record, message_id)
            elif skipped:
                source.warn(f"{source.place}:{skipped}: the text before the first message was left out")
            record, message_id = Record(source, number), found[1]
        elif record:
            record.add(line)
        elif line.strip():
            skipped = skipped or number
    if record:
        yield _message(record, message_id)
    elif skipped:
        raise NotTextError("it has no line with a MUC message's id, such as DEV-MUC3-0001")


def _message(record: Record, message_id: str) -> Document | DocumentError:
    written = record.text().strip()
    if fault := record.fault(written):
        return DocumentError(f"{record.place} (document {message_id}): {fault}")
    text, metadata = ZonedText(), {}
    if header := _HEADER.match(written):
        dateline = text.open_zone("dateline")
        text.write(header["dateline"])
        text.close_span(dateline)
        text.write(header["dash"])
        background = text.open_running_zone("background")
        text.write(header["background"] or "")
        text.close_span(background)
        text.separate(PARAGRAPH)
        metadata = _facts(header)
    text.write_zone("body", written[header.end() if header else 0 :])
    return text.document(message_id, record.place, metadata)


def as_message(document: Document, has_own_id: bool = True) -> Document:
    """A record or a plain file that holds one message gets its zones and metadata too. Its offsets stay as they are."""
    text = document.text
    if text.find("--", 0, _LONGEST_OPENING) < 0:
        return document
    id_line = _OPENING_ID.match(text)
    header = _HEADER.match(text, _after_spaces(text, id_line.end() if id_line else 0))
    if not header or not header["background"]:
        return document
    body = _after_spaces(text, header.end())
    if body > header.end() and text.count("\n", header.end(), body) < 2:
        text = f"{text[: header.end()]}{_PARAGRAPH_SEPARATOR}{text[header.end() + 1 :]}"
    zones = [
        Mark("dateline", {}, *header.span("dateline")),
        Mark("background", {}, _after_spaces(text, header.start("background")), header.end()),
        Mark("body", {}, body, len(text.rstrip())),
    ]
    metadata = {name: value for name, value in _facts(header).items() if value} | dict(document.metadata)
    message_id = id_line[1] if id_line and not has_own_id else document.id
    return Document(message_id, text, metadata, document.annotations or zone_annotations(zones), document.place)


def _after_spaces(text: str, start: int) -> int:
    return len(text) - len(text[start:].lstrip())


def _facts(header: re.Match[str]) -> dict[str, str | None]:
    place, date, origin = (" ".join((header[name] or "").split()) for name in ("place", "date", "source"))
    city, _, country = place.partition("(")
    return {
        "date": wire_date(date, "DMY") if header["year"] else None,
        "place": None if city.strip().upper() in ("NO CITY", "CLANDESTINE") else city.strip(),
        "country": country.rstrip(") "),
        "source": origin,
    }
