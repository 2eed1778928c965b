"""MUC template files: objects that point to one another, as in `--format muc` and the keys of MUC-5 and MUC-6."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ruledsl.evaluate.gold.file import GoldFile, LabelError
from ruledsl.evaluate.gold.muc_lines import STRING, Quoted, logical_lines, parse
from ruledsl.evaluate.labels import Labelled, LabelledFill, LabelledTemplate, Value
from ruledsl.program.forms import slot_name
from ruledsl.results import Scalar

if TYPE_CHECKING:
    from pyparsing import ParserElement

HEADER = re.compile(r"^[ \t]*<([^<>\n]*)>[ \t]*:=", re.MULTILINE)
_ID = re.compile(r"([^\s-]+)-(\S*)-\w+")
_LABEL = re.compile(r"\s*([^\W\d][\w .-]*):(?!//)")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?(e[+-]\d\d)?|true|false")


class _Pointer(NamedTuple):
    id: str


class _Line(NamedTuple):
    number: int
    mark: str  # "?" for an optional fill, or "/" for the start of another way to fill the slot
    values: list[Scalar | _Pointer]


class _Object(NamedTuple):
    type: str
    line: int
    slots: dict[str, list[_Line]]


def read_muc(file: GoldFile) -> Iterator[Labelled]:
    for document, objects in _objects(file).items():
        line = next(iter(objects.values())).line
        try:
            templates = _Linker(file, objects).templates()
        except RecursionError:
            raise file.fault(line, "the objects of this document are nested too deeply") from None
        yield Labelled(document, templates=templates, place=file.place(line), omits_empty=True)


def _objects(file: GoldFile) -> dict[str, dict[str, _Object]]:
    documents: dict[str, dict[str, _Object]] = {}
    current: _Object | None = None
    slot = ""
    for number, line in logical_lines(file, HEADER):
        try:
            if header := HEADER.match(line):
                parts = _ID.fullmatch(header[1])
                if parts is None:
                    raise LabelError(f"expected an object's id such as <TYPE-document-1>, not <{header[1]}>")
                objects = documents.setdefault(parts[2], {})
                if header[1] in objects:
                    raise LabelError(f"<{header[1]}> is defined again, after line {objects[header[1]].line}")
                current = objects[header[1]] = _Object(parts[1], number, {})
                slot, line = "", line[header.end() :]
            if label := _LABEL.match(line):
                slot, line = slot_name(label[1]), line[label.end() :]
            if not line.strip() or slot == "comment":
                continue
            if current is None or not slot:
                raise LabelError("expected an object such as `<TYPE-document-1> :=`, and then `SLOT: fill` lines")
            mark, *values = parse(_grammar(), line.strip(), '`"string" / "other"`, `CHOICE` or `<TYPE-document-1>`')
            if values:
                current.slots.setdefault(slot, []).append(_Line(number, mark, values))
        except LabelError as error:
            raise file.fault(number, error) from None
    return documents


class _Linker:
    """Turns one document's objects into templates, following their pointers."""

    def __init__(self, file: GoldFile, objects: dict[str, _Object]) -> None:
        self._file, self._objects = file, objects
        self._made: dict[str, LabelledTemplate | None] = {}  # None while it is being made
        self._entities: set[str] = set()
        self._declared = {name.upper() for name in file.templates}

    def templates(self) -> list[LabelledTemplate]:
        made = {name: self._template(name) for name, each in self._objects.items() if not _is_cover(each)}
        return [template for name, template in made.items() if template and name not in self._entities]

    def _template(self, name: str) -> LabelledTemplate | None:
        if name not in self._made:
            self._made[name] = None
            slots = dict(self._objects[name].slots)
            is_optional = any(line.values in (["OPTIONAL"], ["OPT"]) for line in slots.pop("obj_status", []))
            fills = {slot: self._fills(lines) for slot, lines in slots.items()}
            self._made[name] = LabelledTemplate(self._objects[name].type, fills, is_optional)
        return self._made[name]

    def _fills(self, lines: list[_Line]) -> list[LabelledFill]:
        """The ways to fill a slot are paired off in order, and a fill that one way lacks is optional."""
        ways: list[list[_Line]] = [[]]  # a slash before the first fill leaves this one empty
        for line in lines:
            if line.mark == "/":
                ways.append([])
            ways[-1].append(line)
        fills = [LabelledFill([]) for _ in range(max(map(len, ways)))]
        for way in ways:
            for fill, line in zip(fills, way, strict=False):
                fill.alternatives += [value for each in line.values for value in self._values(each, line.number)]
                fill.is_optional |= line.mark == "?"
        for fill in fills[min(map(len, ways)) :]:
            fill.is_optional = True
        for fill in fills:
            fill.is_optional |= all(each.nested and each.nested.is_optional for each in fill.alternatives)
        return fills

    def _values(self, written: Scalar | _Pointer, line: int) -> list[Value]:
        if not isinstance(written, _Pointer):
            is_quoted = isinstance(written, Quoted)
            return [Value(str(written) if is_quoted else written, is_quoted=is_quoted)]
        if written.id not in self._objects:
            raise self._file.fault(line, f"<{written.id}> is not an object of this document")
        target = self._template(written.id)
        if target is None:  # it points back to an object that holds this one
            return [Value(self._objects[written.id].type)]
        if list(target.slots) == ["name"] and not target.is_optional and target.type.upper() not in self._declared:
            self._entities.add(written.id)
            return [Value(each.value, is_quoted=True) for fill in target.slots["name"] for each in fill.alternatives]
        names = [fills[0] for slot, fills in target.slots.items() if slot.rpartition("_")[2] == "name"]
        return [Value(names[0].alternatives[0].value if names else written.id, nested=target)]


def _is_cover(each: _Object) -> bool:
    """The object with which a key lists a document, even one that has nothing to find."""
    return each.type == "TEMPLATE" and "doc_nr" in each.slots


def _string(written: str) -> str:
    if written.startswith("“"):
        return written[1:-1]
    try:
        return str(json.loads(written, strict=False))
    except ValueError:  # a backslash that is no escape
        return written[1:-1].replace('\\"', '"')


def _bare(written: str) -> list[Scalar]:
    if written in ("-", "*"):
        return []
    return [json.loads(written) if _NUMBER.fullmatch(written) else " ".join(written.split())]


@cache
def _grammar() -> ParserElement:
    import pyparsing as pp

    string = pp.Regex(STRING).set_parse_action(lambda found: [Quoted(_string(found[0]))])
    offsets = pp.Regex(r"##\S*").suppress()  # into the marked-up file, so of no use
    pointer = pp.Regex(r"<[^<>\s]+>").set_parse_action(lambda found: [_Pointer(found[0][1:-1])])
    bare = pp.Regex(r'[^\s"“<>/][^\s"“<>]*(?:\s+[^\s"“<>/][^\s"“<>]*)*').set_parse_action(lambda found: _bare(found[0]))
    return pp.Opt(pp.one_of("? /"), "") + pp.DelimitedList(string + pp.Opt(offsets) | pointer | bare, "/")
