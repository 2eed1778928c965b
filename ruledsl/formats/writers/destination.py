"""Turns the pieces that a writer rendered into its output."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from ruledsl.formats.atomic import atomic_output
from ruledsl.formats.writers.base import PackedWriter, Writer


def write_file(writer: Writer, pieces: Iterable[bytes], path: Path) -> None:
    """Completely, or not at all."""
    if isinstance(writer, PackedWriter):
        writer.pack(iter(pieces), path)
        return
    with atomic_output(path) as stream:
        write_stream(writer, pieces, stream)


def write_stream(writer: Writer, pieces: Iterable[bytes], stream: BinaryIO, is_live: bool = False) -> None:
    """With `is_live`, each piece is sent at once, since the next may be long in coming."""
    stream.write(writer.head())
    for piece in pieces:
        stream.write(piece)
        if is_live:
            stream.flush()
    stream.write(writer.tail())
    stream.flush()
