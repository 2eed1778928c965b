"""Mitkov's knowledge-poor algorithm: indicators boost or impede each candidate, and the highest sum wins.

A tie goes to immediate reference, then to collocation, then to an indicating verb, and then to the nearest.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.algorithms.candidates import preceding
from ruledsl.engine.coref.algorithms.outline import Outline
from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import BARE, INDEFINITE, PRONOUN, QUANTIFIED, Markable
from ruledsl.engine.entities import Entity

_TIE_BREAKS: Final = ["immediate reference", "collocation", "indicating verb"]
_ANY_DISTANCE: Final = 1_000_000
_LONGEST_HEADING: Final = 20  # in markables


@final
class Mitkov(Chooser):
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._outline = Outline(discourse)
        self._heading: list[Markable] = []  # of the current section
        self._namesakes: dict[tuple[int, str], list[Markable]] = {}  # common nouns, by paragraph and lemma
        for markable in discourse.markables:
            if _is_common(markable):
                self._namesakes.setdefault((markable.paragraph, markable.lemma), []).append(markable)
        self._winner: dict[str, int] = {}

    def antecedent(self, anaphor: Markable) -> Markable | None:
        mentioned: dict[Entity, int] = {}
        for each in self._discourse.before(anaphor, _ANY_DISTANCE):
            if each.paragraph == anaphor.paragraph:
                mentioned[each.mention.entity] = mentioned.get(each.mention.entity, 0) + 1
        best: Markable | None = None
        best_rank: list[int] = []
        for candidate in preceding(anaphor, self._discourse):
            scores = self._scores(anaphor, candidate, mentioned.get(candidate.mention.entity, 0))
            rank = [sum(scores.values())] + [scores[indicator] for indicator in _TIE_BREAKS]
            if rank > best_rank:
                best, best_rank, self._winner = candidate, rank, scores
        return best

    def detail(self) -> str:
        parts = [f"{indicator} {score:+}" for indicator, score in self._winner.items() if score]
        return f"mitkov {sum(self._winner.values())}: {', '.join(parts) or 'no indicator'}"

    def passed(self, markable: Markable) -> None:
        if markable.is_in_heading:
            if self._heading and self._heading[-1].sentence != markable.sentence:
                self._heading = []
            if len(self._heading) < _LONGEST_HEADING:
                self._heading.append(markable)

    def _scores(self, anaphor: Markable, candidate: Markable, mentions: i64) -> dict[str, int]:
        own, place = self._outline.place(anaphor), self._outline.place(candidate)
        distance = anaphor.sentence - candidate.sentence
        verb = self._discourse.lists.verbs.entry(place.verb_before, self._discourse.document)
        is_collocated = (own.verb_before != "" and own.verb_before == place.verb_before) or (
            own.verb_after != "" and own.verb_after == place.verb_after
        )
        return {
            "indefinite": -1 if distance > 0 and candidate.form in (INDEFINITE, BARE, QUANTIFIED) else 0,
            "given": 1 if distance > 0 and place.is_first and not place.clause.is_imperative else 0,
            "indicating verb": 1 if verb.features.get("indicating") else 0,
            "reiteration": min(2, max(mentions, self._namesakes_of(candidate, anaphor.paragraph), 1) - 1),
            "heading": 1 if self._is_in_heading(candidate) else 0,
            "prepositional": -1 if place.is_prepositional else 0,
            "collocation": 2 if is_collocated else 0,
            "immediate reference": 2 if own.earlier_object is candidate else 0,
            "distance": max(-1, 2 - distance),
            "term": 1 if _is_common(candidate) and candidate.noun.features.get("term") else 0,
        }

    def _namesakes_of(self, candidate: Markable, paragraph: i64) -> i64:
        """How many phrases of the paragraph have its head or a synonym. Synonyms are kinds of each other."""
        if not _is_common(candidate):
            return 0
        count: i64 = len(self._namesakes.get((paragraph, candidate.lemma), []))
        for kind in candidate.noun.kinds:
            others = self._namesakes.get((paragraph, kind))
            if others is not None and kind != candidate.lemma and candidate.lemma in others[0].noun.kinds:
                count += len(others)
        return count

    def _is_in_heading(self, candidate: Markable) -> bool:
        for each in self._heading:
            if each.corefers_with(candidate) or (_is_common(candidate) and each.lemma == candidate.lemma):
                return True
        return False


def _is_common(markable: Markable) -> bool:
    return markable.form != PRONOUN and markable.name is None
