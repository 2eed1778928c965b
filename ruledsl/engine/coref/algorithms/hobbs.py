"""Hobbs's naive algorithm: the first candidate in a fixed order of search.

From the pronoun it climbs to each phrase and clause that holds it, and searches what lies to the left breadth first.
Then come the earlier sentences, the nearest first and each breadth first from the left, and last what follows.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.algorithms.candidates import following, preceding
from ruledsl.engine.coref.algorithms.outline import Clause, Outline
from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import Markable

_MOST_PHRASES: Final = 4


@final
class Hobbs(Chooser):
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._outline = Outline(discourse)
        self._found_in = ""

    def antecedent(self, anaphor: Markable) -> Markable | None:
        candidates = preceding(anaphor, self._discourse)
        if not candidates:
            self._found_in = "the rest of the sentence"
            later = following(anaphor, self._discourse, self._outline)
            return later[0] if later else None
        best = candidates[0]
        best_order = self._order(anaphor, best)
        for candidate in candidates[1:]:
            if candidate.sentence != best.sentence:
                break
            order = self._order(anaphor, candidate)
            if order < best_order:
                best, best_order = candidate, order
        self._found_in = "its own sentence" if best.sentence == anaphor.sentence else "an earlier sentence"
        return best

    def detail(self) -> str:
        return f"hobbs: the first to fit in {self._found_in}"

    def _order(self, anaphor: Markable, candidate: Markable) -> tuple[int, int, int]:
        """Among the candidates of one sentence."""
        climb = self._climb(anaphor, candidate) if candidate.sentence == anaphor.sentence else 0
        return (climb, self._outline.place(candidate).depth, candidate.phrase.first)

    def _climb(self, anaphor: Markable, candidate: Markable) -> i64:
        """Grows with the height of the lowest phrase or clause that holds both."""
        own, other = self._outline.place(anaphor).clause, self._outline.place(candidate).clause
        phrase, steps = anaphor.parent, 0
        while own is other and phrase is not None and steps < _MOST_PHRASES:
            if phrase is not candidate and phrase.holds(candidate):
                return steps - _MOST_PHRASES
            phrase, steps = phrase.parent, steps + 1
        clause: Clause | None = own
        steps = 0
        while clause is not None and not other.is_within(clause):
            if clause.described is candidate and clause.subject is None:  # it is the "who" of "who sold her mill"
                return steps + 1
            clause, steps = clause.parent, steps + 2
        return steps
