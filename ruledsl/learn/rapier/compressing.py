"""Compresses a rule base that starts with one most specific rule for each label.

A rule is paired with a few others. The search starts from the generalisations of each pair's fillers alone, and
specialises the best of them outwards, a token at a time. If the result is precise, it replaces the rules it subsumes.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from math import log, sqrt
from typing import NamedTuple

from ruledsl.learn.conditions import Extent, positions_of
from ruledsl.learn.covering import cover
from ruledsl.learn.lesson import Lesson
from ruledsl.learn.rapier.generalising import EMPTY, Generaliser, Pattern
from ruledsl.learn.rapier.judging import Judge, Rule

_BEAM = 2  # for each of two measures
_PATIENCE = 2  # how many tokens of context in a row may bring no gain
_PRECISION = 0.92
_MOST_COST = 0.4
_COST_OF_SIZE = 0.5  # in wrong hits
_KNOWN = 1.5  # times the root of how many of a rule's labels other rules cover, is what they count for
_FAILURES = 4  # tries in a row that leave the base no smaller
_PAIRS = 3  # of general rules, in each try
_MOST_SEEDS = 300  # which keeps the time linear in the corpus
_MOST_EXAMPLES = 8  # that one rule is made from


class Member(NamedTuple):
    """A rule of the base."""

    rule: Rule
    examples: tuple[Extent, ...]  # those that it was generalised from
    covered: frozenset[Extent]
    cost: float


class _Candidate(NamedTuple):
    cost: float
    rule: Rule
    right: float
    wrong: int

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.wrong)


class Compressor:
    def __init__(self, lesson: Lesson, seed: int) -> None:
        self._lesson = lesson
        self._chance = random.Random(seed)
        self._generaliser = Generaliser(lesson.corpus, lesson.labels)
        self._judge = Judge(lesson)
        self._label_at = {each[0]: each for each in lesson.labels}
        self._alike: defaultdict[object, list[Extent]] = defaultdict(list)
        for label in lesson.labels:
            for trait in self._traits(label):
                self._alike[trait].append(label)

    def rules(self) -> list[Member]:
        """The best first. Most specific rules that remain would match only their own texts, and are dropped."""
        labels = self._lesson.labels
        budget = iter(range(_MOST_SEEDS))

        def grow(seed: Extent, _: Collection[Extent]) -> list[Member]:
            if next(budget, None) is None:
                return []
            groups = [(seed, partner) for partner in self._partners(seed)]
            return self._best_of(groups) or (self._best_of([(seed,)]) if self._lesson.least_support == 1 else [])

        base = _unsubsumed(cover(self._chance.sample(labels, len(labels)), grow, lambda member: member.covered))
        failures = 0
        while failures < _FAILURES and len(base) > 1:
            pairs = [self._chance.sample(base, 2) for _ in range(_PAIRS)]
            groups = [(*one.examples, *other.examples)[:_MOST_EXAMPLES] for one, other in pairs]
            smaller = _unsubsumed([*base, *self._best_of(groups)])
            base, failures = (smaller, 0) if len(smaller) < len(base) else (base, failures + 1)
        return base

    def _partners(self, seed: Extent) -> list[Extent]:
        """Random ones seldom share anything with a rare seed, so most have a neighbour or their shapes in common."""
        found = []
        for pool in [*[self._alike[trait] for trait in self._traits(seed)], self._lesson.labels]:
            drawn = self._chance.sample(pool, min(len(pool), 2))
            found += [each for each in drawn if each != seed][:1]
        return list(dict.fromkeys(found))

    def _traits(self, label: Extent) -> Iterator[object]:
        words, (first, last) = self._lesson.corpus.words.values, label
        yield "before", words[first - 1], words[first - 2] if first else -1
        yield "beside", words[first - 1], words[last]
        yield "after", words[last], words[min(last + 1, len(words) - 1)]
        yield "first", words[first]
        yield "last", words[last - 1]

    def _best_of(self, groups: Sequence[tuple[Extent, ...]]) -> list[Member]:
        """The best precise rule that generalises one of these groups of examples, if there is one."""
        best, examples = None, groups[0] if groups else ()
        for group in groups:
            if (better := self._specialised(group, best)) is not best:
                best, examples = better, group
        if best is None:
            return []
        best = self._polished(best, examples)
        firsts = positions_of(self._judge.accept(best.rule)).tolist()
        return [Member(best.rule, examples, frozenset(self._label_at[each] for each in firsts), best.cost)]

    def _specialised(self, examples: tuple[Extent, ...], best: _Candidate | None) -> _Candidate | None:
        """The best precise rule that the beam meets, or `best` if it meets none better."""
        sides = [self._generaliser.contexts(examples, is_after) for is_after in (False, True)]
        beam = [self._weighed(Rule(EMPTY, each, EMPTY)) for each in self._generaliser.fillers(examples)]
        best, failures = self._most_precise(beam, best), 0
        for contexts in zip(*sides, strict=True):
            lowest = min((each.cost for each in beam), default=0.0)
            for is_after, patterns in enumerate(contexts):
                if patterns:
                    beam = self._promising(beam, best)
                    met = [self._weighed(_with(it.rule, pattern, is_after)) for it in beam for pattern in patterns]
                    best = self._most_precise(met, best)
                    beam += met
            failures = 0 if any(each.cost < lowest for each in beam) else failures + 1
            if failures > _PATIENCE:
                break
        return best

    def _polished(self, best: _Candidate, examples: tuple[Extent, ...]) -> _Candidate:
        """What was chosen for one part may be needless once the others are there, so each is chosen again."""
        for is_after in (True, False):
            patterns = [EMPTY, *chain(*self._generaliser.contexts(examples, is_after))]
            best = self._most_precise([self._weighed(_with(best.rule, it, is_after)) for it in patterns], best) or best
        rules = [best.rule._replace(filler=each) for each in self._generaliser.fillers(examples)]
        return self._most_precise([self._weighed(each) for each in rules], best) or best

    def _promising(self, candidates: list[_Candidate], best: _Candidate | None) -> list[_Candidate]:
        """The best few, and the best few of those that cover most, which need context before they can look good."""
        distinct = {(each.right, each.wrong): each for each in sorted(candidates, key=lambda it: -it.cost)}
        hopeful = [
            each
            for each in distinct.values()
            if each.right and each.wrong and self._cost(each.right, 0, each.rule.size) < _cost_to_beat(best)
        ]
        hopeful.sort(key=lambda it: it.cost)
        prior = len(self._lesson.labels) / self._lesson.corpus.size
        by_gain = sorted(hopeful[_BEAM:], key=lambda it: -it.right * log(it.precision / prior))
        return [*hopeful[:_BEAM], *by_gain[:_BEAM]]

    def _most_precise(self, candidates: list[_Candidate], best: _Candidate | None) -> _Candidate | None:
        for each in candidates:
            is_precise = each.right >= self._lesson.least_support and each.precision >= _PRECISION
            if is_precise and each.cost < _cost_to_beat(best):
                best = each
        return best

    def _weighed(self, rule: Rule) -> _Candidate:
        known, wrong, new = self._judge.counts(rule)
        # Labels that other rules cover count for less, or any loose rule could hide its mistakes among them.
        right = new + min(known - new, _KNOWN * sqrt(known - new))
        return _Candidate(self._cost(right, wrong, rule.size), rule, right, wrong)

    def _cost(self, right: float, wrong: int, size: float) -> float:
        """The share of wrong hits to expect: a larger rule is likelier to fit its examples by chance."""
        doubt = wrong + _COST_OF_SIZE * self._lesson.caution * size
        return doubt / (right + doubt)


def _cost_to_beat(best: _Candidate | None) -> float:
    return _MOST_COST if best is None else best.cost


def _with(rule: Rule, pattern: Pattern, is_after: int) -> Rule:
    return Rule(rule.before, rule.filler, pattern) if is_after else Rule(pattern, rule.filler, rule.after)


def _unsubsumed(members: list[Member]) -> list[Member]:
    kept: list[Member] = []
    for member in sorted(members, key=lambda each: (-len(each.covered), each.cost)):
        if not any(member.covered <= other.covered for other in kept):
            kept.append(member)
    return kept
