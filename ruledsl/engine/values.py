"""The things that stages make of a document.

A value, in a feature, fact or slot, is a `Span`, a `Template`, a `Sourced` or a plain scalar.
None is the absent value.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

UNTYPED: Final = -1
UNCLASSIFIED: Final = -1
NO_FEATURES: Final[dict[str, object]] = {}


class Origin:
    """What made something: a rule's match, a clause, coreference or the caller."""

    def __init__(self, name: str, rank: i64) -> None:
        self.name = name
        self.rank = rank  # stages in order, and rules in order within one


@final
class Span:
    """A stretch of text, in characters (`start`, `end`) and tokens (`first`, `last`; exclusive).

    One with a type is an annotation.
    """

    def __init__(
        self, start: i64, end: i64, first: i64, last: i64, type_id: i64, features: dict[str, object], origin: Origin
    ) -> None:
        self.start = start
        self.end = end
        self.first = first
        self.last = last
        self.type_id = type_id
        self.features = features
        self.origin = origin
        self.shared_class: i64 = UNCLASSIFIED  # the matcher's cache


@final
class Sourced:
    """A scalar computed from a span, which stays its evidence."""

    def __init__(self, scalar: object, span: Span) -> None:
        self.scalar = scalar
        self.span = span


@final
class Fact:
    def __init__(self, relation: i64, values: list[object], origin: Origin) -> None:
        self.relation = relation
        self.values = values
        self.origin = origin


@final
class Template:
    def __init__(self, type_id: i64, slots: list[list[object]], origin: Origin, is_part: bool) -> None:
        self.type_id = type_id
        self.slots = slots
        self.origin = origin
        self.is_part = is_part  # made inside another, and kept only while one holds it
        self.places: list[Span] = []  # where it lies, the earliest first
        self.merged_into: Template | None = None
        self.is_dropped = False

    def survivor(self) -> Template:
        """The template that this one has become through merging."""
        template = self
        while template.merged_into is not None:
            template = template.merged_into
        return template

    def start(self) -> int:
        return int(self.places[0].start) if self.places else 2**60


TEXT_ORIGIN: Final = Origin("text", 0)
ENTRY_ORIGIN: Final = Origin("text", 0)  # of an entry that does not take its token's tags
INPUT_ORIGIN: Final = Origin("input", 0)


def evidence_of(value: object) -> Span | None:
    if type(value) is Span:  # compiled, this is quicker than `isinstance`
        return value
    return value.span if type(value) is Sourced else None


def scalar_of(value: object) -> object:
    """The value without the evidence that a computed one carries."""
    return value.scalar if type(value) is Sourced else value
