"""Leaves a document as later stages should find it, once the last sieve has run."""

from __future__ import annotations

from mypy_extensions import i64

from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import DEFINITE, DEMONSTRATIVE, POSSESSED, PRONOUN, Markable
from ruledsl.engine.values import UNTYPED, Origin, Span
from ruledsl.program.program import Coref


def conclude(discourse: Discourse, stage: Coref, rank: i64) -> None:
    document, types = discourse.document, set(stage.types)
    origins: dict[str, Origin] = {}
    annotations: list[Span] = []
    for markable in discourse.markables:
        mention = markable.mention
        is_anaphor = markable.is_resolved and markable.form in (PRONOUN, DEFINITE, DEMONSTRATIVE, POSSESSED)
        is_annotated = mention.span.type_id in types and mention.span.origin.rank < rank
        if is_anaphor and mention.entity.type_id in types and not is_annotated:
            if markable.sieve not in origins:
                origins[markable.sieve] = Origin(f"coref.{markable.sieve}", rank)
            annotations.append(_annotation(markable, origins[markable.sieve]))
    document.add_annotations(annotations, set())
    if stage.mentions is not None:
        _keep_chains(discourse, stage.mentions)


def _annotation(markable: Markable, origin: Origin) -> Span:
    """Turn the anaphor into an annotation like that of its entity's name."""
    span, entity = markable.core, markable.mention.entity
    features: dict[str, object] = {} if entity.name is None else entity.name.span.features.copy()
    if "gender" in entity.traits:
        features.setdefault("gender", entity.traits["gender"])
    features["anaphor"] = "pronoun" if markable.form == PRONOUN else "description"
    markable.mention.span = Span(span.start, span.end, span.first, span.last, entity.type_id, features, origin)
    return markable.mention.span


def _keep_chains(discourse: Discourse, mention_type: i64) -> None:
    """A phrase that corefers with nothing is plain text again. A chain with no name is shown by its first noun."""
    for markable in discourse.markables:
        entity = markable.mention.entity
        if entity.description is None and markable.form != PRONOUN:
            entity.description = markable.mention
        if entity.type_id == UNTYPED:
            entity.type_id = mention_type
    entities = discourse.document.entities
    entities.mentions = {
        extent: mention for extent, mention in entities.mentions.items() if len(mention.entity.mentions) > 1
    }
