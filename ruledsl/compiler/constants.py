"""Reads values that must be written out: those of entries, defaults, background facts and tests."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.compiler.modules import first_here
from ruledsl.diagnostics import Location, Report
from ruledsl.results import Scalar
from ruledsl.syntax import tree

TRUTHS = {"true": True, "false": False}


def constant_of(expression: tree.Expression) -> Scalar | None:
    if isinstance(expression, tree.String | tree.Number):
        return expression.value
    return TRUTHS.get(expression.text) if isinstance(expression, tree.Name) else None


def require_constant(expression: tree.Expression, report: Report) -> Scalar | None:
    value = constant_of(expression)
    if value is None:
        fix = f'"{expression.text}"' if isinstance(expression, tree.Name) else None
        help = f"put it in quotes: `{fix}`" if fix else "write text in quotes, a number, `true` or `false`"
        report.error("not-a-constant", "only a plain value can stand here", expression.at, help, fix=fix)
    return value


def assignments(fields: list[tree.Field], report: Report, repeatable: tuple[str, ...] = ()) -> Iterator[tree.FieldTest]:
    """The fields of a record that sets values, as opposed to testing them."""
    seen: dict[str, Location] = {}
    for field in fields:
        if isinstance(field, tree.FieldFlag) and not field.is_negated:
            field = tree.FieldTest(field.at, field.name, "=", field.name)  # `buyer` is short for `buyer = buyer`
        if not isinstance(field, tree.FieldTest) or field.operator != "=":
            report.error(
                "not-an-assignment", "this sets a value, so it cannot be a test", field.at, "write `name = value`"
            )
        elif field.name.text in seen and field.name.text not in repeatable:
            message = f"`{field.name.text}` is given twice"
            report.error("given-twice", message, field.name.at, "remove one", first_here(seen[field.name.text]))
        else:
            seen[field.name.text] = field.name.at
            yield field


def constant_fields(fields: list[tree.Field], report: Report) -> dict[str, Scalar]:
    values = {field.name.text: require_constant(field.value, report) for field in assignments(fields, report)}
    return {name: value for name, value in values.items() if value is not None}
