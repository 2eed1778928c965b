"""A clause's body as a chain of steps: each finds bindings, and runs the next step for every one."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.document import scalar_key
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.rows import Index, Rows
from ruledsl.engine.infer.tables import Tables
from ruledsl.engine.operations import operation_of
from ruledsl.engine.values import Span
from ruledsl.program.clauses import (
    Absence,
    Aggregate,
    Check,
    Goal,
    Lookup,
    Table,
    all_goals,
    assignment,
    order_goals,
    variables_bound_by,
)
from ruledsl.program.expressions import Attribute, Comparison, Constant, Expression, Variable, variables_of, walk

# Which of a table's rows a scan reads.
ALL_ROWS: Final = 0
OLD_ROWS: Final = 1
NEW_ROWS: Final = 2

_STEPS_A_TEST: Final = 3
_STEPS_TO_REMEMBER: Final = 20  # so that the limit on steps bounds an aggregate's memory too


@final
class Bindings:
    """Each variable's value, and the key by which it joins."""

    def __init__(self, evaluator: Evaluator, count: int) -> None:
        self.evaluator = evaluator
        self.values: list[object] = [None] * count
        self.keys: list[object] = [None] * count

    def value_key(self, variable: int) -> object:
        """A variable that keeps an annotation has that very annotation as its key; this is the key of its value."""
        key = self.keys[variable]
        return self.evaluator.document.key(key) if type(key) is Span else key

    def spend(self, steps: i64) -> None:
        self.evaluator.document.budget.spend(steps, self.evaluator.culprit)


class Step:
    def run(self, bindings: Bindings) -> bool:
        """True stops the search. Only a negation's last step, which needs just one answer, says so."""
        return True


@final
class Scan(Step):
    def __init__(self, goal: Lookup, rows: Rows, part: i64, bound: set[int], then: Step) -> None:
        self.rows = rows
        self.row: i64 = 0  # the one being tried
        self._part = part
        self._then = then
        self._probes: list[tuple[int, object]] = []  # a variable, or -1 and a constant's key
        self._outputs = vec[i64]()  # a column and its variable, and so on
        self._checks: list[tuple[int, int, object]] = []  # column, then as a probe
        columns: list[int] = []
        fresh: set[int] = set()
        for column, term in enumerate(goal.terms):
            if term is None:
                continue
            variable, key = (-1, scalar_key(term.value)) if isinstance(term, Constant) else (term.index, None)
            if variable >= 0 and variable not in bound and variable not in fresh:
                fresh.add(variable)
                self._outputs = append(append(self._outputs, column), variable)
            elif variable in fresh or part == NEW_ROWS:
                self._checks.append((column, variable, key))
            else:
                columns.append(column)
                self._probes.append((variable, key))
        self._index: Index | None = rows.index_on(columns) if columns else None

    def run(self, bindings: Bindings) -> bool:
        end = self.rows.old if self._part == OLD_ROWS else self.rows.new
        if self._index is None:
            for row in range(self.rows.old if self._part == NEW_ROWS else 0, end):
                if self._try(row, bindings):
                    return True
            return False
        bindings.spend(1)
        matching = self._index.rows.get(self._probe(bindings.keys))
        if matching is not None:
            for indexed in matching:
                if indexed >= end:
                    break
                if self._try(indexed, bindings):
                    return True
        return False

    def _probe(self, keys: list[object]) -> object:
        if len(self._probes) == 1:
            variable, key = self._probes[0]
            return key if variable < 0 else keys[variable]
        return tuple([key if variable < 0 else keys[variable] for variable, key in self._probes])

    def _try(self, row: i64, bindings: Bindings) -> bool:
        bindings.spend(1)
        keys, start, values = self.rows.keys, row * self.rows.width, self.rows.values[row]
        for index in range(i64(0), len(self._outputs), 2):
            source, target = self._outputs[index], self._outputs[index + 1]
            bindings.keys[target], bindings.values[target] = keys[start + source], values[source]
        for column, variable, key in self._checks:
            if keys[start + column] != (key if variable < 0 else bindings.keys[variable]):
                return False
        self.row = row
        return self._then.run(bindings)


@final
class Test(Step):
    def __init__(self, condition: Expression, then: Step) -> None:
        self._condition = operation_of(condition)
        self._steps = steps_for(condition)
        self._then = then

    def run(self, bindings: Bindings) -> bool:
        bindings.spend(self._steps)
        return bindings.evaluator.is_true(self._condition, bindings.values) and self._then.run(bindings)


@final
class Differ(Step):
    """`X != Y`, the commonest test, which needs only the keys."""

    def __init__(self, left: int, right: int, then: Step) -> None:
        self._left = left
        self._right = right
        self._then = then

    def run(self, bindings: Bindings) -> bool:
        bindings.spend(1)
        return bindings.value_key(self._left) != bindings.value_key(self._right) and self._then.run(bindings)


@final
class Assign(Step):
    def __init__(self, variable: int, source: Expression, then: Step) -> None:
        self._variable = variable
        self._source = operation_of(source)
        self._steps = steps_for(source)
        self._then = then

    def run(self, bindings: Bindings) -> bool:
        bindings.spend(self._steps)
        value = bindings.evaluator.to_store(self._source, bindings.values)
        return _bind(bindings, self._variable, value) and self._then.run(bindings)


