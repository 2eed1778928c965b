"""Checks expressions, and holds what the other checks share."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sized

from ruledsl.functions import BUILTINS
from ruledsl.limits import Limits, how_to_raise
from ruledsl.program import expressions as code
from ruledsl.program.phases import AssertFact
from ruledsl.program.program import Program

_LEVELS_A_NESTING = 2  # one level of the source may compile to two


class FaultError(Exception):
    """Says what does not hold."""


def need(holds: object, otherwise: str) -> None:
    if not holds:
        raise FaultError(otherwise)


def need_indexes(indexes: Iterable[int], items: Sized, what: str) -> None:
    if max(indexes, default=-1) >= len(items):
        raise FaultError(f"a {what} is named that does not exist")


def need_finite(values: Iterable[object]) -> None:
    need(all(math.isfinite(value) for value in values if isinstance(value, float)), "a number is not finite")


class Checker:
    def __init__(self, program: Program, limits: Limits) -> None:
        self.program = program
        self.limits = limits
        self._deepest = _LEVELS_A_NESTING * (max(limits.nesting, Limits().nesting) + 1)

    def check_depth(self, depth: int) -> None:
        if depth > self._deepest:
            raise FaultError(f"something is nested deeper than the limit `nesting` ({how_to_raise('nesting')})")

    def expression(self, node: code.Expression, variables: Sized, in_rule: bool, depth: int = 0) -> None:
        """Only in a rule are there captures to count."""
        self.check_depth(depth)
        parts: Iterable[code.Expression] = ()
        match node:
            case code.Variable():
                need_indexes([node.index], variables, "variable")
            case code.Constant():
                need_finite([node.value])
            case code.Attribute() | code.Not():
                parts = [node.target]
            case code.Comparison() | code.Arithmetic() | code.Or():
                parts = [node.left, node.right]
            case code.InList():
                need_indexes([node.list_id], self.program.gazetteers, "list")
                parts = [node.target]
            case code.Located():
                need_indexes([] if node.is_shape else [node.type], self.program.types, "type")
                parts = [node.target]
            case code.Call():
                need(self._accepts(node), f"there is no function {node.name[:40]!r} of {len(node.arguments)} arguments")
                parts = node.arguments
            case code.CaptureCount():
                need_indexes([node.capture], variables if in_rule else (), "capture")
            case code.NewTemplate():
                raise FaultError("a template is started in the middle of an expression")
        for part in parts:
            self.expression(part, variables, in_rule, depth + 1)

    def template(self, node: code.NewTemplate, variables: Sized, in_rule: bool, depth: int = 0) -> None:
        self.check_depth(depth)
        need_indexes([node.template], self.program.templates, "template")
        need_indexes([slot for slot, _ in node.fills], self.program.templates[node.template].slots, "slot")
        for _, value in node.fills:
            if isinstance(value, code.NewTemplate):
                self.template(value, variables, in_rule, depth + 1)
            else:
                self.expression(value, variables, in_rule, depth + 1)

    def fact(self, node: AssertFact, variables: Sized, in_rule: bool) -> None:
        need_indexes([node.relation], self.program.relations, "relation")
        need(len(node.arguments) == self.program.relations[node.relation].arity, "a fact has the wrong arity")
        for argument in node.arguments:
            self.expression(argument, variables, in_rule)

    def _accepts(self, call: code.Call) -> bool:
        if call.is_host:
            return self.program.functions.get(call.name) == len(call.arguments)
        return call.name in BUILTINS and BUILTINS[call.name].accepts(len(call.arguments))
