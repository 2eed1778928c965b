"""Finds the rules, clauses and stages that a question names, and takes the document up to each."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.diagnostics import Location
from ruledsl.documents import Document
from ruledsl.engine.coref.resolver import CorefRunner
from ruledsl.engine.infer.fixpoint import InferRunner
from ruledsl.engine.layout import LayoutRunner
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.engine.templates.merge import MergeRunner
from ruledsl.errors import UsageError
from ruledsl.explain.clause_misses import ClauseMisses
from ruledsl.explain.data import WhyNot
from ruledsl.explain.history import run_with_details
from ruledsl.explain.layout_misses import layout_misses
from ruledsl.explain.link_misses import LinkMisses
from ruledsl.explain.merge_misses import MergeMisses
from ruledsl.explain.question import Question
from ruledsl.explain.region import Region
from ruledsl.explain.rule_misses import RuleMisses
from ruledsl.explain.why import ENTITIES, unknown
from ruledsl.explain.wording import Wording
from ruledsl.explain.written import Written, extent_of, lines_of
from ruledsl.program.clauses import Clause, Drop, FillSlots
from ruledsl.program.expressions import NewTemplate, walk
from ruledsl.program.layout import Layout
from ruledsl.program.phases import Annotate, AssertFact, Phase
from ruledsl.program.program import Coref, Merge, Program
from ruledsl.ruleset import Ruleset
from ruledsl.syntax import tree


class Target(NamedTuple):
    stage: int
    subject: str | Clause | Merge | Coref  # a rule goes by its name
    node: tree.Node
    names: list[str]


def find_targets(name: str, program: Program, written: Written) -> list[Target]:
    targets = sorted(all_targets(program, written), key=lambda target: target.stage)
    file, _, line = name.rpartition(":")
    if file and line.isascii() and line.isdigit():
        if found := [target for target in targets if _is_written_at(extent_of(target.node), file, int(line[:18]))]:
            return found
        raise UsageError(f"no rule, clause or merge is written at {name}")
    if found := [target for target in targets if name in target.names]:
        return found
    if name in written.rules:
        raise UsageError(f"rule `{name}` never runs: a `disable` names it")
    known = list(dict.fromkeys(each for target in targets for each in target.names))
    raise unknown(f"no rule, clause or merge goes by `{name}` or makes it", name, known)


def why_not(
    rules: Ruleset,
    written: Written,
    document: Document,
    targets: list[Target],
    at: str | None,
    most: int,
    to: str | None = None,
) -> list[WhyNot]:
    if most < 0:
        raise UsageError(f"the number of misses to show cannot be {most}")
    if to is not None and (at is None or not all(isinstance(target.subject, Coref) for target in targets)):
        raise UsageError("`to` names an antecedent, so it goes with `at` and a question about `coref`")
    regions = Region(document.text, at), Region(document.text, to)
    return [_answer(rules, written, document, target, regions, most) for target in targets]


def _answer(
    rules: Ruleset, written: Written, document: Document, target: Target, regions: tuple[Region, Region], most: int
) -> WhyNot:
    with rules.running(document) as (runner, arguments):
        evaluator = runner.open(*arguments)
        for stage in runner.stages[: target.stage + isinstance(target.subject, Coref)]:
            if isinstance(stage, CorefRunner):
                run_with_details(stage, evaluator)
            else:
                stage.run(evaluator)
        question = Question(document.id, Wording(evaluator), written, *regions, most)
        stage, subject = runner.stages[target.stage], target.subject
        if isinstance(subject, Coref):
            return LinkMisses(question, target.stage, subject).answer()
        if isinstance(stage, LayoutRunner):
            return layout_misses(question, stage, evaluator.document, str(subject), lines_of(target.node))
        if isinstance(subject, Merge):
            assert isinstance(stage, MergeRunner)
            return MergeMisses(question, stage, target.stage).answer()
        if isinstance(subject, Clause):
            assert isinstance(stage, InferRunner)
            return ClauseMisses(question, stage, target.stage, subject).answer()
        assert isinstance(stage, PhaseRunner)
        return RuleMisses(question, stage, subject).answer()


def all_targets(program: Program, written: Written) -> Iterator[Target]:
    for index, stage in enumerate(program.stages):
        if isinstance(stage, Merge):
            yield Target(index, stage, written.stages[index], [f"merge.{program.templates[stage.template].name}"])
        elif isinstance(stage, Coref) and stage.is_last:
            yield Target(index, stage, written.stages[index], ["coref", ENTITIES])
        elif isinstance(stage, Layout):
            for field in (program.types[type_id].name for type_id in stage.fields):
                yield Target(index, f"layout.{field}", written.stages[index], [f"layout.{field}", field])
        elif isinstance(stage, Phase):
            sieves = [stage.name] * isinstance(written.stages[index], tree.Sieve)
            for rule in stage.rules:
                name = f"{stage.name}.{rule.name}"
                made = [each for action in rule.actions for each in _made_by(action, program)]
                yield Target(index, name, written.rules[name][1], [name, *sieves, *made])
    for (index, clause), each in written.clauses.items():
        yield Target(
            index, clause, each.node, ["drop"] if isinstance(clause.head, Drop) else _made_by(clause.head, program)
        )


def _made_by(action: object, program: Program) -> list[str]:
    match action:
        case Annotate():
            return [program.types[action.type].name]
        case AssertFact():
            return [program.relations[action.relation].name]
        case FillSlots():
            declared = program.templates[action.values.template]
            return [f"{declared.name}.{declared.slots[slot].name}" for slot, _ in action.values.fills]
        case NewTemplate():
            news = [(program.templates[new.template], new) for new in walk(action) if isinstance(new, NewTemplate)]
            slots = [f"{declared.name}.{declared.slots[slot].name}" for declared, new in news for slot, _ in new.fills]
            return [declared.name for declared, _ in news] + slots
    return []


def _is_written_at(at: Location, file: str, line: int) -> bool:
    """The file may be named as the ruleset names it, or by a longer or shorter path."""
    ours, theirs = f"/{at.source.name}", f"/{posixpath.normpath(file)}"
    is_same_file = ours.endswith(theirs) or theirs.endswith(ours)
    return is_same_file and at.line <= line <= at.source.line_and_column(at.end)[0]
