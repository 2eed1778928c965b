"""Some scopes as one phase sees them: classes of tokens and of edges that span tokens, and marked positions."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.entries import Found
from ruledsl.engine.match.spans import entry_span
from ruledsl.engine.sets import EMPTY, RECORD, Buffer, Records, SetTable
from ruledsl.engine.values import Span

NO_EDGE: Final = -1
# The cells of an edge's record.
FIRST: Final = 0
LAST: Final = 1
CLASS: Final = 2
NEXT: Final = 3  # from the same place

_USUAL_EDGES: Final = 60  # as many as Python's quick allocator has room for
WINDOW_TOKENS = 61  # so that no sum of masks overflows. Not `Final`, because tests narrow it.


@final
class Lattice:
    """The scopes lie end to end, and each of their positions has a place, which is `origin` less.

    The edges from a place are a linked list, the least preferred first.
    """

    def __init__(self, classes: SetTable, position_tests: list[int], is_parallel: list[bool]) -> None:
        self.classes = classes
        self.width: i64 = WINDOW_TOKENS
        self.size: i64 = 0  # places
        self.origin: i64 = 0  # of the scope at work
        self.scopes = Records()  # (first position, last position, origin, nothing)
        self.token_classes = vec[i64]()  # by the place before the token
        self.edge_from = vec[i64]()
        self.edges = Records()
        self.position_tests = vec[i64](position_tests)
        self.position_masks = Buffer()  # by window, then by test
        self._sources: list[Span | Found | None] = []
        self._hits = vec[i64]()
        self._is_parallel = is_parallel  # by type

    def has_room(self, token_count: i64) -> bool:
        return self.size == 0 or self.size + token_count <= self.width

    def open_scope(self, first: i64, last: i64) -> None:
        self.origin = first - self.size
        missing = last - self.origin + 1 - len(self.edge_from)
        if missing > 0:
            self.token_classes = extend(self.token_classes, vec[i64]([EMPTY] * missing))
            self.edge_from = extend(self.edge_from, vec[i64]([NO_EDGE] * missing))
        self.token_classes[last - self.origin] = EMPTY

    def keep_scope(self, first: i64, last: i64) -> None:
        self.scopes.push(first, last, self.origin, 0)
        self.size = last - self.origin + 1
        while self.position_masks.size < len(self.position_tests) * (self.size // self.width + 1):
            self.position_masks.push(0)

    def clear(self) -> None:
        self.size = self.scopes.top = self.position_masks.size = 0
        self.drop_edges(0)

    def release(self) -> None:
        """Let go of the document."""
        self._sources = []

    def drop_edges(self, kept: i64) -> None:
        """Those from this one on, which share no place with the earlier ones."""
        for edge in range(kept, self.edges.top, RECORD):
            self.edge_from[self.edges.cells[edge + FIRST]] = NO_EDGE
        self.edges.top = kept

    def add_edge(self, first: i64, last: i64, edge_class: i64, source: Span | Found | None, hit: i64) -> None:
        place = first - self.origin
        edge = self.edge_from[place] = self.edges.push(place, last - self.origin, edge_class, self.edge_from[place])
        number = edge // RECORD
        if number == len(self._sources):
            self._sources += [None] * (number + _USUAL_EDGES)
        if number >= len(self._hits):
            self._hits = extend(self._hits, vec[i64]([0] * (number + _USUAL_EDGES)))
        self._sources[number], self._hits[number] = source, hit

    def mark(self, index: i64, first: i64, last: i64) -> None:
        """Say that the position test with this index holds from `first` to `last` inclusive."""
        width, masks, stride = self.width, self.position_masks.items, len(self.position_tests)
        first, last = first - self.origin, last - self.origin
        window = i64(0) if first <= width else (first - 1) // width  # neighbours share a place
        while window * width <= last:
            high, low = width - max(first - window * width, i64(0)), width - min(last - window * width, width)
            masks[window * stride + index] |= (i64(2) << high) - (i64(1) << low)
            window += 1

    def has_extent(self, edge: i64, first: i64, last: i64) -> bool:
        cells = self.edges.cells
        return cells[edge + FIRST] + self.origin == first and cells[edge + LAST] + self.origin == last

    def twins_of(self, edge: i64, test: i64, document: Document) -> list[Span] | None:
        """If it is a parallel annotation, the others of its extent that pass the test, which is for one type."""
        span, cells = self._sources[edge // RECORD], self.edges.cells
        if not isinstance(span, Span) or not self._is_parallel[span.type_id]:
            return None
        twins: list[Span] = []
        other = self.edge_from[cells[edge + FIRST]]
        while other != NO_EDGE:
            is_twin = other != edge and cells[other + LAST] == cells[edge + LAST]
            if is_twin and self.classes.holds(cells[other + CLASS], test):
                twins.append(self.span_of(other, document))
            other = cells[other + NEXT]
        twins.reverse()
        return twins

    def span_of(self, edge: i64, document: Document) -> Span:
        source, cells = self._sources[edge // RECORD], self.edges.cells
        if source is None:
            return document.span(cells[edge + FIRST] + self.origin, cells[edge + LAST] + self.origin)
        return source if isinstance(source, Span) else entry_span(document, source, self._hits[edge // RECORD])
