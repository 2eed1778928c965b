"""Compiles one rule: its pattern, its `where` tests and its actions."""

from __future__ import annotations

from ruledsl.compiler import terms
from ruledsl.compiler.constants import assignments
from ruledsl.compiler.context import Context, place_of
from ruledsl.compiler.expressions import INVALID, ExpressionCompiler
from ruledsl.compiler.patterns import PatternCompiler
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, a_kind
from ruledsl.compiler.terms import Term
from ruledsl.diagnostics import listing, nearest
from ruledsl.program import expressions as code
from ruledsl.program import phases
from ruledsl.program.program import Slot
from ruledsl.syntax import tree

_PLAIN_TEXT = ""


class RuleCompiler(ExpressionCompiler):
    def __init__(self, context: Context, rule: tree.Rule) -> None:
        super().__init__(context)
        self._rule = rule
        self._pattern = PatternCompiler(context, rule.at)
        self._has_sound_pattern = True
        self._held: dict[str, set[str]] = {}

    def compile_rule(self) -> tuple[phases.Rule, Term]:
        rule = self._rule
        errors = self.report.error_count
        term = self._pattern.compile(rule.pattern)
        self._has_sound_pattern = self.report.error_count == errors
        if term.may_be_empty:
            help = "make some part of it required: `+` for `*`, or without its `[ ]`"
            self.report.error("empty-match", f"rule `{rule.name.text}` could match no tokens", rule.pattern.at, help)
        for condition in rule.conditions:
            if isinstance(condition, tree.Number | tree.String):
                help = "compare it with something" + "; write a number without commas" * isinstance(
                    condition, tree.Number
                )
                self.report.error("not-a-test", f"`{condition.at.text}` alone tests nothing", condition.at, help)
        conditions = tuple(self.compile(condition) for condition in rule.conditions)
        actions = tuple(action for action in map(self._action, rule.actions) if action)
        return phases.Rule(rule.name.text, place_of(rule.at), tuple(self._pattern.captures), conditions, actions), term

    def knows(self, name: tree.Name) -> bool:
        return name.text in self._pattern.captured

    def name(self, name: tree.Name) -> code.Expression:
        capture = self._capture(name, f', or put text in quotes: `"{name.text}"`')
        return INVALID if capture is None else code.Variable(capture)

    def note_attribute(self, owner: tree.Name, attribute: tree.Name) -> None:
        if self.knows(owner):
            holdings = self._holdings(owner)
            if _PLAIN_TEXT not in holdings or attribute.text not in code.TOKEN_FEATURES:
                self.context.features.note_read(holdings - {_PLAIN_TEXT}, attribute)

    def call(self, call: tree.Call) -> code.Expression:
        match call:
            case tree.Call(name=tree.Name(text="count"), arguments=[tree.Name() as counted]):
                return code.CaptureCount(self._capture(counted) or 0)
        return super().call(call)

    def slot_name(self, slot: Slot, name: tree.Name) -> code.Expression:
        templates = self.context.templates
        if slot.kind == "choice" and not self.knows(name):
            templates.reject_choice(slot, name.at)
            return INVALID
        if slot.kind == "template":
            templates.reject_value(slot, "captured text", name.at)
        elif slot.kind == "annotation" and self.knows(name):
            holdings = self._holdings(name)
            if self.context.types.name_of(slot.target) not in holdings and all(map(_is_type, holdings)):
                templates.reject_value(slot, listing(sorted(holdings), "or"), name.at)
        return self.name(name)

    def _capture(self, name: tree.Name, advice: str = "") -> int | None:
        if self.knows(name):
            return self._pattern.index_of(name.text)
        help = f"name a part of the pattern with `{name.text}:`{advice}"
        message = f"rule `{self._rule.name.text}` captures nothing as `{name.text}`"
        self.report.unknown("unknown-capture", message, name.at, self._pattern.captured, help)
        return None

    def _holdings(self, name: tree.Name) -> set[str]:
        """The types and lists that the capture may be exactly one of, and _PLAIN_TEXT if it may be other text."""
        if name.text not in self._held:
            self._held[name.text] = set().union(*map(self._holdings_of, self._pattern.captured[name.text]))
        return self._held[name.text]

    def _holdings_of(self, term: Term) -> set[str]:
        match term:
            case terms.Step(test=phases.SpanTest() as test):
                return {self.context.name_of_source(test)}
            case terms.Step():
                return {_PLAIN_TEXT}
            case terms.Either() | terms.Chain():
                parts = [holdings for holdings in map(self._holdings_of, term.items) if holdings]
                return set().union(*parts, [_PLAIN_TEXT] * (isinstance(term, terms.Chain) and len(parts) > 1))
            case terms.Loop() | terms.Capturing():
                return self._holdings_of(term.item)
        return set()

    def _action(self, action: tree.Action) -> phases.Action | None:
        match action:
            case tree.Make():
                return self._make(action)
            case tree.Call():
                relation = self.context.relations.id_of(action.name, len(action.arguments))
                return phases.AssertFact(relation, tuple(map(self.compile, action.arguments)))
            case tree.Link():
                return phases.Link(self._capture(action.mention) or 0, self._span_or_value(action.target))
            case tree.Add():
                list_id = self.context.gazetteers.require(action.entry.name)
                return phases.AddEntry(self._span_or_value(action.value), list_id or 0, self._features(action.entry))
            case tree.Remove():
                capture = self._capture(action.capture)
                if (
                    capture is not None
                    and self._has_sound_pattern
                    and not any(map(_is_type, self._holdings(action.capture)))
                ):
                    help = f"capture the annotation itself, as in `{action.capture.text}:Person`"
                    self.report.error(
                        "wrong-kind", f"`{action.capture.text}` never holds an annotation", action.at, help
                    )
                return phases.Remove(capture or 0)
        return None

    def _span_or_value(self, node: tree.Expression) -> code.Expression:
        return code.Variable(self._capture(node) or 0) if isinstance(node, tree.Name) else self.compile(node)

    def _make(self, action: tree.Make) -> phases.Action | None:
        name = action.record.name
        if (template := self.context.templates.find(name)) is not None:
            if action.on:
                help = "remove `on`, and put the capture in a slot"
                self.report.error(
                    "misplaced", f"`{name.text}` is a template, so it is not `on` anything", action.on.at, help
                )
            return self.new_template(template, action.record)
        declared = self.context.symbols.find(name)
        if name.text in BUILT_IN_PATTERNS or not isinstance(declared, tree.Input | None):
            what = a_kind(declared) if declared else "built in"
            self.report.error(
                "wrong-kind",
                f"`{name.text}` is {what}, so a rule cannot make it",
                name.at,
                "choose another name for the annotation",
            )
            return None
        if declared is None and (meant := self._template_meant(action)):
            help = f"did you mean `{meant}`? If this is an annotation, give it a name less like the template's"
            message = f"there is no template `{name.text}`, so this makes an annotation"
            self.report.warning("nearly-a-template", message, name.at, help, fix=meant)
        type_id, features = self.context.types.id_of(name.text), self._features(action.record)
        if action.on is None or isinstance(action.on, tree.Name):
            return phases.Annotate(type_id, features, self._capture(action.on) if action.on else None)
        place = self.compile(action.on)
        if not code.variables_of(place):
            help = "name a capture, or a span that one leads to, as in `on c.object`"
            self.report.error("wrong-kind", "this is not a span, so nothing can lie on it", action.on.at, help)
        return phases.Annotate(type_id, features, None, place)

    def _template_meant(self, action: tree.Make) -> str | None:
        """A misspelt template would pass for a new annotation type, but for the slots that it is given."""
        record, symbols = action.record, self.context.symbols
        given = {field.name.text for field in record.fields if isinstance(field, tree.FieldTest)}
        if action.on or not given:
            return None
        meant = nearest(record.name.text, symbols.names(record.at.source, tree.Template), cutoff=0.88)
        template = symbols.find(tree.Name(record.at, meant)) if meant else None
        is_like = isinstance(template, tree.Template) and given <= {slot.name.text for slot in template.slots}
        return meant if is_like else None

    def _features(self, record: tree.Record) -> phases.Features:
        features = tuple(
            (field.name.text, self.compile(field.value)) for field in assignments(record.fields, self.report)
        )
        self.context.features.note_set(record.name.text, [name for name, _ in features])
        return features


def _is_type(holding: str) -> bool:
    return holding != _PLAIN_TEXT and not holding.startswith("@")
