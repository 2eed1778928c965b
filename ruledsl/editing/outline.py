"""The declarations and stages of a file, with their rules, slots and clauses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ruledsl.diagnostics import Location
from ruledsl.editing.hover import slot_type
from ruledsl.editing.meanings import KINDS
from ruledsl.editing.passages import extent
from ruledsl.syntax import tree


class Heading(NamedTuple):
    name: str
    kind: str
    detail: str
    at: Location  # of the name
    whole: Location
    children: list[Heading]


def outline(statements: list[tree.Statement]) -> list[Heading]:
    return [heading for statement in statements for heading in _headings(statement) if heading.name.strip()]


def _headings(node: tree.Node, note: str = "") -> Iterator[Heading]:
    def heading(name: str, kind: str, detail: str = "", children: list[Heading] | None = None) -> Heading:
        whole = extent(node.at, of_item=False)
        whole = Location(whole.source, whole.start, max([whole.end, *(each.whole.end for each in children or [])]))
        return Heading(name, kind, " ".join(filter(None, [note, detail])), node.at, whole, children or [])

    match node:
        case tree.Private():
            yield from _headings(node.declaration, "private")
        case tree.Gazetteer() | tree.Define() | tree.Function():
            yield heading(node.name.text, KINDS[type(node)], KINDS[type(node)])
        case tree.ExtendList() | tree.ExtendDefine():
            yield heading(node.name.text, "list" if isinstance(node, tree.ExtendList) else "define", "extension")
        case tree.Template() | tree.ExtendTemplate():
            slots = [Heading(slot.name.text, "slot", slot_type(slot), slot.at, slot.at, []) for slot in node.slots]
            yield heading(node.name.text, "template", KINDS.get(type(node), "extension"), slots)
        case tree.Phase() | tree.ExtendPhase():
            rules = [Heading(rule.name.text, "rule", "", rule.at, extent(rule.at), []) for rule in node.rules]
            yield heading(node.name.text, "phase", KINDS.get(type(node), "extension"), rules)
        case tree.Input():
            yield from (Heading(name.text, "type", "input", name.at, name.at, []) for name in node.names)
        case tree.Facts():
            yield heading(node.name.text, "relation", "facts")
        case tree.Infer():
            yield heading("infer", "stage", "", [_clause(clause) for clause in node.clauses])
        case tree.Coref() | tree.ExtendCoref():
            yield heading("coref", "stage", ", ".join(name.text for name in node.types))
        case tree.Merge() | tree.Form():
            yield heading(f"{type(node).__name__.lower()} {node.name.text}", "stage")
        case tree.Test():
            yield heading(node.name, "test", "test")


def _clause(clause: tree.Clause) -> Heading:
    head = clause.head
    name = f"drop {head.target.text}" if isinstance(head, tree.Drop) else head.name.text
    at = head.at if isinstance(head, tree.Drop) else head.name.at
    return Heading(name, "relation" if isinstance(head, tree.Call) else "rule", "", at, extent(head.at), [])
