"""The filter that the four classic algorithms share, so that they differ only in how they choose."""

from __future__ import annotations

from ruledsl.engine.coref.algorithms.outline import Outline
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import APPOSITION, COMPLEMENT, MODIFIER, PRONOUN, Markable


def preceding(anaphor: Markable, discourse: Discourse) -> list[Markable]:
    """Those that agree and are not barred, the nearest first. Doubtful ones count only if there is no other."""
    fitting = discourse.candidates(anaphor, discourse.within)
    return [each for each in fitting if not _is_doubtful(anaphor, each, discourse)] or fitting


def following(anaphor: Markable, discourse: Discourse, outline: Outline) -> list[Markable]:
    """The subject that a pronoun in an opening phrase or clause may announce: "When she left, Ana waved"."""
    place = outline.place(anaphor)
    clause = place.clause if place.is_fronted or not place.clause.is_adjunct else place.clause.parent
    if clause is None or (clause is place.clause and not place.is_fronted):
        return []
    subject = clause.subject
    if subject is None or subject.head < anaphor.head or subject.form == PRONOUN:
        return []
    return [subject] if discourse.fits(anaphor, subject) and not _is_doubtful(anaphor, subject, discourse) else []


def _is_doubtful(anaphor: Markable, candidate: Markable, discourse: Discourse) -> bool:
    if not discourse.has_all_phrases:
        return False
    if candidate.role == MODIFIER:
        return True
    if candidate.speech is not None and anaphor.speech is None:
        return True
    if candidate.name is not None:
        return False
    if candidate.role == APPOSITION or candidate.role == COMPLEMENT:  # which describe what another phrase stands for
        return True
    return anaphor.traits.get("animate") == "yes" and "animate" not in candidate.mention.entity.traits
