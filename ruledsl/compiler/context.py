"""What the passes of one compilation share."""

from __future__ import annotations

from ruledsl.compiler.annotation_types import AnnotationTypes
from ruledsl.compiler.features import FeatureUses
from ruledsl.compiler.gazetteers import Gazetteers
from ruledsl.compiler.relations import Relations
from ruledsl.compiler.sources import SourceStore
from ruledsl.compiler.symbols import Symbols
from ruledsl.compiler.templates import Templates
from ruledsl.compiler.terms import Term
from ruledsl.diagnostics import Location, Report
from ruledsl.limits import Limits, how_to_raise
from ruledsl.program.expressions import Place
from ruledsl.program.phases import SpanTest
from ruledsl.syntax import tree
from ruledsl.text.lexicon import Lexicon


class TooLargeError(Exception):
    """Abandons a rule or clause that is past a limit. It has been reported."""


class Context:
    def __init__(self, statements: list[tree.Statement], store: SourceStore, report: Report, limits: Limits) -> None:
        self.report = report
        self.limits = limits
        self.store = store
        self.symbols = Symbols(statements, report)
        self.features = FeatureUses()
        self.relations = Relations(statements, store, report)
        self.types = AnnotationTypes(statements, self.symbols, report, self.relations.is_asserted)
        self.gazetteers = Gazetteers(self.symbols, store, report)
        self.templates = Templates(self.symbols, self.types, report)
        self.lexicon = Lexicon()  # for the literals of rules
        self.state_count = 0
        self.expansions: dict[tuple[Location, bool], tuple[Term, int]] = {}  # of plain `define`s, with their depths
        self.listed_sieves: set[Location] = set()  # the places of those that a `coref` has listed

    def name_of_source(self, test: SpanTest) -> str:
        return self.gazetteers.name_of(test.source) if test.is_list else self.types.name_of(test.source)

    def exceed(self, limit: str, what: str, at: Location, advice: str) -> TooLargeError:
        message = f"{what} the limit `{limit}` of {getattr(self.limits, limit):,}"
        self.report.error("limit", message, at, f"{advice}; or, {how_to_raise(limit)}")
        return TooLargeError()

    def check_depth(self, depth: int, at: Location) -> None:
        if depth > self.limits.nesting:
            raise self.exceed("nesting", "this is nested deeper than", at, "split it up")


def place_of(at: Location) -> Place:
    return Place(at.source.name, at.line)
