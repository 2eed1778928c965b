"""Evaluates expressions. Anything computed from an absent value is absent, and a test of one fails."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine import operations as kinds
from ruledsl.engine.document import Document
from ruledsl.engine.operations import Operation, Operations
from ruledsl.engine.regex_arguments import regex_argument
from ruledsl.engine.templates.slots import first_value
from ruledsl.engine.values import TEXT_ORIGIN, UNTYPED, Sourced, Span, Template, evidence_of, scalar_of
from ruledsl.errors import DocumentError
from ruledsl.functions import BUILTINS
from ruledsl.program.expressions import TOKEN_FEATURES, Expression
from ruledsl.text.folding import collapse, fold, join_key, number_value, tidy_number

_LARGEST_EXACT: Final = 10**18
_CHARACTERS_A_STEP: Final = 2
_MOST_RESULTS: Final = 15_000
_LONGEST_KEPT: Final = 60


@final
class Evaluator:
    def __init__(
        self, document: Document, functions: Mapping[str, Callable[..., object]], operations: Operations
    ) -> None:
        self.operations = operations
        self.document = document
        self.culprit = ""  # the rule or clause at work, for messages
        self.in_clause = False  # there, text is equal as it joins
        self.capture_counts = vec[i64]()
        self._functions = functions
        self._evidence: Span | None = None

    def holds(self, expression: Expression, bindings: list[object]) -> bool:
        return self.is_true(self.operations.of(expression), bindings)

    def value(self, expression: Expression, bindings: list[object]) -> object:
        return self.run(self.operations.of(expression), bindings)

    def stored(self, expression: Expression, bindings: list[object]) -> object:
        return self.to_store(self.operations.of(expression), bindings)

    def to_store(self, operation: Operation, bindings: list[object]) -> object:
        """The value to keep in a fact or slot: a computed one has the first span that it read as evidence."""
        if operation.kind == kinds.VARIABLE:
            return bindings[operation.index]
        self._forget_evidence()
        value = self.run(operation, bindings)
        return _with_evidence(value, self._evidence)

    def stored_attribute(self, span: Span, name: str) -> object:
        return _with_evidence(self.attribute(span, name), span)

    def is_true(self, operation: Operation, bindings: list[object]) -> bool:
        value = self.run(operation, bindings)
        return value is not None and value is not False

    def run(self, operation: Operation, bindings: list[object]) -> object:
        kind = operation.kind
        if kind == kinds.VARIABLE:
            return self._read(bindings[operation.index])
        if kind == kinds.CONSTANT:
            return operation.constant
        if kind != kinds.ATTRIBUTE:
            return self._compute(operation, bindings)
        target = self.run(operation.operands[0], bindings)
        if operation.is_plain and type(target) is Span:
            return self._read(target.features.get(operation.name))
        return None if target is None else self.attribute(target, operation.name)

    def _compute(self, operation: Operation, bindings: list[object]) -> object:
        kind, operands = operation.kind, operation.operands
        if kind == kinds.NOT:
            return not self.is_true(operands[0], bindings)
        if kind == kinds.OR:
            return self.is_true(operands[0], bindings) or self.is_true(operands[1], bindings)
        if kind == kinds.BUILTIN or kind == kinds.HOST:
            return self._call(operation, [self.run(operand, bindings) for operand in operands])
        if kind == kinds.FIRST:
            for operand in operands:
                value = self.run(operand, bindings)
                if value is not None:
                    return value
            return None
        if kind == kinds.METADATA:
            return as_scalar(self.document.metadata.get(operation.name))
        if kind == kinds.COUNT:
            return self.capture_counts[operation.index]
        first = self.run(operands[0], bindings)
        if kind == kinds.COMPARISON:
            return self.compare(operation.name, first, self.run(operands[1], bindings))
        if kind == kinds.ARITHMETIC:
            return self.calculate(operation.name, first, self.run(operands[1], bindings))
        if kind == kinds.LISTED or kind == kinds.UNLISTED:
            return first is not None and self._is_listed(first, operation.index) == (kind == kinds.LISTED)
        if operands[0].kind == kinds.VARIABLE:
            first = evidence_of(bindings[operands[0].index]) or first  # a computed value lies where its evidence does
        if kind == kinds.LOCATED or kind == kinds.LOCATED_TOKEN:
            return self._locate(operation, first) if isinstance(first, Span) else None
        return None if first is None else self.attribute(first, operation.name)

    def attribute(self, target: object, name: str) -> object:
        if not isinstance(target, Span):
            if isinstance(target, Template):
                return self._template_attribute(target.survivor(), name)
            return self.text(target) if name == "text" else self.number(target) if name == "value" else None
        if name == "text":
            return self.document.text_of(target)
        feature = target.features.get(name)
        if feature is not None:
            return self._read(feature)
        document = self.document
        if name in TOKEN_FEATURES:
            if target.origin is not TEXT_ORIGIN or document.tags is None:
                return None
            return document.tags.feature(name, document.tokens, document.sentences, target.first, target.last)
        if name == "value":
            tokens = document.tokens
            return tokens.lexicon.value_of(tokens.words[target.first]) if target.last - target.first == 1 else None
        if name == "start":
            return target.start
        if name == "end":
            return target.end
        if name == "sentence":
            return self.document.sentence_of(target.first)
        if name == "length":
            return len(fold(self.document.text_of(target)))
        if name == "type" and target.type_id != UNTYPED:
            return self.document.program.types[target.type_id].name
        return None

    def number(self, value: object) -> int | float | None:
        if isinstance(value, Span):
            feature = self.attribute(value, "value")
            value = fold(self.document.text_of(value)) if feature is None else self.document.written(feature)
        elif isinstance(value, Sourced):
            value = value.scalar
        if isinstance(value, str):
            return number_value(value)
        if isinstance(value, bool):
            return None
        return value if isinstance(value, (int, float)) else None

    def text(self, value: object) -> str | None:
        value = self.document.plain(value)
        if isinstance(value, bool):
            return "true" if value else "false"
        return str(value) if isinstance(value, (str, int, float)) else None

    def comparable_text(self, value: object) -> str | None:
        plain = self.document.plain(value)
        return collapse(fold(plain)) if isinstance(plain, str) else None

    def compare(self, operator: str, left: object, right: object) -> bool:
        if left is None or right is None:
            return False
        is_equality = operator == "=" or operator == "!="
        if is_equality and not self.in_clause and isinstance(left, str) and isinstance(right, str):
            return (left == right or collapse(fold(left)) == collapse(fold(right))) == (operator == "=")
        are_spans = isinstance(left, Span) and isinstance(right, Span)
        if is_equality and (self.in_clause or are_spans):
            return (self.document.key(left) == self.document.key(right)) == (operator == "=")
        if are_spans or self.in_clause or isinstance(left, (int, float)) or isinstance(right, (int, float)):
            left_number, right_number = self.number(left), self.number(right)
            if left_number is not None and right_number is not None:
                return _in_order(operator, left_number, right_number)
        left_text, right_text = self.comparable_text(left), self.comparable_text(right)
        if left_text is None or right_text is None:
            is_same = left == right and isinstance(left, bool) == isinstance(right, bool)
            return is_equality and is_same == (operator == "=")
        if self.in_clause:
            return _in_order(operator, self.document.key(left_text), self.document.key(right_text))
        return _in_order(operator, left_text, right_text)

    def rank(self, value: object) -> tuple[int, int | float, str]:
        """Puts all values in one order: what reads as a number, then other text, then templates by place."""
        if isinstance(value, Template):
            return 2, value.start(), ""
        number, text = self.number(value), self.comparable_text(value) or ""
        return (1, 0, join_key(self.text(value) or "")) if number is None else (0, number, text)

    def calculate(self, operator: str, left_value: object, right_value: object) -> object:
        left, right = self.number(left_value), self.number(right_value)
        if left is None or right is None or (operator == "/" and right == 0):
            return None
        try:
            if operator == "+":
                return _tidy(left + right)
            if operator == "-":
                return _tidy(left - right)
            return _tidy(left * right if operator == "*" else left / right)
        except OverflowError:
            return None

    def _locate(self, operation: Operation, span: Span) -> Span | None:
        document, relation, budget = self.document, operation.name, self.document.budget
        if relation == "as" and span.type_id == operation.index:
            return span
        is_token = operation.kind == kinds.LOCATED_TOKEN
        positions = document.tokens_shaped(operation.index) if is_token else document.positions_of(operation.index)
        if relation == "as":
            return positions.ending_with(span, budget, self.culprit)
        if relation == "within":
            return positions.within(span, budget, self.culprit)
        if relation == "around":
            return positions.around(span, budget, self.culprit)
        if relation == "box of":
            return document.boxes().described(span, budget, self.culprit)
        return document.boxes().neighbour(span, relation, positions, budget, self.culprit)

    def _template_attribute(self, template: Template, name: str) -> object:
        for index, slot in enumerate(self.document.program.templates[template.type_id].slots):
            if slot.name == name:
                return self._read(first_value(template.slots[index]))
        if name == "type":
            return self.document.program.templates[template.type_id].name
        return self.attribute(self._read(template.places[0]), name) if template.places else None

    def _read(self, value: object) -> object:
        if self._evidence is None:
            self._evidence = evidence_of(value)
        return scalar_of(value)

    def _forget_evidence(self) -> None:
        self._evidence = None

    def lists_holding(self, value: object) -> list[int]:
        """Sure only for fixed lists. A linked span is also taken for its entity's name."""
        document = self.document
        if isinstance(value, str):
            return document.lists.holding(value)
        if not isinstance(value, Span):
            return document.lists.holding(self.text(value) or "")
        tokens = document.tokens
        if value.last == value.first + 1:
            own = document.lists.holding(tokens.spelling(value.first))
        else:
            own = document.lists.holding(document.text[tokens.starts[value.first] : tokens.ends[value.last - 1]])
        is_whole = value.start == tokens.starts[value.first] and value.end == tokens.ends[value.last - 1]
        if is_whole and document.entities.mention_at(value) is None:
            return own
        return own + [each for each in document.lists.holding(self.text(value) or "") if each not in own]

    def _is_listed(self, value: object, list_id: int) -> bool:
        lists = self.document.lists
        if lists.is_fixed[list_id]:
            return list_id in self.lists_holding(value)
        if isinstance(value, Span) and lists.holds_span(list_id, value):
            return True
        text = self.text(value)
        return text is not None and lists.holds_text(list_id, text)

    def _call(self, call: Operation, values: list[object]) -> object:
        if call.kind == kinds.HOST:
            return None if None in values else self._call_host(call.name, values)
        arguments: list[object] = []
        may_recur = True
        for index, value in enumerate(values):
            kind = call.argument_kinds[index]
            argument = value if kind == "any" else self.number(value) if kind == "number" else self.text(value)
            if argument is None and not call.takes_absent:
                return None
            may_recur = may_recur and _is_small(argument)
            arguments.append(argument)
        if not may_recur:
            return self._call_builtin(call, arguments)
        key, known = (call.name, *arguments), self.operations.results
        result = known.get(key, known)
        if result is known:
            if len(known) > _MOST_RESULTS:
                known.clear()
            result = self._call_builtin(call, arguments)
            if isinstance(result, (float, bool)) or _is_small(result):
                known[key] = result
        return result

    def _call_builtin(self, call: Operation, arguments: list[object]) -> object:
        for index, argument in enumerate(arguments):
            if call.argument_kinds[index] == "regex" and isinstance(argument, str):
                arguments[index] = regex_argument(argument, self.culprit, self.document.budget.limits)
        function: Callable[..., object] = BUILTINS[call.name].function  # compiled code checks types
        result = function(*arguments)
        if isinstance(result, str):  # text can double at each call
            self.document.budget.spend(len(result) // _CHARACTERS_A_STEP, self.culprit)
        return _tidy(result) if isinstance(result, float) else result

    def _call_host(self, name: str, values: list[object]) -> object:
        function = self._functions.get(name)
        if function is None:
            supply = f"`functions={{'{name}': ...}}`"
            raise DocumentError(f"{self.culprit} calls `{name}`, which the embedding program must supply: {supply}")
        try:
            result = function(*[self.document.plain(value) for value in values])
        except Exception as error:
            raise DocumentError(f"{self.culprit} calls `{name}`, which raised {error!r}") from error
        scalar = as_scalar(result)
        if scalar is None and result is not None and not isinstance(result, float):
            found = type(result).__name__
            raise DocumentError(f"`{name}` returned a {found}, not text, a number, a date, a bool or None")
        return scalar


def as_scalar(value: object) -> object:
    """A value from the embedding program as rules see it: dates are ISO text, and other objects are absent."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value if isinstance(value, (str, int)) else None


def _is_small(value: object) -> bool:
    """Whether it is cheap to keep, and equals nothing of another type, as 1.0 and True do."""
    return value is None or type(value) is int or (isinstance(value, str) and len(value) <= _LONGEST_KEPT)


def _with_evidence(value: object, evidence: Span | None) -> object:
    if evidence is None or value is None or isinstance(value, (Span, Template)):
        return value
    return Sourced(value, evidence)


def _tidy(number: object) -> int | float | None:
    if isinstance(number, int) and abs(number) < _LARGEST_EXACT:
        return number
    assert isinstance(number, (int, float))
    return tidy_number(float(number)) if math.isfinite(number) else None


def _in_order(operator: str, left: Any, right: Any) -> bool:
    if operator == "=" or operator == "!=":
        return bool(left == right) == (operator == "=")
    if operator == "<" or operator == ">=":
        return bool(left < right) == (operator == "<")
    return bool(left > right) == (operator == ">")
