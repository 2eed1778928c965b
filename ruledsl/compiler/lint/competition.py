"""Warns of template rules that take text from one another in a phase whose author chose no mode."""

from __future__ import annotations

from ruledsl.diagnostics import Label, Report
from ruledsl.program import phases
from ruledsl.program.expressions import NewTemplate
from ruledsl.program.phases import LiteralTest, Phase, ShapeTest, SpanTest, Test
from ruledsl.syntax import tree
from ruledsl.text.folding import caseless
from ruledsl.text.lexicon import TOKEN

_ANYTHING = ShapeTest(TOKEN)


def check_competition(phase: Phase, declared: tree.Phase, written: list[tree.Rule], report: Report) -> None:
    pair = _competing_pair(phase) if declared.mode is None else None
    if pair:
        first, second = (written[rule] for rule in sorted(pair))
        heading = f"{'sieve' if isinstance(declared, tree.Sieve) else 'phase'} {declared.name.text}"
        report.warning(
            "competing-templates",
            f"where `{first.name.text}` and `{second.name.text}` overlap, only one of them makes its template",
            declared.at,
            f"write `{heading} each` to get both, or `{heading} longest` if one is what you want",
            Label(first.at, "this starts a template"),
            Label(second.at, "and so does this"),
        )


def _competing_pair(phase: Phase) -> tuple[int, int] | None:
    """Two template rules, of which one can begin with something that the other takes."""
    taken_by: dict[object, int] = {}
    begun_by: dict[object, int] = {}
    for index, rule in enumerate(phase.rules):
        if not any(isinstance(action, NewTemplate) for action in rule.actions):
            continue
        start = phase.automata[-1].starts[index]
        taken, begun = _subjects(phase, start, True), _subjects(phase, start, False)
        rivals = [taken_by[each] for each in (*begun, _ANYTHING) if each in taken_by]
        rivals += [begun_by[each] for each in (begun_by if _ANYTHING in taken else taken) if each in begun_by]
        if rivals:
            return min(rivals), index
        taken_by.update(dict.fromkeys(taken, index))
        begun_by.update(dict.fromkeys(begun, index))
    return None


def _subjects(phase: Phase, start: int, is_throughout: bool) -> set[object]:
    """What the pattern tests for, at its start or throughout."""
    automaton = phase.automata[-1]
    subjects: set[object] = set()
    pending, seen = [start], {phases.ACCEPT}
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        kind = automaton.kinds[node]
        consumes = kind in (phases.TOKEN, phases.EDGE)
        if consumes:
            subjects.add(_subject_of(phase.tests[automaton.arguments[node]]))
        elif kind == phases.SPLIT:
            pending.append(automaton.arguments[node])
        if is_throughout or not consumes:
            pending.append(automaton.successors[node])
    return subjects


def _subject_of(test: Test) -> object:
    if isinstance(test, SpanTest):
        return test.is_list, test.source
    return caseless(test.spelling) if isinstance(test, LiteralTest) else test
