"""Warns of rules that can never win, with the rules that beat them and an example."""

from __future__ import annotations

import json
import re
from functools import cached_property

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.compiler.lint.shadowing import Path, Proof, Shadowing
from ruledsl.compiler.symbols import SHAPES
from ruledsl.diagnostics import Label, Report, listing
from ruledsl.program.phases import AddEntry, Phase, RegexTest, ShapeTest, SpanTest, Test, TextTest
from ruledsl.program.program import Coref, Program
from ruledsl.syntax import tree
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import PhraseTrie
from ruledsl.text.sentences import SentenceSplitter
from ruledsl.text.tokenizer import tokenize

_MOST_NAMED = 4
_SHAPE_NAMES = {shape: name for name, shape in SHAPES.items()}
# The spaces to take out from between tokens: as people write, none, and those at which a sentence could end.
_SPACINGS = (r" (?=[.,;:!?)%]|'s\b|-)|(?<=[($-]) ", r"(?!)", r"(?<=[.!?]) ")


class DeadRules:
    def __init__(self, program: Program, trie: PhraseTrie, words: Lexicon, report: Report) -> None:
        self._program = program
        self._trie = trie
        self._words = words
        self._report = report
        stages = [stage.anaphors if isinstance(stage, Coref) else stage for stage in program.stages]
        rules = (rule for stage in stages if isinstance(stage, Phase) for rule in stage.rules)
        added = {action.list_id for rule in rules for action in rule.actions if isinstance(action, AddEntry)}
        self._closed_lists = {n for n, each in enumerate(program.gazetteers) if not each.is_loose} - added

    def check(self, phase: Phase, written: list[tree.Rule], own_files: set[str]) -> None:
        """A library's rule is left alone, since `extend phase` is the way to override it."""
        if phase.mode not in ("longest", "first") or not any(rule.at.source.name in own_files for rule in written[1:]):
            return
        shadowing = Shadowing(phase, self._trie, self._words, self._closed_lists)
        firsts: dict[object, int] = {}
        for index, (rule, start) in enumerate(zip(phase.rules, phase.automata[-1].starts, strict=True)):
            twin = firsts.setdefault((start, rule.conditions, tuple(each.members for each in rule.captures)), index)
            if index and written[index].at.source.name in own_files:
                proof = shadowing.proof(index) or (Proof({twin}, []) if twin < index else None)
                if proof:
                    self._warn(phase, written, index, proof, shadowing)

    def _warn(self, phase: Phase, written: list[tree.Rule], rule: int, proof: Proof, shadowing: Shadowing) -> None:
        winners, example = set(proof.winners), ""
        tokens = [token for step in proof.example for token in step.tokens if token is not None]
        if self._is_certain(phase, rule, proof.example) and (text := self._text_of(tokens)):
            winner = shadowing.winner_on(tokens, rule)
            if winner < rule:
                winners.add(winner)
                example = f"{json.dumps(text, ensure_ascii=False)} goes to `{phase.rules[winner].name}`; "
        if not example and proof.example:
            outline = " ".join(self._outline(phase, step) for step in proof.example if step.tokens)
            example = f"it loses on text like {outline}; "
        named = [written[winner] for winner in sorted(winners)[:_MOST_NAMED]]
        names = listing([each.name.text for each in named], "or") + " or another" * (len(winners) > len(named))
        how = "matches at the same place" if phase.mode == "first" else "matches the same text"
        self._report.warning(
            "dead-rule",
            f"rule `{written[rule].name.text}` can never win: {names} always {how}, and comes first",
            written[rule].at,
            f"{example}move this rule up, remove it, or make the phase `each` so that both fire",
            *[Label(each.at, "this wins instead") for each in named],
        )

    def _is_certain(self, phase: Phase, rule: int, example: list[Path]) -> bool:
        """Whether the rule is sure to match the example's tokens, given as a whole text."""
        return (
            bool(example)
            and not phase.rules[rule].conditions
            and isinstance(phase.scope, str)
            and all(step.tokens and None not in step.tokens and _is_plain(_test_of(phase, step)) for step in example)
        )

    def _text_of(self, wanted: list[str]) -> str | None:
        """One sentence that has these tokens."""
        for spacing in _SPACINGS:
            text = re.sub(spacing, "", " ".join(wanted))
            tokens = tokenize(text, self._words)
            if [tokens.spelling(n) for n in range(tokens.count)] == wanted:
                symbols = vec[i64]([self._trie.symbol_of(tokens.key(n)) for n in range(tokens.count)])
                if len(self._splitter.split(tokens, self._trie.find(tokens, symbols))) == 2:
                    return text
        return None

    @cached_property
    def _splitter(self) -> SentenceSplitter:
        words = self._program.sentence_words
        return SentenceSplitter(words.titles, words.abbreviations, words.labels, words.openers)

    def _outline(self, phase: Phase, step: Path) -> str:
        """The step as a pattern would spell it."""
        test = _test_of(phase, step)
        if isinstance(test, SpanTest):
            return (self._program.gazetteers if test.is_list else self._program.types)[test.source].name
        if isinstance(test, RegexTest | TextTest):
            return f"/{test.pattern}/"
        if isinstance(test, ShapeTest):
            return _SHAPE_NAMES[test.shape]
        return json.dumps(getattr(test, "spelling", ""), ensure_ascii=False)


def _test_of(phase: Phase, step: Path) -> Test:
    return phase.tests[phase.automata[-1].arguments[step.node]]


def _is_plain(test: Test) -> bool:
    return not isinstance(test, SpanTest) or not (test.conditions or test.contents)
