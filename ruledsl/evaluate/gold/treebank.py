"""CoNLL-U treebanks as sentences of words, each with its line in the file and its place in the written text."""

from __future__ import annotations

import gzip
import os
from collections.abc import Callable, Iterable, Iterator

import msgspec

from ruledsl.errors import DocumentError

COLUMNS = 10


class Word(msgspec.Struct, gc=False):
    number: str
    text: str
    lemma: str
    pos: str
    tag: str
    features: str
    head: str
    relation: str
    links: str  # the enhanced dependencies
    notes: str
    line: int
    start: int = 0  # in its sentence's text
    end: int = 0
    space: str = ""  # what follows it

    def note(self, name: str) -> str:
        """Its value in the last column, or nothing."""
        return next((it[len(name) + 1 :] for it in self.notes.split("|") if it.startswith(f"{name}=")), "")


class Sentence(msgspec.Struct):
    settings: dict[str, str]  # from the comments before it; `newdoc` and `newpar` have their ids, if any
    nodes: list[Word]  # the words, and the empty nodes among them
    words: list[Word]
    text: str


def open_treebank(path: str | os.PathLike[str]) -> Iterator[Sentence]:
    """From a file in UTF-8, gzipped or not."""
    with (gzip.open if os.fspath(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        yield from read_sentences(enumerate(lines, 1), lambda line, cause: DocumentError(f"{path}:{line}: {cause}"))


def read_sentences(lines: Iterable[tuple[int, str]], fault: Callable[[int, str], Exception]) -> Iterator[Sentence]:
    settings: dict[str, str] = {}
    rows: list[Word] = []
    for number, line in lines:
        if rows and (line.startswith("#") or not line.strip()):
            yield _sentence(settings, rows)
            settings, rows = {}, []
        if line.startswith("#"):
            name, _, value = line[1:].partition("=")
            settings[name.strip().removesuffix(" id")] = value.strip()
        elif line.strip():
            cells = line.strip().split("\t") if "\t" in line else line.split()
            if len(cells) != COLUMNS or not cells[0].replace("-", "", 1).replace(".", "", 1).isdecimal():
                raise fault(number, f"expected a word's number and nine more columns between tabs, in {line[:60]!r}")
            rows.append(Word(*cells, number))  # type: ignore[arg-type, call-arg]
    if rows:
        yield _sentence(settings, rows)


def by_document(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    document: list[Sentence] = []
    for sentence in sentences:
        if document and "newdoc" in sentence.settings:
            yield document
            document = []
        document.append(sentence)
    if document:
        yield document


def _sentence(settings: dict[str, str], rows: list[Word]) -> Sentence:
    """A range, as `3-4`, is one written token that is several words. If they do not spell it, each covers it all."""
    nodes = [row for row in rows if "-" not in row.number]
    words = [node for node in nodes if "." not in node.number]
    ranges = {row.number.partition("-")[0]: row for row in rows if "-" in row.number}
    pieces: list[str] = []
    length, index = 0, 0
    while index < len(words):
        token = ranges.get(words[index].number, words[index])
        first, _, last = token.number.partition("-")
        parts = words[index : index + max(int(last or first) - int(first), 0) + 1]
        is_spelt, start = "".join([part.text for part in parts]) == token.text, length
        for part in parts:
            part.start, part.end = (start, start + len(part.text)) if is_spelt else (length, length + len(token.text))
            start = part.end
        parts[-1].space = "" if "SpaceAfter=No" in token.notes else " "
        pieces += token.text, parts[-1].space
        length += len(token.text) + len(parts[-1].space)
        index += len(parts)
    return Sentence(settings, nodes, words, "".join(pieces[:-1]))