@final
class Unless(Step):
    def __init__(self, search: Step, then: Step) -> None:
        self._search = search
        self._then = then

    def run(self, bindings: Bindings) -> bool:
        return not self._search.run(bindings) and self._then.run(bindings)


@final
class Collect(Step):
    """The last step inside an aggregate."""

    def __init__(self, goal: Aggregate) -> None:
        self.items: dict[object, object] = {}
        self._term = operation_of(goal.term)
        self._distinct = list(goal.distinct)

    def run(self, bindings: Bindings) -> bool:
        bindings.spend(_STEPS_A_TEST)
        item = tuple([bindings.keys[variable] for variable in self._distinct])
        if item not in self.items:
            bindings.spend(_STEPS_TO_REMEMBER)
            self.items[item] = bindings.evaluator.to_store(self._term, bindings.values)
        return False


@final
class Total(Step):
    def __init__(self, goal: Aggregate, bound: set[int], planner: Planner, then: Step) -> None:
        self._function: str = goal.function
        self._result: int = goal.result
        self._needs = list(goal.needs)
        self._inspected = [variable for variable in _inspected_in(goal) if variable in goal.needs]
        self._is_test = goal.result in bound  # as in `3 = count {...}`
        self._collect = Collect(goal)
        self._search = planner.chain(list(goal.goals), bound, None, self._collect, {})
        self._memo = planner.totals
        self._then = then

    def run(self, bindings: Bindings) -> bool:
        total, result = self._total(bindings), self._result
        if self._is_test:
            holds = total is not None and bindings.evaluator.document.key(total) == bindings.keys[result]
        else:
            holds = _bind(bindings, result, total)
        return holds and self._then.run(bindings)

    def _total(self, bindings: Bindings) -> object:
        # What is aggregated lies in an earlier stratum, so a group's total holds for the whole document.
        bindings.spend(_STEPS_A_TEST)
        spans = [bindings.values[variable] for variable in self._inspected]
        group = (self, *[bindings.keys[variable] for variable in self._needs], *spans)
        if group not in self._memo:
            bindings.spend(_STEPS_TO_REMEMBER)
            self._search.run(bindings)
            values = [value for value in self._collect.items.values() if value is not None]
            self._collect.items = {}
            self._memo[group] = _aggregated(self._function, values, bindings.evaluator)
        return self._memo[group]


def steps_for(expression: Expression) -> i64:
    return _STEPS_A_TEST * len(list(walk(expression)))


def _check(condition: Expression, bound: set[int], then: Step) -> Step:
    if (binding := assignment(condition, bound)) is not None:
        return Assign(binding[0], binding[1], then)
    if isinstance(condition, Comparison) and condition.operator == "!=":
        left, right = condition.left, condition.right
        if isinstance(left, Variable) and isinstance(right, Variable):
            return Differ(left.index, right.index, then)
    return Test(condition, then)


def _inspected_in(aggregate: Aggregate) -> list[int]:
    """The variables whose attributes it reads: these can differ between two spans of the same value."""
    conditions = [goal.condition for goal in all_goals(aggregate.goals) if isinstance(goal, Check)]
    return variables_of(*[part for each in conditions for part in walk(each) if isinstance(part, Attribute)])


def _bind(bindings: Bindings, variable: int, value: object) -> bool:
    bindings.values[variable] = value
    bindings.keys[variable] = bindings.evaluator.document.key(value)
    return value is not None


def _aggregated(function: str, values: list[object], evaluator: Evaluator) -> object:
    if function == "count":
        return len(values)
    if function == "sum":
        total: object = 0
        for value in values:
            total = evaluator.calculate("+", total, evaluator.number(value) or 0)
        return total
    if not values:
        return None
    ranks = [evaluator.rank(value) for value in values]
    return values[ranks.index(min(ranks) if function == "min" else max(ranks))]


@final
class Planner:
    def __init__(self, tables: Tables) -> None:
        self.totals: dict[object, object] = {}  # of the current document
        self._tables = tables

    def chain(self, goals: list[Goal], bound: set[int], delta: int | None, last: Step, scans: dict[int, Scan]) -> Step:
        """Steps for the goals, noting each lookup's in `scans`. Goal `delta` reads only the newest rows."""
        bound = bound.copy()
        ordered: list[tuple[int, set[int]]] = []
        for index in order_goals(goals, bound.copy(), delta, self._background_size):
            ordered.append((index, bound.copy()))
            bound.update(variables_bound_by(goals[index]))
        step = last
        for index, known in reversed(ordered):
            goal = goals[index]
            if isinstance(goal, Lookup):
                # A combination with new rows in two goals is found once, by the first of them.
                part: i64 = ALL_ROWS if delta is None or index > delta else NEW_ROWS if index == delta else OLD_ROWS
                scans[index] = Scan(goal, self._tables.open(goal.table), part, known, step)
                step = scans[index]
            elif isinstance(goal, Check):
                step = _check(goal.condition, known, step)
            elif isinstance(goal, Absence):
                step = Unless(self.chain(list(goal.goals), known, None, Step(), {}), step)
            else:
                step = Total(goal, known, self, step)
        return step

    def _background_size(self, table: Table) -> int:
        """Starting from the document's own rows keeps its cost apart from the size of the background."""
        return int(self._tables.open(table).background)
