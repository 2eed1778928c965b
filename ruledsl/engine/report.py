"""Turns a finished document into its `Result`."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec

from ruledsl import results
from ruledsl.engine.document import Document
from ruledsl.engine.entities import Entity
from ruledsl.engine.templates.slots import drop_orphans, first_value, held_values, nested_in, place_of
from ruledsl.engine.values import UNTYPED, Sourced, Span, Template
from ruledsl.program.program import Slot, TemplateType
from ruledsl.results import Annotation, Fill, Result
from ruledsl.text.folding import collapse

_STEPS_A_COPY: Final = 50
_STEPS_A_FILL: Final = 10


@final
class Reporter:
    def __init__(self, document: Document) -> None:
        self.template_ids: dict[Template, str] = {}  # of those that are reported, in order
        self._document = document
        self._spellings: dict[object, Span] = {}
        self._keys: dict[Span, object] = {}  # derived facts hold the same few spans many times
        self._texts: dict[Span, object] = {}  # how each of those is shown

    def result(self, document_id: str | int) -> Result:
        document = self._document
        result = Result(document_id, self._annotations(), self._entities(), [], [])
        if document.templates:
            result.dropped_templates = self._drop_incomplete()
            self._number_templates()
        if document.facts or self.template_ids:
            self._find_first_spellings()
            result.facts = self.facts(False)
            for template, template_id in self.template_ids.items():
                slots = self._slots(template, [template.type_id])
                result.templates.append(results.Template(self._type_of(template).name, template_id, slots))
        result.unfit_values = document.unfit_values
        return result

    def _annotations(self) -> list[Annotation]:
        document = self._document
        names, text = document.types.names, document.text
        annotations: list[Annotation] = []
        for span in document.store.of_types(document.types.is_shown):
            features: dict[str, Any] = span.features.copy()
            for name, value in span.features.items():
                if type(value) is Span or type(value) is Sourced:
                    features[name] = document.written(value)
            start, end = span.start, span.end
            annotations.append(Annotation(names[span.type_id], start, end, text[start:end], span.origin.name, features))
        return annotations

    def _entities(self) -> list[results.Entity]:
        document = self._document
        found: dict[Entity, None] = {mention.entity: None for mention in document.entities.mentions.values()}
        entities: list[results.Entity] = []
        for entity in found:
            type_name = "Entity" if entity.type_id == UNTYPED else document.program.types[entity.type_id].name
            name = None if entity.name is None else collapse(document.text_of(entity.name.span))
            mentions = sorted([(int(mention.phrase.start), int(mention.phrase.end)) for mention in entity.mentions])
            entities.append(results.Entity(type_name, name, mentions))
        return sorted(entities, key=lambda entity: entity.mentions[0])

    def facts(self, with_hidden: bool) -> list[results.Fact]:
        """Once `result` has settled their spellings."""
        document = self._document
        relations = document.program.relations
        names = [None if each.is_hidden and not with_hidden else each.name for each in relations]
        # A link or a merge can make two facts the same that were not.
        is_settled = not document.entities.mentions and not document.program.templates
        may_repeat = vec[bool]([not is_settled or number in document.may_repeat for number in range(len(names))])
        facts: list[results.Fact] = []
        seen: set[object] = set()
        for fact in document.facts:
            name = names[fact.relation]
            if name is None:
                continue
            if may_repeat[fact.relation]:
                known = len(seen)
                seen.add((fact.relation, *[self._key(value) for value in fact.values]))
                if len(seen) == known:
                    continue
            facts.append(results.Fact(name, [self._shown(value) for value in fact.values]))
        return facts

    def _drop_incomplete(self) -> int:
        """Dropping one can empty a required slot of those that hold it, so they are looked at again."""
        pending = self._document.live_templates()
        holders: dict[Template, list[Template]] = {}
        for template in pending:
            for nested in nested_in(template):
                holders.setdefault(nested, []).append(template)
        count = 0
        while pending:
            incomplete = [template for template in pending if not template.is_dropped and self._is_incomplete(template)]
            count += len(incomplete)
            for template in incomplete:
                template.is_dropped = True
            pending = list({holder: None for template in incomplete for holder in holders.get(template, [])})
        return count

    def _is_incomplete(self, template: Template) -> bool:
        slots = self._type_of(template).slots
        return any(first_value(values) is None and slots[n].is_required for n, values in enumerate(template.slots))

    def _number_templates(self) -> None:
        drop_orphans(self._document.templates)
        counts: dict[str, int] = {}
        for template in self._document.live_templates():
            name = self._type_of(template).name
            counts[name] = counts.get(name, 0) + 1
            self.template_ids[template] = f"{name}-{counts[name]}"

    def _find_first_spellings(self) -> None:
        document = self._document
        groups = [fact.values for fact in document.facts]
        groups += [values for template in self.template_ids for values in template.slots]
        for values in groups:
            for value in values:
                if type(value) is Span and value not in self._keys:
                    key = self._keys[value] = document.key(value)
                    is_first = key not in self._spellings or value.start < self._spellings[key].start
                    if is_first and document.entities.mention_at(value) is None:
                        self._spellings[key] = value
        first_texts = {key: document.plain(span) for key, span in self._spellings.items()}
        for span, key in self._keys.items():
            self._texts[span] = document.plain(span) if document.entities.mention_at(span) else first_texts[key]

    def _key(self, value: object) -> object:
        return self._keys[value] if isinstance(value, Span) else self._document.key(value)

    def _shown(self, value: object) -> Any:
        text = self._texts.get(value) if type(value) is Span else None
        if text is not None:
            return text
        if isinstance(value, Template):
            return self.template_ids.get(value.survivor(), self._type_of(value).name)
        return self._document.plain(value)

    def _slots(self, template: Template, enclosing: list[int]) -> dict[str, Fill | list[Fill]]:
        slots: dict[str, Fill | list[Fill]] = {}
        for slot, values in self._contents(template):
            fills = [self._fill(value, enclosing) for value in self._each_thing_once(values)]
            if fills:
                slots[slot.name] = fills if slot.is_many else fills[0]
        return slots

    def _each_thing_once(self, values: list[object]) -> list[object]:
        """Two mentions of one entity, or references to one template, are one value."""
        if len(values) < 2:
            return values
        distinct: dict[object, object] = {}
        for index, value in enumerate(values):
            mention = self._document.entities.mention_at(value) if isinstance(value, Span) else None
            distinct.setdefault(value if isinstance(value, Template) else mention.entity if mention else index, value)
        return list(distinct.values())

    def _fill(self, value: object, enclosing: list[int]) -> Fill:
        fill = Fill(self._shown(value))
        if isinstance(value, Template):
            fill.type = self._type_of(value).name
            if enclosing.count(value.type_id) < 2:  # a type that nests in itself could go round for ever
                self._document.budget.spend(
                    _STEPS_A_COPY + sum(map(len, value.slots)) * _STEPS_A_FILL, value.origin.name
                )
                fill.slots = self._slots(value, [*enclosing, value.type_id])
        evidence = place_of(value)
        if evidence is not None:
            fill.start, fill.end = evidence.start, evidence.end
        return fill

    def _type_of(self, template: Template) -> TemplateType:
        return self._document.program.templates[template.type_id]

    def _contents(self, template: Template) -> list[tuple[Slot, list[object]]]:
        return [(slot, held_values(template.slots[n])) for n, slot in enumerate(self._type_of(template).slots)]
