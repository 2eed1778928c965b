"""As much of a parse tree as the algorithms need: the finite clauses of a sentence, and each markable's place in them.

One pass over the tags opens a clause at a subordinating or relative word and at a second subject, and returns from it
at the comma or the verb with which the outer clause goes on. A sentence is read when it is first asked about.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import CONJUNCTION, EXISTENTIAL, NO_ROLE, OBLIQUE, POSSESSOR, SUBJECT, Markable
from ruledsl.engine.coref.roles import FINITE_TAGS, by_last_token, token_feature

_RELATIVE: Final = {"WDT", "WP", "WP$", "WRB"}
_MOST_NESTED: Final = 8


@final
class Clause:
    def __init__(self, parent: Clause | None, is_adjunct: bool) -> None:
        self.parent: Clause | None = parent
        self.level: i64 = 0 if parent is None else parent.level + 1
        self.is_adjunct: bool = is_adjunct  # adverbial or relative, unlike what someone said
        self.subject: Markable | None = None
        self.described: Markable | None = None  # by a relative clause
        self.has_verb = False
        self.is_finite = False
        self.is_imperative = False

    def is_within(self, other: Clause) -> bool:
        clause: Clause | None = self
        while clause is not None and clause is not other:
            clause = clause.parent
        return clause is not None


@final
class Place:
    def __init__(self, clause: Clause, role: i64) -> None:
        self.clause = clause
        self.role = role  # that of the markable, or else what the tags suggest
        self.depth: i64 = 0  # below its sentence, in a tree of S, VP, PP and NP
        self.is_first = False  # no phrase begins earlier in the sentence
        self.is_fronted = False  # it is no subject, nor in one, and precedes the clause's verb
        self.is_embedded = False  # in another phrase of its clause
        self.is_prepositional = False
        self.verb_before = ""  # the lemma of the verb after which it is the first phrase
        self.verb_after = ""  # and of the verb whose subject it is
        self.earlier_object: Markable | None = None  # "the lid" for "it" in "lift the lid and turn it"


@final
class Outline:
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._places: dict[Markable, Place] = {}

    def place(self, markable: Markable) -> Place:
        if markable not in self._places:
            markables = self._discourse.markables
            low, high = markable.index, markable.index + 1
            while low > 0 and markables[low - 1].sentence == markable.sentence:
                low -= 1
            while high < len(markables) and markables[high].sentence == markable.sentence:
                high += 1
            _SentenceReader(self._discourse, self._places).read(sorted(markables[low:high], key=_outermost_first))
        return self._places[markable]


@final
class _SentenceReader:
    def __init__(self, discourse: Discourse, places: dict[Markable, Place]) -> None:
        self._document = discourse.document
        self._has_roles = discourse.has_all_phrases
        self._places = places
        self._ends: dict[int, Markable] = {}
        self._clause = Clause(None, False)
        self._pos = ""  # of the latest token that is no adverb
        self._has_noun = False
        self._in_preposition = False  # no noun has come since a preposition
        self._verb = ""  # the latest, until a noun comes
        self._object: Markable | None = None  # the first phrase after the latest verb
        self._earlier_object: Markable | None = None
        self._is_joined = False  # only "you" and adverbs have come since a conjunction or a comma

    def read(self, markables: list[Markable]) -> None:
        token: i64 = self._document.sentences[markables[0].sentence]
        end: i64 = self._document.sentences[markables[0].sentence + 1]
        self._ends = by_last_token(markables)
        for markable in markables:
            while token < markable.phrase.first:
                self._read_token(token)
                token += 1
            self._places[markable] = self._place(markable)
        for rest in range(token, end):
            self._read_token(rest)

    def _read_token(self, token: i64) -> None:
        document, clause = self._document, self._clause
        pos, tag = token_feature("pos", token, document), token_feature("tag", token, document)
        if pos == "SCONJ" or tag in _RELATIVE:
            self._open(clause, self._pos != "VERB" or document.tokens.key(token) != "that")
            if tag in _RELATIVE and tag != "WRB":
                self._clause.described = self._ends.get(token - 1 if self._pos == "PUNCT" else token)
        elif tag == ":":
            self._clause = Clause(None, False) if clause.is_finite else clause
        elif tag == "," or tag == "-RRB-":
            self._resume(False)
        elif pos == "VERB" or pos == "AUX":
            self._read_verb(token, pos, tag)
        if pos == "NOUN" or pos == "PROPN" or pos == "PRON":
            self._has_noun, self._in_preposition, self._verb = True, False, ""
        elif pos == "ADP" and tag != "RP":
            self._in_preposition = True
        if pos == "CCONJ" or pos == "SCONJ" or tag == "," or document.tokens.key(token) == "then":
            self._is_joined = True
        elif pos != "ADV" and pos != "AUX" and document.tokens.key(token) != "you":
            self._is_joined = False
        if pos != "ADV":
            self._pos = pos

    def _read_verb(self, token: i64, pos: str, tag: str) -> None:
        if tag in FINITE_TAGS and self._clause.is_finite and self._pos != "CCONJ":
            self._resume(True)
        clause = self._clause
        if tag == "VB" and not clause.is_finite and clause.subject is None and self._pos != "PART":
            clause.is_imperative = clause.is_finite = True
        clause.has_verb, clause.is_finite = True, clause.is_finite or tag in FINITE_TAGS
        self._in_preposition = False
        if pos == "VERB":
            self._verb = token_feature("lemma", token, self._document).lower()
            self._earlier_object, self._object = self._object if self._is_joined else None, None
            if clause.subject is not None and not self._places[clause.subject].verb_after:
                self._places[clause.subject].verb_after = self._verb

    def _open(self, parent: Clause | None, is_adjunct: bool) -> None:
        if parent is not None and parent.level >= _MOST_NESTED:
            parent = parent.parent
        self._clause = Clause(parent, is_adjunct or (parent is not None and parent.is_adjunct))
        self._verb, self._in_preposition = "", False

    def _resume(self, is_sure: bool) -> None:
        """Go back to an outer clause that still lacks its verb, if the present one may be over."""
        outer = self._clause.parent if is_sure or self._clause.has_verb else None
        while outer is not None and outer.is_finite:
            outer = outer.parent
        if outer is not None:
            self._clause = outer

    def _place(self, markable: Markable) -> Place:
        parent = markable.parent
        outer = None if parent is None else self._places.get(parent)
        role = markable.role
        if outer is not None and parent is not None and parent.form == CONJUNCTION:
            role = outer.role if role == NO_ROLE else role
        elif role == SUBJECT and not self._has_roles and self._in_preposition:
            role = OBLIQUE
        elif role == SUBJECT and (markable.is_finite or markable.verb < 0):
            self._begin_clause_at(markable)
        elif role == NO_ROLE and self._in_preposition:
            role = OBLIQUE
        place = Place(self._clause, role)
        if outer is not None and parent is not None and outer.clause is place.clause:
            self._nest(place, outer, parent.form == CONJUNCTION)
            return place
        place.is_first, self._has_noun = not self._has_noun, True
        place.is_prepositional = role == OBLIQUE or self._in_preposition
        is_subject = role == SUBJECT or role == EXISTENTIAL
        place.is_fronted = not is_subject and not place.clause.is_finite and place.clause.subject is None
        place.depth = 3 * place.clause.level + (1 if is_subject else 3 if place.is_prepositional else 2)
        if role == POSSESSOR:  # whose phrase is no markable
            place.is_embedded, place.depth = True, place.depth + 1
        elif self._verb and self._object is None:
            place.verb_before, place.earlier_object, self._object = self._verb, self._earlier_object, markable
        return place

    def _nest(self, place: Place, outer: Place, is_member: bool) -> None:
        place.is_embedded = outer.is_embedded or not is_member
        place.is_fronted = outer.is_fronted
        place.is_prepositional = outer.is_prepositional or place.role == OBLIQUE
        place.depth = outer.depth + (2 if place.role == OBLIQUE and not is_member else 1)

    def _begin_clause_at(self, subject: Markable) -> None:
        clause = self._clause
        if clause.is_finite and (self._pos != "VERB" or subject.verb > subject.head or subject.verb < 0):
            if self._pos == "CCONJ" or self._pos == "PUNCT":
                self._open(None, False)
            else:
                self._open(clause, self._pos != "VERB")
        if self._clause.subject is None:
            self._clause.subject = subject


def _outermost_first(markable: Markable) -> int:
    return (markable.phrase.first << 31) - markable.phrase.last
