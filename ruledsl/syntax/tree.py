"""The syntax tree: what was written, and where."""

from __future__ import annotations

from typing import TypeAlias

import msgspec

from ruledsl.diagnostics import Location


class Node(msgspec.Struct):
    at: Location


# Expressions


class Name(Node):
    text: str


class String(Node):
    value: str


class Number(Node):
    value: int | float


class Attribute(Node):
    target: Expression
    name: Name


class Binary(Node):
    operator: str
    left: Expression
    right: Expression


class Denial(Node):
    target: Expression


class Membership(Node):
    target: Expression
    list: Name
    is_negated: bool


class Located(Node):
    """`x as T`, `T within x`, `T above x` and the like. In `box of x`, the type stands for the two words."""

    relation: str
    type: Expression
    target: Expression


class Bracketed(Node):
    items: list[Expression]


class Call(Node):
    name: Name
    arguments: list[Expression]


class Record(Node):
    name: Name
    fields: list[Field]


class Labelled(Node):
    label: Name
    target: Record


class Aggregate(Node):
    function: str
    terms: list[Expression]
    goals: list[Expression]


Expression: TypeAlias = (
    Name
    | String
    | Number
    | Attribute
    | Binary
    | Denial
    | Membership
    | Located
    | Bracketed
    | Call
    | Record
    | Labelled
    | Aggregate
)


class FieldTest(Node):
    """`name = value`, or another comparison."""

    name: Name
    operator: str
    value: Expression


class FieldIn(Node):
    name: Name
    list: Name
    is_negated: bool


class FieldIs(Node):
    name: Name
    type: Name
    is_negated: bool


class FieldFlag(Node):
    name: Name
    is_negated: bool


class FieldContains(Node):
    inner: Record
    is_negated: bool


Field: TypeAlias = FieldTest | FieldIn | FieldIs | FieldFlag | FieldContains


# Patterns. A reference to a list, type, shape or `define` is a Record.


class Literal(Node):
    text: str
    modifiers: list[str]


class Regex(Node):
    pattern: str
    is_raw_text: bool


class Application(Node):
    name: Name
    arguments: list[Pattern]


class Anchor(Node):
    symbol: str


class Group(Node):
    item: Pattern
    is_optional: bool


class Context(Node):
    kind: str  # "followed", "preceded" or "inside"
    is_negated: bool
    item: Pattern


class Negation(Node):
    item: Pattern


class Repeat(Node):
    item: Pattern
    least: int
    most: int | None
    operator: Name


class Capture(Node):
    name: Name
    item: Pattern


class Gap(Node):
    least: int
    most: int | None
    operator: Name
    item: Pattern


class Sequence(Node):
    items: list[Pattern]


class Alternatives(Node):
    items: list[Pattern]


Pattern: TypeAlias = (
    Literal
    | Regex
    | Record
    | Application
    | Anchor
    | Group
    | Context
    | Negation
    | Repeat
    | Capture
    | Gap
    | Sequence
    | Alternatives
)


# Rules


class Make(Node):
    """An annotation or a template."""

    record: Record
    on: Expression | None


class Skip(Node):
    pass


class Remove(Node):
    capture: Name


class Link(Node):
    mention: Name
    target: Expression


class Add(Node):
    value: Expression
    entry: Record


Action: TypeAlias = Make | Call | Skip | Remove | Link | Add


class Rule(Node):
    name: Name
    pattern: Pattern
    conditions: list[Expression]
    actions: list[Action]


# Statements


class Use(Node):
    target: String | Name
    gate: Name | None


class Entry(Node):
    text: str
    fields: list[Field]


Entries: TypeAlias = list[Entry] | String  # written out, or in a file


class Gazetteer(Node):
    name: Name
    matching: list[Name | Number]
    entries: Entries


class Define(Node):
    name: Name
    parameters: list[Name]
    pattern: Pattern


class Choice(Node):
    text: str
    kinds: list[Choice]


class Slot(Node):
    name: Name
    is_many: bool
    type: Name | list[Choice]
    is_required: bool
    default: Expression | None


class Template(Node):
    name: Name
    slots: list[Slot]


class Input(Node):
    names: list[Name]


class Function(Node):
    name: Name
    parameters: list[Name]


Declaration: TypeAlias = Gazetteer | Define | Template | Input | Function


class Private(Node):
    declaration: Declaration


class Parallel(Node):
    names: list[Name]


class Summed(Node):
    names: list[Name]


class Hidden(Node):
    names: list[Name]


class Facts(Node):
    name: Name
    file: String


class Path(Node):
    """A slot, or a slot of a nested template: `victims.name`."""

    names: list[Name]


class FormSlot(Node):
    label: str
    path: Path
    is_unquoted: bool
    ties: list[Path | String]
    unless: Name | None
    unless_choices: list[Name | String]


class Form(Node):
    name: Name
    slots: list[FormSlot]


class ExtendList(Node):
    name: Name
    is_removal: bool
    entries: Entries


class ExtendPhase(Node):
    name: Name
    rules: list[Rule]


class ExtendSieve(ExtendPhase):
    pass


class ExtendDefine(Node):
    name: Name
    pattern: Pattern


class ExtendTemplate(Node):
    name: Name
    slots: list[Slot]


class Disable(Node):
    names: list[Name]


class Phase(Node):
    name: Name
    mode: Name | None
    scope: Name | None
    rules: list[Rule]
    gates: tuple[Name, ...] = ()  # of the `use` statements that brought it in
    prefix: str = ""  # tells the rules of a sieve from those of a phase with its name

    @property
    def full_name(self) -> str:
        return self.prefix + self.name.text


class Sieve(Phase):
    """Runs only where a `coref` lists it."""


class Sieves(Node):
    names: list[Name]


class AddSieves(Node):
    names: list[Name]
    neighbour: Name | None  # with none, they go last
    is_after: bool


class Mentions(Node):
    type: Name


class Algorithm(Node):
    name: Name


class Model(Node):
    target: String | Name  # a file, or a shipped model


class People(Node):
    names: list[Name]


class Nouns(Node):
    type: Name
    entries: Entries


CorefOption: TypeAlias = Sieves | AddSieves | Mentions | Algorithm | Model | People | Nouns | Number  # `within`


class Coref(Node):
    types: list[Name]
    options: list[CorefOption]


class ExtendCoref(Node):
    types: list[Name]
    options: list[CorefOption]


class Weight(Node):
    cue: String | Name  # a built-in cue, or a relation
    value: Expression


class MergeMethod(Node):
    name: Name
    weights: list[Weight]


class Merge(Node):
    name: Name
    on: list[Name]
    within: Number | None
    where: list[Name]
    unless: list[Name]
    method: MergeMethod | None


class Layout(Node):
    names: list[Name]
    file: String
    threshold: Number | None


class Drop(Node):
    target: Name


class Clause(Node):
    head: Call | Record | Drop
    goals: list[Expression]


class Infer(Node):
    clauses: list[Clause]


class Thing(Node):
    """An annotation or template in a test."""

    record: Record
    text: String | None


class Expect(Node):
    is_negated: bool
    target: Thing | Call


class Test(Node):
    name: str
    steps: list[String | FieldTest | Thing | Expect]  # texts, given metadata, given annotations


Statement: TypeAlias = (
    Use
    | Declaration
    | Private
    | Hidden
    | Parallel
    | Summed
    | Facts
    | Form
    | ExtendList
    | ExtendPhase
    | ExtendCoref
    | ExtendDefine
    | ExtendTemplate
    | Disable
    | Phase
    | Coref
    | Merge
    | Layout
    | Infer
    | Test
)
