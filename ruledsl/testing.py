"""Runs a ruleset's `test` blocks."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from ruledsl.documents import InputAnnotation
from ruledsl.errors import DocumentError
from ruledsl.program.program import Expectation, Expected, TestCase
from ruledsl.results import Annotation, Fact, Fill, Result, Scalar, Template, fills_of
from ruledsl.ruleset import Ruleset
from ruledsl.text.folding import collapse, fold, join_key

_Found = Annotation | Fact | Template


class Failure(NamedTuple):
    expectation: Expectation
    actual: list[str]  # for `expect no`, what matched; otherwise all of that type or relation


class Verdict(NamedTuple):
    case: TestCase
    failures: list[Failure]
    error: str | None = None

    @property
    def has_passed(self) -> bool:
        return not self.failures and self.error is None


def run_tests(rules: Ruleset) -> list[Verdict]:
    return [_run(rules, case) for case in rules.program.tests]


def _run(rules: Ruleset, case: TestCase) -> Verdict:
    try:
        given = [annotation for each in case.given for annotation in _occurrences(each, case.text)]
        document_id = str(case.metadata.get("id", "test"))
        result = rules.extract(case.text, id=document_id, metadata=case.metadata, annotations=given)
    except DocumentError as error:
        return Verdict(case, [], str(error))
    failures: list[Failure] = []
    for expectation in case.expectations:
        candidates = _of_same_name(expectation.expected, result)
        matching = [found for found in candidates if _fits(expectation.expected, found)]
        if bool(matching) == expectation.is_negated:
            failures.append(Failure(expectation, [_written(found) for found in matching or candidates]))
    return Verdict(case, failures)


def _occurrences(given: Expected, text: str) -> list[InputAnnotation]:
    matches = list(re.finditer(rf"(?<!\w){re.escape(given.text or '')}(?!\w)", text))
    if not matches:
        raise DocumentError(f'the text does not hold the given {given.name} "{given.text}"')
    return [(given.name, match.start(), match.end(), dict(given.fields)) for match in matches]


def _of_same_name(expected: Expected, result: Result) -> list[_Found]:
    if expected.kind == "fact":
        return [fact for fact in result.facts if fact.relation == expected.name]
    if expected.kind == "template":
        return [template for template in result.templates if template.type == expected.name]
    return [annotation for annotation in result.annotations if annotation.type == expected.name]


def _fits(expected: Expected, found: _Found | Fill) -> bool:
    if isinstance(found, Fact):
        return all(_joins(wanted, value) for (_, wanted), value in zip(expected.fields, found.args, strict=False))
    if isinstance(found, Annotation):
        features = {"text": found.text, "start": found.start, "end": found.end} | found.features
        wanted = [*expected.fields, *([] if expected.text is None else [("text", expected.text)])]
        return all(_exact(features.get(name)) == _exact(value) for name, value in wanted)
    return all(
        any(
            _fits(wanted, fill) if isinstance(wanted, Expected) else _joins(wanted, fill.value)
            for fill in fills_of((found.slots or {}).get(name, []))
        )
        for name, wanted in expected.fields
    )


def _exact(value: object) -> object:
    return collapse(fold(value)) if isinstance(value, str) else value


def _joins(wanted: object, value: Scalar) -> bool:
    if isinstance(wanted, str) and isinstance(value, str):
        return join_key(wanted) == join_key(value)
    return wanted is None or wanted == value


def _written(found: _Found | Fill) -> str:
    """As an `expect` would spell it."""
    if isinstance(found, Fact):
        return f"{found.relation}({', '.join(map(_literal, found.args))})"
    if isinstance(found, Annotation):
        features = ", ".join(f"{name} = {_literal(value)}" for name, value in found.features.items())
        return f"{found.type}{features and f'{{{features}}}'} {_literal(collapse(found.text))}"
    if isinstance(found, Fill) and found.slots is None:
        return _literal(found.value)
    slots = [f"{name} = {_written(fill)}" for name, slot in (found.slots or {}).items() for fill in fills_of(slot)]
    return f"{found.type}{{{', '.join(slots)}}}"


def _literal(value: Scalar) -> str:
    return json.dumps(value, ensure_ascii=False)
