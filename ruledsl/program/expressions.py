"""Expressions, the same in feature tests, `where`, actions and clauses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Annotated, Any, Literal, TypeAlias

import msgspec

from ruledsl.results import Scalar

Index: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
Comparator: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]
Relation: TypeAlias = Literal["as", "within", "around", "left of", "right of", "above", "below", "box of"]
Operator: TypeAlias = Literal["+", "-", "*", "/"]

TOKEN_FEATURES = frozenset(["pos", "tag", "lemma"])  # which the tagger gives to plain text


class Node(msgspec.Struct, frozen=True, array_like=True, tag=True, tag_field="node"):
    """A part of a program. Adding or moving a field calls for a new `rulec.PROGRAM_FORMAT`."""


class Place(Node, frozen=True):
    """Where something is written."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Constant(Node, frozen=True):
    value: Scalar


class Variable(Node, frozen=True):
    """A capture of a rule, a variable of a clause, or (0) the span under a feature test."""

    index: Index


class Metadata(Node, frozen=True):
    name: str


class Attribute(Node, frozen=True):
    target: Expression
    name: str


class Call(Node, frozen=True):
    name: str
    arguments: tuple[Expression, ...]
    is_host: bool


class CaptureCount(Node, frozen=True):
    """How many spans a capture holds."""

    capture: Index


class Arithmetic(Node, frozen=True):
    operator: Operator
    left: Expression
    right: Expression


class Comparison(Node, frozen=True):
    operator: Comparator
    left: Expression
    right: Expression


class InList(Node, frozen=True):
    target: Expression
    list_id: Index
    negated: bool


class Located(Node, frozen=True):
    """The annotation of a type that lies so to the target, in the text or on the page."""

    relation: Relation
    type: Index
    target: Expression
    is_shape: bool = False  # then `type` is a shape, and what is found a token


class Not(Node, frozen=True):
    target: Expression


class Or(Node, frozen=True):
    left: Expression
    right: Expression


class NewTemplate(Node, frozen=True):
    template: Index
    fills: tuple[tuple[Index, Expression], ...]  # by slot


Expression: TypeAlias = (
    Constant
    | Variable
    | Metadata
    | Attribute
    | Call
    | CaptureCount
    | Arithmetic
    | Comparison
    | InList
    | Located
    | Not
    | Or
    | NewTemplate
)


# By class, as telling Structs apart with `isinstance` is slow, and each new runner walks every expression.
_PARTS: dict[type, Callable[[Any], Sequence[Expression]]] = {
    **dict.fromkeys((Attribute, InList, Located, Not), lambda node: (node.target,)),
    **dict.fromkeys((Arithmetic, Comparison, Or), attrgetter("left", "right")),
    Call: attrgetter("arguments"),
    NewTemplate: lambda node: [value for _, value in node.fills],
}


def walk(expression: Expression) -> list[Expression]:
    """The expression and everything in it, from the left."""
    found, pending = [], [expression]
    while pending:
        found.append(node := pending.pop())
        if parts_of := _PARTS.get(type(node)):
            pending += parts_of(node)[::-1]
    return found


def variables_of(*expressions: Expression) -> list[int]:
    """The variables that the expressions read, from the left, each once."""
    found = (part.index for expression in expressions for part in walk(expression) if isinstance(part, Variable))
    return list(dict.fromkeys(found))
