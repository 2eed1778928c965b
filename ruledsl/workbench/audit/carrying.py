"""Moves decisions from an earlier text of a document to its present one."""

from __future__ import annotations

from typing import Any

from rapidfuzz.distance import Levenshtein

from ruledsl.workbench.audit.labels import Label
from ruledsl.workbench.audit.sheet import Sheet, Verdict


class _ChangedError(Exception):
    pass


def carry_over(earlier: dict[str, Any], sheet: Sheet) -> int:
    """Copies the decisions whose words are unchanged, and counts them. The sheet keeps the earlier line whole."""
    old = Sheet(sheet.document, earlier)
    blocks = Levenshtein.editops(earlier["text"], sheet.document.text, score_hint=64).as_matching_blocks()

    def moved(written: Any) -> Any:
        if isinstance(written, list):
            return [moved(each) for each in written]
        if not isinstance(written, dict):
            return written
        start, end = written.get("start"), written.get("end")
        if not isinstance(start, int) or not isinstance(end, int):
            return {key: moved(value) for key, value in written.items()}
        for block in blocks:
            if block.a <= start and end <= block.a + block.size:
                return written | {"start": start + block.b - block.a, "end": end + block.b - block.a}
        raise _ChangedError

    judged = {label.identity() for label in sheet.accepted + sheet.rejected}
    sides: dict[Verdict, list[Label]] = {"accepted": old.accepted, "rejected": old.rejected}
    decisions = []
    for verdict, labels in sides.items():
        for label in labels:
            try:
                decisions.append((Label(label.part, moved(label.written)), verdict))
            except _ChangedError:
                continue
    sheet.decide([each for each in decisions if each[0].identity() not in judged])
    sheet.audit["earlier"] = [*sheet.audit.get("earlier", ()), earlier]
    return len(decisions)
