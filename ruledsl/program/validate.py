"""Checks a loaded program before the engine trusts it.

Decoding has checked the type of every field. This checks how the fields relate: the checksum finds
accidents, but anyone can compute one.
"""

from __future__ import annotations

from ruledsl.limits import Limits
from ruledsl.program.checks.clauses import check_clause
from ruledsl.program.checks.coref import check_coref, check_coref_order
from ruledsl.program.checks.expressions import Checker, FaultError, need, need_finite, need_indexes
from ruledsl.program.checks.forms import check_form
from ruledsl.program.checks.phases import check_phase
from ruledsl.program.clauses import Infer
from ruledsl.program.layout import Layout
from ruledsl.program.layout_model import check_layout_model
from ruledsl.program.merge_cues import FORMS, GREATEST_WEIGHT, default_weights
from ruledsl.program.phases import Phase
from ruledsl.program.program import Coref, Expected, Merge, Program, Slot, Stage
from ruledsl.program.rulec import damaged
from ruledsl.text.phrases import PhraseTrie


def validated_trie(program: Program, name: str, limits: Limits) -> PhraseTrie:
    """Checks the whole program. Its lists are checked by building their trie, which is the result."""
    checker, part = Checker(program, limits), "its declarations"
    try:
        _check_declarations(checker)
        for number, stage in enumerate(program.stages, 1):
            part = f"stage {number}"
            _check_stage(stage, checker)
        part = "its stages"
        check_coref_order(program.stages)
    except FaultError as fault:
        raise damaged(name, f"in {part}, {fault}") from None
    entries = program.entries
    try:
        return PhraseTrie.from_columns(entries.columns, len(program.gazetteers), len(entries.features))
    except (ValueError, IndexError) as error:
        raise damaged(name, f"its lists do not hold together ({error})") from None


def _check_declarations(checker: Checker) -> None:
    program = checker.program
    for relation in program.relations:
        need(all(len(fact) == relation.arity for fact in relation.background), "a fact has the wrong arity")
        need_finite(value for fact in relation.background for value in fact)
    for template in program.templates:
        need(len({slot.name for slot in template.slots}) == len(template.slots), "two slots have one name")
        for slot in template.slots:
            _check_slot(slot, program)
    check_form(program)
    for case in program.tests:
        for expected in (*case.given, *[each.expected for each in case.expectations]):
            _check_expected(expected, checker, 0)


def _check_slot(slot: Slot, program: Program) -> None:
    if slot.kind == "template":
        need_indexes([slot.target], program.templates, "template")
        need(slot.default is None, "a slot for a template has a default")
    elif slot.kind == "annotation":
        need_indexes([slot.target], program.types, "type")
    need(all(each is None or each in slot.choices for each in slot.choices.values()), "a set fill is unknown")
    need_finite([slot.default])


def _check_expected(expected: Expected, checker: Checker, depth: int) -> None:
    checker.check_depth(depth)
    for _, value in expected.fields:
        if isinstance(value, Expected):
            need(expected.kind == "template", "a test looks for a template outside a slot")
            _check_expected(value, checker, depth + 1)


def _check_stage(stage: Stage, checker: Checker) -> None:
    program = checker.program
    if isinstance(stage, Phase):
        check_phase(stage, checker)
    elif isinstance(stage, Coref):
        check_coref(stage, checker)
    elif isinstance(stage, Infer):
        for stratum in stage.strata:
            for clause in stratum:
                check_clause(clause, checker)
    elif isinstance(stage, Layout):
        need_indexes([*stage.objects, *stage.fields], program.types, "type")
        need(0 <= stage.threshold <= 1, "a threshold is not from 0 to 1")
        try:
            check_layout_model(stage.model)
        except ValueError as error:
            raise FaultError(f"its layout model is faulty: {error}") from None
    else:
        _check_merge(stage, program)


def _check_merge(stage: Merge, program: Program) -> None:
    need_indexes([stage.template], program.templates, "template")
    template, model = program.templates[stage.template], stage.model
    need_indexes(stage.on, template.slots, "slot")
    relations = [*stage.where, *stage.unless, *(model.relations if model else [])]
    need_indexes(relations, program.relations, "relation")
    need(all(program.relations[each].arity in (1, 2) for each in relations), "a relation has the wrong arity")
    if model:
        need(model.cues.keys() == default_weights(template).keys(), "the cues are not those of the template")
        need(all(cue in FORMS for cue in model.determiners.values()), "a determiner shows an unknown cue")
        weights = [*model.cues.values(), *model.relations.values()]
        need(all(abs(weight) <= GREATEST_WEIGHT for weight in weights), "a weight is too large")
