"""The panel beside a document's text: its templates, coreference chains and facts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from ruledsl.formats.writers.html.highlights import described
from ruledsl.formats.writers.html.markup import escaped, excerpt, spelled
from ruledsl.results import Annotation, Entity, Fact, Fill, Result, Scalar, fills_of
from ruledsl.wording import counted

Slots = Mapping[str, Fill | list[Fill]]


def all_fills(slots: Slots) -> Iterator[Fill]:
    """With those of nested templates."""
    for slot in slots.values():
        for fill in fills_of(slot):
            yield fill
            yield from all_fills(fill.slots or {})


class Findings:
    def __init__(self, result: Result, text: str, classes: Mapping[str, str]) -> None:
        self._result = result
        self._text = text
        self._classes = classes
        self._template_ids = {template.id for template in result.templates}
        self._shown: set[Scalar] = set()
        uses = Counter(entity.name for entity in result.entities)
        self._chains = {each.name: n for n, each in enumerate(result.entities) if each.name and uses[each.name] == 1}

    def html(self, undrawn: list[Annotation]) -> str:
        result = self._result
        chains = [self._chain(n, entity) for n, entity in enumerate(result.entities) if len(entity.mentions) > 1]
        sections = [
            _section("Templates", len(result.templates), "".join(self._templates())),
            _section("Coreference", len(chains), f'<ul class="chains">{"".join(chains)}</ul>'),
            _section("Facts", len(result.facts), f'<ul class="facts">{"".join(map(self._fact, result.facts))}</ul>'),
            _section("Annotations not drawn", len(undrawn), f"<ul>{''.join(map(self._annotation, undrawn))}</ul>"),
        ]
        if result.dropped_templates:
            sections.append(note(f"{counted(result.dropped_templates, 'template')} lacked a required slot."))
        if result.unfit_values:
            sections.append(note(f"{counted(result.unfit_values, 'value')} did not fit a slot's type."))
        return f'<div class="findings">{"".join(sections)}</div>' if any(sections) else ""

    def _templates(self) -> Iterator[str]:
        """A nested one is shown within its holders, and on its own only if none of them shows it."""
        templates = self._result.templates
        nested = {fill.value for each in templates for fill in all_fills(each.slots) if fill.type}
        for template in sorted(templates, key=lambda each: each.id in nested):
            if template.id not in self._shown:
                yield self._card(template.id, template.slots)

    def _card(self, template_id: Scalar, slots: Slots, place: str = "") -> str:
        self._shown.add(template_id)
        rows = "".join(
            f"<dt>{escaped(name)}</dt>" + "".join(map(self._fill, fills_of(slot))) for name, slot in slots.items()
        )
        name = escaped(template_id)
        return f'<div class="template" data-id="{name}"><h3>{_value(template_id, place)}</h3><dl>{rows}</dl></div>'

    def _fill(self, fill: Fill) -> str:
        place = quote = ""
        if fill.start is not None and fill.end is not None and self._text:
            place, quote = f'data-at="{fill.start}-{fill.end}"', excerpt(self._text, fill.start, fill.end)
        if fill.slots is not None:
            return f'<dd class="nested">{self._card(fill.value, fill.slots, place)}</dd>'
        if fill.type:
            return f"<dd>{self._argument(fill.value)}</dd>"
        is_repeat = spelled(fill.value).startswith(quote[:-1]) if quote.endswith("…") else quote == spelled(fill.value)
        source = f" <q>{escaped(quote)}</q>" if quote and not is_repeat else ""
        return f"<dd>{_value(fill.value, place)}{source}</dd>"

    def _chain(self, number: int, entity: Entity) -> str:
        quotes = [excerpt(self._text, start, end) or f"{start}–{end}" for start, end in entity.mentions]
        mentions = " · ".join(
            _value(quote, f'data-at="{start}-{end}" data-chain="{number}"')
            for quote, (start, end) in zip(quotes, entity.mentions, strict=True)
        )
        name = _value(entity.name or quotes[0], f'data-chain="{number}"')
        return f'<li data-chain="{number}"><b>{name}</b> {self._tag(entity.type)}<p>{mentions}</p></li>'

    def _fact(self, fact: Fact) -> str:
        return f"<li><code>{escaped(fact.relation)}</code>({', '.join(map(self._argument, fact.args))})</li>"

    def _argument(self, value: Scalar) -> str:
        """A fact has no offsets, so it is linked by name."""
        if value in self._template_ids:
            return _value(value, f'data-template="{escaped(value)}"')
        is_entity = isinstance(value, str) and value in self._chains
        return _value(value, f'data-chain="{self._chains[str(value)]}"' if is_entity else "")

    def _annotation(self, each: Annotation) -> str:
        link = f'data-at="{each.start}-{each.end}" title="{escaped(described(each))}"'
        return f"<li>{self._tag(each.type)} {_value(excerpt(each.text, 0, len(each.text)), link)}</li>"

    def _tag(self, type_name: str) -> str:
        return f'<span class="tag {self._classes.get(type_name, "")}">{escaped(type_name)}</span>'


def note(words: str) -> str:
    return f'<p class="note">{escaped(words)}</p>'


def _value(value: Scalar, link: str) -> str:
    # Unlike a button, a link wraps with the line that it is in.
    return f'<a tabindex="0" role="button" {link}>{escaped(value)}</a>' if link else f"<bdi>{escaped(value)}</bdi>"


def _section(title: str, count: int, content: str) -> str:
    return f"<details open><summary>{title} <span>{count:,}</span></summary>{content}</details>" if count else ""
