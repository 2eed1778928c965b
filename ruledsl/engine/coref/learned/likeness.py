"""Compares two mentions. A match is `CLASH`, `UNKNOWN` or `SAME`."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from ruledsl.engine.coref.markables import DEMONSTRATIVE, Markable
from ruledsl.text.tokenizer import Tokens

CLASH: Final = 0
UNKNOWN: Final = 1
SAME: Final = 2

_TAIL_COMPARED: Final = 4  # tokens


def match(left: str, right: str) -> i64:
    return UNKNOWN if not left or not right else SAME if left == right else CLASH


def trait_match(trait: str, anaphor: Markable, candidate: Markable) -> i64:
    """By all that is known of their entities."""
    own = anaphor.traits.get(trait) or anaphor.mention.entity.traits.get(trait)
    return UNKNOWN if own is None else match(own, candidate.mention.entity.traits.get(trait, ""))


def content_words(markable: Markable) -> list[str]:
    words = markable.words
    return words[1:] if markable.form == DEMONSTRATIVE and len(words) > 1 else words


def count_shared(words: list[str], others: list[str]) -> i64:
    count: i64 = 0
    for word in words:
        count += word in others
    return count


def kinship(anaphor: Markable, candidate: Markable) -> i64:
    return (2 if anaphor.lemma in candidate.noun.kinds else 0) + (1 if candidate.lemma in anaphor.noun.kinds else 0)


def is_alias(anaphor: Markable, candidate: Markable) -> bool:
    name, other = anaphor.name, candidate.name
    if name is None or other is None:
        return False
    return name.core == other.core or name.is_short_for(other) or other.is_short_for(name)


def tail_match(anaphor: Markable, candidate: Markable, tokens: Tokens) -> i64:
    own, other = anaphor.core.last, candidate.core.last
    length = min(anaphor.phrase.last - own, candidate.phrase.last - other)
    if length <= 1:  # none, or the mark of a possessor
        return UNKNOWN
    for step in range(min(length, _TAIL_COMPARED)):
        if tokens.key(own + step) != tokens.key(other + step):
            return CLASH
    return SAME


def possessor_match(anaphor: Markable, candidate: Markable) -> i64:
    own, other = anaphor.possessor, candidate.possessor
    return UNKNOWN if own is None or other is None else SAME if own.corefers_with(other) else CLASH


def speech_match(anaphor: Markable, candidate: Markable) -> i64:
    own, other = anaphor.speech, candidate.speech
    return SAME if own is other else CLASH if own is None or other is None else UNKNOWN


def commands(candidate: Markable, anaphor: Markable) -> bool:
    """As "Ana" does "her" in "Ana sold her car"."""
    holder = anaphor.parent
    for _ in range(3):
        if holder is None:
            return False
        if candidate in holder.coarguments or (holder.verb >= 0 and holder.verb == candidate.verb):
            return holder is not candidate
        holder = holder.parent
    return False
