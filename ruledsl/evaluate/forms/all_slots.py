"""The "all templates" score of MUC-4, as far as it needs no judge. What is particular to that task is in muc4.toml."""

from __future__ import annotations

import re
import tomllib
from functools import lru_cache
from pathlib import Path

import msgspec

from ruledsl.evaluate.forms.metric import PARTIAL, RIGHT, WRONG, Match, Metric
from ruledsl.evaluate.labels import LabelledFill, Value
from ruledsl.program.forms import slot_name

_NUMBER = re.compile(r"\d[\d,]*")
_IDLE = re.compile(r"[\s_]|\b0+(?=\d)")


class _Guidelines(msgspec.Struct):
    alignment: list[list[str]]
    places: list[str]
    premodifiers: str
    partial: dict[str, dict[str, list[str]]]


class AllSlots(Metric):
    honours_options = True
    counts_incorrect = True

    def __init__(self, labels: list[str]) -> None:
        written = tomllib.loads(Path(__file__).with_name("muc4.toml").read_text(encoding="utf-8"))
        guidelines = msgspec.convert(written, _Guidelines)
        self.labels = {slot_name(label): label for label in labels}
        self._groups = [set(map(slot_name, group)) for group in guidelines.alignment]
        self._places = set(map(slot_name, guidelines.places))
        self._premodifiers = frozenset(guidelines.premodifiers.split())
        self._partial = {
            (slot_name(label), _bare(gold), _bare(found))
            for label, table in guidelines.partial.items()
            for found, golds in table.items()
            for gold in golds
        }

    def credit(self, slot: str, gold: LabelledFill, found: LabelledFill) -> int:
        """A response may not offer alternatives, so only its first counts."""
        response = found.alternatives[0]
        return max(self._credit(slot, each, response) for each in gold.alternatives)

    def may_align(self, matches: list[Match]) -> bool:
        """A group in which neither template has a fill cannot tell them apart."""
        agreed = {each.slot for each in matches if each.outcome in ("correct", "partial")}
        filled = {each.slot for each in matches}
        return bool(agreed) and all(group & agreed or not group & filled for group in self._groups)

    def _credit(self, slot: str, gold: Value, found: Value) -> int:
        if gold.is_quoted:
            is_same = self._is_same_string(str(gold.value), str(found.value))
        else:
            theirs, ours = _bare(str(gold.value)), _bare(str(found.value))
            if (slot, theirs, ours) in self._partial or (slot in self._places and theirs.startswith(f"{ours}:")):
                return PARTIAL if ":" not in ours else WRONG
            is_same = theirs == ours
        if not is_same:
            return WRONG
        if not gold.refers_to or not found.refers_to:
            return RIGHT if gold.refers_to == found.refers_to else PARTIAL
        return RIGHT if any(self._is_same_string(each, found.refers_to[0]) for each in gold.refers_to) else PARTIAL

    def _is_same_string(self, gold: str, found: str) -> bool:
        return _essential(gold, self._premodifiers) == _essential(found, self._premodifiers)


@lru_cache(1 << 14)
def _bare(text: str) -> str:
    """`- 03 JAN 90` is `-3 Jan 90`."""
    return _IDLE.sub("", text.upper())


@lru_cache(1 << 14)
def _essential(text: str, premodifiers: frozenset[str]) -> tuple[str, ...]:
    words = text.upper().replace('"', "").split()
    start = 0
    while start < len(words) - 1 and (words[start] in premodifiers or _NUMBER.fullmatch(words[start])):
        start += 1
    return tuple(words[start:])
