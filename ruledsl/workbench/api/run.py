"""Compiles the drafts, and runs them over one document."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from ruledsl.debugging.stepping import Run, run_stages
from ruledsl.diagnostics import Diagnostic, Location
from ruledsl.errors import DocumentError, UsageError
from ruledsl.program.program import Program
from ruledsl.results import Entity, Fact, Template
from ruledsl.ruleset import runnable
from ruledsl.session import Build
from ruledsl.shipped import SHIPPED
from ruledsl.workbench.api import WithDrafts, endpoint
from ruledsl.workbench.bench import Bench

MOST_RESULTS = 100_000


class AskRun(WithDrafts):
    index: int | None = None  # of the document; without one, the rules are only checked
    hidden: bool = False  # whether to give hidden types and relations too


class Place(msgspec.Struct):
    file: str
    start: int
    end: int
    line: int
    column: int
    message: str


class Problem(Place):
    severity: Literal["error", "warning"]
    code: str
    help: str
    fix: str | None  # what to put in place of start..end
    related: list[Place]


class SourceFile(msgspec.Struct):
    name: str
    kind: Literal["rules", "list"]
    is_shipped: bool


class Declared(msgspec.Struct):
    """An annotation type or a template."""

    name: str
    is_hidden: bool = False
    slots: list[str] = []


class Mark(msgspec.Struct, gc=False):
    """An annotation."""

    type: str
    start: int
    end: int
    text: str
    features: dict[str, Any]
    rule: str
    stage: str  # the phase of the rule
    is_hidden: bool


class Results(msgspec.Struct):
    """As in a line of `--format jsonl`. The entities are the coreference chains."""

    annotations: list[Mark]
    entities: list[Entity]
    templates: list[Template]
    facts: list[Fact]
    dropped_templates: int
    unfit_values: int


class Ran(msgspec.Struct, kw_only=True):
    index: int | None
    diagnostics: list[Problem]
    files: list[SourceFile]  # the main one, the project's others, and then the shipped ones
    types: list[Declared] = []
    template_types: list[Declared] = []
    result: Results | None = None  # None if the rules have errors, or if there is an `error`
    error: str | None = None  # why rules that compile gave no result


@endpoint("run", takes_turns=True)
def run(bench: Bench, ask: AskRun) -> Ran:
    build = bench.build(ask.drafts)
    ran = Ran(
        index=ask.index,
        diagnostics=[_problem(each) for each in build.diagnostics],
        files=_files(build, bench.session.main),
    )
    if build.ruleset is None:
        return ran
    program = build.ruleset.program
    ran.types = [Declared(each.name, each.is_hidden) for each in program.types]
    ran.template_types = [Declared(each.name, False, [slot.name for slot in each.slots]) for each in program.templates]
    if ask.index is not None:
        try:
            ran.result = _results(
                run_stages(runnable(build.ruleset), bench.document_to_show(ask.index)), program, ask.hidden
            )
        except (DocumentError, UsageError) as error:
            ran.error = str(error)
    return ran


def _place(at: Location, message: str) -> Place:
    return Place(at.source.name, at.start, at.end, *at.source.line_and_column(at.start), message)


def _problem(diagnostic: Diagnostic) -> Problem:
    return Problem(
        **msgspec.structs.asdict(_place(diagnostic.at, diagnostic.message)),
        severity=diagnostic.severity,
        code=diagnostic.code,
        help=diagnostic.help,
        fix=diagnostic.replacement,
        related=[_place(label.at, label.message) for label in diagnostic.related],
    )


def _files(build: Build, main: str) -> list[SourceFile]:
    files = [
        SourceFile(name, "rules" if name == main or name.endswith(".rules") else "list", name.startswith(SHIPPED))
        for name in {main, *build.sources}
    ]
    return sorted(files, key=lambda each: (each.name != main, each.is_shipped, each.kind != "rules", each.name))


def _results(run: Run, program: Program, with_hidden: bool) -> Results:
    result, document = run.result, run.evaluator.document
    spans = [each for each in document.annotations if with_hidden or not program.types[each.type_id].is_hidden]
    facts = run.reporter.facts(True) if with_hidden else result.facts
    if (count := len(spans) + len(facts) + len(result.templates)) > MOST_RESULTS:
        raise DocumentError(f"the rules find {count:,} things here, and the workbench shows at most {MOST_RESULTS:,}")
    marks = []
    for span in spans:
        declared, rule = program.types[span.type_id], span.origin.name
        features = {name: document.written(value) for name, value in span.features.items()}
        text, stage = document.text[span.start : span.end], rule.rpartition(".")[0] or rule
        marks.append(Mark(declared.name, span.start, span.end, text, features, rule, stage, declared.is_hidden))
    return Results(marks, result.entities, result.templates, facts, result.dropped_templates, result.unfit_values)
