"""Makes each resolver of the workbench from one compiled ruleset, by changing only its `coref` stages."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from ruledsl.errors import UsageError, cause_of
from ruledsl.formats.decoding import decode
from ruledsl.program.models import CorefModel, Search, read_model
from ruledsl.program.program import Algorithm, Coref, Program, Sieve, Stage
from ruledsl.shipped import shipped_file

ALGORITHMS: tuple[Algorithm, ...] = tuple(name for name in get_args(Algorithm) if name != "learned")


def open_model(path: Path) -> CorefModel:
    try:
        return read_model(decode(path.read_bytes()))
    except (OSError, ValueError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else error
        raise UsageError(f"cannot use {path} as a model: {cause}") from None


def shipped_models() -> dict[str, CorefModel]:
    models = {file.stem: open_model(file) for file in sorted(shipped_file("std/coref/models").glob("*.json"))}
    return dict(sorted(models.items(), key=lambda each: get_args(Search).index(each[1].search)))


def with_resolver(program: Program, resolver: Algorithm | CorefModel) -> Program:
    """A statement with no `mentions` stays as it is, if another has them or another resolves the pronouns."""
    parts = list(_parts(program.stages))
    statements = [part for part in parts if isinstance(part[0], Coref)]
    chosen = [part for part in statements if any(stage.mentions is not None for stage in _corefs(part))]
    chosen = chosen or [part for part in statements if _runs(part, "pronouns")] or statements[-1:]
    for part in chosen:
        if isinstance(resolver, str):
            part[:] = _with_algorithm(part, resolver)
        elif resolver.search == "ranked":
            part[:] = _with_ranker(part, resolver)
        else:
            part[:] = [replace(_corefs(part)[0], sieves=["learned"], model=resolver, is_last=True)]
    return replace(program, stages=[stage for part in parts for stage in part])


def _parts(stages: list[Stage]) -> Iterator[list[Stage]]:
    """All the stages of a `coref` statement together, and each other stage alone."""
    part: list[Stage] = []
    for stage in stages:
        part.append(stage)
        if not isinstance(part[0], Coref) or (isinstance(stage, Coref) and stage.is_last):
            yield part
            part = []


def _with_algorithm(statement: list[Stage], algorithm: Algorithm) -> Iterator[Stage]:
    """A model keeps all but the pronouns, even those that the algorithm leaves unresolved."""
    for stage in _with_sieve(statement, "pronouns", beside="learned"):
        if isinstance(stage, Coref):
            model = stage.model.without_pronouns() if stage.model and "learned" in stage.sieves else None
            sieves = [sieve for sieve in stage.sieves if sieve != "learned" or model]
            stage = replace(stage, sieves=sieves, algorithm=algorithm, model=model)
        yield stage


def _with_ranker(statement: list[Stage], model: CorefModel) -> list[Stage]:
    """It takes the place of the statement's own model, or else goes before its pronoun algorithm."""
    if not any(stage.model for stage in _corefs(statement)):
        statement = _with_sieve(statement, "learned", beside="pronouns")
    return [
        replace(stage, model=model)
        if isinstance(stage, Coref) and (stage.model or "learned" in stage.sieves)
        else stage
        for stage in statement
    ]


def _with_sieve(statement: list[Stage], sieve: Sieve, beside: Sieve) -> list[Stage]:
    """If it is lacking, it goes just before the other, or else last."""
    if _runs(statement, sieve):
        return statement
    host = next((stage for stage in _corefs(statement) if beside in stage.sieves), _corefs(statement)[-1])
    sieves = host.sieves.copy()
    sieves.insert(sieves.index(beside) if beside in sieves else len(sieves), sieve)
    return [replace(host, sieves=sieves) if stage is host else stage for stage in statement]


def _corefs(statement: list[Stage]) -> list[Coref]:
    return [stage for stage in statement if isinstance(stage, Coref)]


def _runs(statement: list[Stage], sieve: Sieve) -> bool:
    return any(sieve in stage.sieves for stage in _corefs(statement))
