"""Says what a name is, in plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ruledsl.diagnostics import Location
from ruledsl.editing.help import ATTRIBUTES, FUNCTIONS, WORDS
from ruledsl.editing.index import Index, Occurrence, descendants, index_of
from ruledsl.editing.meanings import captures_of
from ruledsl.editing.navigation import occurrence_at
from ruledsl.editing.passages import extent
from ruledsl.session import Build
from ruledsl.syntax import tree

_SAMPLES = 8
_MOST_LINES = 24
_WIDEST = 200


class Hover(NamedTuple):
    start: int
    end: int
    title: str
    lines: list[str]


def hover(build: Build, name: str, offset: int) -> Hover | None:
    found = occurrence_at(build, name, offset)
    said = _describe(index_of(build), found) if found else []
    if not found or not said:
        return None
    title, *lines = [line if len(line) <= _WIDEST else line[:_WIDEST] + "…" for line in said]
    return Hover(found.at.start, found.at.end, title, lines[:_MOST_LINES] + ["…"] * (len(lines) > _MOST_LINES))


def size_of(index: Index, declared: tree.Node) -> str:
    """Of a list. It is not known while a file of rules cannot be read."""
    if declared.at not in index.lists:
        return ""
    count = sum(len(listing.texts) for listing in index.lists[declared.at].listings)
    return f"{count:,} {'entry' if count == 1 else 'entries'}"


def slot_type(slot: tree.Slot) -> str:
    if isinstance(slot.type, tree.Name):
        kind = slot.type.text
    else:
        kind = "one of " + ", ".join(choice.at.text for choice in descendants(slot.type))
    default = f" default {slot.default.at.text}" if slot.default else ""
    return "many " * slot.is_many + kind + " required" * slot.is_required + default


def _describe(index: Index, found: Occurrence) -> list[str]:
    """The title, and then the lines."""
    (kind, name, owner), node = found.symbol, found.node
    if kind == "type":
        return _type(index, found)
    if kind == "choice" and isinstance(node, tree.Slot):
        return [f"value {name}", f"{node.name.text}: {slot_type(node)}"]
    if node:
        return _declared(index, node, owner) + ([] if kind == "capture" else _comment_above(node.at))
    if kind == "relation" and (heads := index.relations.get(name)):
        shape = next((" ".join(head.at.text.split()) for head in heads if isinstance(head, tree.Call)), name)
        places = [f"{head.at.source.name}:{head.at.line}" for head in heads]
        return [f"relation {shape}", *_listed("Asserted at", places), *_comment_above(heads[0].at)]
    if kind == "file" and name in index.sources:
        source = index.sources[name]
        opening = source.text[: _WIDEST * _SAMPLES].rstrip().split("\n")[:_SAMPLES]
        return [f"file {name}", *opening]
    if kind == "feature":
        if isinstance(owner, str) and name in index.features(owner, found.at.source):
            fields = [field for maker in index.makers.get(owner, []) for field in maker.record.fields]
            values = [
                each.value.at.text for each in fields if isinstance(each, tree.FieldTest) and each.name.text == name
            ]
            return [f"feature {name} of {owner}", *_listed("Set to", values)]
        return [f"feature {name}", ATTRIBUTES[name]] if name in ATTRIBUTES else []
    if kind == "built-in function":
        return list(FUNCTIONS.get(name, ()))
    if kind == "built-in":
        return [name, WORDS[name]] if name in WORDS else []
    return [f"{kind} {name}"] if kind in ("variable", "parameter") else []


def _declared(index: Index, node: tree.Node, owner: object) -> list[str]:
    match node:
        case tree.Gazetteer():
            return _list(index, node)
        case tree.Define():
            parameters = f"<{', '.join(each.text for each in node.parameters)}>" if node.parameters else ""
            changes = [each for each in index.statements if isinstance(each, tree.ExtendDefine)]
            added = [each.at for each in changes if index.symbols.find(each.name) is node]
            return [f"define {node.name.text}{parameters}", *(line for at in (node.at, *added) for line in _text(at))]
        case tree.Template():
            return [f"template {node.name.text}", *(f"{slot.name.text}: {slot_type(slot)}" for slot in node.slots)]
        case tree.Slot() if isinstance(owner, Location):
            return [f"slot {node.name.text} of {owner.text}", f"{node.name.text}: {slot_type(node)}"]
        case tree.Function():
            parameters = ", ".join(each.text for each in node.parameters)
            return [f"function {node.name.text}({parameters})", "The embedding program supplies it."]
        case tree.Phase():
            mode, scope = node.mode.text if node.mode else "longest", node.scope.text if node.scope else "sentence"
            title = f"{type(node).__name__.lower()} {node.name.text} {mode} within {scope}"
            return [title, *_listed("Rules:", (rule.name.text for rule in node.rules))]
        case tree.Rule() if isinstance(owner, Location):
            return [f"rule {owner.text}.{node.name.text}", *_text(node.at)]
        case tree.Capture():
            holdings = captures_of(index).holdings([node])
            features = sorted({name for each in holdings for name in index.features(each, node.at.source)})
            return [f"capture {node.name.text}", " ".join(node.at.text.split()), *_listed("Features:", features)]
    return []


def _list(index: Index, declared: tree.Gazetteer) -> list[str]:
    name = declared.name.text
    title = " ".join(["gazetteer", name, *(option.at.text for option in declared.matching)])
    listings = index.lists[declared.at].listings[::-1] if declared.at in index.lists else []
    samples = [f'"{text}"' for text in islice((text for each in listings for text in each.texts), _SAMPLES + 1)]
    shown = ", ".join(samples[:_SAMPLES] + ["…"] * (len(samples) > _SAMPLES))
    size = [": ".join(filter(None, [size_of(index, declared), shown]))] if listings else []
    growers = (f"{maker.phase.name.text}.{maker.rule.name.text}" for maker in index.makers.get(name, []))
    return [
        title,
        *size,
        *_listed("Features:", sorted(index.features(name, declared.at.source))),
        *_listed("From", (each.source.name for each in listings)),
        *_listed("Added to by", growers),
    ]


def _type(index: Index, found: Occurrence) -> list[str]:
    name = found.symbol.name
    if name not in index.types:
        return []
    makers = index.makers.get(name, [])
    return [
        f"annotation type {name}",
        *(["The caller supplies it.", *_comment_above(found.node.at)] if found.node else []),
        *_listed("Made by", (f"{maker.phase.name.text}.{maker.rule.name.text}" for maker in makers)),
        *_listed("Features:", sorted(index.features(name, found.at.source))),
    ]


def _listed(lead: str, names: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _SAMPLES:,} more" if len(distinct) > _SAMPLES + 4 else ""
    return [f"{lead} {', '.join(distinct[:_SAMPLES] if more else distinct)}{more}"] if distinct else []


def _text(name: Location) -> list[str]:
    """The statement or rule with this name, as it is written."""
    whole = extent(name)
    indent = " " * (name.source.line_and_column(whole.start)[1] - 1)
    return textwrap.dedent(indent + whole.text).split("\n")


def _comment_above(at: Location) -> list[str]:
    """Unless the line belongs to something else, as it does for a slot on its template's line."""
    line, column = at.source.line_and_column(at.start)
    comments: list[str] = []
    if "{" not in at.source.line(line)[: column - 1]:
        while (line := line - 1) and (text := at.source.line(line).strip()).startswith("#"):
            comments.append(text.lstrip("#").strip())
    return comments[::-1]
