"""Spares a search the stages before it, where they cannot change what it finds."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import astuple, replace

from ruledsl.inspecting import can_link
from ruledsl.program.expressions import Attribute, InList, Located, Node, Variable
from ruledsl.program.phases import Phase, SpanTest
from ruledsl.program.program import Program
from ruledsl.program.rulec import Sources
from ruledsl.ruleset import Ruleset
from ruledsl.version import __version__


def isolated(searcher: Ruleset) -> Ruleset:
    """With its last phase alone, if that is all that the phase needs. The lists stay, since they shape sentences."""
    program = searcher.program
    if _needs_earlier_stages(program):
        return searcher
    alone = replace(program, stages=program.stages[-1:], tests=[])
    return Ruleset(alone, searcher.trie, Sources("", {}, {}, __version__), searcher.functions, searcher.limits, [])


def _needs_earlier_stages(program: Program) -> bool:
    """They leave annotations, added entries, and the entities that a captured span may stand for."""
    phase = program.stages[-1]
    assert isinstance(phase, Phase)
    if isinstance(phase.scope, int):
        return True
    for node in _nodes([phase.tests, phase.rules]):
        match node:
            case SpanTest(is_list=False) | Located():
                return True
            case SpanTest(source=list_id) | InList(list_id=list_id) if program.gazetteers[list_id].may_grow:
                return True
            case Variable() if can_link(program):
                return True
    return False


def _nodes(root: object) -> Iterator[Node]:
    """Without the variables of which only a feature is read."""
    pending = [root]
    while pending:
        each = pending.pop()
        if isinstance(each, list | tuple):
            pending += each
        elif isinstance(each, Node) and not (isinstance(each, Attribute) and isinstance(each.target, Variable)):
            yield each
            pending += astuple(each)
