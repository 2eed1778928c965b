"""Everything known about one document while the stages run."""

from __future__ import annotations

from collections.abc import Mapping
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.budget import Budget
from ruledsl.engine.entities import Entities
from ruledsl.engine.lists import Lists
from ruledsl.engine.observer import Observer
from ruledsl.engine.positions import Positions
from ruledsl.engine.sets import lower_bound
from ruledsl.engine.tags import Tags
from ruledsl.engine.values import NO_FEATURES, TEXT_ORIGIN, UNTYPED, Fact, Origin, Span, Template, scalar_of
from ruledsl.program.program import Program
from ruledsl.text.folding import collapse, join_key
from ruledsl.text.tokenizer import Tokens


@final
class Document:
    def __init__(
        self,
        program: Program,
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
        self.text = text
        self.metadata = metadata
        self.tokens = tokens
        self.sentences = sentences  # the first token of each, then the token count
        self.lists = lists
        self.budget = budget
        self.tags = tags  # None if the caller supplies them
        self.has_own_tags = has_own_tags  # by list
        self.annotations: list[Span] = []  # by start, longer first, then by rank
        self.token_features: dict[int, dict[str, object]] = {}  # those that the caller supplied
        self.entities = Entities()
        self.facts: list[Fact] = []
        self.templates: list[Template] = []
        self.unfit_values: i64 = 0
        self.observer: Observer | None = None
        self._positions: dict[int, Positions] = {}  # by type

    def span(self, first: i64, last: i64) -> Span:
        features = NO_FEATURES
        if self.token_features and last == first + 1:
            features = self.token_features.get(first, NO_FEATURES)
        return Span(self.tokens.starts[first], self.tokens.ends[last - 1], first, last, UNTYPED, features, TEXT_ORIGIN)

    def text_of(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def sentence_of(self, token: i64) -> i64:
        return lower_bound(self.sentences, 0, len(self.sentences), token + 1) - 1

    def annotations_before(self, token: i64) -> i64:
        """How many begin before the token."""
        low: i64 = 0
        high: i64 = len(self.annotations)
        while low < high:
            middle = (low + high) >> 1
            if self.annotations[middle].first < token:
                low = middle + 1
            else:
                high = middle
        return low

    def positions_of(self, type_id: int) -> Positions:
        positions = self._positions.get(type_id)
        if positions is None:
            wanted: i64 = type_id
            positions = self._positions[type_id] = Positions([s for s in self.annotations if s.type_id == wanted])
        return positions

    def plain(self, value: object) -> object:
        """A value as a scalar or a template. A span gives its entity's name, or else its own text."""
        if isinstance(value, Span):
            mention = self.entities.mention_at(value)
            name = None if mention is None else mention.entity.name
            return collapse(self.text_of(value if name is None else name.span))
        return scalar_of(value)

    def written(self, value: object) -> object:
        """A value as a scalar, with a span's own text: the form that features are shown in."""
        return collapse(self.text_of(value)) if isinstance(value, Span) else self.plain(value)

    def key(self, value: object) -> object:
        """Two values are the same in facts and slots if their keys are equal."""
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

    def add_fact(self, relation: i64, values: list[object], origin: Origin) -> None:
        self.budget.count_fact(origin.name)
        self.facts.append(Fact(relation, values, origin))

    def add_annotations(self, added: list[Span], removed: set[Span]) -> None:
        kept = [span for span in self.annotations if span not in removed] if removed else self.annotations
        self._positions.clear()
        if not _is_ordered(added):
            added.sort(key=_order)
        self.annotations = self._without_repeats(_interleave(kept, added))

    def _without_repeats(self, spans: list[Span]) -> list[Span]:
        unique: list[Span] = []
        seen: set[object] = set()  # among the spans of one extent
        for index, span in enumerate(spans):
            follows_twin = index > 0 and _has_same_extent(spans[index - 1], span)
            if follows_twin or (index + 1 < len(spans) and _has_same_extent(spans[index + 1], span)):
                if not follows_twin:
                    seen.clear()
                features = frozenset([(name, self.written(value)) for name, value in span.features.items()])
                if (span.type_id, features) in seen:
                    continue
                seen.add((span.type_id, features))
            unique.append(span)
        return unique


def scalar_key(scalar: object) -> object:
    if isinstance(scalar, bool):  # which Python would take for 1 or 0
        return (scalar,)
    return join_key(scalar) if isinstance(scalar, str) else scalar


def _order(span: Span) -> tuple[int, int, int]:
    return span.start, -span.end, span.origin.rank


def _precedes(left: Span, right: Span) -> bool:
    return left.start < right.start or (left.start == right.start and left.end > right.end)


def _has_same_extent(left: Span, right: Span) -> bool:
    return left.start == right.start and left.end == right.end


def _is_ordered(spans: list[Span]) -> bool:
    return all(_precedes(spans[index - 1], spans[index]) for index in range(1, len(spans)))


def _interleave(earlier: list[Span], later: list[Span]) -> list[Span]:
    if not earlier:
        return later
    merged: list[Span] = []
    taken = 0
    for span in earlier:
        while taken < len(later) and _precedes(later[taken], span):
            merged.append(later[taken])
            taken += 1
        merged.append(span)
    return merged + later[taken:]
