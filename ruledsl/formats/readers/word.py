"""Word documents (.docx): the file's checks and parts. `word_text` writes what they hold."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from ruledsl.documents import Document
from ruledsl.extras import import_extra
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.source import Source
from ruledsl.formats.readers.word_text import WordWriter, name_of
from ruledsl.formats.readers.zones import ZonedText

_OLE = b"\xd0\xcf\x11\xe0"  # the container of .doc files, and of encrypted .docx files
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_SMALL_BYTES = 20_000_000  # unpacked; Word's own styles and settings come to far less
_MOST_COMPRESSION = 100  # real documents are near 10
_SIDE_PARTS = {"footnotes": "footnote", "endnotes": "footnote", "header": "header", "footer": "footer"}


def read_word(source: Source) -> Iterator[Document]:
    if source.stream.peek(4).startswith(_OLE):
        if _ENCRYPTED in source.whole_bytes():
            raise NotTextError("it is protected by a password; save a copy without one")
        raise NotTextError("it is in Word's old .doc format; save it as .docx")
    if source.stream.peek(5).startswith(b"{\\rtf"):
        raise NotTextError("it is in Rich Text Format; save it as .docx")
    package = import_extra("docx.package", "word", "reading Word")
    try:
        with source.seekable() as file:
            _check_size(file, source)
            document = _document(package.Package.open(file), source)
    except NotTextError:
        raise
    # SyntaxError is lxml's, and RuntimeError the zip module's for an encrypted member.
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, RuntimeError, OSError):
        raise NotTextError("it is damaged, or is not a Word document") from None
    yield document


def _check_size(file: IO[bytes], source: Source) -> None:
    """The zip module unpacks no more of a member than the size that it declares."""
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    unpacked, packed = sum(each.file_size for each in members), sum(each.compress_size for each in members)
    if unpacked > _SMALL_BYTES and (unpacked > source.most_bytes or unpacked > _MOST_COMPRESSION * packed):
        if unpacked > source.most_bytes:
            raise NotTextError(f"it unpacks to {unpacked:,} bytes, so {source.too_long()}")
        raise NotTextError(f"it unpacks to {unpacked // max(packed, 1):,} times its size, which no real document does")


def _document(package: Any, source: Source) -> Document:
    main = next((part for kind, part in _related(package) if kind == "officeDocument"), None)
    if main is None or name_of(root := _xml(main)) != "document":
        raise NotTextError("it is a zip file, but not a Word document")
    parts = list(_related(main))
    text = ZonedText()
    writer = WordWriter(text, next((_xml(part) for kind, part in parts if kind == "styles"), ()))
    writer.write_body(root)
    for wanted, zone in _SIDE_PARTS.items():
        for side in (_xml(part) for kind, part in parts if kind == wanted):
            writer.write_side_part(side, zone)
    if any(kind == "aFChunk" for kind, _ in parts):
        source.warn(f"{source.place}: a document embedded in it was left out; saving it in Word merges the two")
    properties = next((_xml(part) for kind, part in _related(package) if kind == "core-properties"), ())
    given = {name_of(each): each.text for each in properties}
    metadata = {"title": given.get("title"), "author": given.get("creator"), "created": given.get("created")}
    return text.document(source.id, source.place, metadata)


def _related(owner: Any) -> Iterator[tuple[str, Any]]:
    """By the last word of the relationship, which the strict and the transitional format share."""
    for link in owner.rels.values():
        if not link.is_external:
            yield link.reltype.rpartition("/")[2], link.target_part


def _xml(part: Any) -> Any:
    if hasattr(part, "element"):
        return part.element
    return import_extra("docx.oxml", "word", "reading Word").parse_xml(part.blob)
