"""Cuts the sentences around a selection out of a document, and says what a test of them could expect."""

from __future__ import annotations

from typing import Any

import msgspec
from msgspec.structs import replace

from ruledsl.debugging.showing import as_json, spelled
from ruledsl.documents import Document, supplied_annotations
from ruledsl.engine.evaluator import as_scalar
from ruledsl.errors import UsageError
from ruledsl.inspecting import metadata_names
from ruledsl.learn.escaping import string
from ruledsl.results import Annotation, fills_of
from ruledsl.ruleset import Ruleset
from ruledsl.text.folding import collapse

_MOST_CHARACTERS = 5_000


class Finding(msgspec.Struct):
    written: str  # as it would follow `expect`
    is_selected: bool  # whether it lies on the selection


class Sample(msgspec.Struct):
    text: str
    selection: str  # as a string of the rules
    givens: list[str]  # the lines that supply the metadata and annotations that the rules read
    findings: list[Finding]  # in this text alone, as a test will see it


def sentence_extents(rules: Ruleset, document: Document) -> list[tuple[int, int]]:
    with rules.running(document) as (runner, arguments):
        opened = runner.open(*arguments).document
    return [(opened.tokens.starts[first], opened.tokens.ends[last - 1]) for first, last in opened.sentence_extents]


def sample_of(rules: Ruleset, document: Document, start: int, end: int) -> Sample:
    sentences = [each for each in sentence_extents(rules, document) if each[0] < end and start < each[1]]
    if not sentences:
        raise UsageError("select some words first")
    first, last = sentences[0][0], sentences[-1][1]
    if last - first > _MOST_CHARACTERS:
        raise UsageError(f"those sentences have more than {_MOST_CHARACTERS:,} characters: select less")
    text, inputs = document.text[first:last], {each.name for each in rules.program.types if each.is_input}
    read = metadata_names(rules.program)
    metadata = _scalars({name: value for name, value in document.metadata.items() if name in read})
    given = []
    for each in supplied_annotations(document):
        left, right = max(each.start - first, 0), min(each.end - first, len(text))
        if each.type in inputs and text[left : max(right, 0)].strip():
            given.append(Annotation(each.type, left, right, text[left:right], "", _scalars(each.features)))
    result = rules.extract(text, metadata=metadata, annotations=given)

    def is_selected(left: int | None, right: int | None) -> bool:
        return left is not None and right is not None and left < end - first and start - first < right

    findings = {
        spelled(replace(it, features=_scalars(it.features))): is_selected(it.start, it.end) for it in result.annotations
    }
    for template in result.templates:
        fills = [fill for slot in template.slots.values() for fill in fills_of(slot)]
        findings[spelled(template)] = any(is_selected(fill.start, fill.end) for fill in fills)
    findings |= {spelled(fact): False for fact in result.facts}
    givens = [f"given {name} = {as_json(value)}" for name, value in metadata.items()]
    givens += [f"given {spelled(each)}" for each in given]
    selection = string(collapse(document.text[start:end]))
    return Sample(text, selection, givens, [Finding(*each) for each in findings.items()])


def _scalars(values: dict[str, Any]) -> dict[str, Any]:
    scalars = {name: as_scalar(value) for name, value in values.items() if name.isidentifier()}
    return {name: value for name, value in scalars.items() if value is not None}
