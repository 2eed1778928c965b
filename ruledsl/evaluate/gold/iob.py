"""One token a line with its tag, as in the CoNLL shared tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold.file import GoldFile, LabelError
from ruledsl.evaluate.gold.iob_columns import Columns, checked_row, chunks, fields_of, find_columns, sample_rows
from ruledsl.evaluate.gold.token_text import SENTENCE_BREAK, extents_in, rebuilt
from ruledsl.evaluate.labels import Labelled, LabelledSpan

_NEW_DOCUMENT = re.compile(r"#\s*(?:newdoc(?:[ _]id)?|begin document|doc_id)\b\s*=?(.*)")
_NAMED_START = re.compile(r"-DOCSTART-\s+(?!-X-|[O_-]\s)(\S+)\s+O")  # as `--format conll` writes it
_SETTING = re.compile(r"#\s*(text|sent_id)\s*=(.*)")
_NO_WORD = re.compile(r"\d+[-.]\d+")  # CoNLL-U's ranges and empty nodes
_MOST_SENTENCES_UNMARKED = 200


@dataclass
class _Sentence:
    line: int = 0
    settings: dict[str, str] = field(default_factory=dict)
    tokens: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)


@dataclass
class _Document:
    id: str | None  # None if nothing marks it, and empty if its mark has no id
    line: int
    sentences: list[_Sentence] = field(default_factory=list)


def read_iob(file: GoldFile) -> Iterator[Labelled]:
    lines = [line for _, line in file.lines()]
    rows = sample_rows(lines)
    columns = find_columns(rows) if rows else Columns(0, 1, True)
    if columns is None:
        raise DocumentError(f"{file.source.place}: no column, between tabs or spaces, has tags such as B-PER and O")
    documents = _documents(file, lines, columns)
    ignored = {"O"}
    if any("B-O" in sentence.tags for each in documents for sentence in each.sentences):
        file.source.warn(f"{file.source.place} has B-O, as Universal NER's pre-release has: B-O and OTH are read as O")
        ignored.add("OTH")
    if len(documents) == 1 and documents[0].id is None:
        documents[0].id = file.source.id
        if len(sentences := documents[0].sentences) > _MOST_SENTENCES_UNMARKED:
            documents = [_Document(each.settings.get("sent_id"), each.line, [each]) for each in sentences]
    for number, document in enumerate(documents, 1):
        text, spans = _labelled_text(file, document, columns, ignored)
        yield Labelled(document.id or f"{file.source.id}-{number}", text, spans, place=file.place(document.line))


def _documents(file: GoldFile, lines: list[str], columns: Columns) -> list[_Document]:
    documents = [_Document(None, 1)]
    sentence = _Sentence()
    for number, line in enumerate(lines, 1):
        is_start, is_comment = line.startswith("-DOCSTART-"), columns.is_comment(line)
        if (is_start or not line.strip() or (is_comment and _SETTING.match(line))) and sentence.tokens:
            sentence = _Sentence()
        if is_start:
            named = _NAMED_START.fullmatch(line.strip())
            if named or documents[-1].sentences or not documents[-1].id:
                documents.append(_Document(unquote(named[1]) if named else "", number))
        elif is_comment:
            if mark := _NEW_DOCUMENT.match(line):
                documents.append(_Document(mark[1].strip(), number))
                sentence = _Sentence() if sentence.tokens else sentence
            elif setting := _SETTING.match(line):
                sentence.settings[setting[1]] = setting[2].strip()
        elif line.strip():
            fields = fields_of(line)
            if (columns.token and _NO_WORD.fullmatch(fields[0])) or (number == 1 and columns.is_heading(fields)):
                continue
            try:
                token, tag = checked_row(fields, columns)
            except LabelError as error:
                raise file.fault(number, error) from None
            if token.strip():
                if not sentence.tokens:
                    sentence.line = number
                    documents[-1].sentences.append(sentence)
                sentence.tokens.append(token)
                sentence.tags.append(tag)
    return [each for each in documents if each.sentences or each.id]


def _labelled_text(
    file: GoldFile, document: _Document, columns: Columns, ignored: set[str]
) -> tuple[str, list[LabelledSpan]]:
    texts, spans, offset = [], [], 0
    for sentence in document.sentences:
        text = sentence.settings.get("text", "")
        extents = extents_in(text, sentence.tokens)
        if extents is None:
            if text:
                file.source.warn(f"{file.place(sentence.line)}: the tokens do not spell `# text`, so they replace it")
            text, extents = rebuilt(sentence.tokens)
        for kind, first, last in chunks(sentence.tags, columns.has_prefixes):
            if kind not in ignored:
                spans.append(LabelledSpan(kind, offset + extents[first][0], offset + extents[last][1]))
        texts.append(text)
        offset += len(text) + len(SENTENCE_BREAK)
    return SENTENCE_BREAK.join(texts), spans
