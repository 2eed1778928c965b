"""Compiles a `layout` statement."""

from __future__ import annotations

from ruledsl.compiler.context import Context, place_of
from ruledsl.compiler.memo import recalled
from ruledsl.compiler.modules import read_named
from ruledsl.compiler.symbols import a_kind
from ruledsl.diagnostics import Location, listing
from ruledsl.program.layout import OBJECT_TYPES, Layout
from ruledsl.program.layout_model import LayoutModel, read_layout_model
from ruledsl.syntax import tree


def compile_layout(statement: tree.Layout, context: Context) -> Layout | None:
    report, types = context.report, context.types
    has_objects = require_objects(OBJECT_TYPES, "`layout`", statement.at, context)
    model = _model(statement.file, context)
    errors = report.error_count
    for name in statement.names:
        if not types.can_be_made(name):
            declared = context.symbols.find(name)
            message = f"`{name.text}` is {a_kind(declared) if declared else 'built in'}, so it cannot be a field"
            report.error("wrong-kind", message, name.at, "rename the other, or the field")
        elif model and name.text not in (known := model.field_types()):
            report.unknown(
                "unknown-type", f"the model has no field `{name.text}`", name.at, known, f"it has {listing(known)}"
            )
        elif model:
            context.features.note_set(name.text, ["confidence", *model.features_of(name.text)])
    if statement.threshold and statement.threshold.value > 1:
        report.error("bad-number", "a threshold is from 0 to 1", statement.threshold.at, "write a share, such as 0.5")
    types.finish_stage(statement)
    if not (has_objects and model) or report.error_count > errors:
        return None
    return Layout(
        place_of(statement.at),
        [types.id_of(name) for name in OBJECT_TYPES],
        [types.id_of(name.text) for name in statement.names],
        float(statement.threshold.value) if statement.threshold else model.threshold,
        model,
    )


def require_objects(names: tuple[str, ...], user: str, at: Location, context: Context) -> bool:
    if all(context.types.is_input(name) for name in names):
        return True
    context.report.error("missing-layout", f"{user} needs the objects of the page", at, "add `use std.layout`")
    return False


def _model(file: tree.String, context: Context) -> LayoutModel | None:
    store = context.store
    source = read_named(store, store.name_beside(file.at.source, file.value), file.at, context.report)
    if source is None:
        return None
    try:
        return recalled(store.memo, ("model", source.name), source, lambda: read_layout_model(source.text))
    except ValueError as error:
        help = "`ruledsl learn --method layout` makes one"
        context.report.error("bad-model", f"cannot use {source.path} as a layout model: {error}", file.at, help)
        return None
