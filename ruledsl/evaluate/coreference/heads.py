"""Says what a mention refers by, from its text alone, so that "Dr. Bob Lee" can count as "Bob" and "Bob's mother" not.

The word lists are part of the measures' definition, so no ruleset can change them.
"""

from __future__ import annotations

import re

from ruledsl.evaluate.labels import Extent

_PRONOUNS = {
    **dict.fromkeys(["he", "him", "his", "himself"], "masculine"),
    **dict.fromkeys(["she", "her", "hers", "herself"], "feminine"),
    **dict.fromkeys(["it", "its", "itself", "they", "them", "their", "theirs", "themselves"], "other"),
}
_AFTER_HEAD = re.compile(
    "about|after|against|among|as|at|before|behind|between|by|during|for|from|in|into|like|near|of|on|over|since|"
    "through|to|under|with|within|without|that|when|where|which|who|whom|whose"
)
_CONJUNCTIONS = frozenset(["and", "or", "nor", "&"])
_BREAKS = frozenset([",", ";", ":", "(", ")", "[", "]", "--", "—"])
_PARTICLES = re.compile("al|bin|da|de|del|della|der|di|du|el|ibn|la|le|van|von|y")
_WORD = re.compile(r"(?P<possessive>['’][sS]\b|(?<=[sS])['’](?=\s))|\w+|--|[,;:()\[\]&—]")
_MOST_READ = 400  # characters; a head comes early, and nested mentions would otherwise take quadratic time

_Word = re.Match[str]


def gender_of(text: str, mention: Extent) -> str | None:
    """None unless it is a pronoun of the third person."""
    start, end = mention
    return _PRONOUNS.get(text[start : min(end, start + _MOST_READ)].lower())


def head_words(text: str, mention: Extent) -> set[int]:
    """Where they start: those of the phrase, and of one in apposition to it. A conjunction has none."""
    parts: list[list[_Word]] = [[]]
    for word in _WORD.finditer(text, mention[0], min(mention[1], mention[0] + _MOST_READ)):
        if word[0] in _BREAKS:
            parts.append([])
        else:
            parts[-1].append(word)
    bases: list[list[_Word]] = [*map(_base, filter(None, parts)), [], []]
    first, second = bases[:2]
    if _is_conjunction(first) or (_is_conjunction(second) and second[0][0].istitle()):
        return set()
    is_name = bool(second) and all(map(_is_of_name, second))
    return {word.start() for word in (*_head(first), *(second if is_name else ()))}


def _base(words: list[_Word]) -> list[_Word]:
    """Without what follows the head, and without a possessor."""
    end = next((number for number, word in enumerate(words) if number and _AFTER_HEAD.fullmatch(word[0])), len(words))
    end -= bool(words[end - 1]["possessive"])
    start = max((number + 1 for number, word in enumerate(words[:end]) if word["possessive"]), default=0)
    return words[start:end]


def _head(words: list[_Word]) -> list[_Word]:
    """The last word, or all of the name that it ends."""
    start = len(words)
    while start and _is_of_name(words[start - 1]):
        start -= 1
    return words[start:] or words[-1:]


def _is_of_name(word: _Word) -> bool:
    return word[0][0].isupper() or bool(_PARTICLES.fullmatch(word[0]))


def _is_conjunction(words: list[_Word]) -> bool:
    """As "Ana and Bob" is, and "singer and actress Ana" is not."""
    first = next((number for number, word in enumerate(words) if word[0].lower() in _CONJUNCTIONS), 0)
    return first > 0 and (_is_of_name(words[first - 1]) or not _is_of_name(words[-1]) or first + 2 == len(words))
