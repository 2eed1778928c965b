"""Says what each thing in a document rests on, one step at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from ruledsl.engine.layout import Mapped
from ruledsl.engine.match.actions import Match
from ruledsl.engine.templates.filling import fitted
from ruledsl.engine.templates.slots import first_value, held_values, place_of
from ruledsl.engine.values import INPUT_ORIGIN, UNTYPED, Fact, Span, Template, evidence_of
from ruledsl.explain.data import Reason
from ruledsl.explain.history import History, Hit
from ruledsl.explain.links import Links
from ruledsl.explain.solutions import MOST_ITEMS, Row, Solution
from ruledsl.explain.step import Step
from ruledsl.explain.wording import Wording
from ruledsl.explain.written import Written, lines_of
from ruledsl.program.clauses import Absence, Aggregate, Check, Lookup, head_expressions
from ruledsl.program.expressions import Comparison, Constant, NewTemplate, Variable, walk


class Reasons:
    def __init__(self, history: History, written: Written, words: Wording) -> None:
        self._history = history
        self._document = history.document
        self._written = written
        self._words = words
        self.links = Links(history, written, words, self.annotation, self.match)

    def annotation(self, span: Span) -> Step:
        def because() -> Iterator[Step]:
            votes = self._history.votes.get(span, [])
            if span.origin is INPUT_ORIGIN:
                yield Step(Reason("input", "supplied with the document"))
            elif isinstance(span.origin, Mapped):
                index = self._document.program.stages.index(span.origin.stage)
                yield Step(Reason("layout", span.origin.reason, None, lines_of(self._written.stages[index])))
            elif isinstance(span.origin, Match) and not votes:
                yield self.match(span.origin)
            for origin, weight in votes:
                if isinstance(origin, Match):
                    yield self.match(origin, "" if weight is None else f"{self._words.value(weight)} from ")
            yield from self.links.to_name(self._document.entities.mention_at(span))

        return Step(Reason("annotation", self._words.annotation(span), self._words.excerpt(span)), span, because)

    def fact(self, fact: Fact) -> Step:
        return Step(
            Reason("fact", self._words.fact(fact)), fact, lambda: [self._origin(fact), *self._names(fact.values)]
        )

    def template(self, template: Template, slots: list[list[object]] | None = None) -> Step:
        name = self._words.template_ids.get(template)
        says = f"{name}: " * bool(name) + self._words.template(template, slots)
        return Step(Reason("template", says), template, lambda: self._life_of(template))

    def slot(self, template: Template, index: int, value: object) -> Step:
        def because() -> Iterator[Step]:
            yield from self._supplier(template, index, value)
            yield from [self.template(value)] if isinstance(value, Template) else self._names([value])

        says = f"{self._words.value(template)}.{self._slot_value(template, index, value)}"
        return Step(Reason("slot", says, self._words.excerpt(place_of(value))), None, because)

    def unset_slot(self, template: Template, name: str) -> Step:
        says = f"{self._words.value(template)}.{name} is unset"
        return Step(Reason("unset", says), None, lambda: self._life_of(template))

    def removal(self, span: Span) -> Step:
        reason = Reason("removed", f"removed {self._words.annotation(span)}", self._words.excerpt(span))
        return Step(reason, None, lambda: [self.match(self._history.removed[span], "removed by ")])

    def drop(self, template: Template) -> Step:
        def because() -> Iterator[Step]:
            slots = zip(self._document.program.templates[template.type_id].slots, template.slots, strict=True)
            lacking = [slot.name for slot, values in slots if slot.is_required and first_value(values) is None]
            if solution := self._history.solutions.drops.get(template):
                yield self._clause(solution, "dropped by ")
            elif lacking:
                yield from (Step(Reason("required", f"its slot `{name}` is required, and unset")) for name in lacking)
            else:
                yield Step(Reason("orphan", "it was part of another template, and none holds it now"))
            yield from self._life_of(template)

        says = f"dropped {self._words.template(template)}"
        return Step(Reason("dropped", says, self._words.excerpt(place_of(template))), None, because)

    def match(self, match: Match, role: str = "") -> Step:
        def because() -> Iterator[Step]:
            for part in self._history.parts[match]:
                yield self._entry(part) if isinstance(part, Hit) else self.annotation(part)

        says = f"{role}rule {match.name}, on {self._words.tokens(match.first, match.last)}"
        source = lines_of(self._written.rules[match.name][1])
        return Step(Reason("rule", says, self._words.between(match.first, match.last), source), match, because)

    def _entry(self, hit: Hit) -> Step:
        span, adder, words = hit.span, hit.added_by, self._words
        listed = f"{self._document.program.gazetteers[hit.list_id].name}{words.features(span)}"
        says = f"{listed} {words.tokens(span.first, span.last)}"
        if adder:
            return Step(Reason("entry", says, words.excerpt(span)), None, lambda: [self.match(adder, "added by ")])
        return Step(Reason("entry", says, words.excerpt(span), self._written.entry(hit.entry)))

    def _origin(self, made: Fact | Template) -> Step:
        origin = made.origin
        if isinstance(made, Fact) and (stage := self._history.sieve_facts.get(made)) is not None:
            sieve = origin.name.removeprefix("coref.")
            source = lines_of(self._written.stages[stage])
            return Step(Reason("sieve", f"the sieve `{sieve}`", source=source, sieve=sieve))
        return self.match(origin) if isinstance(origin, Match) else self._clause(self._history.solutions.made[made])

    def _life_of(self, template: Template) -> Iterator[Step]:
        history, words = self._history, self._words
        yield self._origin(template)
        yield from self._unfit_values(template)
        for index, values in enumerate(history.first_slots[template]):
            if values and self._is_default(template, index, values[0]):
                yield Step(Reason("default", f"{self._slot_value(template, index, values[0])} is the slot's default"))
            yield from self._names(values)
            yield from (self.template(value) for value in values if isinstance(value, Template))
        for stand_in, solution in history.solutions.fills.get(template, []):
            if any(self._holds(template.survivor(), n, v) for n, values in enumerate(stand_in.slots) for v in values):
                yield self._clause(solution, f"filled with {words.template(stand_in)} by ")
        for folded, stage in history.merged.get(template, []):
            yield self._merge(folded, stage, partial(self._life_of, folded))

    def _merge(self, folded: Template, stage: int, because: Callable[[], Iterable[Step]]) -> Step:
        says = f"merged with {self._words.template(folded)}"
        source = lines_of(self._written.stages[stage])
        reason = Reason("merge", says, self._words.excerpt(place_of(folded)), source)
        return Step(reason, None, lambda: [*self._grounds_of_merge(folded, stage), *because()])

    def _grounds_of_merge(self, folded: Template, stage: int) -> Iterator[Step]:
        if odds := self._history.merge_odds.get(stage):
            yield from (Step(Reason("odds", says)) for says in odds.for_merging(folded, self._words))
        yield from map(self.fact, self._history.merge_facts.get((folded, stage), []))

    def _supplier(self, template: Template, index: int, value: object) -> list[Step]:
        """The way by which a value came into a slot. Empty if it was not by way of this template."""
        history = self._history
        if _is_among(value, history.first_slots[template][index]):
            default = [Step(Reason("default", "the slot's default"))] * self._is_default(template, index, value)
            return [*default, self._origin(template)]
        for stand_in, solution in history.solutions.fills.get(template, []):
            if _is_among(value, stand_in.slots[index]):
                return [self._clause(solution, "filled by ")]
        for folded, stage in history.merged.get(template, []):
            if steps := self._supplier(folded, index, value):
                return [self._merge(folded, stage, steps.copy)]
        return []

    def _holds(self, template: Template, index: int, value: object) -> bool:
        return _is_among(value.survivor() if isinstance(value, Template) else value, template.slots[index])

    def _is_default(self, template: Template, index: int, value: object) -> bool:
        if value is not self._document.program.templates[template.type_id].slots[index].default:
            return False
        fills = [fill for maker in self._makers(template) for slot, fill in maker.fills if slot == index]
        return not any(isinstance(fill, Constant) for fill in fills)

    def _makers(self, template: Template) -> list[NewTemplate]:
        """The parts of its rule or clause that may have made it."""
        origin = template.origin
        if isinstance(origin, Match):
            written: Iterable[object] = origin.rule.rule.actions
        else:
            written = head_expressions(self._history.solutions.made[template].clause.head)
        parts = [part for each in written if isinstance(each, NewTemplate) for part in walk(each)]
        return [part for part in parts if isinstance(part, NewTemplate) and part.template == template.type_id]

    def _unfit_values(self, template: Template) -> Iterator[Step]:
        """Only where it is plain what each slot was offered: by one action, whose captures are not lists."""
        evaluator, origin, makers = self._history.evaluator, template.origin, self._makers(template)
        if not self._document.unfit_values or len(makers) > 1:
            return
        if not isinstance(origin, Match):
            row = self._history.solutions.made[template].values
        elif origin.captures.is_flat:
            row, evaluator.capture_counts = origin.captures.bindings, origin.captures.counts
        else:
            return
        for index, fill in makers[0].fills:
            slot = self._document.program.templates[template.type_id].slots[index]
            value = None if isinstance(fill, NewTemplate) else evaluator.stored(fill, row)
            if value is not None and fitted(evaluator, slot, value) is None:
                kind = "one of its set fills" if slot.kind == "choice" else f"a {slot.kind}"
                says = f"`{slot.name}` was offered {self._words.value(value)}, which is not {kind}"
                yield Step(Reason("unfit", says, self._words.excerpt(place_of(value))))

    def _slot_value(self, template: Template, index: int, value: object) -> str:
        name = self._document.program.templates[template.type_id].slots[index].name
        return f"{name} = {self._words.fill(template, index, value)}"

    def _clause(self, solution: Solution, role: str = "") -> Step:
        written = self._written.clauses[solution.stage, solution.clause]
        says = f"{role}the clause at {solution.clause.place}"
        reason = Reason("clause", says, source=lines_of(written.node))
        return Step(reason, solution, lambda: self._goals(solution, written.goals))

    def _goals(self, solution: Solution, spellings: list[str]) -> Iterator[Step]:
        names, words = solution.clause.variables, self._words
        for index, goal in enumerate(solution.clause.goals):
            if isinstance(goal, Lookup):
                yield self._row(goal, solution.rows[index])
            elif isinstance(goal, Absence):
                yield Step(Reason("goal", f"`{spellings[index]}` holds: there is none"))
            elif isinstance(goal, Check):
                if _is_the_compilers_own(goal, names):
                    continue
                values = words.values_in(goal.condition, solution.values, names)
                listed = ", ".join(f"{name} is {value}" for name, value in values.items())
                yield Step(Reason("goal", f"`{spellings[index]}` holds{listed and ': '}{listed}"))
            else:
                says = f"`{spellings[index]}` is {words.value(solution.values[goal.result])}"
                yield Step(Reason("goal", says), None, partial(self._items, goal, solution.items[index]))

    def _items(self, aggregate: Aggregate, items: list[dict[int, Row]]) -> Iterator[Step]:
        for rows in items[:MOST_ITEMS]:
            yield from (self._row(goal, rows[n]) for n, goal in enumerate(aggregate.goals) if isinstance(goal, Lookup))
        if len(items) > MOST_ITEMS:
            yield Step(Reason("goal", f"and more after these {MOST_ITEMS}"))

    def _row(self, goal: Lookup, row: Row) -> Step:
        subject = row.values[0] if row.values else None
        if goal.table.kind != "relation":
            assert isinstance(subject, Span | Template)
            return self.annotation(subject) if isinstance(subject, Span) else self._as_matched(subject, goal, row)
        if row.is_background:
            return Step(Reason("background", f"{self._words.row(goal.table.source, row.values)} is a background fact"))
        return self.fact(self._facts_by_values[goal.table.source, id(row.values)])

    def _as_matched(self, template: Template, goal: Lookup, row: Row) -> Step:
        """With the slots that the goal read, since later fills and merges may have changed the template."""
        matched = list(zip(goal.table.columns, row.values[1:], strict=True))
        slots = self._document.program.templates[template.type_id].slots
        values = [[value for name, value in matched if name == slot.name] for slot in slots]
        return self.template(template, values if matched else None)

    @cached_property
    def _facts_by_values(self) -> dict[tuple[int, int], Fact]:
        return {(fact.relation, id(fact.values)): fact for fact in self._document.facts}

    def _names(self, values: list[object]) -> Iterator[Step]:
        """For plain text that stands for an entity. An annotation's own links are given with it."""
        for span in map(evidence_of, held_values(values)):
            if span and span.type_id == UNTYPED:
                yield from self.links.to_name(self._document.entities.mention_at(span))


def _is_the_compilers_own(goal: Check, names: tuple[str, ...]) -> bool:
    """An equation that only passes a value to another goal, or takes an aggregate's."""
    test = goal.condition
    sides = (test.left, test.right) if isinstance(test, Comparison) and test.operator == "=" else ()
    return any(isinstance(side, Variable) and not names[side.index] for side in sides)


def _is_among(value: object, values: list[object]) -> bool:
    return any(each is value or (isinstance(each, Template) and each.survivor() is value) for each in values)
