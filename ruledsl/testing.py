"""Runs a ruleset's `test` blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ruledsl.debugging.showing import as_json, spelled
from ruledsl.debugging.stepping import Run, run_stages
from ruledsl.debugging.vacuity import Vacuity
from ruledsl.documents import Document, InputAnnotation
from ruledsl.engine.observer import Observer
from ruledsl.engine.values import Span
from ruledsl.errors import DocumentError
from ruledsl.program.expressions import Place
from ruledsl.program.layout import OBJECT_TYPES
from ruledsl.program.program import Expectation, Expected, TestCase
from ruledsl.results import Annotation, Fact, Fill, Scalar, Template, fills_of
from ruledsl.ruleset import Ruleset
from ruledsl.text.folding import collapse, fold, join_key

_MOST_SHOWN = 6


class Failure(NamedTuple):
    expectation: Expectation
    actual: list[str]  # lines that say what there was instead, the nearest first


class Verdict(NamedTuple):
    case: TestCase
    failures: list[Failure]
    error: str | None = None

    @property
    def has_passed(self) -> bool:
        return not self.failures and self.error is None


class _Candidate(NamedTuple):
    """Something of the expected type or relation."""

    description: str
    differences: list[str]  # the parts in which it is not as expected
    is_elsewhere: bool = False  # an annotation that does not touch the expected text


def run_tests(rules: Ruleset, observer: Observer | None = None) -> list[Verdict]:
    """One verdict for each `text`."""
    return [_run(rules, case, observer) for case in rules.program.tests]


def idle_expectations(rules: Ruleset) -> list[tuple[Expectation, str]]:
    """Each `expect no` that could never fail, with the reason."""
    # A line before a test's first `text` serves all its documents, and needs to bite in only one.
    served: dict[tuple[Place, str], tuple[Expectation, list[str]]] = {}
    for case in rules.program.tests:
        for expectation in case.expectations:
            if expectation.is_negated:
                served.setdefault((expectation.place, expectation.written), (expectation, []))[1].append(case.text)
    vacuity = Vacuity(rules.program)
    return [(line, reason) for line, texts in served.values() if (reason := vacuity.reason(line.expected, texts))]


def _run(rules: Ruleset, case: TestCase, observer: Observer | None) -> Verdict:
    try:
        text, objects = _laid_out(rules, case)
        given = [annotation for each in case.given for annotation in _given(each, text)]
        document = Document(str(case.metadata.get("id", "test")), text, case.metadata, [*objects, *given])
        run = run_stages(rules, document, lambda _: observer)
    except DocumentError as error:
        return Verdict(case, [], str(error))
    failures: list[Failure] = []
    for expectation in case.expectations:
        candidates = _candidates(expectation.expected, run)
        matching = [each for each in candidates if not each.differences]
        if expectation.is_negated and matching:
            failures.append(Failure(expectation, _listed(matching)))
        elif not expectation.is_negated and not matching:
            candidates.sort(key=lambda each: (each.is_elsewhere, len(each.differences)))
            found = _listed(candidates) or [f"found no {expectation.expected.name} at all"]
            failures.append(Failure(expectation, [*found, *_hints(expectation.expected, run)]))
    return Verdict(case, failures)


def _laid_out(rules: Ruleset, case: TestCase) -> tuple[str, Sequence[InputAnnotation]]:
    """Rules that take the objects of a page get them, unless the test gives its own."""
    taken = {each.name for each in rules.program.types if each.is_input} - {each.name for each in case.given}
    if not taken.issuperset(OBJECT_TYPES):
        return case.text, []
    from ruledsl.layout.grouping.fixed_width import typed_tree

    return typed_tree(case.text)


def _given(given: Expected, text: str) -> list[InputAnnotation]:
    extents = _occurrences(given.text or "", text)
    if not extents:
        raise DocumentError(f"the text does not hold the given {given.name} {as_json(given.text)}")
    return [(given.name, start, end, dict(given.fields)) for start, end in extents]


def _occurrences(phrase: str, text: str) -> list[tuple[int, int]]:
    words = r"\s+".join(map(re.escape, phrase.split()))
    return [found.span() for found in re.finditer(rf"(?<!\w){words}(?!\w)", text)] if words else []


def _candidates(expected: Expected, run: Run) -> list[_Candidate]:
    if expected.kind == "fact":
        facts = [fact for fact in run.reporter.facts(True) if fact.relation == expected.name]
        return [_Candidate(spelled(fact), _fact_differences(expected, fact)) for fact in facts]
    if expected.kind == "template":
        templates = [template for template in run.result.templates if template.type == expected.name]
        return [_Candidate(spelled(each), _slot_differences(expected, each)) for each in templates]
    # The engine's own annotations, because the result leaves out hidden types.
    document = run.evaluator.document
    wanted = [*expected.fields, *([] if expected.text is None else [("text", expected.text)])]
    extents = _occurrences(expected.text or "", document.text)
    return [
        _Candidate(
            _described(span, run),
            [
                name
                for name, value in wanted
                if not _equals(value, document.written(run.evaluator.attribute(span, name)))
            ],
            not _touches(span, extents),
        )
        for span in document.annotations
        if document.program.types[span.type_id].name == expected.name
    ]


def _fact_differences(expected: Expected, fact: Fact) -> list[str]:
    pairs = enumerate(zip(expected.fields, fact.args, strict=False), 1)
    return [f"argument {number}" for number, ((_, wanted), value) in pairs if not _joins(wanted, value)]


def _slot_differences(expected: Expected, found: Template | Fill) -> list[str]:
    return [
        name
        for name, wanted in expected.fields
        if not any(
            not _slot_differences(wanted, fill) if isinstance(wanted, Expected) else _joins(wanted, fill.value)
            for fill in fills_of((found.slots or {}).get(name, []))
        )
    ]


def _equals(wanted: object, value: object) -> bool:
    if isinstance(wanted, str) and isinstance(value, str):
        return collapse(fold(wanted)) == collapse(fold(value))
    return wanted == value and isinstance(wanted, bool) == isinstance(value, bool)


def _joins(wanted: object, value: Scalar) -> bool:
    if isinstance(wanted, str) and isinstance(value, str):
        return join_key(wanted) == join_key(value)
    return wanted is None or _equals(wanted, value)


def _listed(candidates: list[_Candidate]) -> list[str]:
    lines = [
        f"found {description}" + f"; it differs in {', '.join(dict.fromkeys(differences))}" * bool(differences)
        for description, differences, _ in candidates[:_MOST_SHOWN]
    ]
    return lines + [f"and {len(candidates) - _MOST_SHOWN:,} more"] * (len(candidates) > _MOST_SHOWN)


def _hints(expected: Expected, run: Run) -> Iterator[str]:
    document = run.evaluator.document
    if expected.kind == "template" and run.result.dropped_templates:
        yield f"templates dropped for lack of a required slot: {run.result.dropped_templates}"
    if expected.kind == "template" and run.result.unfit_values:
        yield f"values left out for not fitting a slot's type: {run.result.unfit_values}"
    if expected.text is not None:
        if collapse(fold(expected.text)) not in collapse(fold(document.text)):
            yield f"the text does not hold {as_json(expected.text)}"
        extents = _occurrences(expected.text, document.text)
        others = [span for span in document.annotations if document.program.types[span.type_id].name != expected.name]
        for span in [span for span in others if _touches(span, extents)][:_MOST_SHOWN]:
            yield f"at that place is {_described(span, run)}"


def _touches(span: Span, extents: list[tuple[int, int]]) -> bool:
    return any(span.start < end and start < span.end for start, end in extents)


def _described(span: Span, run: Run) -> str:
    document = run.evaluator.document
    features: dict[str, Any] = {name: document.written(value) for name, value in span.features.items()}
    name = document.program.types[span.type_id].name
    annotation = Annotation(name, span.start, span.end, document.text_of(span), span.origin.name, features)
    return f"{spelled(annotation)} from {annotation.rule}"
