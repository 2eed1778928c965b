"""The markables of one document, and the constraints that every sieve respects."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.markables import CONJUNCTION, DEFINITE, PRONOUN, PROPER, Markable
from ruledsl.engine.coref.nouns import WordLists
from ruledsl.engine.document import Document
from ruledsl.engine.entities import Entity, Mention
from ruledsl.program.program import Coref
from ruledsl.text.tokenizer import PARAGRAPH_GAP

MOST_TRIED: Final = 60


@final
class Discourse:
    def __init__(self, markables: list[Markable], stage: Coref, lists: WordLists, document: Document) -> None:
        self.markables = markables  # in the order of their heads
        self.lists = lists
        self.document = document
        self.within: i64 = stage.within
        self.has_all_phrases = stage.mentions is not None  # or else only annotated names, and anaphors
        self._people = set(stage.people)
        self._types = set(stage.types)
        self._by_mention: dict[Mention, Markable] = {}
        self._links_seen = 0
        paragraphs, paragraph = document.tokens.boundaries(PARAGRAPH_GAP), 0
        for index, markable in enumerate(markables):
            while paragraph + 1 < len(paragraphs) and paragraphs[paragraph + 1] <= markable.head:
                paragraph += 1
            markable.index, markable.paragraph = index, paragraph
            self._by_mention[markable.mention] = markable

    def markable_of(self, mention: Mention) -> Markable | None:
        return self._by_mention.get(mention)

    def note_links(self) -> None:
        """Take in the links that were made since the last call, by rules too."""
        links = self.document.entities.links
        for mention, antecedent, reason in links[self._links_seen :]:
            markable = self._by_mention.get(mention)
            if markable is not None and not markable.is_resolved:
                markable.is_resolved = True
                markable.antecedent, markable.sieve = self._by_mention.get(antecedent), reason
        self._links_seen = len(links)

    def link(self, anaphor: Markable, antecedent: Markable, sieve: str) -> None:
        entities = self.document.entities
        entities.register(anaphor.mention, anaphor.mention.span)
        entities.link(anaphor.mention, antecedent.mention, sieve)
        anaphor.is_resolved, anaphor.antecedent, anaphor.sieve = True, antecedent, sieve

    def before(self, anaphor: Markable, sentences: i64) -> list[Markable]:
        """The markables before it in its own sentence and so many earlier ones, the nearest first."""
        found: list[Markable] = []
        index = anaphor.index - 1
        while index >= 0 and len(found) < MOST_TRIED and anaphor.sentence - self.markables[index].sentence <= sentences:
            found.append(self.markables[index])
            index -= 1
        return found

    def after(self, anaphor: Markable) -> list[Markable]:
        """Those after it in its sentence, the nearest first."""
        following = self.markables[anaphor.index + 1 : anaphor.index + 1 + MOST_TRIED]
        return [each for each in following if each.sentence == anaphor.sentence]

    def candidates(self, anaphor: Markable, sentences: i64) -> list[Markable]:
        """Those of `before` that it could stand for."""
        return [each for each in self.before(anaphor, sentences) if self.fits(anaphor, each)]

    def fits(self, anaphor: Markable, candidate: Markable) -> bool:
        return self.agrees(anaphor, candidate) and not self.is_barred(anaphor, candidate)

    def agrees(self, anaphor: Markable, candidate: Markable) -> bool:
        """In person, gender, number and animacy, with all that is known of the candidate's entity."""
        entity = candidate.mention.entity
        if not self.has_all_phrases:
            return self._agrees_with_type(anaphor, entity)
        return anaphor.person == candidate.person and entity.agrees_with(anaphor.traits)

    def is_barred(self, anaphor: Markable, candidate: Markable) -> bool:
        """By syntax: "he" is not "him" in "he saw him", nor "his" the father in "his father"."""
        if anaphor.holds(candidate):
            return True
        if candidate.holds(anaphor):
            if anaphor.form != PRONOUN or anaphor.head < candidate.head or candidate.form == CONJUNCTION:
                return True
            # "The rest of its shares" is not it, though "a firm that sold its shares" is.
            if anaphor.head == candidate.core.last + 1 and self.document.tokens.key(candidate.core.last) == "of":
                return True
        if not anaphor.is_reflexive:
            for other in anaphor.coarguments:
                if other.corefers_with(candidate) and not other.is_reflexive:
                    return True
        return anaphor.form == DEFINITE and self._differ_in_name(anaphor, candidate)

    def _differ_in_name(self, left: Markable, right: Markable) -> bool:
        """ "The town of Mora" is not "the town of Sala"."""
        ours = self._name_after_head(left)
        theirs = None if ours is None else self._name_after_head(right)
        return ours is not None and theirs is not None and ours.words != theirs.words and not ours.corefers_with(theirs)

    def _name_after_head(self, markable: Markable) -> Markable | None:
        following = self.markables[min(markable.index + 1, len(self.markables) - 1)]
        is_its_own = following.parent is markable and following.phrase.first == markable.core.last + 1
        return following if is_its_own and following.form == PROPER and following.preposition == "of" else None

    def is_of_described_type(self, anaphor: Markable, entity: Entity) -> bool:
        return entity.type_id >= 0 and self.document.program.types[entity.type_id].name in anaphor.described_types

    def _agrees_with_type(self, anaphor: Markable, entity: Entity) -> bool:
        """An annotated name is taken to be singular, and animate only if its type or a gender says so."""
        if entity.type_id not in self._types and len(entity.mentions) == 1:
            return False
        traits = anaphor.traits
        if not entity.agrees_with(traits) or _is_plural(traits) != _is_plural(entity.traits):
            return False
        if anaphor.described_types:
            return self.is_of_described_type(anaphor, entity)
        animate = "yes" if entity.type_id in self._people or "gender" in entity.traits else "no"
        return traits.get("animate", animate) == animate


def _is_plural(traits: dict[str, str]) -> bool:
    return traits.get("number") == "plural"
