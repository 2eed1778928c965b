"""Finds the `expect no` lines that no ruleset could fail, as when their text is misspelt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ruledsl.debugging.showing import as_json
from ruledsl.program.clauses import FillSlots, Infer
from ruledsl.program.expressions import Expression, NewTemplate, Variable, walk
from ruledsl.program.phases import AssertFact, Phase
from ruledsl.program.program import Coref, Expected, Program
from ruledsl.text.folding import collapse, fold, join_key


class Vacuity:
    """Knows which arguments and slots can hold only the document's own words."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._only_captures: dict[tuple[str, int | str], bool] = defaultdict(lambda: True)
        self._asserted: set[str] = set()
        for stage in program.stages:
            if isinstance(stage, Phase):
                for action in (action for rule in stage.rules for action in rule.actions):
                    self._note(action, in_rule=True)
            elif isinstance(stage, Coref) and stage.part_of is not None:
                self._asserted.add(program.relations[stage.part_of].name)
            elif isinstance(stage, Infer):
                for clause in (clause for stratum in stage.strata for clause in stratum):
                    self._note(clause.head.values if isinstance(clause.head, FillSlots) else clause.head, in_rule=False)
        for template in program.templates:
            for slot in template.slots:
                if slot.kind not in ("text", "annotation") or slot.default is not None:
                    self._only_captures[template.name, slot.name] = False

    def reason(self, unwanted: Expected, texts: Sequence[str]) -> str | None:
        """Why it could be found in none of the texts, whatever the rules matched."""
        if unwanted.kind == "annotation":
            wanted = collapse(fold(unwanted.text or ""))
            is_there = any(wanted in collapse(fold(text)) for text in texts)
            return None if is_there else f"the text does not hold {as_json(unwanted.text)}"
        if unwanted.kind == "fact" and unwanted.name not in self._asserted:
            if any(each.name == unwanted.name and each.background for each in self._program.relations):
                return f"`{unwanted.name}` has only background facts, and those are never results"
            return None
        for value in self._words_of(unwanted):
            if not isinstance(value, str):
                return f'a capture is text, and never equals {as_json(value)}: write "{as_json(value)}"'
            if not any(join_key(value) in join_key(text) for text in texts):
                return f"the text does not hold {as_json(value)}"
        return None

    def _words_of(self, expected: Expected) -> Iterator[object]:
        for index, (name, value) in enumerate(expected.fields):
            if isinstance(value, Expected):
                yield from self._words_of(value)
            elif value is not None and self._only_captures[expected.name, name or index]:
                yield value

    def _note(self, action: object, in_rule: bool) -> None:
        written: list[tuple[str, int | str, Expression]] = []
        if isinstance(action, AssertFact):
            name = self._program.relations[action.relation].name
            self._asserted.add(name)
            written = [(name, index, argument) for index, argument in enumerate(action.arguments)]
        elif isinstance(action, NewTemplate):
            for part in walk(action):
                if isinstance(part, NewTemplate):
                    template = self._program.templates[part.template]
                    written += [(template.name, template.slots[slot].name, value) for slot, value in part.fills]
        for owner, column, value in written:
            self._only_captures[owner, column] &= in_rule and isinstance(value, Variable)
