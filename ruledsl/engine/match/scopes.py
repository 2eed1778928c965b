"""The stretches of a document in which a phase matches."""

from typing import final

from ruledsl.engine.document import Document
from ruledsl.program.phases import Phase
from ruledsl.text.tokenizer import LINE_GAP, PARAGRAPH_GAP


@final
class Scopes:
    def __init__(self, phase: Phase) -> None:
        self._scope: str | int = phase.scope
        self._gates: list[int] = phase.gates

    def of(self, document: Document) -> list[tuple[int, int]]:
        """The first and last position of each."""
        if not self._gates:
            return self._all(document)
        holders = document.sentences_holding(self._gates)
        return [
            (first, last)
            for first, last in (self._all(document) if holders[-1] else [])
            if holders[document.sentence_of(last - 1) + 1] > holders[document.sentence_of(first)]
        ]

    def _all(self, document: Document) -> list[tuple[int, int]]:
        tokens, scope = document.tokens, self._scope
        if isinstance(scope, int):
            return document.positions_of(scope).extents()
        if scope == "document":
            return [(0, tokens.count)] if tokens.count else []
        if scope == "sentence":
            return document.sentence_extents
        bounds = tokens.boundaries(LINE_GAP if scope == "line" else PARAGRAPH_GAP)
        return [(bounds[index - 1], bounds[index]) for index in range(1, len(bounds))]
