"""Expressions as the evaluator runs them. A program's own classes are many times slower to tell apart and to read."""

from __future__ import annotations

from sys import intern
from typing import Final, final

from mypy_extensions import i64

from ruledsl.functions import BUILTINS
from ruledsl.program import expressions as code

VARIABLE: Final = 0
CONSTANT: Final = 1
ATTRIBUTE: Final = 2
POSITION: Final = 3  # an attribute of a variable that a computed value takes from its evidence
COMPARISON: Final = 4
ARITHMETIC: Final = 5
BUILTIN: Final = 6
HOST: Final = 7
LISTED: Final = 8
UNLISTED: Final = 9
LOCATED: Final = 10
NOT: Final = 11
OR: Final = 12
METADATA: Final = 13
COUNT: Final = 14
FIRST: Final = 15  # the built-in function, which need not work out its later arguments
LOCATED_TOKEN: Final = 16


_COMPUTED: Final = {"text", "value", "start", "end", "sentence", "length", "type", *code.TOKEN_FEATURES}


def is_plain(attribute: str) -> bool:
    """Whether a span has it only as a feature."""
    return attribute not in _COMPUTED


@final
class Operation:
    def __init__(self, kind: i64, name: str, index: i64, parts: tuple[code.Expression, ...]) -> None:
        self.kind = kind
        self.name: str = intern(name)  # of an attribute, function, operator or relation
        self.index = index  # of a variable, capture, list or type
        self.operands = [operation_of(part) for part in parts]
        self.constant: object = None
        self.is_plain = is_plain(name)
        self.argument_kinds: list[str] = [BUILTINS[name].kind_of(n) for n in range(len(parts)) if kind == BUILTIN]
        self.takes_absent: bool = kind == BUILTIN and BUILTINS[name].takes_absent


def operation_of(expression: code.Expression) -> Operation:
    if isinstance(expression, code.Variable):
        return Operation(VARIABLE, "", expression.index, ())
    if isinstance(expression, code.Constant):
        constant = Operation(CONSTANT, "", 0, ())
        constant.constant = intern(expression.value) if isinstance(expression.value, str) else expression.value
        return constant
    if isinstance(expression, code.Attribute):
        is_position = expression.name in ("start", "end", "sentence") and isinstance(expression.target, code.Variable)
        return Operation(POSITION if is_position else ATTRIBUTE, expression.name, 0, (expression.target,))
    if isinstance(expression, code.Comparison):
        return Operation(COMPARISON, expression.operator, 0, (expression.left, expression.right))
    if isinstance(expression, code.Arithmetic):
        return Operation(ARITHMETIC, expression.operator, 0, (expression.left, expression.right))
    if isinstance(expression, code.Call):
        kind = HOST if expression.is_host else FIRST if expression.name == "first" else BUILTIN
        return Operation(kind, expression.name, 0, expression.arguments)
    if isinstance(expression, code.InList):
        return Operation(UNLISTED if expression.negated else LISTED, "", expression.list_id, (expression.target,))
    if isinstance(expression, code.Located):
        kind = LOCATED_TOKEN if expression.is_shape else LOCATED
        return Operation(kind, expression.relation, expression.type, (expression.target,))
    if isinstance(expression, code.Not):
        return Operation(NOT, "", 0, (expression.target,))
    if isinstance(expression, code.Or):
        return Operation(OR, "", 0, (expression.left, expression.right))
    if isinstance(expression, code.Metadata):
        return Operation(METADATA, expression.name, 0, ())
    assert isinstance(expression, code.CaptureCount), "only actions and heads make templates"
    return Operation(COUNT, "", expression.capture, ())


@final
class Operations:
    """Converts each expression of a program when it is first evaluated."""

    def __init__(self) -> None:
        self.results: dict[object, object] = {}  # of built-in functions, by name and arguments
        self._by_identity: dict[int, Operation] = {}
        self._kept: list[object] = []  # so that no identity is used again

    def of(self, expression: code.Expression) -> Operation:
        operation = self._by_identity.get(id(expression))
        if operation is None:
            operation = self._by_identity[id(expression)] = operation_of(expression)
            self._kept.append(expression)
        return operation
