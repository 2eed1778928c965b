"""Turns the pieces that a writer rendered into its output."""

from __future__ import annotations

import io
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from ruledsl.errors import UsageError
from ruledsl.formats.atomic import atomic_output
from ruledsl.formats.writers.base import PackedWriter, Writer
from ruledsl.formats.writers.choice import is_gzipped


def check_file(writer: Writer, path: Path) -> None:
    """Raise `UsageError` if it can be told in advance that `write_file` should not be called."""
    if isinstance(writer, PackedWriter):
        if is_gzipped(path):
            raise UsageError(f"cannot write {path}: this format cannot be gzipped. Leave out `.gz`")
        writer.check(path)


def write_file(writer: Writer, pieces: Iterable[bytes], path: Path) -> None:
    """Completely, or not at all."""
    if isinstance(writer, PackedWriter):
        writer.pack(iter(pieces), path)
        return
    with atomic_output(path) as file, _compressing(file) if is_gzipped(path) else nullcontext(file) as stream:
        write_stream(writer, pieces, stream)


def _compressing(file: BinaryIO) -> BinaryIO:
    """With no name or time in the header, so that the same results give the same bytes."""
    import gzip

    return io.BufferedWriter(gzip.GzipFile("", "wb", 6, file, mtime=0), 1 << 17)


def write_stream(writer: Writer, pieces: Iterable[bytes], stream: BinaryIO, is_live: bool = False) -> None:
    """With `is_live`, each piece is sent at once, since the next may be long in coming."""
    stream.write(writer.head())
    for piece in pieces:
        stream.write(piece)
        if is_live:
            stream.flush()
    stream.write(writer.tail())
    stream.flush()
