"""The tests that weighted rules are made of, and the pattern for several of them together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

import msgspec

Kind: TypeAlias = Literal["token", "point", "feature", "where"]


class Cue(msgspec.Struct, frozen=True):
    """A test of a token or of the point before one, or else of a whole candidate, which a `where` calls `c`."""

    source: str
    kind: Kind
    offset: int = 0  # from the first token of what is judged
    from_last: bool = False  # or from its last


def token_pattern(cues: Sequence[Cue]) -> str:
    """Matches one token where all the cues hold."""
    own = [each for each in cues if each.offset == 0]
    return _joined([_context("preceded", cues, -1), *_sequence(own, 0, 0), _context("followed", cues, 1)])


def span_pattern(cues: Sequence[Cue], candidate: str, features: Sequence[str] = ()) -> str:
    """Matches an annotation of that type where all the cues hold."""
    firsts, lasts = (
        [each for each in cues if each.kind in ("token", "point") and each.from_last == side] for side in (False, True)
    )
    tests = ", ".join([*features, *[each.source for each in cues if each.kind == "feature"]])
    where = ", ".join(each.source for each in cues if each.kind == "where")
    before = [each for each in firsts if each.offset < 0 or (each.offset, each.kind) == (0, "point")]
    after = [each for each in lasts if each.offset > 0]
    return _joined(
        [
            _context("preceded", before, -1, 0),
            _context("followed", [each for each in firsts if each not in before], 0),
            f"{'c:' if where else ''}{candidate}{f'{{{tests}}}' if tests else ''}",
            _context("preceded", [each for each in lasts if each not in after], 0),
            _context("followed", after, 1),
            where and f"where {where}",
        ]
    )


def _context(direction: str, cues: Sequence[Cue], nearest: int, last_point: int | None = None) -> str:
    """What lies on one side, from the token at `nearest` outwards."""
    if direction == "preceded":
        cues = [each for each in cues if each.offset <= nearest or each.offset == last_point]
        first, last = min([each.offset for each in cues], default=nearest + 1), nearest
    else:
        cues = [each for each in cues if each.offset >= nearest]
        first, last = nearest, max([each.offset - (each.kind == "point") for each in cues], default=nearest - 1)
    items = " ".join(_sequence(cues, first, last))
    return f"({direction} by {items})" if first <= last else items


def _sequence(cues: Sequence[Cue], first: int, last: int) -> list[str]:
    items = []
    for offset in range(first, last + 2):
        items += [each.source for each in cues if (each.offset, each.kind) == (offset, "point")]
        if offset <= last:
            tests = [each.source for each in cues if (each.offset, each.kind) == (offset, "token")]
            items += [each.removesuffix(" Token") for each in tests if each.endswith(") Token")]
            *others, main = [each for each in tests if not each.endswith(") Token")] or ["Token"]
            items += [*[f"(followed by {each})" for each in others], main]
    return items


def _joined(parts: Sequence[str]) -> str:
    return " ".join(filter(None, parts))
