"""Finds the texts of gold that comes without them, as answer keys do."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

import msgspec

from ruledsl.documents import Document
from ruledsl.errors import DocumentError, Error, UsageError
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.pairing import Note, by_id, check_quotes, id_key, label_of, moved, some_of, unlisted
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.limits import Limits


def file_of(document: Labelled | Document) -> str:
    return re.sub(r":\d+$", "", document.place)


def with_texts(gold: list[Labelled], documents: Iterable[Document | DocumentError], note: Note) -> list[Labelled]:
    """Where the gold's annotations point into a text of its own, that text stays."""
    readable = []
    for document in documents:
        if isinstance(document, DocumentError):
            raise document
        readable.append(document)
    inputs, keys = by_id(readable, "the input"), set(map(id_key, gold))
    if keys.isdisjoint(inputs):
        has = some_of(readable) if readable else "none"
        raise UsageError(f"the input has none of the gold's ids: the gold has {some_of(gold)}, and the input {has}")
    extra = unlisted(gold, [each for key, each in inputs.items() if key not in keys], "the input", note)
    return [_joined(each, inputs.get(id_key(each))) for each in (*gold, *extra)]


def with_texts_beside(gold: list[Labelled], limits: Limits, note: Note) -> list[Labelled]:
    """From the other files in the gold's folders, by id."""
    lacking = [each for each in gold if each.text is None]
    wanted = set(map(id_key, lacking))
    found: dict[str, Document] = {}
    for document in _beside({file_of(each) for each in lacking}, limits):
        if id_key(document) in wanted and (first := found.setdefault(id_key(document), document)).text != document.text:
            raise UsageError(
                f"{first.place} and {document.place} have different texts for `{document.id}`; choose with `--input`"
            )
    if not found:
        raise UsageError(
            f"the gold has no text for {some_of(lacking)}, and none lies beside it; name them with `--input`"
        )
    files = list(dict.fromkeys(map(file_of, found.values())))
    note(f"the texts are from {files[0]}" + f" and {len(files) - 1:,} more beside the gold" * (len(files) > 1))
    if any(each.omits_empty for each in lacking):
        note("the gold lists only documents that have templates; `--input` lets false hits in the others count")
    return [each if each.text is not None else _joined(each, found.get(id_key(each))) for each in gold]


def _beside(files: set[str], limits: Limits) -> Iterator[Document]:
    for folder in sorted({os.path.dirname(file) for file in files if os.path.isfile(file)}):
        paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder or ".")) if not name.startswith(".")]
        for path in paths:
            if os.path.isfile(path) and path not in files and not path.endswith((".rules", ".rulec", ".muc")):
                try:
                    documents = read_documents(find_inputs([path]), limits, lambda message: None)
                    yield from (each for each in documents if isinstance(each, Document))
                except Error:
                    continue  # most of what lies there is no concern of ours


def _joined(gold: Labelled, document: Document | None) -> Labelled:
    if document is None or (gold.spans is not None and gold.text not in (None, document.text)):
        return gold
    try:
        if (gold.chains or gold.pairs) and gold.text not in (None, document.text):
            gold = moved(gold, document.text, ("the gold", "the input"))
        check_quotes(gold.spans or (), document.text, "the gold")
    except DocumentError as error:
        raise DocumentError(f"{label_of(gold)}: {document.label()} is not its text: {error}") from None
    metadata = {**document.metadata, **gold.metadata}
    zones = list(document.annotations) or (gold.zones if gold.text == document.text else [])
    return msgspec.structs.replace(gold, text=document.text, metadata=metadata, zones=zones)
