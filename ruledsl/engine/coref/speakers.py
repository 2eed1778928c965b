"""The `speakers` sieve: "I" and "we" are whoever is speaking, and "you" whoever is spoken to."""

from __future__ import annotations

from typing import final

from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import PRONOUN, Markable
from ruledsl.engine.coref.roles import by_last_token
from ruledsl.engine.values import Span
from ruledsl.text.folding import join_key


@final
class Speakers(Chooser):
    def __init__(self, discourse: Discourse) -> None:
        self._document = discourse.document
        self._ends = by_last_token(discourse.markables)
        self._latest: dict[tuple[object, str], Markable] = {}  # by voice, and "I", "we" or "you"

    def antecedent(self, anaphor: Markable) -> Markable | None:
        kind = _kind_of(anaphor)
        if not kind:
            return None
        party = None if kind == "we" else self._party(anaphor, "speaker" if kind == "I" else "listener")
        named = None if party is None else self._ends.get(party.last)
        if named is not None and named is not anaphor and named.mention.entity.agrees_with(anaphor.traits):
            return named
        return self._latest.get((self._voice(anaphor), kind))

    def passed(self, markable: Markable) -> None:
        if kind := _kind_of(markable):
            self._latest[self._voice(markable), kind] = markable

    def _party(self, markable: Markable, feature: str) -> Span | None:
        party = None if markable.speech is None else markable.speech.features.get(feature)
        return party if isinstance(party, Span) else None

    def _voice(self, markable: Markable) -> object:
        """The same for all that one speaker says. The writer has None, and an unknown speaker the quotation."""
        speaker = self._party(markable, "speaker")
        if speaker is None:
            return markable.speech
        named = self._ends.get(speaker.last)
        if named is None:
            return join_key(self._document.text_of(speaker))
        return named.mention.entity.name or named.mention.entity


def _kind_of(markable: Markable) -> str:
    if markable.form != PRONOUN or markable.person == 3:
        return ""
    return "you" if markable.person == 2 else "we" if markable.traits.get("number") == "plural" else "I"
