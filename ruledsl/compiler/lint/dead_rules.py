"""Warns of rules that can never win, with the rules that beat them and an example."""

from __future__ import annotations

from ruledsl.compiler.lint.examples import Examples, quoted
from ruledsl.compiler.lint.shadowing import Proof, Shadowing
from ruledsl.diagnostics import Label, Report, listing
from ruledsl.program.phases import AddEntry, Phase
from ruledsl.program.program import Coref, Program
from ruledsl.syntax import tree
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import PhraseTrie

_MOST_NAMED = 4


class DeadRules:
    def __init__(self, program: Program, trie: PhraseTrie, words: Lexicon, report: Report) -> None:
        self._trie = trie
        self._words = words
        self._report = report
        stages = [stage.anaphors if isinstance(stage, Coref) else stage for stage in program.stages]
        rules = (rule for stage in stages if isinstance(stage, Phase) for rule in stage.rules)
        added = {action.list_id for rule in rules for action in rule.actions if isinstance(action, AddEntry)}
        self._closed_lists = {n for n, each in enumerate(program.gazetteers) if not each.is_loose} - added
        self._examples = Examples(program, trie, words, self._closed_lists)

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
        if found := self._examples.text(phase, rule, proof.example):
            text, tokens = found
            if (winner := shadowing.winner_on(tokens, rule)) < rule:
                winners.add(winner)
                verb = "also matches" if self._examples.may_go_elsewhere(phase, winner, text) else "goes to"
                example = f"{quoted(text)} {verb} `{phase.rules[winner].name}`; "
        if not example and proof.example:
            example = f"it loses on text like {self._examples.outline(phase, proof.example)}; "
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
