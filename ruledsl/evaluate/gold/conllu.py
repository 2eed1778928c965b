"""CoNLL-U with `Entity=` brackets in its last column, as in CorefUD and GUM."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold.chains import Brackets
from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.gold.token_text import SENTENCE_BREAK
from ruledsl.evaluate.gold.treebank import Sentence, by_document, read_sentences
from ruledsl.evaluate.labels import Extent, Labelled

HAS_ENTITIES = re.compile(r"^(?:# ?global\.Entity\b|\d+(?:[\t ]+\S+){8}[\t ]+(?:\S*\|)?Entity=\()", re.MULTILINE)

_BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")


def read_conllu(file: GoldFile) -> Iterator[Labelled]:
    documents = list(by_document(read_sentences(file.lines(), file.fault)))
    sentences = [sentence for document in documents for sentence in document]
    declared = next((each.settings["global.Entity"] for each in sentences if "global.Entity" in each.settings), "")
    if not declared and not any(word.note("Entity") for each in sentences for word in each.nodes):
        raise DocumentError(f"{file.source.place}: no word has `Entity=` in its last column, so it has no chains")
    id_field = next((number for number, name in enumerate(declared.split("-")) if name in ("eid", "GRP")), 0)
    for number, document in enumerate(documents, 1):
        default = file.source.id if len(documents) == 1 else f"{file.source.id}-{number}"
        text, tokens = _written(document)
        yield Labelled(
            document[0].settings.get("newdoc") or default,
            text,
            place=file.place(document[0].nodes[0].line if document[0].nodes else 1),
            chains=_brackets(file, document, id_field).chains(tokens),
            tokens=tokens,
        )


def _written(sentences: list[Sentence]) -> tuple[str, list[Extent]]:
    """As it was before it was tokenized. A paragraph starts where one is marked, or where the speaker changes."""
    pieces: list[str] = []
    tokens: list[Extent] = []
    length, gap, speaker = 0, "", None
    for sentence in [each for each in sentences if each.words]:
        if tokens and ("newpar" in sentence.settings or sentence.settings.get("speaker") != speaker):
            gap = SENTENCE_BREAK
        length += len(gap)
        pieces += gap, sentence.text
        tokens += [(length + word.start, length + word.end) for word in sentence.words]
        length += len(sentence.text)
        gap, speaker = sentence.words[-1].space, sentence.settings.get("speaker")
    return "".join(pieces), tokens


def _brackets(file: GoldFile, sentences: list[Sentence], id_field: int) -> Brackets:
    brackets, count = Brackets(file), 0
    for node in [node for sentence in sentences for node in sentence.nodes]:
        first, count = count, count + ("." not in node.number)
        for opens, label, closes in _BRACKET.findall(node.note("Entity")):
            fields = label.split("-")
            name = fields[id_field] if id_field < len(fields) else fields[0]
            if opens:
                brackets.open(name, first, node.line)
            if closes:
                brackets.close(name, count, node.line)
            if not opens and not closes:
                raise file.fault(node.line, f"expected brackets such as `(e1-person` or `e1)`, not `Entity={label}`")
    return brackets
