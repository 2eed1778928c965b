"""What has been said of each entity so far."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import POSSESSOR, PRONOUN, SUBJECT, Markable
from ruledsl.engine.entities import Entity

_LONG_AGO: Final = -1000
_FADED: Final = 8  # sentences


@final
class History:
    def __init__(self, sentence: i64) -> None:
        self.seen: i64 = 0
        self.pronouns: i64 = 0
        self.subjects: i64 = 0
        self.first_sentence = sentence
        self.subject_sentence: i64 = _LONG_AGO
        self.latest: i64 = -1  # the index of a markable
        self._sentence = sentence
        self._salience: i64 = 0

    def salience(self, sentence: i64) -> i64:
        """It halves with each sentence."""
        distance = sentence - self._sentence
        return self._salience >> distance if 0 <= distance < _FADED else 0

    def add(self, markable: Markable) -> None:
        role = markable.role
        weight = 16 if role == SUBJECT else 10 if role == POSSESSOR else 8 if markable.parent is None else 4
        self._salience, self._sentence = self.salience(markable.sentence) + weight, markable.sentence
        self.seen += 1
        self.pronouns += markable.form == PRONOUN
        self.latest = markable.index
        if role == SUBJECT:
            self.subjects += 1
            self.subject_sentence = markable.sentence


@final
class Histories:
    def __init__(self, discourse: Discourse) -> None:
        self._by_entity: dict[Entity, History] = {}
        # A link may put a new `Entity` in place of the one that a history was filed under.
        self._by_markable: list[History | None] = [None] * len(discourse.markables)
        self._latest_pronouns: dict[str, Markable] = {}  # by lemma

    def of(self, markable: Markable) -> History:
        history = self._by_entity.get(markable.mention.entity) or self._by_markable[markable.index]
        if history is None and markable.antecedent is not None:
            history = self._by_markable[markable.antecedent.index]
        return history or History(markable.sentence)

    def had_pronoun(self, anaphor: Markable, candidate: Markable) -> bool:
        latest = self._latest_pronouns.get(anaphor.lemma)
        return latest is not None and latest.corefers_with(candidate)

    def passed(self, markable: Markable) -> None:
        history = self._by_entity[markable.mention.entity] = self._by_markable[markable.index] = self.of(markable)
        history.add(markable)
        if markable.form == PRONOUN:
            self._latest_pronouns[markable.lemma] = markable
