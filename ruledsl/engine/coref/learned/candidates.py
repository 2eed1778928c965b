"""Picks the few mentions that a model is asked about: near ones, and far ones that share a word with the anaphor."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.discourse import MOST_TRIED, Discourse
from ruledsl.engine.coref.learned.likeness import CLASH, SAME, content_words, kinship, trait_match
from ruledsl.engine.coref.markables import (
    DEFINITE,
    DEMONSTRATIVE,
    POSSESSED,
    PRONOUN,
    PROPER,
    SUBJECT,
    Markable,
)

_MOST_FOR_PRONOUN: Final = 12
_MOST_FOLLOWING: Final = 3
_MOST_OF_ONE_ENTITY: Final = 2
_MOST_NAMESAKES: Final = 4
_NAMESAKES_TRIED: Final = 12
_MOST_RELATED: Final = 4
_RELATED_TRIED: Final = 40
_MOST_UNSIFTED: Final = 10
_ANY_DISTANCE: Final = 1_000_000


@final
class Candidates:
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._by_word: dict[str, list[Markable]] = {}  # by head, and a name by its first word too
        self._by_phrase: dict[str, Markable] = {}  # the latest

    def passed(self, markable: Markable) -> None:
        if markable.form == PRONOUN:
            return
        for word in _index_words(markable):
            self._by_word.setdefault(word, []).append(markable)
        self._by_phrase[" ".join(content_words(markable))] = markable

    def plausible(self, anaphor: Markable) -> list[Markable]:
        """Those that agree with it and that syntax allows, the nearest first."""
        if anaphor.form == PRONOUN:
            return self._for_pronoun(anaphor) + self._following(anaphor) if anaphor.person == 3 else []
        found: list[Markable] = []
        for each in self._namesakes(anaphor):
            if len(found) <= _MOST_NAMESAKES and _count_of_entity(each, found) == 0 and self._fits(anaphor, each):
                found.append(each)
        if anaphor.form in (DEFINITE, DEMONSTRATIVE, POSSESSED):
            self._add_related(anaphor, found)
        return sorted(found, key=_nearness) if len(found) > 1 else found

    def unsifted(self, anaphor: Markable) -> list[Markable]:
        """For a model that has to learn agreement too."""
        near = self._discourse.before(anaphor, _ANY_DISTANCE)
        found = near[: _MOST_UNSIFTED * (3 if anaphor.form == PRONOUN else 1)]
        for each in [] if anaphor.form == PRONOUN else self._namesakes(anaphor):
            if each not in found:
                found.append(each)
        return sorted([each for each in found if not each.holds(anaphor) and not anaphor.holds(each)], key=_nearness)

    def _for_pronoun(self, anaphor: Markable) -> list[Markable]:
        discourse = self._discourse
        found: list[Markable] = []
        # A person stays in mind for longer than a thing.
        reach = discourse.within * (3 if "gender" in anaphor.traits and discourse.has_all_phrases else 1)
        for each in discourse.before(anaphor, reach):
            if self._fits(anaphor, each) and _count_of_entity(each, found) < _MOST_OF_ONE_ENTITY:
                found.append(each)
                if len(found) == _MOST_FOR_PRONOUN:
                    break
        return found

    def _following(self, anaphor: Markable) -> list[Markable]:
        """In "After she left, Ana rang", the pronoun comes before any subject that is a noun."""
        markables = self._discourse.markables
        found: list[Markable] = []
        for each in self._discourse.before(anaphor, 0):
            if each.role == SUBJECT and each.form != PRONOUN:
                return found
        for index in range(anaphor.index + 1, min(len(markables), anaphor.index + MOST_TRIED)):
            each = markables[index]
            if each.sentence != anaphor.sentence or len(found) == _MOST_FOLLOWING:
                break
            is_prominent = each.role == SUBJECT or (each.form == PROPER and "gender" in anaphor.traits)
            if is_prominent and each.form != PRONOUN and self._fits(anaphor, each):
                found.append(each)
        return found

    def _namesakes(self, anaphor: Markable) -> list[Markable]:
        twin = self._by_phrase.get(" ".join(content_words(anaphor)))
        found: list[Markable] = [] if twin is None else [twin]
        for word in _index_words(anaphor):
            earlier = self._by_word.get(word)
            if earlier is not None:
                for index in range(len(earlier) - 1, max(-1, len(earlier) - 1 - _NAMESAKES_TRIED), -1):
                    found.append(earlier[index])
        return found

    def _add_related(self, anaphor: Markable, found: list[Markable]) -> None:
        """ "The vehicle" may be a truck, and "the singer" anyone who was named."""
        discourse, most = self._discourse, len(found) + _MOST_RELATED
        kind, is_short = anaphor.noun.semantic_class, len(anaphor.words) <= 3 and anaphor.form != POSSESSED
        lowest: i64 = max(-1, anaphor.index - _RELATED_TRIED)
        for index in range(anaphor.index - 1, lowest, -1):
            each = discourse.markables[index]
            if len(found) == most or anaphor.sentence - each.sentence > discourse.within + 1:
                break
            if each.form == PRONOUN:
                continue
            if each.form == PROPER:
                is_related = (
                    trait_match("animate", anaphor, each) == SAME
                    if kind == "person"
                    else is_short and (kind == "place" or kind == "organization" or not each.noun.semantic_class)
                ) or discourse.is_of_described_type(anaphor, each.mention.entity)
            else:
                is_related = is_short and kind == each.noun.semantic_class and (kind == "person" or kind == "group")
            if (is_related or kinship(anaphor, each) > 0) and self._is_new(anaphor, each, found):
                found.append(each)

    def _is_new(self, anaphor: Markable, candidate: Markable, found: list[Markable]) -> bool:
        return _count_of_entity(candidate, found) == 0 and self._fits(anaphor, candidate)

    def _fits(self, anaphor: Markable, candidate: Markable) -> bool:
        """As `Discourse.fits`, but what is only guessed of a name is left for the model to weigh."""
        discourse = self._discourse
        if anaphor.corefers_with(candidate):
            return False
        if not discourse.has_all_phrases:
            return discourse.fits(anaphor, candidate)
        gender = trait_match("gender", anaphor, candidate)
        if anaphor.person != candidate.person or gender == CLASH:
            return False
        traits = candidate.mention.entity.traits
        is_guess = candidate.form == PROPER and "gender" not in traits
        if trait_match("number", anaphor, candidate) == CLASH and not (is_guess and "type" not in traits):
            return False
        name = candidate.name
        is_guess = is_guess and name is not None and not name.is_acronym and not name.suffixes
        if trait_match("animate", anaphor, candidate) == CLASH and not is_guess and gender != SAME:
            return False
        return not discourse.is_barred(anaphor, candidate)


def _index_words(markable: Markable) -> list[str]:
    words = markable.words
    if markable.form == PROPER and len(words) > 1 and words[0] != markable.lemma:
        return [markable.lemma, words[0]]
    return [markable.lemma]


def _count_of_entity(markable: Markable, found: list[Markable]) -> i64:
    count: i64 = 0
    for each in found:
        count += each.corefers_with(markable)
    return count


def _nearness(markable: Markable) -> int:
    return -markable.index
