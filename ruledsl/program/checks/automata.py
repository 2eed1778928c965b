"""Checks an automaton in one pass over its nodes.

The compiler builds each node after those that it leads to, so every arrow goes to a lower number but
that from a repeat's SPLIT into its body. A cycle that consumes nothing would have to come back down from
such a body to its SPLIT, or below it, without consuming.
"""

from __future__ import annotations

from typing import NamedTuple

from ruledsl.program import phases
from ruledsl.program.checks.expressions import Checker, FaultError, need, need_indexes
from ruledsl.program.phases import ACCEPT, CLOSE, EDGE, LOOK, LOOK_NOT, OPEN, SPLIT, TOKEN, Automaton, Rule, Test

_POSITION_TESTS = (phases.AnchorTest, phases.InsideTest, phases.ContextTest)
_TESTS_BY_KIND: dict[int, tuple[type, ...]] = {
    TOKEN: (*phases.SIMPLE_TOKEN_TESTS, phases.AnyTest),
    EDGE: (phases.SpanTest, phases.TextTest),
    phases.ASSERT: _POSITION_TESTS,
    phases.ASSERT_NOT: _POSITION_TESTS,
}
_UNBALANCED = "a capture's two ends do not pair up"


class Reach(NamedTuple):
    """By node."""

    lowest: list[int]  # the lowest node that it leads to without consuming
    unclosed: list[tuple[int, ...]]  # the captures that must be open on coming to it


def check_automaton(automaton: Automaton, tests: list[Test], checker: Checker) -> Reach:
    kinds, arguments, successors, depths = automaton.kinds, automaton.arguments, automaton.successors, automaton.depths
    need(len(kinds) == len(arguments) == len(successors) == len(depths), "an automaton's columns differ in length")
    need(len(automaton.starts) == len(automaton.outputs), "an automaton's starts and outputs differ in number")
    need(kinds[:1] == [ACCEPT], "an automaton does not begin with its accepting node")
    need_indexes(automaton.starts, kinds, "node")
    lowest, looks = list(range(len(kinds))), [0] * len(kinds)  # `looks`: the deepest that it leads to
    unclosed: list[tuple[int, ...]] = [()] * len(kinds)
    repeats: list[int] = []
    fitting = {kind: {n for n, it in enumerate(tests) if type(it) in types} for kind, types in _TESTS_BY_KIND.items()}
    for node in range(1, len(kinds)):
        kind, argument, then = kinds[node], arguments[node], successors[node]
        if then >= node:
            raise FaultError("an automaton's nodes are out of order")
        unclosed[node] = captures = unclosed[then]
        if kind != TOKEN and kind != EDGE:
            lowest[node], looks[node] = lowest[then], looks[then]
        if kind in fitting:
            if argument not in fitting[kind]:
                raise FaultError("a node has no test of its kind")
        elif kind == SPLIT and argument >= node:
            repeats.append(node)
        elif kind == SPLIT:
            if unclosed[argument] != captures:  # `need`, `min` and `max` would double the time of this loop
                raise FaultError(_UNBALANCED)
            if lowest[argument] < lowest[then]:
                lowest[node] = lowest[argument]
            if looks[argument] > looks[then]:
                looks[node] = looks[argument]
        elif kind == CLOSE:
            checker.check_depth(len(captures) // 2)
            unclosed[node] = (*captures, argument)
        elif kind == OPEN:
            need(captures[-1:] == (argument,), _UNBALANCED)
            unclosed[node] = captures[:-1]
        else:
            need(kind in (LOOK, LOOK_NOT), "a node is of no known kind")
            need(argument < node and looks[argument] < depths[node], "contexts are out of order")
            looks[node] = max(looks[then], depths[node])
    need_indexes([arguments[split] for split in repeats], kinds, "node")
    for split in repeats:
        need(lowest[arguments[split]] > split, "a repeat could go round without taking a token")
        need(unclosed[arguments[split]] == unclosed[split], _UNBALANCED)
    return Reach(lowest, unclosed)


def check_rule_starts(automaton: Automaton, reach: Reach, rules: list[Rule]) -> None:
    kinds, arguments, successors = automaton.kinds, automaton.arguments, automaton.successors
    is_seen = [False] * len(kinds)
    is_seen[ACCEPT] = True
    # A shared node is checked once, for the rule with the fewest captures.
    for capture_count, start in sorted(zip([len(rule.captures) for rule in rules], automaton.starts, strict=True)):
        need(reach.lowest[start] != ACCEPT, "a rule could match no tokens")
        need(not reach.unclosed[start], _UNBALANCED)
        pending = [start]
        while pending:
            node = pending.pop()
            while not is_seen[node]:
                is_seen[node] = True
                if kinds[node] == SPLIT:
                    pending.append(arguments[node])
                elif kinds[node] == CLOSE:
                    need(arguments[node] < capture_count, "a capture is named that does not exist")
                node = successors[node]
