"""A document as the first stage finds it: sentences, tokens and the entries of lists."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from ruledsl.compiler.symbols import SHAPES
from ruledsl.debugging.showing import as_json, table, visible
from ruledsl.documents import Document
from ruledsl.engine.document import Document as EngineDocument
from ruledsl.engine.evaluator import Evaluator
from ruledsl.limits import Limits
from ruledsl.loading import compile
from ruledsl.ruleset import Ruleset
from ruledsl.text.tokenizer import LINE_GAP, NO_GAP, PARAGRAPH_GAP, SPACE_GAP

_GAPS = {NO_GAP: "none", SPACE_GAP: "space", LINE_GAP: "line", PARAGRAPH_GAP: "paragraph"}
_WIDEST_TOKEN = 40


class Entry(msgspec.Struct):
    list: str
    end: int
    text: str
    features: dict[str, object]


class Token(msgspec.Struct):
    start: int
    end: int
    text: str
    folded: str
    gap: str  # what lies before it
    shapes: list[str]
    pos: str
    tag: str
    lemma: str
    entries: list[Entry]  # those that begin here


class TokenView(msgspec.Struct):
    id: str | int
    sentences: list[list[Token]]

    def lines(self) -> Iterator[str]:
        for number, sentence in enumerate(self.sentences):
            yield f"{visible(str(self.id))}, sentence {number}"
            rows = [(str(t.start), str(t.end), t.gap, visible(t.text), t.pos, t.tag, _notes(t)) for t in sentence]
            # A long token would push every other row's notes off the screen.
            aligned = iter(table([row for row in rows if len(row[3]) <= _WIDEST_TOKEN], ">><<<<<"))
            yield from ("  " + (next(aligned) if len(row[3]) <= _WIDEST_TOKEN else "  ".join(row)) for row in rows)


def _notes(token: Token) -> str:
    notes = [" ".join(token.shapes[1:] or token.shapes)]
    notes += [f"read as {as_json(token.folded)}"] * (token.folded != token.text)
    notes += [f"lemma {as_json(token.lemma)}"] * (token.lemma.lower() not in ("", token.folded.lower()))
    for entry in token.entries:
        features = ", ".join(f"{visible(name)} = {as_json(value)}" for name, value in entry.features.items())
        extent = f" {as_json(entry.text)}" * (entry.end > token.end)
        notes.append(f"{entry.list}{features and f'{{{features}}}'}{extent}")
    return "; ".join(notes)


class Tokenizing:
    """A task. Without a ruleset there are no lists, and sentences end where they usually do."""

    def __init__(self, rules: Ruleset | None, limits: Limits) -> None:
        self._shows_lists = rules is not None
        self._rules = rules or compile("phase tokens { rule any: Token -> Seen }", limits=limits)

    def __call__(self, document: Document) -> TokenView:
        with self._rules.running(document) as (runner, arguments):
            evaluator = runner.open(*arguments)
            opened = evaluator.document
            tokens = [_token(evaluator, index) for index in range(opened.tokens.count)]
            if self._shows_lists:
                _add_entries(opened, tokens)
        bounds = opened.sentences
        return TokenView(document.id, [tokens[bounds[n - 1] : bounds[n]] for n in range(1, len(bounds))])


def _token(evaluator: Evaluator, index: int) -> Token:
    document, tokens = evaluator.document, evaluator.document.tokens
    start, end = tokens.starts[index], tokens.ends[index]
    shapes = [name for name, shape in SHAPES.items() if tokens.has_shape(index, shape)]
    span, gap = document.span(index, index + 1), _GAPS[tokens.gaps[index]]
    pos, tag, lemma = (evaluator.text(evaluator.attribute(span, name)) or "" for name in ("pos", "tag", "lemma"))
    return Token(start, end, document.text[start:end], tokens.spelling(index), gap, shapes, pos, tag, lemma, [])


def _add_entries(document: EngineDocument, tokens: list[Token]) -> None:
    for found in document.lists.found:
        for hit in range(len(found.hits.firsts)):
            first, end = tokens[found.hits.firsts[hit]], tokens[found.hits.lasts[hit] - 1].end
            name = document.program.gazetteers[found.list_of(hit)].name
            entry = Entry(name, end, document.text[first.start : end], dict(found.features_of(hit)))
            if entry not in first.entries:
                first.entries.append(entry)
