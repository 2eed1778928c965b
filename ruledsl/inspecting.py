"""Questions about a compiled program that several tools ask."""

import msgspec

from ruledsl.program.expressions import Metadata
from ruledsl.program.phases import Link, Phase
from ruledsl.program.program import Coref, Program


def can_link(program: Program) -> bool:
    """Whether it may join mentions into entities."""
    rules = (rule for stage in program.stages if isinstance(stage, Phase) for rule in stage.rules)
    has_links = any(isinstance(action, Link) for rule in rules for action in rule.actions)
    return has_links or any(isinstance(stage, Coref) for stage in program.stages)


def metadata_names(program: Program) -> list[str]:
    """The NAME of each `document.NAME` that the rules read."""
    names = set()
    pending: list[object] = [program.stages]
    while pending:
        node = pending.pop()
        if isinstance(node, Metadata):
            names.add(node.name)
        elif isinstance(node, msgspec.Struct):
            pending += msgspec.structs.astuple(node)
        elif isinstance(node, dict):
            pending += node.values()
        elif isinstance(node, list | tuple):
            pending += node
    return sorted(names - {"id"})
