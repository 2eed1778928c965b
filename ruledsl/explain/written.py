"""Finds where the parts of a program were written, by compiling the sources that its ruleset carries again."""

from __future__ import annotations

from bisect import bisect_left
from copy import copy
from functools import cached_property
from textwrap import dedent
from typing import NamedTuple

from msgspec.structs import astuple, replace

from ruledsl.compiler.clauses import ClauseCompiler
from ruledsl.compiler.driver import Compilation, attempt_ruleset
from ruledsl.compiler.relations import ground_fact
from ruledsl.compiler.sources import SourceStore
from ruledsl.diagnostics import Location
from ruledsl.errors import LoadError
from ruledsl.explain.data import SourceLines
from ruledsl.program.clauses import Clause
from ruledsl.ruleset import Ruleset
from ruledsl.syntax import tree
from ruledsl.text.folding import collapse, join_key

_ROOM_FOR_MARKS = 8  # a probe marks each part of a rule, which takes more states than the rule itself


class WrittenClause(NamedTuple):
    stage: int
    node: tree.Clause
    goals: list[str]


class Written:
    def __init__(self, rules: Ruleset) -> None:
        compilation = rules.compilation or _compiled_again(rules)
        assert compilation.context is not None
        self._trie = rules.trie
        self._entries: dict[int, list[SourceLines]] = {}
        self.context = copy(compilation.context)
        limits = self.context.limits
        self.context.limits = replace(limits, rule_states=limits.rule_states * _ROOM_FOR_MARKS)
        self.stages = compilation.stage_statements
        self.rules = {
            f"{phase.full_name}.{rule.name.text}": (index, rule)
            for index, phase in enumerate(self.stages)
            if isinstance(phase, tree.Phase)
            for rule in phase.rules
        }

    @cached_property
    def clauses(self) -> dict[tuple[int, Clause], WrittenClause]:
        found: dict[tuple[int, Clause], WrittenClause] = {}
        for index, stage in enumerate(self.stages):
            for node in stage.clauses if isinstance(stage, tree.Infer) else []:
                if ground_fact(node) is None:
                    compiler = ClauseCompiler(self.context, node)
                    clause = compiler.compile_clause()
                    goals = [_spelling(compiler.places[id(goal)], node) for goal in clause.goals]
                    found[index, clause] = WrittenClause(index, node, goals)
        return found

    def entries_of(self, list_id: int) -> list[SourceLines]:
        """In the order of the trie. The text of each is the entry alone."""
        if list_id not in self._entries:
            self._entries[list_id] = [
                SourceLines(listing.source.name, line, text)
                for listing in list(self.context.gazetteers.in_use)[list_id].listings
                for text, line in zip(listing.texts, listing.lines, strict=True)
                if join_key(text)
            ]
        return self._entries[list_id]

    def entry(self, number: int) -> SourceLines:
        lists = memoryview(self._trie.entry_lists)
        return self.entries_of(lists[number])[number - bisect_left(lists, lists[number])]


def _compiled_again(rules: Ruleset) -> Compilation:
    sources = rules.sources()
    limits = sources.own_limits()
    store = SourceStore(None, sources.files, limits.source_bytes)
    compilation = attempt_ruleset(store, sources.main, limits, stages_only=True)
    if compilation.stages != rules.program.stages:
        raise LoadError(f"these rules were compiled by ruledsl {sources.release}: compile them again to explain them")
    return compilation


def extent_of(node: tree.Node) -> Location:
    """From the first to the last thing in it. A statement's own place is only that of its name."""
    start, end, source = node.at.start, node.at.end, node.at.source
    pending: list[object] = [node]
    while pending:
        each = pending.pop()
        if isinstance(each, tree.Node | list):
            pending += each if isinstance(each, list) else astuple(each)
        elif isinstance(each, Location) and each.source is source:
            start, end = min(start, each.start), max(end, each.end)
    return Location(source, start, end)


def lines_of(node: tree.Node) -> SourceLines:
    at = extent_of(node)
    lines = map(at.source.line, range(at.line, at.source.line_and_column(at.end)[0] + 1))
    return SourceLines(at.source.name, at.line, dedent("\n".join(lines)))


def _spelling(at: Location, clause: tree.Clause) -> str:
    """A labelled goal is known by the place of its record, which leaves out the label."""
    labelled = (goal.at for goal in clause.goals if isinstance(goal, tree.Labelled) and goal.target.at == at)
    return collapse(next(labelled, at).text)
