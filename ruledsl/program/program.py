"""A whole compiled ruleset."""

from __future__ import annotations

from typing import Literal, TypeAlias

from ruledsl.program.clauses import Infer
from ruledsl.program.expressions import Index, Node, Place
from ruledsl.program.forms import FormSlot
from ruledsl.program.layout import Layout
from ruledsl.program.models import CorefModel
from ruledsl.program.phases import Phase
from ruledsl.results import Scalar


class AnnotationType(Node, frozen=True):
    name: str
    is_input: bool
    is_hidden: bool
    is_parallel: bool
    is_summed: bool


class Gazetteer(Node, frozen=True):
    name: str
    case: Literal[0, 1, 2]
    is_lemma: bool = False
    is_unaccented: bool = False
    most_edits: Literal[0, 1, 2] = 0
    has_own_tags: bool = False  # so an entry that lacks `pos`, `tag` or `lemma` does not take its token's
    may_grow: bool = False  # through `add`

    @property
    def is_loose(self) -> bool:
        """Whether it also matches text that is not spelt like an entry."""
        return self.is_lemma or self.is_unaccented or self.most_edits > 0

    @property
    def is_fixed(self) -> bool:
        """Whether what it holds is the same in every document, and whatever the other lists hold."""
        return not self.most_edits and not self.may_grow


class Entries(Node, frozen=True):
    """The entries of all lists, as `PhraseTrie` stores them."""

    columns: list[bytes]
    features: list[bytes]  # each a MessagePack map, which takes a fifth of the memory of a dict
    texts: dict[int, str]  # the entries of loose lists, as written
    forms: dict[str, list[str]]  # the other forms of the words in `lemma` lists


class Relation(Node, frozen=True):
    name: str
    arity: Index
    background: list[tuple[Scalar, ...]]
    is_hidden: bool = False


class Slot(Node, frozen=True):
    name: str
    kind: Literal["text", "number", "annotation", "template", "choice"]
    target: Index  # the annotation type or the template
    choices: dict[str, str | None]  # each set fill, and the broader one that it is a kind of
    is_many: bool
    is_required: bool
    default: Scalar | None


class TemplateType(Node, frozen=True):
    name: str
    slots: list[Slot]


class MergeModel(Node, frozen=True):
    """The weights of `merge ... by probability`, as log odds."""

    cues: dict[str, float]  # every built-in one
    relations: dict[Index, float]
    determiners: dict[str, str]  # by caseless key, the cue that each shows


class Merge(Node, frozen=True):
    place: Place
    template: Index
    on: list[Index]
    within: Index | None
    where: list[Index] = []  # relations over one template or two
    unless: list[Index] = []
    model: MergeModel | None = None


Sieve: TypeAlias = Literal[
    "names", "acronyms", "speakers", "reflexives", "descriptions", "hypernyms", "pronouns", "parts", "learned"
]
Algorithm: TypeAlias = Literal["nearest", "hobbs", "cogniac", "salience", "mitkov", "learned"]


class NameWords(Node, frozen=True):
    """What coreference must know about the words in and before a name, by caseless key."""

    titles: dict[str, str]  # with the gender that each shows, or ""
    suffixes: dict[str, str]  # with the form that its spellings share
    articles: list[str]
    minor_words: list[str]
    clause_openers: list[str]


class Coref(Node, frozen=True):
    """A run of built-in sieves. A `coref` statement gives several, with its rule sieves as phases between them."""

    place: Place
    types: list[Index]
    people: list[Index]  # the types that "he" and "she" stand for, and "it" does not
    sieves: list[Sieve]
    within: Index
    anaphors: Phase | None  # marks pronouns and descriptions, for a first stage that has no `mentions`
    words: NameWords
    mentions: Index | None = None  # the type that marks every noun phrase
    algorithm: Algorithm = "nearest"
    model: CorefModel | None = None
    part_of: Index | None = None  # the relation that the `parts` sieve asserts
    is_first: bool = True
    is_last: bool = True


Stage: TypeAlias = Phase | Coref | Infer | Merge | Layout


class Expected(Node, frozen=True):
    """An annotation, fact or template that a test looks for. None stands for any value."""

    kind: Literal["annotation", "fact", "template"]
    name: str
    fields: list[tuple[str, Scalar | Expected | None]]  # a fact's arguments have no names
    text: str | None


class Expectation(Node, frozen=True):
    place: Place
    written: str
    is_negated: bool
    expected: Expected


class TestCase(Node, frozen=True):
    name: str
    place: Place
    text: str
    metadata: dict[str, Scalar]
    given: list[Expected]
    expectations: list[Expectation]


class Program(Node, frozen=True):
    types: list[AnnotationType]
    gazetteers: list[Gazetteer]
    entries: Entries
    sentence_words: dict[str, list[str]]  # by the name of their list
    relations: list[Relation]
    templates: list[TemplateType]
    functions: dict[str, Index]  # those that the embedding program supplies, with their arities
    stages: list[Stage]
    tests: list[TestCase]
    form: list[FormSlot] | None = None

    @property
    def takes_tokens(self) -> bool:
        """Whether the caller supplies the features of tokens, in place of the tagger."""
        return any(each.is_input and each.name == "Token" for each in self.types)

    @property
    def links_phrases(self) -> bool:
        """Whether a `coref` has `mentions`. Those are seldom annotations of the result, so only entities show them."""
        return any(isinstance(stage, Coref) and stage.mentions is not None for stage in self.stages)
