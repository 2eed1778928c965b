"""Runs every lint over a ruleset that has compiled."""

from __future__ import annotations

from functools import partial

from ruledsl.compiler.automata import with_choices_apart
from ruledsl.compiler.context import Context
from ruledsl.compiler.lint.competition import check_competition
from ruledsl.compiler.lint.dead_rules import DeadRules
from ruledsl.compiler.lint.token_regexes import token_matches
from ruledsl.compiler.lint.unused import check_unused
from ruledsl.compiler.memo import recalled
from ruledsl.compiler.symbols import Symbols
from ruledsl.diagnostics import Report
from ruledsl.program.phases import Phase, RegexTest
from ruledsl.program.program import Program
from ruledsl.syntax import tree
from ruledsl.text.phrases import PhraseTrie

_TOKEN_ENDS = "white space and punctuation end a token, and a letter ends a number"


def lint(program: Program, trie: PhraseTrie, context: Context, own_files: set[str]) -> None:
    report, symbols = context.report, context.symbols
    check_unused(symbols, own_files, report)
    dead_rules = DeadRules(program, trie, context.lexicon, report)
    compiled = {(stage.place.file, stage.name): stage for stage in program.stages if isinstance(stage, Phase)}
    for declared in symbols.all_of(tree.Phase):
        is_own = any(each.at.source.name in own_files for each in (declared, *declared.rules))
        if is_own and (phase := compiled.get((declared.at.source.name, declared.full_name))):
            written = [rule for rule in declared.rules if rule.at not in symbols.disabled]
            # Rivals need no second look while the phase and the lists are the same, and nothing was found.
            owned = [each.at.source.name in own_files for each in (declared, *written)]
            inputs = (phase, declared.mode is None, owned, trie, program.gazetteers)
            memo, name = context.store.memo, (phase.place.file, phase.name)
            apart = recalled(memo, ("choices", *name), phase, partial(with_choices_apart, phase))
            check = partial(_check_rivals, apart, declared, written, own_files, dead_rules, report)
            recalled(memo, ("rivals", *name), inputs, check, report)
            for rule in written:
                if rule.at.source.name in own_files:
                    _check_skip(rule, phase, report)
    _check_token_regexes(program, symbols, own_files, report)


def _check_rivals(
    phase: Phase, declared: tree.Phase, written: list[tree.Rule], own_files: set[str], dead: DeadRules, report: Report
) -> bool:
    dead.check(phase, written, own_files)
    if declared.at.source.name in own_files:
        check_competition(phase, declared, written, report)
    return True


def _check_skip(rule: tree.Rule, phase: Phase, report: Report) -> None:
    skip = next((action for action in rule.actions if isinstance(action, tree.Skip)), None)
    if skip and len(rule.actions) > 1:
        help = "remove `skip`: a rule that wins keeps others off its tokens anyway"
        report.warning("useless-skip", "`skip` does nothing beside another action", skip.at, help)
    elif skip and phase.mode in ("each", "all"):
        message = f"`skip` does nothing in an `{phase.mode}` phase, where rules do not compete"
        help = "make the phase `longest` or `first`, or rule the text out with `(not followed by ...)` or `where`"
        report.warning("useless-skip", message, skip.at, help)


def _check_token_regexes(program: Program, symbols: Symbols, own_files: set[str], report: Report) -> None:
    tests = (test for stage in program.stages if isinstance(stage, Phase) for test in stage.tests)
    patterns = {test.pattern for test in tests if isinstance(test, RegexTest)}
    dead = {pattern for pattern in patterns if (matches := token_matches(pattern)) and not matches.samples}
    if not dead:
        return
    pending = [rule.pattern for phase in symbols.all_of(tree.Phase) for rule in phase.rules]
    pending += [define.pattern for define in symbols.all_of(tree.Define)]
    while pending:
        match pending.pop():
            case tree.Regex(at, pattern, False) if pattern in dead and at.source.name in own_files:
                fix = f"text {at.text}"
                help = f"{_TOKEN_ENDS}; to match across them, write `{fix}`"
                report.warning("dead-regex", "no single token can match this regex", at, help, fix=fix)
            case tree.Sequence(items=parts) | tree.Alternatives(items=parts) | tree.Application(arguments=parts):
                pending += parts
            case tree.Group() | tree.Context() | tree.Negation() | tree.Repeat() | tree.Capture() | tree.Gap() as node:
                pending.append(node.item)
