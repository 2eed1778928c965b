"""Compiles `test` blocks."""

from __future__ import annotations

from contextlib import suppress

from ruledsl.compiler.constants import assignments, constant_fields, require_constant
from ruledsl.compiler.context import Context, TooLargeError, place_of
from ruledsl.program.program import Expectation, Expected, Slot, TestCase
from ruledsl.results import Scalar
from ruledsl.syntax import tree
from ruledsl.text.folding import collapse


def compile_test(test: tree.Test, context: Context) -> list[TestCase]:
    """One case for each `text`. What is given before the first holds for them all."""
    shared = TestCase(test.name, place_of(test.at), "", {}, [], [])
    cases: list[TestCase] = []
    for step in test.steps:
        case = cases[-1] if cases else shared
        with suppress(TooLargeError):
            match step:
                case tree.String():
                    metadata, given, expectations = dict(shared.metadata), list(shared.given), list(shared.expectations)
                    cases.append(TestCase(test.name, place_of(step.at), step.value, metadata, given, expectations))
                case tree.FieldTest():
                    case.metadata.update(constant_fields([step], context.report))
                case tree.Thing():
                    case.given.append(_given(step, context))
                case tree.Expect():
                    expected = _expected(step.target, context)
                    case.expectations.append(
                        Expectation(place_of(step.at), collapse(step.at.text), step.is_negated, expected)
                    )
    if not cases or not all(case.expectations for case in cases):
        texts = [step for step in test.steps if isinstance(step, tree.String)]
        unchecked = [text for text, case in zip(texts, cases, strict=True) if not case.expectations]
        what, at = ("text", unchecked[0].at) if len(unchecked) < len(texts) else ("test", test.at)
        help = 'write `text "..."`, and after each one at least one `expect`'
        context.report.error("empty-test", f"this {what} checks nothing", at, help)
    return cases


def _given(thing: tree.Thing, context: Context) -> Expected:
    name = thing.record.name
    if name.text not in context.types.inputs or thing.text is None:
        help = f'declare `input {name.text}`, and write `given {name.text} "its text"`'
        context.report.error("wrong-kind", "a test can be given only the text of an `input` type", thing.at, help)
    return _annotation(thing, context)


def _annotation(thing: tree.Thing, context: Context) -> Expected:
    features = constant_fields(thing.record.fields, context.report)
    return Expected(
        "annotation", thing.record.name.text, list(features.items()), thing.text.value if thing.text else None
    )


def _expected(target: tree.Thing | tree.Call, context: Context) -> Expected:
    if isinstance(target, tree.Call):
        context.relations.read(target)
        values = [None if _is_blank(value) else require_constant(value, context.report) for value in target.arguments]
        return Expected("fact", target.name.text, [("", value) for value in values], None)
    record = target.record
    template = context.templates.find(record.name)
    if template is not None:
        if target.text:
            context.report.error(
                "misplaced", "a template has no text of its own", target.text.at, 'name a slot: `{slot = "..."}`'
            )
        return _template(template, record, context, 0)
    is_type = context.types.exists(record.name.text)
    known = () if is_type else tuple(context.symbols.names(record.at.source, tree.Template))
    if context.types.require(record.name, anywhere=True, others=known) is not None:
        for field in record.fields:
            if isinstance(field, tree.FieldTest):
                context.features.note_read([record.name.text], field.name)
    return _annotation(target, context)


def _template(template: int, record: tree.Record, context: Context, depth: int) -> Expected:
    context.check_depth(depth, record.at)
    templates = context.templates
    fields = [
        (field.name.text, _slot_value(templates.templates[template].slots[index], field.value, context, depth))
        for field in assignments(record.fields, context.report, templates.many_slots(template))
        if (index := templates.slot_index(template, field.name)) is not None
    ]
    return Expected("template", record.name.text, fields, None)


def _slot_value(slot: Slot, value: tree.Expression, context: Context, depth: int) -> Scalar | Expected | None:
    if isinstance(value, tree.Record):
        nested = context.templates.require_nested(slot, value.name)
        return None if nested is None else _template(nested, value, context, depth + 1)
    return None if _is_blank(value) else context.templates.constant_for(slot, value)


def _is_blank(value: tree.Expression) -> bool:
    return isinstance(value, tree.Name) and value.text == "_"
