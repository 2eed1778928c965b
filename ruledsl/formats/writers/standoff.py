"""One result in brat's standoff format, and the configuration that declares what such files use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from ruledsl.formats.encoding import as_json
from ruledsl.program.program import Program
from ruledsl.results import Fill, Result, Template, fills_of

_EVIDENCE = "Evidence"  # the type of a slot's evidence or a mention, if no annotation covers just that
_BREAKS = "\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029"
_LINE = re.compile(f"[^{_BREAKS}]+")
_BREAK = re.compile(f"[{_BREAKS}]")
_LABEL = re.compile(r"[^\W\d][\w-]{0,39}")

Attribute = tuple[str, str, str]  # its name, "<ENTITY>" or "<EVENT>", and its value, which is "" for a flag


class Standoff:
    def __init__(self, text: str, result: Result, choices: frozenset[tuple[str, str]]) -> None:
        """`choices` has the template and name of each `one of` slot."""
        self.attributes: set[Attribute] = set()
        self._text = text
        self._choices = choices
        self._lines: dict[str, list[str]] = {kind: [] for kind in "TEA*#"}
        self._spans: dict[tuple[int, int, str | None], str] = {}  # by extent, with and without the type
        for span in result.annotations:
            name = self._add_span(span.type, span.start, span.end)
            self._spans.setdefault((span.start, span.end, span.type), name)
            self._spans.setdefault((span.start, span.end, None), name)
            for feature, value in span.features.items():
                self._add_attribute(feature, "<ENTITY>", name, value)
            note = _note({"rule": span.rule, "features": span.features}) if span.features else _rule_note(span.rule)
            self._add("#", f"AnnotatorNotes {name}\t{note}")
        for entity in result.entities:
            if len(entity.mentions) > 1:
                mentions = [self._span_at(start, end, entity.type) for start, end in entity.mentions]
                self._lines["*"].append(f"*\tCoreference {' '.join(mentions)}\n")
        self._events = {template.id: f"E{number}" for number, template in enumerate(result.templates, 1)}
        for template in result.templates:
            self._add_event(template)

    def content(self) -> str:
        return "".join([line for lines in self._lines.values() for line in lines])

    def _add(self, kind: str, content: str) -> str:
        lines = self._lines[kind]
        name = f"{kind}{len(lines) + 1}"
        lines.append(f"{name}\t{content}\n")
        return name

    def _add_span(self, kind: str, start: int, end: int) -> str:
        """A span that crosses lines has a fragment on each."""
        text = self._text[start:end]
        if text.isprintable():
            return self._add("T", f"{kind} {start} {end}\t{text}")
        lines = list(_LINE.finditer(self._text, start, end))
        extents = ";".join(f"{line.start()} {line.end()}" for line in lines) or f"{start} {start}"
        return self._add("T", f"{kind} {extents}\t{' '.join(line[0] for line in lines)}")

    def _span_at(self, start: int, end: int, kind: str | None = None) -> str:
        name = self._spans.get((start, end, kind)) or self._spans.get((start, end, None))
        if name is None:
            name = self._spans[start, end, None] = self._add_span(_EVIDENCE, start, end)
        return name

    def _add_attribute(self, name: str, scope: str, target: str, value: object) -> None:
        """Brat's attributes are flags, or labels from a list. Other values are only in the note."""
        label = "" if value is True else value.replace(" ", "_") if isinstance(value, str) and value else None
        if label is not None and (not label or _LABEL.fullmatch(label)) and _LABEL.fullmatch(name):
            self.attributes.add((name, scope, label))
            self._add("A", f"{name} {target} {label}".rstrip())

    def _add_event(self, template: Template) -> None:
        """A template has no trigger of its own, so its first evidence serves."""
        event = self._events[template.id]
        arguments, extents, values = [], [], {}
        for slot, held in template.slots.items():
            fills = fills_of(held)
            values[slot] = [fill.value for fill in fills] if isinstance(held, list) else held.value
            extents += [(fill.start, fill.end) for fill in fills if fill.start is not None and fill.end is not None]
            for number, target in enumerate(filter(None, map(self._target, fills)), 1):
                arguments.append(f"{_role(slot)}{number if number > 1 else ''}:{target}")
            if (template.type, slot) in self._choices and len(fills) == 1:
                self._add_attribute(slot, "<EVENT>", event, fills[0].value)
        trigger = self._add_span(template.type, *min(extents, default=(0, 0)))
        self._add("E", " ".join([f"{template.type}:{trigger}", *arguments]))
        self._add("#", f"AnnotatorNotes {event}\t{_note(values)}")

    def _target(self, fill: Fill) -> str | None:
        if fill.type is not None:
            return self._events.get(str(fill.value))
        return None if fill.start is None or fill.end is None else self._span_at(fill.start, fill.end)


def configuration(program: Program, attributes: Iterable[Attribute]) -> Iterator[str]:
    """The lines of `annotation.conf`. The attributes are sorted."""
    yield "[entities]"
    yield from dict.fromkeys([*[each.name for each in program.types if not each.is_hidden], _EVIDENCE])
    yield "\n[relations]"
    yield "Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive"
    yield "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"
    yield "\n[events]"
    for template in program.templates:
        roles = [
            f"{_role(slot.name)}{'*' if slot.is_many else '?'}:"
            + (program.templates[slot.target].name if slot.kind == "template" else "<ENTITY>")
            for slot in template.slots
        ]
        yield f"{template.name}\t{', '.join(roles)}".rstrip()
    yield "\n[attributes]"
    for name, group in groupby(attributes, lambda attribute: attribute[0]):
        _, scopes, values = zip(*group, strict=True)
        labels = "|".join(sorted(set(values) - {""}))
        yield f"{name}\tArg:{scopes[0] if len(set(scopes)) == 1 else '<ANY>'}" + (labels and f", Value:{labels}")


def _note(content: object) -> str:
    note = as_json(content)
    return note if note.isascii() else _BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", note)


@lru_cache(4096)
def _rule_note(rule: str) -> str:
    return _note({"rule": rule})


def _role(slot: str) -> str:
    """Brat takes a final digit to count the uses of a role."""
    return slot + "_" * slot[-1].isdigit()
