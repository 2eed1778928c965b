"""Checks expressions. What a bare name means is left to a subclass: a capture, a variable or nothing."""

from __future__ import annotations

from typing import cast

from ruledsl.compiler.builtin_arguments import check_arguments
from ruledsl.compiler.constants import TRUTHS, assignments, constant_of
from ruledsl.compiler.context import Context
from ruledsl.compiler.layout import require_objects
from ruledsl.compiler.relations import arguments
from ruledsl.compiler.symbols import SHAPES
from ruledsl.diagnostics import Label
from ruledsl.functions import BUILTINS
from ruledsl.program import expressions as code
from ruledsl.program.layout import BOX_FEATURES, RUN, STYLE_FEATURES
from ruledsl.program.program import Slot
from ruledsl.syntax import tree

# Stands in for a faulty expression, so that one mistake gives one message.
INVALID = code.Constant("")
_BOX = "box of"  # as the owner of features


class ExpressionCompiler:
    def __init__(self, context: Context, any_stage: bool = False) -> None:
        self.context = context
        self.any_stage = any_stage
        self.report = context.report
        self._depth = 0

    def name(self, name: tree.Name) -> code.Expression:
        fix = f'"{name.text}"'
        help = f"put text in quotes: `{fix}`. To compare with a capture, use `where`"
        self.report.error("unknown-name", f"`{name.text}` means nothing in a feature test", name.at, help, fix=fix)
        return INVALID

    def knows(self, name: tree.Name) -> bool:
        """Whether the name is the rule's own, and so hides `document`, `true` and `false`."""
        return False

    def note_attribute(self, owner: tree.Name, attribute: tree.Name) -> None:
        """A chance to check that the owner can have the attribute."""

    def aggregate(self, aggregate: tree.Aggregate) -> code.Expression:
        help = "move it to an `infer` block" + "; `count(name)` counts a capture's spans" * (
            aggregate.function == "count"
        )
        self.report.error("misplaced", f"`{aggregate.function} {{...}}` can stand only in a clause", aggregate.at, help)
        return INVALID

    def slot_name(self, slot: Slot, name: tree.Name) -> code.Expression:
        """A bare name as a slot's value, when it is not one of the slot's set fills."""
        return self.compile(name)

    def compile(self, node: tree.Expression) -> code.Expression:
        self._depth += 1
        self.context.check_depth(self._depth, node.at)
        compiled = self._compile(node)
        self._depth -= 1
        return compiled

    def field_test(
        self, subject: code.Expression, field: tree.FieldTest | tree.FieldIn | tree.FieldIs | tree.FieldFlag
    ) -> code.Expression:
        """The test that a field makes of `subject`, which is the value that it names."""
        if isinstance(field, tree.FieldTest):
            return code.Comparison(cast(code.Comparator, field.operator), subject, self.compile(field.value))
        if isinstance(field, tree.FieldIn):
            return self._membership(subject, field.list, field.is_negated)
        if isinstance(field, tree.FieldIs):
            subject = self._located("as", field.type, subject)
        return code.Not(subject) if field.is_negated else subject

    def new_template(self, template: int, record: tree.Record) -> code.NewTemplate:
        templates = self.context.templates
        self._depth += 1
        self.context.check_depth(self._depth, record.at)
        fills = [
            (index, self.slot_value(templates.templates[template].slots[index], field.value))
            for field in assignments(record.fields, self.report, templates.many_slots(template))
            if (index := templates.slot_index(template, field.name)) is not None
        ]
        self._depth -= 1
        return code.NewTemplate(template, tuple(fills))

    def slot_value(self, slot: Slot, value: tree.Expression) -> code.Expression:
        templates = self.context.templates
        if isinstance(value, tree.Name) and value.text in slot.choices:
            return code.Constant(value.text)
        if isinstance(value, tree.Name) and value.text not in TRUTHS:
            return self.slot_name(slot, value)
        if constant_of(value) is not None:
            constant = templates.constant_for(slot, value)
            return INVALID if constant is None else code.Constant(constant)
        if isinstance(value, tree.Record):
            nested = templates.require_nested(slot, value.name)
            return INVALID if nested is None else self.new_template(nested, value)
        return self.compile(value)

    def is_function(self, name: tree.Name) -> bool:
        return name.text in BUILTINS or self.context.symbols.find(name, tree.Function) is not None

    def call(self, call: tree.Call) -> code.Expression:
        name, count = call.name.text, len(call.arguments)
        compiled = tuple(self.compile(argument) for argument in call.arguments)
        host = self.context.symbols.find(call.name, tree.Function)
        if isinstance(host, tree.Function):
            takes = None if count == len(host.parameters) else arguments(len(host.parameters))
        elif name in BUILTINS:
            builtin = BUILTINS[name]
            check_arguments(builtin, call, self.context)
            span = (
                "at least "
                if builtin.is_variadic
                else f"{builtin.least} to "
                if builtin.least < len(builtin.kinds)
                else ""
            )
            takes = (
                None
                if builtin.accepts(count)
                else span + arguments(builtin.least if builtin.is_variadic else len(builtin.kinds))
            )
        else:
            known = [*BUILTINS, *self.context.symbols.names(call.at.source, tree.Function)]
            help = f"if the embedding program supplies it, declare it: `function {name}(text)`"
            self.report.unknown("unknown-function", f"there is no function `{name}`", call.name.at, known, help)
            return INVALID
        if takes:
            least = len(host.parameters) if isinstance(host, tree.Function) else BUILTINS[name].least
            help = "add what is missing" if count < least else "remove the extra arguments"
            related = [Label(host.at, "declared here")] if host else []
            self.report.error("wrong-arity", f"`{name}` takes {takes}, not {count}", call.at, help, *related)
        return code.Call(name, compiled, host is not None)

    def _compile(self, node: tree.Expression) -> code.Expression:
        match node:
            case tree.String(value=value) | tree.Number(value=value):
                return code.Constant(value)
            case tree.Name():
                return (
                    code.Constant(TRUTHS[node.text])
                    if node.text in TRUTHS and not self.knows(node)
                    else self.name(node)
                )
            case tree.Attribute(target=tree.Name(text="document") as owner) if not self.knows(owner):
                return code.Metadata(node.name.text)
            case tree.Attribute():
                if isinstance(node.target, tree.Name):
                    self.note_attribute(node.target, node.name)
                self._check_box_feature(node)
                return code.Attribute(self.compile(node.target), node.name.text)
            case tree.Binary(operator="+", left=tree.String()) | tree.Binary(operator="+", right=tree.String()):
                self.report.error("wrong-kind", "`+` adds numbers, not text", node.at, "join text with `concat(a, b)`")
                return INVALID
            case tree.Binary():
                return _binary(node.operator, self.compile(node.left), self.compile(node.right))
            case tree.Denial():
                return code.Not(self.compile(node.target))
            case tree.Membership():
                return self._membership(self.compile(node.target), node.list, node.is_negated)
            case tree.Located():
                return self._located(cast(code.Relation, node.relation), node.type, self.compile(node.target))
            case tree.Bracketed(items=[only]):
                return self.compile(only)
            case tree.Call():
                return self.call(node)
            case tree.Aggregate():
                return self.aggregate(node)
        if isinstance(node, tree.Bracketed):
            message, help = "these are several values, where one is needed", "keep one, or join tests with `and`"
        else:
            message, help = "this is not a value", "it can stand only as a goal of a clause, or in a template's slot"
        self.report.error("misplaced", message, node.at, help)
        return INVALID

    def _check_box_feature(self, node: tree.Attribute) -> None:
        match node.target:
            case tree.Bracketed(items=[tree.Located(relation="box of")]):
                self.context.features.note_set(_BOX, (*BOX_FEATURES, *STYLE_FEATURES))
                self.context.features.note_read([_BOX], node.name)

    def _located(self, relation: code.Relation, kind: tree.Expression, target: code.Expression) -> code.Expression:
        is_on_page = relation not in ("as", "within", "around")
        if is_on_page and not require_objects((RUN,), f"`{relation}`", kind.at, self.context):
            return INVALID
        if relation == "box of":
            return code.Located(relation, self.context.types.id_of(RUN), target)
        if not isinstance(kind, tree.Name):
            help = f"the type comes first, as in `Date {relation} x`"
            self.report.error("wrong-kind", "this is not the name of an annotation type", kind.at, help)
            return INVALID
        if kind.text in SHAPES and relation not in ("as", "around") and not self.context.types.exists(kind.text):
            return code.Located(relation, SHAPES[kind.text], target, is_shape=True)
        type_id = self.context.types.require(kind, self.any_stage)
        return INVALID if type_id is None else code.Located(relation, type_id, target)

    def _membership(self, target: code.Expression, name: tree.Name, is_negated: bool) -> code.Expression:
        list_id = self.context.gazetteers.require(name)
        return INVALID if list_id is None else code.InList(target, list_id, is_negated)


def _binary(operator: str, left: code.Expression, right: code.Expression) -> code.Expression:
    if operator == "or":
        return code.Or(left, right)
    if operator == "and":
        return code.Not(code.Or(code.Not(left), code.Not(right)))
    if operator in ("+", "-", "*", "/"):
        return code.Arithmetic(cast(code.Operator, operator), left, right)
    return code.Comparison(cast(code.Comparator, operator), left, right)
