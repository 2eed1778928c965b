"""Checks a phase: its tests, its rules, and that its automata fit them."""

from __future__ import annotations

from ruledsl.program import phases
from ruledsl.program.checks.automata import check_automaton, check_rule_starts
from ruledsl.program.checks.expressions import Checker, need, need_indexes
from ruledsl.program.expressions import NewTemplate
from ruledsl.program.phases import Phase, Rule, Test
from ruledsl.program.regexes import regex_fault

_THE_TESTED_SPAN = (None,)  # the only variable of a feature test


def check_phase(phase: Phase, checker: Checker) -> None:
    if isinstance(phase.scope, int):
        need_indexes([phase.scope], checker.program.types, "type")
    need_indexes(phase.gates, checker.program.types, "type")
    for test in phase.tests:
        if not isinstance(test, phases.LiteralTest):
            _check_test(test, checker, 0)
    for rule in phase.rules:
        _check_rule(rule, checker)
    need(len(phase.needs.by_rule) == len(phase.rules), "the needs do not fit the rules")
    need_indexes([each for needs in phase.needs.by_rule for each in needs], phase.needs.tests, "need")
    choices = [test.tests for test in phase.tests if isinstance(test, phases.AnyTest)]
    need_indexes([test for tests in (*phase.needs.tests, *choices) for test in tests], phase.tests, "test")
    is_simple = [isinstance(phase.tests[test], phases.SIMPLE_TOKEN_TESTS) for tests in choices for test in tests]
    need(all(choices) and all(is_simple), "a choice is not one of token tests")
    need(phase.automata, "there is no automaton")
    *contexts, main = phase.automata
    marks = {n for n, test in enumerate(phase.tests) if isinstance(test, phases.ContextTest)} if contexts else set()
    for automaton in contexts:
        check_automaton(automaton, phase.tests, checker)
        need(marks.issuperset(automaton.outputs), "an automaton marks something that is not a context")
    need(not main.is_reversed, "the rules' automaton reads backwards")
    need(main.outputs == list(range(len(phase.rules))), "the automaton does not fit the rules")
    check_rule_starts(main, check_automaton(main, phase.tests, checker), phase.rules)


def _check_test(test: Test, checker: Checker, depth: int) -> None:
    checker.check_depth(depth)
    if isinstance(test, phases.RegexTest | phases.TextTest):
        fault = regex_fault(test.pattern, checker.limits)
        need(fault is None, f"a regex is faulty ({fault and fault[0]})")
    elif isinstance(test, phases.InsideTest):
        _check_test(test.container, checker, depth)
    elif isinstance(test, phases.ShapeTest | phases.SpanTest):
        for condition in test.conditions:
            checker.expression(condition, _THE_TESTED_SPAN, False, depth)
    if isinstance(test, phases.SpanTest):
        program = checker.program
        need_indexes([test.source], program.gazetteers if test.is_list else program.types, "list or type")
        for inner, _ in test.contents:
            _check_test(inner, checker, depth + 2)  # the engine takes twice the stack for these


def _check_rule(rule: Rule, checker: Checker) -> None:
    captures, program = rule.captures, checker.program
    named = [member for capture in captures for member in capture.members]
    values = list(rule.conditions)
    for action in rule.actions:
        match action:
            case phases.Annotate():
                need_indexes([action.type], program.types, "type")
                named += [] if action.capture is None else [action.capture]
                values += [] if action.place is None else [action.place]
                values += [value for _, value in action.features]
            case NewTemplate():
                checker.template(action, captures, True)
            case phases.AssertFact():
                checker.fact(action, captures, True)
            case phases.AddEntry():
                need_indexes([action.list_id], program.gazetteers, "list")
                values += [action.value, *[value for _, value in action.features]]
            case phases.Link():
                named.append(action.mention)
                values.append(action.target)
            case phases.Remove():
                named.append(action.capture)
    need_indexes(named, captures, "capture")
    for value in values:
        checker.expression(value, captures, True)
