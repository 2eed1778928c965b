"""Everything known about one document while the stages run."""

from __future__ import annotations

from collections.abc import Mapping
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.annotations import NO_POSITIONS, Annotations
from ruledsl.engine.boxes import Boxes
from ruledsl.engine.budget import Budget
from ruledsl.engine.entities import Entities
from ruledsl.engine.lists import Lists
from ruledsl.engine.observer import Observer
from ruledsl.engine.positions import Positions
from ruledsl.engine.sets import lower_bound
from ruledsl.engine.tags import Tags
from ruledsl.engine.values import NO_FEATURES, TEXT_ORIGIN, UNTYPED, Fact, Origin, Span, Template, scalar_of
from ruledsl.program.layout import RUN
from ruledsl.program.program import Program
from ruledsl.text.folding import collapse, join_key
from ruledsl.text.tokenizer import Tokens


@final
class Types:
    """A program's annotation types, in a form that is quick to read."""

    def __init__(self, program: Program) -> None:
        self.names: list[str] = [each.name for each in program.types]
        self.is_shown = vec[bool]([not each.is_hidden for each in program.types])
        self.is_summed = vec[bool]([each.is_summed for each in program.types])
        self.run: i64 = self.names.index(RUN) if RUN in self.names else UNTYPED


@final
class Document:
    def __init__(
        self,
        program: Program,
        types: Types,
        text: str,
        metadata: Mapping[str, object],
        tokens: Tokens,
        sentences: vec[i64],
        lists: Lists,
        budget: Budget,
        tags: Tags | None,
        has_own_tags: list[bool],
    ) -> None:
        self.program = program
        self.types = types
        self.text = text
        self.metadata = metadata
        self.tokens = tokens
        self.sentences = sentences  # the first token of each, then the token count
        self.sentence_extents: list[tuple[int, int]] = [
            (sentences[n - 1], sentences[n]) for n in range(1, len(sentences))
        ]
        self.lists = lists
        self.budget = budget
        self.tags = tags  # None if the caller supplies them
        self.has_own_tags = has_own_tags  # by list
        self.store = Annotations(types.is_summed)
        self.token_features: dict[int, dict[str, object]] = {}  # those that the caller supplied
        self.entities = Entities()
        self.discourse: object = None  # what the stages of the latest `coref` statement share
        self.facts: list[Fact] = []
        self.may_repeat: set[int] = set()  # the relations of which `facts` may hold one twice
        self.templates: list[Template] = []
        self.unfit_values: i64 = 0
        self.observer: Observer | None = None
        self._boxes: Boxes | None = None
        self._shaped: dict[int, Positions] | None = None

    @property
    def annotations(self) -> list[Span]:
        """All of them, in order. `positions_of` is quicker, for those of one type."""
        return self.store.in_order()

    def span(self, first: i64, last: i64) -> Span:
        features = NO_FEATURES
        if self.token_features and last == first + 1:
            features = self.token_features.get(first, NO_FEATURES)
        return Span(self.tokens.starts[first], self.tokens.ends[last - 1], first, last, UNTYPED, features, TEXT_ORIGIN)

    def covering(self, start: i64, end: i64, type_id: i64, features: dict[str, object], origin: Origin) -> Span | None:
        """It keeps its offsets, and covers for matching all the tokens that it touches."""
        first = lower_bound(self.tokens.ends, 0, self.tokens.count, start + 1)
        last = lower_bound(self.tokens.starts, 0, self.tokens.count, end)
        return Span(start, end, first, last, type_id, features, origin) if first < last else None

    def text_of(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def sentence_of(self, token: i64) -> i64:
        return lower_bound(self.sentences, 0, len(self.sentences), token + 1) - 1

    def sentences_holding(self, types: list[int]) -> vec[i64]:
        """For each sentence, and for the end: how many annotations of the types begin before it."""
        counts = vec[i64]([0] * len(self.sentences))
        for type_id in types:
            for first in self.positions_of(type_id).firsts:
                counts[self.sentence_of(first) + 1] += 1
        for sentence in range(i64(1), len(counts)):
            counts[sentence] += counts[sentence - 1]
        return counts

    def positions_of(self, type_id: i64) -> Positions:
        return self.store.of_type(type_id)

    def tokens_shaped(self, shape: i64) -> Positions:
        shaped = self._shaped = self._shaped or {}
        if shape not in shaped:
            tokens = self.tokens
            shaped[shape] = Positions([self.span(n, n + 1) for n in range(tokens.count) if tokens.has_shape(n, shape)])
        return shaped[shape]

    def boxes(self) -> Boxes:
        runs = NO_POSITIONS if self.types.run == UNTYPED else self.positions_of(self.types.run)
        if self._boxes is None or self._boxes.runs is not runs:
            self._boxes = Boxes(runs)
        return self._boxes

    def plain(self, value: object) -> object:
        """A value as a scalar or a template. A span gives its entity's name, or else its own text."""
        if isinstance(value, Span):
            mention = self.entities.mention_at(value)
            name = None if mention is None else mention.entity.name or mention.entity.description
            return collapse(self.text_of(value if name is None else name.span))
        return scalar_of(value)

    def written(self, value: object) -> object:
        """A value as a scalar, with a span's own text: the form that features are shown in."""
        return collapse(self.text_of(value)) if type(value) is Span else scalar_of(value)

    def key(self, value: object) -> object:
        """Two values are the same in facts and slots if their keys are equal."""
        if isinstance(value, str):
            return join_key(value)
        if isinstance(value, Span):
            mention = self.entities.mention_at(value)
            if mention is None:
                return join_key(self.text_of(value))
            entity = mention.entity
            if entity.name is None:
                return entity
            if entity.name_key is None:
                entity.name_key = join_key(self.text_of(entity.name.span))
            return entity.name_key
        if isinstance(value, Template):
            return value.survivor()
        return scalar_key(scalar_of(value))

    def live_templates(self) -> list[Template]:
        """Those that were neither merged away nor dropped, in document order."""
        self.templates = [t for t in self.templates if t.merged_into is None and not t.is_dropped]
        return sorted(self.templates, key=Template.start)

    def add_fact(self, relation: i64, values: list[object], origin: Origin, is_distinct: bool = False) -> None:
        """With `is_distinct`, the caller knows that no earlier fact is the same."""
        if not is_distinct:
            self.may_repeat.add(relation)
        self.budget.count_fact(origin.name)
        self.facts.append(Fact(relation, values, origin))

    def add_annotations(self, added: list[Span], removed: set[Span]) -> None:
        self.store.change(added, removed, self.written)


def scalar_key(scalar: object) -> object:
    if isinstance(scalar, bool):  # which Python would take for 1 or 0
        return (scalar,)
    return join_key(scalar) if isinstance(scalar, str) else scalar
