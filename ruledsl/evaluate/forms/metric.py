"""What the two metrics share: fills, and then templates, are paired one to one for the most credit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.debugging.showing import context_of, on_one_line
from ruledsl.errors import DocumentError
from ruledsl.evaluate.assignment import best_pairs
from ruledsl.evaluate.forms.verdicts import Alignment, Outcome, Verdict, counts_of
from ruledsl.evaluate.labels import Labelled, LabelledFill, LabelledTemplate
from ruledsl.formats.writers.muc4 import quoted

WRONG, PARTIAL, RIGHT = 0, 1, 2  # in half points

_WORTH = 1 << 24  # of a half point, beside what only settles ties
_MOST_PAIRS = 1_000_000
_NO_TEMPLATE = LabelledTemplate("", {})


class Match(NamedTuple):
    slot: str
    outcome: Outcome
    gold: LabelledFill | None
    found: LabelledFill | None


class Metric(ABC):
    labels: dict[str, str]  # of the slots that count, by name
    honours_options: bool
    counts_incorrect: bool  # whether a wrong fill in place of a missing one is one mistake, and not two

    @abstractmethod
    def credit(self, slot: str, gold: LabelledFill, found: LabelledFill) -> int: ...

    @abstractmethod
    def may_align(self, matches: list[Match]) -> bool: ...

    def fills(self, template: LabelledTemplate, slot: str) -> list[LabelledFill]:
        return template.slots.get(slot, [])

    def is_optional(self, gold: LabelledFill | LabelledTemplate) -> bool:
        return self.honours_options and gold.is_optional

    def align(self, gold: Labelled, found: Labelled, context: int) -> list[Alignment]:
        """Of the alignments with the most credit, one with the fewest possible fills."""
        golds, founds = gold.templates or [], found.templates or []
        self._check_size(golds, founds)
        missed = [[] if self.is_optional(each) else self._matches(each, _NO_TEMPLATE) for each in golds]
        pairs: dict[tuple[int, int], list[Match]] = {}
        gains: dict[tuple[int, int], int] = {}
        for row, key in enumerate(golds):
            for column, response in enumerate(founds):
                if self.may_align(matches := self._matches(key, response)):
                    counts = counts_of(each.outcome for each in matches)
                    pairs[row, column] = matches
                    gains[row, column] = counts.half_points * _WORTH + len(missed[row]) - counts.possible
        partners = dict(best_pairs({pair: gain for pair, gain in gains.items() if gain > 0}))

        def alignment(row: int | None, column: int | None, matches: list[Match]) -> Alignment:
            verdicts = [self._verdict(each, found.text, context) for each in matches]
            numbers = [None if index is None else index + 1 for index in (row, column)]
            return Alignment(gold.id, numbers[0], numbers[1], "" if column is None else founds[column].rule, verdicts)

        aligned = [alignment(*pair, pairs[pair]) for pair in sorted(partners.items())]
        lone_golds = [n for n, each in enumerate(golds) if n not in partners and not self.is_optional(each)]
        lone_founds = sorted(set(range(len(founds))) - set(partners.values()))
        aligned += [alignment(row, None, missed[row]) for row in lone_golds]
        return aligned + [alignment(None, n, self._matches(_NO_TEMPLATE, founds[n])) for n in lone_founds]

    def _check_size(self, golds: list[LabelledTemplate], founds: list[LabelledTemplate]) -> None:
        pairs = len(golds) * len(founds) * len(self.labels)
        for slot in self.labels:
            pairs += sum(len(self.fills(it, slot)) for it in golds) * sum(len(self.fills(it, slot)) for it in founds)
        if pairs > _MOST_PAIRS:
            raise DocumentError(f"more than {_MOST_PAIRS:,} pairs of its slots and fills would have to be compared")

    def _matches(self, gold: LabelledTemplate, found: LabelledTemplate) -> list[Match]:
        return [it for slot in self.labels for it in self._pair(slot, self.fills(gold, slot), self.fills(found, slot))]

    def _pair(self, slot: str, golds: list[LabelledFill], founds: list[LabelledFill]) -> Iterator[Match]:
        gains = {
            (row, column): credit * _WORTH + (not self.is_optional(gold))
            for row, gold in enumerate(golds)
            for column, found in enumerate(founds)
            if (credit := self.credit(slot, gold, found))
        }
        partners = dict(best_pairs(gains)) if gains else {}
        for row, column in partners.items():
            outcome: Outcome = "correct" if gains[row, column] // _WORTH == RIGHT else "partial"
            yield Match(slot, outcome, golds[row], founds[column])
        taken = set(partners.values())
        spare = [each for column, each in enumerate(founds) if column not in taken]
        for gold in sorted((each for row, each in enumerate(golds) if row not in partners), key=self.is_optional):
            if spare and self.counts_incorrect:
                yield Match(slot, "incorrect", gold, spare.pop(0))
            elif not self.is_optional(gold):
                yield Match(slot, "missing", gold, None)
        yield from (Match(slot, "spurious", None, each) for each in spare)

    def _verdict(self, match: Match, text: str | None, context: int) -> Verdict:
        verdict = Verdict(self.labels[match.slot], match.outcome, _written(match.gold), _written(match.found))
        if match.found:
            value = match.found.alternatives[0]
            verdict.rule, verdict.start, verdict.end = value.rule, value.start, value.end
            if text and value.start is not None and value.end is not None:
                before, after = context_of(text, value.start, value.end, context)
                verdict.context = on_one_line(f"{before}[{text[value.start : value.end]}]{after}")
        return verdict


def _written(fill: LabelledFill | None) -> str:
    if fill is None:
        return ""
    values = " / ".join(quoted(str(it.value)) if it.is_quoted else str(it.value) for it in fill.alternatives)
    ties = " / ".join(map(quoted, fill.alternatives[0].refers_to))
    return "? " * fill.is_optional + values + f": {ties}" * bool(ties)
