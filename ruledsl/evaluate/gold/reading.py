"""Finds the files of gold, hands each to the reader of its format, and gives answer keys their texts."""

from __future__ import annotations

import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from ruledsl.errors import DocumentError, UsageError, cause_of
from ruledsl.evaluate.gold.brat import read_brat
from ruledsl.evaluate.gold.conll2012 import read_conll2012
from ruledsl.evaluate.gold.conllu import read_conllu
from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.gold.gap import read_gap
from ruledsl.evaluate.gold.inline import read_inline
from ruledsl.evaluate.gold.iob import read_iob
from ruledsl.evaluate.gold.jsonl import read_jsonl
from ruledsl.evaluate.gold.muc import read_muc
from ruledsl.evaluate.gold.muc4 import read_muc4
from ruledsl.evaluate.gold.recognition import extension_of, format_of
from ruledsl.evaluate.gold.semeval import read_semeval
from ruledsl.evaluate.labels import Labelled
from ruledsl.formats.decoding import NotTextError, encoding_of
from ruledsl.formats.inputs import InputFile, find_inputs, read_documents
from ruledsl.formats.opening import Progress, open_input
from ruledsl.formats.readers.source import HEAD_BYTES, Source
from ruledsl.limits import Limits

GOLD_FORMATS = ("jsonl", "inline", "iob", "brat", "muc", "muc4", "conll2012", "conllu", "gap", "semeval")

_READERS = {
    "jsonl": read_jsonl,
    "inline": read_inline,
    "iob": read_iob,
    "muc": read_muc,
    "muc4": read_muc4,
    "conll2012": read_conll2012,
    "conllu": read_conllu,
    "gap": read_gap,
    "semeval": read_semeval,
}
_KEY_FORMATS = ("muc", "muc4")  # which hold no text
_NOT_GOLD = re.compile(r"(readme|licen[cs]e|attribution)(\.\w+)?|.*\.conf", re.IGNORECASE)


