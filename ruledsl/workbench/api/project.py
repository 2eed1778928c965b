"""The project, and its documents."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ruledsl.errors import DocumentError
from ruledsl.version import __version__
from ruledsl.workbench.api import Nothing, endpoint
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.project.filtering import Filters

_PREVIEW = 120
_MOST_MESSAGES = 200
_HEAD_OF_HUGE = 20_000


class Project(msgspec.Struct):
    title: str
    main: str  # the name of the main file
    inputs: list[str]
    gold: list[str]
    audit: str
    documents: int  # so far
    is_complete: bool
    version: str


@endpoint("project")
def project(bench: Bench, ask: Nothing) -> Project:
    """It never waits for the compiler. `run` lists the files."""
    documents = bench.documents
    documents.wait_for(1, seconds=2)
    is_complete = documents.is_complete
    title = Path(bench.rules).name
    audit = str(bench.audit_path)
    return Project(title, bench.session.main, bench.inputs, bench.gold, audit, len(documents), is_complete, __version__)


class AskDocuments(msgspec.Struct):
    query: str = ""  # part of an id or of the text, in any case
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0
    limit: Annotated[int, msgspec.Meta(ge=0, le=1_000)] = 100


class Listed(msgspec.Struct):
    index: int
    id: str | int
    place: str
    preview: str  # the beginning, or where the query is
    characters: int
    shares_id: bool


class Listing(msgspec.Struct):
    items: list[Listed]
    matching: int
    total: int
    is_complete: bool  # if not, more is being read or searched: ask again
    unreadable: list[str]  # messages, of the first few
    unreadable_count: int
    warnings: list[str]


@endpoint("documents")
def documents(bench: Bench, ask: AskDocuments) -> Listing:
    query, store = " ".join(ask.query.split()), bench.documents
    indexes, is_complete = bench.part(Filters).matching(query)
    items = []
    for index in indexes[ask.offset : ask.offset + ask.limit]:
        each = store[index]
        preview = _preview(each.text, query)
        items.append(Listed(index, each.id, each.place, preview, len(each.text), store.is_shared(each.id)))
    unreadable, warnings = store.unreadable[:_MOST_MESSAGES], store.warnings[:_MOST_MESSAGES]
    return Listing(items, len(indexes), len(store), is_complete, unreadable, len(store.unreadable), warnings)


def _preview(text: str, query: str) -> str:
    words = query.casefold().split()
    found = re.search(r"\s+".join(map(re.escape, words)), text.casefold()) if words else None
    # Folding may lengthen the text, as it does `ß`, by about as much before the place as it did here.
    place = 2 * found.start() - len(text[: found.start()].casefold()) if found else 0
    start = max(0, place - _PREVIEW // 4)
    return "…" * (start > 0) + " ".join(text[start : start + _PREVIEW * 4].split())[:_PREVIEW]


class AskDocument(msgspec.Struct):
    index: int


class Shown(msgspec.Struct):
    index: int
    id: str | int
    text: str
    metadata: dict[str, Any]
    place: str
    shares_id: bool
    error: str | None  # it is too long, and `text` is only its beginning


@endpoint("document")
def document(bench: Bench, ask: AskDocument) -> Shown:
    try:
        each, cause = bench.document_to_show(ask.index), None
    except DocumentError as error:
        each, cause = bench.documents[ask.index], str(error)
    text = each.text[:_HEAD_OF_HUGE] if cause else each.text
    metadata = msgspec.to_builtins(dict(each.metadata), enc_hook=str)
    return Shown(ask.index, each.id, text, metadata, each.place, bench.documents.is_shared(each.id), cause)
