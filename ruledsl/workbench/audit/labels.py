"""Annotations and templates as the audit file writes them, and what makes two of them the same."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

from ruledsl.engine.values import INPUT_ORIGIN
from ruledsl.evaluate.gold import read_record
from ruledsl.evaluate.labels import LabelledTemplate
from ruledsl.results import Fill, Result, fills_of
from ruledsl.text.folding import join_key

Part: TypeAlias = Literal["annotations", "templates"]
PARTS: tuple[Part, ...] = ("annotations", "templates")


class Label(NamedTuple):
    part: Part
    written: dict[str, Any]  # as in the file, with any keys that another program gave it

    def identity(self, with_evidence: bool = True) -> Hashable:
        """Without its evidence, a template is what a score compares: its values."""
        if self.part == "annotations":
            return self.written["type"], int(self.written["start"]), int(self.written["end"])
        return _contents(self.template(), with_evidence)

    def template(self) -> LabelledTemplate:
        return (read_record({"templates": [self.written]}, "the label").templates or [])[0]

    def extents(self) -> list[tuple[int, int]]:
        if self.part == "annotations":
            return [(int(self.written["start"]), int(self.written["end"]))]
        return sorted(set(_evidence(self.template())))

    def position(self) -> tuple[bool, float, int]:
        """Annotations come before templates, and each in the order of the text."""
        start, end = next(iter(self.extents()), (float("inf"), 0))
        return self.part == "templates", start, -end


def span_label(text: str, type: str, start: int, end: int) -> Label:
    return Label("annotations", {"type": type, "start": start, "end": end, "text": text[start:end]})


def labels_of(result: Result, text: str) -> list[Label]:
    """What a score would judge: no input, no resolved pronoun, and a nested template only as part of its holder."""
    labels = [
        span_label(text, each.type, each.start, each.end)
        for each in result.annotations
        if each.rule != INPUT_ORIGIN.name and "anaphor" not in each.features and each.start < each.end
    ]
    held = {template.id: set(_held(template.slots)) for template in result.templates}
    nested = set[object]().union(*held.values())
    reached = set[object]().union(*[parts for name, parts in held.items() if name not in nested])
    labels += [Label("templates", _written(it.type, it.slots)) for it in result.templates if it.id not in reached]
    return list({label.identity(): label for label in labels}.values())


def _held(slots: dict[str, Fill | list[Fill]]) -> Iterator[object]:
    for fill in [fill for slot in slots.values() for fill in fills_of(slot) if fill.type]:
        yield fill.value
        yield from _held(fill.slots or {})


def _written(kind: str, slots: dict[str, Fill | list[Fill]]) -> dict[str, Any]:
    """Without the ids of templates, which change with the rules."""

    def written(fill: Fill) -> dict[str, Any]:
        if fill.type:
            return _written(fill.type, fill.slots or {})
        has_evidence = fill.start is not None and fill.end is not None and fill.start < fill.end
        return {"value": fill.value} | ({"start": fill.start, "end": fill.end} if has_evidence else {})

    fills = {name: [*map(written, slot)] if isinstance(slot, list) else written(slot) for name, slot in slots.items()}
    return {"type": kind, "slots": fills}


def _contents(template: LabelledTemplate, with_evidence: bool) -> Hashable:
    return template.type, frozenset(
        (slot, _contents(value.nested, with_evidence))
        if value.nested
        else (slot, value.value, value.start, value.end)
        if with_evidence
        else (slot, join_key(str(value.value)))
        for slot, fills in template.slots.items()
        for fill in fills
        for value in fill.alternatives
    )


def _evidence(template: LabelledTemplate) -> Iterator[tuple[int, int]]:
    for value in [value for fills in template.slots.values() for fill in fills for value in fill.alternatives]:
        if value.nested:
            yield from _evidence(value.nested)
        elif value.start is not None and value.end is not None:
            yield value.start, value.end
