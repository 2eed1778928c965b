"""Makes markables without a parser: the annotations of the linked types, and the anaphors that the prelude finds.

A subject is taken to be the first mention of a sentence, or one after a word such as "said".
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.markables import (
    DEFINITE,
    INDEFINITE,
    OBJECT,
    POSSESSOR,
    PRONOUN,
    PROPER,
    SUBJECT,
    Markable,
)
from ruledsl.engine.coref.names import NameReader, traits_of
from ruledsl.engine.coref.nouns import text_feature
from ruledsl.engine.document import Document
from ruledsl.engine.entities import NAME, NAMELESS, Mention
from ruledsl.engine.values import UNTYPED, Span
from ruledsl.program.program import Coref
from ruledsl.text.lexicon import WORD

_LONGEST_VERB: Final = 4  # tokens between a subject and an object that cannot be the same
_LONGEST_ASIDE: Final = 30  # tokens between a speaker and "said"


@final
class NamedReader:
    def __init__(self, stage: Coref, names: NameReader) -> None:
        self._types = set(stage.types)
        self._people = set(stage.people)
        self._clause_openers = set(stage.words.clause_openers)
        self._names = names

    def markables(self, spans: list[Span], found: list[Span], document: Document) -> list[Markable]:
        """`found` is what the prelude's phase marks: anaphors and reporting verbs."""
        anaphors = {(span.first, span.last): span for span in found if "reports" not in span.features}
        by_mention: dict[Mention, Markable] = {}
        for span in spans:
            markable = self._annotated(span, (span.first, span.last) in anaphors, document)
            by_mention.setdefault(markable.mention, markable)
        for span in _outside_names(list(anaphors.values()), list(by_mention)):
            markable = _anaphor(span, document)
            by_mention[markable.mention] = markable
        markables = sorted(by_mention.values(), key=_start_of)
        self._guess_roles(markables, {span.first for span in found if "reports" in span.features}, document)
        return markables

    def _annotated(self, span: Span, is_anaphor: bool, document: Document) -> Markable:
        name = self._names.read(span, span.type_id in self._people, span.type_id, document)
        is_name = not name.is_description and not is_anaphor
        mention = document.entities.add(span, NAME if is_name else NAMELESS, name.fullness)
        if mention.entity.type_id not in self._types:
            mention.entity.type_id = span.type_id
        mention.entity.traits = name.traits | mention.entity.traits
        markable = _markable(span, INDEFINITE if mention.standing == NAMELESS else PROPER, mention, document)
        markable.traits, markable.words = name.traits, name.core
        if mention.standing != NAMELESS:
            markable.name = name
        return markable

    def _guess_roles(self, markables: list[Markable], verbs: set[int], document: Document) -> None:
        tokens = document.tokens
        previous: Markable | None = None
        for markable in markables:
            span = markable.phrase
            title = self._names.title_before(span, document)
            first = span.first if title < 0 else title
            case = text_feature(span.features, "role") if markable.form == PRONOUN else ""
            if previous is not None and previous.sentence != markable.sentence:
                previous = None
            if case == "possessive":
                markable.role = POSSESSOR
            elif case == "object":
                markable.role = OBJECT
                # In "Lee replaced him", he is not Lee.
                if previous is not None and previous.role == SUBJECT and first - previous.phrase.last <= _LONGEST_VERB:
                    markable.coarguments.append(previous)
            elif previous is None or tokens.key(first - 1) in self._clause_openers or _owns(previous, first, document):
                markable.role = SUBJECT
            markable.reports = span.last in verbs or (
                markable.role == SUBJECT and _speaks_after_aside(markable, verbs, document)
            )
            previous = markable


def _markable(span: Span, form: i64, mention: Mention, document: Document) -> Markable:
    markable = Markable(span, span, span.last - 1, form, mention)
    markable.sentence = document.sentence_of(span.first)
    markable.lemma = document.tokens.key(span.last - 1)
    return markable


def _anaphor(span: Span, document: Document) -> Markable:
    """Unless an annotation covers it, it becomes a mention of the document only once it is linked."""
    mention = document.entities.mention_at(span)
    if mention is None:
        mention = Mention(span, NAMELESS, ())
        mention.entity.type_id = UNTYPED
    described = text_feature(span.features, "type").split()
    markable = _markable(span, DEFINITE if described else PRONOUN, mention, document)
    markable.described_types, markable.traits = described, traits_of(span)
    mention.entity.traits = markable.traits | mention.entity.traits
    if "person" in span.features:
        markable.traits["animate"] = "yes" if span.features["person"] else "no"
    markable.is_reflexive = span.features.get("role") == "reflexive"
    markable.is_resolved = len(mention.entity.mentions) > 1
    return markable


def _owns(owner: Markable, first: i64, document: Document) -> bool:
    """In "Acme's Wren Inc grew", the subject is Wren."""
    return owner.role == SUBJECT and owner.phrase.last + 1 == first and document.tokens.key(first - 1) == "'s"


def _speaks_after_aside(markable: Markable, verbs: set[int], document: Document) -> bool:
    """As in "Acme, a maker of valves, said"."""
    tokens, last = document.tokens, markable.phrase.last
    for verb in range(last + 1, last + _LONGEST_ASIDE):
        if verb in verbs:
            is_aside = not tokens.has_shape(last, WORD) and not tokens.has_shape(verb - 1, WORD)
            return is_aside and document.sentence_of(verb) == markable.sentence
    return False


def _outside_names(anaphors: list[Span], mentions: list[Mention]) -> list[Span]:
    """Leave out those that overlap a name, as in "Do It Centers" or "the Bank of Peru"."""
    named: set[int] = set()
    reach: i64 = 0
    for mention in mentions:
        if mention.standing != NAMELESS:
            named.update(range(max(reach, mention.span.first), mention.span.last))
            reach = max(reach, mention.span.last)
    return [anaphor for anaphor in anaphors if named.isdisjoint(range(anaphor.first, anaphor.last))]


def _start_of(markable: Markable) -> int:
    return markable.phrase.first
