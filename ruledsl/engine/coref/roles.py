"""Gives markables their place in the sentence and the document, from the annotations of the English library."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from ruledsl.engine.coref.markables import (
    COMPLEMENT,
    CONJUNCTION,
    EXISTENTIAL,
    INDIRECT,
    NO_ROLE,
    OBJECT,
    OBLIQUE,
    SUBJECT,
    Markable,
)
from ruledsl.engine.coref.nouns import UNKNOWN_NOUN, WordLists, text_feature
from ruledsl.engine.document import Document
from ruledsl.engine.values import NO_FEATURES, Span, scalar_of

# The features of a `Clause` that hold arguments. Places are left out: "she kept it near her" is one person.
_ARGUMENTS: Final = ["subject", "object", "to", "for", "from", "by", "against"]
_OTHER_ROLES: Final = ["complement", "with", "in", "on", "at", "into", "as", "near", "of"]
FINITE_TAGS: Final = {"VBD", "VBZ", "VBP", "MD"}


def annotations_named(name: str, document: Document) -> list[Span]:
    for index, each in enumerate(document.program.types):
        if each.name == name:
            return document.positions_of(index).spans
    return []


def token_feature(name: str, token: i64, document: Document) -> str:
    """Its `pos`, `tag` or `lemma`, from the tagger or from the caller."""
    tags = document.tags
    if tags is None:
        return text_feature(document.token_features.get(token, NO_FEATURES), name)
    return tags.feature(name, document.tokens, document.sentences, token, token + 1) or ""


def by_last_token(markables: list[Markable]) -> dict[int, Markable]:
    """The markable that a span stands for if it ends where the core does. Of several, the outermost."""
    return {int(markable.core.last): markable for markable in markables if markable.form != CONJUNCTION}


def assign_roles(markables: list[Markable], lists: WordLists, document: Document) -> None:
    ends = by_last_token(markables)
    for clause in annotations_named("Clause", document):
        if scalar_of(clause.features.get("form")) != "noun":
            _read_clause(clause, ends, lists, document)
    for markable in markables:
        parent = markable.parent
        if parent is not None and parent.form == CONJUNCTION and parent.verb < 0 and markable.verb >= 0:
            parent.role, parent.verb, parent.verb_lemma = markable.role, markable.verb, markable.verb_lemma
            parent.is_finite = markable.is_finite
    for markable in markables:
        before = markable.phrase.first - 1
        is_open = markable.role in (NO_ROLE, OBJECT, INDIRECT, OBLIQUE) or _is_only_understood(markable)
        if is_open and before >= 0 and _is_preposition(before, document):
            markable.role, markable.preposition = OBLIQUE, document.tokens.key(before)
        elif markable.role == NO_ROLE and markable.parent is None:
            markable.role = _role_beside_verb(markable, document)


def assign_settings(markables: list[Markable], document: Document) -> None:
    """The quotation or turn that each lies in, and whether it is in a heading."""
    for markable, speech in _innermost(markables, annotations_named("CorefSpeech", document)):
        markable.speech = speech
    for markable, _ in _innermost(markables, annotations_named("CorefHeading", document)):
        markable.is_in_heading = True


def _read_clause(clause: Span, ends: dict[int, Markable], lists: WordLists, document: Document) -> None:
    features = clause.features
    head = features.get("head")
    verb = (head.last if isinstance(head, Span) else clause.last) - 1
    arguments: list[Markable] = []
    for index, feature in enumerate(_ARGUMENTS + _OTHER_ROLES):
        value = features.get(feature)
        markable = ends.get(value.last) if isinstance(value, Span) else None
        if markable is None or (feature == "object" and _is_addressee(markable, verb, lists, document)):
            continue
        if index < len(_ARGUMENTS):
            for other in arguments:
                _pair(markable, other)
            arguments.append(markable)
        role = _surface_role(feature, markable.head < verb, clause)
        is_open = markable.role in (NO_ROLE, SUBJECT, OBJECT) and (markable.verb < 0 or _is_only_understood(markable))
        is_finite = scalar_of(features.get("form")) == "finite"
        if is_open and role != NO_ROLE and (markable.verb < 0 or (is_finite and verb >= markable.phrase.last)):
            markable.role, markable.verb, markable.verb_lemma = role, verb, str(scalar_of(features.get("verb")))
            markable.is_finite = is_finite
        if (
            feature == "subject"
            and lists.reporting_verbs.entry(document.tokens.key(verb), document) is not UNKNOWN_NOUN
        ):
            markable.reports = True


def _is_addressee(markable: Markable, verb: i64, lists: WordLists, document: Document) -> bool:
    """In "told Ana that she won", Ana only looks like the object of a relative clause."""
    if not 0 <= markable.verb < markable.core.last < verb or document.tokens.key(markable.core.last) != "that":
        return False
    return lists.reporting_verbs.entry(document.tokens.key(markable.verb), document) is not UNKNOWN_NOUN


def _is_only_understood(markable: Markable) -> bool:
    """As the subject of a relative clause or a participle is, in "a unit of Wren, which lost money"."""
    is_own_clause = markable.phrase.first <= markable.verb < markable.phrase.last
    return markable.role == SUBJECT and markable.verb >= 0 and (is_own_clause or not markable.is_finite)


def _role_beside_verb(markable: Markable, document: Document) -> i64:
    """For a phrase that no clause has taken."""
    if markable.noun.semantic_class == "time":  # "Wren today announced"
        return NO_ROLE
    before, after = markable.phrase.first - 1, markable.phrase.last
    if after < document.sentences[markable.sentence + 1] and token_feature("tag", after, document) in FINITE_TAGS:
        return SUBJECT
    return OBJECT if before >= 0 and token_feature("pos", before, document) == "VERB" else NO_ROLE


def _pair(left: Markable, right: Markable) -> None:
    # Conjoined arguments give a clause for each combination.
    if left is not right and len(left.coarguments) < 8 and len(right.coarguments) < 8:
        left.coarguments.append(right)
        right.coarguments.append(left)


def _surface_role(feature: str, precedes_verb: bool, clause: Span) -> i64:
    is_passive = scalar_of(clause.features.get("voice")) == "passive"
    if feature == "subject":
        if is_passive:
            return OBLIQUE
        return EXISTENTIAL if not precedes_verb and scalar_of(clause.features.get("verb")) == "be" else SUBJECT
    if precedes_verb:
        return SUBJECT if feature == "object" and is_passive else NO_ROLE
    if feature == "to":  # which becomes oblique if the word is there
        return INDIRECT
    return OBJECT if feature == "object" else COMPLEMENT if feature == "complement" else OBLIQUE


def _is_preposition(token: i64, document: Document) -> bool:
    return token_feature("pos", token, document) == "ADP"


def _innermost(markables: list[Markable], spans: list[Span]) -> list[tuple[Markable, Span]]:
    pairs: list[tuple[Markable, Span]] = []
    opened: list[Span] = []
    taken = 0
    for markable in markables if spans else []:
        while taken < len(spans) and spans[taken].first <= markable.head:
            opened.append(spans[taken])
            taken += 1
        while opened and opened[-1].last <= markable.head:
            opened.pop()
        if opened:
            pairs.append((markable, opened[-1]))
    return pairs
