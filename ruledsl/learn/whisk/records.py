"""Multi-slot rules, which start templates."""

from __future__ import annotations

from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, Part
from ruledsl.learn.forms import MOST_FILLS, Form
from ruledsl.learn.names import unique
from ruledsl.learn.whisk.search import Search


def record_parts(corpus: Corpus, form: Form) -> list[Part]:
    """Empty if no rule is good enough."""
    seeds = [number for number, record in enumerate(form.records) if len(record.fills) <= MOST_FILLS]
    rules, filled = [], set()
    pending = {each for field in form.fields.values() for each in corpus.pending.get(field, ())}
    pending -= {place for record in form.records for fill in record.fills for place in fill.places}
    for rule in Search(corpus, form.records, sorted(pending)).rules(seeds):
        slots = [form.slots[slot] for slot in rule.slots]
        captures: list[str] = []
        for slot in slots:
            captures.append(unique(slot, captures))
        fields = ", ".join(slot if slot == it else f"{slot} = {it}" for slot, it in zip(slots, captures, strict=True))
        rules.append(rule.printed(corpus, captures, f"{form.name}{{{fields}}}"))
        filled.add(frozenset(slots))
    if not rules:
        return []
    # Several rules may find one record, or a part of it.
    keys = sorted((sorted(each) for each in filled), key=lambda slots: (-len(slots), slots))
    merges = "\n".join(f"merge {form.name} on {', '.join(slots)}" for slots in keys)
    return [form.declaration(), LearnedPhase(corpus.names.fresh(f"whisk_{form.name.lower()}"), rules, "all"), merges]
