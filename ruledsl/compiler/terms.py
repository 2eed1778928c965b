"""Patterns once their names are resolved: the few forms from which automata are built."""

from __future__ import annotations

from typing import Literal, TypeAlias

import msgspec

from ruledsl.program.phases import Test


class _Term(msgspec.Struct, frozen=True, cache_hash=True):
    size: int  # at most this many automaton nodes
    may_be_empty: bool


class Step(_Term, frozen=True):
    """A test that consumes one token or one edge."""

    test: Test


class Position(_Term, frozen=True):
    test: Test
    is_negated: bool


class Look(_Term, frozen=True):
    item: Term
    direction: Literal["ahead", "behind"]
    is_negated: bool


class Chain(_Term, frozen=True):
    items: tuple[Term, ...]


class Either(_Term, frozen=True):
    items: tuple[Term, ...]


class Loop(_Term, frozen=True):
    item: Term
    least: int
    most: int | None


class Capturing(_Term, frozen=True):
    capture: int
    item: Term


Term: TypeAlias = Step | Position | Look | Chain | Either | Loop | Capturing


def step(test: Test) -> Step:
    return Step(1, False, test)


def position(test: Test, is_negated: bool = False) -> Position:
    return Position(1, True, test, is_negated)


def look(item: Term, direction: Literal["ahead", "behind"], is_negated: bool) -> Look:
    return Look(item.size + 1, True, item, direction, is_negated)


def chain(items: list[Term]) -> Term:
    if len(items) == 1:
        return items[0]
    return Chain(sum(item.size for item in items), all(item.may_be_empty for item in items), tuple(items))


def either(items: list[Term]) -> Term:
    if len(items) == 1:
        return items[0]
    return Either(sum(item.size + 1 for item in items), any(item.may_be_empty for item in items), tuple(items))


def loop(item: Term, least: int, most: int | None) -> Loop:
    return Loop((item.size + 1) * max(1, most or least), least == 0 or item.may_be_empty, item, least, most)


def capturing(capture: int, item: Term) -> Capturing:
    return Capturing(item.size + 2, item.may_be_empty, capture, item)


def alternatives(term: Term) -> list[Term]:
    """Those of a choice, however it nests. Any other term is its own only one."""
    return [each for item in term.items for each in alternatives(item)] if isinstance(term, Either) else [term]
