"""The gold's templates: how they are declared, and how fields that were learned one at a time fill them."""

from __future__ import annotations

from collections import Counter, defaultdict
from statistics import median

from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.locating import Record, slot_field
from ruledsl.learn.names import identifier, unique

MOST_FILLS = 6  # of a record that one pattern is to match
_COMPACT_TOKENS = 40
_SELDOM = 0.1


class Form:
    """One type of template."""

    def __init__(self, corpus: Corpus, label: str, records: list[Record]) -> None:
        self.label = label
        self.name = corpus.names.template(label)
        self.fields = {
            fill.slot: field
            for record in records
            for fill in record.fills
            if (field := slot_field(label, fill.slot)) in corpus.fields
        }
        self.slots: dict[str, str] = {}  # the name of each in the rules
        for slot in self.fields:
            self.slots[slot] = unique(identifier(slot), self.slots.values())
        located = [[fill for fill in record.fills if fill.places and fill.slot in self.fields] for record in records]
        self.records = [Record(label, sorted(fills, key=lambda fill: fill.places[0])) for fills in located if fills]
        self._many = {
            slot for fills in located for slot, count in Counter(it.slot for it in fills).items() if count > 1
        }
        self._texts = {fill.slot for fills in located for fill in fills if not isinstance(fill.value, int | float)}
        self._names = corpus.names
        counts = Counter(corpus.document_of(record.fills[0].places[0][0]) for record in self.records)
        self.repeats = sum(count > 1 for count in counts.values()) > _SELDOM * len(counts)  # within a document

    @property
    def is_compact(self) -> bool:
        """Whether a record is usually several values that lie together."""
        sizes = [len(each.fills) for each in self.records]
        widths = [each.fills[-1].places[0][1] - each.fills[0].places[0][0] for each in self.records]
        return 1 < median(sizes) <= MOST_FILLS and median(widths) <= _COMPACT_TOKENS

    def declaration(self) -> str:
        lines = [
            f"{name}: {'many ' * (slot in self._many)}{'text' if slot in self._texts else 'number'}"
            for slot, name in self.slots.items()
        ]
        return "\n".join([f"template {self.name} {{", *lines, "}"])

    def filled_from(self, slots: list[str]) -> list[Part]:
        """What follows the phases that mark these slots' fields."""
        types = {slot: self._names.type(self.fields[slot]) for slot in slots}
        rules = [
            LearnedRule(
                f"it:{name}" if self.repeats or slot in self._many else f"^ ... it:{name}",
                f"{self.name}{{{self.slots[slot]} = it}}",
                name=self.slots[slot],
            )
            for slot, name in types.items()
        ]
        note = "A value joins the nearest template before it that lacks one."
        note = note if self.repeats else "A document has one template, with the first value of each slot."
        phase = LearnedPhase(self._names.fresh(f"{self.name.lower()}_slots"), rules, "each", note=note)
        return [self.declaration(), f"hidden {', '.join(types.values())}", phase, f"merge {self.name}"]


def forms_of(corpus: Corpus) -> list[Form]:
    records: defaultdict[str, list[Record]] = defaultdict(list)
    for record in corpus.records:
        records[record.type].append(record)
    forms = [Form(corpus, label, each) for label, each in sorted(records.items())]
    return [form for form in forms if form.records]
