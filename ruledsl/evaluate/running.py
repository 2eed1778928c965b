"""Runs rules on a document of the gold, and notes which rule or clause put each value in its slot."""

from __future__ import annotations

import msgspec

from ruledsl.collector import collector_paused
from ruledsl.documents import Document
from ruledsl.engine.infer.fixpoint import InferRunner
from ruledsl.engine.report import Reporter
from ruledsl.engine.templates.slots import place_of
from ruledsl.engine.values import Template, scalar_of
from ruledsl.evaluate.labels import Labelled, LabelledTemplate, Value, labelled_result
from ruledsl.explain.solutions import Solutions, slots_of
from ruledsl.program.clauses import FillSlots, Infer
from ruledsl.program.program import Program
from ruledsl.results import Fill, Result
from ruledsl.ruleset import Ruleset

_Supply = tuple[Template, list[list[object]], str]  # values that a rule or clause gave to a template


class Run(msgspec.Struct):
    """The task of a worker."""

    rules: Ruleset
    traces_slots: bool

    def __call__(self, document: Document) -> Labelled:
        if not self.traces_slots:
            return labelled_result(self.rules.process(document))
        result, credits = traced(self.rules, document)
        found = labelled_result(result)
        for labelled, reported in zip(found.templates or (), result.templates, strict=True):
            credits.give(labelled, reported.id)
        return found


def traced(rules: Ruleset, document: Document) -> tuple[Result, Credits]:
    with rules.running(document) as (runner, arguments), collector_paused():
        evaluator = runner.open(*arguments)
        first_slots: dict[Template, list[list[object]]] = {}
        solutions = Solutions(evaluator, first_slots)
        for index, (stage, declared) in enumerate(zip(runner.stages, runner.program.stages, strict=True)):
            if isinstance(stage, InferRunner) and isinstance(declared, Infer) and _fills_slots(declared):
                solutions.run(stage, index)
            else:
                stage.run(evaluator)
            first_slots.update({it: slots_of(it) for it in evaluator.document.templates if it not in first_slots})
        reporter = Reporter(evaluator.document)
        result = reporter.result(document.id)
    supplies = [(template, slots, template.origin.name) for template, slots in first_slots.items()]
    for template, fills in solutions.fills.items():
        supplies += [(template, stand_in.slots, stand_in.origin.name) for stand_in, _ in fills]
    return result, Credits(rules.program, reporter.template_ids, supplies)


class Credits:
    def __init__(self, program: Program, ids: dict[Template, str], supplies: list[_Supply]) -> None:
        self._makers = {name: template.origin.name for template, name in ids.items()}
        self._suppliers: dict[tuple[str, str, object], str] = {}
        for template, slots, rule in sorted(supplies, key=lambda supply: supply[0].merged_into is not None):
            name = ids.get(template.survivor(), "")
            for slot, values in zip(program.templates[template.type_id].slots, slots, strict=True):
                for value in values:
                    span = place_of(value)
                    key = (span.start, span.end) if span else scalar_of(value)
                    self._suppliers.setdefault((name, slot.name, key), rule)

    def maker(self, name: str) -> str:
        return self._makers[name]

    def supplier(self, name: str, slot: str, value: Value | Fill) -> str:
        key = value.value if value.start is None else (value.start, value.end)
        return self._suppliers.get((name, slot, key), self._makers[name])

    def give(self, template: LabelledTemplate, name: str) -> None:
        template.rule = self._makers[name]
        for slot, fills in template.slots.items():
            for value in [fill.alternatives[0] for fill in fills]:
                value.rule = self.supplier(name, slot, value)
                if value.nested:
                    self.give(value.nested, str(value.value))


def _fills_slots(stage: Infer) -> bool:
    return any(isinstance(clause.head, FillSlots) for stratum in stage.strata for clause in stratum)
