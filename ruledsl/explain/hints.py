"""Looks at the place where a part of a pattern failed, for what its author most likely overlooked."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.compiler import terms
from ruledsl.diagnostics import listing, nearest
from ruledsl.engine.match.spans import ReadyTest, SpanTester
from ruledsl.engine.values import Span
from ruledsl.explain.probe import Part
from ruledsl.explain.wording import Wording, quoted
from ruledsl.explain.written import Written
from ruledsl.program.layout import Layout
from ruledsl.program.phases import Annotate, InsideTest, Phase, RegexTest, ShapeTest, SpanTest, Test
from ruledsl.syntax import tree
from ruledsl.text.folding import join_key
from ruledsl.text.inflection import other_forms
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

_LONGEST_ENTRY = 6  # tokens, of those that are compared with the text
_MOST_MAKERS = 4


class Hints:
    def __init__(self, words: Wording, written: Written, stage: int) -> None:
        self._words = words
        self._document = words.document
        self._written = written
        self._stage = stage
        self._tester = SpanTester(words.evaluator)

    def about(self, part: Part, position: int, scope_last: int, is_suspect: bool) -> Iterator[str]:
        """Of a part that is only one choice of many, nothing is said unless something comes close to it."""
        if isinstance(part.node, tree.Literal):
            yield from self._literal(part.node, position, scope_last)
        for test in _tests_in(part.term):
            if isinstance(test, SpanTest):
                yield from self._span(test, position, scope_last, is_suspect)
            elif isinstance(test, InsideTest):
                around = [each for each in self._all_of(test.container) if each.first <= position < each.last]
                yield from (f"it lies in {self._named(each, test.container)}" for each in around)
            elif isinstance(test, ShapeTest) and self._document.tokens.has_shape(position, test.shape):
                yield from self._failed_tests(self._document.span(position, position + 1), test)
            elif isinstance(test, RegexTest) and self._is_glued(position + 1):
                pieces = (
                    f"{self._words.tokens(position, position + 1)} and {self._words.tokens(position + 1, position + 2)}"
                )
                yield f"a regex tests one token, and {pieces} are two; `text /.../` reads across tokens"

    def annotations_at(self, position: int) -> list[str]:
        return [self._words.annotation(span) for span in self._document.annotations if span.first == position]

    def _is_glued(self, position: int) -> bool:
        tokens = self._document.tokens
        return position < tokens.count and tokens.starts[position] == tokens.ends[position - 1]

    def _literal(self, literal: tree.Literal, position: int, scope_last: int) -> Iterator[str]:
        wanted, tokens = tokenize(literal.text, Lexicon()), self._document.tokens
        for offset in range(min(wanted.count, tokens.count - position)):
            key, found = wanted.key(offset), tokens.key(position + offset)
            if key == found:
                continue
            shown = self._words.tokens(position + offset, position + offset + 1)
            if key.isalpha() and key[0] == found[0] and found in other_forms(key):
                yield f"{shown} is a form of {quoted(key)}: `lemma {quoted(literal.text)}` matches every form"
            elif offset:
                fitting = self._words.tokens(position, position + offset)
                yield f"{fitting} fits, but then comes {shown}, not {quoted(key)}"
            elif nearest(found, [key], cutoff=0.8):
                yield f"{shown} is spelt nearly like {quoted(key)}"
            return
        if position + wanted.count <= scope_last:
            yield f"only the case differs: `anycase {quoted(literal.text)}` would match"
        elif position + wanted.count <= tokens.count:
            yield f"{quoted(literal.text)} is there, but runs past the end of the phase's scope"

    def _span(self, test: SpanTest, position: int, scope_last: int, is_suspect: bool) -> Iterator[str]:
        around = [each for each in self._all_of(test) if each.first <= position < each.last]
        here = [each for each in around if each.first == position]
        for span in here:
            if span.last > scope_last:
                yield f"{self._named(span, test)} is there, but runs past the end of the phase's scope"
            yield from self._failed_tests(span, test)
        if not here:
            yield from (f"{self._named(span, test)} begins before this point" for span in around)
            if test.is_list:
                absent = f"no entry of {self._written.context.name_of_source(test)} begins here"
                yield from list(self._near_entries(test.source, position)) or [absent] * is_suspect
            elif is_suspect:
                yield from self._makers(test.source)

    def _all_of(self, test: SpanTest) -> list[Span]:
        return self._tester.all_passing(ReadyTest(SpanTest(test.is_list, test.source)))

    def _named(self, span: Span, test: SpanTest | ShapeTest) -> str:
        if isinstance(test, SpanTest) and not test.is_list:
            return self._words.annotation(span)
        return self._words.tokens(span.first, span.last)

    def _failed_tests(self, span: Span, test: SpanTest | ShapeTest) -> Iterator[str]:
        for condition in test.conditions:
            if not self._words.evaluator.holds(condition, [span]):
                values = self._words.values_in(condition, [span], [""])
                actual = ", ".join(f"`{name}` is {value}" for name, value in values.items())
                yield f"{self._named(span, test)} fails a feature test: {actual}"
        for inner, is_wanted in test.contents if isinstance(test, SpanTest) else ():
            if not self._tester.passes(span, ReadyTest(SpanTest(False, 0, (), ((inner, is_wanted),)))):
                name = self._written.context.name_of_source(inner)
                yield f"{self._named(span, test)} contains {'no' if is_wanted else 'a'} matching `{name}`"

    def _near_entries(self, list_id: int, position: int) -> Iterator[str]:
        document, name = self._document, self._document.program.gazetteers[list_id].name
        entries = {join_key(entry.text): entry for entry in self._written.entries_of(list_id)}
        lasts = range(min(position + _LONGEST_ENTRY, document.tokens.count), position, -1)
        texts = [document.text_of(document.span(position, last)) for last in lasts]
        if text := next((text for text in texts if join_key(text) in entries), None):
            entry = entries[join_key(text)]
            place = f"{entry.file}:{entry.line}"
            yield f"{name} has {quoted(entry.text)} ({place}), but the text has {quoted(text)}: the case differs"
            return
        for text in reversed(texts if texts[-1].isalnum() else []):
            if near := nearest(join_key(text), entries, cutoff=0.8):
                entry = entries[near]
                place = f"{entry.file}:{entry.line}"
                yield f"{name} lacks {quoted(text)}; its nearest entry is {quoted(entry.text)} ({place})"
                return

    def _makers(self, type_id: int) -> Iterator[str]:
        program = self._document.program
        makers = [
            (index, f"{stage.name}.{rule.name}")
            for index, stage in enumerate(program.stages)
            if isinstance(stage, Phase)
            for rule in stage.rules
            if any(isinstance(action, Annotate) and action.type == type_id for action in rule.actions)
        ]
        name = program.types[type_id].name
        layouts = [(index, stage) for index, stage in enumerate(program.stages) if isinstance(stage, Layout)]
        makers += [(index, f"layout.{name}") for index, stage in layouts if type_id in stage.fields]
        if program.types[type_id].is_input:
            yield f"`{name}` is an input, and none was supplied here"
        if earlier := [rule for index, rule in makers if index < self._stage]:
            rules = listing(earlier) if len(earlier) <= _MOST_MAKERS else f"{len(earlier)} rules"
            yield f"`{name}` comes from {rules}: `--why-not {name}` asks why there is none"
        if later := [rule for index, rule in makers if index >= self._stage]:
            yield f"this phase cannot see the `{name}` of {listing(later[:_MOST_MAKERS])}, which is made too late"


def _tests_in(term: terms.Term) -> Iterator[Test]:
    """Those that could be passed where the term begins."""
    match term:
        case terms.Step() | terms.Position():
            yield term.test
        case terms.Either():
            for item in term.items:
                yield from _tests_in(item)
        case terms.Chain():
            yield from _tests_in(term.items[0])
        case terms.Look(direction="ahead", is_negated=False):
            yield from _tests_in(term.item)
