"""Turns a way through a dead rule into words: a text where one is sure to match, else an outline."""

from __future__ import annotations

import json
import re
from functools import cached_property

from ruledsl.compiler.lint.shadowing import Path
from ruledsl.compiler.symbols import SHAPES
from ruledsl.program import phases
from ruledsl.program.phases import LiteralTest, Phase, RegexTest, ShapeTest, SpanTest, Test, TextTest
from ruledsl.program.program import Program
from ruledsl.text.finding import EntryFinder
from ruledsl.text.folding import caseless
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import PhraseTrie
from ruledsl.text.sentences import SentenceSplitter
from ruledsl.text.tokenizer import Tokens, tokenize

_SHAPE_NAMES = {shape: name for name, shape in SHAPES.items()}
# The spaces to take out from between tokens: as people write, none, and those at which a sentence could end.
_SPACINGS = (r" (?=[.,;:!?)%]|'s\b|-)|(?<=[($-]) ", r"(?!)", r"(?<=[.!?]) ")
_MOST_STEPS = 300_000  # for all of a ruleset's examples


class Examples:
    def __init__(self, program: Program, trie: PhraseTrie, words: Lexicon, closed_lists: set[int]) -> None:
        self._program = program
        self._trie = trie
        self._finder = EntryFinder(trie)
        self._words = words
        self._closed_lists = closed_lists
        self._steps = 0

    def text(self, phase: Phase, rule: int, way: list[Path]) -> tuple[str, list[str]] | None:
        """One sentence that the rule is sure to match whole, and its tokens."""
        is_sure = all(step.tokens and None not in step.tokens and _is_plain(_test_of(phase, step)) for step in way)
        if not way or not is_sure or phase.rules[rule].conditions or isinstance(phase.scope, int):
            return None
        wanted = [token for step in way for token in step.tokens if token]
        for spacing in _SPACINGS:
            text = re.sub(spacing, "", " ".join(wanted))
            tokens = tokenize(text, self._words)
            is_as_wanted = [tokens.spelling(n) for n in range(tokens.count)] == wanted
            if is_as_wanted and len(self._splitter.split(tokens, self._finder.find(tokens))) == 2:
                return text, wanted
        return None

    def outline(self, phase: Phase, way: list[Path]) -> str:
        """As a pattern would spell it."""
        return " ".join(self._spelling(_test_of(phase, step)) for step in way if step.tokens)

    def may_go_elsewhere(self, phase: Phase, winner: int, text: str) -> bool:
        """Whether a rule before `winner` could take the text, if all that cannot be known here went its way."""
        if self._steps > _MOST_STEPS:
            return winner > 0
        automaton, tokens = phase.automata[-1], tokenize(text, self._words)
        pending = [(start, 0) for start in automaton.starts[:winner]]
        seen: set[tuple[int, int]] = set()
        while pending:
            node, position = place = pending.pop()
            self._steps += 1
            if self._steps > _MOST_STEPS:
                return True
            if place in seen:
                continue
            seen.add(place)
            kind, argument, then = automaton.kinds[node], automaton.arguments[node], automaton.successors[node]
            if kind == phases.ACCEPT:
                if phase.mode == "first" or position == tokens.count:
                    return True
            elif kind in (phases.TOKEN, phases.EDGE):
                last = min(position + 1, tokens.count) if kind == phases.TOKEN else tokens.count
                ends = range(position + 1, last + 1)
                pending += [(then, end) for end in ends if self._may_pass(phase.tests[argument], tokens, position, end)]
            else:
                pending += [(then, position), *[(argument, position)] * (kind == phases.SPLIT)]
        return False

    def _may_pass(self, test: Test, tokens: Tokens, first: int, last: int) -> bool:
        if isinstance(test, LiteralTest):
            is_same_word = caseless(test.spelling) == tokens.key(first)
            return is_same_word and self._words.fits_case(tokens.words[first], test.spelling, test.case)
        if isinstance(test, SpanTest) and test.is_list and test.source in self._closed_lists:
            return self._trie.holds(tokens, first, last, test.source)
        return not isinstance(test, ShapeTest) or tokens.has_shape(first, test.shape)

    @cached_property
    def _splitter(self) -> SentenceSplitter:
        return SentenceSplitter(self._program.sentence_words)

    def _spelling(self, test: Test) -> str:
        if isinstance(test, SpanTest):
            return (self._program.gazetteers if test.is_list else self._program.types)[test.source].name
        if isinstance(test, RegexTest | TextTest):
            return f"{'text ' * isinstance(test, TextTest)}/{test.pattern}/"
        if isinstance(test, ShapeTest):
            return _SHAPE_NAMES[test.shape]
        assert isinstance(test, LiteralTest)
        return quoted(test.spelling)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _test_of(phase: Phase, step: Path) -> Test:
    return phase.tests[phase.automata[-1].arguments[step.node]]


def _is_plain(test: Test) -> bool:
    return not isinstance(test, SpanTest) or not (test.conditions or test.contents)
