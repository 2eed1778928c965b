"""Baldwin's CogNIAC: six rules of high precision, tried in order. If none fires, the pronoun stays unresolved.

Antecedents are counted as entities, so "Ana Ruiz", "Ruiz" and a resolved "she" are one.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.algorithms.candidates import following, preceding
from ruledsl.engine.coref.algorithms.outline import Outline
from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import POSSESSOR, PRONOUN, Markable
from ruledsl.engine.coref.roles import token_feature

_RULES: Final = [
    "unique in the discourse",
    "reflexive",
    "unique in this sentence and the last",
    "the same possessive phrase",
    "unique in this sentence",
    "subject to subject",
]
_LONGEST_POSSESSED: Final = 6  # in tokens


@final
class Cogniac(Chooser):
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._outline = Outline(discourse)
        self._rule: i64 = 0

    def antecedent(self, anaphor: Markable) -> Markable | None:
        candidates = [each for each in preceding(anaphor, self._discourse) if not self._announces(each, anaphor)]
        current = [each for each in candidates if each.sentence == anaphor.sentence]
        previous = [each for each in candidates if each.sentence == anaphor.sentence - 1]
        for rule in range(1, len(_RULES) + 1):
            if rule == 1:
                found = candidates
            elif rule == 2:
                found = current[:1] if anaphor.is_reflexive else []
            elif rule == 3:
                found = current + previous
            elif rule == 4:
                found = self._copies(anaphor, previous)
            elif rule == 5:
                found = current
            else:
                found = [each for each in previous if self._is_subject(each)] if self._is_subject(anaphor) else []
            if _is_one_entity(found):
                self._rule = rule
                return found[0]
        return None

    def detail(self) -> str:
        return f"cogniac rule {self._rule}: {_RULES[self._rule - 1]}"

    def _announces(self, candidate: Markable, anaphor: Markable) -> bool:
        """In "When she left, Ana took her coat", the first pronoun is no rival of Ana."""
        if candidate.form != PRONOUN or candidate.is_resolved:
            return False
        subjects = following(candidate, self._discourse, self._outline)
        return len(subjects) > 0 and subjects[0].index < anaphor.index

    def _copies(self, anaphor: Markable, candidates: list[Markable]) -> list[Markable]:
        if anaphor.role != POSSESSOR:
            return []
        words = self._possessive_phrase(anaphor)
        owners = [each for each in candidates if each.form == PRONOUN and each.role == POSSESSOR]
        return [each for each in owners if self._possessive_phrase(each) == words]

    def _possessive_phrase(self, pronoun: Markable) -> list[str]:
        """Its words, up to the last of the first run of nouns."""
        document = self._discourse.document
        words: list[str] = []
        has_noun = False
        for token in range(pronoun.head, min(pronoun.head + _LONGEST_POSSESSED, document.tokens.count)):
            is_noun = token_feature("pos", token, document) in ("NOUN", "PROPN")
            if has_noun and not is_noun:
                break
            has_noun = is_noun
            words.append(document.tokens.key(token))
        return words

    def _is_subject(self, markable: Markable) -> bool:
        """Of a main clause."""
        clause = self._outline.place(markable).clause
        return clause.subject is markable and clause.parent is None


def _is_one_entity(markables: list[Markable]) -> bool:
    for markable in markables:
        if not markable.corefers_with(markables[0]):
            return False
    return len(markables) > 0
