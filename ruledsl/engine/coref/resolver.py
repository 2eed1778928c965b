"""Runs the sieves of a `coref` stage: names first, then anaphors from the left."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from ruledsl.engine.coref.anaphors import Antecedents
from ruledsl.engine.coref.names import Name, NameLinker, NameReader, traits_of
from ruledsl.engine.document import Document
from ruledsl.engine.entities import NAME, NAMELESS, Mention
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.engine.stage import StageRunner
from ruledsl.engine.values import Origin, Span
from ruledsl.limits import Limits
from ruledsl.program.program import Coref, Program


@final
class CorefRunner(StageRunner):
    def __init__(self, stage: Coref, program: Program, rank: i64, limits: Limits) -> None:
        self._stage = stage
        self._types = set(stage.types)
        self._anaphors = PhaseRunner(stage.anaphors, program, rank, limits)
        self._reader = NameReader(stage.words)
        self._clause_openers = set(stage.words.clause_openers)
        self._origins = {sieve: Origin(f"coref.{sieve}", rank) for sieve in ("pronouns", "descriptions")}

    def weight(self) -> i64:
        return self._anaphors.weight()

    def run(self, evaluator: Evaluator) -> None:
        document = evaluator.document
        spans = [span for span in document.annotations if span.type_id in self._types]
        if spans:
            found = self._anaphors.match(evaluator).annotations
            verbs = {span.first for span in found if "reports" in span.features}
            anaphors = {(span.first, span.last): span for span in found if "reports" not in span.features}
            mentions = self._link_names(spans, anaphors, document)
            resolved = self._resolve(mentions, _outside_names(list(anaphors.values()), mentions), verbs, document)
            document.add_annotations(resolved, set())

    def _link_names(
        self, spans: list[Span], anaphors: dict[tuple[int, int], Span], document: Document
    ) -> list[Mention]:
        mentions: list[Mention] = []
        names: list[tuple[Name, Mention]] = []
        for span in spans:
            name = self._reader.read(span, span.type_id in self._stage.people, document)
            is_name = not name.is_description and (span.first, span.last) not in anaphors
            mention = document.entities.add(span, NAME if is_name else NAMELESS, name.fullness)
            if mention.entity.type_id not in self._types:
                mention.entity.type_id = span.type_id
            mention.entity.traits = name.traits | mention.entity.traits
            if not mentions or mentions[-1] is not mention:
                mentions.append(mention)
                if mention.standing != NAMELESS:
                    names.append((name, mention))
        sieves = self._stage.sieves
        NameLinker(document, self._reader.minor_words, "names" in sieves, "acronyms" in sieves).link(names)
        return mentions

    def _resolve(
        self, mentions: list[Mention], anaphors: list[Span], verbs: set[int], document: Document
    ) -> list[Span]:
        antecedents = Antecedents(self._stage, self._clause_openers, verbs, document)
        resolved: list[Span] = []
        passed = 0
        for anaphor in anaphors:
            while passed < len(mentions) and mentions[passed].span.first < anaphor.first:
                span = mentions[passed].span
                title = self._reader.title_before(span, document)
                antecedents.add(mentions[passed], span.first if title < 0 else title, True)
                passed += 1
            sieve = "descriptions" if "type" in anaphor.features else "pronouns"
            known = document.entities.mention_at(anaphor)
            if sieve not in self._stage.sieves or (known is not None and len(known.entity.mentions) > 1):
                continue
            traits = traits_of(anaphor)
            antecedent = antecedents.best_for(anaphor, traits)
            if antecedent is not None:
                mention = document.entities.add(anaphor, NAMELESS, ())
                mention.entity.traits = traits
                document.entities.link(mention, antecedent, sieve)
                if known is None:
                    resolved.append(self._annotation(mention, sieve))
                    antecedents.add(
                        mention, anaphor.first, anaphor.features.get("role") not in ("object", "possessive")
                    )
        return resolved

    def _annotation(self, mention: Mention, sieve: str) -> Span:
        """Turn the anaphor into an annotation like that of its entity's name."""
        span, entity = mention.span, mention.entity
        features: dict[str, object] = {} if entity.name is None else entity.name.span.features.copy()
        if "gender" in entity.traits:
            features.setdefault("gender", entity.traits["gender"])
        features["anaphor"] = sieve.removesuffix("s")
        mention.span = Span(span.start, span.end, span.first, span.last, entity.type_id, features, self._origins[sieve])
        return mention.span


def _outside_names(anaphors: list[Span], mentions: list[Mention]) -> list[Span]:
    """Leave out those that overlap a name, as in "Do It Centers" or "the Bank of Peru"."""
    named: set[int] = set()
    reach: i64 = 0
    for mention in mentions:
        if mention.standing != NAMELESS:
            named.update(range(max(reach, mention.span.first), mention.span.last))
            reach = max(reach, mention.span.last)
    outside = [anaphor for anaphor in anaphors if named.isdisjoint(range(anaphor.first, anaphor.last))]
    return sorted(outside, key=lambda anaphor: anaphor.first)
