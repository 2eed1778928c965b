"""Warns of lists and `define`s that nothing uses."""

from __future__ import annotations

import re

from ruledsl.compiler.symbols import Symbols
from ruledsl.diagnostics import Report
from ruledsl.shipped import SHIPPED
from ruledsl.syntax import tree


def check_unused(symbols: Symbols, own_files: set[str], report: Report) -> None:
    """A file with no phase is a library: its public names are there for others to use."""
    phases = symbols.all_of(tree.Phase)
    with_rules = {phase.at.source for phase in phases if not phase.at.source.name.startswith(SHIPPED)}
    disabled = [rule for phase in phases for rule in phase.rules if rule.at in symbols.disabled]
    resting = {name for rule in disabled for name in _names_in(rule)}
    for declared in symbols.declared:
        at = declared.at
        if (
            isinstance(declared, tree.Gazetteer | tree.Define)
            and at not in symbols.used
            and at.source.name in own_files
            and (at.source in with_rules or at in symbols.private)
            and declared.name.text not in resting
        ):
            message, help = f"nothing uses `{declared.name.text}`", "use it in a rule, or remove it"
            if isinstance(declared, tree.Define):
                report.warning("unused-define", message, at, help)
            else:
                report.warning("unused-list", message, at, help)


def _names_in(rule: tree.Rule) -> list[str]:
    parts = [
        rule.pattern,
        *rule.conditions,
        *[each.entry if isinstance(each, tree.Add) else each for each in rule.actions],
    ]
    return [name for part in parts for name in re.findall(r"@?\w+", part.at.text)]
