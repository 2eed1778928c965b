"""Finds what a pronoun or a description such as "the company" stands for.

The antecedent is the best mention that agrees with it in the nearest sentence that has one: a
subject if there is one, and of those the latest; otherwise the first. An anaphor that reports
speech ("the company said") prefers whoever spoke last, since the sentences between are usually
what was said, and have subjects of their own.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.entities import Entity, Mention
from ruledsl.engine.values import Span
from ruledsl.program.program import Coref
from ruledsl.text.lexicon import WORD

_MOST_TRIED: Final = 50
_LONGEST_VERB: Final = 4  # tokens between a subject and an object that cannot be the same
_LONGEST_ASIDE: Final = 30  # tokens between a speaker and "said"


@final
class _Candidate:
    def __init__(self, mention: Mention, sentence: i64, is_subject: bool) -> None:
        self.mention = mention
        self.sentence = sentence
        self.is_subject = is_subject
        self.is_speaker = False


@final
class Antecedents:
    """The mentions so far, as one document is read from the left."""

    def __init__(self, stage: Coref, clause_openers: set[str], reporting_verbs: set[int], document: Document) -> None:
        self._stage = stage
        self._reporting_verbs = reporting_verbs  # by first token
        self._clause_openers = clause_openers
        self._document = document
        self._candidates: list[_Candidate] = []

    def add(self, mention: Mention, first: i64, may_be_subject: bool) -> None:
        """`first` is where the mention's phrase begins, which may be at a title before it."""
        sentence = self._document.sentence_of(first)
        opens_sentence = not self._candidates or self._candidates[-1].sentence != sentence
        opens_clause = first > 0 and self._document.tokens.key(first - 1) in self._clause_openers
        is_subject = may_be_subject and (opens_sentence or opens_clause or self._is_owned_by_subject(first))
        candidate = _Candidate(mention, sentence, is_subject)
        last = mention.span.last
        candidate.is_speaker = last in self._reporting_verbs or (
            candidate.is_subject and self._speaks_after_aside(last, sentence)
        )
        self._candidates.append(candidate)

    def _is_owned_by_subject(self, first: i64) -> bool:
        """In "Acme's Wren Inc grew", the subject is Wren."""
        if not self._candidates:
            return False
        owner = self._candidates[-1]
        is_next = owner.mention.span.last + 1 == first
        return owner.is_subject and is_next and self._document.tokens.key(first - 1) == "'s"

    def _speaks_after_aside(self, last: i64, sentence: i64) -> bool:
        """As in "Acme, a maker of valves, said"."""
        tokens = self._document.tokens
        for verb in range(last + 1, last + _LONGEST_ASIDE):
            if verb in self._reporting_verbs:
                is_aside = not tokens.has_shape(last, WORD) and not tokens.has_shape(verb - 1, WORD)
                return is_aside and self._document.sentence_of(verb) == sentence
        return False

    def best_for(self, anaphor: Span, traits: dict[str, str]) -> Mention | None:
        speaker = self._best(anaphor, traits, True) if anaphor.last in self._reporting_verbs else None
        return self._best(anaphor, traits, False) if speaker is None else speaker

    def _best(self, anaphor: Span, traits: dict[str, str], speakers_only: bool) -> Mention | None:
        sentence = self._document.sentence_of(anaphor.first)
        barred = self._own_subject(anaphor, sentence)
        best: _Candidate | None = None
        for candidate in reversed(self._candidates[-_MOST_TRIED:]):
            if best is not None and (best.is_subject or candidate.sentence != best.sentence):
                break
            # A description names the type, so it can reach back over any number of sentences.
            if "type" not in anaphor.features and sentence - candidate.sentence > self._stage.within:
                break
            mention = candidate.mention
            if (
                mention.span.last <= anaphor.first
                and mention.entity is not barred
                and (candidate.is_speaker or not speakers_only)
                and self._fits(mention.entity, anaphor, traits)
            ):
                best = candidate
        return None if best is None else best.mention

    def _own_subject(self, anaphor: Span, sentence: i64) -> Entity | None:
        """In "Lee replaced him", he is not Lee."""
        if anaphor.features.get("role") != "object" or not self._candidates:
            return None
        latest = self._candidates[-1]
        is_close = latest.sentence == sentence and anaphor.first - latest.mention.span.last <= _LONGEST_VERB
        return latest.mention.entity if is_close and latest.is_subject else None

    def _fits(self, entity: Entity, anaphor: Span, traits: dict[str, str]) -> bool:
        if not entity.agrees_with(traits) or (traits.get("number") == "plural") != _is_plural(entity):
            return False
        described = anaphor.features.get("type")
        if isinstance(described, str):
            return self._document.program.types[entity.type_id].name in described.split()
        is_person = entity.type_id in self._stage.people or "gender" in entity.traits
        return bool(anaphor.features.get("person", is_person) == is_person)


def _is_plural(entity: Entity) -> bool:
    return entity.traits.get("number") == "plural"
