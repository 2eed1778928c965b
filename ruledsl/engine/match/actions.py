"""Carries out the actions of winning matches."""

from __future__ import annotations

from sys import intern
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.captures import Captures
from ruledsl.engine.operations import Operation, operation_of
from ruledsl.engine.templates.filling import add_template, blank_template, fill_slot
from ruledsl.engine.values import NO_FEATURES, Origin, Span, Template
from ruledsl.program.expressions import CaptureCount, Expression, NewTemplate, variables_of, walk
from ruledsl.program.phases import Action, AddEntry, Annotate, AssertFact, Link, Remove, Rule
from ruledsl.program.program import Program
from ruledsl.text.tokenizer import Tokens, tokenize

_STEPS_A_VALUE: Final = 10
_WHOLE_MATCH: Final = -1


@final
class _Marking:
    """An action that makes an annotation or an entry, which are the commonest, in a form that is quick to carry out."""

    def __init__(self, action: Annotate | AddEntry) -> None:
        self.entry = operation_of(action.value) if isinstance(action, AddEntry) else None
        self.kind: i64 = action.list_id if isinstance(action, AddEntry) else action.type
        self.capture: i64 = _WHOLE_MATCH if isinstance(action, AddEntry) or action.capture is None else action.capture
        self.place = None if isinstance(action, AddEntry) or action.place is None else operation_of(action.place)
        self.names = [intern(name) for name, _ in action.features]
        self.values = [operation_of(value) for _, value in action.features]


@final
class ReadyRule:
    """A rule, with what each match would otherwise work out again."""

    def __init__(self, rule: Rule, phase: str, rank: i64, start: i64, program: Program) -> None:
        self.rule = rule
        self.name = f"{phase}.{rule.name}"
        self.rank = rank
        self.start = start
        self.members = [list(capture.members) for capture in rule.captures]
        self.conditions = [(operation_of(condition), variables_of(condition)) for condition in rule.conditions]
        self.removals = vec[i64]([each.capture if isinstance(each, Remove) else -1 for each in rule.actions])
        self.actions = [(action, _names_in(action, program)) for action in rule.actions]
        self.markings = [
            _Marking(action) if isinstance(action, (Annotate, AddEntry)) else None for action in rule.actions
        ]
        watched = {name for _, names in self.conditions for name in names}
        watched.update([p.capture for c in rule.conditions for p in walk(c) if isinstance(p, CaptureCount)])
        watched.update([turn for turn, members in enumerate(self.members) if not watched.isdisjoint(members)])
        self.watched = vec[i64]([1 if capture in watched else 0 for capture in range(len(self.members))])
        self.captures = Captures(self.members)  # for one match after another, unless they are observed
        # Annotations need no more of their origin than its name and rank, so the matches that make them can be one.
        self.only_marks = all(isinstance(action, (Annotate, Remove)) for action in rule.actions)
        self.match = Match(self, 0, 0, self.captures)


@final
class Match(Origin):
    """Its captures outlast its actions only if the document has an observer."""

    def __init__(self, rule: ReadyRule, first: i64, last: i64, captures: Captures) -> None:
        super().__init__(rule.name, rule.rank)
        self.rule = rule
        self.first = first
        self.last = last
        self.captures = captures

    def at(self, first: i64, last: i64) -> Match:
        self.first, self.last = first, last
        return self


