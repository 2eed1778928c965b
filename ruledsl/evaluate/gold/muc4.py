"""MUC-3 and MUC-4 answer keys: numbered slots, one fill a line, and one template for each incident."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ruledsl.evaluate.gold.file import GoldFile, LabelError
from ruledsl.evaluate.gold.muc_lines import Quoted, logical_lines, parse
from ruledsl.evaluate.labels import Labelled, LabelledFill, LabelledTemplate, Value
from ruledsl.program.forms import LABEL, holds_places, slot_name

if TYPE_CHECKING:
    from pyparsing import ParserElement

TEMPLATE_TYPE = "Incident"
FIRST_SLOT = re.compile(r"^[ \t]*0\.\s+MESSAGE:? ID\b", re.MULTILINE | re.IGNORECASE)

# A label ends at a tab or two spaces. Those of MUC-4 are known, so one space is enough after them.
_SLOT = re.compile(
    r"\s*(\d+)\.\s+("
    r"(?:MESSAGE|INCIDENT|PERP|PHYS TGT|HUM TGT):\s+(?:INSTRUMENT |INDIVIDUAL |ORGANIZATION |TOTAL )?"
    r"(?:ID|TEMPLATE|DATE|LOCATION|TYPE|STAGE OF EXECUTION|INCIDENT CATEGORY|CONFIDENCE|NUMBER|FOREIGN NATION"
    r"|EFFECT OF INCIDENT|NAME|DESCRIPTION)\b"
    rf"|{LABEL.pattern}(?=\t|  |$))(.*)",
    re.IGNORECASE,
)
_TEMPLATE_NUMBER = re.compile(r"\d+\s*(\(OPTIONAL\))?|\*", re.IGNORECASE)
_PLACE_KINDS = re.compile(r"\(([^()]*)\)")
_MOST_PLACES = 100
_NOTHING = ("-", "*", "")


def read_muc4(file: GoldFile) -> Iterator[Labelled]:
    messages: dict[str, list[LabelledTemplate]] = {}
    places: dict[str, str] = {}
    labels: dict[int, str] = {}
    template: LabelledTemplate | None = None
    seen: set[int] = set()  # the slots of this template
    message, name, last_slot = "", "", -1
    for number, line in logical_lines(file, _SLOT):
        try:
            if match := _SLOT.fullmatch(line):
                slot, name, line = int(match[1]), slot_name(match[2]), match[3].strip()
                if slot and (slot in seen or not seen.issuperset(range(min(slot, 2)))):
                    raise LabelError(
                        f"slot {slot} is out of order: slots 0 and 1 open each template, and none is given twice"
                    )
                last_slot, seen = slot, {slot, *seen} if slot else {0}
                if slot > 1 and slot not in labels:
                    labels[slot] = " ".join(match[2].split())
            elif last_slot < 2 or not line[0].isspace():
                raise LabelError("expected a slot such as `4.  INCIDENT: TYPE  ATTACK`, or an indented further fill")
            if last_slot == 0:
                message = line.partition("(")[0].strip()  # the site that wrote the key follows
                if not message:
                    raise LabelError("the message has no id")
                messages.setdefault(message, [])
                places.setdefault(message, file.place(number))
            elif last_slot == 1:
                if template := _start_template(line):
                    messages[message].append(template)
            elif fill := _fill(line.strip(), holds_places(name)):
                if template is None:
                    raise LabelError("this slot is filled, but the template number `*` says that there is no incident")
                template.slots.setdefault(name, []).append(fill)
        except LabelError as error:
            raise file.fault(number, error) from None
    for message, templates in messages.items():
        yield Labelled(message, templates=templates, place=places[message], form=labels)


def _start_template(number: str) -> LabelledTemplate | None:
    match = _TEMPLATE_NUMBER.fullmatch(number)
    if match is None:
        raise LabelError(f"expected a template number such as `1`, `2 (OPTIONAL)` or `*`, not `{number}`")
    return None if number == "*" else LabelledTemplate(TEMPLATE_TYPE, {}, bool(match[1]))


def _fill(written: str, is_location: bool) -> LabelledFill | None:
    if written in _NOTHING:
        return None
    is_optional, values, tied = _parsed(written, is_location)
    alternatives = [
        Value(str(each), refers_to=[*map(str, tied)], is_quoted=isinstance(each, Quoted)) for each in values
    ]
    return LabelledFill(alternatives, is_optional) if alternatives else None


@lru_cache(1 << 14)
def _parsed(written: str, is_location: bool) -> tuple[bool, tuple[str, ...], tuple[str, ...]]:
    mark, *groups = parse(_grammar(is_location), written, '`? TYPE / TYPE: "STRING" / "STRING"`')
    values, tied = ([each for each in group if each not in _NOTHING] for group in groups)
    if is_location:
        values = [place for each in values for place in _with_one_kind(each)]
    return mark == "?", tuple(values), tuple(tied)


def _with_one_kind(place: str) -> Iterator[str]:
    """`LIMA (CITY / DEPARTMENT)` stands for `LIMA (CITY)` and `LIMA (DEPARTMENT)`."""
    pieces = _PLACE_KINDS.split(re.sub(r" ?: ?", ": ", place))
    choices = [
        [f"({kind.strip()})" for kind in piece.split("/")] if index % 2 else [piece]
        for index, piece in enumerate(pieces)
    ]
    return map("".join, itertools.islice(itertools.product(*choices), _MOST_PLACES))


@cache
def _grammar(is_location: bool) -> ParserElement:
    """In a location a colon means containment. Elsewhere it ties a fill to strings of another slot."""
    import pyparsing as pp

    string = pp.Regex(r'"(?:[^"\\]|\\.)*"').set_parse_action(
        lambda found: Quoted(re.sub(r"\\(.)", r"\1", found[0][1:-1]))
    )
    # The published keys have a string with no opening quote, one with two, and one with no closing quote.
    mistyped = pp.Regex(r'(?:"")?\w[\w ]*"$|"\w[\w ]*?(?= / "\w)').set_parse_action(
        lambda found: Quoted(found[0].strip('"'))
    )
    letter = r'[^"/()]' if is_location else r'[^"/():]'
    bare = pp.Regex(rf'{letter}(?:{letter}|\([^()"]*\))*').set_parse_action(lambda found: " ".join(found[0].split()))
    alternatives = pp.Forward()
    alternatives <<= pp.DelimitedList(
        mistyped | string | bare | pp.Suppress("(") + alternatives + pp.Suppress(")"), "/"
    )
    return pp.Opt("?", "") + pp.Group(alternatives) + pp.Group(pp.Opt(pp.Suppress(":") + alternatives))
