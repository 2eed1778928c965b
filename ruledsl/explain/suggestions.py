"""The names that "why not?" can be asked about."""

from __future__ import annotations

from typing import Literal, get_args

import msgspec

from ruledsl.explain.why_not import all_targets
from ruledsl.explain.written import Written
from ruledsl.program.program import Program

Kind = Literal["template", "type", "coref", "relation", "slot", "rule", "hidden"]


class Suggestion(msgspec.Struct):
    name: str
    kind: Kind
    is_own: bool  # made or written in the project's files, and not only in those that they use by name


def suggestions(program: Program, written: Written, own_files: set[str]) -> list[Suggestion]:
    """The project's own come first, and what results show comes before the means to it."""
    kinds: dict[str, Kind] = {each.name: "template" for each in program.templates}
    kinds |= {each.name: "type" for each in program.types if not each.is_hidden}
    kinds["coref"] = "coref"
    kinds |= {each.name: "relation" for each in program.relations if not each.is_hidden}
    kinds |= {f"{each.name}.{slot.name}": "slot" for each in program.templates for slot in each.slots}
    hidden = {each.name for group in (program.types, program.relations) for each in group if each.is_hidden}
    found: dict[str, Suggestion] = {}
    for target in all_targets(program, written):
        for name in target.names:
            kind = kinds.get(name) or ("hidden" if name in hidden else "rule")
            suggestion = found.setdefault(name, Suggestion(name, kind, False))
            suggestion.is_own |= target.node.at.source.name in own_files
    found.pop("entities", None)  # another name for `coref`
    order = get_args(Kind)
    return sorted(
        found.values(), key=lambda each: (each.kind in order[4:], not each.is_own, order.index(each.kind), each.name)
    )
