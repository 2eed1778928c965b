"""The stretches of a document in which a phase matches."""

from ruledsl.engine.document import Document
from ruledsl.program.phases import Phase
from ruledsl.text.tokenizer import LINE_GAP, PARAGRAPH_GAP


def scopes_of(phase: Phase, document: Document) -> list[tuple[int, int]]:
    """The first and last position of each."""
    scopes = _all_scopes(phase.scope, document)
    if not phase.gates:
        return scopes
    holders = document.sentences_holding(phase.gates)
    return [
        (first, last)
        for first, last in scopes
        if holders[document.sentence_of(last - 1) + 1] > holders[document.sentence_of(first)]
    ]


def _all_scopes(scope: str | int, document: Document) -> list[tuple[int, int]]:
    tokens = document.tokens
    if isinstance(scope, int):
        return list({(span.first, span.last): None for span in document.positions_of(scope).spans})
    if scope == "document":
        return [(0, tokens.count)] if tokens.count else []
    if scope == "sentence":
        return document.sentence_extents
    bounds = tokens.boundaries(LINE_GAP if scope == "line" else PARAGRAPH_GAP)
    return [(bounds[index - 1], bounds[index]) for index in range(1, len(bounds))]
