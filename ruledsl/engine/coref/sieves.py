"""Makes the chooser of each sieve that reads from the left."""

from __future__ import annotations

from typing import final

from ruledsl.engine.coref.algorithms.cogniac import Cogniac
from ruledsl.engine.coref.algorithms.hobbs import Hobbs
from ruledsl.engine.coref.algorithms.mitkov import Mitkov
from ruledsl.engine.coref.algorithms.nearest import Nearest
from ruledsl.engine.coref.algorithms.salience import Salience
from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.descriptions import Descriptions, Hypernyms, Parts
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.learned.chooser import Learned, Model
from ruledsl.engine.coref.markables import DEFINITE, PRONOUN, Markable
from ruledsl.engine.coref.reflexives import Reflexives
from ruledsl.engine.coref.speakers import Speakers
from ruledsl.engine.values import Origin
from ruledsl.program.program import Coref


@final
class Sieves:
    """Serves one document after another."""

    def __init__(self, stage: Coref, rank: int) -> None:
        self._stage = stage
        self._rank = rank
        self.model = None if stage.model is None else Model(stage.model, stage.model.vocabularies())

    def chooser(self, sieve: str, discourse: Discourse) -> Chooser:
        part_of = self._stage.part_of
        if sieve == "pronouns":
            return _OneForm(PRONOUN, self._algorithm(discourse))
        if sieve == "descriptions":
            return Descriptions(discourse) if discourse.has_all_phrases else _OneForm(DEFINITE, Nearest(discourse))
        if sieve == "learned" and self.model is not None:
            return Learned(discourse, self.model)
        if sieve == "speakers":
            return Speakers(discourse)
        if sieve == "reflexives":
            return Reflexives(discourse)
        if sieve == "parts" and part_of is not None:
            return Parts(discourse, part_of, Origin("coref.parts", self._rank))
        return Hypernyms(discourse)

    def _algorithm(self, discourse: Discourse) -> Chooser:
        algorithm = self._stage.algorithm
        if algorithm == "hobbs":
            return Hobbs(discourse)
        if algorithm == "cogniac":
            return Cogniac(discourse)
        if algorithm == "salience":
            return Salience(discourse)
        if algorithm == "mitkov":
            return Mitkov(discourse)
        if algorithm == "learned" and self.model is not None:
            return Learned(discourse, self.model)
        return Nearest(discourse)


@final
class _OneForm(Chooser):
    """Puts only third-person anaphors of one form to a chooser."""

    def __init__(self, form: int, chooser: Chooser) -> None:
        self._form = form
        self._chooser = chooser

    def antecedent(self, anaphor: Markable) -> Markable | None:
        return self._chooser.antecedent(anaphor) if anaphor.form == self._form and anaphor.person == 3 else None

    def detail(self) -> str:
        return self._chooser.detail()

    def passed(self, markable: Markable) -> None:
        self._chooser.passed(markable)
