"""Plain text: the file is one document."""

from collections.abc import Iterator

from ruledsl.documents import Document
from ruledsl.formats.readers.source import Source


def read_text(source: Source) -> Iterator[Document]:
    yield Document(source.id, source.whole_text(), place=source.place)
