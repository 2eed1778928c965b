"""Writes results that a program already has."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, BinaryIO, TypeAlias, cast

from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.formats.writers.base import PackedWriter, Writer, WriterOptions
from ruledsl.formats.writers.choice import format_for, split_names, writer_for
from ruledsl.formats.writers.destination import check_file, write_file, write_stream
from ruledsl.program.program import Program
from ruledsl.results import Result

Writable: TypeAlias = Result | tuple[Result, Mapping[str, object]]


def save_results(
    program: Program,
    results: Writable | Iterable[Writable],
    output: str | os.PathLike[str] | IO[Any],
    output_format: str | None,
    table: str | None,
    keep: str | Iterable[str],
) -> None:
    path = Path(output) if isinstance(output, str | os.PathLike) else None
    options = WriterOptions(table, split_names(keep))
    writer = writer_for(output_format or format_for(path), program, options)
    items: Iterable[Any] = [results] if isinstance(results, Result) or _is_pair(results) else results
    pieces = _pieces(writer, items, options)
    if path:
        check_file(writer, path)
        write_file(writer, pieces, path)
    elif isinstance(writer, PackedWriter):
        raise UsageError(f"the format `{output_format}` needs a path, not an open file")
    elif isinstance(output, io.TextIOWrapper):  # its own encoding and line ends would spoil the format
        output.flush()
        write_stream(writer, pieces, output.buffer)
    else:
        write_stream(writer, pieces, cast(BinaryIO, _Decoding(output) if isinstance(output, io.TextIOBase) else output))


class _Decoding:
    def __init__(self, stream: io.TextIOBase) -> None:
        self._stream = stream
        self.flush = stream.flush

    def write(self, piece: bytes) -> None:
        self._stream.write(piece.decode())


def _is_pair(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], Result) and isinstance(item[1], Mapping)


def _pieces(writer: Writer, items: Iterable[Any], options: WriterOptions) -> Iterator[bytes]:
    keep = options.keep
    declared = {template.name for template in writer.program.templates}
    needs_text, metadata_names = writer.needs_text or "text" in keep, [name for name in keep if name != "text"]
    left_out, result = 0, None
    kept: set[str] = set()
    for item in items:
        result, metadata = item if _is_pair(item) else (item, None)
        if not isinstance(result, Result):
            raise UsageError(f"`write` takes results or (result, metadata) pairs, not {type(item).__name__}")
        if metadata is None and metadata_names:
            raise UsageError(f"a result holds no metadata: to keep `{metadata_names[0]}`, give (result, metadata)")
        if result.text is None and needs_text:
            raise UsageError(f"the result for document {result.id} has no text: set its `text`")
        if any(template.type not in declared for template in result.templates):
            raise UsageError(f"the result for document {result.id} has a template that these rules do not declare")
        left_out += writer.left_out(result)
        kept.update(options.kept_in(metadata or {}))
        yield writer.render(Document(result.id, result.text or "", metadata or {}), result)
    if result is not None and (warning := options.never_kept(kept)):
        warnings.warn(warning, stacklevel=2)
    if left_out:
        warnings.warn(f"this format cannot show overlaps, so annotations were left out: {left_out}", stacklevel=2)
