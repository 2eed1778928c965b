"""The input formats, and how a file's format is recognised."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple, TypeAlias

from ruledsl.errors import UsageError
from ruledsl.formats.readers.fields import begins_with_header
from ruledsl.formats.readers.source import Reader, as_characters
from ruledsl.formats.workbooks import EXTENSIONS as WORKBOOK_EXTENSIONS

# Tests the file's first 256 KB, unzipped and without a BOM, one character to a byte (or to a UTF-16 unit).
Signature: TypeAlias = Callable[[str], object]


class Format(NamedTuple):
    reader: str  # "module:function" in this package, imported only when a file needs it
    extensions: tuple[str, ...] = ()
    proof: Signature | None = None  # decides, whatever the file is called
    hint: Signature | None = None  # decides if the extension is none of any format's


def _begins(pattern: str) -> Signature:
    return re.compile(pattern).match


_WORKBOOK = r"(?s)PK\x03\x04(.{26}mimetypeapplication/vnd.oasis.opendocument.spreadsheet|(.*?PK\x03\x04)??.{26}xl/)"

# Of two signatures that fit, the earlier wins.
FORMATS = {
    "text": Format("text:read_text", (".txt", ".text", ".md")),
    "jsonl": Format("jsonl:read_json", (".jsonl", ".ndjson"), hint=_begins(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')),
    "json": Format("jsonl:read_json", (".json",)),
    "csv": Format("delimited:read_csv", (".csv",), hint=begins_with_header),
    "tsv": Format("delimited:read_tsv", (".tsv", ".tab")),
    "parquet": Format("parquet:read_parquet", (".parquet", ".pq"), proof=_begins(r"PAR1[\x00\x15]")),
    "pdf": Format("pdf:read_pdf", (".pdf",), proof=_begins(r"\s*%PDF-\d\.\d[ \t]*[\r\n%]")),
    "word": Format(
        "word:read_word",
        (".docx", ".docm", ".dotx", ".doc"),
        proof=_begins(r"(?s)(?=PK\x03\x04).*?PK\x03\x04.{26}word/"),
    ),
    "html": Format(
        "html:read_html",
        (".html", ".htm", ".xhtml"),
        proof=_begins(r"(?i)\s*+(<\?xml[^<>]*>\s*+|<!--[^<>]*>\s*+){0,9}<(!doctype\s+html|html[\s>])"),
        hint=_begins(r"(?i)\s*<(head|body|meta|title|div|p|h1|table|article)[\s>]"),
    ),
    "mbox": Format(
        "email:read_mbox", (".mbox", ".mbx"), proof=_begins(r"From \S+ .{0,80}\d:\d\d.{0,30}\d{4}.*[\r\n][\w-]+:")
    ),
    "email": Format(
        "email:read_email",
        (".eml",),
        # Headers alone, up to a blank line.
        hint=_begins(
            r"(?i)(?=(?:.+\n)*?From:)(?=(?:.+\n)*?(Message-ID|MIME-Version|Received|Content-Type|Date):)"
            r"[\w-]+:.*\n(?:(?:[\w-]+:|[ \t]).*\n)++\r?\n"
        ),
    ),
    "sgml": Format(
        "sgml:read_sgml",
        (".sgml", ".sgm"),
        proof=_begins(r"(?i)\s*(<(?!html|!doctype html|body)[^<>]*>\s*){0,5}<DOC(\s[^<>]*)?>\s*<"),
        hint=_begins(r"(?ms).{0,2000}?^<DOC[\s>]"),
    ),
    "muc": Format("muc:read_muc", proof=_begins(r"\s*[A-Z][A-Z0-9]*-MUC\d-\d+[ \t]*(\(.*\)[ \t]*)?[\r\n]")),
    "excel": Format("excel:read_excel", WORKBOOK_EXTENSIONS, proof=_begins(_WORKBOOK)),
}


def format_of(path: str, head: bytes, otherwise: str = "text") -> str:
    start = as_characters(head)
    for name, each in FORMATS.items():
        if each.proof and each.proof(start):
            return name
    extension = os.path.splitext(path.lower().removesuffix(".gz"))[1]
    for name, each in FORMATS.items():
        if extension in each.extensions:
            return name
    return next((name for name, each in FORMATS.items() if each.hint and each.hint(start)), otherwise)


def check_format(name: str | None) -> None:
    if name is not None and name not in FORMATS:
        raise UsageError(f"there is no input format `{name}`. The formats are {', '.join(FORMATS)}")


def reader_for(name: str) -> Reader:
    reader: Reader = resolve_name(f"{__package__}.{FORMATS[name].reader}")
    return reader
