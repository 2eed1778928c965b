"""Checks the stages of `coref` statements."""

from __future__ import annotations

from ruledsl.program.checks.expressions import Checker, FaultError, need, need_indexes
from ruledsl.program.checks.phases import check_phase
from ruledsl.program.models import check_model
from ruledsl.program.phases import Phase
from ruledsl.program.program import Coref, Stage


def check_coref(stage: Coref, checker: Checker) -> None:
    program = checker.program
    mentions = [] if stage.mentions is None else [stage.mentions]
    need_indexes([*stage.types, *stage.people, *mentions], program.types, "type")
    need(len(set(stage.sieves)) == len(stage.sieves), "a sieve runs twice")
    need(("parts" in stage.sieves) == (stage.part_of is not None), "the sieve `parts` and its relation do not pair up")
    if stage.part_of is not None:
        need_indexes([stage.part_of], program.relations, "relation")
        need(program.relations[stage.part_of].arity == 2, "the relation of the sieve `parts` has the wrong arity")
    if stage.anaphors is not None:
        check_phase(stage.anaphors, checker)
    if stage.model is None:
        is_learned = "learned" in stage.sieves or ("pronouns" in stage.sieves and stage.algorithm == "learned")
        need(not is_learned, "`learned` has no model")
        return
    try:
        check_model(stage.model)
    except ValueError as error:
        raise FaultError(f"its model is faulty ({error})") from None


def check_coref_order(stages: list[Stage]) -> None:
    """The stages of one statement share a table of mentions, which the first makes and the last finishes."""
    first: Coref | None = None
    for stage in stages:
        if isinstance(stage, Coref):
            need(stage.is_first == (first is None), "the stages of a `coref` are out of order")
            first = first or stage
            need((stage.types, stage.mentions) == (first.types, first.mentions), "the stages of a `coref` disagree")
            first = None if stage.is_last else first
        else:
            need(first is None or isinstance(stage, Phase), "a `coref` is not finished")
    need(first is None, "a `coref` is not finished")
