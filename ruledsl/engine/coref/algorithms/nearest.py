"""The `nearest` algorithm: the best mention that fits, in the nearest sentence that has one.

That is a subject if there is one, and of those the latest; otherwise the first. An anaphor that
reports speech ("the company said") prefers whoever spoke last, since the sentences between are
usually what was said, and have subjects of their own.
"""

from __future__ import annotations

from typing import Final, final

from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import SUBJECT, Markable

_ANY_DISTANCE: Final = 1_000_000


@final
class Nearest(Chooser):
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse

    def antecedent(self, anaphor: Markable) -> Markable | None:
        discourse = self._discourse
        # A description names the type, so it can reach back over any number of sentences.
        reach = _ANY_DISTANCE if anaphor.described_types and not discourse.has_all_phrases else discourse.within
        return most_prominent(anaphor, discourse.candidates(anaphor, reach))


def most_prominent(anaphor: Markable, candidates: list[Markable]) -> Markable | None:
    """`candidates` has the nearest first."""
    speakers = [each for each in candidates if each.reports] if anaphor.reports else []
    best: Markable | None = None
    for candidate in speakers or candidates:
        if best is not None and (best.role == SUBJECT or candidate.sentence != best.sentence):
            break
        best = candidate
    return best
