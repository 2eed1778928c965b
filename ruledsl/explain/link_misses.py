"""Why a `coref` left mentions unlinked."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from ruledsl.diagnostics import listing
from ruledsl.engine.coref import markables as kinds
from ruledsl.engine.coref.discourse import MOST_TRIED, Discourse
from ruledsl.engine.coref.markables import Markable
from ruledsl.engine.values import Span
from ruledsl.explain.data import Miss, Reason, WhyNot
from ruledsl.explain.link_obstacles import DESCRIPTIONS, Obstacles
from ruledsl.explain.question import Question
from ruledsl.explain.region import Region
from ruledsl.explain.wording import quoted
from ruledsl.explain.written import lines_of
from ruledsl.program.phases import Phase
from ruledsl.program.program import Coref

_MOST_CANDIDATES = 4
_NO_OBSTACLE = 1_000


class LinkMisses:
    def __init__(self, question: Question, index: int, stage: Coref) -> None:
        """`stage` is the last of its statement, and has run."""
        discourse = question.words.document.discourse
        assert isinstance(discourse, Discourse)
        self._question = question
        self._words = question.words
        self._discourse = discourse
        self._stage = stage
        self._source = lines_of(question.written.stages[index])
        stages = self._words.program.stages[: index + 1]
        first = max(n for n, each in enumerate(stages) if isinstance(each, Coref) and each.is_first)
        sieves = [sieve for each in stages[first:] if isinstance(each, Coref) for sieve in each.sieves]
        self._obstacles = Obstacles(discourse, stage, sieves, self._words)
        self._undescribed = 0  # places with no mention, beyond those that could be shown
        self._rule_sieves = [each.name for each in stages[first:] if isinstance(each, Phase)]

    def answer(self) -> WhyNot:
        region, other, most = self._question.region, self._question.other, self._question.most
        asked, misses = self._found_at(region)
        if other.is_everywhere:
            asked = [each for each in asked if not region.is_everywhere or each.form in (kinds.PRONOUN, *DESCRIPTIONS)]
            pairs: list[tuple[Markable, Markable | None]] = [
                (each, each.antecedent) for each in asked if each.is_resolved
            ]
            misses += [self._unresolved(each) for each in asked if not each.is_resolved]
        else:
            others, absences = self._found_at(other)
            nearest = list(dict.fromkeys(_nearest_pairs(asked, others)))
            pairs = [pair for pair in nearest if pair[0].corefers_with(pair[1])]
            misses += absences + [self._apart(*pair) for pair in nearest if not pair[0].corefers_with(pair[1])]
        misses.sort(key=lambda miss: -miss.nearness)
        matches = [self._linked(*pair) for pair in pairs[:most]]
        notes = [
            f"`--why-not NAME` asks about a sieve that is written as rules: {listing(self._rule_sieves, 'or')}"
        ] * bool(self._rule_sieves and misses)
        subject = f"the coref at {self._stage.place}"
        return WhyNot(subject, self._source, len(pairs), matches, len(misses) + self._undescribed, misses[:most], notes)

    def _found_at(self, region: Region) -> tuple[list[Markable], list[Miss]]:
        """The mentions there, or else a miss for each place."""
        everyone = self._discourse.markables
        found = region.chosen(everyone, _extents_of)
        if region.is_everywhere or any(region.is_exactly(*_extents_of(each)) for each in found):
            return found, []
        heads = [each for each in found if region.touches(self._words.document.span(each.head, each.head + 1))]
        if heads:
            return heads, []
        places = region.places[: self._question.most]
        self._undescribed += len(region.places) - len(places)
        return [], [self._absence(start, end, found) for start, end in places]

    def _absence(self, start: int, end: int, near: list[Markable]) -> Miss:
        words, stage, types = self._words, self._stage, self._words.program.types
        around = (each for each in near if each.phrase.start < end and start < each.phrase.end)
        hints = [f"it is only a part of the mention {self._words.placed(each.phrase)}" for each in around][:1]
        if stage.mentions is None:
            linked = listing([types[each].name for each in stage.types], "or")
            hints.append(
                f"a mention is an annotation {linked}, a third-person pronoun, or a description of one of those"
            )
        elif any(
            span.type_id == stage.mentions and span.features.get("pleonastic") and span.start < end and start < span.end
            for span in words.document.annotations
        ):
            hints.append("it is marked `pleonastic`: it stands for nothing")
        else:
            hints.append(f"`--why-not {types[stage.mentions].name}` asks why no rule marks it")
        says = f"{quoted(words.document.text[start:end])} is no mention"
        return Miss(self._question.id, "mention", _NO_OBSTACLE, says, words.stretch(start, end), hints=hints)

    def _linked(self, anaphor: Markable, antecedent: Markable | None) -> Reason:
        says = f"linked {self._quoted(anaphor)}"
        if antecedent is not None:
            says += f" to {self._words.placed(antecedent.phrase)}"
        is_direct = anaphor.antecedent is antecedent
        says += f", by {self._obstacles.cause(anaphor)}," if is_direct else ", by way of other mentions,"
        return Reason("link", says, self._words.excerpt(anaphor.phrase), sieve=anaphor.sieve if is_direct else None)

    def _unresolved(self, anaphor: Markable) -> Miss:
        """Shows the nearest candidates, and among them the nearest that agrees, however far back it is."""
        earlier = self._discourse.markables[max(0, anaphor.index - 2 * MOST_TRIED) : anaphor.index]
        candidates = earlier[-_MOST_CANDIDATES:]
        agreeing = next((each for each in reversed(earlier) if self._discourse.fits(anaphor, each)), None)
        if agreeing is not None and agreeing not in candidates:
            candidates[0] = agreeing
        hints = list(self._obstacles.untried(anaphor)) or [
            f"not {self._words.placed(each.phrase)}: {next(self._obstacles.between(anaphor, each))}"
            for each in reversed(candidates)
        ]
        says = f"{self._quoted(anaphor)} has no antecedent"
        at, nearness = self._words.excerpt(anaphor.phrase), _NO_OBSTACLE - 1 - (anaphor.form != kinds.PRONOUN)
        return Miss(self._question.id, "link", nearness, says, at, hints=hints or ["no mention comes before it"])

    def _apart(self, anaphor: Markable, candidate: Markable) -> Miss:
        hints = list(self._obstacles.untried(anaphor)) or list(self._obstacles.between(anaphor, candidate))
        says = f"{self._quoted(anaphor)} stays apart from {self._words.placed(candidate.phrase)}"
        at = self._words.excerpt(anaphor.phrase)
        return Miss(self._question.id, "link", _NO_OBSTACLE - len(hints), says, at, hints=hints)

    def _quoted(self, markable: Markable) -> str:
        return quoted(self._words.document.text_of(markable.phrase))


def _extents_of(markable: Markable) -> tuple[Span, ...]:
    return markable.phrase, markable.core, markable.mention.span


def _nearest_pairs(asked: list[Markable], others: list[Markable]) -> Iterator[tuple[Markable, Markable]]:
    """Each with the nearest other before it or, if there is none, after it. The later of a pair comes first."""
    indexes = [each.index for each in others]
    for markable in asked:
        place = bisect_left(indexes, markable.index)
        if place:
            yield markable, others[place - 1]
        elif later := [each for each in others[:2] if each is not markable]:
            yield later[0], markable
