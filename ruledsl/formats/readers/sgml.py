"""Files of `<DOC>` records, as in TIPSTER, TREC, MUC-6 and -7, IE-ER and Gigaword."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.records import Record, numbered_lines
from ruledsl.formats.readers.sgml_fields import ATTRIBUTES, TaggedDocument, id_in, parse_doc
from ruledsl.formats.readers.source import Source

_DOC_TAG = re.compile(rf"<(/?)DOC{ATTRIBUTES}>", re.IGNORECASE)
_WORD_OUTSIDE_TAGS = re.compile(r"(?:^|>)[^<>\w]*\w[^<>]*(?:<|$)")


def read_sgml(source: Source) -> Iterator[Document | DocumentError]:
    for each in read_tagged_sgml(source):
        yield each if isinstance(each, DocumentError) else each.document


def read_tagged_sgml(source: Source) -> Iterator[TaggedDocument | DocumentError]:
    """Each document with the places of its inline tags. Gold labels come from here, so offsets agree."""
    for count, (record, fault) in enumerate(_records(source), 1):
        markup = record.text()
        document_id = id_in(markup) or f"{source.id}-{count}"
        if fault := fault or record.fault(markup):
            yield DocumentError(f"{record.place} (document {document_id}): {fault}")
        else:
            yield parse_doc(markup, document_id, record.place)


def _records(source: Source) -> Iterator[tuple[Record, str | None]]:
    """Each starts with its `<DOC>` tag, and comes with what is wrong with it."""
    record: Record | None = None
    stray: Record | None = None  # what lies between two documents
    has_documents = False
    for number, line in numbered_lines(source):
        position = 0
        for tag in (*_DOC_TAG.finditer(line), None) if "<" in line else (None,):
            piece = line[position : tag.start()] if tag else line[position:]
            if record:
                record.add(piece)
            elif stray or piece.strip():
                stray = stray or Record(source, number)
                stray.add(piece)
            if tag is None:
                break
            position, is_end = tag.end(), bool(tag[1])
            if record:
                yield record, None if is_end else f"it has no </DOC> before the <DOC> on line {number:,}"
            elif stray and is_end:
                yield stray, "it has no <DOC> before its </DOC>"
            elif stray:
                _warn_of(stray, source)
            record, stray, has_documents = None if is_end else Record(source, number), None, True
            if record:
                record.add(tag[0])
    if record:
        yield record, "the file ends before its </DOC>"
    elif stray and not has_documents:
        raise NotTextError("it has no <DOC> tag; if it is not TIPSTER SGML, say what it is with `--input-format`")
    elif stray:
        _warn_of(stray, source)


def _warn_of(stray: Record, source: Source) -> None:
    if _WORD_OUTSIDE_TAGS.search(stray.text()):
        source.warn(f"{stray.place}: text outside any <DOC> was left out")
