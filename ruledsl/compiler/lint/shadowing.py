"""Proves that a rule can never win.

The search walks the rule's automaton beside the rules before it, looking for a match that none of them
beats. It credits the rule with too much (its `where` and contexts always hold) and the others with too
little (only tests that are sure to pass), so if there is no such match, there is none in any text.
Later rules play no part: they could only win by being longer, and the text may end with the match.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.compiler.lint.cases import ANY_TOKEN, Case, Cases
from ruledsl.compiler.lint.rivals import Front, Rivals
from ruledsl.program.phases import ACCEPT, CLOSE, EDGE, OPEN, SPLIT, TOKEN, Phase, SpanTest
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import PhraseTrie

_WORK_A_RULE = 10_000
_WORK_A_PHASE = 200_000
_MORE_FOR_EACH_RULE = 200


class Path(NamedTuple):
    """A way through the rule: the last node taken, and the tokens that it took, where they are known."""

    before: Path | None
    node: int
    tokens: tuple[str | None, ...]


class Proof(NamedTuple):
    winners: set[int]
    example: list[Path]


class _OutOfWorkError(Exception):
    pass


_Move = tuple[int, Front, Path | None]


class Shadowing:
    def __init__(self, phase: Phase, trie: PhraseTrie, words: Lexicon, closed_lists: set[int]) -> None:
        """The `closed_lists` match their entries and nothing else."""
        self._phase = phase
        self._automaton = phase.automata[-1]
        self._trie = trie
        self._closed_lists = closed_lists
        self._cases = Cases(phase.tests, words)
        self._rivals = Rivals(phase, self._cases, trie)
        self._takes_first = phase.mode == "first"
        self._most_work = _WORK_A_PHASE + _MORE_FOR_EACH_RULE * len(phase.rules)
        self._stop = 0
        self._rule = 0

    def proof(self, rule: int) -> Proof | None:
        """None if the rule can win, or if it would take too long to show that it cannot."""
        self._rule = rule
        for lists_to_open in (self._closed_lists, set()):  # a list that is too long to go through may be met whole
            self._stop = min(self._rivals.work + _WORK_A_RULE, self._most_work)
            try:
                return self._search(lists_to_open)
            except _OutOfWorkError:
                continue
        return None

    def winner_on(self, tokens: list[str], rule: int) -> int:
        """The first rule that is sure to beat this rule's match of exactly these tokens; `rule` if none is."""
        front = self._rivals.start()
        for token in tokens:
            front = self._rivals.after_token(front, self._cases.exactly(token), [], rule)
        return min(front.winner, rule)

    def _search(self, lists_to_open: set[int]) -> Proof | None:
        proof = Proof(set(), [])
        seen: set[tuple[int, Front]] = set()
        stack: list[Iterator[_Move]] = [iter([(self._automaton.starts[self._rule], self._rivals.start(), None)])]
        while stack:
            move = next(stack[-1], None)
            if move is None:
                stack.pop()
                continue
            node, front, path = move
            is_beaten = front.winner < self._rule
            if not is_beaten and (node == ACCEPT or not (front.groups or front.entering)):
                return None
            self._spend()
            if node == ACCEPT or (is_beaten and self._takes_first and proof.example):
                proof.winners.add(front.winner)
                if not proof.example:
                    proof.example.extend(_in_order(path))
            elif (node, front) not in seen:
                seen.add((node, front))
                stack.append(self._moves(node, front, path, lists_to_open))
        return proof if proof.example else None

    def _moves(self, node: int, front: Front, path: Path | None, lists_to_open: set[int]) -> Iterator[_Move]:
        automaton, rivals, rule = self._automaton, self._rivals, self._rule
        kind, argument, then = automaton.kinds[node], automaton.arguments[node], automaton.successors[node]
        if kind == TOKEN:
            for case in self._cases.of_token_test(argument):
                after = rivals.after_token(front, case, self._cases.implied_by(argument), rule)
                yield then, after, Path(path, node, (case.sample,))
        elif kind == EDGE:
            alike = rivals.following(front.groups, self._cases.implied_by(argument), rule)
            test = self._phase.tests[argument]
            if isinstance(test, SpanTest) and test.is_list and test.source in lists_to_open:
                ways = self._through_entries(test.source, front)
            else:
                ways = self._through_any_tokens(front)
            for after, tokens in ways:
                yield then, rivals.joined(after, alike), Path(path, node, tokens)
        elif kind == SPLIT:
            yield then, front, path  # leaving a repeat first keeps examples short
            yield argument, front, path
        elif kind == OPEN or kind == CLOSE:
            yield then, front, path
        else:
            yield then, rivals.after_look(front, (kind, argument), rule), Path(path, node, ())

    def _through_entries(self, list_id: int, front: Front) -> Iterator[tuple[Front, tuple[str | None, ...]]]:
        trie = self._trie
        entries = range(len(trie.entry_lists))  # they are in the order of their lists
        for entry in entries[bisect_left(entries, list_id, key=lambda entry: trie.entry_lists[entry]) :]:
            if trie.entry_lists[entry] != list_id:
                return
            written = trie.written_tokens(entry)
            fronts = {front: None}
            for index, token in enumerate(written):
                cases = self._cases.of_literal(token, trie.case_at(entry, index))
                fronts = {self._after(each, case): None for each in fronts for case in cases}
            for each in fronts:
                yield each, tuple(written)

    def _through_any_tokens(self, front: Front) -> Iterator[tuple[Front, tuple[str | None, ...]]]:
        seen: set[Front] = set()
        while (front := self._after(front, ANY_TOKEN)) not in seen:
            seen.add(front)
            yield front, (None,)

    def _after(self, front: Front, case: Case) -> Front:
        self._spend()
        return self._rivals.after_token(front, case, [], self._rule)

    def _spend(self) -> None:
        self._rivals.work += 1
        if self._rivals.work > self._stop:
            raise _OutOfWorkError


def _in_order(path: Path | None) -> list[Path]:
    steps = []
    while path:
        steps.append(path)
        path = path.before
    return steps[::-1]
