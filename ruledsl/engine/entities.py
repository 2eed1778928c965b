"""Which spans of a document corefer."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.values import UNTYPED, Span

# How good a name for its entity a mention is.
NAMELESS: Final = 0
ALIAS: Final = 1
NAME: Final = 2


@final
class Entity:
    def __init__(self, type_id: i64) -> None:
        self.type_id = type_id
        self.mentions: list[Mention] = []
        self.name: Mention | None = None
        self.name_key: str | None = None  # a cache
        self.description: Mention | None = None  # shown in place of a name, though it joins with no other text
        self.traits: dict[str, str] = {}  # gender, number, suffix: two entities that differ in one are not the same

    def empty(self) -> None:
        self.name = self.description = None
        self.mentions.clear()

    def agrees_with(self, traits: dict[str, str]) -> bool:
        for trait, value in traits.items():
            if self.traits.get(trait, value) != value:
                return False
        return True


@final
class Mention:
    def __init__(self, span: Span, standing: i64, fullness: tuple[int, ...]) -> None:
        self.span = span
        self.phrase = span  # the extent that is reported: "Ana Ruiz, who won" for the name "Ana Ruiz"
        self.standing = standing
        self.fullness = fullness
        self.entity = Entity(span.type_id)
        self.entity.mentions.append(self)

    def is_better_name_than(self, other: Mention | None) -> bool:
        if other is None:
            return self.standing != NAMELESS
        if self.standing != other.standing:
            return self.standing > other.standing
        if self.fullness != other.fullness:
            return self.fullness > other.fullness
        return self.span.start < other.span.start


@final
class Entities:
    """Mentions by extent, so that any capture of the same text finds its entity."""

    def __init__(self) -> None:
        self.mentions: dict[int, Mention] = {}
        self.links: list[tuple[Mention, Mention, str]] = []  # each with its reason

    def mention_at(self, span: Span) -> Mention | None:
        return self.mentions.get(span.start << 31 | span.end) if self.mentions else None

    def register(self, mention: Mention, span: Span) -> None:
        """Let the span stand for the mention, unless it stands for another."""
        self.mentions.setdefault(span.start << 31 | span.end, mention)

    def add(self, span: Span, standing: i64, fullness: tuple[int, ...]) -> Mention:
        """The mention with this extent, which is new and alone in its entity unless it was known."""
        mention = self.mention_at(span)
        if mention is None:
            mention = Mention(span, standing, fullness)
            self.register(mention, span)
            self._offer_name(mention.entity, mention)
        elif mention.standing == NAME == standing and fullness > mention.fullness:
            mention.fullness = fullness
            self._offer_name(mention.entity, mention)
        return mention

    def link(self, mention: Mention, antecedent: Mention, reason: str) -> None:
        kept, absorbed = antecedent.entity, mention.entity
        if kept is absorbed:
            return
        self.links.append((mention, antecedent, reason))
        type_id = absorbed.type_id if kept.type_id == UNTYPED else kept.type_id
        traits = absorbed.traits | kept.traits
        if len(kept.mentions) < len(absorbed.mentions):
            kept, absorbed = absorbed, kept
        kept.type_id = type_id
        kept.traits = traits
        kept.description = kept.description or absorbed.description
        for moved in absorbed.mentions:
            moved.entity = kept
        kept.mentions.extend(absorbed.mentions)
        if absorbed.name is not None:
            self._offer_name(kept, absorbed.name)

    def link_spans(self, span: Span, target: Span, reason: str) -> None:
        """Carry out `link span to target`. A defined term of another type does not rename its target."""
        is_name = span.type_id != UNTYPED and target.type_id in (span.type_id, UNTYPED)
        antecedent = self.add(target, ALIAS if target.type_id == UNTYPED else NAME, _size(target))
        self.link(self.add(span, NAME if is_name else ALIAS, _size(span)), antecedent, reason)

    def break_cycles(self) -> None:
        for mention in self.mentions.values():
            mention.entity.empty()

    def _offer_name(self, entity: Entity, mention: Mention) -> None:
        if mention.is_better_name_than(entity.name):
            entity.name = mention
            entity.name_key = None


def _size(span: Span) -> tuple[int, ...]:
    return (0, span.last - span.first, span.end - span.start)
