"""Puts the values of one document into the words of the rules."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from ruledsl.compiler.symbols import SHAPES
from ruledsl.debugging.showing import as_json, context_of, shortened
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.templates.slots import held_values
from ruledsl.engine.values import Fact, Span, Template
from ruledsl.explain.data import Excerpt
from ruledsl.program import expressions as code
from ruledsl.text.folding import collapse

_CONTEXT = 30
_LONGEST_QUOTE = 80


def quoted(text: str) -> str:
    return as_json(shortened(collapse(text), _LONGEST_QUOTE))


_SHAPE_NAMES = {shape: name for name, shape in SHAPES.items()}


class Wording:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.document = evaluator.document
        self.program = evaluator.document.program
        self.template_ids: dict[Template, str] = {}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.document.text))]

    def excerpt(self, span: Span | None) -> Excerpt | None:
        return None if span is None else self.stretch(span.start, span.end)

    def stretch(self, start: int, end: int) -> Excerpt:
        text, line = self.document.text, bisect_right(self._line_starts, start)
        column = start - self._line_starts[line - 1] + 1
        return Excerpt(start, end, line, column, text[start:end], *context_of(text, start, end, _CONTEXT))

    def placed(self, span: Span) -> str:
        at = self.stretch(span.start, span.end)
        return f"{quoted(at.text)} at {at.line}:{at.column}"

    def between(self, first: int, last: int) -> Excerpt | None:
        return self.excerpt(self.document.span(first, last)) if first < last else None

    def tokens(self, first: int, last: int) -> str:
        return quoted(self.document.text_of(self.document.span(first, last)))

    def value(self, value: object) -> str:
        if isinstance(value, Template):
            return self.template_ids.get(value) or f"{self.program.templates[value.type_id].name}{{...}}"
        plain = self.document.plain(value)
        return "absent" if plain is None else quoted(plain) if isinstance(plain, str) else as_json(plain)

    def annotation(self, span: Span) -> str:
        return f"{self.program.types[span.type_id].name}{self.features(span)} {self.tokens(span.first, span.last)}"

    def features(self, span: Span) -> str:
        listed = ", ".join(
            f"{name} = {self.value(self.document.written(each))}" for name, each in span.features.items()
        )
        return listed and f"{{{listed}}}"

    def fact(self, fact: Fact) -> str:
        return self.row(fact.relation, fact.values)

    def row(self, relation: int, values: Sequence[object]) -> str:
        return f"{self.program.relations[relation].name}({', '.join(map(self.value, values))})"

    def template(self, template: Template, slots: list[list[object]] | None = None) -> str:
        """With `slots`, as it was when it had those."""
        declared = self.program.templates[template.type_id]
        fills = [
            f"{slot.name} = {self.fill(template, index, value)}"
            for index, slot in enumerate(declared.slots)
            for value in (slots[index] if slots else held_values(template.slots[index]))
        ]
        return f"{declared.name}{{{', '.join(fills)}}}"

    def fill(self, template: Template, index: int, value: object) -> str:
        plain = self.document.plain(value)
        is_choice = self.program.templates[template.type_id].slots[index].kind == "choice"
        return plain if is_choice and isinstance(plain, str) and plain.isidentifier() else self.value(value)

    def values_in(self, test: code.Expression, row: list[object], names: Sequence[str]) -> dict[str, str]:
        """What each name, attribute and call in a test came to."""
        parts = list(code.walk(test))
        owners = {id(part.target) for part in parts if isinstance(part, code.Attribute)}
        spelled = [(self._spelling(part, names), part) for part in parts if id(part) not in owners]
        return {
            name: self.value(self.evaluator.value(part, row))
            for name, part in spelled
            if name and not isinstance(part, code.Constant)
        }

    def _spelling(self, part: code.Expression, names: Sequence[str]) -> str:
        """Empty for a test, and for a variable of the compiler's own."""
        match part:
            case code.Variable():
                return names[part.index]
            case code.Constant():
                return as_json(part.value)
            case code.Attribute():
                return f"{self._spelling(part.target, names)}.{part.name}".removeprefix(".")
            case code.Located():
                kind = _SHAPE_NAMES[part.type] if part.is_shape else self.program.types[part.type].name
                words = [self._spelling(part.target, names), part.relation, *[kind] * (part.relation != "box of")]
                return f"({' '.join(words if part.relation == 'as' else reversed(words))})"
            case code.Metadata():
                return f"document.{part.name}"
            case code.CaptureCount():
                return f"count({names[part.capture]})"
            case code.Call():
                return f"{part.name}({', '.join(self._spelling(each, names) or '...' for each in part.arguments)})"
            case code.Arithmetic():
                sides = [
                    (self._spelling(side, names), isinstance(side, code.Arithmetic)) for side in (part.left, part.right)
                ]
                return f" {part.operator} ".join(f"({text})" if is_nested else text for text, is_nested in sides)
        return ""
