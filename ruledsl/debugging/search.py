"""Searches documents for the pattern that `search_rules` compiled."""

from __future__ import annotations

from typing import NamedTuple

import msgspec

from ruledsl.debugging.showing import context_of
from ruledsl.debugging.stepping import run_stages
from ruledsl.documents import Document
from ruledsl.engine.document import Document as EngineDocument
from ruledsl.engine.match.actions import Match
from ruledsl.engine.values import Origin, Span
from ruledsl.ruleset import Ruleset


class Piece(msgspec.Struct):
    start: int
    end: int
    text: str


class Hit(msgspec.Struct):
    id: str | int
    line: int
    start: int
    end: int
    text: str
    left: str
    right: str
    captures: dict[str, list[Piece]]


class Search(msgspec.Struct):
    """A task that gives a document's first `most` hits, with `context` characters on each side."""

    rules: Ruleset
    context: int = 40
    most: int | None = None

    def __call__(self, document: Document) -> list[Hit]:
        collector, last = _Collector([]), len(self.rules.program.stages) - 1
        engine = run_stages(self.rules, document, lambda n: collector if n == last else None).evaluator.document
        text, hits = document.text, []
        line, counted_to = 1, 0
        for match in sorted(collector.matches, key=lambda each: (each.first, -each.last))[: self.most]:
            span = engine.span(match.first, match.last)
            line, counted_to = line + text.count("\n", counted_to, span.start), span.start
            around = context_of(text, span.start, span.end, self.context)
            found = engine.text_of(span)
            hits.append(Hit(document.id, line, span.start, span.end, found, *around, _captures(match, engine)))
        return hits


class _Collector(NamedTuple):
    matches: list[Match]

    def matched(self, match: Origin, seconds: float) -> None:
        assert isinstance(match, Match)
        self.matches.append(match)

    def searched(self, rule: str, seconds: float) -> None:
        pass


def _captures(match: Match, document: EngineDocument) -> dict[str, list[Piece]]:
    captures: dict[str, list[Piece]] = {}
    for index, capture in enumerate(match.rule.rule.captures):
        if not capture.members and match.captures.counts[index]:
            spans = [row[index] for row in match.captures.rows([index], document.budget, match.name)]
            captures[capture.name] = [Piece(s.start, s.end, document.text_of(s)) for s in spans if isinstance(s, Span)]
    return captures
