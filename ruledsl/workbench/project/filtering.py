"""Finds the documents whose id or text has a piece of text. A long search goes on from one request to the next."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from ruledsl.documents import Document
from ruledsl.workbench.bench import Bench

_SECONDS_A_REQUEST = 0.25
_BATCH = 50
_MOST_REMEMBERED = 8


@dataclass
class _Search:
    found: list[int] = field(default_factory=list)
    searched: int = 0


class Filters:
    def __init__(self, bench: Bench) -> None:
        self._documents = bench.documents
        self._searches: dict[str, _Search] = {}
        self._lock = threading.Lock()

    def matching(self, query: str) -> tuple[Sequence[int], bool]:
        """The indexes found so far, and whether those are all."""
        documents, query = self._documents, query.casefold()
        is_read = documents.is_complete
        if not query:
            return range(len(documents)), is_read
        deadline = time.monotonic() + _SECONDS_A_REQUEST
        with self._lock:
            search = self._searches[query] = self._searches.pop(query, _Search())
            if len(self._searches) > _MOST_REMEMBERED:
                del self._searches[next(iter(self._searches))]
            words = query.split()
            while batch := range(search.searched, min(search.searched + _BATCH, len(documents))):
                search.found += [index for index in batch if _has(documents[index], query, words)]
                search.searched = batch.stop
                if time.monotonic() > deadline:
                    break
            return search.found.copy(), is_read and search.searched == len(documents)


def _has(document: Document, query: str, words: list[str]) -> bool:
    """A space in the query stands for any white space."""
    text = document.text.casefold()
    if query in text or query in str(document.id).casefold():
        return True
    return len(words) > 1 and all(word in text for word in words) and query in " ".join(text.split())
