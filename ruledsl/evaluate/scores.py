"""Scores as plain data. Terminal text and JSON both derive from it. Every measure is a percentage."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import msgspec

Match: TypeAlias = Literal["exact", "contained", "overlap"]
Kind: TypeAlias = Literal["miss", "false_hit"]


class Settings(msgspec.Struct, frozen=True):
    match: Match = "exact"
    once: bool = False
    anaphors: bool = False  # whether one that the gold does not label is a false hit
    lists_mistakes: bool = True
    context: int = 40
    singletons: bool = True  # whether chains of one mention count


class Measures(msgspec.Struct):
    precision: float
    recall: float
    f1: float


class Counts(msgspec.Struct, gc=False):
    """A measure whose denominator is 0 is 0."""

    correct: int = 0
    missed: int = 0
    false_hits: int = 0

    @property
    def gold(self) -> int:
        """Optional gold counts only where it was found."""
        return self.correct + self.missed

    @property
    def found(self) -> int:
        return self.correct + self.false_hits

    @property
    def precision(self) -> float:
        return _percent(self.correct, self.found)

    @property
    def recall(self) -> float:
        return _percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return _percent(2 * self.correct, self.gold + self.found)

    def to_dict(self) -> dict[str, float]:
        names = ("precision", "recall", "f1", "gold", "found", *self.__struct_fields__)
        return {name: getattr(self, name) for name in names}


class CoreferenceScores(msgspec.Struct):
    mentions: Measures
    muc: Measures
    b_cubed: Measures
    ceaf_m: Measures
    ceaf_e: Measures
    blanc: Measures
    pronouns: Counts  # those of the third person: `gold` are the anaphors, and `found` the attempts

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.b_cubed.f1 + self.ceaf_e.f1) / 3

    @property
    def success_rate(self) -> float:
        return self.pronouns.recall

    def to_dict(self) -> dict[str, Any]:
        pronouns = self.pronouns.to_dict() | {"success_rate": self.success_rate}
        return {"conll": self.conll, **msgspec.to_builtins(self), "pronouns": pronouns}


class GapScores(msgspec.Struct):
    """Over judged pairs of a pronoun and a name."""

    overall: Counts
    masculine: Counts
    feminine: Counts
    any_overlap: Counts  # where a mention counts as any name that it touches

    @property
    def bias(self) -> float:
        return self.feminine.f1 / self.masculine.f1 if self.masculine.f1 else 0.0

    def to_dict(self) -> dict[str, Any]:
        return {**_dicts(msgspec.structs.asdict(self)), "bias": self.bias}


class Mistake(msgspec.Struct):
    """A miss or a false hit."""

    kind: Kind
    document: str | int
    type: str
    slot: str | None  # None for an annotation
    text: str
    start: int | None = None
    end: int | None = None
    rule: str = ""  # what made a false hit; for a miss, what made the wrong thing in its place
    instead: str = ""  # what the other side has in its place
    before: str = ""
    evidence: str = ""  # the text from `start` to `end`
    after: str = ""
    explain: str = ""  # a command that asks why not, which only the command line can give


class Blame(msgspec.Struct):
    rule: str
    correct: int
    false_hits: int
    missed: int


class Scores(msgspec.Struct):
    match: Match
    once: bool
    documents: int
    annotations: dict[str, Counts]  # by type
    slots: dict[str, dict[str, Counts]]  # by template type; a nested slot is named by its path, as `victim.name`
    whole_templates: dict[str, Counts]  # those with no mistake in any slot are correct
    mistakes: list[Mistake]
    rules: list[Blame]  # those with the most mistakes first
    left_out: list[str]  # the types that were made, but that the gold never labels
    failures: list[str]  # why each document that failed did so; its gold counts as missed
    notes: list[str]
    coreference: CoreferenceScores | None = None  # if the gold has chains
    gap: GapScores | None = None  # if it has judged pairs

    @property
    def headline(self) -> tuple[str, float]:
        """The one figure that sums it up, and its name."""
        if self.coreference and not (self.annotations or self.slots):
            return "CoNLL F1", self.coreference.conll
        if self.gap and not (self.annotations or self.slots):
            return "GAP F1", self.gap.overall.f1
        return "total F1", self.micro.f1

    @property
    def templates(self) -> dict[str, Counts]:
        """The sum of each type's slots."""
        return {name: total(slots.values()) for name, slots in self.slots.items()}

    @property
    def micro(self) -> Counts:
        """The sum of all annotation types and slots."""
        return total(self._rows())

    @property
    def macro(self) -> Measures:
        return mean(self._rows())

    def to_dict(self) -> dict[str, Any]:
        """The same data as `--format json` gives."""
        templates = {
            name: counts.to_dict() | {"slots": _dicts(self.slots[name]), "whole": self.whole_templates[name].to_dict()}
            for name, counts in self.templates.items()
        }
        totals = {"micro": self.micro.to_dict(), "macro": msgspec.to_builtins(self.macro)}
        head = {"match": self.match, "once": self.once, "documents": self.documents, **totals}
        lists = ("rules", "mistakes", "left_out", "failures", "notes")
        tail = {name: msgspec.to_builtins(getattr(self, name)) for name in lists}
        chains = {name: part.to_dict() for name in ("coreference", "gap") if (part := getattr(self, name))}
        return head | {"annotations": _dicts(self.annotations), "templates": templates} | chains | tail

    def _rows(self) -> list[Counts]:
        return [*self.annotations.values(), *[row for slots in self.slots.values() for row in slots.values()]]


class Tally:
    """What the comparisons of one document after another add up to."""

    def __init__(self, lists_mistakes: bool) -> None:
        self.lists_mistakes = lists_mistakes
        self.annotations: defaultdict[str, Counts] = defaultdict(Counts)
        self.slots: defaultdict[tuple[str, str], Counts] = defaultdict(Counts)
        self.whole_templates: defaultdict[str, Counts] = defaultdict(Counts)
        self.correct_by_rule: Counter[str] = Counter()
        self.mistakes: list[Mistake] = []

    def blame(self) -> list[Blame]:
        wrong = Counter((each.rule, each.kind) for each in self.mistakes)
        names = ({rule for rule, _ in wrong} | set(self.correct_by_rule)) - {""} if self.lists_mistakes else ()
        rules = [
            Blame(name, self.correct_by_rule[name], wrong[name, "false_hit"], wrong[name, "miss"]) for name in names
        ]
        return sorted(rules, key=lambda each: (-each.false_hits - each.missed, each.rule))


def total(rows: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*map(msgspec.structs.astuple, rows), strict=True)))


def mean(rows: Iterable[Counts]) -> Measures:
    """Over the rows in which something was expected or found."""
    measures = [(row.precision, row.recall, row.f1) for row in rows if row.gold or row.found] or [(0.0, 0.0, 0.0)]
    return Measures(*[sum(column) / len(measures) for column in zip(*measures, strict=True)])


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _dicts(rows: dict[str, Counts]) -> dict[str, dict[str, float]]:
    return {name: counts.to_dict() for name, counts in rows.items()}
