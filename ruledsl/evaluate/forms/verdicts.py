"""What was decided about each template and fill, and what that adds up to. Every measure is a percentage."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, get_args

import msgspec

Outcome: TypeAlias = Literal["correct", "partial", "incorrect", "missing", "spurious"]
_OUTCOMES = get_args(Outcome)


class Verdict(msgspec.Struct, gc=False, omit_defaults=True):
    slot: str
    outcome: Outcome
    gold: str = ""  # each as a key would write it
    found: str = ""
    rule: str = ""
    start: int | None = None
    end: int | None = None
    context: str = ""  # the evidence in square brackets, with the text around it


class Alignment(msgspec.Struct):
    """Two templates, or one that has no partner. Each is known by its place among its document's, from 1."""

    document: str | int
    gold: int | None
    found: int | None
    rule: str  # that started the found template
    fills: list[Verdict]

    @property
    def outcome(self) -> Outcome:
        return "spurious" if self.gold is None else "missing" if self.found is None else "correct"


class SlotCounts(msgspec.Struct, gc=False):
    """A partial fill is worth half. A measure whose denominator is 0 is 0."""

    correct: int = 0
    partial: int = 0
    incorrect: int = 0
    missing: int = 0
    spurious: int = 0

    @property
    def possible(self) -> int:
        return self.correct + self.partial + self.incorrect + self.missing

    @property
    def actual(self) -> int:
        return self.correct + self.partial + self.incorrect + self.spurious

    @property
    def half_points(self) -> int:
        return 2 * self.correct + self.partial

    @property
    def recall(self) -> float:
        return 50 * self.half_points / (self.possible or 1)

    @property
    def precision(self) -> float:
        return 50 * self.half_points / (self.actual or 1)

    @property
    def f1(self) -> float:
        return 100 * self.half_points / (self.possible + self.actual or 1)

    def to_dict(self) -> dict[str, float]:
        names = ("possible", "actual", *self.__struct_fields__, "recall", "precision", "f1")
        return {name: getattr(self, name) for name in names}


def counts_of(outcomes: Iterable[Outcome]) -> SlotCounts:
    counts = Counter(outcomes)
    return SlotCounts(*[counts[outcome] for outcome in _OUTCOMES])


class FormScore(msgspec.Struct):
    """By one metric."""

    documents: int
    labels: list[str]  # of the slots, in order
    alignments: list[Alignment]
    relevance: SlotCounts  # of documents: whether each has any template

    @property
    def total(self) -> SlotCounts:
        return counts_of(fill.outcome for fill in self._fills())

    @property
    def aligned(self) -> SlotCounts:
        """The total without the templates that have no partner."""
        return counts_of(fill.outcome for it in self.alignments if it.outcome == "correct" for fill in it.fills)

    @property
    def templates(self) -> SlotCounts:
        return counts_of(each.outcome for each in self.alignments)

    @property
    def slots(self) -> dict[str, SlotCounts]:
        return {label: SlotCounts() for label in self.labels} | self._counts_by("slot")

    @property
    def rules(self) -> dict[str, SlotCounts]:
        """The fills that each made, those with the most wrong ones first."""
        rules = [(name, counts) for name, counts in self._counts_by("rule").items() if name]
        return dict(sorted(rules, key=lambda rule: (-rule[1].incorrect - rule[1].spurious, rule[0])))

    def faulty(self, most: int | None = None) -> list[list[Alignment]]:
        """By document, for those with a mistake; or so many of them, spread over the corpus."""
        by_document: defaultdict[str | int, list[Alignment]] = defaultdict(list)
        for each in self.alignments:
            by_document[each.document].append(each)
        found = [each for each in by_document.values() if any(map(_has_mistake, each))]
        return found if most is None or len(found) <= most else [found[n * len(found) // most] for n in range(most)]

    def to_dict(self, examples: int | None = None) -> dict[str, Any]:
        rows = {name: getattr(self, name).to_dict() for name in ("total", "aligned", "templates", "relevance")}
        tables = {name: {key: it.to_dict() for key, it in getattr(self, name).items()} for name in ("slots", "rules")}
        listed = msgspec.to_builtins([each for document in self.faulty(examples) for each in document])
        return {"documents": self.documents, **rows, **tables, "alignments": listed}

    def _fills(self) -> list[Verdict]:
        return [fill for each in self.alignments for fill in each.fills]

    def _counts_by(self, field: str) -> dict[str, SlotCounts]:
        outcomes: defaultdict[str, list[Outcome]] = defaultdict(list)
        for fill in self._fills():
            outcomes[getattr(fill, field)].append(fill.outcome)
        return {name: counts_of(each) for name, each in outcomes.items()}


def _has_mistake(alignment: Alignment) -> bool:
    return alignment.outcome != "correct" or any(fill.outcome != "correct" for fill in alignment.fills)


class FormScores(msgspec.Struct):
    muc4: FormScore | None
    roles: FormScore | None
    failures: list[str]  # why each document that failed did so; its gold counts as missed
    notes: list[str]

    @property
    def parts(self) -> dict[str, FormScore]:
        return {name: part for name, part in (("muc4", self.muc4), ("roles", self.roles)) if part}

    @property
    def documents(self) -> int:
        return max(part.documents for part in self.parts.values())

    @property
    def headline(self) -> tuple[str, float]:
        name, part = list(self.parts.items())[-1]
        return "five-role F1" if name == "roles" else "all-slots F1", part.total.f1

    def to_dict(self, examples: int | None = None) -> dict[str, Any]:
        """The same data as `--format json` gives."""
        parts = {name: part.to_dict(examples) for name, part in self.parts.items()}
        return parts | {"failures": self.failures, "notes": self.notes}
