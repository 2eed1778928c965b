"""Decides which of a ruleset's `input` types a model's label stands for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from ruledsl.errors import UsageError
from ruledsl.ruleset import Ruleset

Labels: TypeAlias = Mapping[str, str | None]
Supplied: TypeAlias = tuple[str, int, int, dict[str, Any]]

# The labels of OntoNotes and CoNLL, and their other names, best first.
_USUAL_NAMES = {
    "per": ("person",),
    "person": ("per",),
    "org": ("organization", "organisation"),
    "organization": ("organisation", "org"),
    "organisation": ("organization", "org"),
    "gpe": ("location", "place", "loc"),
    "loc": ("location", "place"),
    "location": ("place", "loc"),
    "fac": ("facility",),
    "np": ("nounchunk", "nounphrase"),
}


class InputTypes:
    def __init__(self, rules: Ruleset, labels: Labels | None = None) -> None:
        self.declared = [each.name for each in checked_ruleset(rules).program.types if each.is_input]
        if not isinstance(labels, Mapping | None):
            raise UsageError(f'`labels` must be a mapping such as {{"GPE": "City"}}, not {type(labels).__name__}')
        for label, name in (labels or {}).items():
            if name is not None and name not in self.declared:
                known = ", ".join(self.declared) or "none"
                raise UsageError(f"`labels` maps {label} to `{name}`, which is no `input` type; the rules have {known}")
        self._by_key = {_key(name): name for name in self.declared}
        self._by_label: dict[str, str | None] = {name: name for name in self.declared} | dict(labels or {})

    def of(self, label: str) -> str | None:
        """None if the rules have no use for it."""
        if label not in self._by_label:
            keys = (_key(label), *_USUAL_NAMES.get(_key(label), ()))
            self._by_label[label] = next((self._by_key[key] for key in keys if key in self._by_key), None)
        return self._by_label[label]


def checked_ruleset(rules: object) -> Ruleset:
    if not isinstance(rules, Ruleset):
        raise UsageError(f"`rules` must be a Ruleset, such as `ruledsl.load` gives, not {type(rules).__name__}")
    return rules


def _key(name: str) -> str:
    """The same for WORK_OF_ART and WorkOfArt."""
    return "".join(filter(str.isalnum, name)).casefold()