@final
class Effects:
    """What one phase does to one document. All that the phase could see waits for `commit`."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.annotations: list[Span] = []
        self._evaluator = evaluator
        self._document = evaluator.document
        self._removed: set[Span] = set()
        self._entries: list[tuple[tuple[Tokens, int, int], int, dict[str, object]]] = []
        self._links: list[tuple[Span, Span, str]] = []
        self._groups: dict[object, dict[object, list[list[object]]]] = {}  # of the current match's rows

    def perform(self, match: Match) -> None:
        self._evaluator.culprit = match.name
        self._evaluator.capture_counts = match.captures.counts
        for index, marking in enumerate(match.rule.markings):
            if match.captures.is_flat:
                self._act(index, marking, match.captures.bindings, match)
                continue
            for row in match.captures.rows(match.rule.actions[index][1], self._document.budget, match.name):
                self._act(index, marking, row, match)
        if self._groups:
            self._groups = {}

    def commit(self) -> None:
        document = self._document
        if self.annotations or self._removed:
            document.add_annotations(self.annotations, self._removed)
        for span, target, reason in self._links:
            document.entities.link_spans(span, target, reason)
        for (tokens, first, last), list_id, features in self._entries:
            key = frozenset([(name, document.key(value)) for name, value in features.items()])
            document.lists.add(tokens, first, last, list_id, document.program.gazetteers[list_id].case, features, key)
        document.lists.refresh()

    def _act(self, index: i64, marking: _Marking | None, row: list[object], match: Match) -> None:
        if marking is not None:
            self._mark(marking, row, match)
        elif match.rule.removals[index] < 0:
            action, names = match.rule.actions[index]
            self._perform(action, names, row, match)
        elif isinstance(removed := row[match.rule.removals[index]], Span):
            self._removed.add(removed)

    def _mark(self, marking: _Marking, row: list[object], match: Match) -> None:
        document = self._document
        if marking.entry is not None:
            entry = entry_of(self._evaluator.run(marking.entry, row), self._evaluator)
            if entry is not None:
                self._entries.append((entry, marking.kind, self._features(marking.names, marking.values, row)))
                document.budget.spend(entry[2] - entry[1], match.name)
            return
        if marking.capture == _WHOLE_MATCH and marking.place is None:
            first, last = match.first, match.last
            start, end = document.tokens.starts[first], document.tokens.ends[last - 1]
        else:
            on = row[marking.capture] if marking.place is None else self._evaluator.run(marking.place, row)
            if not isinstance(on, Span):
                return
            start, end, first, last = on.start, on.end, on.first, on.last
        features = self._features(marking.names, marking.values, row)
        self.annotations.append(Span(start, end, first, last, marking.kind, features, match))
        document.budget.count_annotations(len(self.annotations) + document.store.count, match.name)

    def _perform(self, action: Action, names: list[int], row: list[object], match: Match) -> None:
        document = self._document
        if isinstance(action, AssertFact):
            values = [self._evaluator.stored(argument, row) for argument in action.arguments]
            if None not in values:
                document.add_fact(action.relation, values, match)
        elif isinstance(action, NewTemplate):
            self._start_template(action, names, row, match, False)
        elif isinstance(action, Link):
            mention, target = row[action.mention], self._evaluator.value(action.target, row)
            if isinstance(mention, Span) and isinstance(target, Span):
                self._links.append((mention, target, match.name))

    def _features(self, names: list[str], operations: list[Operation], row: list[object]) -> dict[str, object]:
        if not names:
            return NO_FEATURES
        values: dict[str, object] = {}
        for index, operation in enumerate(operations):
            value = self._evaluator.run(operation, row)
            if value is not None:
                values[names[index]] = value
        return values

    def _start_template(
        self, new: NewTemplate, fixed: list[int], row: list[object], match: Match, is_part: bool
    ) -> Template | None:
        """`row` has a span for each of the `fixed` names. A `many` slot takes all the rows that share them."""
        document = self._document
        template = blank_template(document, new.template, match, is_part)
        slots = document.program.templates[new.template].slots
        for slot, expression in new.fills:
            names, rows = fixed, [row]
            if slots[slot].is_many and not match.captures.is_flat:
                names = list(dict.fromkeys(fixed + _single_names(expression, document.program)))
                rows = self._rows_sharing(row, fixed, names, match)
                document.budget.spend(_STEPS_A_VALUE * len(rows), match.name)
            for each in rows:
                if isinstance(expression, NewTemplate):
                    value: object = self._start_template(expression, names, each, match, True)
                else:
                    value = self._evaluator.stored(expression, each)
                fill_slot(self._evaluator, template, slot, value)
        if is_part and new.fills and not any(template.slots):
            return None
        template.places.append(document.span(match.first, match.last))
        add_template(document, template)
        return template

    def _rows_sharing(self, row: list[object], fixed: list[int], names: list[int], match: Match) -> list[list[object]]:
        """The rows of `names` that have the same `fixed` spans as `row`."""
        grouping = (len(fixed), *names)
        if grouping not in self._groups:
            groups: dict[object, list[list[object]]] = {}
            for other in match.captures.rows(names, self._document.budget, match.name):
                groups.setdefault(tuple([other[name] for name in fixed]), []).append(other)
            self._groups[grouping] = groups
        return self._groups[grouping].get(tuple([row[name] for name in fixed]), [])


def entry_of(value: object, evaluator: Evaluator) -> tuple[Tokens, int, int] | None:
    """The tokens that `add` makes an entry of."""
    tokens = evaluator.document.tokens
    if value is None:
        return None
    if isinstance(value, Span):
        return tokens, value.first, value.last
    tokens = tokenize(evaluator.text(value) or "", tokens.lexicon)
    return (tokens, 0, tokens.count) if tokens.count else None


def _names_in(action: Action, program: Program) -> list[int]:
    """The captures whose lists make the action happen once for each span."""
    if isinstance(action, NewTemplate):
        return _single_names(action, program)
    if isinstance(action, AssertFact):
        return variables_of(*action.arguments)
    if isinstance(action, Link):
        return list(dict.fromkeys([action.mention, *variables_of(action.target)]))
    if isinstance(action, AddEntry):
        return variables_of(action.value, *[value for _, value in action.features])
    if isinstance(action, Remove):
        return [action.capture]
    names = variables_of(*[value for _, value in action.features])
    if action.place is not None:
        return list(dict.fromkeys([*variables_of(action.place), *names]))
    capture = action.capture
    return names if capture is None or capture in names else [capture, *names]


def _single_names(expression: Expression, program: Program) -> list[int]:
    """The captures that the expression reads outside `many` slots."""
    if not isinstance(expression, NewTemplate):
        return variables_of(expression)
    slots = program.templates[expression.template].slots
    single = [value for slot, value in expression.fills if not slots[slot].is_many]
    return list(dict.fromkeys([name for value in single for name in _single_names(value, program)]))
