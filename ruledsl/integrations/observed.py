"""Stands in for the ruleset when only its results are at hand, so that they can be laid out as tables."""

from collections.abc import Iterable

from ruledsl.formats.rows import TABLES
from ruledsl.program.program import Entries, Program, Relation, Slot, TemplateType
from ruledsl.results import Result, fills_of


def observed_program(results: Iterable[Result], table: str | None) -> Program:
    """Declares the templates, slots and relations that occur. A `table` that does not occur is a template, unfilled."""
    slots: dict[str, dict[str, Slot]] = {}
    arities: dict[str, int] = {}
    for result in results:
        arities.update((fact.relation, len(fact.args)) for fact in result.facts)
        for template in result.templates:
            seen = slots.setdefault(template.type, {})
            for name, held in template.slots.items():
                if name not in seen or seen[name].kind == "number":
                    is_number = all(type(fill.value) in (int, float) for fill in fills_of(held))
                    is_many = isinstance(held, list)
                    seen[name] = Slot(name, "number" if is_number else "text", 0, {}, is_many, False, None)
    if isinstance(table, str) and table[:1].isupper() and table.lower() not in TABLES:
        slots.setdefault(table, {})
    return Program(
        types=[],
        gazetteers=[],
        entries=Entries([], [], {}, {}),
        sentence_words={},
        relations=[Relation(name, arity, []) for name, arity in arities.items()],
        templates=[TemplateType(name, list(seen.values())) for name, seen in slots.items()],
        functions={},
        stages=[],
        tests=[],
    )
