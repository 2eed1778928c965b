"""A document's annotations, facts, templates and links in one form, each with its place and the rule that made it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from ruledsl.debugging.stepping import Run
from ruledsl.engine import values
from ruledsl.engine.match.actions import Match
from ruledsl.engine.templates.slots import place_of
from ruledsl.results import Annotation, Fact, Fill, Scalar, Template, fills_of
from ruledsl.text.folding import collapse, join_key


class Finding(NamedTuple):
    kind: Literal["annotation", "fact", "template", "link"]
    name: str  # the type or relation
    content: Hashable  # equal for findings that say the same, whatever their rules and ids
    rule: str
    extent: tuple[int, int] | None
    item: Annotation | Fact | Template


def findings_of(run: Run) -> list[Finding]:
    return [*_annotations(run), *_facts(run), *_templates(run), *_links(run)]


def _annotations(run: Run) -> Iterator[Finding]:
    for each in run.result.annotations:
        features = frozenset((name, _tagged(value)) for name, value in each.features.items())
        yield Finding(
            "annotation", each.type, (each.start, each.end, features), each.rule, (each.start, each.end), each
        )


def _facts(run: Run) -> Iterator[Finding]:
    document = run.evaluator.document
    templates = dict(zip(run.reporter.template_ids, run.result.templates, strict=True))
    firsts: dict[object, values.Fact] = {}  # as the result has them
    for made in document.facts:
        if not document.program.relations[made.relation].is_hidden:
            firsts.setdefault((made.relation, *map(document.key, made.values)), made)
    for made, fact in zip(firsts.values(), run.result.facts, strict=True):
        # A template's id changes whenever an earlier one comes or goes, so it is known by its slots.
        held = [templates.get(each.survivor()) if isinstance(each, values.Template) else None for each in made.values]
        content = tuple(
            _content_of(template) if template else _tagged(join_key(value) if isinstance(value, str) else value)
            for template, value in zip(held, fact.args, strict=True)
        )
        origin = made.origin
        spans = [document.span(origin.first, origin.last)] if isinstance(origin, Match) else map(place_of, made.values)
        extent = min([(span.start, span.end) for span in spans if span is not None], default=None)
        yield Finding("fact", fact.relation, content, origin.name, extent, fact)


def _templates(run: Run) -> Iterator[Finding]:
    for made, template in zip(run.reporter.template_ids, run.result.templates, strict=True):
        if not made.is_part:  # a part is shown within the template that holds it
            extent = (made.places[0].start, made.places[0].end) if made.places else None
            yield Finding("template", template.type, _content_of(template), made.origin.name, extent, template)


def _links(run: Run) -> Iterator[Finding]:
    """Each mention with the one before it in its entity, so that another route to the same chain is no difference."""
    document = run.evaluator.document
    links = document.entities.links
    causes = {(antecedent.phrase.start, antecedent.phrase.end): cause for _, antecedent, cause in reversed(links)}
    causes |= {(mention.phrase.start, mention.phrase.end): cause for mention, _, cause in reversed(links)}
    for entity in run.result.entities:
        for earlier, later in pairwise(entity.mentions):
            cause = causes[later]
            fact = Fact("corefers", [collapse(document.text[start:end]) for start, end in (later, earlier)])
            yield Finding("link", "", (later, earlier), cause if "." in cause else f"coref.{cause}", later, fact)


def _content_of(holder: Template | Fill) -> Hashable:
    if isinstance(holder, Fill) and holder.type is None:
        return _tagged(holder.value)
    slots = (holder.slots or {}).items()
    return holder.type, frozenset((name, _content_of(fill)) for name, slot in slots for fill in fills_of(slot))


def _tagged(value: Scalar) -> Hashable:
    return value, isinstance(value, bool)  # or true would equal 1
