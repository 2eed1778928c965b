"""A phase: its tests, its automata and what its rules do."""

from __future__ import annotations

from typing import Final, Literal, TypeAlias

from ruledsl.program.expressions import Expression, Index, NewTemplate, Node, Place


class LiteralTest(Node, frozen=True):
    spelling: str
    case: Literal[0, 1, 2]


class ShapeTest(Node, frozen=True):
    shape: Index
    conditions: tuple[Expression, ...] = ()


class RegexTest(Node, frozen=True):
    pattern: str


class AnyTest(Node, frozen=True):
    """A token that passes any of these tests."""

    tests: tuple[Index, ...]


class TextTest(Node, frozen=True):
    pattern: str


class SpanTest(Node, frozen=True):
    """An entry of a list or an annotation of a type."""

    is_list: bool
    source: Index
    conditions: tuple[Expression, ...] = ()
    contents: tuple[tuple[SpanTest, bool], ...] = ()  # what it must hold (True) or lack (False)


Anchor: TypeAlias = Literal["~", "^", "$", "LineStart", "LineEnd"]


class AnchorTest(Node, frozen=True):
    anchor: Anchor


class InsideTest(Node, frozen=True):
    container: SpanTest


class ContextTest(Node, frozen=True):
    """Holds where an earlier automaton of the phase says that it does."""


Test: TypeAlias = (
    LiteralTest | ShapeTest | RegexTest | AnyTest | TextTest | SpanTest | AnchorTest | InsideTest | ContextTest
)

SIMPLE_TOKEN_TESTS: Final = (LiteralTest, ShapeTest, RegexTest)

# The kinds of automaton node, and what each one's argument is.
ACCEPT: Final = 0  # node 0, and no other
TOKEN: Final = 1  # a test of one token
EDGE: Final = 2  # a test of an entry, annotation or stretch of raw text
SPLIT: Final = 3  # the node to try before the successor
OPEN: Final = 4  # a capture
CLOSE: Final = 5
ASSERT: Final = 6  # a test of the position
ASSERT_NOT: Final = 7
LOOK: Final = 8  # a node of this automaton from which a match must go on
LOOK_NOT: Final = 9


class Automaton(Node, frozen=True):
    """A Thompson automaton in which patterns that end alike share nodes.

    A pattern is known by its start, which gives one of `outputs`: in a phase's last automaton a
    rule, in the others a `ContextTest`. A reversed automaton reads the text from right to left.
    """

    is_reversed: bool
    kinds: list[Index]
    arguments: list[Index]
    successors: list[Index]
    depths: list[Index]  # of a LOOK node: above that of each one in the pattern that it looks for
    starts: list[Index]
    outputs: list[Index]


Features: TypeAlias = tuple[tuple[str, Expression], ...]


class Annotate(Node, frozen=True):
    type: Index
    features: Features
    capture: Index | None
    place: Expression | None = None  # gives the span to annotate, where that is no capture


class AssertFact(Node, frozen=True):
    relation: Index
    arguments: tuple[Expression, ...]


class AddEntry(Node, frozen=True):
    value: Expression
    list_id: Index
    features: Features


class Link(Node, frozen=True):
    mention: Index
    target: Expression


class Remove(Node, frozen=True):
    capture: Index


Action: TypeAlias = Annotate | AssertFact | NewTemplate | AddEntry | Link | Remove


class Capture(Node, frozen=True):
    """A named capture, or an unnamed one round each turn of a repeat whose `members` pair up."""

    name: str
    members: tuple[Index, ...] = ()


class Rule(Node, frozen=True):
    name: str
    place: Place
    captures: tuple[Capture, ...]
    conditions: tuple[Expression, ...]
    actions: tuple[Action, ...]


class Needs(Node, frozen=True):
    """A rule can match in a scope only if, for each of its needs, something there passes one of the need's tests."""

    tests: list[list[Index]]  # by need
    by_rule: list[list[Index]]  # the rarest first


Mode: TypeAlias = Literal["longest", "first", "each", "all"]
Unit: TypeAlias = Literal["sentence", "line", "paragraph", "document"]


class Phase(Node, frozen=True):
    name: str
    place: Place
    mode: Mode
    scope: Unit | Index  # or an annotation type
    gates: list[Index]  # if there are any, it runs only in sentences that hold an annotation of one of these types
    rules: list[Rule]
    tests: list[Test]
    automata: list[Automaton]
    needs: Needs
