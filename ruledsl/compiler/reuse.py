"""Reuses a compiled stage if compiling it again would give the same.

A stage is made from its statement and from the answers that the context gives: what a name means, the id of a list.
The questions are recorded. Later they are put to the new context in the same order, which also has their effects, such
as numbering a list. If all the answers are the same, so is the stage. If one is not, the questions so far are just
those with which compiling begins.

An edited file is parsed into new nodes. One that has only moved counts as the same, and takes the old one's place in
the questions that follow.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from copy import copy
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import astuple

from ruledsl.compiler.context import Context, place_of
from ruledsl.diagnostics import Location
from ruledsl.syntax import tree

Written = TypeVar("Written", tree.Phase, tree.Infer)
Stage = TypeVar("Stage")

_PLACED = (tree.Phase, tree.Rule, tree.Infer, tree.Clause)  # the program says on which line these are
_TABLES = ("symbols", "features", "relations", "types", "gazetteers", "templates")


class _Question(NamedTuple):
    table: str
    attribute: str
    arguments: tuple[tuple[object, ...], dict[str, object]] | None  # None if the attribute is only read
    answer: object


class _Record(NamedTuple):
    statement: tree.Statement
    stage: Any
    questions: list[_Question]
    states: int


def reusing(compile_stage: Callable[[Written, Context], Stage], statement: Written, context: Context) -> Stage:
    memo, report = context.store.memo, context.report
    if memo is None:
        return compile_stage(statement, context)
    part = ("stage", statement.at.source.name, statement.at.line)
    # After an error no automata are built, so what is compiled then serves only after an error.
    is_unfinished = report.error_count > 0
    for kind in {False, is_unfinished}:
        record: _Record | None = memo.find(part, (context.limits, kind))
        if record and _still_holds(record, statement, context):
            context.state_count += record.states
            return record.stage  # type: ignore[no-any-return]
    watched, said = copy(context), report.remarks
    watched.expansions = {}  # the stage must ask about each `define`, and not find it expanded by an earlier one
    questions: dict[Hashable, _Question] = {}
    for table in _TABLES:
        setattr(watched, table, _Watched(table, getattr(context, table), questions))
    stage = compile_stage(statement, watched)
    if report.remarks == said and "limit" not in report.codes:
        states = watched.state_count - context.state_count
        memo.keep(part, (context.limits, is_unfinished), _Record(statement, stage, [*questions.values()], states))
    context.state_count = watched.state_count
    return stage


def _still_holds(record: _Record, statement: tree.Statement, context: Context) -> bool:
    moved: dict[int, object] = {}
    is_in_limit = context.state_count + record.states <= context.limits.total_states
    if not (is_in_limit and _is_alike(record.statement, statement, moved)):
        return False
    report, said = context.report, context.report.remarks
    for table, attribute, arguments, answer in record.questions:
        found = getattr(getattr(context, table), attribute)
        if arguments:
            found = found(*[moved.get(id(each), each) for each in arguments[0]], **arguments[1])
        if (found is not answer and not _is_alike(answer, found, moved)) or report.remarks != said:
            return False
    return True


def _is_alike(old: Any, new: Any, moved: dict[int, object]) -> bool:
    """Equal but for places. `moved` gets each new node and source, by the id of the old one."""
    if old is new or type(old) is not type(new):
        return old is new
    if isinstance(old, Location):
        if old.source is not new.source:
            moved[id(old.source)] = new.source
        return bool(old.source.name == new.source.name)
    if isinstance(old, tree.Node):
        if isinstance(old, _PLACED) and place_of(old.at) != place_of(new.at):
            return False
        moved[id(old)] = new
        old, new = astuple(old), astuple(new)
    if not isinstance(old, list | tuple):
        return bool(old == new)
    return len(old) == len(new) and all(a is b or _is_alike(a, b, moved) for a, b in zip(old, new, strict=True))


class _Watched:
    """Stands in for one of the context's tables, and records each distinct question."""

    def __init__(self, name: str, table: object, questions: dict[Hashable, _Question]) -> None:
        self._name, self._table, self._questions = name, table, questions

    def __getattr__(self, attribute: str) -> object:
        name, questions, found = self._name, self._questions, getattr(self._table, attribute)
        if not callable(found):
            if (name, attribute) not in questions:
                questions[name, attribute] = _Question(name, attribute, None, copy(found))
            return found

        def ask(*arguments: object, **options: object) -> object:
            answer = found(*arguments, **options)
            # A feature that is read is remembered with its place, for a later warning.
            key = (name, attribute, *options, *_keys((*arguments, *options.values()), is_placed=name == "features"))
            if key not in questions:
                questions[key] = _Question(name, attribute, (arguments, options), answer)
            return answer

        setattr(self, attribute, ask)
        return ask


def _keys(arguments: tuple[object, ...], is_placed: bool) -> Iterator[Hashable]:
    for argument in arguments:
        if isinstance(argument, tree.Name) and not is_placed:
            yield argument.text, argument.at.source
        else:
            # A recorded question keeps its arguments alive, so their ids stay theirs.
            yield argument if isinstance(argument, str | int) else id(argument)
