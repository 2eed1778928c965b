"""Follows the rules of a phase that are sure to match a text of which only something is known.

This is a subset construction over tests rather than tokens: a group holds the nodes that one series of
tests leads to, and a token that passes several tests leads to several groups. Groups are built when
first needed and serve every rule of the phase, so that all its rules cost little more than its automaton.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ruledsl.compiler.lint.cases import Case, Cases
from ruledsl.program.phases import ACCEPT, CLOSE, EDGE, OPEN, SPLIT, TOKEN, Phase, SpanTest
from ruledsl.text.pair_map import ABSENT
from ruledsl.text.phrases import ROOT, PhraseTrie

Arrow = int | tuple[int, int]  # a test that consumes, or the kind and argument of a node that only looks
_Seeds = list[tuple[int, int]]  # rules and their nodes, the first rule first


class Group:
    __slots__ = ("arrows", "followers", "winner")

    def __init__(self, nobody: int) -> None:
        self.winner = nobody  # the first rule that has matched
        self.arrows: dict[Arrow, _Seeds] = {}
        self.followers: dict[Arrow, Group] = {}


class _Entering(NamedTuple):
    """Part of the way through what may be an entry of a list that the group tests for."""

    group: Group
    node: int
    tokens: tuple[Case, ...]


class Front(NamedTuple):
    """How far the rules before one have come."""

    groups: frozenset[Group]
    entering: frozenset[_Entering]
    winner: int  # the first of them that beats a match which ends here


class Rivals:
    def __init__(self, phase: Phase, cases: Cases, trie: PhraseTrie) -> None:
        self.work = 0
        self._automaton = phase.automata[-1]
        self._cases = cases
        self._trie = trie
        self._nobody = len(phase.rules)
        self._takes_first = phase.mode == "first"
        self._groups: dict[tuple[tuple[int, int], ...], Group] = {}
        self._list_tests = {
            test.source: test_id
            for test_id, test in enumerate(phase.tests)
            if isinstance(test, SpanTest) and test.is_list and not test.conditions and not test.contents
        }
        # A rule with `where` is sure to match nothing.
        starts = [(n, start) for n, start in enumerate(self._automaton.starts) if not phase.rules[n].conditions]
        self._start = frozenset([self._group(starts)] if starts else [])

    def start(self) -> Front:
        return Front(self._start, frozenset(), self._nobody)

    def after_token(self, front: Front, token: Case, also_passed: list[int], rule: int) -> Front:
        groups = self.following(front.groups, self._cases.passed_by(token) + also_passed, rule)
        entering: list[_Entering] = []
        symbol = self._trie.symbol_of(token.key) if token.key is not None and self._list_tests else ABSENT
        if symbol != ABSENT:
            for group, parent, before in (*front.entering, *[(group, ROOT, ()) for group in front.groups]):
                if (node := self._trie.child(parent, symbol)) != ABSENT:
                    entering.append(_Entering(group, node, (*before, token)))
                    groups += self.following([group], self._lists_holding(entering[-1]), rule)
        return self.joined(Front(frozenset(), frozenset(entering), self._carried(front)), groups)

    def after_look(self, front: Front, look: Arrow, rule: int) -> Front:
        """The rule has found that a context or an anchor holds, so it does for the others too."""
        return self.joined(front, self.following(front.groups, [look], rule))

    def following(self, groups: Iterable[Group], arrows: Iterable[Arrow], rule: int) -> list[Group]:
        found: list[Group] = []
        for group in groups:
            self.work += 1
            for arrow in arrows:
                seeds = group.arrows.get(arrow)
                if seeds and seeds[0][0] < rule:
                    if arrow not in group.followers:
                        group.followers[arrow] = self._group(seeds)
                    found.append(group.followers[arrow])
        return found

    def joined(self, front: Front, groups: list[Group]) -> Front:
        if not groups:
            return front
        winner = min(front.winner, *[group.winner for group in groups])
        return Front(front.groups.union(groups), front.entering, winner)

    def _carried(self, front: Front) -> int:
        return front.winner if self._takes_first else self._nobody

    def _lists_holding(self, path: _Entering) -> list[int]:
        trie, tests = self._trie, []
        entry = trie.last_entry_at(path.node)
        while entry != ABSENT:
            self.work += 1
            test = self._list_tests.get(trie.entry_lists[entry])
            if test in path.group.arrows and all(
                token.fits(trie.written_at(entry, n), trie.case_at(entry, n)) for n, token in enumerate(path.tokens)
            ):
                tests.append(test)
            entry = trie.entry_before(entry)
        return tests

    def _group(self, seeds: _Seeds) -> Group:
        key = tuple(seeds)
        if key in self._groups:
            return self._groups[key]
        group = self._groups[key] = Group(self._nobody)
        kinds, arguments, successors = self._automaton.kinds, self._automaton.arguments, self._automaton.successors
        seen: set[int] = set()  # of rules that share a node, only the first can win
        for rule, start in seeds:
            pending = [start]
            while pending:
                node = pending.pop()
                if node in seen:
                    continue
                seen.add(node)
                kind = kinds[node]
                if kind == TOKEN or kind == EDGE:
                    group.arrows.setdefault(arguments[node], []).append((rule, successors[node]))
                elif kind == SPLIT:
                    pending += (arguments[node], successors[node])
                elif kind == OPEN or kind == CLOSE:
                    pending.append(successors[node])
                elif kind == ACCEPT:
                    group.winner = rule
                else:
                    group.arrows.setdefault((kind, arguments[node]), []).append((rule, successors[node]))
        self.work += len(seen) // 4
        return group
