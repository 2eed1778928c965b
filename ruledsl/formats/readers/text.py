"""Plain text: the file is one document."""

import re
from collections.abc import Iterator

from ruledsl.documents import Document
from ruledsl.formats.decoding import NotTextError
from ruledsl.formats.readers.muc import as_message
from ruledsl.formats.readers.source import HEAD_BYTES, Source

# What no reader takes ends up here.
_OTHER_FORMATS = {
    re.compile(rb"\{\\rtf\d"): "it is RTF; save it as .docx or as plain text",
    re.compile(rb"PK\x03\x04"): "it is a zip archive, and neither a Word file nor a workbook; unpack it first",
    re.compile(rb"(?s).{257}ustar(?:\0|  \0)"): "it is a tar archive; unpack it first",
    re.compile(rb"BZh\d1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd"): "it is compressed, but not by gzip; unpack it first",
}


def read_text(source: Source) -> Iterator[Document]:
    if not source.options.format:
        head = source.stream.peek(HEAD_BYTES)
        for signature, cause in _OTHER_FORMATS.items():
            if signature.match(head):
                raise NotTextError(cause)
    yield as_message(Document(source.id, source.whole_text(), place=source.place))
