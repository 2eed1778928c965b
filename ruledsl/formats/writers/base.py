"""What every output format provides.

A document is rendered where it was processed, and only bytes travel from there. So workers share the cost, and an
interrupted run of any format can be continued from the bytes that it had written.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from ruledsl.documents import Document
from ruledsl.program.program import Program
from ruledsl.results import Result


class Writer(ABC):
    """The output is the head, each document's piece, and the tail. A writer is pickled, and keeps no state."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def head(self) -> bytes:
        return b""

    @abstractmethod
    def render(self, document: Document, result: Result) -> bytes: ...

    def tail(self) -> bytes:
        return b""


class PackedWriter(Writer):
    """The output is no stream, but is made from the pieces once they are all there."""

    makes_folder = False

    def check(self, destination: Path) -> None:
        """Raise `UsageError`, before any work is done, if `pack` would fail or would destroy something."""

    @abstractmethod
    def pack(self, pieces: Iterator[bytes], destination: Path) -> None:
        """Write `destination` completely or not at all, in memory that does not grow with the pieces."""
