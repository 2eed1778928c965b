"""Says which candidates the gold takes to be right, though its mentions and ours may differ in extent."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import CONJUNCTION, Markable
from ruledsl.evaluate.coreference.heads import head_words
from ruledsl.evaluate.labels import Extent, JudgedPair, Labelled
from ruledsl.evaluate.spans import trimmed


class Answer(NamedTuple):
    right: list[bool]  # by candidate
    may_stay_alone: bool  # linking it to none of them is right

    @property
    def is_link(self) -> bool:
        return not self.may_stay_alone


class Answers:
    def __init__(self, gold: Labelled, discourse: Discourse) -> None:
        self._text = discourse.document.text
        self._markables = discourse.markables
        self._starts = discourse.document.tokens.starts
        self._chains = None if gold.chains is None else self._chain_numbers(gold)
        self._judged: defaultdict[Extent, list[JudgedPair]] = defaultdict(list)
        for pair in gold.pairs or ():
            self._judged[pair.pronoun].append(pair)

    def about(self, anaphor: Markable, candidates: list[Markable]) -> Answer | None:
        """None if the gold does not say."""
        if pairs := self._judged.get(_extent(anaphor)):
            return self._by_pairs(pairs, candidates)
        if self._chains is None:
            return None
        chain = self._chains.get(anaphor.index)
        right = [chain is not None and self._chains.get(each.index) == chain for each in candidates]
        return Answer(right, not any(right))

    def _chain_numbers(self, gold: Labelled) -> dict[int, int]:
        """By markable. A gold mention goes to the one with its extent, or failing that to one with its head."""
        unmatched = {
            trimmed(self._text, *mention): number for number, chain in enumerate(gold.chains or ()) for mention in chain
        }
        numbers = {each.index: unmatched.pop(_extent(each)) for each in self._markables if _extent(each) in unmatched}
        by_head = {word: mention for mention in sorted(unmatched, key=_longest_first) for word in self._heads(mention)}
        for each in self._markables:
            mention = by_head.get(self._starts[each.head])
            if mention in unmatched and each.index not in numbers and each.form != CONJUNCTION:
                numbers[each.index] = unmatched.pop(mention)
        return numbers

    def _by_pairs(self, pairs: list[JudgedPair], candidates: list[Markable]) -> Answer | None:
        if names := [pair.name for pair in pairs if pair.corefers]:
            right = [self._is_named(each, names) for each in candidates]
            return Answer(right, False) if any(right) else None
        return Answer([not self._is_named(each, [pair.name for pair in pairs]) for each in candidates], True)

    def _is_named(self, candidate: Markable, names: list[Extent]) -> bool:
        """Whether one of these is a mention of its entity."""
        words = {word for name in names for word in self._heads(name)}
        extents = [(each.phrase.start, each.phrase.end) for each in candidate.mention.entity.mentions]
        return any(extent in names or not words.isdisjoint(self._heads(extent)) for extent in extents)

    def _heads(self, extent: Extent) -> set[int]:
        return head_words(self._text, extent)


def _extent(markable: Markable) -> Extent:
    return markable.mention.phrase.start, markable.mention.phrase.end


def _longest_first(extent: Extent) -> int:
    return extent[0] - extent[1]
