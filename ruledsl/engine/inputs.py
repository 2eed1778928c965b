"""Takes in the annotations that come with a document."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import as_scalar
from ruledsl.engine.values import INPUT_ORIGIN, Span
from ruledsl.errors import DocumentError
from ruledsl.program.program import Program

_OTHER: Final = -1


@final
class Inputs:
    def __init__(self, program: Program) -> None:
        self.types: dict[str, int] = {each.name: number for number, each in enumerate(program.types) if each.is_input}
        self._by_lower_case = {name.lower(): name for name in reversed(list(self.types))}
        self._token: i64 = self.types.get("Token", _OTHER)

    def add(self, supplied: list[Any], document: Document) -> None:
        """Each has `type`, `start`, `end` and its own `features`. A model's other types are no concern of the rules.

        What is supplied as a `Token` is no annotation: it gives its features to the tokens that it touches.
        """
        annotations: list[Span] = []
        known, length = self.types.copy(), len(document.text)
        for number, each in enumerate(supplied, 1):
            name: str = each.type
            found = known.get(name)
            if found is None:
                if twin := self._by_lower_case.get(name.lower()):
                    raise DocumentError(f"annotation {number} is a `{name}`, but the rules declare `input {twin}`")
                found = known[name] = _OTHER
            if found == _OTHER:
                continue
            start: int = each.start
            end: int = each.end
            if not 0 <= start < end <= length:
                raise DocumentError(f"annotation {number}, from {start} to {end}, is no part of {length} characters")
            span = document.covering(start, end, found, _scalars(each.features), INPUT_ORIGIN)
            if span is not None and span.type_id != self._token:
                annotations.append(span)
            elif span is not None:
                for token in range(span.first, span.last):
                    document.token_features.setdefault(token, span.features)
        document.add_annotations(annotations, set())


def _scalars(features: dict[str, object]) -> dict[str, object]:
    for value in features.values():
        if not isinstance(value, (str, int)):
            scalars = {name: as_scalar(each) for name, each in features.items()}
            return {name: each for name, each in scalars.items() if each is not None}
    return features
