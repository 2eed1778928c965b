"""Resolves one rule's pattern into terms: expands `define`s, numbers captures and finds faults."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple, cast

from ruledsl.compiler import terms
from ruledsl.compiler.atoms import ANY_TOKEN, Atoms
from ruledsl.compiler.bare_words import is_bare_word, report_bare_words
from ruledsl.compiler.context import Context, TooLargeError
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, SHAPES
from ruledsl.compiler.terms import Term
from ruledsl.diagnostics import Label, Location
from ruledsl.program.phases import Anchor, AnchorTest, Capture, InsideTest, SpanTest
from ruledsl.syntax import tree

_WORK_AFTER_A_LIMIT = 1_000  # parts of a rule that are still checked once the ruleset is sure to be refused


class PatternScope(NamedTuple):
    """Where a pattern was written: the `define`s that led there, and what their parameters stand for."""

    defines: tuple[tree.Define, ...]
    arguments: dict[str, tuple[tree.Pattern, PatternScope] | None]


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
        self._deepest = 0
        self._work = 0
        self._indexes: dict[str, int] = {}
        self._named: list[int] = []  # each capture met so far, in order
        self._no_captures: Location | None = None

    def compile(self, pattern: tree.Pattern) -> Term:
        return self._term(pattern, PatternScope((), {}))

    def check_define(self, define: tree.Define) -> None:
        context = self._context
        self._term(define.pattern, PatternScope((define,), {parameter.text: None for parameter in define.parameters}))
        context.state_count += self._work // 3
        if context.state_count > context.limits.total_states and "limit" not in self._report.codes:
            raise context.exceed(
                "total_states", "the patterns up to here need more states than", self._at, "remove some"
            )

    def index_of(self, name: str) -> int:
        return self._indexes[name]

    def _term(self, node: tree.Pattern, scope: PatternScope) -> Term:
        term = self._resolve(node, scope)
        self._work += 1
        if self._work > _WORK_AFTER_A_LIMIT and "limit" in self._report.codes:
            raise TooLargeError
        if max(term.size, self._work // 3) > self._context.limits.rule_states:
            advice = "use `*` or `+` for long repeats, and a gazetteer for many literals"
            raise self._context.exceed("rule_states", "this needs more states than", self._at, advice)
        return term

    def _nested(self, node: tree.Pattern, scope: PatternScope) -> Term:
        self._depth += 1
        self._reach(self._depth, node.at)
        term = self._term(node, scope)
        self._depth -= 1
        return term

    def _reach(self, depth: int, at: Location) -> None:
        self._deepest = max(self._deepest, depth)
        self._context.check_depth(depth, at)

    def _resolve(self, node: tree.Pattern, scope: PatternScope) -> Term:
        match node:
            case tree.Literal():
                return self._atoms.literal(node)
            case tree.Record() if self._is_bare_word(node, scope):
                return self._sequence([node], scope)
            case tree.Record():
                return self._reference(node, scope)
            case tree.Sequence():
                return self._sequence(node.items, scope)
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

    def _is_bare_word(self, node: tree.Pattern, scope: PatternScope) -> bool:
        return (
            isinstance(node, tree.Record)
            and node.name.text not in scope.arguments
            and is_bare_word(node, self._context)
        )

    def _sequence(self, items: list[tree.Pattern], scope: PatternScope) -> Term:
        parts: list[Term] = []
        for is_bare, group in groupby(items, lambda item: self._is_bare_word(item, scope)):
            run = list(group)
            if is_bare:
                start, end = len(parts), len(parts) + len(run)
                before, after = items[start - 1] if start else None, items[end] if end < len(items) else None
                report_bare_words(run, before, after, self._context)
            parts += [ANY_TOKEN if is_bare else self._term(item, scope) for item in run]
        return terms.chain(parts)

    def _reference(self, node: tree.Record, scope: PatternScope) -> Term:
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
        self._work += term.size * len(node.fields)
        return self._atoms.with_fields(term, node) if node.fields else term

    def _expand(self, define: tree.Define, name: tree.Name, arguments: list[tree.Pattern], scope: PatternScope) -> Term:
        if any(define is outer for outer in scope.defines):
            cycle = scope.defines[[outer is define for outer in scope.defines].index(True) :]
            first = min(range(len(cycle)), key=lambda index: cycle[index].name.text)
            route = " -> ".join(each.name.text for each in (*cycle[first:], *cycle[: first + 1]))
            help = 'use a repeat such as `a ("," a)*`, or one phase for each level'
            others = [Label(each.at, "and this is part of the loop") for each in cycle[:4] if each is not cycle[first]]
            message = f"a `define` cannot use itself: {route}"
            self._report.error("recursive-define", message, cycle[first].at, help, *others)
            return ANY_TOKEN
        if len(arguments) != len(define.parameters):
            parameters = ", ".join(parameter.text for parameter in define.parameters)
            help = f"write `{name.text}<{parameters}>`" if parameters else f"write `{name.text}` alone"
            count = len(define.parameters)
            message = f"`{name.text}` takes {count} pattern{'s' * (count != 1)} in angle brackets, not {len(arguments)}"
            self._report.error("wrong-arity", message, name.at, help, Label(define.at, "defined here"))
            return ANY_TOKEN
        pairs = zip(define.parameters, arguments, strict=True)
        inner = PatternScope((*scope.defines, define), {p.text: (a, scope) for p, a in pairs})
        return self._nested(define.pattern, inner) if arguments else self._shared(define, name, inner)

    def _shared(self, define: tree.Define, name: tree.Name, scope: PatternScope) -> Term:
        """A `define` with no parameters or captures means the same everywhere, so it is expanded once."""
        expansions, key = self._context.expansions, (define.at, self._any_stage)
        if key in expansions:
            term, depth = expansions[key]
            self._reach(self._depth + depth, name.at)
            return term
        deepest, self._deepest, captures = self._deepest, self._depth, len(self._named)
        term = self._nested(define.pattern, scope)
        if len(self._named) == captures:
            expansions[key] = term, self._deepest - self._depth
        self._deepest = max(self._deepest, deepest)
        return term

    def _capture(self, node: tree.Capture, scope: PatternScope) -> Term:
        name = node.name.text
        if self._no_captures:
            help = f"remove `{name}:`, or match that part in the rule itself"
            why = Label(self._no_captures, "this only tests, and takes nothing")
            self._report.error(
                "capture-in-test", "nothing can be captured under `!` or in a context", node.name.at, help, why
            )
        if name not in self.captured:
            self.captured[name] = []
            self._indexes[name] = len(self.captures)
            self.captures.append(Capture(name))
        item = self._term(node.item, scope)
        self.captured[name].append(item)
        self._named.append(self.index_of(name))
        return terms.capturing(self._named[-1], item)

    def _uncaptured(self, node: tree.Pattern, scope: PatternScope, reason: Location) -> Term:
        outer, self._no_captures = self._no_captures, reason
        term = self._nested(node, scope)
        self._no_captures = outer
        return term

    def _repeat(self, node: tree.Repeat, scope: PatternScope) -> Term:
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

    def _gap(self, node: tree.Gap, scope: PatternScope) -> Term:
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
            help = "make it take at least one token"
            if isinstance(item, terms.Position):
                help += f"; to go up to that point, write `((not followed by {node.at.text}) Token)*`"
            self._report.error("empty-negation", message, node.at, help)
        return terms.chain([terms.look(item, "ahead", True), ANY_TOKEN])

    def _in_context(self, node: tree.Context, scope: PatternScope) -> Term:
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
