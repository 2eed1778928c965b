"""Presents a document's facts, annotations and templates as tables for goals to match."""

from __future__ import annotations

from itertools import product
from typing import Final, final

from ruledsl.engine.document import scalar_key
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.rows import Rows
from ruledsl.engine.templates.slots import held_values
from ruledsl.engine.values import Template
from ruledsl.program.clauses import Table
from ruledsl.program.program import Program

_STEPS_A_ROW: Final = 25


@final
class Tables:
    """Background facts are loaded and indexed once, not for each document."""

    def __init__(self, program: Program) -> None:
        self.rows: dict[Table, Rows] = {}
        self._program = program
        self._growing: list[Rows] = []  # in this round
        self._grown: list[Rows] = []  # in the previous one
        self._relations: list[Rows | None] = [None] * len(program.relations)
        self._by_type: dict[int, list[tuple[Rows, list[str]]]] = {}
        self._by_template: dict[int, list[tuple[Rows, list[int]]]] = {}

    def open(self, table: Table) -> Rows:
        if table in self.rows:
            return self.rows[table]
        rows = self.rows[table] = Rows(self._growing)
        if table.kind == "relation":
            self._relations[table.source] = rows
            for fact in self._program.relations[table.source].background:
                rows.add([scalar_key(value) for value in fact], [*fact])
            rows.end_background()
        elif table.kind == "type":
            self._by_type.setdefault(table.source, []).append((rows, list(table.columns)))
        else:
            names = [slot.name for slot in self._program.templates[table.source].slots]
            self._by_template.setdefault(table.source, []).append((rows, [names.index(c) for c in table.columns]))
        return rows

    def load(self, evaluator: Evaluator, templates: list[Template]) -> None:
        document = evaluator.document
        for fact in document.facts:
            relation = self._relations[fact.relation]
            if relation is not None:
                relation.add([document.key(value) for value in fact.values], fact.values)
        for type_id, tables in self._by_type.items():
            for span in document.positions_of(type_id).spans:
                for rows, features in tables:
                    # The first column is the annotation itself; the second, the value that it stands for.
                    values = [span, *[evaluator.stored_attribute(span, feature) for feature in features]]
                    if None not in values:
                        rows.add([span, *[document.key(value) for value in values]], [span, *values])
        for template in templates:
            self.add_template(evaluator, template)

    def add_template(self, evaluator: Evaluator, template: Template) -> None:
        document = evaluator.document
        for rows, slots in self._by_template.get(template.type_id, []):
            for values in product([template], *[held_values(template.slots[slot]) for slot in slots]):
                document.budget.spend(_STEPS_A_ROW, evaluator.culprit)
                rows.add([document.key(value) for value in values], list(values))

    def start_round(self) -> list[Rows]:
        """The tables that grew in the round that has just ended."""
        for rows in self._grown:
            rows.old = rows.new
        self._grown = self._growing.copy()
        self._growing.clear()
        for rows in self._grown:
            rows.start_round()
        return self._grown

    def unload(self) -> None:
        self._growing.clear()
        for rows in self.rows.values():
            rows.keep_only_background()
