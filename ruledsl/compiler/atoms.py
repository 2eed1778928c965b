"""Resolves the smallest parts of patterns: literals, regexes, shapes, lists, types and their feature tests."""

from __future__ import annotations

from typing import cast

from msgspec.structs import replace

from ruledsl.compiler import terms
from ruledsl.compiler.context import Context
from ruledsl.compiler.expressions import ExpressionCompiler
from ruledsl.compiler.list_options import Case, literal_options
from ruledsl.compiler.symbols import BUILT_IN_PATTERNS, SHAPES
from ruledsl.compiler.terms import Term
from ruledsl.diagnostics import Location
from ruledsl.program.expressions import Attribute, Expression, Variable
from ruledsl.program.phases import LiteralTest, RegexTest, ShapeTest, SpanTest, TextTest
from ruledsl.program.program import Gazetteer
from ruledsl.program.regexes import regex_fault
from ruledsl.syntax import tree
from ruledsl.text.lexicon import ANY_CASE, LOWER_WORD, TERMINATOR, TOKEN
from ruledsl.text.tokenizer import Tokens, tokenize
from ruledsl.text.variants import is_cased_like

ANY_TOKEN = terms.step(ShapeTest(TOKEN))


class Atoms:
    def __init__(self, context: Context, any_stage: bool) -> None:
        self._context = context
        self._report = context.report
        self._any_stage = any_stage

    def literal(self, node: tree.Literal) -> Term:
        tokens = tokenize(node.text, self._context.lexicon)
        if not tokens.count:
            help = "white space is never a token: remove this, or write `~` for no white space"
            self._report.error("empty-literal", "this literal has no tokens", node.at, help)
            return ANY_TOKEN
        options = literal_options(node, self._report)
        last = tokens.count - 1
        # A final stop is an abbreviation's in "Hr.", but the sentence's in "done.".
        is_abbreviation = last == 1 and tokens.has_shape(last, TERMINATOR) and not tokens.has_shape(0, LOWER_WORD)
        if is_abbreviation or any(tokens.has_shape(token, TERMINATOR) for token in range(last)):
            self._context.gazetteers.keep_in_one_sentence(node, options)
        return terms.chain([self._word(tokens, token, options) for token in range(tokens.count)])

    def _word(self, tokens: Tokens, token: int, options: Gazetteer) -> Term:
        case = cast(Case, tokens.lexicon.case_of(tokens.words[token], options.case))
        written = tokens.key(token) if case == ANY_CASE else tokens.spelling(token)
        if not options.is_lemma:
            return terms.step(LiteralTest(written, case))
        forms = self._context.gazetteers.other_forms(tokens.key(token))
        if case != ANY_CASE:
            forms = [spelling for form in forms for spelling in _cased_like(form, written)]
        return terms.either([terms.step(LiteralTest(spelling, case)) for spelling in (written, *forms)])

    def regex(self, node: tree.Regex) -> Term:
        if fault := regex_fault(node.pattern, self._context.limits):
            cause, offset = fault
            start = node.at.start + 1 + (offset or 0)
            at = node.at if offset is None else Location(node.at.source, start, start + 1)
            self._report.error(
                "bad-regex", f"this regex is faulty: {cause}", at, "it follows the syntax of Python's `regex` module"
            )
        return terms.step(TextTest(node.pattern) if node.is_raw_text else RegexTest(node.pattern))

    def shape(self, name: str) -> Term:
        return terms.step(ShapeTest(SHAPES[name]))

    def span_test(self, name: tree.Name) -> SpanTest | None:
        context = self._context
        if name.text.startswith("@"):
            source = context.gazetteers.require(name)
            if source is not None:
                context.features.note_set(name.text, context.gazetteers.features_added_to(source))
        elif name.text[0].islower() and not context.types.exists(name.text) and not context.symbols.is_declared(name):
            fix = f'"{name.text}"'
            help = f"to match the word, put it in quotes: `{fix}`"
            self._report.error(
                "unquoted-word", f"`{name.text}` is not a type, a `define` or a shape", name.at, help, fix=fix
            )
            return None
        else:
            known = () if context.types.is_available(name.text) else self._pattern_names(name)
            source = context.types.require(name, self._any_stage, known)
        return None if source is None else SpanTest(name.text.startswith("@"), source)

    def with_fields(self, term: Term, node: tree.Record, depth: int = 0) -> Term:
        """Add the record's feature tests to the term, or to each of its choices."""
        self._context.check_depth(depth, node.at)
        steps = terms.alternatives(term)
        tests = [
            each.test for each in steps if isinstance(each, terms.Step) and isinstance(each.test, ShapeTest | SpanTest)
        ]
        if len(tests) < len(steps):
            help = "put the tests on a type, list or shape inside it, or capture it and use `where`"
            self._report.error("wrong-kind", f"`{node.name.text}` is a pattern, which has no features", node.at, help)
            return term
        owners = [self._context.name_of_source(test) if isinstance(test, SpanTest) else "Token" for test in tests]
        conditions: list[Expression] = []
        contents: list[tuple[SpanTest, bool]] = []
        for field in node.fields:
            if not isinstance(field, tree.FieldContains):
                self._context.features.note_read(owners, field.name)
                subject = Attribute(Variable(0), field.name.text)
                conditions.append(ExpressionCompiler(self._context, self._any_stage).field_test(subject, field))
            elif any(isinstance(test, ShapeTest) for test in tests):
                self._report.error(
                    "wrong-kind",
                    "a single token contains nothing",
                    field.at,
                    "write `text in @List`, or test an annotation",
                )
            elif inner := self.span_test(field.inner.name):
                [tested] = terms.alternatives(self.with_fields(terms.step(inner), field.inner, depth + 1))
                assert isinstance(tested, terms.Step)
                assert isinstance(tested.test, SpanTest)
                contents.append((tested.test, not field.is_negated))
        tests = [replace(test, conditions=(*test.conditions, *conditions)) for test in tests]
        tests = [replace(t, contents=(*t.contents, *contents)) if isinstance(t, SpanTest) else t for t in tests]
        return terms.either([terms.step(test) for test in tests])

    def _pattern_names(self, name: tree.Name) -> tuple[str, ...]:
        return (*BUILT_IN_PATTERNS, *self._context.symbols.names(name.at.source, tree.Define, tree.Gazetteer))


def _cased_like(form: str, written: str) -> list[str]:
    spellings = [form, form.capitalize(), form.upper()]
    if form.startswith(written.lower()):
        spellings.append(written + form[len(written) :])
    return [spelling for spelling in dict.fromkeys(spellings) if is_cased_like(spelling, written)]
