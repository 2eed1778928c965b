"""Which rules and clauses a ruleset's tests fire."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.engine.infer.heads import Derivation
from ruledsl.engine.values import Origin
from ruledsl.program.clauses import Clause, Drop, FillSlots, Infer
from ruledsl.program.expressions import Place
from ruledsl.program.phases import AssertFact, Phase
from ruledsl.program.program import Program
from ruledsl.ruleset import Ruleset
from ruledsl.shipped import SHIPPED


class Covered(NamedTuple):
    description: str
    place: Place
    has_fired: bool


class Coverage:
    """An observer. A rule fires when it wins, even if only to `skip`; a clause, when its body holds."""

    def __init__(self, rules: Ruleset) -> None:
        self._program = rules.program
        self._main = rules.sources().main
        self._fired: set[object] = set()

    def matched(self, match: Origin, seconds: float) -> None:
        # Clauses have no names, and two may share a line.
        self._fired.add(id(match.clause) if isinstance(match, Derivation) else match.name)

    def searched(self, rule: str, seconds: float) -> None:
        pass

    def report(self) -> list[Covered]:
        """The ruleset's own rules and clauses, by file and line."""
        own = [each for each in self._everything() if self._is_own(each.place.file)]
        return sorted(own, key=lambda each: (each.place.file, each.place.line))

    def _everything(self) -> Iterator[Covered]:
        phases: set[str] = set()  # two `coref`s may list one sieve
        for stage in self._program.stages:
            if isinstance(stage, Phase) and stage.name not in phases:
                phases.add(stage.name)
                for rule in stage.rules:
                    name = f"{stage.name}.{rule.name}"
                    yield Covered(f"rule {name}", rule.place, name in self._fired)
            elif isinstance(stage, Infer):
                for clause in (clause for stratum in stage.strata for clause in stratum):
                    yield Covered(_described(clause, self._program), clause.place, id(clause) in self._fired)

    def _is_own(self, file: str) -> bool:
        """A shipped library is for its own tests to cover."""
        is_beside = posixpath.basename(self._main) == "main.rules" and file.startswith(
            posixpath.dirname(self._main) + "/"
        )
        return not file.startswith(SHIPPED) or file == self._main or is_beside


def _described(clause: Clause, program: Program) -> str:
    head = clause.head
    if isinstance(head, AssertFact):
        return f"clause for {program.relations[head.relation].name}"
    if isinstance(head, Drop):
        return f"clause that drops {clause.variables[head.target]}"
    if isinstance(head, FillSlots):
        return f"clause that fills {program.templates[head.values.template].name}"
    return f"clause for {program.templates[head.template].name}"
