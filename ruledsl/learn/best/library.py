"""The shipped names and values, as evidence that weighted rules may take up."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import cache
from pathlib import Path

from ruledsl.evaluate.inventory import inventory_of_rules
from ruledsl.learn.base import DRAFT, Base
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.names import Names
from ruledsl.learn.passages import PassageReader
from ruledsl.learn.weighted.printing import words_of
from ruledsl.limits import Limits
from ruledsl.ruleset import Ruleset

_NAMED = ("Person", "Organization", "Location")
# Only these are offered. Among all the libraries' lists, some would fit the labels by chance.
OFFERED = {
    "std.names": (
        *(*_NAMED, "JobTitle", "PersonTitle", "NameRun", "PersonShortForm"),
        *("FirstName", "FirstNameInUse", "FamilyName", "OrdinaryWord", "OrganizationEnding", "PlaceEnding"),
    ),
    "std.values": ("Date", "Time", "Money", "Percent", "Duration", "Measure", "Cardinal"),
}
_USE = "\n".join(f"use {name}" for name in OFFERED)


class _Both(Base):
    def load(self) -> Ruleset:
        return _compiled(self.limits)

    def use(self, folder: Path | None = None) -> str:
        return _USE


@cache
def _compiled(limits: Limits) -> Ruleset:
    return Base(None, None, limits).compile({DRAFT: _USE})


class Library:
    def __init__(self, limits: Limits, labels: Sequence[str], templates: Sequence[str]) -> None:
        base = _Both(None, None, limits)
        self._reader = PassageReader(base, labels, templates)
        self.names = names = self._reader.names
        self._types = names.base_types  # by the library's name, ours
        shown = [name for name in self._types if name not in inventory_of_rules(base.load().program).hidden]
        self._made = {"std.names": _NAMED, "std.values": tuple(name for name in shown if name not in _NAMED)}
        offered = {name for each in OFFERED.values() for name in each}
        names.base_types = {theirs: ours for theirs, ours in self._types.items() if theirs in offered}
        names.lists &= offered

    def plain_names(self) -> Names:
        """For rules that do not use the library. They clash with none of its names, so the two kinds can be mixed."""
        names = copy(self.names)
        names.base_types, names.lists = {}, set()
        return names

    def enriched(self, corpus: Corpus) -> Corpus:
        """The same tokens and fields, with the library's annotations and lists."""
        rich = Corpus(self._reader, [self._reader.read(each.example) for each in corpus.passages])
        rich.fields, rich.optional = corpus.fields, corpus.optional
        return rich

    def preamble(self, parts: Sequence[Part]) -> list[Part]:
        """Takes in what these parts test, and keeps it out of the results."""
        words = words_of(parts)
        used = [name for name, offered in OFFERED.items() if any(self._types.get(it, it) in words for it in offered)]
        made = {theirs: self._types[theirs] for name in used for theirs in self._made[name]}
        if not used:
            return []
        aside = [LearnedRule(f"it:{old}", f"{new}, remove it", name=old) for old, new in made.items() if old != new]
        note = "The library makes types of the gold's names. Its own become evidence for the learned rules."
        return [
            "\n".join([*[f"use {name}" for name in used], "", f"hidden {', '.join(made.values())}"]),
            LearnedPhase(self.names.fresh("library_aside"), aside, "all", note=note),
        ]
