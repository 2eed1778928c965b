"""WHISK's search: anchor a seed, add the term with the least Laplacian until none helps, cover, and prune."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ruledsl.learn.conditions import Extent, Numbers
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.covering import cover, laplacian
from ruledsl.learn.draft import LearnedRule
from ruledsl.learn.locating import Record
from ruledsl.learn.whisk.growing import anchors, extensions, joined
from ruledsl.learn.whisk.patterns import Matcher, Pattern, key_of, source_of_pattern

_BEAM = 3  # the anchorings that are grown
_GOOD_ENOUGH = 0.1  # pre-pruning: past this, a term must halve the Laplacian
_WORST_KEPT = 0.4  # post-pruning: right twice and never wrong, or four times and wrong once, will do


class Rule(NamedTuple):
    pattern: Pattern
    slots: tuple[str, ...]
    seed: Extent
    right: int
    wrong: int

    @property
    def error(self) -> float:
        return laplacian(self.right, self.wrong)

    def printed(self, corpus: Corpus, captures: list[str], actions: str) -> LearnedRule:
        pattern = source_of_pattern(self.pattern, captures)
        return LearnedRule(pattern, actions, self.right, self.right + self.wrong, corpus.example(self.seed))


class Search:
    """A hit is right if one record has all its values. One that is among `neutral` counts neither way."""

    def __init__(self, corpus: Corpus, records: Sequence[Record], neutral: Sequence[Extent] = ()) -> None:
        self._corpus, self._records = corpus, records
        self._matcher = matcher = Matcher(corpus)
        self._holders: Mapping[str, dict[int, set[int]]] = defaultdict(dict)  # by slot and code, the records
        for number, record in enumerate(records):
            for fill in record.fills:
                for place in fill.places:
                    self._holders[fill.slot].setdefault(matcher.code(*place), set()).add(number)
        self._codes = {slot: np.array(sorted(codes)) for slot, codes in self._holders.items()}
        self._neutral = np.array(sorted(matcher.code(*each) for each in neutral), np.int64)
        self._counts: dict[object, tuple[int, int]] = {}

    def rules(self, seeds: Sequence[int]) -> list[Rule]:
        """The best first. None is kept whose records the better ones all cover."""
        grown = cover(seeds, lambda seed, _: self._grown(seed), self._covered, lambda rule: rule.error <= _WORST_KEPT)
        kept: list[Rule] = []
        covered: set[int] = set()
        for rule in sorted(grown, key=lambda rule: rule.error):
            if not (records := self._covered(rule)) <= covered:
                covered |= records
                kept.append(rule)
        return kept

    def _grown(self, seed: int) -> list[Rule]:
        return sorted(map(self._climbed, self._anchored(self._records[seed])), key=_rank)[:1]

    def _anchored(self, record: Record) -> list[Rule]:
        """Slot by slot, the anchorings that are right most often."""
        places = [fill.places[0] for fill in record.fills]
        whole = places[0][0], places[-1][1]
        beam = [Rule((), (), whole, 0, 0)]
        for fill, limit in zip(record.fills, [*[first for first, _ in places[1:]], self._corpus.size], strict=True):
            longer = [
                self._judged(pattern, (*rule.slots, fill.slot), whole)
                for rule in beam
                for run in anchors(self._matcher, fill.places[0], (rule.pattern[-1].last if rule.pattern else 0, limit))
                if (pattern := joined(rule.pattern, run))
            ]
            best = sorted(longer, key=lambda rule: (-rule.right, rule.wrong))[:_BEAM]
            beam = [rule for rule in longer if rule in best]
        return beam

    def _climbed(self, rule: Rule) -> Rule:
        while rule.wrong and rule.right:
            best = min(self._extended(rule), key=_rank, default=rule)
            if best.error >= (rule.error if rule.error > _GOOD_ENOUGH else rule.error / 2):
                break
            rule = best
        return rule

    def _extended(self, rule: Rule) -> Iterator[Rule]:
        for pattern in extensions(self._corpus, rule.pattern):
            if (longer := self._judged(pattern, rule.slots, rule.seed)).right:
                yield longer

    def _judged(self, pattern: Pattern, slots: tuple[str, ...], seed: Extent) -> Rule:
        if (key := (key_of(pattern), slots)) not in self._counts:
            hits = self._matcher.matches(pattern)
            likely = self._likely(hits, slots)
            right = len(likely) if len(slots) == 1 else sum(bool(self._holding(it, slots)) for it in likely.tolist())
            self._counts[key] = right, len(hits) - right - int(_among(hits[:, 0], self._neutral).sum())
        return Rule(pattern, slots, seed, *self._counts[key])

    def _covered(self, rule: Rule) -> set[int]:
        """The records that it finds whole."""
        likely = self._likely(self._matcher.matches(rule.pattern), rule.slots)
        found = {number for hit in likely.tolist() for number in self._holding(hit, rule.slots)}
        return {number for number in found if len(self._records[number].fills) == len(rule.slots)}

    def _likely(self, hits: Numbers, slots: tuple[str, ...]) -> Numbers:
        for column, slot in enumerate(slots):
            hits = hits[_among(hits[:, column], self._codes[slot])]
        return hits

    def _holding(self, hit: list[int], slots: tuple[str, ...]) -> set[int]:
        return set.intersection(*[self._holders[slot][code] for slot, code in zip(slots, hit, strict=True)])


def _rank(rule: Rule) -> tuple[float, int]:
    return rule.error, -rule.right


def _among(values: Numbers, known: Numbers) -> np.typing.NDArray[np.bool_]:
    """`known` is sorted."""
    return np.not_equal(known.searchsorted(values), known.searchsorted(values, "right"))
