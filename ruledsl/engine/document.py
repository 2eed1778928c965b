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
        self.sentence_extents: list[tuple[int, int]] = [
            (sentences[n - 1], sentences[n]) for n in range(1, len(sentences))
        ]
        self.lists = lists
        self.budget = budget
        self.tags = tags  # None if the caller supplies them
        self.has_own_tags = has_own_tags  # by list
        self.annotations: list[Span] = []  # by start, longer first, then by rank
        self.token_features: dict[int, dict[str, object]] = {}  # those that the caller supplied
        self.entities = Entities()
        self.discourse: object = None  # what the stages of the latest `coref` statement share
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

    def sentences_holding(self, types: list[int]) -> vec[i64]:
        """For each sentence, and for the end: how many annotations of the types begin before it."""
        counts = vec[i64]([0] * len(self.sentences))
        for type_id in vec[i64](types):
            for span in self.annotations:
                if span.type_id == type_id:
                    counts[self.sentence_of(span.first) + 1] += 1
        for sentence in range(i64(1), len(counts)):
            counts[sentence] += counts[sentence - 1]
        return counts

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
            name = None if mention is None else mention.entity.name or mention.entity.description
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
        self.annotations = self._without_repeats(_interleave(kept, added), added)

    def _without_repeats(self, spans: list[Span], added: list[Span]) -> list[Span]:
        repeats: set[Span] = set()
        latest = vec[i64]([-1] * len(self.program.types))  # by type: where its last span was
        is_added = vec[bool]([False] * len(latest))
        for span in added:
            is_added[span.type_id] = True
        start: i64 = 0  # of the run of spans with one extent
        is_doubtful = False
        for index in range(i64(len(spans)) + 1):
            if index == len(spans) or not _has_same_extent(spans[start], spans[index]):
                if is_doubtful:
                    self._find_repeats(spans[start:index], repeats)
                start, is_doubtful = index, False
            if index < len(spans) and is_added[spans[index].type_id]:
                is_doubtful = is_doubtful or latest[spans[index].type_id] >= start
                latest[spans[index].type_id] = index
        return [span for span in spans if span not in repeats] if repeats else spans

    def _find_repeats(self, spans: list[Span], repeats: set[Span]) -> None:
        seen: set[object] = set()
        for span in spans:
            key = (span.type_id, frozenset([(name, self.written(value)) for name, value in span.features.items()]))
            if key in seen:
                repeats.add(span)
            seen.add(key)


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
    for index in range(i64(1), i64(len(spans))):
        left, right = spans[index - 1], spans[index]
        if not _precedes(left, right) and (_precedes(right, left) or right.origin.rank < left.origin.rank):
            return False
    return True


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
