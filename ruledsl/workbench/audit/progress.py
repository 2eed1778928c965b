"""Which of the corpus's documents the audit has finished."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Sequence

from ruledsl.workbench.audit.file import Line, digest_of
from ruledsl.workbench.bench import Bench


class Progress:
    """A document is read only if a line may be its own, and then only once."""

    def __init__(self, bench: Bench) -> None:
        self._documents = bench.documents
        self._with_id: defaultdict[str | None, list[int]] = defaultdict(list)
        self._listed = 0
        self._digests: dict[int, bytes] = {}
        self._lock = threading.Lock()

    def finished(self, lines: Sequence[Line]) -> set[int]:
        """Their indexes."""
        with self._lock:
            for index in range(self._listed, count := len(self._documents)):
                self._with_id[str(self._documents.ids[index])].append(index)
            self._listed = count
            states = {(line.id, line.digest): line.is_finished for line in lines}
            ids = {id for id, digest in states if id is not None or digest is not None}
            return {
                index
                for id in (self._with_id if None in ids else ids & self._with_id.keys())
                for index in self._with_id[id]
                if states.get(
                    (id, digest := self._digest(index)), states.get((id, None), states.get((None, digest), False))
                )
            }

    def _digest(self, index: int) -> bytes:
        if index not in self._digests:
            self._digests[index] = digest_of(self._documents[index].text)
        return self._digests[index]
