"""Says why mentions are one entity: each link, and the sieve or rule that made it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property

from ruledsl.engine.entities import Entity, Mention
from ruledsl.engine.match.actions import Match
from ruledsl.engine.values import UNTYPED, Span
from ruledsl.explain.data import Reason
from ruledsl.explain.history import History
from ruledsl.explain.step import Step
from ruledsl.explain.wording import Wording, quoted
from ruledsl.explain.written import Written, lines_of
from ruledsl.program.program import Coref
from ruledsl.syntax import tree
from ruledsl.wording import counted

Route = tuple[int, Mention]  # a link's index, and the mention at its other end


class Links:
    def __init__(
        self,
        history: History,
        written: Written,
        words: Wording,
        annotation: Callable[[Span], Step],
        match: Callable[[Match, str], Step],
    ) -> None:
        self._history = history
        self._links = history.document.entities.links
        self._written = written
        self._words = words
        self._annotation = annotation
        self._match = match
        self._known_routes: dict[Entity, dict[Mention, Route]] = {}

    def entity(self, entity: Entity, asked: list[Mention] | None) -> Step:
        """With all its links, or else with those of the `asked` mentions and those that lead on to its name."""
        words, root = self._words, _root_of(entity)
        routes = self._routes(entity)
        indexes = {index for mention in asked or entity.mentions for index, _ in self._neighbours.get(mention, [])}
        passed: set[Mention] = set()
        pending = list(asked or [])
        while pending:
            if (mention := pending.pop()) in routes and mention not in passed:
                passed.add(mention)
                indexes.add(routes[mention][0])
                pending.append(routes[mention][1])
        in_order = sorted(indexes, key=lambda index: (self._links[index][0].phrase.start, index))
        kind = "Entity" if entity.type_id == UNTYPED else words.program.types[entity.type_id].name
        says = f"entity {kind} {self._quoted(root)}, with {counted(len(entity.mentions), 'mention')},"
        reason = Reason("entity", says, words.excerpt(root.phrase))
        return Step(reason, entity, lambda: [self._as_made(index, asked is not None) for index in in_order])

    def to_name(self, mention: Mention | None) -> Iterator[Step]:
        """The first link on the way from the mention to its entity's name. The others are its reasons."""
        if mention is None or mention not in (routes := self._routes(mention.entity)):
            return
        index, other = routes[mention]

        def because() -> Iterator[Step]:
            yield from self._linker(index)
            span = other.span
            is_a_stages_own = isinstance(span.origin, Match) and span.origin not in self._history.parts
            yield from self.to_name(other) if span.type_id == UNTYPED or is_a_stages_own else [self._annotation(span)]

        reason = self._reason(index, f"{self._quoted(mention)} corefers with {self._quoted(other)}", other)
        yield Step(reason, ("link", index), because)

    def _as_made(self, index: int, with_grounds: bool) -> Step:
        """What a rule matched is a long story, which is told only of a mention that was asked about."""
        mention, antecedent, _ = self._links[index]
        pair = f"{self._words.placed(mention.phrase)} corefers with {self._words.placed(antecedent.phrase)}"
        linkers = [each if with_grounds else Step(each.reason) for each in self._linker(index)]
        return Step(self._reason(index, pair, mention), None, linkers.copy)

    def _reason(self, index: int, pair: str, shown: Mention) -> Reason:
        stage_index = self._history.link_stages[index]
        stage, node = self._words.program.stages[stage_index], self._written.stages[stage_index]
        at = self._words.excerpt(shown.phrase)
        if isinstance(stage, Coref):
            sieve = self._links[index][2]
            cause = sieve_named(sieve, self._history.link_details.get(index, ""), stage)
            return Reason("link", f"{pair}, by {cause}", at, lines_of(node), sieve=sieve)
        if isinstance(node, tree.Sieve):
            return Reason("link", f"{pair}, by the sieve `{node.name.text}`", at, sieve=node.name.text)
        return Reason("link", pair, at)

    def _linker(self, index: int) -> list[Step]:
        match = self._history.linkers.get(self._links[index])
        return [self._match(match, "linked by ")] if match else []

    def _quoted(self, mention: Mention) -> str:
        return quoted(self._history.document.text_of(mention.phrase))

    def _routes(self, entity: Entity) -> dict[Mention, Route]:
        """For each other mention of the entity, the link that leads towards its name. Links form a tree."""
        if entity not in self._known_routes:
            routes = self._known_routes[entity] = {}
            root = _root_of(entity)
            pending = deque([root])
            while pending:
                nearer = pending.popleft()
                for index, other in self._neighbours.get(nearer, []):
                    if other is not root and other not in routes:
                        routes[other] = index, nearer
                        pending.append(other)
        return self._known_routes[entity]

    @cached_property
    def _neighbours(self) -> dict[Mention, list[Route]]:
        neighbours: dict[Mention, list[Route]] = {}
        for index, (mention, antecedent, _) in enumerate(self._links):
            neighbours.setdefault(mention, []).append((index, antecedent))
            neighbours.setdefault(antecedent, []).append((index, mention))
        return neighbours


def sieve_named(sieve: str, detail: str, stage: Coref) -> str:
    algorithm = f" with the algorithm `{stage.algorithm}`" * (sieve == "pronouns")
    return f"the sieve `{sieve}`{algorithm}" + f" ({detail})" * bool(detail)


def _root_of(entity: Entity) -> Mention:
    return entity.name or entity.description or min(entity.mentions, key=lambda each: each.span.start)
