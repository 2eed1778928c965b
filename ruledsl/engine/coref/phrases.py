"""Makes markables from the annotations of a `mentions` type, which rules have put on every noun phrase."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.markables import (
    BARE,
    CONJUNCTION,
    FORMS,
    NO_ROLE,
    POSSESSOR,
    PRONOUN,
    PROPER,
    ROLES,
    Markable,
)
from ruledsl.engine.coref.names import Name, NameReader, traits_of
from ruledsl.engine.coref.nouns import UNKNOWN_NOUN, WordLists, text_feature
from ruledsl.engine.document import Document
from ruledsl.engine.entities import ALIAS, NAME, NAMELESS, Mention
from ruledsl.engine.values import NO_FEATURES, UNTYPED, Span, scalar_of
from ruledsl.program.program import Coref
from ruledsl.text.lexicon import NUMBER, WORD

_FORM_NUMBERS: Final = {form: number for number, form in enumerate(FORMS)}
_ROLE_NUMBERS: Final = {role: number for number, role in enumerate(ROLES)}
_MOST_WORDS: Final = 12


@final
class PhraseReader:
    def __init__(self, stage: Coref, names: NameReader, lists: WordLists) -> None:
        self._types = set(stage.types)
        self._people = set(stage.people)
        self._articles = set(stage.words.articles)
        self._names = names
        self._lists = lists

    def markables(self, spans: list[Span], document: Document) -> list[Markable]:
        markables: list[Markable] = []
        taken: set[Mention] = set()
        enclosing: list[Markable] = []
        for span in spans:
            if span.features.get("pleonastic") or (markables and _has_extent_of(markables[-1].phrase, span)):
                continue
            markable = self._markable(span, taken, document)
            while enclosing and not enclosing[-1].holds(markable):
                enclosing.pop()
            if enclosing:
                parent = markable.parent = enclosing[-1]
                if markable.role == POSSESSOR and parent.possessor is None and markable.head < parent.head:
                    parent.possessor = markable
            enclosing.append(markable)
            markables.append(markable)
            document.entities.register(markable.mention, span)
        for markable in markables:
            document.entities.register(markable.mention, markable.core)
            markable.words = self._words(markable, document)
        return sorted(markables, key=_order)

    def _markable(self, span: Span, taken: set[Mention], document: Document) -> Markable:
        features, tokens = span.features, document.tokens
        form: i64 = _FORM_NUMBERS.get(text_feature(features, "form"), BARE)
        core = _span(features, "core", span)
        head = span.last - 1 if form == CONJUNCTION else _span(features, "head", core).last - 1
        traits = traits_of(span)
        if isinstance(animate := scalar_of(features.get("animate")), bool):
            traits["animate"] = "yes" if animate else "no"
        name = self._name(_span(features, "name", core), traits, document) if form == PROPER else None
        if name is None:
            # A bare noun goes on joining by its text, as "aspirin" must with a table of drugs.
            mention = document.entities.add(core, ALIAS if form == BARE else NAMELESS, ())
        else:
            # "Vice President" is no better name for Ruiz, however long.
            mention = document.entities.add(
                name.span, NAME if name.span.type_id in self._types else ALIAS, name.fullness
            )
        if mention in taken:
            mention = Mention(span, NAMELESS, ())
        taken.add(mention)
        markable = Markable(span, core, head, form, mention)
        markable.name, markable.traits, markable.sentence = name, traits, document.sentence_of(head)
        markable.lemma = text_feature(features, "lemma").lower() or tokens.key(head)
        markable.role = _ROLE_NUMBERS.get(text_feature(features, "role"), NO_ROLE)
        if form == PRONOUN:
            person = scalar_of(features.get("person"))
            markable.person = person if isinstance(person, int) and 1 <= person <= 3 else 3
            markable.is_reflexive = bool(scalar_of(features.get("reflexive")))
        elif form != CONJUNCTION:
            self._read_noun(markable, document)
        mention.phrase = _reported(span)
        entity = mention.entity
        entity.traits = traits | entity.traits
        if entity.type_id not in self._types and len(entity.mentions) == 1:
            entity.type_id = UNTYPED
        return markable

    def _name(self, span: Span, traits: dict[str, str], document: Document) -> Name:
        is_person = span.type_id in self._people or (span.type_id not in self._types and traits.get("animate") == "yes")
        name = self._names.read(span, is_person, UNTYPED, document)
        traits.update(name.traits)
        if span.type_id in self._types:
            traits["type"] = document.program.types[span.type_id].name
            traits.setdefault("animate", "yes" if is_person else "no")
        if is_person and (full := text_feature(self._lists.nicknames.entry(name.core[0], document).features, "full")):
            name.full_names = full.split()
        return name

    def _read_noun(self, markable: Markable, document: Document) -> None:
        traits, name = markable.traits, markable.name
        if name is not None:
            if not name.is_person:  # "the Tarn River" is a river, but Ana Baker is no baker
                markable.noun = self._lists.nouns.entry(markable.lemma, document)
            if traits.get("type") == "Organization":
                traits.pop("number", None)
            return
        noun = markable.noun = self._lists.nouns.entry(markable.lemma, document)
        type_noun = self._lists.type_nouns.entry(markable.lemma, document)
        if type_noun is not UNKNOWN_NOUN:
            markable.described_types = text_feature(type_noun.features, "type").split()
        if gender := text_feature(noun.features, "gender"):
            traits.setdefault("gender", gender)
        kind = noun.semantic_class
        if kind and kind != "animal":
            traits.setdefault("animate", "yes" if kind == "person" else "no")
        if kind in ("organization", "group") and traits.get("number") == "singular":  # which may be "they"
            del traits["number"]

    def _words(self, markable: Markable, document: Document) -> list[str]:
        if markable.name is not None:
            return markable.name.core
        tokens, core = document.tokens, markable.core
        first = core.first if markable.possessor is None else max(core.first, markable.possessor.phrase.last)
        words: list[str] = []
        for token in range(max(first, core.last - _MOST_WORDS), core.last):
            if tokens.has_shape(token, WORD | NUMBER) and tokens.key(token) not in self._articles:
                words.append(tokens.key(token))
        return words


def _reported(span: Span) -> Span:
    """In "I'm", only one letter is the pronoun."""
    letters = scalar_of(span.features.get("letters"))
    if not isinstance(letters, int) or not 0 < letters < span.end - span.start:
        return span
    return Span(span.start, span.start + letters, span.first, span.last, UNTYPED, NO_FEATURES, span.origin)


def _span(features: dict[str, object], name: str, default: Span) -> Span:
    value = features.get(name)
    return value if isinstance(value, Span) else default


def _has_extent_of(left: Span, right: Span) -> bool:
    return left.first == right.first and left.last == right.last


def _order(markable: Markable) -> int:
    """A conjunction follows its members, and any other phrase those inside it that share its head."""
    return (markable.head << 31) + markable.phrase.last - markable.phrase.first