def read_gold(
    paths: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    format: str | None = None,
    *,
    types: Collection[str] = (),
    templates: Collection[str] = (),
    limits: Limits | None = None,
    warn: Callable[[str], object] = lambda message: None,
) -> Iterator[Labelled]:
    """The first fault raises `DocumentError`, since a score against part of the gold would mislead.

    `types` and `templates` are the names that the rules declare. They only settle what a file leaves open.
    """
    if format not in (None, *GOLD_FORMATS):
        raise UsageError(f"there is no gold format `{format}`. The formats are {', '.join(GOLD_FORMATS)}")
    arguments = [os.fspath(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    return _Reading(format, types, templates, limits or Limits(), warn).read(_gold_files(arguments))


def _gold_files(arguments: list[str]) -> list[InputFile]:
    """Files that differ only in their extension are one document's text and labels, and so keep its short id."""
    inputs = find_inputs(arguments, keep=(".muc", ".ann"))
    files = {
        file.path: file
        for file in inputs.with_short_ids()
        if file.is_named or not _NOT_GOLD.fullmatch(os.path.basename(file.path))
    }
    if not files:
        raise UsageError(f"there is no gold in {', '.join(arguments)}")
    counts = Counter((file.id, extension_of(file.path)) for file in files.values())
    return [
        file if counts[file.id, extension_of(file.path)] == 1 else file._replace(id=file.place)
        for file in files.values()
    ]


class _Reading:
    def __init__(
        self,
        format: str | None,
        types: Collection[str],
        templates: Collection[str],
        limits: Limits,
        warn: Callable[[str], object],
    ) -> None:
        self._format, self._templates, self._limits, self._warn = format, frozenset(templates), limits, warn
        self._tags = {name.lower() for name in types}
        self._stray_tags: dict[str, str] = {}
        self._seen: set[str] = set()

    def read(self, files: list[InputFile]) -> Iterator[Labelled]:
        listed = {file.path for file in files}
        keys: list[Labelled] = []
        unlabelled: list[InputFile] = []
        for file in files:
            stem, extension = os.path.splitext(file.path)
            if extension == ".txt" and self._format in (None, "brat") and os.path.isfile(stem + ".ann"):
                if stem + ".ann" in listed:
                    continue
                file = file._replace(path=stem + ".ann")
            with self._open(file) as gold:
                format = self._format_of(gold)
                if format is None:
                    unlabelled.append(file)
                elif format in _KEY_FORMATS:
                    keys += _READERS[format](gold)
                else:
                    yield from read_brat(gold, self._brat_text(file)) if format == "brat" else _READERS[format](gold)
        if keys and unlabelled:
            yield from self._with_texts(keys, unlabelled)
        else:
            yield from keys
            yield from self._without_labels(unlabelled)
        for name, place in self._stray_tags.items():
            if name in self._tags:
                raise DocumentError(f"{place}: <{name}> is a label in other files, but here it is not in a pair")

    def _format_of(self, file: GoldFile) -> str | None:
        format = self._format
        if format in (None, "brat", *_KEY_FORMATS):  # the formats whose texts are files of their own
            head = file.source.stream.peek(HEAD_BYTES)
            found = format_of(file.path, head.decode(encoding_of(head), "replace").removeprefix("\ufeff"), self._tags)
            format = found if format in (None, found) else None
            if format is None and self._format is None and self._seen == {"inline"}:
                format = "inline"
        if format:
            self._seen.add(format)
        return format

    def _without_labels(self, files: list[InputFile]) -> Iterator[Labelled]:
        for file in files:
            if "brat" in self._seen:
                self._warn(f"{file.place} has no .ann file, so it is left out")
            elif "inline" in self._seen or self._format in _KEY_FORMATS:
                with self._open(file) as gold:
                    yield from _READERS[self._format or "inline"](gold)
            elif self._format == "brat":
                raise DocumentError(f"{file.place}: there is no .ann file beside it")
            else:
                raise DocumentError(
                    f"{file.place}: found no labels in it; gold is JSONL, inline tags, "
                    "IOB columns between tabs or spaces, brat's .ann files, MUC templates, MUC-4 answer keys, "
                    "CoNLL-2012 brackets, CoNLL-U with `Entity=`, or GAP's table"
                )

    def _with_texts(self, keys: list[Labelled], files: list[InputFile]) -> Iterator[Labelled]:
        by_id: dict[str, list[Labelled]] = {}
        for key in keys:
            by_id.setdefault(str(key.id), []).append(key)
        unkeyed = 0
        for document in read_documents(files, self._limits, self._warn):
            if isinstance(document, DocumentError):
                raise document
            found = by_id.pop(re.sub(r"[\s<>]", "_", str(document.id)), None)
            if found is None and keys[0].omits_empty:
                found = [Labelled(document.id, templates=[], place=document.place, omits_empty=True)]
            unkeyed += found is None
            for key in found or ():
                key.id, key.text = document.id, document.text
                key.metadata, key.zones = dict(document.metadata), list(document.annotations)
                yield key
        if unkeyed:
            self._warn(f"texts that have no answer key are left out: {unkeyed:,}")
        for remaining in by_id.values():
            yield from remaining

    def _brat_text(self, labels: InputFile) -> str:
        path = labels.path.removesuffix(".gz")[: -len(".ann")] + ".txt"
        if not os.path.exists(path):
            raise DocumentError(f"{labels.place}: its text, {os.path.basename(path)}, is not beside it")
        with self._open(labels._replace(path=path)) as file:
            return file.source.whole_text()

    @contextmanager
    def _open(self, file: InputFile) -> Iterator[GoldFile]:
        try:
            with open_input(file.path, Progress()) as stream:
                source = Source(stream, file.id, file.place, self._limits, self._warn)
                yield GoldFile(file.path, source, self._tags, self._stray_tags, self._templates)
        except (NotTextError, OSError, EOFError, UnicodeError, zlib.error) as error:
            cause = cause_of(error) if isinstance(error, OSError) else error
            raise DocumentError(f"cannot read {file.place}: {cause}") from None
