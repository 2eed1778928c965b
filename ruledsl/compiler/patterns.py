"""Resolves one rule's pattern into terms: expands `define`s, numbers captures and finds faults."""

from __future__ import annotations

from typing import NamedTuple, cast

from ruledsl.compiler import terms
from ruledsl.compiler.atoms import ANY_TOKEN, Atoms
from ruledsl.compiler.context import Context
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, SHAPES
from ruledsl.compiler.terms import Term
from ruledsl.diagnostics import Label, Location
from ruledsl.program.phases import Anchor, AnchorTest, Capture, InsideTest, SpanTest
from ruledsl.syntax import tree


class _Scope(NamedTuple):
    """Where a pattern was written: the `define`s that led there, and what their parameters stand for."""

    defines: tuple[tree.Define, ...]
    arguments: dict[str, tuple[tree.Pattern, _Scope] | None]


class PatternCompiler:
    def __init__(self, context: Context, at: Location, any_stage: bool = False) -> None:
        """With `any_stage`, the pattern may name types that only later stages make."""
        self.captures: list[Capture] = []
        self.captured: dict[str, list[Term]] = {}  # what each name may hold
        self._context = context
        self._report = context.report
        self._at = at
        self._atoms = Atoms(context, any_stage)
        self._any_stage = any_stage
        self._depth = 0
        self._work = 0
        self._named: list[int] = []  # each capture met so far, in order
        self._no_captures: Location | None = None

    def compile(self, pattern: tree.Pattern) -> Term:
        return self._term(pattern, _Scope((), {}))

    def check_define(self, define: tree.Define) -> None:
        self._term(define.pattern, _Scope((define,), {parameter.text: None for parameter in define.parameters}))

    def index_of(self, name: str) -> int:
        return next(index for index, capture in enumerate(self.captures) if capture.name == name)

    def _term(self, node: tree.Pattern, scope: _Scope) -> Term:
        term = self._resolve(node, scope)
        self._work += 1
        if max(term.size, self._work // 3) > self._context.limits.rule_states:
            advice = "use `*` or `+` for long repeats, and a gazetteer for many literals"
            raise self._context.exceed("rule_states", "this needs more states than", self._at, advice)
        return term

    def _nested(self, node: tree.Pattern, scope: _Scope) -> Term:
        self._depth += 1
        self._context.check_depth(self._depth, node.at)
        term = self._term(node, scope)
        self._depth -= 1
        return term

    def _resolve(self, node: tree.Pattern, scope: _Scope) -> Term:
        match node:
            case tree.Literal():
                return self._atoms.literal(node)
            case tree.Record():
                return self._reference(node, scope)
            case tree.Sequence():
                return terms.chain([self._term(item, scope) for item in node.items])
            case tree.Alternatives():
                return terms.either([self._term(item, scope) for item in node.items])
            case tree.Group():
                item = self._nested(node.item, scope)
                return terms.loop(item, 0, 1) if node.is_optional else item
            case tree.Capture():
                return self._capture(node, scope)
            case tree.Repeat():
                return self._repeat(node, scope)
            case tree.Regex():
                return self._atoms.regex(node)
            case tree.Anchor():
                return terms.position(AnchorTest(cast(Anchor, node.symbol)))
            case tree.Negation():
                return self._other_than(self._uncaptured(node.item, scope, node.at), node.item, "`!`")
            case tree.Gap():
                return self._gap(node, scope)
            case tree.Context():
                return self._in_context(node, scope)
            case tree.Application():
                define = self._context.symbols.require(node.name, tree.Define)
                return self._expand(define, node.name, node.arguments, scope) if define else ANY_TOKEN

    def _reference(self, node: tree.Record, scope: _Scope) -> Term:
        name = node.name
        if name.text in scope.arguments:
            argument = scope.arguments[name.text]
            if argument is None:
                return ANY_TOKEN
            term = self._nested(*argument)
        elif name.text in SHAPES:
            term = self._atoms.shape(name.text)
        elif name.text in BUILT_IN_PATTERNS:
            term = terms.position(AnchorTest(cast(Anchor, name.text)))
        elif isinstance(define := self._context.symbols.find(name), tree.Define):
            term = self._expand(define, name, [], scope)
        elif test := self._atoms.span_test(name):
            term = terms.step(test)
        else:
            return ANY_TOKEN
        return self._atoms.with_fields(term, node) if node.fields else term

    def _expand(self, define: tree.Define, name: tree.Name, arguments: list[tree.Pattern], scope: _Scope) -> Term:
        if any(define is outer for outer in scope.defines):
            cycle = scope.defines[[outer is define for outer in scope.defines].index(True) :]
            first = min(range(len(cycle)), key=lambda index: cycle[index].name.text)
            route = " -> ".join(each.name.text for each in (*cycle[first:], *cycle[: first + 1]))
            help = 'use a repeat such as `a ("," a)*`, or one phase for each level'
            self._report.error("recursive-define", f"a `define` cannot use itself: {route}", cycle[first].at, help)
            return ANY_TOKEN
        if len(arguments) != len(define.parameters):
            parameters = ", ".join(parameter.text for parameter in define.parameters)
            help = f"write `{name.text}<{parameters}>`" if parameters else f"write `{name.text}` alone"
            message = f"`{name.text}` takes {len(define.parameters)} in angle brackets, not {len(arguments)}"
            self._report.error("wrong-arity", message, name.at, help, Label(define.at, "defined here"))
            return ANY_TOKEN
        pairs = zip(define.parameters, arguments, strict=True)
        return self._nested(define.pattern, _Scope((*scope.defines, define), {p.text: (a, scope) for p, a in pairs}))

    def _capture(self, node: tree.Capture, scope: _Scope) -> Term:
        name = node.name.text
        if self._no_captures:
            help = f"remove `{name}:`, or match that part in the rule itself"
            why = Label(self._no_captures, "this only tests, and takes nothing")
            self._report.error(
                "capture-in-test", "nothing can be captured under `!` or in a context", node.name.at, help, why
            )
        if name not in self.captured:
            self.captured[name] = []
            self.captures.append(Capture(name))
        item = self._term(node.item, scope)
        self.captured[name].append(item)
        self._named.append(self.index_of(name))
        return terms.capturing(self._named[-1], item)

    def _uncaptured(self, node: tree.Pattern, scope: _Scope, reason: Location) -> Term:
        outer, self._no_captures = self._no_captures, reason
        term = self._nested(node, scope)
        self._no_captures = outer
        return term

    def _repeat(self, node: tree.Repeat, scope: _Scope) -> Term:
        earlier = len(self._named)
        item = (self._nested if isinstance(node.item, tree.Repeat) else self._term)(node.item, scope)
        if isinstance(node.item, tree.Repeat) and node.operator.text in "?+":
            help = "to stop at the first `b`, write `... b`; for an optional repeat, write `*`"
            written = node.item.operator.at.to(node.operator.at)
            self._report.error(
                "lazy-repeat", f"there is no `{written.text}`: repeats always take what they can", written, help
            )
            return item
        if not self._has_sound_bounds(node):
            return item
        if node.most is None or node.most > 1:
            if item.may_be_empty:
                help = "make it take at least one token: write `a*`, not `[a]*` or `(a*)+`"
                self._report.error("empty-repeat", "this is repeated, but could match no tokens", node.item.at, help)
                return item
            members = tuple(dict.fromkeys(self._named[earlier:]))
            if len(members) > 1:
                self.captures.append(Capture("", members))
                item = terms.capturing(len(self.captures) - 1, item)
        return terms.loop(item, node.least, node.most)

    def _has_sound_bounds(self, node: tree.Repeat | tree.Gap) -> bool:
        if max(node.least, node.most or 0) > self._context.limits.repeat_count:
            raise self._context.exceed("repeat_count", "this count is above", node.operator.at, "leave the count open")
        if node.most is not None and (node.most < node.least or (node.most == 0 and isinstance(node, tree.Repeat))):
            help = "write the least count first, and a greatest count of at least 1"
            self._report.error(
                "bad-bounds", f"nothing can be repeated `{node.operator.text}` times", node.operator.at, help
            )
            return False
        return True

    def _gap(self, node: tree.Gap, scope: _Scope) -> Term:
        item = self._nested(node.item, scope)
        if node.least > 0:
            fix = f"{{0,{node.most}}}" if node.most else ""
            help = f"write `...{fix}`, and before it `Token{{{node.least}}}` if so many tokens must pass"
            self._report.error(
                "gap-lower-bound",
                "a gap stops at the first match, so it cannot have a least length",
                node.operator.at,
                help,
                fix=fix,
            )
        if not self._has_sound_bounds(node) or node.most == 0:
            return item
        return terms.chain([terms.loop(self._other_than(item, node.item, "`...`"), 0, node.most), item])

    def _other_than(self, item: Term, node: tree.Pattern, operator: str) -> Term:
        if item.may_be_empty:
            message = f"what follows {operator} could match no tokens"
            self._report.error("empty-negation", message, node.at, "make it take at least one token")
        return terms.chain([terms.look(item, "ahead", True), ANY_TOKEN])

    def _in_context(self, node: tree.Context, scope: _Scope) -> Term:
        errors = self._report.error_count
        item = self._uncaptured(node.item, scope, node.at)
        if node.kind != "inside":
            return terms.look(item, "ahead" if node.kind == "followed" else "behind", node.is_negated)
        options = item.items if isinstance(item, terms.Either) else (item,)
        tests = [each.test for each in options if isinstance(each, terms.Step) and isinstance(each.test, SpanTest)]
        if len(tests) < len(options) and errors == self._report.error_count and not self._any_stage:
            help = "make it an annotation in an earlier phase, and name its type here"
            self._report.error("wrong-kind", "`inside` takes annotation types or lists", node.item.at, help)
        positions: list[Term] = [terms.position(InsideTest(test), node.is_negated) for test in tests]
        return (terms.chain if node.is_negated else terms.either)(positions or [ANY_TOKEN])
