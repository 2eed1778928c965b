"""The sieves for definite phrases: `descriptions`, `hypernyms` and `parts`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.algorithms.nearest import most_prominent
from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import (
    APPOSITION,
    COMPLEMENT,
    CONJUNCTION,
    DEFINITE,
    DEMONSTRATIVE,
    MODIFIER,
    POSSESSED,
    PRONOUN,
    QUANTIFIED,
    Markable,
)
from ruledsl.engine.values import Origin

_MOST_NAMESAKES: Final = 10
_PART_REACH: Final = 1  # in sentences


@final
class Descriptions(Chooser):
    """ "The mill" is the latest mill that has all its modifiers, and "the firm" may be a named organisation."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._by_lemma: dict[str, list[Markable]] = {}

    def antecedent(self, anaphor: Markable) -> Markable | None:
        if not _refers_back(anaphor):
            return None
        discourse = self._discourse
        namesake: Markable | None = None
        for candidate in reversed(self._by_lemma.get(anaphor.lemma, [])[-_MOST_NAMESAKES:]):
            if discourse.fits(anaphor, candidate) and self._adds_nothing(anaphor, candidate):
                namesake = candidate
                break
        if not anaphor.described_types or not _is_unmodified(anaphor) or anaphor.traits.get("number") == "plural":
            return namesake
        recent = [
            each
            for each in discourse.candidates(anaphor, discourse.within)
            if each is namesake or discourse.is_of_described_type(anaphor, each.mention.entity)
        ]
        return most_prominent(anaphor, recent) or namesake

    def passed(self, markable: Markable) -> None:
        if _can_be_referred_to(markable):
            self._by_lemma.setdefault(markable.lemma, []).append(markable)

    def _adds_nothing(self, anaphor: Markable, candidate: Markable) -> bool:
        owner = anaphor.possessor
        if owner is not None and (candidate.possessor is None or not owner.corefers_with(candidate.possessor)):
            return False
        for word in anaphor.words[1:] if anaphor.form == DEMONSTRATIVE else anaphor.words:
            if word not in candidate.words:
                return False
        return anaphor.phrase.last == anaphor.core.last or self._tail(anaphor) == self._tail(candidate)

    def _tail(self, markable: Markable) -> list[str]:
        """The first few words after the head."""
        tokens, first = self._discourse.document.tokens, markable.core.last
        keys = [tokens.key(token) for token in range(first, min(markable.phrase.last, first + 3))]
        return [] if keys in (["'s"], ["'"]) else keys


@final
class Hypernyms(Chooser):
    """ "The vehicle" is a recent truck, and "the twister" a tornado."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse

    def antecedent(self, anaphor: Markable) -> Markable | None:
        if not _refers_back(anaphor) or not _is_unmodified(anaphor):
            return None
        discourse = self._discourse
        kinds = [
            each
            for each in discourse.before(anaphor, discourse.within)
            if anaphor.lemma in each.noun.kinds and _can_be_referred_to(each) and discourse.fits(anaphor, each)
        ]
        return most_prominent(anaphor, kinds)


@final
class Parts(Chooser):
    """ "The engine" is a part of a car that was just mentioned. That is a fact, and no link."""

    def __init__(self, discourse: Discourse, relation: i64, origin: Origin) -> None:
        self._discourse = discourse
        self._relation = relation
        self._origin = origin

    def antecedent(self, anaphor: Markable) -> Markable | None:
        return None

    def passed(self, markable: Markable) -> None:
        wholes = markable.noun.wholes
        if markable.is_resolved or markable.form != DEFINITE or not wholes or markable.phrase.last > markable.core.last:
            return
        for each in self._discourse.before(markable, _PART_REACH):
            if each.lemma in wholes and _can_be_referred_to(each) and not markable.holds(each):
                self._discourse.document.add_fact(self._relation, [markable.core, each.core], self._origin)
                return


def _refers_back(anaphor: Markable) -> bool:
    return anaphor.form in (DEFINITE, DEMONSTRATIVE, POSSESSED) and anaphor.role not in (COMPLEMENT, APPOSITION)


def _can_be_referred_to(markable: Markable) -> bool:
    return markable.form not in (PRONOUN, CONJUNCTION, QUANTIFIED) and markable.role != MODIFIER


def _is_unmodified(anaphor: Markable) -> bool:
    most = 2 if anaphor.form == DEMONSTRATIVE else 1
    return anaphor.form != POSSESSED and len(anaphor.words) <= most and anaphor.phrase.last <= anaphor.core.last + 1
