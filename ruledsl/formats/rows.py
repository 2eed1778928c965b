"""Results as typed tables. The columns depend on the program alone, so they are known before any document is read."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.formats.encoding import as_json
from ruledsl.program.program import Program, Slot, TemplateType
from ruledsl.results import Result

Row: TypeAlias = list[Any]
Kind: TypeAlias = Literal["text", "integer", "number", "mixed", "json"]

TABLES = ("templates", "annotations", "facts", "entities", "mentions", "documents")


class Column(NamedTuple):
    """Any value may be None. One that is `mixed` is any scalar, and `json` is the text of an object."""

    name: str
    kind: Kind
    is_list: bool = False


class Table(NamedTuple):
    """The first column is `document_id`, always as text. No two columns' names differ only in case."""

    name: str
    columns: list[Column]
    rows: Callable[[Result], list[Row]]


class Names:
    """Hands out names that differ in more than case, as SQL and Spark need."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}

    def claim(self, wanted: str) -> str:
        name, number = wanted, 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name.casefold())
        return name


def table_of(program: Program, name: str | None = None) -> Table:
    """One of `TABLES`, or a template's own table. With no name, the last thing that the rules make."""
    name = name or usual_table(program)
    if name == "templates":
        return _template_table(name, program.templates)
    if name == "facts":
        arity = max((relation.arity for relation in program.relations), default=0)
        arguments = [Column(f"arg{number}", "mixed") for number in range(1, arity + 1)]
        return Table(name, [_DOCUMENT, Column("relation", "text"), *arguments], partial(_fact_rows, arity))
    if name in _FIXED:
        return _FIXED[name]
    if declared := [template for template in program.templates if template.name == name]:
        return _template_table(name, declared)
    known = [*TABLES, *[template.name for template in program.templates]]
    raise UsageError(f"there is no table `{name}`; the tables are {', '.join(known)}")


def template_tables(program: Program) -> list[Table]:
    return [_template_table(template.name, [template]) for template in program.templates]


def usual_table(program: Program) -> str:
    if program.templates:
        return "templates"
    return "facts" if any(not relation.background for relation in program.relations) else "annotations"


class KeptTable:
    """A table with further columns, for the `text` or metadata of each row's document."""

    def __init__(self, table: Table, keep: Sequence[str]) -> None:
        self.name = table.name
        self.columns = list(table.columns)
        self._rows = table.rows
        self._keep = keep
        taken = {column.name.casefold() for column in table.columns}
        names = Names(taken)
        for name in keep:
            heading = names.claim(f"document_{name}" if name.casefold() in taken else name)
            self.columns.append(Column(heading, "text" if name == "text" else "mixed"))

    def rows(self, document: Document, result: Result) -> list[Row]:
        rows = self._rows(result)
        if not self._keep:
            return rows
        kept = [document.text if name == "text" else _scalar(document.metadata.get(name)) for name in self._keep]
        return [row + kept for row in rows]


def as_text(value: Any) -> str | None:
    """A `mixed` value, for a column that can have only one type."""
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _scalar(value: object) -> object:
    if isinstance(value, dict | list | tuple):
        return as_json(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _columns(**kinds: Kind) -> list[Column]:
    return [_DOCUMENT, *[Column(name, kind) for name, kind in kinds.items()]]


def _document_rows(result: Result) -> list[Row]:
    return [[str(result.id)]]


def _annotation_rows(result: Result) -> list[Row]:
    document = str(result.id)
    return [
        [document, each.type, each.start, each.end, each.text, each.rule, as_json(each.features)]
        for each in result.annotations
    ]


def _entity_rows(result: Result) -> list[Row]:
    document = str(result.id)
    return [[document, n, each.type, each.name, len(each.mentions)] for n, each in enumerate(result.entities, 1)]


def _mention_rows(result: Result) -> list[Row]:
    """A result that was read from JSON has no text, so only its annotations can give that of a mention."""
    document, text = str(result.id), result.text
    texts = {(each.start, each.end): each.text for each in result.annotations} if result.entities and not text else {}
    return [
        [document, number, entity.type, entity.name, start, end, text[start:end] if text else texts.get((start, end))]
        for number, entity in enumerate(result.entities, 1)
        for start, end in entity.mentions
    ]


def _fact_rows(arity: int, result: Result) -> list[Row]:
    document = str(result.id)
    return [[document, fact.relation, *fact.args, *[None] * (arity - len(fact.args))] for fact in result.facts]


def _template_table(name: str, templates: Sequence[TemplateType]) -> Table:
    """Slots of one name share a column. All the values come before all the offsets, since they are what people read."""
    namesakes: dict[str, list[Slot]] = {}
    for template in templates:
        for slot in template.slots:
            namesakes.setdefault(slot.name, []).append(slot)
    fixed = _columns(template="text", template_id="text")
    names = Names(column.name for column in fixed)
    values = [
        Column(names.claim(slot_name), _kind_of(slots), any(slot.is_many for slot in slots))
        for slot_name, slots in namesakes.items()
    ]
    offsets = [
        Column(names.claim(f"{column.name}_{edge}"), "integer", column.is_list)
        for column in values
        for edge in ("start", "end")
    ]
    columns = [*fixed, *values, *offsets]
    places = {
        slot_name: (len(fixed) + index, len(fixed) + len(values) + 2 * index, values[index].is_list)
        for index, slot_name in enumerate(namesakes)
    }
    types = frozenset(template.name for template in templates)
    return Table(name, columns, partial(_template_rows, types, places, len(columns) - len(fixed)))


def _kind_of(slots: list[Slot]) -> Kind:
    are_numbers = [slot.kind == "number" for slot in slots]
    return "number" if all(are_numbers) else "mixed" if any(are_numbers) else "text"


def _template_rows(
    types: frozenset[str], places: dict[str, tuple[int, int, bool]], width: int, result: Result
) -> list[Row]:
    rows = []
    for template in result.templates:
        if template.type in types:
            row: Row = [str(result.id), template.type, template.id, *[None] * width]
            for name, held in template.slots.items():
                value, start, is_list = places[name]
                if is_list or isinstance(held, list):
                    fills = held if isinstance(held, list) else [held]
                    row[value] = [fill.value for fill in fills]
                    row[start], row[start + 1] = [fill.start for fill in fills], [fill.end for fill in fills]
                else:
                    row[value], row[start], row[start + 1] = held.value, held.start, held.end
            rows.append(row)
    return rows


_DOCUMENT = Column("document_id", "text")
_FIXED = {
    table.name: table
    for table in (
        Table("documents", _columns(), _document_rows),
        Table(
            "annotations",
            _columns(type="text", start="integer", end="integer", text="text", rule="text", features="json"),
            _annotation_rows,
        ),
        Table("entities", _columns(entity="integer", type="text", name="text", mentions="integer"), _entity_rows),
        Table(
            "mentions",
            _columns(entity="integer", type="text", name="text", start="integer", end="integer", text="text"),
            _mention_rows,
        ),
    )
}
