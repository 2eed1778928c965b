"""The annotation types of a ruleset, and which of them the stages so far have made."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ruledsl.compiler.modules import is_prelude
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, Symbols, a_kind
from ruledsl.diagnostics import Label, Location, Report
from ruledsl.program.program import AnnotationType
from ruledsl.syntax import tree

_LATE_HELP = "a phase sees only what earlier stages made: move this to a later phase"


class AnnotationTypes:
    def __init__(
        self, statements: list[tree.Statement], symbols: Symbols, report: Report, is_relation: Callable[[str], bool]
    ) -> None:
        self.inputs = {each.names[0].text for each in symbols.all_of(tree.Input)}
        self.ids = {name: index for index, name in enumerate(sorted(self.inputs))}
        self.available = set(self.inputs)
        self._symbols = symbols
        self._report = report
        self._first_made: dict[str, Location] = {}
        self._late_help = _LATE_HELP
        self._sieves: dict[Location, str] = {}  # by the place where one makes a type
        for phase in (each for each in statements if isinstance(each, tree.Phase | tree.Layout)):
            for name in self._made_by(phase):
                self.ids.setdefault(name.text, len(self.ids))
                if not is_prelude(phase.at.source):
                    self._first_made.setdefault(name.text, name.at)
                if isinstance(phase, tree.Sieve):
                    self._sieves[name.at] = phase.name.text
        self._names = list(self.ids)
        hidden = [name for each in statements if isinstance(each, tree.Hidden) for name in each.names]
        self._hidden = self._existing([name for name in hidden if self.exists(name.text) or not is_relation(name.text)])
        self._parallel = self._existing(
            [name for each in statements if isinstance(each, tree.Parallel) for name in each.names]
        )
        self._summed = self._existing(
            [name for each in statements if isinstance(each, tree.Summed) for name in each.names]
        )

    def finish_stage(self, stage: tree.Phase | tree.Layout) -> None:
        """A disabled rule counts too, so that the rules which build on it still compile."""
        self.available.update(name.text for name in self._made_by(stage))

    @contextmanager
    def advising(self, late_help: str) -> Iterator[None]:
        """Meanwhile, this is the advice for a type that only later stages make."""
        self._late_help = late_help
        try:
            yield
        finally:
            self._late_help = _LATE_HELP

    def name_of(self, type_id: int) -> str:
        return self._names[type_id]

    def id_of(self, name: str) -> int:
        return self.ids[name]

    def is_available(self, name: str) -> bool:
        return name in self.available

    def is_input(self, name: str) -> bool:
        return name in self.inputs

    def can_be_made(self, name: tree.Name) -> bool:
        return name.text not in BUILT_IN_PATTERNS and isinstance(self._symbols.find(name), tree.Input | None)

    def exists(self, name: str) -> bool:
        return name in self._first_made or name in self.inputs

    def require(self, name: tree.Name, anywhere: bool = False, others: tuple[str, ...] = ()) -> int | None:
        """The id of a type that an earlier stage (or, with `anywhere`, any) makes. `others` are suggested too."""
        text = name.text
        if text in self.available or (anywhere and self.exists(text)):
            return self.ids[text]
        if text in self._first_made:
            made = Label(self._first_made[text], "it is first made here")
            sieve = self._sieves.get(made.at)
            help = f"the sieve `{sieve}` makes it only once a `coref` has listed it" if sieve else self._late_help
            self._report.error("type-not-yet-made", f"no earlier stage makes `{text}`", name.at, help, made)
        elif declared := self._symbols.find(name):
            message = f"`{text}` is {a_kind(declared)}, not an annotation type"
            self._report.error(
                "wrong-kind", message, name.at, "name a type that a rule makes", Label(declared.at, "declared here")
            )
        else:
            help = f"make it with `-> {text}` in an earlier phase, or declare `input {text}` if the caller supplies it"
            known = [*self._first_made, *self.inputs, *others]
            self._report.unknown("unknown-type", f"nothing makes an annotation `{text}`", name.at, known, help)
        return None

    def build(self) -> list[AnnotationType]:
        return [
            AnnotationType(
                name, name in self.inputs, name in self._hidden, name in self._parallel, name in self._summed
            )
            for name in self.ids
        ]

    def _existing(self, names: list[tree.Name]) -> set[str]:
        return {name.text for name in names if self.require(name, True) is not None}

    def _made_by(self, stage: tree.Phase | tree.Layout) -> list[tree.Name]:
        if isinstance(stage, tree.Layout):
            return list(filter(self.can_be_made, stage.names))
        names = [action.record.name for rule in stage.rules for action in rule.actions if isinstance(action, tree.Make)]
        return list(filter(self.can_be_made, names))
