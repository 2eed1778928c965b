"""Why a clause did not hold: tries its goals one at a time, as written, on the tables as the stage left them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.engine.document import scalar_key
from ruledsl.engine.infer.fixpoint import InferRunner
from ruledsl.engine.infer.joins import Bindings, Planner, Scan, Step
from ruledsl.engine.infer.tables import Tables
from ruledsl.engine.templates.slots import held_values, place_of
from ruledsl.engine.trace.answers import Answers
from ruledsl.engine.values import Span, Template
from ruledsl.explain.data import Miss, Reason, WhyNot
from ruledsl.explain.question import Question
from ruledsl.explain.solutions import Solutions, slots_of
from ruledsl.explain.written import lines_of
from ruledsl.program.clauses import Absence, Check, Clause, Goal, Lookup, all_goals, order_goals, variables_bound_by
from ruledsl.program.expressions import Constant

_MOST_BINDINGS = 10_000
_MOST_NEAR_ROWS = 3


class _DeadEnd(NamedTuple):
    passed: int
    goal: int
    bound: set[int]
    bindings: Bindings
    row: tuple[list[object], list[str]] | None = None  # one that the first goal turned down, and why


class ClauseMisses:
    def __init__(self, question: Question, runner: InferRunner, stage: int, clause: Clause) -> None:
        self._question = question
        self._words = words = question.words
        self._clause = clause
        self._written = question.written.clauses[stage, clause]
        # Goals saw the templates as they were before the stage's fills and drops.
        first_slots = {template: slots_of(template) for template in words.document.live_templates()}
        Solutions(words.evaluator, first_slots).run(runner, stage)
        for template, slots in first_slots.items():
            template.slots, template.is_dropped = slots, False
        self._templates = list(first_slots)
        self._tables = Tables(words.program)
        for goal in all_goals(clause.goals):
            if isinstance(goal, Lookup):
                self._tables.open(goal.table)
        words.evaluator.in_clause = True
        self._tables.load(words.evaluator, self._templates)
        self._tables.start_round()
        self._planner = Planner(self._tables)

    def answer(self) -> WhyNot:
        clause, most, notes = self._clause, self._question.most, []
        alive, bound = [Bindings(self._words.evaluator, len(clause.variables))], set[int]()
        dead_ends: list[_DeadEnd] = []
        for passed, index in enumerate(_as_written(clause.goals)):
            answers = Answers(_MOST_BINDINGS)
            step = self._planner.chain([clause.goals[index]], bound, None, answers, {})
            for bindings in alive:
                count = len(answers.found)
                if step.run(bindings):
                    notes.append(f"only the first {_MOST_BINDINGS:,} ways to satisfy goal {index + 1} were followed")
                    break
                if len(answers.found) == count:
                    dead_ends.append(_DeadEnd(passed, index, bound, bindings))
            alive, bound = answers.found, bound | set(variables_bound_by(clause.goals[index]))
        held = [each for each in alive if self._is_asked(each, bound)]
        asked = [each for each in dead_ends if not each.passed or self._is_asked(each.bindings, each.bound)]
        if turned_down := self._turned_down():
            asked = [each for each in asked if each.passed] + turned_down
        asked.sort(key=lambda each: -each.passed)
        matches = [self._held(each, bound) for each in held[:most]]
        misses = [self._miss(each) for each in asked[:most]]
        source = lines_of(self._written.node)
        return WhyNot(f"the clause at {clause.place}", source, len(held), matches, len(asked), misses, notes)

    def _turned_down(self) -> list[_DeadEnd]:
        """What fails the first goal, as by an unset slot, binds nothing, and so would go unnoticed."""
        index = next(_as_written(self._clause.goals), None)
        if index is None or not isinstance(goal := self._clause.goals[index], Lookup):
            return []
        start = _DeadEnd(0, index, set(), Bindings(self._words.evaluator, len(self._clause.variables)))
        rows = [(values, list(self._differences(goal, columns, start))) for values, columns in self._candidates(goal)]
        asked = [row for row in rows if row[1] and self._question.region.touches(*map(place_of, row[0]))]
        return [start._replace(row=row) for row in sorted(asked, key=lambda row: len(row[1]))]

    def _places(self, bindings: Bindings, bound: set[int]) -> list[Span]:
        return [place for variable in sorted(bound) if (place := place_of(bindings.values[variable]))]

    def _is_asked(self, bindings: Bindings, bound: set[int]) -> bool:
        return self._question.region.touches(*self._places(bindings, bound))

    def _values(self, bindings: Bindings, bound: set[int]) -> dict[str, str]:
        names = self._clause.variables
        return {names[n]: self._thing(bindings.values[n]) for n in sorted(bound) if names[n]}

    def _thing(self, value: object) -> str:
        return self._words.template(value) if isinstance(value, Template) else self._words.value(value)

    def _held(self, bindings: Bindings, bound: set[int]) -> Reason:
        values = ", ".join(f"{name} = {value}" for name, value in self._values(bindings, bound).items())
        at = self._words.excerpt(next(iter(self._places(bindings, bound)), None))
        return Reason("clause", f"holds{values and ' with '}{values}", at)

    def _miss(self, end: _DeadEnd) -> Miss:
        goal, spelling = self._clause.goals[end.goal], self._written.goals[end.goal]
        values, hints = self._values(end.bindings, end.bound), []
        places = self._places(end.bindings, end.bound)
        if isinstance(goal, Lookup) and end.row:
            hints = [self._near_row(goal, *end.row)]
            places = [place for place in map(place_of, end.row[0]) if place]
        elif isinstance(goal, Lookup):
            hints = list(self._near_rows(goal, end))
        elif isinstance(goal, Absence):
            hints = list(self._counterexamples(goal, end))
        elif isinstance(goal, Check):
            row = [value if n in end.bound else None for n, value in enumerate(end.bindings.values)]
            values |= self._words.values_in(goal.condition, row, self._clause.variables)
            hidden = [n for n in variables_bound_by(goal) if n in end.bound and not self._clause.variables[n]]
            hints = [f"the value tested is {self._thing(row[n])}" for n in hidden]
        else:
            hints = [f"there is nothing to take the `{goal.function}` of"]
        at = self._words.excerpt(next(iter(places), None))
        says = f"the goal `{spelling}` fails"
        return Miss(self._question.id, "goal", end.passed, says, at, None, [spelling], values, hints)

    def _counterexamples(self, goal: Absence, end: _DeadEnd) -> Iterator[str]:
        scans: dict[int, Scan] = {}
        self._planner.chain(list(goal.goals), end.bound, None, Step(), scans).run(end.bindings)
        for index, scan in sorted(scans.items()):
            inner = goal.goals[index]
            assert isinstance(inner, Lookup)
            yield f"there is {self._described(inner, scan.rows.values[scan.row])}"

    def _described(self, goal: Lookup, values: list[object]) -> str:
        if goal.table.kind == "relation":
            return self._words.row(goal.table.source, values)
        return self._words.annotation(values[0]) if isinstance(values[0], Span) else self._thing(values[0])

    def _near_rows(self, goal: Lookup, end: _DeadEnd) -> Iterator[str]:
        rows = [(list(self._differences(goal, columns, end)), values) for values, columns in self._candidates(goal)]
        if not rows:
            program, table = self._words.program, goal.table
            others = program.types if table.kind == "type" else program.templates
            name = (program.relations if table.kind == "relation" else others)[table.source].name
            yield f"there is no `{name}` at all by this stage: `--why-not {name}` asks why"
        for differences, values in sorted(rows, key=lambda row: len(row[0]))[:_MOST_NEAR_ROWS]:
            yield self._near_row(goal, values, differences)

    def _near_row(self, goal: Lookup, values: list[object], differences: list[str]) -> str:
        return f"there is {self._described(goal, values)}{', but ' * bool(differences)}{' and '.join(differences)}"

    def _candidates(self, goal: Lookup) -> Iterator[tuple[list[object], list[list[object]]]]:
        """Each with the values of every column. Unlike the goal's table, these include what has a column unset."""
        table, words = goal.table, self._words
        if table.kind == "relation":
            yield from ((row, [[value] for value in row]) for row in self._tables.open(table).values)
        elif table.kind == "type":
            for span in (each for each in words.document.annotations if each.type_id == table.source):
                features = [words.evaluator.attribute(span, name) for name in table.columns]
                yield [span], [[span], [span], *[[] if each is None else [each] for each in features]]
        else:
            names = [slot.name for slot in words.program.templates[table.source].slots]
            for each in (each for each in self._templates if each.type_id == table.source):
                yield [each], [[each], *[held_values(each.slots[names.index(name)]) for name in table.columns]]

    def _differences(self, goal: Lookup, columns: list[list[object]], end: _DeadEnd) -> Iterator[str]:
        leading = len(columns) - len(goal.table.columns)
        for column, (term, values) in enumerate(zip(goal.terms, columns, strict=True)):
            name = f"argument {column + 1}" if goal.table.kind == "relation" else "it"
            name = f"`{goal.table.columns[column - leading]}`" if column >= leading else name
            if not values:
                yield f"{name} is unset"
            elif isinstance(term, Constant) or (term and term.index in end.bound):
                wanted = term.value if isinstance(term, Constant) else end.bindings.values[term.index]
                key = scalar_key(wanted) if isinstance(term, Constant) else end.bindings.value_key(term.index)
                if key not in map(self._words.document.key, values):
                    yield f"{name} is not {self._words.value(wanted)}"


def _as_written(goals: tuple[Goal, ...]) -> Iterator[int]:
    """In the author's order, except that a test waits for its variables."""
    waiting, bound = list(range(len(goals))), set[int]()
    while waiting:
        index = next(n for n in waiting if order_goals([goals[n]], bound))
        waiting.remove(index)
        yield index
