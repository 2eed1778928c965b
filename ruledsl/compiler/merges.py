"""Compiles `merge` statements."""

from __future__ import annotations

from ruledsl.compiler.context import Context, place_of
from ruledsl.compiler.modules import first_here
from ruledsl.diagnostics import Location, listing, nearest
from ruledsl.program.merge_cues import DEFINITE, GREATEST_WEIGHT, INDEFINITE, default_weights
from ruledsl.program.program import Merge, MergeModel, TemplateType
from ruledsl.syntax import tree
from ruledsl.text.folding import caseless

_METHOD = "probability"
_DETERMINERS = {"@MergeDefinite": DEFINITE, "@MergeIndefinite": INDEFINITE}


def compile_merge(merge: tree.Merge, context: Context) -> Merge | None:
    template = context.templates.require(merge.name)
    if template is None:
        return None
    return Merge(
        place_of(merge.at),
        template,
        on=[context.templates.slot_index(template, name) or 0 for name in merge.on],
        within=int(merge.within.value) if merge.within else None,
        where=[context.relations.read_by_merge(name, merge) for name in merge.where],
        unless=[context.relations.read_by_merge(name, merge) for name in merge.unless],
        model=_model(merge, merge.method, context.templates.templates[template], context) if merge.method else None,
    )


def _model(merge: tree.Merge, method: tree.MergeMethod, template: TemplateType, context: Context) -> MergeModel:
    report = context.report
    if method.name.text != _METHOD:
        message = f"there is no way to merge by `{method.name.text}`"
        report.error("unknown-option", message, method.at, f"write `by {_METHOD}`, or `on` before slots")
    cues = default_weights(template)
    relations: dict[int, float] = {}
    seen: dict[str, Location] = {}
    for weight in method.weights:
        cue, value = weight.cue, _value_of(weight, context)
        if (first := seen.setdefault(cue.at.text, cue.at)) != cue.at:
            report.error("given-twice", f"`{cue.at.text}` is given twice", cue.at, "remove one", first_here(first))
        elif isinstance(cue, tree.String) and cue.value in cues:
            cues[cue.value] = value
        elif isinstance(cue, tree.String):
            near = nearest(cue.value, cues)
            help = f'did you mean `"{near}"`?' if near else f"a relation has no quotes; the cues are {listing(cues)}"
            message = f"a merge of `{template.name}` has no cue {cue.at.text}"
            report.error("unknown-option", message, cue.at, help, fix=near and f'"{near}"')
        elif cue.text in cues and not context.relations.is_asserted(cue.text):
            fix = f'"{cue.text}"'
            report.error("unknown-option", "a built-in cue needs quotes", cue.at, f"write `{fix}`", fix=fix)
        else:
            relations[context.relations.read_by_merge(cue, merge)] = value
    determiners = {
        caseless(word): form
        for name, form in _DETERMINERS.items()
        for word, _ in context.gazetteers.from_prelude(name).entries()
    }
    return MergeModel(cues, relations, determiners)


def _value_of(weight: tree.Weight, context: Context) -> float:
    if isinstance(weight.value, tree.Number) and abs(weight.value.value) <= GREATEST_WEIGHT:
        return float(weight.value.value)
    message = f"a weight must be a number from -{GREATEST_WEIGHT} to {GREATEST_WEIGHT}"
    context.report.error("bad-number", message, weight.value.at, "it is added to the log odds, so 3 is already strong")
    return 0.0
