"""Runs a `layout` stage: annotates the fields that a learned model finds by their look and place."""

from __future__ import annotations

from importlib import import_module
from typing import Any, final

from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.stage import StageRunner
from ruledsl.engine.values import Origin, Span
from ruledsl.program.layout import Layout


@final
class Mapped(Origin):
    """`reason` says which example the field is like."""

    def __init__(self, name: str, rank: i64, stage: Layout, reason: str) -> None:
        super().__init__(name, rank)
        self.stage = stage
        self.reason = reason


@final
class LayoutRunner(StageRunner):
    def __init__(self, stage: Layout, rank: i64) -> None:
        self.stage = stage
        self._rank = rank
        self._mapper: Any = import_module("ruledsl.layout.mapping").Mapper(stage.model)  # only such rules load it

    def run(self, evaluator: Evaluator) -> None:
        document = evaluator.document
        guesses = self.guesses(document)
        document.add_annotations([span for span in guesses if self.is_sure(span)], set())

    def is_sure(self, guess: Span) -> bool:
        confidence: Any = guess.features["confidence"]
        return bool(confidence >= self.stage.threshold)

    def guesses(self, document: Document) -> list[Span]:
        """Also those below the threshold."""
        names = document.types.names
        objects = [
            (names[type_id], span.start, span.end, span.features)
            for type_id in self.stage.objects
            for span in document.positions_of(type_id).spans
        ]
        type_ids = {names[type_id]: type_id for type_id in self.stage.fields}
        spans: list[Span] = []
        for guess in self._mapper.guesses(document.text, objects):
            if guess.type in type_ids:
                origin = Mapped(f"layout.{guess.type}", self._rank, self.stage, guess.reason)
                features: dict[str, object] = {**guess.features, "confidence": guess.confidence}
                span = document.covering(guess.start, guess.end, type_ids[guess.type], features, origin)
                spans += [] if span is None else [span]
        return spans
