"""One token a line, with coreference brackets in the last column: CoNLL-2011 and 2012, OntoGUM, LitBank."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ruledsl.evaluate.gold.chains import Brackets
from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.gold.token_text import SENTENCE_BREAK, rebuilt
from ruledsl.evaluate.labels import Extent, Labelled

_NO_WORD = "_"  # stands for each token of a file that has no column of words

_BEGIN = re.compile(r"#\s*begin document\b\s*(?:\((.*)\)|([^;]*));?(?:\s*part\s+(\d+))?", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b", re.IGNORECASE)
_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
_CELL = re.compile(r"[-_]|(?:(?:\(\d++\)?|\d++\))\|?)++")
_STOPS = {"/.": ".", "/?": "?", "/-": "-"}  # as OntoNotes writes them in speech

_Row = tuple[int, list[str]]  # a line's number, and its cells; none between sentences


def is_bracketed(head: str) -> bool:
    """Whether a file begins as one of this format does."""
    lines = head.splitlines()
    rows = [cells for line in lines[:-1] or lines if not line.startswith("#") and (cells := _cells(line))]
    lasts = [cells[-1] for cells in rows if len(cells) > 1 and _CELL.fullmatch(cells[-1])]
    is_marked = any(map(_BEGIN.match, lines)) or any("(" in cell for cell in lasts)
    return is_marked and 2 * len(lasts) > len(rows)


def read_conll2012(file: GoldFile) -> Iterator[Labelled]:
    documents = list(_documents(file))
    for number, (name, line, rows) in enumerate(documents, 1):
        default = file.source.id if len(documents) == 1 else f"{file.source.id}-{number}"
        yield _labelled(file, name or default, line, rows)


def has_no_words(document: Labelled) -> bool:
    return bool(document.tokens) and set((document.text or "").split()) == {_NO_WORD}


def _cells(line: str) -> list[str]:
    """LitBank leaves the last of its many columns empty where others write a dash."""
    if "\t" not in line.strip():
        return line.split()
    cells = [cell.strip() for cell in line.strip().split("\t")]
    return cells if _CELL.fullmatch(cells[-1]) or not line.rstrip(" ").endswith("\t") else [*cells, "-"]


def _documents(file: GoldFile) -> Iterator[tuple[str, int, list[_Row]]]:
    name, first, is_begun = "", 1, False
    rows: list[_Row] = []
    for number, line in file.lines():
        begin = _BEGIN.match(line)
        if begin or _END.match(line):
            if is_begun or any(cells for _, cells in rows):
                yield name, first, rows
            name, first, is_begun, rows = _name_in(begin) if begin else "", number, bool(begin), []
        elif not line.startswith("#") or ("\t" in line and _CELL.fullmatch(_cells(line)[-1])):
            rows.append((number, _cells(line)))
    if is_begun or any(cells for _, cells in rows):
        yield name, first, rows


def _name_in(begin: re.Match[str]) -> str:
    name, part = (begin[1] or begin[2] or "").strip(), (begin[3] or "").lstrip("0")
    return f"{name}-part-{part}" if name and part else name


def _word_column(rows: list[list[str]]) -> int | None:
    """The one after the tokens' numbers. Two columns are a word, or only the document's name, and the brackets."""
    width = min(map(len, rows), default=0)
    for column in (2, 0, 1):
        if column + 2 < width and all(cells[column].isdigit() for cells in rows):
            return column + 1
    is_numbered = all(cells[0].isdigit() for cells in rows)
    return None if is_numbered or (len(rows) > 1 and len({cells[0] for cells in rows}) == 1) else 0


def _labelled(file: GoldFile, name: str, line: int, rows: list[_Row]) -> Labelled:
    brackets, count = Brackets(file), 0
    for number, cells in rows:
        if not cells:
            continue
        if len(cells) < 2 or not _CELL.fullmatch(cells[-1]):
            raise file.fault(
                number, f"expected brackets such as `(1`, `1)` or `(1)|(2`, or `-`, in the last column: `{cells[-1]}`"
            )
        for opens, chain, closes in _BRACKET.findall(cells[-1]):
            if opens:
                brackets.open(chain, count, number)
            if closes:
                brackets.close(chain, count + 1, number)
        count += 1
    column = _word_column([cells for _, cells in rows if cells])
    sentences: list[list[str]] = [[]]
    for _, cells in rows:
        if cells:
            sentences[-1].append(_NO_WORD if column is None else _STOPS.get(cells[column], cells[column] or _NO_WORD))
        else:
            sentences.append([])
    text, tokens = _written(filter(None, sentences))
    return Labelled(name, text, place=file.place(line), chains=brackets.chains(tokens), tokens=tokens)


def _written(sentences: Iterable[list[str]]) -> tuple[str, list[Extent]]:
    texts, tokens, offset = [], [], 0
    for words in sentences:
        text, extents = rebuilt(words, joins_hyphens=True)
        texts.append(text)
        tokens += [(offset + start, offset + end) for start, end in extents]
        offset += len(text) + len(SENTENCE_BREAK)
    return SENTENCE_BREAK.join(texts), tokens
