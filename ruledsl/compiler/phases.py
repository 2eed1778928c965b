"""Compiles a phase."""

from __future__ import annotations

from contextlib import suppress
from typing import get_args

from ruledsl.compiler.automata import build_automata
from ruledsl.compiler.context import Context, TooLargeError, place_of
from ruledsl.compiler.modules import first_here
from ruledsl.compiler.needs import needs_of
from ruledsl.compiler.reuse import reusing
from ruledsl.compiler.rules import RuleCompiler
from ruledsl.compiler.terms import Term
from ruledsl.diagnostics import Location, listing
from ruledsl.program.phases import Mode, Phase, Rule, Unit
from ruledsl.syntax import tree

_MODES: dict[str, Mode] = {mode: mode for mode in get_args(Mode)}
_UNITS: dict[str, Unit] = {unit: unit for unit in get_args(Unit)}


def compile_phase(phase: tree.Phase, context: Context) -> Phase:
    return reusing(_compile_phase, phase, context)


def _compile_phase(phase: tree.Phase, context: Context) -> Phase:
    rules: list[Rule] = []
    patterns: list[Term] = []
    places: dict[str, Location] = {}
    for written in phase.rules:
        name = written.name.text
        if not context.symbols.is_disabled(written) and places.setdefault(name, written.at) is not written.at:
            message = f"phase `{phase.name.text}` has two rules named `{name}`"
            context.report.error("declared-twice", message, written.at, "rename one", first_here(places[name]))
        if not context.symbols.is_disabled(written) and context.state_count <= context.limits.total_states:
            with suppress(TooLargeError):
                rule, pattern = RuleCompiler(context, written).compile_rule()
                context.state_count += pattern.size
                if context.state_count > context.limits.total_states:
                    raise context.exceed(
                        "total_states",
                        "the rules up to here need more states than",
                        written.at,
                        "use gazetteers for many literals",
                    )
                rules.append(rule)
                patterns.append(pattern)
    mode, scope = _mode(phase, context), _scope(phase, context)
    gates = _gates(phase, context)
    patterns = [] if context.report.error_count else patterns
    tests, automata = build_automata(patterns)
    return Phase(
        phase.full_name, place_of(phase.at), mode, scope, gates, rules, tests, automata, needs_of(patterns, tests)
    )


def _gates(phase: tree.Phase, context: Context) -> list[int]:
    """A later `use` may name a type that is made only after the phase, which must then run everywhere."""
    gates = [context.types.require(gate, anywhere=number > 0) or 0 for number, gate in enumerate(phase.gates)]
    return sorted(set(gates)) if all(context.types.is_available(gate.text) for gate in phase.gates) else []


def _mode(phase: tree.Phase, context: Context) -> Mode:
    if phase.mode and phase.mode.text not in _MODES:
        message = f"there is no mode `{phase.mode.text}`"
        context.report.unknown("unknown-option", message, phase.mode.at, _MODES, f"write {listing(_MODES, 'or')}")
    return _MODES.get(phase.mode.text, "longest") if phase.mode else "longest"


def _scope(phase: tree.Phase, context: Context) -> Unit | int:
    if phase.scope is None:
        return "sentence"
    return _UNITS.get(phase.scope.text) or context.types.require(phase.scope, others=tuple(_UNITS)) or 0
