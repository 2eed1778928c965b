"""The documents of the inputs, by index. They are read once, in the background, into a file that has no name."""

from __future__ import annotations

import pickle
import tempfile
import threading
from array import array
from collections.abc import Iterator
from typing import cast

from ruledsl.documents import Document
from ruledsl.errors import DocumentError, Error, UsageError
from ruledsl.formats.inputs import InputOptions, Inputs, read_documents
from ruledsl.limits import Limits


class Documents:
    """Those that could not be read have no index, and are in `unreadable`. Threads may share it."""

    def __init__(self, inputs: Inputs, limits: Limits, options: InputOptions) -> None:
        self.inputs, self.options = inputs, options
        self.ids: list[str | int] = []
        self.unreadable: list[str] = []
        self.warnings: list[str] = []
        self.is_complete = False
        self.failure: Error | None = None  # what ended the reading early
        self._first_with_id: dict[str, int] = {}
        self._shared_ids: set[str] = set()
        self._ends = array("q", [0])
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._changed = threading.Condition()
        self._is_closed = False
        threading.Thread(target=self._read, args=(limits,), daemon=True).start()

    def __len__(self) -> int:
        """Of those read so far."""
        return len(self.ids)

    def __getitem__(self, index: int) -> Document:
        """Waits if it has not been read yet."""
        if index < 0 or not self.wait_for(index + 1):
            raise UsageError(f"there is no document {index}: there are {len(self):,}, and the first is 0")
        with self._changed:
            self._spool.seek(self._ends[index])
            data = self._spool.read(self._ends[index + 1] - self._ends[index])
        return cast("Document", pickle.loads(data))  # only this process can write the file

    def __iter__(self) -> Iterator[Document]:
        """All of them in the order of their indexes, waiting for each."""
        index = 0
        while self.wait_for(index + 1):
            yield self[index]
            index += 1

    def index_of(self, id: str | int) -> int | None:
        """The first with this id, of those read so far."""
        return self._first_with_id.get(str(id))

    def is_shared(self, id: str | int) -> bool:
        """Whether several documents have this id."""
        return str(id) in self._shared_ids

    def wait_for(self, count: int | None = None, seconds: float | None = None) -> bool:
        """Waits until so many have been read, or all. Gives whether there are so many."""
        with self._changed:
            self._changed.wait_for(lambda: self.is_complete or (count is not None and len(self) >= count), seconds)
            return self.is_complete if count is None else len(self) >= count

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._spool.close()

    def _read(self, limits: Limits) -> None:
        try:
            for item in read_documents(self.inputs, limits, self.warnings.append, self.options):
                with self._changed:
                    if self._is_closed:
                        return
                    if isinstance(item, DocumentError):
                        self.unreadable.append(str(item))
                    else:
                        self._add(item)
                        self._changed.notify_all()
        except (Error, OSError) as error:
            self.failure = error if isinstance(error, Error) else UsageError(f"cannot keep the documents: {error}")
            self.unreadable.append(str(self.failure))
        finally:
            with self._changed:
                self.is_complete = True
                self._changed.notify_all()

    def _add(self, document: Document) -> None:
        if self._spool.tell() != self._ends[-1]:
            self._spool.seek(self._ends[-1])
        self._ends.append(self._ends[-1] + self._spool.write(pickle.dumps(document)))
        if self._first_with_id.setdefault(str(document.id), len(self)) != len(self):
            self._shared_ids.add(str(document.id))
        self.ids.append(document.id)
