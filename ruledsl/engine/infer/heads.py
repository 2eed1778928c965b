"""What a clause concludes each time its body holds."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.joins import Bindings, Scan, Step, steps_for
from ruledsl.engine.infer.rows import Rows
from ruledsl.engine.infer.tables import Tables
from ruledsl.engine.operations import operation_of
from ruledsl.engine.templates.filling import add_template, apply_defaults, blank_template, fill_slot
from ruledsl.engine.templates.slots import drop_orphans, held_values, place_of
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Origin, Template, evidence_of
from ruledsl.program.clauses import Check, Clause, Drop, FillSlots, Lookup, Table, head_expressions
from ruledsl.program.expressions import NewTemplate, Variable, variables_of
from ruledsl.program.phases import AssertFact

_STEPS_A_TEMPLATE: Final = 60
_NOWHERE: Final = 2**60


@final
class Conclusions:
    """The templates of one stage in one document, and the changes to them that wait for its end."""

    def __init__(self, evaluator: Evaluator, templates: list[Template]) -> None:
        self.drops: list[Template] = []
        self.fills: list[tuple[Template, Template]] = []  # each target, and a stand-in that holds its new values
        self._evaluator = evaluator
        self._unindexed = templates
        self._by_slots: dict[object, Template] = {}

    def twin_of(self, template: Template) -> Template:
        """The first template with these slot values: this one, if it is new."""
        for earlier in self._unindexed:
            self._by_slots.setdefault(self._signature(earlier), earlier)
        self._unindexed = []
        return self._by_slots.setdefault(self._signature(template), template)

    def apply(self) -> None:
        document = self._evaluator.document
        unifier = Unifier(document)
        offers: dict[tuple[Template, int], list[object]] = {}
        for target, stand_in in self.fills:
            for index, values in enumerate(stand_in.slots):
                if values:
                    offers.setdefault((target, index), []).extend(values)
        for (target, index), values in offers.items():
            values.sort(key=self._precedence)
            if document.program.templates[target.type_id].slots[index].is_many:
                unifier.unite(target, index, values)
            elif not held_values(target.slots[index]):
                target.slots[index] = values[:1]
        for template in self.drops:
            template.is_dropped = True
        if self.drops or self.fills:
            drop_orphans(document.templates)

    def _precedence(self, value: object) -> tuple[int, tuple[int, int | float, str]]:
        """Of several values for one slot, the first in the text wins, whatever the order of the clauses."""
        place = place_of(value)
        return _NOWHERE if place is None else int(place.start), self._evaluator.rank(value)

    def _signature(self, template: Template) -> object:
        key = self._evaluator.document.key
        return template.type_id, tuple([frozenset(map(key, held_values(values))) for values in template.slots])


@final
class Derivation(Origin):
    def __init__(self, clause: Clause, rank: i64) -> None:
        super().__init__(f"the clause at {clause.place}", rank)
        self.clause = clause


@final
class Conclude(Step):
    """The last step of a clause."""

    def __init__(self, origin: Derivation, tables: Tables) -> None:
        self.scans: dict[int, Scan] = {}  # by goal
        self.conclusions: Conclusions | None = None
        self._origin = origin
        self._tables = tables
        self._head = head = origin.clause.head
        self._rows: Rows | None = None
        self._relation: i64 = head.relation if isinstance(head, AssertFact) else -1
        self._arguments = [operation_of(each) for each in head.arguments] if isinstance(head, AssertFact) else []
        self._variables: list[int] | None = None  # of a fact that has nothing else in it
        if isinstance(head, AssertFact):
            self._rows = tables.open(Table("relation", head.relation))
            variables = [argument.index for argument in head.arguments if isinstance(argument, Variable)]
            self._variables = variables if len(variables) == len(head.arguments) else None
        self._steps: i64 = sum([steps_for(expression) for expression in head_expressions(head)])
        self._template_goal = -1
        sources: dict[int, list[tuple[int, int]]] = {}
        for index, goal in enumerate(origin.clause.goals):
            if isinstance(goal, Lookup):
                if goal.table.kind == "template" and self._template_goal < 0:
                    self._template_goal = index
                for column, term in enumerate(goal.terms):
                    if isinstance(term, Variable):
                        sources.setdefault(term.index, []).append((index, column))
        tested = variables_of(*[goal.condition for goal in origin.clause.goals if isinstance(goal, Check)])
        self._joined: list[list[tuple[int, int]]] = [[] for _ in origin.clause.variables]  # by variable
        for shared, places in sources.items():
            self._joined[shared] = places if len(places) > 1 or shared in tested else []
        self._keys: list[object] = [None] * len(self._arguments)

    def run(self, bindings: Bindings) -> bool:
        evaluator = bindings.evaluator
        if evaluator.document.observer is not None:
            evaluator.document.observer.matched(self._origin, 0.0)
        if self._rows is not None:
            self._assert_fact(self._rows, bindings)
            return False
        head, conclusions = self._head, self.conclusions
        assert conclusions is not None
        bindings.spend(_STEPS_A_TEMPLATE + self._steps)
        values = self._with_evidence(bindings)
        if isinstance(head, NewTemplate):
            self._make(head, values, evaluator, False)
        elif isinstance(head, (Drop, FillSlots)) and isinstance(target := values[head.target], Template):
            if isinstance(head, Drop):
                conclusions.drops.append(target.survivor())
            else:
                conclusions.fills.append((target.survivor(), self._filled(head.values, values, evaluator, False)))
        return False

    def _assert_fact(self, rows: Rows, bindings: Bindings) -> None:
        evaluator = bindings.evaluator
        document = evaluator.document
        if self._variables is not None:
            bindings.spend(2)
            keys = self._keys
            for column, variable in enumerate(self._variables):
                keys[column] = bindings.value_key(variable)
            if not rows.claim(keys):
                return
            values = keys.copy()
            for column, variable in enumerate(self._variables):
                values[column] = self._value_of(variable, bindings)
        else:
            bindings.spend(self._steps)
            known = self._with_evidence(bindings)
            values = [evaluator.to_store(argument, known) for argument in self._arguments]
            keys = [document.key(value) for value in values]
            if None in values or not rows.claim(keys):
                return
        rows.add_claimed(keys, values)
        document.add_fact(self._relation, values, self._origin, is_distinct=True)

    def _with_evidence(self, bindings: Bindings) -> list[object]:
        return [self._value_of(variable, bindings) for variable in range(len(bindings.values))]

    def _value_of(self, variable: int, bindings: Bindings) -> object:
        """A variable that several goals share takes its evidence from the first, as written, that has any."""
        for goal, column in self._joined[variable]:
            value = self._matched(goal)[column]
            if evidence_of(value) is not None:
                return value
        return bindings.values[variable]

    def _matched(self, goal: int) -> list[object]:
        scan = self.scans[goal]
        return scan.rows.values[scan.row]

    def _filled(self, new: NewTemplate, values: list[object], evaluator: Evaluator, is_part: bool) -> Template:
        template = blank_template(evaluator.document, new.template, self._origin, is_part)
        for slot, expression in new.fills:
            if isinstance(expression, NewTemplate):
                value: object = self._make(expression, values, evaluator, True)
            else:
                value = evaluator.stored(expression, values)
            fill_slot(evaluator, template, slot, value)
            if (place := place_of(value)) is not None and (not template.places or place.start < template.start()):
                template.places = [place]
        return template

    def _make(self, new: NewTemplate, values: list[object], evaluator: Evaluator, is_part: bool) -> Template | None:
        assert self.conclusions is not None
        template = self._filled(new, values, evaluator, is_part)
        if is_part and new.fills and not any(template.slots):
            return None
        apply_defaults(evaluator.document, template)
        if self._template_goal >= 0 and isinstance(source := self._matched(self._template_goal)[0], Template):
            template.places = source.places or template.places
        twin = self.conclusions.twin_of(template)
        twin.is_part = twin.is_part and is_part
        if twin is template:
            add_template(evaluator.document, template)
            self._tables.add_template(evaluator, template)
        elif twin.origin.rank == self._origin.rank and template.start() < twin.start():
            twin.places = template.places  # the earliest of this stage's derivations, in whatever order they came
        return twin
