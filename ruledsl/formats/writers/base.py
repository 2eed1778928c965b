"""What every output format provides.

A document is rendered where it was processed, and only bytes travel from there. So workers share the cost, and an
interrupted run of any format can be continued from the bytes that it had written.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ruledsl.diagnostics import listing
from ruledsl.documents import Document
from ruledsl.program.program import Program
from ruledsl.results import Result


class WriterOptions(NamedTuple):
    table: str | None = None
    keep: tuple[str, ...] = ()  # `text`, and names of metadata

    def kept_in(self, metadata: Mapping[str, object]) -> tuple[str, ...]:
        return tuple(name for name in self.keep if name in metadata)

    def never_kept(self, seen: Container[str]) -> str:
        """A warning if a name to keep is none of those `seen` in a whole run, and so is probably misspelt."""
        names = [name for name in self.keep if name != "text" and name not in seen]
        return f"no document has {listing(names, 'or')} to keep" if names else ""


class Writer(ABC):
    """The output is the head, each document's piece, and the tail. A writer is pickled, and keeps no state."""

    takes: tuple[str, ...] = ()  # the options that mean something to it; if any do, `__init__` is given them too
    needs_text = False

    def __init__(self, program: Program) -> None:
        self.program = program

    def head(self) -> bytes:
        return b""

    @abstractmethod
    def render(self, document: Document, result: Result) -> bytes: ...

    def tail(self) -> bytes:
        return b""

    def left_out(self, result: Result) -> int:
        """How many annotations it cannot show because they overlap others."""
        return 0


class PackedWriter(Writer):
    """The output is no stream, but is made from the pieces once they are all there."""

    def check(self, destination: Path) -> None:
        """Raise `UsageError`, before any work is done, if `pack` would fail or would destroy something."""

    @abstractmethod
    def pack(self, pieces: Iterator[bytes], destination: Path) -> None:
        """Write `destination` completely or not at all, in memory that does not grow with the pieces."""


def batched(pieces: Iterator[bytes], batch_bytes: int = 1 << 18) -> Iterator[list[bytes]]:
    """Those that are not empty. Where a batch ends depends on the pieces alone, and so not on the number of jobs."""
    batch: list[bytes] = []
    size = 0
    for piece in filter(None, pieces):
        batch.append(piece)
        size += len(piece)
        if size >= batch_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
