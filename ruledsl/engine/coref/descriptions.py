"""The sieves for definite phrases: `descriptions`, `hypernyms` and `parts`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.algorithms.nearest import most_prominent
from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import (
    APPOSITION,
    BARE,
    COMPLEMENT,
    CONJUNCTION,
    DEFINITE,
    DEMONSTRATIVE,
    INDEFINITE,
    MODIFIER,
    POSSESSED,
    PRONOUN,
    QUANTIFIED,
    SUBJECT,
    Markable,
)
from ruledsl.engine.coref.nouns import UNKNOWN_NOUN, text_feature
from ruledsl.engine.entities import Entity
from ruledsl.engine.values import Origin

_DESCRIBING: Final = (COMPLEMENT, APPOSITION, MODIFIER)
_OFTEN_NAMED: Final = ["organization", "group", "place"]
_MOST_NAMESAKES: Final = 10
_PART_REACH: Final = 1  # in sentences


@final
class Descriptions(Chooser):
    """ "The mill" is the latest mill that has all its modifiers, and "the firm" may be a named organisation."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._by_lemma: dict[str, list[Markable]] = {}

    def antecedent(self, anaphor: Markable) -> Markable | None:
        if anaphor.form == BARE:  # most are generic, but "police" are the same police
            is_body = anaphor.noun.semantic_class == "organization" and anaphor.role == SUBJECT
            return self._namesake(anaphor) if is_body else None
        if not _refers_back(anaphor):
            return None
        return self.described(anaphor, self._namesake(anaphor))

    def described(self, anaphor: Markable, namesake: Markable | None) -> Markable | None:
        """The most prominent of the namesake and the named entities that the anaphor's noun describes."""
        discourse = self._discourse
        if not self._may_describe_name(anaphor):
            return namesake
        recent = [
            each
            for each in discourse.candidates(anaphor, discourse.within)
            if each is namesake or self._describes(anaphor, each.mention.entity)
        ]
        return most_prominent(anaphor, recent) or namesake

    def passed(self, markable: Markable) -> None:
        if _can_be_referred_to(markable):
            self._by_lemma.setdefault(markable.lemma, []).append(markable)

    def _namesake(self, anaphor: Markable) -> Markable | None:
        for candidate in reversed(self._by_lemma.get(anaphor.lemma, [])[-_MOST_NAMESAKES:]):
            if self._discourse.fits(anaphor, candidate) and self._adds_nothing(anaphor, candidate):
                return _whole(candidate)
        return None

    def _may_describe_name(self, anaphor: Markable) -> bool:
        """News adds to what is known of a firm in the subject: "The Ohio valve maker said"."""
        if anaphor.traits.get("number") == "plural":
            return False
        if _is_unmodified(anaphor):
            return True
        if anaphor.form != DEFINITE or anaphor.role != SUBJECT or self._tail(anaphor):
            return False
        lists, document = self._discourse.lists, self._discourse.document
        return anaphor.noun.semantic_class == "organization" and all(
            lists.contrasting.entry(word, document) is UNKNOWN_NOUN for word in anaphor.words
        )

    def _describes(self, anaphor: Markable, entity: Entity) -> bool:
        """By the `kind` of the entity's name if it has one, so that a company is not "the agency"."""
        discourse = self._discourse
        kind = "" if entity.name is None else text_feature(entity.name.span.features, "kind")
        nouns = discourse.lists.name_kinds.entry(kind, discourse.document) if kind else UNKNOWN_NOUN
        if nouns is UNKNOWN_NOUN:
            return discourse.is_of_described_type(anaphor, entity)
        return anaphor.lemma in nouns.kinds or (kind in nouns.kinds and kind in anaphor.noun.kinds)

    def _adds_nothing(self, anaphor: Markable, candidate: Markable) -> bool:
        if anaphor.form == BARE:
            is_same = candidate.form == BARE and anaphor.words == candidate.words
            return is_same and self._tail(anaphor) == self._tail(candidate)
        owner = anaphor.possessor
        if owner is not None and not self._may_own(owner, candidate):
            return False
        for word in anaphor.words[1:] if anaphor.form == DEMONSTRATIVE else anaphor.words:
            if word not in candidate.words:
                return False
        return self._tail(anaphor) in ([], self._tail(candidate))

    def _may_own(self, owner: Markable, thing: Markable) -> bool:
        """A recent "a village" may be "his village"."""
        if thing.possessor is not None:
            return owner.corefers_with(thing.possessor)
        return thing.form == INDEFINITE and owner.sentence - thing.sentence <= self._discourse.within

    def _tail(self, markable: Markable) -> list[str]:
        """The first few words after the head."""
        tokens, first = self._discourse.document.tokens, markable.core.last
        keys = [tokens.key(token) for token in range(first, min(markable.phrase.last, first + 3))]
        return [] if keys in (["'s"], ["'"]) else keys


@final
class Hypernyms(Chooser):
    """ "The vehicle" is a recent truck, "the twister" a tornado, and "the firm" a named company."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._descriptions = Descriptions(discourse)

    def antecedent(self, anaphor: Markable) -> Markable | None:
        if not _refers_back(anaphor):
            return None
        may_be_named = bool(anaphor.described_types) or anaphor.noun.semantic_class in _OFTEN_NAMED
        named = self._descriptions.described(anaphor, None) if may_be_named else None
        if named is not None or not _is_unmodified(anaphor):
            return named
        discourse = self._discourse
        kinds = [
            each
            for each in discourse.before(anaphor, discourse.within)
            if anaphor.lemma in each.noun.kinds and _can_be_referred_to(each) and discourse.fits(anaphor, each)
        ]
        found = most_prominent(anaphor, kinds)
        return None if found is None else _whole(found)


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
    return anaphor.form in (DEFINITE, DEMONSTRATIVE, POSSESSED) and anaphor.role not in _DESCRIBING


def _can_be_referred_to(markable: Markable) -> bool:
    return markable.form not in (PRONOUN, CONJUNCTION, QUANTIFIED) and markable.role != MODIFIER


def _is_unmodified(anaphor: Markable) -> bool:
    most = 2 if anaphor.form == DEMONSTRATIVE else 1
    return anaphor.form != POSSESSED and len(anaphor.words) <= most and anaphor.phrase.last <= anaphor.core.last + 1


def _whole(markable: Markable) -> Markable:
    """After "the Tarn Guard, a militia", "the militia" is the whole phrase."""
    return markable.parent if markable.role == APPOSITION and markable.parent is not None else markable
