"""The five-role template F1 of Du, Rush and Cardie, "Template Filling with Generative Transformers" (2021)."""

from __future__ import annotations

import re
import string
from functools import lru_cache

from ruledsl.evaluate.forms.metric import RIGHT, WRONG, Match, Metric
from ruledsl.evaluate.gold.jsonl import GTT_SLOTS
from ruledsl.evaluate.labels import LabelledFill, LabelledTemplate, Value
from ruledsl.program.forms import slot_name

_TYPE = "incident_type"
_NO_TYPE = LabelledFill([Value("-")])
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(?:a|an|the)\b")


class FiveRoles(Metric):
    honours_options = False
    counts_incorrect = False

    def __init__(self) -> None:
        self.labels = {slot_name(label): role for role, (_, label) in GTT_SLOTS.items()}

    def fills(self, template: LabelledTemplate, slot: str) -> list[LabelledFill]:
        """The type is one item, whatever its slot holds."""
        fills = super().fills(template, slot)
        return (fills[:1] or [_NO_TYPE]) if slot == _TYPE and template.type else fills

    def credit(self, slot: str, gold: LabelledFill, found: LabelledFill) -> int:
        golds, founds = ({normalized(str(it.value)) for it in fill.alternatives} for fill in (gold, found))
        if slot == _TYPE:
            return RIGHT if all(ours and any(ours in theirs for theirs in golds) for ours in founds) else WRONG
        return RIGHT if founds <= golds else WRONG

    def may_align(self, matches: list[Match]) -> bool:
        return any(each.slot == _TYPE and each.outcome == "correct" for each in matches)


@lru_cache(1 << 14)
def normalized(text: str) -> str:
    return " ".join(_ARTICLES.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split())
