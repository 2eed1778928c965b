"""Kennedy and Boguraev's algorithm: the pronoun joins the most salient coreference class.

In each sentence a class earns, once each, the factors that any of its mentions there satisfies. What it has earned
is halved by every later sentence. The nearest mention breaks a tie.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.algorithms.candidates import following, preceding
from ruledsl.engine.coref.algorithms.outline import Outline
from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import (
    EXISTENTIAL,
    INDIRECT,
    OBJECT,
    OBLIQUE,
    POSSESSOR,
    PRONOUN,
    SUBJECT,
    Markable,
)
from ruledsl.engine.entities import Entity

_WEIGHTS: Final = {
    "sentence": 100,
    "context": 50,
    "subject": 80,
    "existential": 70,
    "possessive": 65,
    "object": 50,
    "indirect": 40,
    "oblique": 30,
    "head": 80,
    "argument": 50,
}
_ROLE_FACTORS: Final[dict[int, str]] = {
    SUBJECT: "subject",
    EXISTENTIAL: "existential",
    POSSESSOR: "possessive",
    OBJECT: "object",
    INDIRECT: "indirect",
    OBLIQUE: "oblique",
}
_PARALLELISM: Final = 35
_CATAPHORA: Final = -50


@final
class _Class:
    def __init__(self, nearest: Markable) -> None:
        self.nearest = nearest
        self.salience: i64 = 0
        self.parts: dict[str, int] = {}
        self._earned: set[tuple[str, int]] = set()

    def earn(self, factor: str, weight: i64, distance: i64) -> None:
        if (factor, distance) not in self._earned:
            self._earned.add((factor, distance))
            weight >>= min(distance, 8)
            self.salience += weight
            self.parts[factor] = self.parts.get(factor, 0) + weight


@final
class Salience(Chooser):
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._outline = Outline(discourse)
        self._winner: _Class | None = None
        self._last_roles = (-1, -1)  # of the latest pronoun that was resolved, and of its antecedent

    def antecedent(self, anaphor: Markable) -> Markable | None:
        discourse = self._discourse
        classes: dict[Entity, _Class] = {}
        for candidate in preceding(anaphor, discourse) + following(anaphor, discourse, self._outline):
            entity = candidate.mention.entity
            if entity not in classes:
                classes[entity] = _Class(candidate)
                if candidate.head > anaphor.head:
                    classes[entity].earn("cataphora", _CATAPHORA, 0)
                if self._roles(anaphor, candidate) == self._last_roles:
                    classes[entity].earn("parallelism", _PARALLELISM, 0)
            for factor in self._factors(anaphor, candidate):
                classes[entity].earn(factor, _WEIGHTS[factor], anaphor.sentence - candidate.sentence)
        best: _Class | None = None
        for each in classes.values():
            if best is None or each.salience > best.salience:
                best = each
        self._winner = best
        return None if best is None else best.nearest

    def detail(self) -> str:
        assert self._winner is not None
        parts = [f"{factor} {weight}" for factor, weight in self._winner.parts.items()]
        return f"salience {self._winner.salience}: {', '.join(parts)}"

    def passed(self, markable: Markable) -> None:
        if markable.form == PRONOUN and markable.person == 3 and markable.antecedent is not None:
            self._last_roles = self._roles(markable, markable.antecedent)

    def _roles(self, anaphor: Markable, antecedent: Markable) -> tuple[int, int]:
        return (self._outline.place(anaphor).role, self._outline.place(antecedent).role)

    def _factors(self, anaphor: Markable, candidate: Markable) -> list[str]:
        place = self._outline.place(candidate)
        factors: list[str] = []
        if candidate.sentence == anaphor.sentence:
            factors.append("sentence")
        if candidate.paragraph == anaphor.paragraph:
            factors.append("context")
        own = self._outline.place(anaphor).clause
        if own.described is candidate and own.subject is None:  # it is the "who" of "who sold her mill"
            return [*factors, "subject", "head", "argument"]
        if place.role in _ROLE_FACTORS:
            factors.append(_ROLE_FACTORS[place.role])
        # Locality: a subordinate clause takes nothing from a candidate while the pronoun is in it too.
        is_local = own.is_within(place.clause)
        is_subordinate = place.clause.is_adjunct and not is_local
        if not place.is_embedded and not (is_subordinate and candidate.parent is not None):
            factors.append("head")
        if not is_subordinate and not place.is_fronted and not place.is_prepositional:
            factors.append("argument")
        return factors
