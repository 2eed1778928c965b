"""The `reflexives` sieve: "herself" is the subject of its verb, or else the nearest mention that agrees."""

from __future__ import annotations

from typing import final

from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import SUBJECT, Markable


@final
class Reflexives(Chooser):
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse

    def antecedent(self, anaphor: Markable) -> Markable | None:
        if not anaphor.is_reflexive:
            return None
        candidates = self._discourse.candidates(anaphor, 0)
        for candidate in candidates:
            is_emphasised = candidate.phrase.last == anaphor.phrase.first and candidate.parent is anaphor.parent
            if is_emphasised or candidate in anaphor.coarguments or candidate.role == SUBJECT:
                return candidate
        return candidates[0] if candidates else None
