"""Warns of a feature that is read but never set, which would make a test fail in silence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ruledsl.compiler.modules import is_prelude
from ruledsl.diagnostics import Report, listing, nearest
from ruledsl.program.expressions import TOKEN_FEATURES
from ruledsl.syntax import tree

BUILT_IN_ATTRIBUTES = ("text", "value", "start", "end", "sentence", "length", "type")
ANY_FEATURE = "*"


class FeatureUses:
    """Features by their owner: a type's name, or a list's."""

    def __init__(self) -> None:
        self._set: defaultdict[str, set[str]] = defaultdict(set)
        self._read: list[tuple[list[str], tree.Name]] = []

    def note_set(self, owner: str, features: Iterable[str]) -> None:
        self._set[owner].update(features)

    def note_read(self, owners: Iterable[str], feature: tree.Name) -> None:
        if feature.text not in BUILT_IN_ATTRIBUTES and not is_prelude(feature.at.source):
            self._read.append((sorted(owners), feature))

    def has_own_tags(self, owner: str) -> bool:
        return not TOKEN_FEATURES.isdisjoint(self._set[owner])

    def check(self, report: Report) -> None:
        for owners, feature in self._read:
            known = set().union(*[self._set[owner] for owner in owners or ["Token"]])
            if any(owner[0] == "@" and not self.has_own_tags(owner) for owner in owners) or "Token" in (
                owners or ["Token"]
            ):
                known |= TOKEN_FEATURES
            if feature.text not in known and ANY_FEATURE not in known:
                near = nearest(feature.text, [*known, *BUILT_IN_ATTRIBUTES])
                help = (
                    f"did you mean `{near}`?"
                    if near
                    else f"it has {listing([*sorted(known), *BUILT_IN_ATTRIBUTES[:-1]])}"
                )
                if not near and owners in ([], ["Token"]):
                    help += "; declare `input Token` if the caller supplies more"
                subject = listing(owners, "or") or "plain text"
                report.warning(
                    "unknown-feature", f"{subject} never has a feature `{feature.text}`", feature.at, help, fix=near
                )
