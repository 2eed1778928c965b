"""What the sieves know about one mention."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.coref.names import Name
from ruledsl.engine.coref.nouns import UNKNOWN_NOUN
from ruledsl.engine.entities import Mention
from ruledsl.engine.values import Span

FORMS: Final = [
    "pronoun",
    "name",
    "definite",
    "demonstrative",
    "possessed",
    "indefinite",
    "bare",
    "quantified",
    "conjunction",
]
PRONOUN: Final = 0
PROPER: Final = 1
DEFINITE: Final = 2
DEMONSTRATIVE: Final = 3
POSSESSED: Final = 4
INDEFINITE: Final = 5
BARE: Final = 6
QUANTIFIED: Final = 7
CONJUNCTION: Final = 8

# Roles are those on the surface: the subject of a passive is a subject.
ROLES: Final = [
    "none",
    "subject",
    "existential",
    "possessor",
    "object",
    "indirect",
    "complement",
    "oblique",
    "apposition",
    "modifier",
    "vocative",
]
NO_ROLE: Final = 0
SUBJECT: Final = 1
EXISTENTIAL: Final = 2
POSSESSOR: Final = 3
OBJECT: Final = 4
INDIRECT: Final = 5
COMPLEMENT: Final = 6
OBLIQUE: Final = 7
APPOSITION: Final = 8
MODIFIER: Final = 9


@final
class Markable:
    def __init__(self, phrase: Span, core: Span, head: i64, form: i64, mention: Mention) -> None:
        self.phrase = phrase  # "Ana's mill in Ohio"
        self.core = core  # "Ana's mill"
        self.head = head  # a token. Markables are read in the order of their heads
        self.form = form
        self.mention = mention
        self.index: i64 = 0
        self.sentence: i64 = 0
        self.paragraph: i64 = 0
        self.lemma = ""
        self.words: list[str] = []  # of the core, caseless, without marks, articles and a possessor
        self.noun = UNKNOWN_NOUN
        self.name: Name | None = None
        self.described_types: list[str] = []  # "the firm" may be an Organization

        # `gender` (f, m), `number` (singular, plural), `animate` (yes, no) and a name's `type`, where its own words
        # show them. Those of its entity are the union of its mentions'.
        self.traits: dict[str, str] = {}
        self.person: i64 = 3
        self.is_reflexive = False

        self.role: i64 = NO_ROLE
        self.verb: i64 = -1  # the main token of the verb that gives the role
        self.verb_lemma = ""
        self.is_finite = False  # that verb
        self.preposition = ""
        self.reports = False  # it is the subject of a verb such as "said"
        self.coarguments: list[Markable] = []  # the other arguments of its verbs, which only a reflexive can be
        self.parent: Markable | None = None  # the smallest phrase that holds it
        self.possessor: Markable | None = None
        self.speech: Span | None = None  # the quotation or turn that holds it
        self.is_in_heading = False

        self.is_resolved = False
        self.antecedent: Markable | None = None
        self.sieve = ""  # the one that resolved it
        self.detail = ""  # that sieve's reason, such as the rule that fired

    def holds(self, other: Markable) -> bool:
        return self.phrase.first <= other.phrase.first and other.phrase.last <= self.phrase.last

    def corefers_with(self, other: Markable) -> bool:
        return self.mention.entity is other.mention.entity
