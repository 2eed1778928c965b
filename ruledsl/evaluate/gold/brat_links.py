"""brat's relations and events, as templates, and its coreference as chains."""

from __future__ import annotations

import re
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import msgspec

from ruledsl.evaluate.gold.chains import linked_chains
from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.labels import Chain, LabelledFill, LabelledSpan, LabelledTemplate, Value
from ruledsl.results import Scalar

_IDENTITY = re.compile(r"co[-_]?ref\w*|equiv\w*|alias|same[-_]?as|ident(?:ity)?|anaphor\w*", re.IGNORECASE)


class Link(NamedTuple):
    """A relation or an event."""

    line: int
    type: str
    trigger: str
    arguments: list[tuple[str, str]]  # each role, and the id that fills it


class Links:
    """All of an `.ann` file but its spans. Links to a database are passed over."""

    def __init__(self, file: GoldFile, lines: list[tuple[int, str]]) -> None:
        self._file = file
        self.links: dict[str, Link] = {}
        self._identities: list[list[str]] = []  # the ids that each line says are one thing
        self.attributes: dict[str, dict[str, Scalar]] = {}
        self.notes: dict[str, dict[str, Scalar | list[Scalar]]] = {}  # `--format brat` keeps values in JSON notes
        for number, line in lines:
            name, *words = line.split()
            if name[0] in "AM" and len(words) >= 2:
                self.attributes.setdefault(words[1], {})[words[0]] = " ".join(words[2:]) or True
            elif name[0] in "RE" and words and all(":" in word for word in words[1:]):
                self._add_link(number, name, words)
                if name[0] == "R" and _IDENTITY.fullmatch(words[0]):
                    self._identities.append([target for _, target in self.links[name].arguments])
            elif name[0] == "*" and words and _IDENTITY.fullmatch(words[0]):
                self._identities.append(words[1:])
            elif name[0] == "#":
                self._add_note(line)
            elif name[0] not in "TN*":
                raise file.fault(number, "expected a span (T1), relation (R1), event (E1), attribute (A1) or note (#1)")

    def templates(self, text: str, spans: Mapping[str, LabelledSpan]) -> list[LabelledTemplate]:
        templates = {name: LabelledTemplate(link.type, {}) for name, link in self.links.items()}
        self._refuse_cycles()
        for name, link in self.links.items():
            slots = templates[name].slots
            for role, target in link.arguments:
                if span := spans.get(target):
                    filler = Value(text[span.start : span.end], span.start, span.end)
                elif target in templates:
                    filler = Value(target, nested=templates[target])
                else:
                    raise self._file.fault(link.line, f"there is no {target} in this file")
                slots.setdefault(role, []).append(LabelledFill([filler]))
            for slot, noted in self.notes.get(name, {}).items():
                _add_values(slots, slot, noted if isinstance(noted, list) else [noted])
            for slot, value in self.attributes.get(name, {}).items():
                if value != str(self.notes.get(name, {}).get(slot)).replace(" ", "_"):
                    slots[slot] = [LabelledFill([Value(value)])]
        return list(templates.values())

    def chains(self, spans: Mapping[str, LabelledSpan]) -> list[Chain]:
        groups = [[name for name in names if name in spans] for names in self._identities]
        mentions = {name: (spans[name].start, spans[name].end) for names in groups for name in names}
        return linked_chains(mentions, [(names[0], name) for names in groups for name in names[1:]])

    def _add_link(self, line: int, name: str, words: list[str]) -> None:
        if name in self.links:
            raise self._file.fault(line, f"{name} is defined twice")
        arguments: list[tuple[str, str]] = []
        roles = {word.rpartition(":")[0] for word in words[1:]}
        for word in words[1:]:
            role, _, target = word.rpartition(":")
            first_use = role.rstrip("0123456789")  # an event numbers a role's further uses: Theme, Theme2
            role = first_use if name[0] == "E" and first_use in roles else role
            arguments.append((re.sub(r"(?<=\d)_$", "", role), target))
        kind, _, trigger = words[0].partition(":")
        self.links[name] = Link(line, kind, trigger, arguments)

    def _add_note(self, line: str) -> None:
        if match := re.fullmatch(r"\S+\s+AnnotatorNotes (E\d+)\s+(\{.*)", line):
            try:
                self.notes[match[1]] = msgspec.json.decode(match[2], type=dict[str, Scalar | list[Scalar]])
            except ValueError:
                return  # a person's remark

    def _refuse_cycles(self) -> None:
        held = {name: [target for _, target in link.arguments] for name, link in self.links.items()}
        try:
            TopologicalSorter(held).prepare()
        except CycleError as error:
            cycle = error.args[1]
            raise self._file.fault(self.links[cycle[0]].line, f"an event holds itself: {' in '.join(cycle)}") from None


def _add_values(slots: dict[str, list[LabelledFill]], slot: str, values: list[Scalar]) -> None:
    """A value may differ from its evidence, as a name does from "she". Both stay, in case a person moved the arrow."""
    if slot not in slots and values:
        slots[slot] = [LabelledFill([Value(value)]) for value in values]
    elif values and len(slots[slot]) == len(values):
        for fill, value in zip(slots[slot], values, strict=True):
            evidence = fill.alternatives[0]
            if evidence.nested is None and evidence.value != value:
                fill.alternatives.insert(0, Value(value, evidence.start, evidence.end))
